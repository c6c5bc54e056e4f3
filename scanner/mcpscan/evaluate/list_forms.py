"""The forms that a list takes where loops add its items, or many of them are optional."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from itertools import chain, pairwise
from operator import itemgetter

from mcpscan.evaluate.choices import Choices, members, one_route_each
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.limits import MAX_OPTIONAL_FORMS
from mcpscan.evaluate.values import Frame, Lazy, Repeated, ready
from mcpscan.languages import ir

_Forms = list[tuple[list[Lazy], Choices]]
_Picks = frozenset[tuple[Hashable, object]]
_Turn = tuple[tuple[int, ...], tuple[object, ...]]


def turns(ev: Evaluator, added: Repeated, frame: Frame) -> _Forms:
    """What a loop adds, in order, for each set of choices that are made outside it."""
    results = ev.values(added, frame)
    forks = {fork for _, via in results for fork in via.picks}
    inside = {fork for fork in forks if isinstance(fork, tuple) and frame in fork}
    loops = {fork: fork[0] for fork in inside if isinstance(fork[0], ir.Each)}
    own = sorted((f for f, each in loops.items() if each.at >= added.since), key=lambda f: f[0].at)
    # Choices among collections, and the turns of the loops round the list, are made before it.
    for _, via in ev.values(loops[own[0]].collection, frame) if own else ():
        inside -= via.picks.keys()
    inside -= loops.keys() - own
    by_outer: dict[_Picks, dict[_Turn, dict[_Picks, Lazy]]] = {}
    for value, via in results:
        outer = frozenset(pick for pick in via.picks.items() if pick[0] not in inside)
        order = tuple(_position(via.picks.get(fork)) for fork in own)
        inner = [(fork, pick) for fork, pick in via.picks.items() if fork in inside]
        others = tuple(pick for _, pick in inner if type(pick) is not bool)
        branch = frozenset((fork, pick) for fork, pick in inner if type(pick) is bool)
        item = ready(value, Choices({}, via.trace, via.soft))
        by_outer.setdefault(outer, {}).setdefault((order, others), {}).setdefault(branch, item)
    return [
        (items, Choices(dict(outer | branch)))
        for outer, by_turn in by_outer.items()
        for items, branch in _by_branch([by_turn[t] for t in sorted(by_turn, key=itemgetter(0))])
    ]


def _by_branch(options: list[dict[_Picks, Lazy]]) -> list[tuple[list[Lazy], _Picks]]:
    """A form for each undecided branch. Every turn that can take the branch takes it."""
    undecided = dict.fromkeys(branch for turn in options if len(turn) > 1 for branch in turn)
    forms = [
        ([turn.get(branch) or next(iter(turn.values())) for turn in options], branch)
        for branch in undecided or [frozenset()]
    ]
    # After an `elif` with no `else`, a turn may add nothing.
    if undecided and sum(0.5 ** len(branch) for branch in undecided) < 1:
        forms.append(([item for t in options if len(t) == 1 for item in t.values()], frozenset()))
    return forms


def _position(pick: object) -> int:
    return min((way for way in members(pick) if isinstance(way, int)), default=-1)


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
