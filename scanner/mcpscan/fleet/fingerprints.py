"""Digests of all that a repository's report depends on, by which a rerun knows what to skip."""

import contextlib
import hashlib
import os
from functools import cache
from pathlib import Path

from mcpscan.rulebook.data import data_folder
from mcpscan.scanning.pipeline import folder_tree
from mcpscan.scanning.settings import Settings

_PACKAGE = Path(__file__).parent.parent


def digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()


@cache
def scanner_digest() -> str:
    """The code and the built-in rules: an install from git changes without a new version."""
    total = hashlib.sha256()
    sources = (
        (_PACKAGE, "*.py"),
        (data_folder("rules"), "*.yaml"),
        (data_folder("grammars"), "*.scm"),
    )
    for folder, pattern in sources:
        for file in sorted(folder.rglob(pattern)):
            total.update(file.read_bytes())
    return total.hexdigest()


def settings_digest(settings: Settings) -> str:
    return digest(
        scanner_digest(),
        settings.chosen_methods,
        settings.min_confidence or 0,
        settings.exclude,
        [content for _, content in settings.rule_files],
        [content for _, content in settings.policy_files],
    )


def folder_digest(root: Path, settings: Settings) -> str:
    """A folder is scanned as it is, so its commit does not say whether it has changed."""
    tree = folder_tree(root, settings)
    total = hashlib.sha256(ascii((tree.diagnostics, getattr(tree, "excluded_count", 0))).encode())
    for path in tree.paths:
        total.update(path.encode(errors="replace") + b"\0")
        with contextlib.suppress(OSError):
            facts = os.stat(f"{root}/{path}")
            total.update(b"%d %d %d\0" % (facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns))
    return total.hexdigest()
