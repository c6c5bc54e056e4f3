"""Signs of a client in a file that gave no evidence, from rules/client_signs.yaml."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from mcpscan.rulebook.data import load_builtin
from mcpscan.rulebook.globs import Globs
from mcpscan.tree.pattern_set import PatternSet


class Sign(NamedTuple):
    says: str
    clues: list[str]
    # Patterns are compiled when they are first tried: most scans need few of them.
    all: list[str]
    none: Sequence[str] = ()
    suffixes: Sequence[str] = ()
    any_language: bool = False
    also_in: Sequence[str] = ()
    in_text: bool = False
    with_imports: bool = False
    foreign: bool = False


class ClientSigns:
    def __init__(self, data: dict[str, Any]) -> None:
        self.comment_styles: dict[str, str] = {
            suffix: style for style, suffixes in data["comments"].items() for suffix in suffixes
        }
        self.no_single_quotes: list[str] = data["no_single_quotes"]
        self.skipped_files = Globs(data["skipped_files"])
        self.test_section: str = data["test_section"]
        self.import_line: str = data["import_line"]
        self.mentions = PatternSet({word: f"(?i){re.escape(word)}" for word in data["mentions"]})
        self.signs = [Sign(**row) for row in data["signs"]]
        self.clues = PatternSet({clue: clue for sign in self.signs for clue in sign.clues})


@cache
def client_signs() -> ClientSigns:
    return ClientSigns(load_builtin("client_signs.yaml"))
