"""Decides from a file's bytes, and the rules, whether it has to be parsed."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from mcpscan.extract.clients.inferred.search import may_have_any
from mcpscan.index.program import ProgramIndex
from mcpscan.index.words import WordSet
from mcpscan.languages.module import key_pattern
from mcpscan.rulebook.code_rules import Rule, Rulebook
from mcpscan.tree.pattern_set import PatternSet

_PROTOCOL_WORDS = (b"mcp", b"modelcontextprotocol")
# A hand-written client may never name the protocol.
_HANDSHAKE_WORDS = (b"protocolversion", b"tools/call")
# An API's name that says MCP, or has three words or more, means little else.
_DISTINCTIVE = re.compile(r"(?i:.mcp|mcp.)|(?:[A-Z_][a-z]+.*){3}")


class Prefilter:
    def __init__(self, rules: Rulebook, index: ProgramIndex) -> None:
        self.rules, self.index = rules, index
        self._held: dict[str, list[str]] = {}
        self._infers: dict[str, bool] = {}
        needles = {n for rule in rules.rules if rule.connects for n in self._needles(rule)}
        spelt = (*_PROTOCOL_WORDS, *_HANDSHAKE_WORDS, *sorted(needles))
        self._needle = PatternSet({True: "(?i)" + "|".join(re.escape(n.decode()) for n in spelt)})

    @cached_property
    def candidates(self) -> list[str]:
        """The files that name the protocol, or a library that connects without naming it."""
        ask = self.index.sources.ask
        return [path for path in self.index.paths if ask(path, self._needle.found_in)]

    @cached_property
    def _connecting(self) -> WordSet:
        return WordSet(w for w, its in self.rules.by_word.items() if any(r.connects for r in its))

    @cached_property
    def using_words(self) -> WordSet:
        """Those of agents, of the fields that hold their servers, and of methods."""
        words = (
            w for w, its in self.rules.by_word.items() if any(r.agent or r.methods for r in its)
        )
        return WordSet([*words, *self.rules.tool_fields])

    def _needles(self, rule: Rule) -> Iterable[bytes]:
        """What else to look for, where a use of the rule need not mention the protocol."""
        each = [".".join(selector) for selector in rule.selectors("servers", "each")]
        calls = [".".join(call) for call in rule.calls]
        shape = [" ".join(f"{k} {v}" for k, v in rule.shape.items())] if rule.shape else []
        for spellings in (rule.packages, calls, shape, each):
            lowered = [spelling.lower().encode() for spelling in spellings]
            if lowered and all(any(word in text for word in _PROTOCOL_WORDS) for text in lowered):
                return []
        if rule.shape:
            return [next(iter(rule.shape)).lower().encode()]
        words = [self.rules.syntax.spelt(package).lower().encode() for package in rule.packages]
        return [word for word in words if not any(known in word for known in _PROTOCOL_WORDS)]

    def has_sites(self, path: str) -> bool:
        return any(self.connecting_words(path, lambda rule: True)) or self.may_infer(path)

    def may_infer(self, path: str) -> bool:
        """In a test, a row or a request that no library is seen to take is only test data."""
        if path not in self._infers:
            sources = self.index.sources
            self._infers[path] = not self.index.is_test(path) and sources.ask(path, may_have_any)
        return self._infers[path]

    def connecting_words(self, path: str, kind: Callable[[Rule], bool]) -> Iterator[str]:
        """The names that the file holds of rules of that kind which may make a connection in it."""
        if path not in self._held:
            self._held[path] = self.index.sources.ask(path, self._connecting.held_in)
        for word in self._held[path]:
            rules = (rule for rule in self.rules.by_word[word] if rule.connects and kind(rule))
            if any(self.may_apply(rule, word, path) for rule in rules):
                yield word

    def may_apply(self, rule: Rule, word: str, path: str) -> bool:
        """For a file that holds the word. Files that import it from a re-export are found later."""
        data = self.index.sources.searchable(path)
        if rule.shape:
            return all(key_pattern(key, value).search(data) for key, value in rule.shape.items())
        if rule.methods and b"." + word.encode() not in data:
            return False
        if (rule.methods and not rule.packages) or _DISTINCTIVE.search(word):
            return True
        return self._imports_library(rule, path) or any(
            self._imports_library(rule, barrel) and path in self.index.users_of(barrel, word)
            for barrel in self._star_barrels
        )

    def _imports_library(self, rule: Rule, path: str) -> bool:
        roots = self.rules.roots_of(rule)
        libraries = filter(self.rules.is_library, self.index.written_imports(path))
        return any(self.rules.is_under(name, roots) for name in libraries)

    @cached_property
    def _star_barrels(self) -> list[str]:
        """Files that may pass a library's names on without spelling them."""
        index = self.index
        return [
            path
            for path in self.candidates
            if index.passes_everything_on(path)
            and any(map(self.rules.is_library, index.written_imports(path)))
        ]
