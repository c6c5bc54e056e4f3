"""Reads rule files that are not known to be sound."""

from collections.abc import Iterable
from typing import Any

from mcpscan.documents import parse_documents
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.errors import McpscanError
from mcpscan.rulebook.code_rules import LANGUAGES, builtin_rules
from mcpscan.rulebook.code_rules_check import problems


def read_rules(
    files: Iterable[tuple[str, bytes]], taken_ids: set[str]
) -> tuple[list[Any], list[str]]:
    """The rules, and each mistake as `file:line: message`."""
    rules: list[Any] = []
    mistakes: list[str] = []
    for name, data in files:
        try:
            documents = parse_documents(name, data, "yaml") or [None]
        except Unreadable as error:
            mistakes.append(f"{name}:{error.line or 1}: {error.message}")
            continue
        for document in documents:
            mistakes += [f"{name}:{line}: {text}" for line, text in problems(document, taken_ids)]
            rules += document if isinstance(document, list) else []
    return rules, mistakes


def builtin_ids() -> set[str]:
    return {rule.id for language in LANGUAGES for rule in builtin_rules(language)}


def checked_rules(files: Iterable[tuple[str, bytes]]) -> list[Any]:
    rules, mistakes = read_rules(files, builtin_ids())
    if mistakes:
        raise McpscanError(mistakes[0])
    return rules
