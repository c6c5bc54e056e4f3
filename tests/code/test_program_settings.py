"""Servers that a program takes from its flags, its settings files and its environment."""

import pytest

from support.code import scan, wiring

A, B = "https://a.example/mcp", "https://b.example/mcp"
GO_HEAD = """\
package main

import (
\t"encoding/json"
\t"os"

\t"github.com/caarlos0/env/v11"
\t"github.com/ilyakaznacheev/cleanenv"
\t"github.com/kelseyhightower/envconfig"
\t"github.com/mark3labs/mcp-go/client"
\t"github.com/spf13/cobra"
\t"github.com/spf13/viper"
\t"github.com/urfave/cli/v2"
)
"""
HEADS = {
    "main.go": GO_HEAD,
    "main.py": "from mcp.client.sse import sse_client\n",
    "main.ts": 'import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";\n',
}
CONNECT = {
    "main.go": "client.NewSSEMCPClient",
    "main.py": "sse_client",
    "main.ts": "new SSEClientTransport",
}
COMMITTED = {
    "go.mod": "module example.com/bot\n",
    "conf/bot.yaml": f"tools:\n  endpoint: {B}\n",
    "bot.json": f'{{"tools": {{"endpoint": "{B}"}}}}',
    "bot.ini": f"[tools]\nURL = {B}\n",
    "broken.ini": "url\n",
}
OPTIONS = """
type Bot struct{ url, name string }
type Option func(*Bot)
func WithURL(u string) Option { return func(b *Bot) { b.url = u } }
func WithName(n string) Option { return func(b *Bot) { b.name = n } }
func New(opts ...Option) *Bot {
    b := &Bot{url: "<A>"}
    for _, opt := range opts { opt(b) }
    return b
}
func (b *Bot) Start() { CONNECT(b.url) }
"""
NESTED = """
type Config struct {
    Tools struct {
        URL string `json:"endpoint" yaml:"endpoint" mapstructure:"endpoint" env:"URL"`
    } `envPrefix:"TOOLS_"`
}
"""
PYDANTIC = """
from pydantic import AliasChoices, BaseModel, Field
from pydantic_settings import BaseSettings, SettingsConfigDict
"""
NEST = """
import { ConfigModule, ConfigService, registerAs } from "@nestjs/config";
export const tools = registerAs("tools", () => ({ url: process.env.TOOLS ?? "<A>" }));
ConfigModule.forRoot({ load: [tools, () => ({ search: { url: "<B>" } })] });
export class Bot {
  constructor(private readonly config: ConfigService) {}
  start() { CONNECT(this.config.%s); }
}
"""


def loading(statement):
    return f"{NESTED}func main() {{\nvar c Config\n{statement}\nCONNECT(c.Tools.URL)\n}}"


