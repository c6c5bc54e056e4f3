"""How code builds a server, from rules/servers/. docs/rules.md has the format."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from mcpscan.rulebook.data import data_folder, load_builtin
from mcpscan.rulebook.effects import CallPattern, Packages, words_of
from mcpscan.rulebook.fields import Selector


class Section:
    """One meaning of a rule, such as `builds` or `tool`."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.data = data

    def selectors(self, key: str) -> tuple[Selector, ...]:
        return tuple(tuple(written.split(".")) for written in words_of(self.data, key))


class ServerRule(CallPattern):
    def __init__(self, data: Mapping[str, Any]) -> None:
        super().__init__(data)
        self.id: str = data["id"]
        self.methods, self.signature = words_of(data, "method"), words_of(data, "signature")
        self.name_setting: str | None = data.get("name_setting")
        self.depends_on = words_of(data, "depends_on")
        self.grants = words_of(data, "grants")
        self.sections = {key: Section(part) for key, part in data.items() if isinstance(part, dict)}
        taking = (self.sections.get(key) for key in ("lists", "dispatches", "route"))
        # With no selector for its handler, it can only be a decorator.
        self.needs_function = any(part and "handler" not in part.data for part in taking)


class ServerRules:
    def __init__(self, rules: list[Mapping[str, Any]]) -> None:
        self.rules = [ServerRule(rule) for rule in rules]
        self._by_word: dict[str, list[ServerRule]] = {}
        for rule in self.rules:
            for word in rule.words:
                self._by_word.setdefault(word, []).append(rule)
        self.builders = [
            rule
            for rule in self.rules
            if "builds" in rule.sections
            or ("tool" in rule.sections and rule.sections["tool"].data.get("of_project"))
        ]
        self.tools = self.meaning("tool")
        # The calls of an MCP library that make a tool, and do not register it.
        self.tool_makers = [rule for rule in self.tools if "makes" in rule.sections["tool"].data]
        self.tool_words = {word for rule in self.tools for word in (*rule.words, *rule.methods)}
        self.function_name = next((r["function_name"] for r in rules if "function_name" in r), None)
        builds = (rule.sections["builds"].data for rule in self.meaning("builds"))
        self.inlined_methods = [names for data in builds for names in data.get("inlined_with", ())]
        self.server_packages = Packages(n for rule in self.builders for n in rule.packages.names)

    def meaning(self, *keys: str) -> list[ServerRule]:
        return [rule for rule in self.rules if any(key in rule.sections for key in keys)]

    def matching(self, module: str, names: tuple[str, ...]) -> list[ServerRule]:
        last = names[-1] if names else module.rpartition(".")[2]
        return [rule for rule in self._by_word.get(last, ()) if rule.matches(module, names)]

    def authentication(self, strength: str) -> list[re.Pattern[bytes]]:
        """`strength` is "certain" or "possible"."""
        sections = (rule.sections["authenticates"] for rule in self.meaning("authenticates"))
        return [re.compile(s.data[strength].encode()) for s in sections if strength in s.data]


@cache
def server_rules(language: str) -> ServerRules:
    name = f"servers/{language}.yaml"
    return ServerRules(load_builtin(name) if (data_folder("rules") / name).is_file() else [])
