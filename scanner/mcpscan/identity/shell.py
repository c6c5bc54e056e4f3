"""Splits command lines into words, and reads the variables in them as holes."""

import re
import shlex

from mcpscan.identity.paths import base_name, starts_like_path
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.text import hole, variable_hole
from mcpscan.rulebook.runners import runners

MAX_LINE = 1 << 15
OPERATORS = frozenset({"&&", "||", ";", "|", "&"})
ASSIGNMENT = lazy_pattern(r"(?:\$env:)?([A-Za-z_][\w@:.-]{0,127})=(.*)", re.ASCII | re.DOTALL)

_VARIABLE = lazy_pattern(
    r"\$\{(?:env:)?(\w{1,100})(?::?-([^${}]{0,500}))?\}|(?<![A-Za-z0-9])\$([A-Z_][A-Z0-9_]{1,99})\b"
    r"|(?<![A-Za-z0-9])%([A-Z_][A-Z_]{2}[A-Z0-9_]{0,97})%",
    re.ASCII,
)
_SUBSTITUTION = lazy_pattern(r"\$\([^()]*\)|`[^`]*`")
_NOT_WORDS = lazy_pattern(r"\\\n|(?<!\S)#[^\n]*|(?<!\S)[0-9&]?>>? ?[^\s;|>]+|(?<!\S)\(|\)(?!\S)")
_OPERATOR = lazy_pattern(r"&&|\|\||[;|\n]")
_WINDOWS_PATH = lazy_pattern(r"\\[\w.@]")
_INTERPRETER_VERSION = lazy_pattern(r"(?<=[a-z])[0-9]{1,2}(?:\.[0-9]{1,2})?t?$")


def with_variable_holes(text: str) -> str:
    """`${NAME:-default}` takes its default. The scanner's own environment is never consulted."""
    if len(text) > MAX_LINE or ("$" not in text and "%" not in text):
        return text
    return _VARIABLE.sub(
        lambda found: found[2] or variable_hole(found[1] or found[3] or found[4]),
        text,
    )


def program_name(word: str) -> str:
    name = base_name(word)
    return name[:-4] if name.lower().endswith(runners().executable_suffixes) else name


def runner_name(word: str) -> str:
    """`C:\\Python\\Python3.12.exe` is `python`."""
    return _INTERPRETER_VERSION.sub("", program_name(word).lower())


def split_script(script: str) -> list[str]:
    """The words of a shell script, in which each operator is a word."""
    script = _SUBSTITUTION.sub(hole("the output of a command"), script[: MAX_LINE + 1])
    if len(script) > MAX_LINE:
        return _too_long()
    script = _NOT_WORDS.sub(" ", script.strip())
    return _words(_OPERATOR.sub(lambda found: f" {found[0].strip() or ';'} ", script))


def split_command(command: str) -> list[str]:
    """The words of a `command` field: a whole command line, or a path that may hold spaces."""
    if len(command) > MAX_LINE:
        return _too_long()
    words = _words(command)
    if len(words) < 2 or not starts_like_path(words[0]):
        return words
    last = 0
    for index, word in enumerate(words):
        if index and (word.startswith("-") or starts_like_path(word) or ":" in word or "=" in word):
            break
        if "/" in word or "\\" in word:
            last = index
        if _ends_a_program(word):
            last = index
            break
    return [" ".join(words[: last + 1]), *words[last + 1 :]]


def _ends_a_program(word: str) -> bool:
    known = runners()
    suffixes = known.executable_suffixes + known.script_suffixes
    is_path = "/" in word or "\\" in word
    if word.rpartition("/")[0].endswith(("/bin", "/.bin")):
        return True
    return is_path and (word.lower().endswith(suffixes) or runner_name(word) in known.by_command)


def _too_long() -> list[str]:
    return [hole(f"a command line over the limit of {MAX_LINE} characters")]


def _words(line: str) -> list[str]:
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if _WINDOWS_PATH.search(line):
        lexer.escape = ""
    try:
        return list(lexer)
    except ValueError:
        # An open quote: all that follows it is one word, as it may be one secret.
        before, *quoted = re.split("[\"']", line, maxsplit=1)
        return [*before.split(), *quoted]
