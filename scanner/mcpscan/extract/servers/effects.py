"""A registered tool's effects: what the walk from each of its handlers finds."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from mcpscan.evaluate import collections
from mcpscan.evaluate.choices import joined
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    Arguments,
    Closure,
    Seq,
    Value,
    only,
    ready,
)
from mcpscan.extract.servers import contents
from mcpscan.extract.servers.built import Handler, Offer
from mcpscan.extract.servers.callees import callables
from mcpscan.extract.servers.contents import ARGUMENT, OTHER, TOOL_NAME, Content
from mcpscan.extract.servers.housekeeping import own_effects
from mcpscan.extract.servers.project import Project
from mcpscan.extract.servers.steering import CallContents
from mcpscan.extract.servers.walk import MAX_DEPTH, MAX_TOOL_STEPS, Summary, Walker
from mcpscan.identity.seal import seal_name
from mcpscan.model.definitions import DefinedTool, Effect
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.text import hole

_PARAMETERS = 4
_OVER_LIMIT = f"a walk reached the limit of {MAX_TOOL_STEPS} steps or {MAX_DEPTH} levels"
_UNKNOWN = hole("an argument of the tool")


def defined_tool(
    project: Project, walker: Walker, offer: Offer, dispatchers: Sequence[Handler]
) -> DefinedTool:
    name, walked = offer.name or "", list[Summary]()
    if offer.is_request:
        return DefinedTool(
            seal_name(name), *offer.place, True, (Effect("network", False, *offer.place),)
        )
    handlers = offer.handlers or [h for h in dispatchers if h.choices.agrees(offer.choices)]

    def walk() -> None:
        for handler in handlers:
            args, given = _request(project.ev, handler, name)
            choices = handler.choices.join(offer.choices) or handler.choices
            functions = project.bounded(partial(callables, project, handler.function))
            for function, own in joined(functions or only(None), choices):
                if isinstance(function, Closure):
                    walked.append(walker.walk(function, args, given, own))
                else:
                    walked.append(Summary(is_cut=True))

    is_whole = project.answered(offer.place, walk) and bool(handlers)
    summaries = [summary for handler in walked for summary in handler.reached()]
    if any(summary.is_over_limit for summary in summaries):
        cut = Diagnostic("not-followed", offer.place.path, None, _OVER_LIMIT)
        project.questions.diagnostics.append(cut)
    followed = is_whole and not (offer.is_inferred or any(found.is_cut for found in summaries))
    effects = one_of_each_kind(own_effects(name, walked))
    return DefinedTool(seal_name(name), *offer.place, followed, effects)


def one_of_each_kind(effects: Iterable[Effect]) -> tuple[Effect, ...]:
    """The first call of each kind stands for the rest, unless another is steered."""
    chosen: dict[str, Effect] = {}
    for effect in sorted(effects, key=lambda e: (e.kind, not e.steered, e.path, e.line)):
        chosen.setdefault(effect.kind, effect)
    return tuple(chosen.values())


def _request(ev: Evaluator, handler: Handler, name: str) -> tuple[Arguments, CallContents]:
    """What the library passes to a handler: as values, and as contents."""
    inputs = handler.section.data.get("input")
    values: list[Value] = [_UNKNOWN] * _PARAMETERS
    given: list[Content] = [
        ARGUMENT if inputs is None or n in inputs else OTHER for n in range(_PARAMETERS)
    ]
    for position, *keys in handler.section.selectors("name_at"):
        value: Value = name
        content: Content = TOOL_NAME
        for key in reversed(keys):
            value = collections.merged(_UNKNOWN, collections.map_of(ev, {key: ready(value)}))
            content = contents.fields_of({key: content}, ARGUMENT)
        values[int(position)], given[int(position)] = value, content
    positional = Seq([*map(ready, values), collections.spread(_UNKNOWN)])
    rest = ARGUMENT if inputs is None else OTHER
    return Arguments(positional, collections.merged(_UNKNOWN)), CallContents(
        OTHER, tuple(given), (), rest
    )