# Each expects URLs, or the reason why the one server is dynamic.
GO = {
    "envconfig default": (
        'type C struct{ URL string `envconfig:"URL" default:"<A>"` }\n'
        'func main() {\nvar c C\nenvconfig.Process("bot", &c)\nCONNECT(c.URL)\n}',
        [A],
    ),
    "envconfig prefix and split words": (
        'type T struct{ ServerURL string `split_words:"true"` }\ntype C struct{ Tools T }\n'
        'func main() {\nc := &C{}\nenvconfig.MustProcess("bot", c)\nCONNECT(c.Tools.ServerURL)\n}',
        "environment variable BOT_TOOLS_SERVER_URL",
    ),
    "env prefixes": (
        loading('env.ParseWithOptions(&c, env.Options{Prefix: "BOT_"})'),
        "environment variable BOT_TOOLS_URL",
    ),
    "env by type argument": (
        NESTED + "func main() {\nc, err := env.ParseAs[Config]()\nCONNECT(c.Tools.URL)\n}",
        "environment variable TOOLS_URL",
    ),
    "a tag read in a method": (
        'type C struct{ URL string `env:"TOOLS_URL,required"` }\n'
        "func (c *C) Start() { CONNECT(c.URL) }\nfunc main() {\nvar c C\nenv.Parse(&c)\nc.Start()\n}",
        "environment variable TOOLS_URL",
    ),
    "cleanenv file": (loading('cleanenv.ReadConfig("conf/bot.yaml", &c)'), [B]),
    "cleanenv default": (
        'type C struct{ URL string `env:"URL" env-default:"<A>"` }\nfunc load() *C {\nvar c C\n'
        "if err := cleanenv.ReadEnv(&c); err != nil { return nil }\nreturn &c\n}\n"
        "func main() { CONNECT(load().URL) }",
        [A],
    ),
    "key spelt unlike its field": (
        loading('data, _ := os.ReadFile("bot.json")\njson.Unmarshal(data, &c)'),
        [B],
    ),
    "viper default": (
        'func init() {\nviper.SetDefault("tools.url", "<A>")\nviper.SetDefault("docs.url", "<B>")\n}\n'
        'func main() { CONNECT(viper.GetString("tools.url")) }',
        [A],
    ),
    "viper file before default": (
        loading(
            'v := viper.New()\nv.SetDefault("tools.endpoint", "<A>")\nv.SetConfigName("bot")\n'
            'v.AddConfigPath("./conf")\nv.Unmarshal(&c)'
        ),
        [B],
    ),
    "viper automatic variable": (
        loading('viper.SetEnvPrefix("bot")\nviper.AutomaticEnv()\nviper.Unmarshal(&c)'),
        "environment variable BOT_TOOLS_ENDPOINT",
    ),
    "viper bound variable": (
        'func main() {\nviper.BindEnv("url", "TOOLS")\nCONNECT(viper.GetString("url"))\n}',
        "environment variable TOOLS",
    ),
    "viper with no variable": ('func main() { CONNECT(viper.GetString("url")) }', "setting url"),
    "viper bound flag": (
        'var root = &cobra.Command{}\nfunc main() {\nroot.Flags().String("at", "<A>", "")\n'
        'viper.BindPFlag("url", root.Flags().Lookup("at"))\nCONNECT(viper.GetString("url"))\n}',
        [A],
    ),
    "cobra flag by name": (
        "var root = &cobra.Command{RunE: func(cmd *cobra.Command, args []string) error {\n"
        'u, _ := cmd.Flags().GetString("url")\nCONNECT(u)\nreturn nil\n}}\n'
        'func init() {\nroot.Flags().StringP("url", "u", "<A>", "")\nroot.Flags().String("docs", "<B>", "")\n}',
        [A],
    ),
    "urfave flag by name": (
        'var app = &cli.App{Flags: []cli.Flag{&cli.StringFlag{Name: "url", EnvVars: []string{"TOOLS"}}},\n'
        'Action: func(c *cli.Context) error {\nCONNECT(c.String("url"))\nreturn nil\n}}',
        "environment variable TOOLS",
    ),
    "urfave destination": (
        "type C struct{ url string }\nfunc (c *C) Flags() []cli.Flag {\n"
        'return []cli.Flag{&cli.StringFlag{Name: "url", Value: "<A>", Destination: &c.url}}\n}\n'
        "func (c *C) Start() { CONNECT(c.url) }",
        [A],
    ),
    "option replaces the default": (OPTIONS + 'func main() { New(WithURL("<B>")).Start() }', [B]),
    "another option leaves it": (OPTIONS + 'func main() { New(WithName("<B>")).Start() }', [A]),
    "options differ by caller": (
        OPTIONS + 'func main() {\nNew(WithURL("<B>")).Start()\nNew().Start()\n}',
        [A, B],
    ),
    "generic call with two types": (
        'func Get[K comparable, V any]() string { return "<A>" }\n'
        "func main() { CONNECT(Get[string, int]()) }",
        [A],
    ),
    "generic call with one type": (
        'func Get[T any]() string { return "<A>" }\nfunc main() { CONNECT(Get[int]()) }',
        [A],
    ),
    "generic callers": (
        "func dial[T any](u string) { CONNECT(u) }\n"
        'func main() {\ndial[int]("<A>")\ndial[*os.File]("<B>")\n}',
        [A, B],
    ),
}
PYTHON = {
    "settings field with a prefix": (
        PYDANTIC
        + "class S(BaseSettings):\n    model_config = SettingsConfigDict(env_prefix='bot_')\n"
        "    tools_url: str\nCONNECT(S().tools_url)",
        "environment variable BOT_TOOLS_URL",
    ),
    "inherited inner Config": (
        PYDANTIC + "class Base(BaseSettings):\n    class Config:\n        env_prefix = 'BOT_'\n"
        "class S(Base):\n    url: str | None = None\nCONNECT(S().url)",
        "environment variable BOT_URL",
    ),
    "alias takes no prefix": (
        PYDANTIC + "class S(BaseSettings):\n    model_config = {'env_prefix': 'bot_'}\n"
        "    url: str = Field(..., validation_alias=AliasChoices('TOOLS', 'OLD'))\nCONNECT(S().url)",
        "environment variable TOOLS",
    ),
    "nested settings": (
        PYDANTIC + "class Tools(BaseModel):\n    url: str\nclass S(BaseSettings):\n"
        "    model_config = SettingsConfigDict(env_nested_delimiter='__')\n    tools: Tools\n"
        "CONNECT(S().tools.url)",
        "environment variable TOOLS__URL",
    ),
    "settings default": (
        PYDANTIC + "class S(BaseSettings):\n    url: str = '<A>'\nCONNECT(S().url)",
        [A],
    ),
    "settings argument": (
        PYDANTIC + "class S(BaseSettings):\n    url: str\nCONNECT(S(url='<A>').url)",
        [A],
    ),
    "ini by key": (
        "import configparser\nc = configparser.ConfigParser()\nc.read('bot.ini')\n"
        "CONNECT(c['tools']['url'])",
        [B],
    ),
    "ini by get": (
        "from configparser import ConfigParser\nc = ConfigParser()\nc.read(['bot.ini'])\n"
        "CONNECT(c.get('tools', 'url'))\nCONNECT(c.get('tools', 'other', fallback='<A>'))",
        [A, B],
    ),
    "ini that is not committed": (
        "import configparser\nc = configparser.ConfigParser()\nc.read('local.ini')\n"
        "CONNECT(c.get('tools', 'url'))",
        "setting tools.url",
    ),
    "absl flags": (
        "from absl import flags\nFLAGS = flags.FLAGS\nflags.DEFINE_string('url', '<A>', '')\n"
        "OTHER = flags.DEFINE_string('other', default='<B>', help='')\n"
        "CONNECT(FLAGS.url)\nCONNECT(OTHER.value)",
        [A, B],
    ),
    "named tuple": (
        "from collections import namedtuple\nRow = namedtuple('Row', 'docs, url')\n"
        "for row in [Row('https://docs.example', '<A>'), Row(url='<B>', docs='')]:\n    CONNECT(row.url)",
        [A, B],
    ),
}
JAVASCRIPT = {
    "commander action": (
        'import { program } from "commander";\nprogram.command("run <task>")\n'
        '  .option("--server-url <url>", "where", "<A>")\n'
        "  .action((task, options) => CONNECT(options.serverUrl));",
        [A],
    ),
    "parseArgs": (
        'import { parseArgs } from "node:util";\n'
        'const { values } = parseArgs({ options: { url: { type: "string", default: "<A>" } } });\n'
        "CONNECT(values.url);",
        [A],
    ),
    "parseArgs with no default": (
        'import util from "util";\n'
        'CONNECT(util.parseArgs({ options: { url: { type: "string" } } }).values.url);',
        "command-line option url",
    ),
    "envalid default": (
        'import { cleanEnv, url } from "envalid";\n'
        'CONNECT(cleanEnv(process.env, { TOOLS: url({ default: "<A>" }) }).TOOLS);',
        [A],
    ),
    "envalid variable": (
        'import { cleanEnv, url } from "envalid";\n'
        "CONNECT(cleanEnv(process.env, { TOOLS: url() }).TOOLS);",
        "environment variable TOOLS",
    ),
    "Nest namespace": (NEST % 'get<string>("tools.url")', [A]),
    "Nest factory": (NEST % 'get("search.url", { infer: true })', [B]),
    "Nest default": (NEST % 'get("OTHER", "<B>")', [B]),
    "Nest variable": (NEST % 'getOrThrow("OTHER")', "environment variable OTHER"),
    "React ref": ('import { useRef } from "react";\nCONNECT(useRef("<A>").current);', [A]),
    "Vue refs": (
        'import { computed, reactive, ref } from "vue";\nconst base = ref("https://a.example");\n'
        "CONNECT(computed(() => `${base.value}/mcp`).value);\n"
        'CONNECT(reactive({ url: "<B>" }).url);',
        [A, B],
    ),
}
CASES = [
    pytest.param(path, *case, id=name)
    for path, cases in (("main.go", GO), ("main.py", PYTHON), ("main.ts", JAVASCRIPT))
    for name, case in cases.items()
]


