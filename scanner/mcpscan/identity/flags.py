"""Reads one flag of a runner, however it is joined to its value."""

import re
from typing import NamedTuple

from mcpscan.model.text import names_credential
from mcpscan.rulebook.runners import Runner


class Flag(NamedTuple):
    role: str
    # The start of the word that the runner's rules account for. Empty for an unlisted flag.
    known: str
    # The value, where it is in the same word.
    attached: str | None


def read_flag(runner: Runner, word: str) -> Flag | None:
    """None where the word is not a flag."""
    name, equals, value = word.partition("=")
    attached = value if equals else None
    role = runner.flags.get(name.lower() if runner.ignore_case else name)
    if role is not None:
        return Flag(role, name + equals, attached)
    if not word.startswith("-") or word == "-":
        return None
    if word.startswith("--"):
        if name.endswith(":registry"):
            return Flag("registry", "", attached)
        if runner.flags.get(name.replace("--no-", "--", 1)) == "switch":
            return Flag("switch", "", attached)
        return Flag("value" if is_credential_flag(name) else runner.other_flags, "", attached)
    for end, letter in enumerate(word[1:8], 2):
        role = runner.flags.get(f"-{letter}")
        if role is None or runner.ignore_case:
            break
        if role != "switch" or end == len(word):
            return Flag(role, word[:end], word[end:] or None)
    unlisted = "unknown" if runner.other_flags == "unknown" else "switch"
    return Flag("value" if is_credential_flag(name) else unlisted, "", attached)


def flag_name(word: str, flag: Flag) -> str:
    """Of letters that are run together, as in `-itv`, the last is the one with a value."""
    name = (flag.known or word).partition("=")[0]
    return f"-{name[-1]}" if flag.known and re.fullmatch(r"-\w+", name) else name


def is_credential_flag(word: str) -> bool:
    """Whether the word that follows this one is likely to be a secret."""
    return (
        re.fullmatch(r"--?[A-Za-z][\w.-]{1,80}", word) is not None
        and not word.startswith(("--no-", "--skip-", "--disable-", "--enable-", "--use-"))
        and names_credential(word)
    )
