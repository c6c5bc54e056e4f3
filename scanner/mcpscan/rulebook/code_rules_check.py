"""The format of a rule file. A mistake is an error, and never a rule that matches nothing."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

from mcpscan.documents.validation import faults_in, section, wanted
from mcpscan.model.records import Transport
from mcpscan.rulebook.code_rules import language_of_rule, listed
from mcpscan.rulebook.fields import SELECTED_FIELDS, entry_names
from mcpscan.rulebook.packages import LANGUAGES

# A line, and what is wrong there.
Problem = tuple[int, str]

_Name = Annotated[str, wanted("a name", pattern=r"\A(?:\.|[^.\s]+(?:\.[^.\s]+)*)\Z")]
_NameList = Annotated[list[_Name], wanted("a list of words", min_length=1)]
_Names = Annotated[_Name | _NameList, wanted("a name or a list of names")]
_Text = Annotated[str, wanted("text", min_length=1)]
_Dialect: Any = Literal[*entry_names()]
_SELECTED: dict[str, Any] = dict.fromkeys(SELECTED_FIELDS, _Names)
_FIELDS = _SELECTED | {
    "like": _Dialect,
    "transport": Transport,
    "url_transport": Transport,
    "url_endings": dict[str, Transport],
    "appended_path": _Text,
    "runner": _NameList,
    "default_url": _Text,
    "relative_url": Literal[True],
    "split_args": Literal[True],
}
_Entry = _Dialect | section(_FIELDS)
_SWITCHES = dict.fromkeys(
    ("keyed_tools", "known_only", "class_bindings", "class_is_agent"), Literal[True]
)
_MEANINGS = {
    "server": section(_FIELDS | {"from": _Names, "entry": _Entry} | _SWITCHES),
    "servers": section(_SELECTED | {"entry": _Entry, "prefixed_tools": _Names}, each=_Names),
    "named": section({"each": _Names, "all_by_default": Literal[True]}, configs=_Names),
    "embeds": _Names,
    "pair": Literal[True],
    "serves": section({"in_process_only": Literal[True]}, name=_Names),
    "agent": section(
        dict.fromkeys(("name", "receives", "delegates_to", "permission_mode"), _Names)
    ),
    "tool": section({"server": _Names}, name=_Names),
    "attaches": _Names,
    "amends": section(_SELECTED | {"from": _Names}),
    "picks": _Names,
    "sdk": section({"clients": _Names, "types": _Names}, name=_Text, role=_Text),
}
_RULE = section(
    {
        "language": Literal[*LANGUAGES],
        "packages": _Names,
        "call": _Names,
        "method": _Names,
        "shape": Annotated[
            dict[str, str | None], wanted("a map from keys to text or null", min_length=1)
        ],
        "signature": _Names,
        **_MEANINGS,
    },
    id=Annotated[str, wanted("a dotted name", pattern=r"\A[\w.-]+\Z")],
)
_METHOD_MEANINGS = frozenset({"tool", "attaches", "amends", "picks", "server"})
# What an import of the language can spell, once a Go module's `/v2` is taken off.
_IMPORTABLE = {"python": r"[\w.*]+", "go": r"(?!.*/v\d+(?:/|$)).+"}


def problems(document: Any, taken_ids: set[str]) -> Iterator[Problem]:
    """Each mistake with its line. Adds the rules' ids to `taken_ids`."""
    if not isinstance(document, list):
        yield getattr(document, "line", 1), "a rule file is a list of rules"
        return
    for rule, line in _with_lines(document):
        found = [(f.line or line, f.describe("the rule")) for f in faults_in(rule, _RULE, line)]
        yield from found or ((line, text) for text in _inconsistencies(rule, taken_ids))


def idle_rules(document: list[Any]) -> Iterator[Problem]:
    """Rules with no mistake in their form, which yet cannot match what they name."""
    for rule, line in _with_lines(document):
        yield from ((line, text) for text in _reasons_not_to_match(rule))


def _with_lines(document: list[Any]) -> Iterator[tuple[Any, int]]:
    return zip(document, getattr(document, "item_lines", [1] * len(document)), strict=True)


def _inconsistencies(rule: Mapping[str, Any], taken_ids: set[str]) -> Iterator[str]:
    if rule["id"] in taken_ids:
        yield f"the id '{rule['id']}' is already taken"
    taken_ids.add(rule["id"])
    meanings = {key for key in _MEANINGS if key in rule}
    matchers = [key for key in ("call", "method", "shape") if key in rule]
    if not meanings:
        yield "the rule says nothing: give it one of " + ", ".join(_MEANINGS)
    elif len(matchers) != (meanings != {"sdk"}):
        yield "a rule needs exactly one of 'call', 'method' and 'shape', and an 'sdk' rule none"
    elif (
        "call" in rule or "sdk" in rule or {"method", "server"} <= set(rule)
    ) and "packages" not in rule:
        yield "the rule needs 'packages': a bare name matches too much"
    elif "method" in rule and not meanings <= _METHOD_MEANINGS:
        yield "'method' goes only with " + ", ".join(sorted(_METHOD_MEANINGS))
    elif "shape" in rule and not meanings <= {"server", "servers"}:
        yield "'shape' goes only with server or servers"
    elif any("." in name for name in listed(rule.get("method"))):
        yield "'method' takes plain names"
    places = {"command", "url", "target", "connector", "wraps", "like"}
    if "server" in rule and not places & set(rule["server"]):
        yield "'server' needs one of " + ", ".join(sorted(places))


def _reasons_not_to_match(rule: Mapping[str, Any]) -> Iterator[str]:
    if "method" in rule and "server" in rule and not _reads_receiver(rule["server"]):
        yield (
            "'method' with 'server' never matches a library's own object: write 'call' instead. "
            "It is for a method that a library adds to your class, and reads self.…"
        )
    names = (*listed(rule.get("call")), *listed(rule.get("method")))
    if not all(re.fullmatch(r"[\w$#]+(?:\.[\w$#]+)*", name) for name in names):
        yield "'call' and 'method' take bare names, with no brackets, dashes or wildcards"
    importable = _IMPORTABLE.get(language_of_rule(rule) or "", ".+")
    packages = listed(rule.get("packages"))
    if packages and not any(re.fullmatch(importable, package) for package in packages):
        yield "no import spells these 'packages': give the module's name, without Go's /v2"


def _reads_receiver(server: Mapping[str, Any]) -> bool:
    selectors = (text for key in (*SELECTED_FIELDS, "from") for text in listed(server.get(key)))
    return any(selector.partition(".")[0] == "self" for selector in selectors)
