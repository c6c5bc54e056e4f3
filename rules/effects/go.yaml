# What Go's libraries do outside the process.

effects:
  - {id: go.command, kind: shell, packages: [os/exec], call: [Command], argv: ["0..."]}
  - {id: go.command-context, kind: shell, packages: [os/exec], call: [CommandContext], argv: ["1..."]}
  - id: go.start-process
    kind: shell
    packages: [os, syscall]
    call: [StartProcess, ForkExec, Exec]
    argv: [0]
  - id: go.run-code
    kind: shell
    packages: [golang.org/x/crypto/ssh, github.com/dop251/goja, github.com/yuin/gopher-lua]
    call: [Run, Output, CombinedOutput, RunString, DoString]
    text: [0]

  - id: go.read-file
    kind: file_read
    packages: [os, io/ioutil, path/filepath, archive/zip, github.com/xuri/excelize]
    call: [ReadFile, Open, OpenRoot, ReadDir, DirFS, Walk, WalkDir, Glob, OpenReader, excelize.OpenFile]
    text: [0]
  - id: go.write-file
    kind: file_write
    packages: [os, io/ioutil, github.com/xuri/excelize]
    call: [WriteFile, Create, os.OpenFile, Mkdir, MkdirAll, MkdirTemp, CreateTemp, TempFile, ioutil.TempDir, Remove,
           RemoveAll, Chmod, Chown, os.Truncate, SaveAs]
    text: [0]
  - {id: go.move-file, kind: file_write, packages: [os], call: [Rename, Symlink, Link], text: [0, 1]}

  - id: go.sql
    kind: database
    packages: [database/sql, github.com/jmoiron/sqlx, gorm.io/gorm]
    call: [Query, QueryRow, Queryx, QueryRowx, Exec, MustExec, Prepare, Preparex, NamedExec, NamedQuery, Raw]
    text: [0]
  - id: go.sql-context
    kind: database
    packages: [database/sql, github.com/jmoiron/sqlx]
    call: [QueryContext, QueryRowContext, QueryxContext, QueryRowxContext, ExecContext, PrepareContext, PreparexContext,
           NamedExecContext, Select, Get]
    text: [1]
  - id: go.sqlx-scan
    kind: database
    packages: [github.com/jmoiron/sqlx]
    call: [SelectContext, GetContext]
    text: [2]
  - id: go.sql-native
    kind: database
    packages: [github.com/jackc/pgx, github.com/ClickHouse/clickhouse-go, github.com/neo4j/neo4j-go-driver]
    call: [Query, QueryRow, Exec, Run]
    text: [1]
  - id: go.store
    kind: database
    packages: [database/sql, github.com/jmoiron/sqlx, github.com/jackc/pgx, gorm.io/gorm, github.com/uptrace/bun,
               github.com/ClickHouse/clickhouse-go, github.com/neo4j/neo4j-go-driver, go.mongodb.org/mongo-driver,
               github.com/redis/*, github.com/go-redis/*, github.com/gomodule/redigo, go.etcd.io/*, github.com/dgraph-io/badger,
               github.com/gocql/gocql, github.com/elastic/go-elasticsearch, github.com/qdrant/go-client,
               github.com/weaviate/*, github.com/milvus-io/*, github.com/pinecone-io/*, github.com/philippgille/chromem-go,
               cloud.google.com/go/bigquery, cloud.google.com/go/firestore, cloud.google.com/go/spanner]
    client: true
    made_by: ["*D[bB]Client", "*DatabaseClient", "*S[qQ][lL]Client", "*MongoClient", "*RedisClient", "*PostgresClient"]

  - id: go.http
    kind: network
    packages: [net/http, github.com/hashicorp/go-retryablehttp, github.com/go-resty/resty]
    call: [http.Get, http.Head, Post, PostForm, Client.Get, Client.Head, DefaultClient.Get, R.Get, Do, RoundTrip]
    url: [0]
  - {id: go.http-request, kind: network, packages: [net/http], call: [NewRequest], url: [1]}
  - {id: go.http-request-context, kind: network, packages: [net/http], call: [NewRequestWithContext], url: [2]}
  - id: go.dial
    kind: network
    packages: [net, crypto/tls, golang.org/x/crypto/ssh]
    call: [Dial, DialTimeout, DialContext, SendMail]
    url: [1]
  - id: go.browser
    kind: network
    packages: [github.com/chromedp/chromedp, github.com/go-rod/rod, github.com/playwright-community/playwright-go,
               github.com/gocolly/colly]
    call: [Navigate, MustNavigate, MustPage, Goto, Visit]
    url: [0]
  - id: go.service
    kind: network
    packages: [github.com/openai/openai-go, github.com/sashabaranov/go-openai, github.com/anthropics/anthropic-sdk-go,
               google.golang.org/genai, github.com/ollama/ollama/api, github.com/tmc/langchaingo/llms, github.com/aws/*,
               github.com/Azure/*, cloud.google.com/go, google.golang.org/api, google.golang.org/grpc, k8s.io/client-go,
               sigs.k8s.io/controller-runtime, helm.sh/helm, github.com/docker/docker/client, github.com/moby/moby/client,
               github.com/hashicorp/vault/api, github.com/hashicorp/consul/api, github.com/hashicorp/go-tfe,
               github.com/google/go-github, github.com/shurcooL/githubv4, gitlab.com/gitlab-org/api/client-go,
               code.gitea.io/sdk, github.com/slack-go/slack, github.com/bwmarrin/discordgo, github.com/go-resty/resty,
               github.com/prometheus/client_golang/api, github.com/stripe/stripe-go, github.com/gorilla/websocket,
               github.com/segmentio/kafka-go, github.com/nats-io/nats.go]
    client: true
  - id: go.any-client
    kind: network
    made_by: ["*Client", "NewClient*", "Clientset", "NewForConfig*", "New*Service"]
    named_like: '(?i)[/_-](?:client|sdk|openapi)(?:[/_-]|$)'

inert:
  [bufio, bytes, cmp, compress, container, crypto, embed, encoding, errors, flag, fmt, hash, html, io, iter, log, maps, math,
   mime, path, regexp, runtime, slices, sort, strconv, strings, text, time, unicode,
   go.uber.org/*, github.com/sirupsen/logrus, github.com/rs/zerolog, github.com/pkg/errors, github.com/google/uuid,
   github.com/spf13/*, github.com/samber/lo, github.com/mitchellh/mapstructure, gopkg.in/yaml*, sigs.k8s.io/yaml,
   golang.org/x/*, k8s.io/api*, go.opentelemetry.io/*, k8s.io/klog, github.com/go-logr/*]
holders: [context, reflect, sync, github.com/mark3labs/mcp-go, github.com/modelcontextprotocol/go-sdk]
# So does this method of any inert library, since many hand on a context.
handing_back: [Value]
cleansers:
  [len, int, int64, float64, Atoi, Itoa, ParseInt, ParseFloat, ParseBool, Base, Quote, QueryEscape, PathEscape, Encode,
   QuoteIdentifier, Sanitize, GetInt, GetFloat, GetBool, RequireInt, RequireFloat, RequireBool, WithTimeout, WithCancel]
lookups: [Load, Value, Getenv]
schedulers: [Go, Do]
appenders: [append]
writers: [WriteFile]
invokers: {Call: "0"}
membership: [Contains]
joiners: [Join]
never_text: '\*?(?:u?int\d*|float\d+|bool|context\.Context|time\.\w+)$'
quiet:
  [Close, Debug, Debugf, Done, Err, Error, Errorf, Info, Infof, Len, Lock, Printf, RLock, RUnlock, Sprintf, String, Unlock,
   Warn, Warnf, WithError, WithField, WithFields, WriteString]
common:
  [Load, Store, Add, Bytes, Format, Next, Scan, Set, Wait, With, Write, GetString, GetArguments, GetBool, GetInt, GetFloat, RequireString,
   IsDir, Name, Size, Mode, ModTime]
