"""Strings that are only partly known.

An unknown part is a *hole*: its reason between two Unicode noncharacters. A string with holes
stays a `str`, so joining, splitting and formatting need no second implementation. A hole holds no
white space, quote or punctuation, so it survives shell splitting and URL parsing as part of a word.
No hole crosses the seal.
"""

import re

from mcpscan.model.patterns import lazy_pattern

_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_HOLE = lazy_pattern("\ufdd0([0-9a-f]*)\ufdd1")
_RESERVED = lazy_pattern("[\ufdd0-\ufdd2]")
_MAX_REASON = 120

ROOT = "/\ufdd2"
"""The absolute path of the scanned root, as in `f"{ROOT}/tools/serve.py"`."""

_WITHHELD_REASON = "a hard-coded credential"
_VARIABLE_REASON = "environment variable "


def hole(reason: str) -> str:
    return _OPEN + reason[:_MAX_REASON].encode("utf-8", "replace").hex() + _CLOSE


def variable_hole(name: str) -> str:
    return hole(_VARIABLE_REASON + name)


def variables_in(text: str) -> list[str]:
    """The environment variables that its holes stand for."""
    reasons = (reason for reason in hole_reasons(text) if reason.startswith(_VARIABLE_REASON))
    return [reason.removeprefix(_VARIABLE_REASON) for reason in reasons]


WITHHELD = hole(_WITHHELD_REASON)
"""Stands for a literal that came from a variable named like a credential."""


def has_hole(text: str) -> bool:
    return _OPEN in text


def hole_reasons(text: str) -> list[str]:
    """The reasons may name the repository's variables, so seal them before showing them."""
    return [
        bytes.fromhex(digits[: len(digits) & ~1]).decode("utf-8", "replace")
        for digits in _HOLE.findall(text)
    ]


def fill_holes(text: str, filler: str) -> str:
    return _HOLE.sub(filler, text) if _OPEN in text else text


def literal(text: str) -> str:
    """Scanned text, made unable to pose as a hole or as the root."""
    return text if text.isascii() else _RESERVED.sub("\ufffd", text)


_WORD_BREAK = lazy_pattern(r"(?<=[a-z0-9])(?=[A-Z])|[^A-Za-z0-9]+")
_CREDENTIAL_WORDS = frozenset(
    {"key", "apikey", "token", "secret", "password", "passwd", "pass", "passphrase", "pwd", "pat"}
    | {"auth", "authorization", "bearer", "credential", "credentials", "cookie", "dsn", "jwt"}
    | {"accesskey", "accesstoken", "authtoken", "apitoken", "secretkey", "signature", "pin"}
)
_DESCRIBING_WORDS = frozenset(
    {"url", "uri", "endpoint", "host", "port", "path", "file", "dir", "name", "type", "mode"}
    | {"server", "servers", "script", "command", "cmd", "package", "image", "tool", "tools", "env"}
)


# What people write where a secret is to go.
PLACEHOLDER = lazy_pattern(
    r"^[<\[{(].*[>\]})]$|\.\.\.|…|xxxx|\*\*\*|^x+$"
    r"|(?<![a-z0-9])(?:your|replace|insert|enter|paste|placeholder|change[-_ ]?me|todo|example"
    r"|dummy|demo|redacted)|[-_ ]here$"
    r"|^(?:my|the|some)?[-_ ]?(?:[a-z]+[-_ ]){0,3}(?:api)?(?:key|token|secret|password)$",
    re.IGNORECASE,
)


def names_credential(name: str) -> bool:
    """Whether a variable, flag or header called `name` is likely to hold a secret."""
    words = [word.lower() for word in _WORD_BREAK.split(name) if word]
    return not _CREDENTIAL_WORDS.isdisjoint(words) and words[-1] not in _DESCRIBING_WORDS
