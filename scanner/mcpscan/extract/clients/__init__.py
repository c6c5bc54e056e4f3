"""The connections that source code makes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from mcpscan.index.codebase import Codebase
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.extraction import Extraction

if TYPE_CHECKING:
    from mcpscan.index.program import ProgramIndex

__all__ = ["extract_code"]


def extract_code(
    codebase: Codebase,
    *,
    rule_files: Sequence[tuple[str, bytes]] = (),
    configs: Callable[[], Extraction],
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> tuple[Extraction, list[ProgramIndex]]:
    """With each language's index, for the search for servers to go on with."""
    # Each import waits until it is needed: most of a small scan's time is start-up.
    own_rules: list[Any] = []
    warnings: list[Diagnostic] = []
    if rule_files:
        from mcpscan.extract.clients.user_rules import rules_and_warnings

        own_rules, warnings = rules_and_warnings(rule_files)
    if not codebase.files:
        return Extraction(diagnostics=warnings), []
    from mcpscan.extract.clients.scheduling import scan_sources

    found, indexes = scan_sources(codebase, own_rules, configs, jobs, progress)
    found.diagnostics += warnings
    return found, indexes
