"""Tells one build of mcpscan from another, for whatever keeps its results between runs."""

import hashlib
from functools import cache
from pathlib import Path

from mcpscan.rulebook.data import data_folder


@cache
def scanner_digest() -> str:
    """The code and the built-in rules: an install from git changes without a new version."""
    total = hashlib.sha256()
    sources = (
        (Path(__file__).parent.parent, "*.py"),
        (data_folder("rules"), "*.yaml"),
        (data_folder("grammars"), "*.scm"),
    )
    for folder, pattern in sources:
        for file in sorted(folder.rglob(pattern)):
            total.update(file.read_bytes())
    return total.hexdigest()
