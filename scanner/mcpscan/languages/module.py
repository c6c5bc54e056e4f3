"""One parsed source file, and the ways to find things in it without lowering all of it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

from tree_sitter import QueryCursor, Tree

from mcpscan.languages.ir import Call, Class, Function, MapOf, Pair, Scope
from mcpscan.languages.parsing import MAX_NESTING, TOO_DEEP, Grammar, first_error, mentions_query
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.records import Place

_MAX_MENTIONS = 5_000
_TOO_MANY = f"a name is used more often than the limit of {_MAX_MENTIONS} times in a file"
_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$")
# Past this many places, one query over the file is cheaper than one at each.
_MAX_SPOT_QUERIES = 1000
# What follows a name that is assigned to or changed. It only says where to lower.
_WRITE = re.compile(
    rb"(?:\.\w+|\[[^\]\n]{0,200}\]){0,6}"
    rb"(?:\.(?:append|extend|insert|update|setdefault|add|push|unshift|set)\("
    rb"|(?:[ \t]*[,:][^\n=(){}]{0,200}|[ \t]*[-+|?]{0,2})=(?![=>]))"
)


@cache
def key_pattern(key: str, value: str | None) -> re.Pattern[bytes]:
    """Finds where a key may be given that text, or anything."""
    given = rb"""["']?\]?\s{0,20}[:=,}]"""
    if value is not None:
        given += rb"""\s{0,200}["'`]%b["'`]""" % re.escape(value.encode())
    return re.compile(re.escape(key.encode()) + given)


def may_write(source: bytes, attribute: str) -> bool:
    """Whether the text may change that attribute of an object other than its own receiver."""
    wanted, at = f".{attribute}".encode(), -1
    while (at := source.find(wanted, at + 1)) >= 0:
        if not source.endswith((b"self", b"this"), 0, at) and _WRITE.match(
            source, at + len(wanted)
        ):
            return True
    return False


Span = tuple[int, int]


class Mention(NamedTuple):
    role: str
    at: int
    end: int
    alias: str | None


class Module:
    def __init__(
        self,
        path: str,
        language: str,
        grammar: Grammar,
        source: bytes,
        tree: Tree,
        file_lines: Sequence[int] | None = None,
    ) -> None:
        self.path, self.language, self.grammar, self.source = path, language, grammar, source
        self.tree = tree
        # In a notebook, the file's line for each line of `source`.
        self.file_lines = file_lines
        self.scope = Scope("module", self, None, 0, len(source) + 1)
        self.diagnostics: list[Diagnostic] = []
        # What has been lowered so far, by the offset of the name called or of a key.
        self.calls: dict[int, list[Call]] = {}
        self.keyed: dict[int, MapOf | Call] = {}
        self._has_depths = False
        self._offsets: dict[str, list[int]] = {}
        self._mentions: dict[int, list[Mention]] = {}
        if (error := first_error(tree.root_node)) is not None:
            self.report("syntax-error", error, "syntax error; the rest of the file was still read")

    def place(self, at: int) -> Place:
        line = bisect_right(self._line_starts, at)
        if self.file_lines:
            line = self.file_lines[min(line, len(self.file_lines)) - 1]
        return Place(self.path, line)

    def report(self, code: str, at: int, message: str) -> None:
        if all(known.message != message for known in self.diagnostics):
            self.diagnostics.append(Diagnostic(code, self.path, self.place(at).line, message))

    def calls_named(self, word: str, within: Sequence[Span] | None = None) -> list[Call]:
        offsets = self.offsets(word)
        if within is not None:
            offsets = [at for at in offsets if any(start <= at < end for start, end in within)]
        lowered = self._lowered(offsets, len(word.encode()), "call")
        return [call for at in lowered for call in self.calls.get(at, ())]

    def literals_with_key(self, word: str, value: str | None = None) -> list[MapOf | Call]:
        """Maps with that key, and calls with that keyword, if `value` seems to follow it."""
        offsets = [match.start() for match in key_pattern(word, value).finditer(self.source)]
        lowered = self._lowered(offsets, len(word.encode()) + len("''"), "key")
        literals = [self.keyed[at] for at in lowered if at in self.keyed]
        return literals if value else [*literals, *self._stores_at(word, offsets)]

    def _stores_at(self, word: str, offsets: list[int]) -> Iterator[MapOf]:
        """`options.key = value`, as the map that it amounts to."""
        written = [
            at
            for at in offsets[:_MAX_MENTIONS]
            if b"." in self.source[at - 1 : at] or b"[" in self.source[at - 2 : at]
        ]
        for scope in dict.fromkeys(map(self.scope_at, written)):
            for store in (store for stores in scope.stores.values() for store in stores):
                if (
                    store.kind == "set"
                    and store.path
                    and getattr(store.path[-1], "value", None) == word
                ):
                    at = getattr(store.value, "at", store.at)
                    yield MapOf([Pair(store.path[-1], store.value, at)], at, scope, store.guard)

    def classes_extending(self, word: str) -> list[Class]:
        offsets = [
            at for at in self.offsets(word) if b"class " in self.source[max(0, at - 300) : at]
        ]
        scopes = [self.scope_at(m.at) for m in self.mentions_at(offsets) if m.role == "base"]
        return [scope.owner for scope in scopes if isinstance(scope.owner, Class)]

    def aliases_of(self, word: str) -> list[str]:
        length = len(word.encode())
        offsets = [
            at for at in self.offsets(word) if self.source[at + length : at + length + 1] != b"("
        ]
        return [mention.alias for mention in self.mentions_at(offsets) if mention.alias]

    def only_passes_on(self, word: str) -> bool:
        """Whether the file takes a name from elsewhere and does not use it, as a barrel does."""
        if self.language == "go" or len(self.offsets(word)) > 3:
            return False
        if any(mention.role in ("call", "base") for mention in self.mentions(word)):
            return False
        bindings = self.scope.filled().bindings.get(word, ())
        return any(not isinstance(binding.value, Class | Function) for binding in bindings)

    def imports_naming(self, word: str) -> Iterator[tuple[str, int]]:
        """Each imported module whose name holds the word, with its offset."""
        for mention in self.mentions(word):
            if mention.role == "import":
                yield self.source[mention.at : mention.end].decode().strip("\"'`"), mention.at

    def scopes_writing(self, text: str, within: Scope) -> list[Scope]:
        """The scopes that may assign to, or change, `name` or `.attribute`."""
        name = text.lstrip(".")
        source, length, is_attribute = self.source, len(name.encode()), text != name
        offsets = [
            at
            for at in self.offsets(name)
            if within.at <= at < within.end
            and (source[at - 1 : at] == b".") == is_attribute
            and (_WRITE.match(source, at + length) or source[at - 2 : at] == b"(&")
        ]
        return list(dict.fromkeys(map(self.scope_at, offsets)))

    def scope_at(self, at: int) -> Scope:
        """Lowers what lies round the offset, and returns the innermost scope."""
        scope = self.scope
        while True:
            scope.filled()
            for deferred in scope.deferred:
                if deferred.at <= at < deferred.end:
                    deferred.lowered()
            inner = next((child for child in scope.children if child.at <= at < child.end), None)
            if inner is None:
                return scope
            scope = inner

    def mentions(self, word: str) -> list[Mention]:
        return self.mentions_at(self.offsets(word))

    def mentions_at(self, offsets: Sequence[int]) -> list[Mention]:
        if len(offsets) > _MAX_MENTIONS:
            self.report("limit", offsets[_MAX_MENTIONS], _TOO_MANY)
            offsets = offsets[:_MAX_MENTIONS]
        for at in offsets:
            if at in self._mentions:
                continue
            if len(self._mentions) > _MAX_SPOT_QUERIES:
                self._mentions[at] = self._mentions_near(at)
            else:
                self._mentions[at] = [m for m in self._query(at, at + 1) if m.at <= at < m.end]
            if not self._mentions[at] and not self._has_depths and self._is_too_deep(at):
                self._has_depths = True
                self.report("limit", at, TOO_DEEP)
        return list(dict.fromkeys(mention for at in offsets for mention in self._mentions[at]))

    def _lowered(self, offsets: Sequence[int], longest: int, role: str) -> list[int]:
        mentions = self.mentions_at(offsets)
        starts = [m.at for m in mentions if m.role == role and m.end - m.at <= longest]
        for at in starts:
            self.scope_at(at)
        return starts

    def offsets(self, word: str) -> list[int]:
        """Where the word stands by itself."""
        if word not in self._offsets:
            found = self._offsets[word] = []
            source, wanted, at = self.source, word.encode(), -1
            while wanted and (at := source.find(wanted, at + 1)) >= 0:
                end = at + len(wanted)
                starts = at == 0 or source[at - 1] not in _WORD_BYTES
                if starts and (end == len(source) or source[end] not in _WORD_BYTES):
                    found.append(at)
        return self._offsets[word]

    def _is_too_deep(self, at: int) -> bool:
        cursor = self.tree.walk()
        return all(cursor.goto_first_child_for_byte(at) is not None for _ in range(2 * MAX_NESTING))

    def _query(self, start: int, end: int) -> Iterator[Mention]:
        cursor = QueryCursor(mentions_query(self.grammar))
        cursor.set_byte_range(start, end)
        cursor.set_max_start_depth(2 * MAX_NESTING)
        for _, captures in cursor.matches(self.tree.root_node):
            alias = None
            if named := captures.pop("alias", None):
                alias = self.source[named[0].start_byte : named[0].end_byte].decode()
            for role, nodes in captures.items():
                yield Mention(role, nodes[0].start_byte, nodes[0].end_byte, alias)

    def _mentions_near(self, at: int) -> list[Mention]:
        after = bisect_right(self._all_mentions, at, key=lambda mention: mention.at)
        return [m for m in self._all_mentions[max(0, after - 4) : after] if at < m.end]

    @cached_property
    def _all_mentions(self) -> list[Mention]:
        return sorted(self._query(0, len(self.source)), key=lambda mention: mention.at)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.source.split(b"\n"))]
