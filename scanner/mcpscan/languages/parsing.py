"""The only module that loads tree-sitter's grammars and runs its parser."""

import re
import time
from functools import cache
from typing import Any, NamedTuple

from tree_sitter import Language, Node, Parser, Query, Tree
from tree_sitter_language_pack import get_language

from mcpscan.model.diagnostics import Unreadable
from mcpscan.rulebook.data import data_folder
from mcpscan.tree.base import MEGABYTE

MAX_SOURCE_BYTES = 4 * MEGABYTE
MAX_PARSE_SECONDS = 5
MAX_NESTING = 200
TOO_DEEP = f"nested deeper than the nesting limit of {MAX_NESTING} levels"
_MAX_ERROR_PARTS = 10_000
_INDENT = re.compile(rb"[\n\0](?:[ \t\f]|\\\n)++")
# The clock is read once for each chunk. Even noise of this size parses in a moment.
_CHUNK_BYTES = 24 * 1024


class Grammar(NamedTuple):
    # In tree-sitter-language-pack.
    name: Any
    # The folder of grammars/ that has its queries.
    queries: str = ""
    # Valid syntax that the grammar lags behind. Where a file has an error, the first group of each
    # pattern is overwritten with the given byte, and the file is parsed again.
    stumbles: tuple[tuple[bytes, bytes], ...] = ()
    counts_indents: bool = False


class Parsed(NamedTuple):
    source: bytes
    tree: Tree
    grammar: Grammar


@cache
def _language(name: Any) -> Language:
    return get_language(name)


@cache
def mentions_query(grammar: Grammar) -> Query:
    text = (data_folder("grammars") / grammar.queries / "mentions.scm").read_text("utf-8")
    return Query(_language(grammar.name), text)


def parse(source: bytes, grammar: Grammar) -> Parsed:
    """Raises Unreadable."""
    if len(source) > MAX_SOURCE_BYTES:
        megabytes = MAX_SOURCE_BYTES // MEGABYTE
        raise Unreadable("limit", f"larger than the source size limit of {megabytes} MB")
    if grammar.counts_indents and _indents_too_often(source):
        raise Unreadable("limit", TOO_DEEP)
    parser = Parser(_language(grammar.name))
    tree = _timed(source, parser)
    if errors := error_nodes(tree.root_node):
        # A query takes quadratic time in the tokens that the parser gave up on.
        if any(error.child_count > _MAX_ERROR_PARTS for error in errors):
            message = f"a syntax error longer than the limit of {_MAX_ERROR_PARTS} tokens"
            raise Unreadable("limit", message)
        if (smoothed := _without_stumbles(source, grammar, errors)) != source:
            source, tree = smoothed, _timed(smoothed, parser)
    return Parsed(source, tree, grammar)


# A program's files are read again by later batches, by the search for servers and for the base.
# `index/memory.py` empties this.
parse_once = cache(parse)


def error_nodes(root: Node) -> list[Node]:
    """What the parser skipped or had to make up, in the order of the file."""
    found, pending = [], [root] if root.has_error else []
    while pending:
        node = pending.pop()
        inner = [child for child in node.children if child.has_error]
        if node.is_error or not inner:
            found.append(node)
        pending += reversed(inner)
    return found


def _without_stumbles(source: bytes, grammar: Grammar, errors: list[Node]) -> bytes:
    """Only on the lines that have an error, so that code which parses is left as it is."""
    smoothed, done = bytearray(source), 0
    for error in errors:
        if error.end_byte < done:
            continue
        start = max(done, source.rfind(b"\n", done, error.start_byte) + 1)
        done = source.find(b"\n", error.end_byte) + 1 or len(source)
        for pattern, filler in grammar.stumbles:
            for match in re.compile(pattern).finditer(source, start, done):
                smoothed[match.start(1) : match.end(1)] = re.sub(rb"[^\n]", filler, match[1])
    return bytes(smoothed)


def _indents_too_often(source: bytes) -> bool:
    """The Python grammar overruns a fixed buffer at a few hundred levels of indentation."""
    is_plain = b"\t" not in source and b"\f" not in source and b" \\\n" not in source
    if is_plain and b" " * MAX_NESTING not in source:
        return False
    return len(set(_INDENT.findall(source))) > MAX_NESTING


def _timed(source: bytes, parser: Parser) -> Tree:
    if len(source) <= _CHUNK_BYTES:
        return parser.parse(source)
    deadline = time.thread_time() + MAX_PARSE_SECONDS
    overdue: list[bool] = []

    # The progress callback runs a hundred times as often, for no gain.
    def read(offset: int, _point: object) -> bytes:
        if overdue or (deadline and time.thread_time() > deadline):
            overdue.append(True)
            return b""
        return source[offset : offset + _CHUNK_BYTES]

    tree = parser.parse(read)
    if overdue:
        raise Unreadable("limit", f"over the parse time limit of {MAX_PARSE_SECONDS} seconds")
    # Queries read the source through the same function.
    deadline = 0
    return tree
