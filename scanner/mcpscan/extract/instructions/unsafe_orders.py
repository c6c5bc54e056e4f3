"""Finds the sentences of rules/instructions.yaml in a Markdown text."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

from mcpscan.rulebook.data import load_builtin

# How far a sentence may reach from its clue, and a negation from its sentence.
_REACH = 120
_BLOCK_START = r"\s*+(?:[#|]|(?P<item>[-*+]|[0-9]{1,9}[.)])\s)"
_CLAUSE_END = r"[.;!?]\s|, (?:and|but|just|so|then|instead)\b"


class _Paragraph(NamedTuple):
    first_line: int
    lines: list[str]
    is_item: bool


@cache
def _rules() -> Any:
    return load_builtin("instructions.yaml")


def lines_that_disable(text: str) -> Iterator[int]:
    text = text.lower()
    # Few files have such a sentence, and splitting one into paragraphs is the slow part.
    if next(_sentences(_flat(text)), None) is None:
        return
    under_negation = False
    for first_line, lines, is_item in _paragraphs(text):
        whole = " ".join(lines)
        # A list under "Never:" names what not to do.
        if not is_item:
            heads_a_list = whole.startswith("#") or whole.endswith(":")
            under_negation = heads_a_list and re.search(_rules()["negation"], lines[-1]) is not None
        if not (is_item and under_negation):
            ends = list(accumulate(len(line) + 1 for line in lines))
            orders = (
                at
                for at, negatable in _sentences(whole)
                if not (negatable and _is_negated(whole, at))
            )
            yield from sorted({first_line + bisect(ends, at) for at in orders})


def _flat(text: str) -> str:
    """A sentence may be wrapped, and may have emphasis anywhere."""
    return " ".join(text.replace("*", "").replace("`", "").split())


def _paragraphs(text: str) -> Iterator[_Paragraph]:
    paragraph = None
    for number, line in enumerate(text.split("\n"), 1):
        words, start = _flat(line), re.match(_BLOCK_START, line)
        if paragraph and (start or not words or paragraph.lines[0].startswith("#")):
            yield paragraph
            paragraph = None
        if words:
            paragraph = paragraph or _Paragraph(number, [], bool(start and start["item"]))
            paragraph.lines.append(words)
    if paragraph:
        yield paragraph


def _sentences(text: str) -> Iterator[tuple[int, bool]]:
    """Where each starts, and whether a negation before it would turn it round."""
    for rule in _rules()["sentences"]:
        for clue in rule["clues"]:
            at = text.find(clue)
            while at >= 0:
                near = re.compile(rule["pattern"]).finditer(
                    text, max(at - _REACH, 0), at + 3 * _REACH
                )
                yield from ((found.start(), not rule.get("negative")) for found in near)
                at = text.find(clue, at + _REACH)


def _is_negated(text: str, at: int) -> bool:
    clause = re.split(_CLAUSE_END, text[max(at - _REACH, 0) : at])[-1]
    return re.search(_rules()["negation"], clause) is not None
