from mcpscan.languages.language import Builtins, spelt
from mcpscan.model.text import hole

BUILTINS = Builtins(
    functions=spelt(
        {
            "first": "int strconv.Atoi strconv.Itoa path/filepath.Abs path/filepath.Clean"
            " path/filepath.FromSlash os/exec.LookPath os.ExpandEnv net/url.Parse"
            " encoding/json.NewDecoder maps.Clone new",
            "text": "string",
            "environment": "os.Getenv os.LookupEnv",
            "append_path": "path/filepath.Join path.Join net/url.JoinPath",
            "parent": "path/filepath.Dir",
            "working_folder": "os.Getwd",
            "home_folder": "os.UserHomeDir",
            "program_argument": "flag.Arg flag.Args",
            "host_and_port": "net.JoinHostPort",
            "percent_format": "fmt.Sprintf",
            "join": "strings.Join",
            "open": "os.ReadFile os.Open io/ioutil.ReadFile",
            "list": "slices.Clone",
            "append": "append",
            "either": "cmp.Or",
            "command": "os/exec.Command",
            "command_after_context": "os/exec.CommandContext",
            "caller": "runtime.Caller",
            ".words": "strings.Fields",
            ".split": "strings.Split",
            ".strip": "strings.TrimSpace",
            ".strip_end": "strings.TrimRight",
            ".remove_suffix": "strings.TrimSuffix",
            ".lower": "strings.ToLower",
            ".starts_with": "strings.HasPrefix",
            ".ends_with": "strings.HasSuffix",
            ".replace": "strings.ReplaceAll",
        }
    ),
    methods=spelt({"same": "StdinPipe StdoutPipe", "text": "String Bytes", "parse": "Decode"}),
    attributes=spelt({"host": "Host", "scheme": "Scheme", "path": "Path"}),
    constants={"os.Args": hole("a command-line argument")},
)
