"""Names that stand outside a server's entry, and what they do to it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from mcpscan.extract.configs.found import Entry, Mention
from mcpscan.extract.configs.walking import Hit, Walker
from mcpscan.identity.launch import Launch
from mcpscan.model.records import Approval, Place
from mcpscan.model.text import has_hole
from mcpscan.rulebook.dialects import Effect, MentionRule

_EVERY = "*"
_SWITCHING_OFF: frozenset[Effect] = frozenset({"disable", "block"})
_SETTINGS: frozenset[Effect] = _SWITCHING_OFF.union(
    ("enable", "enable_only", "trust_all", "approve", "ask", "deny", "allow_tool")
)


def find_mentions(walker: Walker, start: Hit, rule: MentionRule, path: str) -> Iterator[Mention]:
    for hit in walker.follow_all(start, rule.routes):
        place = Place(path, hit.line)
        if rule.every:
            yield Mention(rule.effect, _EVERY, None, place)
            continue
        texts = ["/".join(hit.wild_keys)] if rule.from_keys else walker.texts(hit, [rule.name])
        listed: Sequence[str | None] = walker.texts(hit, rule.tools)
        for name, named_tool in (found for text in texts for found in _names(text, rule)):
            for tool in listed or [named_tool]:
                is_whole = tool is None or tool == _EVERY or has_hole(tool)
                yield Mention(rule.effect, name, None if is_whole else tool, place, rule.expected)


def _names(text: str, rule: MentionRule) -> Iterator[tuple[str, str | None]]:
    if rule.pattern is None:
        yield text, None
        return
    for part in re.findall(rule.within, text) if rule.within else [text]:
        for match in re.finditer(rule.pattern, part):
            yield match["name"], match.groupdict().get("tool")


class Settings:
    """The mentions that switch servers on or off, approve their tools or narrow them."""

    def __init__(self, mentions: Iterable[Mention]) -> None:
        self._by_name: dict[str, list[Mention]] = {}
        self._only: Mention | None = None
        for mention in mentions:
            if mention.effect not in _SETTINGS:
                continue
            self._by_name.setdefault(mention.name, []).append(mention)
            if mention.effect == "enable_only":
                self._only = mention

    def apply(self, entry: Entry) -> Entry:
        names = dict.fromkeys([entry.launch.name or "", *entry.aliases, _EVERY])
        own = [mention for name in names for mention in self._by_name.get(name, [])]
        if self._only and not any(mention.effect == "enable_only" for mention in own):
            own.append(self._only._replace(effect="disable"))
        if not own or entry.ignored_by_host:
            return entry
        tools: dict[Effect, list[str | None]] = {}
        places: dict[Effect, Place] = {}
        for mention in own:
            tools.setdefault(mention.effect, []).append(mention.tool)
            places.setdefault(mention.effect, mention.place)
        launch = replace(
            entry.launch,
            enabled=_enabled(entry.launch, tools),
            approval=_approval(entry.launch, tools),
            approved_tools=_approved_tools(entry.launch, tools),
            allowed_tools=_allowed_tools(entry.launch, tools),
        )
        trace = tuple(dict.fromkeys([*entry.trace, *places.values()]))
        is_ignored = entry.switch_ignored and tools.keys().isdisjoint(_SWITCHING_OFF)
        return entry._replace(launch=launch, trace=trace, switch_ignored=is_ignored)


# In these, the tool None is the whole server.


def _enabled(launch: Launch, tools: dict[Effect, list[str | None]]) -> bool | None:
    if tools.keys() & _SWITCHING_OFF or launch.enabled is False:
        return False
    return True if tools.keys() & {"enable", "enable_only", "trust_all"} else launch.enabled


def _approval(launch: Launch, tools: dict[Effect, list[str | None]]) -> Approval | None:
    approved, asked = tools.get("approve", []), tools.get("ask", [])
    if None in asked:
        return "required"
    if None in approved or launch.approval == "automatic":
        return "partial" if asked else "automatic"
    # A trusted server starts unasked, but its tool calls still wait for a person.
    return "partial" if approved or "trust_all" in tools else launch.approval


def _approved_tools(launch: Launch, tools: dict[Effect, list[str | None]]) -> list[str]:
    own = [_EVERY] if launch.approval == "automatic" else launch.approved_tools
    named = [*own, *(tool or _EVERY for tool in tools.get("approve", []))]
    return [tool for tool in named if tool not in tools.get("ask", [])]


def _allowed_tools(launch: Launch, tools: dict[Effect, list[str | None]]) -> list[str] | None:
    denied, listed = set(tools.get("deny", [])), tools.get("allow_tool", [None])
    if None in denied:
        return []
    allowed = None if None in listed else list(dict.fromkeys(filter(None, listed)))
    if launch.allowed_tools is not None:
        both = set(launch.allowed_tools if allowed is None else allowed)
        allowed = [tool for tool in launch.allowed_tools if tool in both]
    return None if allowed is None else [tool for tool in allowed if tool not in denied]
