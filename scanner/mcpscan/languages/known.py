"""The languages that mcpscan reads, and which one a file is in."""

import re
from functools import cache
from importlib import import_module

from mcpscan.languages.language import Language
from mcpscan.rulebook.packages import LANGUAGES

_INTERPRETER = re.compile(rb"[/ ]([a-z-]+)[\d.]*(?=\s|$)")


@cache
def language_named(name: str) -> Language:
    language: Language = import_module(f"mcpscan.languages.{name}").LANGUAGE
    return language


@cache
def _by_suffix() -> dict[str, Language]:
    languages = map(language_named, LANGUAGES)
    return {suffix[1:]: language for language in languages for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    _, dot, suffix = path.rpartition(".")
    language = _by_suffix().get(suffix.lower()) if dot else None
    return None if language is None or path.endswith(language.skipped_endings) else language


def language_of_script(data: bytes) -> Language | None:
    """For a file with no suffix: the language that its `#!` line names."""
    if not data.startswith(b"#!"):
        return None
    programs = {name.decode() for name in _INTERPRETER.findall(data.partition(b"\n")[0])}
    languages = map(language_named, LANGUAGES)
    return next((one for one in languages if not programs.isdisjoint(one.interpreters)), None)
