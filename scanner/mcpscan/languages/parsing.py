"""The only module that loads tree-sitter's grammars and runs its parser."""

import re
import time
from functools import cache
from typing import Literal

from tree_sitter import Language, Node, Parser, Query, Tree
from tree_sitter_language_pack import get_language

from mcpscan.model.diagnostics import Unreadable
from mcpscan.rulebook.data import data_folder
from mcpscan.tree.base import MEGABYTE

Grammar = Literal["python", "javascript", "typescript", "tsx", "go", "bash"]

MAX_SOURCE_BYTES = 4 * MEGABYTE
MAX_PARSE_SECONDS = 5
MAX_NESTING = 200
TOO_DEEP = f"nested deeper than the nesting limit of {MAX_NESTING} levels"
_MAX_ERROR_PARTS = 10_000
_INDENT = re.compile(rb"[\n\0](?:[ \t\f]|\\\n)++")
# The clock is read once for each chunk. Even noise of this size parses in a moment.
_CHUNK_BYTES = 24 * 1024


@cache
def _language(grammar: Grammar) -> Language:
    return get_language(grammar)


@cache
def mentions_query(grammar: Grammar) -> Query:
    folder = "javascript" if grammar in ("typescript", "tsx") else grammar
    text = (data_folder("grammars") / folder / "mentions.scm").read_text("utf-8")
    return Query(_language(grammar), text)


def parse(source: bytes, grammar: Grammar) -> Tree:
    if len(source) > MAX_SOURCE_BYTES:
        megabytes = MAX_SOURCE_BYTES // MEGABYTE
        raise Unreadable("limit", f"larger than the source size limit of {megabytes} MB")

    if grammar == "python" and _indents_too_often(source):
        raise Unreadable("limit", TOO_DEEP)
    tree = _timed(source, Parser(_language(grammar)))
    if tree.root_node.has_error and _has_vast_error(tree.root_node):
        raise Unreadable(
            "limit", f"a syntax error longer than the limit of {_MAX_ERROR_PARTS} tokens"
        )
    return tree


def _indents_too_often(source: bytes) -> bool:
    """The Python grammar overruns a fixed buffer at a few hundred levels of indentation."""
    is_plain = b"\t" not in source and b"\f" not in source and b" \\\n" not in source
    if is_plain and b" " * MAX_NESTING not in source:
        return False
    return len(set(_INDENT.findall(source))) > MAX_NESTING


def _has_vast_error(root: Node) -> bool:
    """A query takes quadratic time in the tokens that the parser gave up on."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error and node.child_count > _MAX_ERROR_PARTS:
            return True
        pending += [child for child in node.children if child.has_error]
    return False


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


def first_error(root: Node) -> int | None:
    """The offset of the first syntax error."""
    if not root.has_error:
        return None
    node = root
    while not node.is_error and (inner := next((c for c in node.children if c.has_error), None)):
        node = inner
    return node.start_byte
