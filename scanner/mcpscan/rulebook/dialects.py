"""What the files under rules/hosts/ say, as records. docs/configs.md describes each key."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args

from mcpscan.rulebook.fields import Fields, Selector, entry_fields, fields_from, selectors_of
from mcpscan.rulebook.routes import Route, route_of, routes_of

Effect = Literal[
    "enable",
    "enable_only",
    "disable",
    "block",
    "trust_all",
    "approve",
    "ask",
    "deny",
    "allow_tool",
    "use",
    "use_file",
    "built_in",
    "delegate",
    "delegate_to_file",
    "include",
]
# `user_ignored` is for files in which people write servers, and that the host does not read.
# `defaults` is for machine-wide files that the user's outrank, and `system` for those that win.
Level = Literal["user_ignored", "defaults", "user", "system"]
# The selectors that only config files have. Those of rulebook/fields.py serve code too.
ConfigField = Literal[
    "env_references",
    "header_references",
    "called_tools",
    "row",
    "words",
    "host",
    "port",
    "url_path",
    "aliases",
]
Reach = Literal["file", "folder", "tree"]


class Host(NamedTuple):
    id: str
    name: str
    # A `host` is itself an agent. A `framework` or `generic` config belongs to its project.
    kind: Literal["host", "framework", "generic"]
    instructions: tuple[str, ...]
    # Other hosts read these too, so they do not show that this one is in use.
    shared_instructions: tuple[str, ...]
    user_instructions: tuple[str, ...]
    # A folder that shows the host to be installed.
    home_folder: str | None
    # Environment variables that replace a folder at the start of the user-level paths.
    moved_by: Mapping[str, str]
    api_key_variables: tuple[str, ...]
    # The capabilities of each tool that it has without any server.
    built_in_tools: Mapping[str, list[str]]


class ServerRule:
    """Where a dialect keeps server entries, and how they are spelt."""

    def __init__(self, written: str | Mapping[str, Any], entry: Mapping[str, Any], loose: bool):
        data: Mapping[str, Any] = {"at": written} if isinstance(written, str) else written
        self._entry = {**entry, **data.get("entry", {})}
        self.route = route_of(data["at"])
        self.loose: bool = data.get("loose", loose)
        self.says_mcp: bool = data.get("says_mcp", False)
        self.named_connector: bool = data.get("named_connector", False)
        self.gateway: bool = data.get("gateway", False)
        self.ignored_by_host: bool = data.get("ignored_by_host", False)
        self.always: bool = data.get("always", False)
        self.only_if_used: bool = data.get("only_if_used", False)
        self.fixed: Mapping[str, Any] = self._entry.get("fixed", {})
        self.default_url_path: str = self._entry.get("default_url_path", "")
        self.comma_lists: tuple[str, ...] = tuple(self._entry.get("comma_lists", ()))
        self.ignored_switches: tuple[str, ...] = tuple(self._entry.get("ignored_switches", ()))
        self.empty_tools_mean_all: bool = self._entry.get("empty_tools_mean_all", False)
        self.rewrites: Mapping[str, Mapping[str, str]] = self._entry.get("rewrite", {})

    @cached_property
    def fields(self) -> Fields:
        """A dialect's `secrets` add to the standard ones. Its other fields replace them."""
        fields = fields_from({"like": "standard", **self._entry})
        secrets = (*entry_fields("standard").selectors["secrets"], *fields.selectors["secrets"])
        return replace(fields, selectors={**fields.selectors, "secrets": secrets})

    def selectors(self, field: ConfigField) -> tuple[Selector, ...]:
        return selectors_of(self._entry.get(field, []))


class MentionRule(NamedTuple):
    """Where a document names a server, a tool, an agent or a file, and to what effect."""

    routes: tuple[Route, ...]
    effect: Effect
    pattern: str | None
    within: str | None
    from_keys: bool
    # From each place that `routes` lead to: the way to the name, and the ways to its tools.
    name: Route
    tools: tuple[Route, ...]
    # The place is a switch that holds for every server.
    every: bool
    # Whether it is a fault if nothing has that name.
    expected: bool


class Wires(NamedTuple):
    """The edges of a flow, each from a tool's node to an agent's."""

    route: Route
    # None where the first `*` of the route stands for the source.
    source: Route | None
    target: Route


