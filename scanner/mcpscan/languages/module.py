"""One parsed source file, and the ways to find things in it without lowering all of it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

from tree_sitter import Node, QueryCursor

from mcpscan.languages.ir import Call, Class, Deferred, MapOf, Pair, Provider, Scope
from mcpscan.languages.parsing import MAX_NESTING, TOO_DEEP, Parsed, error_nodes, mentions_query
from mcpscan.languages.spans import Spans
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.records import Place
from mcpscan.tree.sources import has_word, word_offsets

_MAX_MENTIONS = 5_000
_TOO_MANY = f"a name is used more often than the limit of {_MAX_MENTIONS} times in a file"
# Past this many places, one query over the file is cheaper than one at each.
_MAX_SPOT_QUERIES = 1000
# Below this, trying each of a scope's parts is as fast as an index of them.
_FEW_SPANS = 100
# What follows a name that is assigned to or changed. It only says where to lower.
_WRITE = re.compile(
    rb"(?:\s*\.\s*\w+|\[(?:[^\[\]]|\[[^\[\]]*\])*+\])*?"
    rb"(?:\s*\.\s*(?:append|extend|insert|update|setdefault|add|push|unshift|set|WriteString"
    rb"|put|putAll|addAll|Add|AddRange)\("
    rb"|(?:[ \t]*[,:][^\n=(){}]*+|[ \t]*[-+|?]{0,2})=(?![=>]))"
)
# What stands before a name that a call is given to change.
_HANDED_OVER = re.compile(rb"(?:[(,:]\s*&(?:\w+\.)?|assign\()\Z")
_DOT_BEFORE = re.compile(rb"\.(?<=[\w)\]}>]\.)(?:[ \t]*+(?://[^\n]*+)?\r?\n)++[ \t]*+\Z")
# What follows a name in an expression that goes on, and so is no other name for it.
_GOES_ON = (b"(", b")", b".", b"[", b"]")
_SYNTAX_ERROR = "syntax error; the rest of the file was still read"
_UNKNOWN_SYNTAX = "valid code that mcpscan cannot parse holds a name that the scan needs"


@cache
def key_pattern(key: str, value: str | None) -> re.Pattern[bytes]:
    """Finds where a key may be given that text, or anything."""
    given = rb"""["']?\]?\s*+[:=,}]"""
    if value is not None:
        given += rb"""(?:\s|#[^\n]*|//[^\n]*)*+["'`]%b["'`]""" % re.escape(value.encode())
    return re.compile(re.escape(key.encode()) + given)


def write_offsets(source: bytes, word: str, start: int = 0, stop: int | None = None) -> list[int]:
    """Where a variable or an attribute of that name may be assigned to or changed."""
    length = len(word.encode("utf-8", "replace"))
    return [
        at
        for at in word_offsets(source, word, start, stop)
        if _WRITE.match(source, at + length) or _HANDED_OVER.search(source, max(0, at - 40), at)
    ]


def follows_dot(source: bytes, at: int) -> bool:
    """A chain of calls may have its dots at the ends of its lines, and comments after them."""
    before = source[at - 1 : at]
    return before == b"." or (
        before.isspace() and _DOT_BEFORE.search(source, max(0, at - 200), at) is not None
    )


def has_member(source: bytes, word: str) -> bool:
    return any(follows_dot(source, at) for at in word_offsets(source, word))


Span = tuple[int, int]


class Mention(NamedTuple):
    role: str
    at: int
    end: int
    alias: str | None


class Module:
    def __init__(self, path: str, parsed: Parsed, file_lines: Sequence[int] | None = None) -> None:
        self.path = path
        self.source, self.tree, self.grammar = parsed
        # In a notebook, the file's line for each line of `source`.
        self.file_lines = file_lines
        self.scope = Scope("module", self, None, 0, len(self.source) + 1)
        self.diagnostics: list[Diagnostic] = []
        # What has been lowered so far, by the offset of the name called, the key or the variable.
        self.calls: dict[int, list[Call]] = {}
        self.keyed: dict[int, MapOf | Call] = {}
        self.variables: set[int] = set()
        self._has_depths = False
        self._offsets: dict[str, list[int]] = {}
        self._mentions: dict[int, list[Mention]] = {}
        self._scopes: dict[int, Scope] = {}
        self._spans: dict[Scope, tuple[Spans[Deferred], Spans[Scope]]] = {}
        self._writes: dict[tuple[str, Scope], list[int]] = {}
        # The parts of the file that did not parse, and are not yet reported.
        self._damage = [
            _damaged_span(error)
            for error in error_nodes(self.tree.root_node)
            if not self.is_harmless(error)
        ]
        if self._damage and self.is_valid() is False:
            self.report("syntax-error", self._damage[0][0], _SYNTAX_ERROR)
            self._damage = []

    def is_harmless(self, error: Node) -> bool:
        """Whether an error is known to hide no code."""
        return False

    def is_valid(self) -> bool | None:
        """A second opinion on a file that did not parse, where the language has one."""
        return None

    def is_rebound(self, name: str, at: int) -> bool:
        """Whether an imported name means something else here, in a way that the IR lacks."""
        return False

    def takes_member(self, word: Node) -> bool:
        """Whether a word reads the member of its name, with no dot before it."""
        return False

    def providers(self) -> list[Provider]:
        return []

    def needs(self, word: str) -> None:
        """An error counts once it could hide a word that the scan looks for."""
        for start, end in self._damage:
            if has_word(self.source[start:end], word):
                if self.is_valid():
                    self.report("not-followed", start, _UNKNOWN_SYNTAX)
                else:
                    self.report("syntax-error", start, _SYNTAX_ERROR)
                self._damage = []
                return

    @property
    def declares_globals(self) -> bool:
        """Whether a function may bind a global name that the top level does not."""
        return False

    def place(self, at: int) -> Place:
        line = bisect_right(self._line_starts, at)
        if self.file_lines:
            line = self.file_lines[min(line, len(self.file_lines)) - 1]
        return Place(self.path, line)

    def report(self, code: str, at: int, message: str) -> None:
        if all(known.message != message for known in self.diagnostics):
            self.diagnostics.append(Diagnostic(code, self.path, self.place(at).line, message))

    def calls_named(self, word: str) -> list[Call]:
        offsets = self.offsets(word)
        lowered = self._lowered(offsets, len(word.encode()), "call")
        return [call for at in lowered for call in self.calls.get(at, ())]

    def literals_with_key(self, word: str, value: str | None = None) -> list[MapOf | Call]:
        """Maps with that key, and calls with that keyword, if `value` seems to follow it."""
        self.needs(word)
        offsets = [match.start() for match in key_pattern(word, value).finditer(self.source)]
        lowered = self._lowered(offsets, len(word.encode()) + len("''"), "key")
        literals = [self.keyed[at] for at in lowered if at in self.keyed]
        return literals if value else [*literals, *self._stores_at(word, offsets)]

    def _stores_at(self, word: str, offsets: list[int]) -> Iterator[MapOf]:
        """`options.key = value`, as the map that it amounts to."""
        written = [
            at
            for at in offsets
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
        scopes = [self.scope_at(m.at) for m in self.mentions(word) if m.role == "base"]
        return [scope.owner for scope in scopes if isinstance(scope.owner, Class)]

    def aliases_of(self, word: str) -> list[str]:
        length, source = len(word.encode()), self.source
        offsets = [at for at in self.offsets(word) if not source.startswith(_GOES_ON, at + length)]
        return [mention.alias for mention in self.mentions_at(offsets) if mention.alias]

    def imports_naming(self, word: str) -> Iterator[tuple[str, int]]:
        """Each imported module whose name holds the word, with its offset."""
        for mention in self.mentions(word):
            if mention.role == "import":
                yield self.source[mention.at : mention.end].decode().strip("\"'`"), mention.at

    def scopes_writing(self, text: str, within: Scope) -> list[Scope]:
        """The scopes that may assign to, or change, `name` or `.attribute`."""
        name = text.lstrip(".")
        if (name, within) not in self._writes:
            self.needs(name)
            self._writes[name, within] = write_offsets(self.source, name, within.at, within.end)
        is_member, source = text != name, self.source
        offsets = (
            at for at in self._writes[name, within] if (source[at - 1 : at] == b".") == is_member
        )
        return list(dict.fromkeys(map(self.scope_at, offsets)))

    def scopes_reading(self, word: str, called: bool, only_members: bool = False) -> list[Scope]:
        """Those that may read a variable or an attribute, or with `called` also call it."""
        source, length = self.source, len(word.encode())
        found: dict[Scope, None] = {}
        for at in self.offsets(word):
            if not called and source.startswith(b"(", at + length):
                continue
            is_member = source[at - 1 : at] in (b'"', b"'") or follows_dot(source, at)
            leaf = self.tree.root_node.descendant_for_byte_range(at, at + length)
            if leaf is None or leaf.type.endswith("comment"):
                continue
            if is_member or self.takes_member(leaf):
                found[self.scope_at(at)] = None
            elif not only_members and leaf.end_byte - leaf.start_byte == length:
                scope = self.scope_at(at)
                if at in self.variables:
                    found[scope] = None
        return list(found)

    def scope_at(self, at: int) -> Scope:
        """Lowers what lies round the offset, and returns the innermost scope."""
        if at not in self._scopes:
            scope = self.scope
            while inner := self._inner_scope(scope.filled(), at):
                scope = inner
            self._scopes[at] = scope
        return self._scopes[at]

    def _inner_scope(self, scope: Scope, at: int) -> Scope | None:
        if len(scope.deferred) + len(scope.children) < _FEW_SPANS:
            for deferred in scope.deferred:
                if deferred.at <= at < deferred.end:
                    deferred.lowered()
            return next((child for child in scope.children if child.at <= at < child.end), None)
        if scope not in self._spans:
            self._spans[scope] = Spans(scope.deferred), Spans(scope.children)
        expressions, children = self._spans[scope]
        for deferred in expressions.round(at):
            deferred.lowered()
        return next(children.round(at), None)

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
            self.needs(word)
            self._offsets[word] = list(word_offsets(self.source, word))
        return self._offsets[word]

    def _is_too_deep(self, at: int) -> bool:
        cursor = self.tree.walk()
        if any(cursor.goto_first_child_for_byte(at) is None for _ in range(2 * MAX_NESTING)):
            return False
        # A long union of types is deep too, and holds no code.
        return not (cursor.node and cursor.node.type.endswith("_type"))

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


def _damaged_span(error: Node) -> Span:
    """A token that is missing, such as a quote, may have changed how its whole parent reads."""
    node = error if error.is_error else error.parent or error
    return node.start_byte, node.end_byte
