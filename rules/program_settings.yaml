# Libraries from which a scanned program takes its own settings.
# An argument is named by its position or its keyword, then any keys in it: `0`, `Name`, `1.Prefix`.

# One call declares a setting and another reads it, by its name.
#   read_by        calls that take the name; `name_parts` of them, which a dot joins
#   attributes_of  objects that have the settings as attributes or keys
#   fallback       the argument of a reading call that stands in for an unset value
#   declared_by    the first to give a value counts. `value` is the setting's default, `file` a
#                  document of settings, and `variable` the environment variable that sets it
#   gives_value    a declaring call also stands for its setting
#   variables      whether any setting can come from the variable of its name: `always`, or after
#                  this call. `prefix_by` is the call that gives those variables a prefix
stores:
  - packages: [github.com/spf13/viper]
    read_by: [Get, GetString, GetInt, GetStringSlice, GetStringMap, GetStringMapString]
    declared_by:
      SetConfigFile: {file: "0"}
      SetConfigName: {file: "0", folder_by: AddConfigPath, suffixes: [.yaml, .yml, .json, .toml]}
      SetDefault: {name: "0", value: "1"}
      BindPFlag: {name: "0", value: "1"}
      BindEnv: {name: "0", variable: "1"}
    variables: AutomaticEnv
    prefix_by: SetEnvPrefix
  - packages: [flag, github.com/spf13/pflag, github.com/spf13/cobra]
    noun: command-line option
    read_by: [GetString, GetInt, GetStringSlice, GetStringArray, Lookup]
    gives_value: true
    declared_by:
      String: &flag {name: "0", value: "1"}
      StringP: &short-flag {name: "0", value: "2"}
      StringVar: &flag-into {name: "1", value: "2"}
      StringVarP: &short-flag-into {name: "1", value: "3"}
      Int: *flag
      IntP: *short-flag
      IntVar: *flag-into
      IntVarP: *short-flag-into
      StringSlice: *flag
      StringSliceP: *short-flag
      StringSliceVar: *flag-into
      StringSliceVarP: *short-flag-into
      StringArray: *flag
      StringArrayVar: *flag-into
  - packages: [github.com/urfave/cli]
    noun: command-line option
    read_by: [String, Int, StringSlice]
    gives_value: true
    declared_by:
      StringFlag: &urfave {name: Name, value: Value, variable: [EnvVar, EnvVars.0, Sources.0]}
      IntFlag: *urfave
      StringSliceFlag: *urfave
  - packages: [absl]
    noun: command-line option
    attributes_of: [absl.flags.FLAGS]
    gives_value: true
    declared_by:
      DEFINE_string: &absl {name: ["0", name], value: ["1", default]}
      DEFINE_integer: *absl
      DEFINE_list: *absl
      DEFINE_enum: *absl
  - packages: [configparser]
    read_by: [get, getint]
    name_parts: 2
    fallback: fallback
    attributes_of: [configparser.ConfigParser.(), configparser.RawConfigParser.()]
    declared_by:
      read: {file: ["0.0", "0"], is_ini: true}
  - packages: ["@nestjs/config"]
    read_by: [get, getOrThrow]
    fallback: "1"
    declared_by:
      registerAs: {name: "0", value: "1"}
      forRoot: {value: 0.load}
    variables: always

# The field of a Go flag that points to the variable to fill.
flag_destination: Destination

# Calls that fill the Go struct which is their argument `into`, or their type argument.
#   prefix       starts the name of each variable
#   names_fields a field with no tag has a variable too, and a nested struct's name is a prefix
#   file         a document that is read first
#   from_store   the values are those of the package's store, under the name `key`
struct_loaders:
  - {package: github.com/kelseyhightower/envconfig, calls: [Process, MustProcess], into: 1, prefix: "0", names_fields: true}
  - {package: github.com/caarlos0/env, calls: [Parse, ParseAs], into: 0}
  - {package: github.com/caarlos0/env, calls: [ParseWithOptions], into: 0, prefix: 1.Prefix}
  - {package: github.com/caarlos0/env, calls: [ParseAsWithOptions], into: 0, prefix: 0.Prefix}
  - {package: github.com/ilyakaznacheev/cleanenv, calls: [ReadEnv], into: 0}
  - {package: github.com/ilyakaznacheev/cleanenv, calls: [ReadConfig], into: 1, file: "0"}
  - {package: github.com/spf13/viper, calls: [Unmarshal, UnmarshalExact], into: 0, from_store: true}
  - {package: github.com/spf13/viper, calls: [UnmarshalKey], into: 1, from_store: true, key: "0"}

# Tags of a Go struct's field: its key in a document, its default, the environment variable that
# sets it, the prefix of the variables of a nested struct, and whether its name is split into words.
field_tags:
  key: [json, yaml, toml, mapstructure, koanf]
  default: [default, envDefault, env-default]
  variable: [env, envconfig]
  prefix: [envPrefix, env-prefix]
  split_words: [split_words]

# Base classes whose fields are read from the environment. `aliases` are the keywords of a field's
# declaration that name its variable, and `prefix` is where the class keeps that of all the others.
settings_classes:
  bases: [pydantic_settings.BaseSettings, pydantic.BaseSettings, pydantic.v1.BaseSettings]
  aliases: [validation_alias, alias, env]
  prefix: [model_config.env_prefix, Config.env_prefix]
  nested_delimiter: [model_config.env_nested_delimiter, Config.env_nested_delimiter]
