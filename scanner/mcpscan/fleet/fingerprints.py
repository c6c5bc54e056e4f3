"""Digests of all that a repository's report depends on, by which a rerun knows what to skip."""

import contextlib
import hashlib
import os
from datetime import date
from pathlib import Path

from mcpscan.scanning.pipeline import folder_tree
from mcpscan.scanning.scanner_digest import scanner_digest
from mcpscan.scanning.settings import Settings


def digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()


def settings_digest(settings: Settings) -> str:
    return digest(
        scanner_digest(),
        settings.chosen_methods,
        settings.min_confidence or 0,
        settings.exclude,
        [content for _, content in settings.rule_files],
        [content for _, content in settings.policy_files],
        settings.gate,
        # An approval may have expired since.
        date.today() if settings.gate.get("approve") else None,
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
