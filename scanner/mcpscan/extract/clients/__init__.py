"""Evidence from source code."""

from collections.abc import Callable, Sequence
from typing import Any

from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.extraction import Extraction
from mcpscan.tree.base import Tree
from mcpscan.tree.sources import language_of

__all__ = ["extract_code"]


def extract_code(
    tree: Tree,
    *,
    rule_files: Sequence[tuple[str, bytes]] = (),
    configs: Callable[[], Extraction],
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> Extraction:
    # Each import waits until it is needed: most of a small scan's time is start-up.
    own_rules: list[Any] = []
    warnings: list[Diagnostic] = []
    if rule_files:
        from mcpscan.extract.clients.user_rules import rules_and_warnings

        own_rules, warnings = rules_and_warnings(rule_files)
    by_language: dict[str, list[str]] = {}
    for path in tree.paths:
        if language := language_of(path):
            by_language.setdefault(language, []).append(path)
    if not by_language:
        return Extraction(diagnostics=warnings)
    from mcpscan.extract.clients.scheduling import scan_sources

    found = scan_sources(tree, by_language, own_rules, configs, jobs, progress)
    found.diagnostics += warnings
    return found
