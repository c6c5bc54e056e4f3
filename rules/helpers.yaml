# Libraries that only hand a value on. The evaluator looks through them.

# Parse a JSON, YAML or TOML document from the text, open file or path that is their first argument.
loaders:
  - json.load
  - json.loads
  - json5.load
  - json5.loads
  - json5.parse
  - orjson.loads
  - ujson.load
  - ujson.loads
  - commentjson.load
  - commentjson.loads
  - yaml.load
  - yaml.safe_load
  - yaml.full_load
  - ruamel.yaml.YAML.load
  - omegaconf.OmegaConf.load
  - toml.load
  - toml.loads
  - tomli.load
  - tomli.loads
  - tomllib.load
  - tomllib.loads
  - JSON.parse
  - yaml.parse
  - js-yaml.load
  - jsonc-parser.parse
  - fs-extra.readJson
  - fs-extra.readJSON
  - fs-extra.readJsonSync
  - fs-extra.readJSONSync
  - com.fasterxml.jackson.databind.ObjectMapper.readValue
  - com.google.gson.Gson.fromJson
  - System.JsonSerializer.Deserialize
  - System.JsonSerializer.DeserializeAsync
  - System.JsonConvert.DeserializeObject
  - encoding/json.Unmarshal
  - gopkg.in/yaml.v2.Unmarshal
  - gopkg.in/yaml.v3.Unmarshal
  - sigs.k8s.io/yaml.Unmarshal

# Write their first argument as a document. A loader gives it back, as in a deep copy.
dumpers: [json.dumps, JSON.stringify]

# Open or read the file that their first argument names.
openers: [aiofiles.open, fs-extra.readFile, fs-extra.readFileSync, Bun.file, Deno.readTextFile]

# Give the result of calling their first argument with the rest.
runners: [asyncio.to_thread, anyio.to_thread.run_sync, fastapi.Depends, react.useMemo]

# By last name: given a function and then its arguments, they call it some time.
schedulers: [partial, to_thread, run_sync, run_in_executor, submit, add_task, start_soon, Thread, Process]

# By last name: decorators that give a wrapper the name of their argument.
name_takers: [wraps]

# Methods that give one entry of a map which their object was made with, under this key.
registries:
  "@mastra/core.Mastra.getAgent": agents
  "@mastra/core/mastra.Mastra.getAgent": agents

# Give a pair whose first item starts as their argument.
state_pairs: [react.useState]

# Give an object whose attribute of this name starts as their argument, or as what it returns.
boxes: {react.useRef: current, vue.ref: value, vue.shallowRef: value, vue.computed: value}

# Classes that a call makes from a name and the names of their fields.
record_classes: [collections.namedtuple.()]

# Declare a setting or a flag, and stand for its default: [position, keyword].
defaults:
  dataclasses.field: [null, default]
  attrs.field: [null, default]
  pydantic.Field: [0, default]
  pydantic.fields.Field: [0, default]
  pydantic.PrivateAttr: [0, default]
  pydantic.SecretStr: [0, secret_value]
  pydantic.AnyUrl: [0, url]
  pydantic.HttpUrl: [0, url]
  pydantic.AnyHttpUrl: [0, url]
  httpx.URL: [0, url]
  yarl.URL: [0, val]
  omegaconf.OmegaConf.to_container: [0, cfg]
  environs.Env.str: [1, default]
  typer.Option: [0, default]
  typer.Argument: [0, default]
  decouple.config: [1, default]
  streamlit.text_input: [1, value]
  streamlit.sidebar.text_input: [1, value]
  streamlit.secrets.get: [1, default]
  vue.reactive: [0, target]
  github.com/openai/openai-go.String: [0, value]
  github.com/openai/openai-go/v2.String: [0, value]
  github.com/openai/openai-go/v3.String: [0, value]
  github.com/openai/openai-go/packages/param.NewOpt: [0, value]
  github.com/openai/openai-go/v3/packages/param.NewOpt: [0, value]
  github.com/anthropics/anthropic-sdk-go.String: [0, value]

# `parsed_by` returns an object with an attribute for each option that `declared_by` declares.
# With no `parsed_by`, options are decorators that fill a function's parameters. The default is
# the keyword `default`, or the argument at `default_at`, or that argument's key `default`.
option_parsers:
  - {package: argparse, declared_by: [add_argument], parsed_by: [parse_args, parse_known_args]}
  - {package: click}
  - {package: asyncclick}
  - {package: rich_click}
  - package: commander
    declared_by: [option, requiredOption]
    parsed_by: [opts, optsWithGlobals, action]
    default_at: 2
    # The callback of this call gets the options, after the operands that these calls declare.
    handled_by: action
    operands_by: [command, argument, arguments]
  - {package: yargs, declared_by: [option], parsed_by: [parse, parseSync, parseAsync], default_at: 1}

# Objects that a framework hands to every handler, known by the last name in `app.state`.
state_holders: [state, session_state, user_session, locals, globalThis]

# Schemas of the environment or of options. `fields_by` takes a map of fields, at the top or under
# one of `sections`, as its argument `fields_at`. A field's default is the argument of a call of
# `default_by`, or that key of the field or of its first argument.
schemas:
  - {package: envalid, fields_by: cleanEnv, fields_at: 1, default_by: default}
  - {package: util, fields_by: parseArgs, sections: [options], default_by: default, result_at: values, are_options: true}
  - {package: zod, fields_by: object, default_by: default, result_at: data}
  - {package: zod/v4, fields_by: object, default_by: default, result_at: data}
  - {package: "@t3-oss/env-core", fields_by: createEnv, sections: [server, client], default_by: default}
  - {package: "@t3-oss/env-nextjs", fields_by: createEnv, sections: [server, client], default_by: default}
