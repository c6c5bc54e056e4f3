"""The files under rules/hosts/ are loaded unchecked, so they are checked here."""

import re
from typing import get_args

import jsonschema
import pytest

from mcpscan.model.records import Transport
from mcpscan.rulebook.data import data_folder, load_builtin
from mcpscan.rulebook.dialects import Effect
from mcpscan.rulebook.fields import SELECTED_FIELDS
from mcpscan.rulebook.hosts import dialects, is_known_config, machine_paths, shared_data
from mcpscan.rulebook.routes import route_of

HOST_FILES = sorted(path.name for path in (data_folder("rules") / "hosts").glob("*.yaml"))
FORMATS = jsonschema.FormatChecker(["regex"])
FORMATS.checks("route", raises=ValueError)(
    lambda v: not isinstance(v, str) or route_of(v) is not None
)


def record(required=(), **properties):
    return {
        "type": "object",
        "properties": properties,
        "required": list(required),
        "additionalProperties": False,
    }


def list_of(item):
    return {"type": "array", "items": item}


def one_or_more(item):
    return {"anyOf": [item, list_of(item)]}


def switches(*names):
    return {name: {"type": "boolean"} for name in names}


TEXT = {"type": "string", "minLength": 1}
REGEX = {"type": "string", "format": "regex"}
ROUTE = {"type": "string", "format": "route"}
# The index of known files relies on the last part being a name or `*.suffix`.
GLOB = {"type": "string", "pattern": r"^(.*/)?([^*/]+|\*\.[\w-]+)$"}
MACHINE_PATHS = list_of(
    {"type": "string", "pattern": r"^(~|\{APP\}|\{CODE\}|\{FORK\}|%\w+%|C:|)(/|$)"}
)
BY_SYSTEM = record(
    ["linux", "macos", "windows"], linux=MACHINE_PATHS, macos=MACHINE_PATHS, windows=MACHINE_PATHS
)
TRANSPORT = {"enum": list(get_args(Transport))}
SELECTORS = [*SELECTED_FIELDS, "env_references", "header_references", "called_tools"]
ENTRY = record(
    **dict.fromkeys(SELECTORS, one_or_more(TEXT)),
    transport=TRANSPORT,
    url_transport=TRANSPORT,
    **switches("empty_tools_mean_all"),
    runner=list_of(TEXT),
    rewrite=record(
        **dict.fromkeys(
            SELECTED_FIELDS, record(["pattern", "to"], pattern=REGEX, to={"type": "string"})
        )
    ),
)
SERVER_SWITCHES = switches("loose", "says_mcp", "named_connector", "gateway", "ignored_by_host")
SERVERS = list_of({"anyOf": [ROUTE, record(["at"], at=ROUTE, entry=ENTRY, **SERVER_SWITCHES)]})
MENTIONS = list_of(
    record(
        ["at", "effect"],
        at=one_or_more(ROUTE),
        effect={"enum": list(get_args(Effect))},
        pattern={**REGEX, "pattern": re.escape("(?P<name>")},
        within=REGEX,
        **switches("from_keys"),
    )
)
AGENT = record(
    ["at"],
    at=ROUTE,
    servers=SERVERS,
    mentions=MENTIONS,
    permission_mode=list_of(ROUTE),
    **switches("named_by_file", "named_by_folder", "run_by_host"),
)
DIALECT = record(
    ["id"],
    id={"type": "string", "pattern": "^[a-z-]+$"},
    files=list_of(GLOB),
    sniff=list_of(TEXT),
    user={"anyOf": [MACHINE_PATHS, BY_SYSTEM]},
    user_ignored=MACHINE_PATHS,
    system=BY_SYSTEM,
    rank={"type": "integer"},
    section_folder=TEXT,
    includes_as={"enum": list(dialects())},
    servers=SERVERS,
    mentions=MENTIONS,
    agents=list_of(AGENT),
    **dict.fromkeys(
        ["when", "unless", "sections", "embedded", "permission_mode", "model"], one_or_more(ROUTE)
    ),
    environment=list_of(ROUTE),
    **switches("loose", "overlay", "governs_folder", "switches_project_only", "general"),
)
HOST = record(
    ["name", "kind", "dialects"],
    name=TEXT,
    kind={"enum": ["host", "framework", "generic"]},
    instructions=list_of(TEXT),
    shared_instructions=list_of(TEXT),
    user_instructions=MACHINE_PATHS,
    home_folder=TEXT,
    moved_by={"type": "object", "additionalProperties": TEXT},
    api_key_variables=list_of(TEXT),
    variables=list_of({"enum": list(shared_data("variables")["styles"])}),
    entry=ENTRY,
    dialects=list_of(DIALECT),
)


def faults(data, schema=HOST):
    validator = jsonschema.Draft202012Validator(schema, format_checker=FORMATS)
    return [f"{error.json_path}: {error.message}" for error in validator.iter_errors(data)]


@pytest.mark.parametrize("name", HOST_FILES)
def test_host_file_fits_the_schema(name):
    assert faults(load_builtin(f"hosts/{name}")) == []


@pytest.mark.parametrize("wrong", [{"server": ["a.*"]}, {"servers": ["a[b"]}, {"user": ["a.json"]}])
def test_the_schema_refuses_mistakes(wrong):
    assert faults({"name": "A", "kind": "host", "dialects": [{"id": "a", **wrong}]})


def test_shared_files_fit_their_schemas():
    style = record(
        ["pattern"], pattern=REGEX, reason=TEXT, value=TEXT, inputs=TEXT, **switches("folder")
    )
    variables = shared_data("variables")
    assert faults(list(variables["styles"].values()), list_of(style)) == []
    assert set(variables["common"]) <= set(variables["styles"])
    assert faults(list(shared_data("folders").values()), list_of(BY_SYSTEM)) == []


def test_dialect_ids_and_known_files_are_unique():
    written = [d for name in HOST_FILES for d in load_builtin(f"hosts/{name}")["dialects"]]
    globs = [glob for dialect in written for glob in dialect.get("files", [])]
    assert (len(written), len(globs)) == (len(dialects()), len(set(globs)))


def test_machine_paths_for_each_system():
    paths = [
        machine_paths(dialects()["claude-desktop"], "user", system)
        for system in ("linux", "macos", "windows")
    ]
    assert paths == [
        [f"{folder}/Claude/claude_desktop_config.json"]
        for folder in ("~/.config", "~/Library/Application Support", "%APPDATA%")
    ]
    assert machine_paths(dialects()["codex"], "system", "linux") == ["/etc/codex/config.toml"]


def test_known_configs_at_any_depth():
    known = [".mcp.json", "a/b/.claude/settings.local.json", "a/.claude/agents/b/c.md"]
    other = ["a.mcp.json", "my.claude/settings.json", "settings.json", "mcp_agent.secrets.yaml"]
    assert list(filter(is_known_config, known + other)) == known