class AgentRule(NamedTuple):
    route: Route
    servers: tuple[ServerRule, ...]
    mentions: tuple[MentionRule, ...]
    permission_mode: tuple[Route, ...]
    named_by_file: bool
    named_by_folder: bool
    run_by_host: bool
    name: tuple[Route, ...]
    # What the wires call it, if not by its name.
    id: tuple[Route, ...]
    wires: Wires | None


class Dialect:
    """One kind of config file."""

    def __init__(self, data: Mapping[str, Any], host: Host, host_data: Mapping[str, Any]) -> None:
        self.id: str = data["id"]
        self.host = host
        self.files: tuple[str, ...] = tuple(data.get("files", ()))
        self.sniff: tuple[str, ...] = tuple(data.get("sniff", ()))
        # By level: a list for every operating system, or a list for each.
        self.machine: Mapping[str, Any] = {s: data.get(s, []) for s in get_args(Level)}
        self.rank: int = data.get("rank", 0)
        self.when = routes_of(data.get("when", []))
        self.unless = routes_of(data.get("unless", []))
        self.sections = routes_of(data.get("sections", []))
        self.section_folder: str | None = data.get("section_folder")
        self.variables: tuple[str, ...] = tuple(host_data.get("variables", ()))
        self.permission_mode = routes_of(data.get("permission_mode", []))
        self.model = routes_of(data.get("model", []))
        self.environment = routes_of(data.get("environment", []))
        self.general: bool = data.get("general", False)
        self.switches_project_only: bool = data.get("switches_project_only", False)
        self.overlay: bool = data.get("overlay", False)
        self.governs_folder: bool = data.get("governs_folder", False)
        self.embedded = routes_of(data.get("embedded", []))
        self.includes_as: str = data.get("includes_as", self.id)
        self.skip: tuple[str, ...] = tuple(data.get("skip", ()))
        self.skip_text: tuple[str, ...] = tuple(data.get("skip_text", ()))
        self.held_in: tuple[str, ...] = tuple(data.get("held_in", ()))
        self.by_shape: bool = data.get("by_shape", False)
        self.profiles: bool = data.get("profiles", False)
        self.names_reach: Reach = data.get("names_reach", "folder")
        self.ignore = routes_of(data.get("ignore", []))
        self.tool_rules = routes_of(data.get("tool_rules", []))
        self._entry, self._loose = host_data.get("entry", {}), data.get("loose", False)
        self.servers = self._server_rules(data)
        self.mentions = _mention_rules(data)
        self.agents = tuple(map(self._agent_rule, data.get("agents", ())))

    def _server_rules(self, data: Mapping[str, Any]) -> tuple[ServerRule, ...]:
        return tuple(ServerRule(rule, self._entry, self._loose) for rule in data.get("servers", ()))

    def _agent_rule(self, data: Mapping[str, Any]) -> AgentRule:
        return AgentRule(
            route_of(data["at"]),
            self._server_rules(data),
            _mention_rules(data),
            routes_of(data.get("permission_mode", [])),
            data.get("named_by_file", False),
            data.get("named_by_folder", False),
            data.get("run_by_host", False),
            routes_of(data.get("name", "name")),
            routes_of(data.get("id", [])),
            _wires(data["wires"]) if "wires" in data else None,
        )


def host_from(host_id: str, data: Mapping[str, Any]) -> Host:
    return Host(
        host_id,
        data["name"],
        data["kind"],
        tuple(data.get("instructions", ())),
        tuple(data.get("shared_instructions", ())),
        tuple(data.get("user_instructions", ())),
        data.get("home_folder"),
        data.get("moved_by", {}),
        tuple(data.get("api_key_variables", ())),
        data.get("built_in_tools", {}),
    )


def _wires(data: Mapping[str, str]) -> Wires:
    source = route_of(data["source"]) if "source" in data else None
    return Wires(route_of(data["at"]), source, route_of(data["target"]))


def _mention_rules(data: Mapping[str, Any]) -> tuple[MentionRule, ...]:
    return tuple(
        MentionRule(
            routes_of(rule["at"]),
            effect,
            rule.get("pattern"),
            rule.get("within"),
            rule.get("from_keys", False),
            route_of(rule.get("name", ".")),
            routes_of(rule.get("tools", [])),
            rule.get("every", False),
            rule.get("expected", "pattern" not in rule),
        )
        for rule in data.get("mentions", ())
        for effect in (rule["effect"] if isinstance(rule["effect"], list) else [rule["effect"]])
    )
