"""Reads rule files that are not known to be sound."""

from collections.abc import Iterable
from pathlib import PurePath
from typing import Any, NamedTuple

from mcpscan.documents import parse_documents
from mcpscan.extract.configs.user_dialects import builtin_dialect_ids, host_problems, is_host_file
from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.model.errors import McpscanError
from mcpscan.rulebook.code_rules import builtin_rules
from mcpscan.rulebook.code_rules_check import idle_rules, problems
from mcpscan.rulebook.packages import LANGUAGES
from mcpscan.tree.layout import join_inside


class ReadRules(NamedTuple):
    rules: list[Any]
    # Each is `file:line: message`.
    mistakes: list[str]
    # A scan goes on with these, since the first release accepted them.
    idle: list[tuple[str, int, str]]
    dialects: list[Any]


def read_rules(files: Iterable[tuple[str, bytes]], taken_ids: set[str]) -> ReadRules:
    read = ReadRules([], [], [], [])
    for name, data in files:
        try:
            documents: list[Any] = parse_documents(name, data, "yaml") or [None]
        except Unreadable as error:
            read.mistakes.append(f"{name}:{error.line or 1}: {error.message}")
            continue
        for document in documents:
            is_host = is_host_file(document)
            found = list((host_problems if is_host else problems)(document, taken_ids))
            read.mistakes.extend(f"{name}:{line}: {text}" for line, text in found)
            if is_host and not found:
                read.dialects.extend(document["dialects"])
            elif not found:
                read.rules.extend(document)
                read.idle.extend((name, line, text) for line, text in idle_rules(document))
    return read


def builtin_ids() -> set[str]:
    ids = {rule.id for language in LANGUAGES for rule in builtin_rules(language)}
    return ids | builtin_dialect_ids()


def checked_rules(files: Iterable[tuple[str, bytes]]) -> list[Any]:
    return rules_and_warnings(files)[0]


def rules_and_warnings(files: Iterable[tuple[str, bytes]]) -> tuple[list[Any], list[Diagnostic]]:
    read = read_rules(files, builtin_ids())
    if read.mistakes:
        raise McpscanError(read.mistakes[0])
    # A report holds no path from outside the scanned folder, so such a file goes by its name.
    return read.rules, [
        Diagnostic("idle-rule", join_inside("", name) or PurePath(name).name, line, text)
        for name, line, text in read.idle
    ]