def scan_program(path, code, others=COMMITTED):
    code = code.replace("CONNECT", CONNECT[path]).replace("<A>", A).replace("<B>", B)
    return scan({path: f"{HEADS[path]}{code}\n", **others})


@pytest.mark.parametrize(("path", "code", "expected"), CASES)
def test_setting(path, code, expected):
    report = scan_program(path, code)
    if isinstance(expected, list):
        assert wiring(report) == [f"url:{url}" for url in expected]
    else:
        (server,) = report.servers
        assert server.identity == "dynamic"
        assert server.reason.endswith(expected)


def test_a_deployment_sets_a_field_of_a_settings_class():
    compose = f"services:\n  bot:\n    build: .\n    environment:\n      BOT_TOOLS_URL: {A}\n"
    code, _ = PYTHON["settings field with a prefix"]
    report = scan_program("main.py", code, {"compose.yaml": compose, "Dockerfile": "FROM python\n"})
    assert [list(server.deployed_as) for server in report.servers] == [[f"url:{A}"]]


def test_an_ini_file_that_cannot_be_read_is_named():
    code, _ = PYTHON["ini by key"]
    report = scan_program("main.py", code.replace("bot.ini", "broken.ini"))
    assert wiring(report) == ["dynamic"]
    assert [item.path for item in report.diagnostics] == ["broken.ini"]
