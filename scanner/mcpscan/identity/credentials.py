"""Notes that a credential is passed, and whether its value is written out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from mcpscan.identity.flags import is_credential_flag
from mcpscan.identity.paths import plain_path
from mcpscan.identity.tokens import MAX_WORD, UUID, has_token
from mcpscan.identity.urls import split_url
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.records import Credential
from mcpscan.model.text import PLACEHOLDER, WITHHELD, fill_holes, has_hole, names_credential

Location = Literal["env", "header", "argument", "url", "field"]

_SCHEME = lazy_pattern(r"^\s*(?:bearer|basic|token|api-?key)(?:\s+|$)", re.IGNORECASE)
_SETTING = lazy_pattern(
    r"true|false|yes|no|on|off|none|null|auto|required|optional|(?:en|dis)abled|oauth2?|[01]",
    re.IGNORECASE,
)
_INDIRECT = lazy_pattern(r"\$\{|\{\{|^\$\w+$|^(?:op|vault|env|file|keyring|secret):|^os\.environ/")
# `name=value` in a connection string or query, and `"name": "value"` in JSON.
_PAIR = lazy_pattern(r"""(?<![\w.-])([A-Za-z][\w.-]{0,63})(?:=|["']\s?:\s?["'])([^;&"']*)""")


def in_named(values: Mapping[str, str], location: Location) -> Iterator[Credential]:
    for name, whole in values.items():
        value = whole[:MAX_WORD]
        is_credential = location == "field" or WITHHELD in value or names_credential(name[:200])
        if is_credential or (location == "header" and _SCHEME.match(value)):
            yield from _credential(name, location, value)
        else:
            yield from (found._replace(name=name) for found in _embedded(value, location))


def in_arguments(words: Sequence[str], recognised: Mapping[int, str]) -> Iterator[Credential]:
    """Assignments and headers among the `recognised` words are reported where they belong."""
    for index, whole in enumerate(words):
        word = whole[:MAX_WORD]
        name, equals, value = word.partition("=")
        if is_credential_flag(name):
            following = words[index + 1][:MAX_WORD] if index + 1 < len(words) else ""
            if equals or not following.startswith("--"):
                yield from _credential(name, "argument", value if equals else following)
        elif index not in recognised:
            yield from _embedded(word, "argument")
            if WITHHELD in word and not (index and is_credential_flag(words[index - 1])):
                yield Credential("argument", "argument", "literal")
        elif "://" in recognised[index]:
            yield from in_url(value if word.startswith("-") else word)


def in_url(text: str) -> Iterator[Credential]:
    url = split_url(text[:MAX_WORD])
    if url is None:
        return
    yield from _embedded(text[:MAX_WORD], "url")
    for segment in url.path.partition("@")[0].split("/"):
        # A UUID is hidden because it may be a key, but more often it only names something.
        if WITHHELD in segment or has_token(UUID.sub("", fill_holes(segment, "/"))):
            yield from _credential("path", "url", segment)


def _embedded(text: str, location: Location) -> Iterator[Credential]:
    url = split_url(text.partition("=")[2] if text.startswith("-") else text)
    if url is not None:
        user, colon, password = url.user.partition(":")
        if colon or has_hole(user) or has_token(user):
            yield from _credential("userinfo", location, password or user)
    for name, value in _PAIR.findall(text):
        if names_credential(name) or WITHHELD in value:
            yield from _credential(name, location, value)


def _credential(name: str, location: Location, written: str) -> Iterator[Credential]:
    value = _SCHEME.sub("", written).strip()
    if WITHHELD in value:
        yield Credential(name, location, "literal")
    elif has_hole(value):
        written_out = has_token(fill_holes(value, " "))
        yield Credential(name, location, "literal" if written_out else "reference")
    elif _INDIRECT.search(value) or plain_path(value):
        yield Credential(name, location, "reference")
    elif value and not _SETTING.fullmatch(value) and not is_placeholder(value):
        yield Credential(name, location, "literal")


def is_placeholder(value: str) -> bool:
    return PLACEHOLDER.search(value[:200]) is not None
