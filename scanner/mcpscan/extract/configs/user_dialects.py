"""Checks a host's file of dialects, as a user gives one with `--rules`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import PurePath
from typing import Annotated, Any, Literal, get_args

import msgspec

from mcpscan.documents import LinedDict, parse_documents
from mcpscan.documents.validation import Invalid, validated, wanted
from mcpscan.extract.configs.walking import Hit, Walker
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.errors import McpscanError
from mcpscan.model.records import Transport
from mcpscan.rulebook.data import load_builtin
from mcpscan.rulebook.dialects import ConfigField, Effect, Reach
from mcpscan.rulebook.fields import SELECTED_FIELDS
from mcpscan.rulebook.hosts import DialectIndex, dialects, dialects_from, hosts, shared_data
from mcpscan.rulebook.routes import route_of, routes_of

_Text = Annotated[str, wanted("a string that is not empty", min_length=1)]
_Id = Annotated[str, wanted("lower-case letters, digits and dashes", pattern=r"^[a-z][a-z0-9-]*$")]
# The index of known files relies on the last part being a name or `*.suffix`.
_Glob = Annotated[
    str, wanted("a path that ends in a name or `*.suffix`", pattern=r"^(.*/)?([^*/]+|\*\.[\w-]+)$")
]
_MachinePath = Annotated[
    str, wanted("an absolute path", pattern=r"^(~|\{APP\}|\{CODE\}|\{FORK\}|%\w+%|C:|)(/|$)")
]
_NamePattern = Annotated[str, wanted("a pattern with the group `name`", pattern=r"\(\?P<name>")]

_ROUTES = routes_of(
    [
        f"dialects.*.{key}"
        for key in ("when", "unless", "sections", "embedded", "tool_rules", "ignore")
    ]
    + [f"dialects.*.{key}" for key in ("model", "environment")]
    + [f"dialects.**.{key}" for key in ("at", "servers", "permission_mode")]
    + [f"dialects.**.mentions.*.{key}" for key in ("name", "tools")]
    + [f"dialects.*.agents.*.{key}" for key in ("name", "id", "wires.source", "wires.target")]
)
_PATTERNS = routes_of(["**.pattern", "**.within", "dialects.*.skip_text"])


def _record(title: str, required: dict[str, Any], /, **optional: Any) -> Any:
    fields: list[Any] = [*required.items(), *((key, hint, None) for key, hint in optional.items())]
    return msgspec.defstruct(title, fields, forbid_unknown_fields=True)


def _switches(*names: str) -> dict[str, Any]:
    return dict.fromkeys(names, bool)


def _host_type() -> Any:
    one_of: Any = Literal
    texts, many = list[_Text], _Text | list[_Text]
    listed: Any = list
    field = one_of[tuple(SELECTED_FIELDS)]
    mapping: Any = dict
    entry = _record(
        "Entry",
        {},
        **dict.fromkeys([*SELECTED_FIELDS, *get_args(ConfigField)], many),
        transport=Transport,
        url_transport=Transport,
        empty_tools_mean_all=bool,
        runner=texts,
        fixed=mapping[field, many],
        default_url_path=_Text,
        comma_lists=listed[field],
        ignored_switches=list[Literal["enabled", "disabled"]],
        rewrite=mapping[field, _record("Rewrite", {"pattern": _Text, "to": str})],
    )
    server = _record(
        "Server",
        {"at": _Text},
        entry=entry,
        **_switches("loose", "says_mcp", "named_connector", "gateway", "ignored_by_host"),
        **_switches("always", "only_if_used"),
    )
    mention = _record(
        "Mention",
        {"at": many, "effect": Effect | list[Effect]},
        pattern=_NamePattern,
        within=_Text,
        name=_Text,
        tools=many,
        **_switches("from_keys", "every", "expected"),
    )
    holder = {"servers": listed[_Text | server], "mentions": listed[mention]}
    agent = _record(
        "Agent",
        {"at": _Text},
        **holder,
        **dict.fromkeys(("name", "id", "permission_mode"), many),
        wires=_record("Wires", {"at": _Text, "target": _Text}, source=_Text),
        **_switches("named_by_file", "named_by_folder", "run_by_host"),
    )
    paths = list[_MachinePath]
    by_system = _record("Systems", dict.fromkeys(("linux", "macos", "windows"), paths))
    dialect = _record(
        "Dialect",
        {"id": _Id},
        **holder,
        agents=listed[agent],
        files=list[_Glob],
        **dict.fromkeys(("sniff", "skip", "skip_text", "held_in"), texts),
        user=paths | by_system,
        user_ignored=paths,
        system=by_system,
        defaults=by_system,
        rank=int,
        names_reach=Reach,
        **dict.fromkeys(("section_folder", "includes_as"), _Text),
        **dict.fromkeys(("when", "unless", "sections", "embedded", "tool_rules", "ignore"), many),
        **dict.fromkeys(("permission_mode", "model", "environment"), many),
        **_switches("loose", "overlay", "governs_folder", "switches_project_only", "general"),
        **_switches("by_shape", "profiles"),
    )
    capability = one_of[tuple(load_builtin("servers.yaml")["capabilities"])]
    return _record(
        "Host",
        {
            "name": _Text,
            "kind": Literal["host", "framework", "generic"],
            "dialects": listed[dialect],
        },
        **dict.fromkeys(("instructions", "shared_instructions", "api_key_variables"), texts),
        user_instructions=paths,
        home_folder=_Text,
        moved_by=dict[str, _Text],
        variables=listed[one_of[tuple(shared_data("variables")["styles"])]],
        built_in_tools=mapping[str, listed[capability]],
        entry=entry,
    )


def is_host_file(document: object) -> bool:
    """Rules for code are a list."""
    return isinstance(document, LinedDict) and "dialects" in document


def host_problems(document: LinedDict, taken_ids: set[str]) -> Iterator[tuple[int, str]]:
    """Each mistake with its line. The ids of sound dialects are added to `taken_ids`."""
    try:
        validated(document, _host_type())
    except Invalid as error:
        yield from ((fault.line or 1, fault.describe("the file")) for fault in error.faults)
        return
    yield from _syntax_problems(document)
    own_ids = [dialect["id"] for dialect in document["dialects"]]
    for dialect in document["dialects"]:
        if f"config.{dialect['id']}" in taken_ids:
            yield dialect.line, f"another dialect has the id {dialect['id']}"
        taken_ids.add(f"config.{dialect['id']}")
        if dialect.get("includes_as", dialect["id"]) not in [*own_ids, *dialects()]:
            yield dialect.key_lines["includes_as"], "includes_as names no dialect"
        if problem := _why_idle(dialect, document["dialects"]):
            yield dialect.line, f"the dialect {dialect['id']} can never match: {problem}"


def _syntax_problems(document: LinedDict) -> Iterator[tuple[int, str]]:
    walker, root = Walker(), Hit(document, document.line)
    for routes, parse, kind in ((_ROUTES, route_of, "route"), (_PATTERNS, re.compile, "pattern")):
        for hit in walker.follow_all(root, routes):
            for text in hit.value if isinstance(hit.value, list) else [hit.value]:
                try:
                    parse(text) if isinstance(text, str) else None
                except (ValueError, re.error):
                    yield hit.line, f"{hit.key} holds a {kind} that is not valid"


def _why_idle(dialect: LinedDict, siblings: list[LinedDict]) -> str | None:
    is_included = any(other.get("includes_as") == dialect["id"] for other in siblings)
    if not is_included and not any(map(dialect.get, ("files", "sniff", "held_in", "user"))):
        return "it needs files, sniff or held_in"
    findings = ("servers", "agents", "mentions", "embedded", "permission_mode", "by_shape")
    return None if any(map(dialect.get, findings)) else "it needs servers, agents or mentions"


def builtin_dialect_ids() -> set[str]:
    """As they stand in a report's evidence."""
    return {f"config.{name}" for name in dialects()}


def index_with(files: Iterable[tuple[str, bytes]]) -> DialectIndex:
    """A user's dialects are tried before the built-in ones of the same rank."""
    own, taken = [], builtin_dialect_ids()
    for name, data in files:
        # The reader of rules for code reports a file that does not parse.
        with suppress(Unreadable):
            for document in parse_documents(name, data, "yaml"):
                if isinstance(document, LinedDict) and is_host_file(document):
                    for line, problem in host_problems(document, taken):
                        raise McpscanError(f"{name}:{line}: {problem}")
                    own += dialects_from(_host_id(name), document)
    return DialectIndex([*own, *dialects().values()])


def _host_id(file_name: str) -> str:
    host_id = re.sub(r"[^a-z0-9]+", "-", PurePath(file_name).stem.lower())
    return f"{host_id}-own" if host_id in hosts() else host_id
