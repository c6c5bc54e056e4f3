"""Where an API or a config dialect keeps each fact about a server."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.records import Approval, Transport
from mcpscan.rulebook.data import load_builtin

Selector = tuple[str, ...]

# Each takes a dotted selector, or a list of them of which the first that is present counts.
SELECTED_FIELDS = (
    "name",
    "transport_from",
    "command",
    "args",
    "url",
    "url_base",
    "target",
    "wraps",
    "connector",
    "cwd",
    "enabled",
    "disabled",
    "allowed_tools",
    "approval",
    "auto_approve",
    "env_names",
    "header_names",
    "secrets",
)
CONSTANT_FIELDS = ("like", "transport", "url_transport", "url_endings", "appended_path", "runner")
_NOT_LETTERS = lazy_pattern("[^a-z]")


@dataclass(frozen=True, slots=True, eq=False)
class Fields:
    selectors: Mapping[str, tuple[Selector, ...]]
    # The transport, where the API allows only one.
    transport: Transport | None = None
    # The transport of a URL whose entry names none. Without it, the URL's ending decides.
    url_transport: Transport | None = None
    # Last path segments that overrule `url_transport`.
    url_endings: Mapping[str, Transport] = field(default_factory=dict)
    # The words that the library puts before the command, as `npx` before a package.
    runner: tuple[str, ...] = ()
    # The path that the library appends to a URL that does not have it.
    appended_path: str = ""
    # What the library puts after `url_base` where no `url` is given.
    default_url: str | None = None
    # Whether a `url` that starts with a slash replaces the path of `url_base`, as a link does.
    relative_url: bool = False
    # Whether `args` may be one text, with spaces between them.
    split_args: bool = False


def selectors_of(written: str | list[str]) -> tuple[Selector, ...]:
    listed = [written] if isinstance(written, str) else written
    return tuple(() if text == "." else tuple(text.split(".")) for text in listed)


def fields_from(data: Mapping[str, Any]) -> Fields:
    """`like` names an entry dialect whose fields apply where `data` gives none."""
    if "like" in data:
        data = {**_vocabulary()["entries"][data["like"]], **data}
    return Fields(
        {name: selectors_of(data[name]) for name in SELECTED_FIELDS if name in data},
        data.get("transport"),
        data.get("url_transport"),
        data.get("url_endings", {}),
        tuple(data.get("runner", ())),
        data.get("appended_path", ""),
        data.get("default_url"),
        data.get("relative_url", False),
        data.get("split_args", False),
    )


def entry_names() -> list[str]:
    return list(_vocabulary()["entries"])


@cache
def entry_fields(name: str) -> Fields:
    return fields_from({"like": name})


def transport_spelt(word: str) -> Transport | None:
    found: Transport | None = _spellings("transports").get(_NOT_LETTERS.sub("", word.lower()))
    return found


def approval_spelt(word: str) -> Approval | None:
    found: Approval | None = _spellings("approvals").get(_NOT_LETTERS.sub("", word.lower()))
    return found


@cache
def _spellings(section: str) -> dict[str, Any]:
    return {word: name for name, words in _vocabulary()[section].items() for word in words}


@cache
def _vocabulary() -> Any:
    return load_builtin("entries.yaml")
