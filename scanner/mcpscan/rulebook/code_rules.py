"""Rules for source code: what a library's calls mean. docs/rules.md describes the format."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, NamedTuple

from mcpscan.model.patterns import lazy_pattern
from mcpscan.rulebook.data import data_folder, load_builtin
from mcpscan.rulebook.fields import Fields, Selector, entry_fields, fields_from, selectors_of
from mcpscan.rulebook.packages import LANGUAGES, PackageSyntax
from mcpscan.rulebook.server_rules import server_rules

Selectors = tuple[Selector, ...]
_TOOL_FIELD = lazy_pattern("tool|mcp", re.IGNORECASE)


def listed(written: str | Sequence[str] | None) -> tuple[str, ...]:
    return (written,) if isinstance(written, str) else tuple(written or ())


class Servers(NamedTuple):
    each: Selectors
    entry: Fields
    # Settings that apply to all of them.
    shared: Fields
    prefixed_tools: Selectors


class AgentSpec(NamedTuple):
    name: Selectors
    receives: Selectors
    delegates_to: Selectors
    permission_mode: Selectors


class Rule:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self.data = data
        self.id: str = data["id"]
        parts = self.id.split(".")
        self.library = parts[1] if len(parts) > 2 else parts[0]
        self.packages = listed(data.get("packages"))
        self.calls = [tuple(name.split(".")) for name in listed(data.get("call"))]
        self.methods = listed(data.get("method"))
        self.shape: Mapping[str, str | None] = data.get("shape", {})
        self.signature = listed(data.get("signature"))
        self.connects = any(key in data for key in ("server", "servers", "named", "pair", "embeds"))
        self.in_process_only = "in_process_only" in data.get("serves", ())
        self.connects |= self.in_process_only

    def selectors(self, key: str, inner: str | None = None) -> Selectors:
        written = self.data.get(key, {}).get(inner) if inner else self.data.get(key)
        return selectors_of(written) if written else ()

    @cached_property
    def server(self) -> Fields | None:
        return _fields(self.data["server"]) if "server" in self.data else None

    @cached_property
    def amends(self) -> Fields | None:
        return _fields(self.data["amends"]) if "amends" in self.data else None

    @cached_property
    def entry(self) -> Fields:
        """How to read a map that is given where a server is expected."""
        written = (self.data.get("servers") or self.data.get("server") or {}).get("entry")
        return (
            fields_from(written)
            if isinstance(written, dict)
            else entry_fields(written or "standard")
        )

    @cached_property
    def servers(self) -> Servers | None:
        if "servers" not in self.data:
            return None
        each, prefixed = (self.selectors("servers", key) for key in ("each", "prefixed_tools"))
        return Servers(each, self.entry, fields_from(self.data["servers"]), prefixed)

    @cached_property
    def agent(self) -> AgentSpec | None:
        if "agent" not in self.data:
            return None
        return AgentSpec(*(self.selectors("agent", key) for key in AgentSpec._fields))


def _fields(data: Mapping[str, Any]) -> Fields:
    """`from` names the object that holds all the fields."""
    fields = fields_from(data)
    if "from" not in data:
        return fields
    holders = selectors_of(data["from"])
    selectors = {
        field: tuple((*holder, *selector) for holder in holders for selector in written)
        for field, written in fields.selectors.items()
    }
    return replace(fields, selectors=selectors)


def language_of_rule(data: Mapping[str, Any]) -> str | None:
    """None, where the rule is for every language."""
    prefix = data["id"].partition(".")[0]
    return str(data["language"]) if "language" in data else prefix if prefix in LANGUAGES else None


def builtin_files(language: str) -> list[str]:
    files = (data_folder("rules") / language).glob("*.yaml")
    return sorted(f"{language}/{file.name}" for file in files)


@cache
def builtin_rules(language: str) -> list[Rule]:
    return [Rule(data) for name in builtin_files(language) for data in load_builtin(name)]


class Rulebook:
    """One language's rules, indexed so that a call is looked up by its name."""

    def __init__(
        self, language: str, syntax: PackageSyntax, own: Iterable[Mapping[str, Any]] = ()
    ) -> None:
        self.language, self.syntax = language, syntax
        added = [Rule(data) for data in own if language_of_rule(data) in (None, language)]
        self.rules = [*builtin_rules(language), *added]
        self.by_word: dict[str, list[Rule]] = {}
        for rule in self.rules:
            words = [*(names[-1] for names in rule.calls), *rule.methods, *list(rule.shape)[:1]]
            for word in dict.fromkeys(words):
                self.by_word.setdefault(word, []).append(rule)
        self.shapes = [rule for rule in self.rules if rule.shape]
        received = [s for rule in self.rules for s in rule.selectors("agent", "receives")]
        # Too many other objects have a `model` or a `client` for those to be worth a parse.
        self.tool_fields = sorted({s[-1] for s in received if s and _TOOL_FIELD.search(s[-1])})
        self.tool_methods = [m for rule in self.rules if "tool" in rule.data for m in rule.methods]
        self.sdks = [rule for rule in self.rules if "sdk" in rule.data]
        self._roots = syntax.prefixes(
            {syntax.root(p) for rule in self.rules for p in rule.packages}
        )
        self._matches: dict[tuple[str, tuple[str, ...]], list[Rule]] = {}
        self._libraries: dict[str, bool] = {}
        self._rule_roots: dict[str, list[str]] = {}
        self._sdks_at: dict[str, list[Rule]] = {}

    def roots_of(self, rule: Rule) -> list[str]:
        """What a file imports if the rule applies. For a method: any package of its library."""
        if rule.id not in self._rule_roots:
            kin = [rule] if rule.packages else [r for r in self.rules if r.library == rule.library]
            self._rule_roots[rule.id] = sorted(
                {self.syntax.root(p) for r in kin for p in r.packages}
            )
        return self._rule_roots[rule.id]

    def is_under(self, module: str, packages: Iterable[str]) -> bool:
        return self.syntax.starts(module, self.syntax.prefixes(packages))

    def is_library(self, module: str) -> bool:
        if module not in self._libraries:
            is_program = self.syntax.programs and self.syntax.programs.search(module)
            self._libraries[module] = not is_program and self.syntax.starts(module, self._roots)
        return self._libraries[module]

    def is_published_as(self, module: str, distribution: str) -> bool:
        if module.partition(".")[0].replace("_", "-") == distribution:
            return True
        return any(
            self.is_under(module, self.roots_of(rule))
            and distribution.removesuffix("-slim").removesuffix("-core") == rule.data["sdk"]["name"]
            for rule in self.sdks
        )

    def offers(self, module: str, name: str) -> bool:
        """Whether any rule knows the name in that module, for an import of all of its names."""
        return any(self.is_under(module, packages) for packages in self._offered.get(name, ()))

    @cached_property
    def _offered(self) -> dict[str, list[tuple[str, ...]]]:
        offered: dict[str, list[tuple[str, ...]]] = {}
        for rule in self.rules:
            types = listed(rule.data.get("sdk", {}).get("types"))
            for name in (*(names[0] for names in rule.calls), *types):
                offered.setdefault(name, []).append(rule.packages)
        for built in server_rules(self.language).rules:
            for name in built.calls:
                offered.setdefault(name.partition(".")[0], []).append(built.packages.names)
        return offered

    def matching(self, module: str, names: tuple[str, ...]) -> list[Rule]:
        """The rules for calling `names`, as reached from an import of `module`."""
        if (module, names) not in self._matches:
            qualified, path = self.syntax.qualified(module, names)
            self._matches[module, names] = [
                rule
                for rule in (self.by_word.get(path[-1], ()) if path else ())
                if any(path[-len(call) :] == call for call in rule.calls)
                and self.is_under(qualified, rule.packages)
            ]
        return self._matches[module, names]

    def sdks_at(self, module: str) -> list[Rule]:
        if module not in self._sdks_at:
            known = self.sdks if self.is_library(module) else []
            self._sdks_at[module] = [rule for rule in known if self.is_under(module, rule.packages)]
        return self._sdks_at[module]

    def for_method(self, name: str) -> list[Rule]:
        return [rule for rule in self.by_word.get(name, ()) if name in rule.methods]
