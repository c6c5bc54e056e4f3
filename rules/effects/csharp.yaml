# What .NET's libraries do outside the process. A `using` does not say which types it brings, so a
# type of any library that has no client or server rule is known as `System.` and its own name.

effects:
  - id: csharp.process
    kind: shell
    packages: [System.Process, System.ProcessStartInfo, System.Cli]
    call: [Process.Start, ProcessStartInfo, Cli.Wrap]
    argv: [FileName, Arguments, ArgumentList, 0, 1]
  - id: csharp.run-code
    kind: shell
    packages: [System.CSharpScript, System.PowerShell, System.SshClient]
    call: [EvaluateAsync, RunAsync, AddScript, RunCommand]
    text: [0]

  - id: csharp.read-file
    kind: file_read
    packages: &files [System.File, System.Directory]
    call: [ReadAllText, ReadAllTextAsync, ReadAllLines, ReadAllLinesAsync, ReadAllBytes, ReadAllBytesAsync, ReadLines,
           OpenRead, OpenText, GetFiles, GetDirectories, EnumerateFiles, EnumerateDirectories, GetFileSystemEntries]
    text: [0]
  - id: csharp.write-file
    kind: file_write
    packages: *files
    call: [WriteAllText, WriteAllTextAsync, WriteAllLines, WriteAllLinesAsync, WriteAllBytes, WriteAllBytesAsync,
           AppendAllText, AppendAllTextAsync, AppendText, Create, CreateText, OpenWrite, Delete, CreateDirectory]
    text: [0]
  - {id: csharp.move-file, kind: file_write, packages: *files, call: [Move, Copy], text: [0, 1]}

  - id: csharp.sql
    kind: database
    packages: [System.SqlCommand, System.NpgsqlCommand, System.SqliteCommand, System.MySqlCommand,
                         System.OracleCommand]
    call: [SqlCommand, NpgsqlCommand, SqliteCommand, MySqlCommand, OracleCommand]
    text: [0, CommandText]
  - id: csharp.sql-text
    kind: database
    method: [ExecuteSqlRaw, ExecuteSqlRawAsync, FromSqlRaw, SqlQueryRaw, QueryFirstOrDefaultAsync, QuerySingleAsync]
    text: [0]
  - id: csharp.store
    kind: database
    packages: [System.SqlConnection, System.NpgsqlConnection, System.NpgsqlDataSource, System.SqliteConnection,
               System.MySqlConnection, System.IDbConnection, System.DbConnection, System.DbContext, System.DbSet,
               System.MongoClient, System.IMongoCollection, System.IMongoDatabase, System.CosmosClient,
               System.ConnectionMultiplexer, System.IConnectionMultiplexer, System.TableClient]
    client: true

  - id: csharp.http
    kind: network
    packages: [System.HttpClient, System.IHttpClientFactory, System.WebClient]
    call: [GetAsync, GetStringAsync, GetStreamAsync, GetByteArrayAsync, GetFromJsonAsync, PostAsync, PostAsJsonAsync,
           PutAsync, PutAsJsonAsync, PatchAsync, DeleteAsync, DownloadString]
    url: [0]
  - {id: csharp.http-request, kind: network, packages: [System.HttpRequestMessage], call: [HttpRequestMessage], url: [1]}
  - id: csharp.connect
    kind: network
    packages: [System.HttpClient, System.IHttpClientFactory, System.TcpClient, System.SmtpClient, System.ClientWebSocket]
    call: [Send, SendAsync, SendMailAsync, Connect, ConnectAsync]
  - id: csharp.web-client
    kind: network
    packages: [System.GitHubClient, System.GraphServiceClient, System.BlobServiceClient, System.BlobContainerClient,
               System.ArmClient, System.RestClient]
    client: true

inert:
  [System.string, System.String, System.StringBuilder, System.char, System.int, System.long, System.double, System.bool,
   System.decimal, System.Math, System.Random, System.Convert, System.Enum, System.Guid, System.Date*, System.Time*,
   System.Uri*, System.Path, System.Regex, System.Encoding, System.Json*, System.Task, System.ValueTask, System.List,
   System.Dictionary, System.HashSet, System.Array, System.Enumerable, System.Console, System.ILogger, System.Environment,
   System.Stopwatch, System.CultureInfo, System.StringContent, System.MemoryStream, System.StreamReader, System.Argument*,
   System.Exception, System.Invalid*, System.NotSupportedException, System.McpException, System.IConfiguration]
holders: [ModelContextProtocol, System.IServiceProvider]
cleansers: [Parse, EscapeDataString, UrlEncode, GetFileName, Contains]
lookups: [GetValueOrDefault, First, FirstOrDefault]
schedulers: [Select, SelectMany, ForEach, Run]
appenders: [Concat, Append]
joiners: [Join]
never_text: '(?:int|long|double|float|decimal|bool|Guid|DateTime\w*|CancellationToken|ILogger.*|\w*(?:Client|Service|Context|Server|Factory))\??$'
quiet: [Append, AppendLine, Contains, Dispose, EndsWith, LogDebug, LogError, LogInformation, LogWarning, Split, StartsWith,
        Substring, ToLower, ToLowerInvariant, ToString, ToUpper, Trim, WriteLine, EnsureSuccessStatusCode]
common: [Add, Any, Count, First, FirstOrDefault, OrderBy, Remove, Replace, Select, Take, Where]
