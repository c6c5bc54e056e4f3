"""How the servers that a repository builds differ from those of its base."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from mcpscan.model.definitions import DefinedTool, Definition, Effect
from mcpscan.model.findings import Difference, NodeChange
from mcpscan.report.gains import capability_words
from mcpscan.report.pairing import pair_rest, pair_up
from mcpscan.tree.history import History

_Reach = frozenset[tuple[str, bool]]


class DefinitionDiff(NamedTuple):
    # The report's ids to the base's.
    pairs: dict[str, str]
    changes: tuple[NodeChange, ...]
    # By definition id, the effects that a tool lacked, or that an argument did not steer.
    new_effects: dict[str, list[tuple[DefinedTool, Effect]]]
    opened: set[str]


def diff_definitions(
    before: Sequence[Definition], after: Sequence[Definition], history: History
) -> DefinitionDiff:
    pairs = pair_up({d: _keys(d) for d in before}, {d: _keys(d) for d in after})
    pair_rest(before, after, pairs, lambda old, new: history.is_same_file(old.path, new.path))
    # What leaves test code is new, or a server could enter as a test and be moved out later.
    pairs = {new: old for new, old in pairs.items() if new.test or not old.test}
    kept = set(pairs.values())
    gone = [old for old in before if old not in kept]
    # Tools that left a server may have been split off into a new one.
    remaining = {(pairs[d].id, tool.name) for d in pairs for tool in d.tools}
    spare = [t for d in before if not d.test for t in d.tools if (d.id, t.name) not in remaining]
    effects = {d.id: list(_new_effects(pairs[d].tools if d in pairs else spare, d)) for d in after}
    opened = {new.id for new in after if new.open and not (new in pairs and pairs[new].open)}
    changes = [_change(old, _differences(old, None), []) for old in gone]
    for new in after:
        gains = capability_words(sorted({effect.kind for _, effect in effects[new.id]}))
        gains += ["be called from the network with no authentication"] * (new.id in opened)
        changes.append(_change(new, _differences(pairs.get(new), new), gains))
    shown = tuple(change for change in changes if change.differences or change.gains)
    return DefinitionDiff({new.id: old.id for new, old in pairs.items()}, shown, effects, opened)


def _change(built: Definition, differences: Iterator[Difference], gains: list[str]) -> NodeChange:
    name, place = built.name or built.path, (built.path, built.line)
    return NodeChange(built.id, name, *place, built.test, tuple(differences), tuple(gains))


def _keys(definition: Definition) -> Sequence[Hashable]:
    name, path = definition.name, definition.path
    tools = frozenset(tool.name for tool in definition.tools)
    return (
        (path, name, tools),
        (path, name),
        (name, tools, definition.test),
        tools or definition.id,
        (name, definition.test) if name else definition.id,
    )


def _reach(tool: DefinedTool) -> _Reach:
    return frozenset((effect.kind, effect.steered) for effect in tool.effects)


def _new_effects(
    before: Sequence[DefinedTool], definition: Definition
) -> Iterator[tuple[DefinedTool, Effect]]:
    def keys(tools: Sequence[DefinedTool]) -> dict[DefinedTool, Sequence[Hashable]]:
        # A renamed tool is known by what it does.
        return {tool: ((tool.name, _reach(tool)), tool.name, _reach(tool)) for tool in tools}

    pairs = pair_up(keys(before), keys(definition.tools))
    for tool in definition.tools:
        known = set(_reach(pairs[tool])) if tool in pairs else set()
        for effect in sorted(tool.effects, key=lambda effect: not effect.steered):
            if known.isdisjoint({(effect.kind, True), (effect.kind, effect.steered)}):
                known.add((effect.kind, effect.steered))
                yield tool, effect


def _differences(old: Definition | None, new: Definition | None) -> Iterator[Difference]:
    before, after = _aspects(old), _aspects(new)
    for field in ("tools", "open"):
        if before.get(field, ()) != after.get(field, ()):
            yield Difference(field, before.get(field, ()), after.get(field, ()))


def _aspects(definition: Definition | None) -> dict[str, tuple[str, ...]]:
    if definition is None:
        return {}
    return {
        "tools": tuple(sorted({_described(tool) for tool in definition.tools})),
        "open": ("true",) * bool(definition.open),
    }


def _described(tool: DefinedTool) -> str:
    steered = dict(sorted(_reach(tool)))
    effects = " and ".join(f"steered {kind}" if steered[kind] else kind for kind in steered)
    return f"{tool.name} ({effects})" if effects else tool.name
