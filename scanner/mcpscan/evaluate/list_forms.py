"""Keeps a list with many optional items from having a form for each combination of them."""

from __future__ import annotations

from collections import Counter
from itertools import chain, pairwise

from mcpscan.evaluate.choices import Choices, one_route_each
from mcpscan.evaluate.limits import MAX_OPTIONAL_FORMS
from mcpscan.evaluate.values import Lazy
from mcpscan.languages import ir

_Forms = list[tuple[list[Lazy], Choices]]


def fewer_forms(forms: _Forms) -> _Forms:
    """Among many forms, one that only lacks some of another's items counts as that one.

    The first operand of a command names the server. So each optional operand keeps a form in
    which it comes first, and the shortest form stays as it is.
    """
    if len(forms) <= MAX_OPTIONAL_FORMS:
        return forms
    operands = _optional_operands(forms)
    *longer, shortest = sorted(forms, key=lambda form: -len(form[0]))
    by_first: dict[Lazy | None, dict[frozenset[Lazy], list[Lazy]]] = {}
    found = []
    for items, via in longer:
        fullest = by_first.setdefault(next(filter(operands.__contains__, items), None), {})
        own = frozenset(items)
        fuller = next((other for other in fullest if own and own <= other), own)
        found.append((fullest.setdefault(fuller, items), via))
    return one_route_each([*found, shortest], id)


def _optional_operands(forms: _Forms) -> set[Lazy]:
    """The items that some forms lack, but for flags and the values that come and go with them."""
    counts = Counter(chain.from_iterable(items for items, _ in forms))
    flags = set(filter(_is_flag, counts))
    pairs = Counter(chain.from_iterable(pairwise(items) for items, _ in forms))
    values = {
        value
        for (flag, value), count in pairs.items()
        if flag in flags and counts[flag] == count == counts[value]
    }
    return {item for item, count in counts.items() if count < len(forms)} - flags - values


def _is_flag(item: Lazy) -> bool:
    written = ir.lowered(item[0])
    if isinstance(written, ir.Concat) and written.parts:
        written = written.parts[0]
    elif isinstance(written, ir.Operation) and written.operator == "+":
        written = written.left
    return (ir.constant_key(written) or "").startswith("-")
