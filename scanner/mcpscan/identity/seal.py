"""The seal: it keeps what it recognises, and nothing else gets past it."""

import re
from collections.abc import Callable, Iterable

from mcpscan.identity.commands import CommandLine
from mcpscan.identity.flags import is_credential_flag
from mcpscan.identity.grants import seal_grants
from mcpscan.identity.packages import seal_version
from mcpscan.identity.paths import plain_path, seal_path
from mcpscan.identity.tokens import (
    HIDDEN,
    MAX_WORD,
    REDACTED,
    has_token,
    hide_tokens,
    printable,
    reopened,
)
from mcpscan.identity.urls import seal_address, seal_url, seal_url_path, server_url, split_url
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.records import DYNAMIC, Evidence
from mcpscan.model.seals import JointSeal, Seal, Seals, sealed_record

MAX_NAME = 120
MAX_ARGUMENTS = 100
_LONG_FLAG = lazy_pattern(r"--(?:[A-Za-z][\w.-]{0,63})?", re.ASCII)
_URL_IN_NAME = lazy_pattern(r"(?<![a-z])[a-z]{1,16}://\S*", re.IGNORECASE)
_VALUE_IN_NAME = lazy_pattern(r"=.*")
_AFTER_FLAG = lazy_pattern(r"(?<!\S)(-\S+) +[^\s-]\S*")
_PACKAGE_OR_COMMAND = lazy_pattern(r"@?(?:[\w.-]+:[0-9]+/)?(?:[\w.+@~*/-]| (?!-)){1,400}")
_NAMED_KINDS = frozenset({"npm", "pypi", "oci", "go", "maven", "nuget", "module", "command"})
_ROUNDS = 8


def seal_name(text: str) -> str:
    """For names that a repository chose: of agents, servers, tools and variables."""
    return _settled(_seal_name_once, text[:MAX_WORD], HIDDEN)


def _seal_name_once(text: str) -> str:
    text = _URL_IN_NAME.sub(lambda found: _any_url(found[0]) or HIDDEN, printable(text))
    text = _AFTER_FLAG.sub(
        lambda found: f"{found[1]} {HIDDEN}" if is_credential_flag(found[1]) else found[0], text
    )
    text = hide_tokens(_VALUE_IN_NAME.sub(f"={HIDDEN}", text)).strip()
    return text if len(text) <= MAX_NAME else text[: MAX_NAME - 1] + "…"


def seal_names(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({seal_name(name) for name in names} - {""}))


def seal_key(name: str) -> str:
    """For the name of a variable or a header, which people run together with its value."""
    return seal_name(_key(name))


def seal_keys(names: Iterable[str]) -> tuple[str, ...]:
    return seal_names(map(_key, names))


def _key(name: str) -> str:
    return re.split(r"=|:(?!registry$)|\s", name[:MAX_WORD].strip(), maxsplit=1)[0]


def seal_registry(text: str) -> str:
    if text.startswith("alias:"):
        return seal_name(text)
    # uv also takes `name=URL`.
    address = re.sub(r"^[\w-]+=", "", text[:MAX_WORD].strip()).partition(" ")[0]
    return _any_url(address.replace(HIDDEN, reopened(HIDDEN))) or plain_path(text) or REDACTED


def seal_words(line: CommandLine, in_tree: Callable[[str], bool] = lambda _: False) -> list[str]:
    words = line.words[: MAX_ARGUMENTS + 1]
    sealed = []
    for index, word in enumerate(words):
        if index and is_credential_flag(words[index - 1]):
            sealed.append(REDACTED)
        elif index in line.shown:
            sealed.append(line.shown[index])
        else:
            sealed.append(_seal_argument(word, in_tree))
    return sealed


def _seal_argument(word: str, in_tree: Callable[[str], bool]) -> str:
    if len(word) > MAX_WORD and not word.startswith("-"):
        return REDACTED
    if word.startswith("--"):
        name, equals, _ = word.partition("=")
        known = _LONG_FLAG.fullmatch(name) and not has_token(name)
        return name + (equals and equals + REDACTED) if known else REDACTED
    if re.match("-[A-Za-z]", word):
        return word[:2] + REDACTED * (len(word) > 2)
    if ("/" in word or "." in word) and plain_path(word) is None and in_tree(word):
        # Marked as a path, so that it is still known for one where there is no tree to ask.
        word = f"./{word}"
    return plain_path(word) or REDACTED


def reseal(evidence: Evidence) -> Evidence:
    """Seals evidence that comes from outside. What is already sealed does not change."""
    return sealed_record(evidence, SEALS)


def _command_words(evidence: Evidence) -> list[str]:
    return _reseal_words([evidence.command or HIDDEN, *evidence.args[:MAX_ARGUMENTS]])


def _reseal_words(words: list[str]) -> list[str]:
    # Hiding a word can change how the next ones read, so go on until nothing changes.
    for _ in range(_ROUNDS):
        sealed = seal_words(CommandLine([reopened(word) for word in words]))
        if sealed == words:
            return words
        words = sealed
    return [HIDDEN]


def reseal_identity(identity: str) -> str:
    """Anything that is not an identity becomes `dynamic`."""
    return _settled(_seal_identity_once, identity, DYNAMIC)


def _seal_identity_once(identity: str) -> str:
    kind, _, name = identity.partition(":")
    sealed: str | None = None
    if kind == "url":
        sealed = _reseal_url(name)
    elif kind == "git":
        url = split_url(f"git://{name}")
        address = url and seal_address(url.address)
        sealed = url and address and address + seal_url_path(url.path)
    elif kind == "local":
        sealed = seal_path(name)
    elif kind in _NAMED_KINDS and _PACKAGE_OR_COMMAND.fullmatch(name):
        sealed = hide_tokens(printable(name))
    elif kind in ("connector", "inprocess"):
        sealed = seal_name(name)
    return f"{kind}:{sealed}" if sealed and sealed.strip(HIDDEN) else DYNAMIC


def _reseal_url(url: str) -> str | None:
    return _settled(lambda text: server_url(text) or "", url, "") or None


def _any_url(text: str) -> str | None:
    url = split_url(text)
    return url and seal_url(url)


def _settled(seal: Callable[[str], str], text: str, otherwise: str) -> str:
    """Seals until nothing changes: a cut or a hidden part can make the rest look different."""
    for _ in range(_ROUNDS):
        sealed = seal(text)
        if sealed == text:
            return text
        text = sealed
    return otherwise


# The seals that need no more than the record that states them.
SEALS: Seals = {
    Seal.NAME: seal_name,
    Seal.KEY: seal_key,
    Seal.PATH: lambda path: path,
    Seal.IDENTITY: reseal_identity,
    Seal.URL: _reseal_url,
    Seal.VERSION: seal_version,
    Seal.REGISTRY: lambda text: _settled(seal_registry, text, REDACTED),
    Seal.TARGET: seal_name,
    JointSeal.GRANTS: lambda grants, _: seal_grants(grants),
    JointSeal.COMMAND: lambda command, evidence: command and _command_words(evidence)[0],
    JointSeal.ARGUMENTS: lambda _, evidence: tuple(_command_words(evidence)[1:]),
}
