"""The files in which a change may have put a connection that the scan cannot show."""

import posixpath
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from mcpscan.model.diagnostics import UNREAD_CODES, Diagnostic
from mcpscan.model.records import DYNAMIC
from mcpscan.report.links import Link, links_of, variable_of
from mcpscan.report.pairing import pair_rest, pair_up
from mcpscan.report.report import Report
from mcpscan.rulebook.data import load_builtin
from mcpscan.rulebook.hosts import is_known_config
from mcpscan.tree.history import History
from mcpscan.tree.layout import is_test
from mcpscan.tree.listing import DANGLING_LINK, OUTWARD_LINK

UNRESOLVED, NOT_FOLLOWED = "unresolved-client", "not-followed"
_SCRIPT_SUFFIXES = {".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}
_FEEDS_A_CUT = "it gained an address or a command, and leads into code that was not followed"


class Unjudged(NamedTuple):
    # Changed files that were not read, or that feed code that was not followed.
    unread: list[Diagnostic]
    # Files that connect, to something that the scan could not tell, and that did not before.
    unresolved: list[Diagnostic]
    # These two, and the other edited files that the scan did not understand in full.
    paths: tuple[str, ...]


def unjudged(base: Report, report: Report, history: History) -> Unjudged:
    unread = [
        found for found in _changed_unread(base, report, history) if _may_hide(found, history)
    ]
    unread += _feeding_cuts(report, history)
    unresolved = _newly_unresolved(base, report, history)
    in_part = {found.path for found in _first_of_each(report, {UNRESOLVED, NOT_FOLLOWED})}
    paths = {found.path for found in (*unread, *unresolved)} | set(
        filter(history.is_edited, in_part)
    )
    return Unjudged(unread, unresolved, tuple(sorted(path for path in paths if not is_test(path))))


def every_unjudged(report: Report, paths: Sequence[str]) -> Unjudged:
    """All of the tree's files that any base could leave unjudged."""
    unread, suffixes = _first_of_each(report, UNREAD_CODES), _suffixes(_cut_files(report))
    unread += [Diagnostic(NOT_FOLLOWED, p, 1, _FEEDS_A_CUT) for p in paths if p.endswith(suffixes)]
    return Unjudged(unread, _first_of_each(report, {UNRESOLVED}), ())


def newly_seen(base: Report, added: Iterable[Link], history: History) -> Iterator[Link]:
    """The links that only look new: past a limit, any edit can change how far evaluation gets.

    An agent of its own, or a server that the base never named, is new all the same.
    """
    cut = _cut_files(base)
    programs = {agent.id for agent in base.agents if agent.kind == "program"}
    known = {link.server.identity for link in links_of(base) if not link.test} if cut else set()
    for link in added if cut and history.has_base else ():
        if link.agent.id not in programs or link.variant != ("", b""):
            continue
        paths = {path for use in link.uses for path in (use.path, *(s.path for s in use.trace))}
        if link.server.identity != DYNAMIC:
            if link.server.identity in known and cut.issuperset(link.paths):
                yield link
        elif not (variable_of(link.server) or any(map(history.is_edited, paths))):
            yield link


def _first_of_each(report: Report, codes: frozenset[str] | set[str]) -> list[Diagnostic]:
    first = {(d.path, d.code): d for d in reversed(report.diagnostics) if d.code in codes}
    return [first[key] for key in sorted(first)]


def _changed_unread(base: Report, report: Report, history: History) -> list[Diagnostic]:
    def keys(side: Report, in_base: bool) -> dict[Diagnostic, Sequence[Hashable]]:
        keyed: dict[Diagnostic, Sequence[Hashable]] = {}
        for found in _first_of_each(side, UNREAD_CODES):
            content = history.digest(found.path, in_base=in_base)
            keyed[found] = (
                (found.code, found.path, content),
                (found.code, content or posixpath.basename(found.path)),
            )
        return keyed

    after = keys(report, in_base=False)
    old = pair_up(keys(base, in_base=True), after) if after else {}
    return [found for found in after if found not in old]


def _may_hide(found: Diagnostic, history: History) -> bool:
    if found.message == DANGLING_LINK:
        return False
    if found.message == OUTWARD_LINK:
        # A host reads its config wherever the link leads.
        return is_known_config(found.path)
    # Valid code may hold a template's marks too, and its unresolved client is real.
    is_text = found.code == "syntax-error" or (
        found.code == UNRESOLVED and _signs("configs").search(found.path)
    )
    text = history.text(found.path, in_base=False) if is_text else ""
    is_template = _signs("template_names").search(found.path) or _signs("templates").search(text)
    return not (text and is_template) or _signs("servers").search(text) is not None


def _newly_unresolved(base: Report, report: Report, history: History) -> list[Diagnostic]:
    after = {found.path: found for found in _first_of_each(report, {UNRESOLVED})}
    before = {found.path for found in _first_of_each(base, {UNRESOLVED})}
    # What is left of a client whose file was split may show no connection of its own.
    before |= {path for path, _ in _traced(base) if history.is_removed(path)}
    pairs = {path: path for path in after if path in before}
    pair_rest(sorted(before), after, pairs, history.renamed)
    pair_rest(sorted(before), after, pairs, _in_one_folder)
    return [d for path, d in after.items() if path not in pairs and _may_hide(d, history)]


def _in_one_folder(first: str, second: str) -> bool:
    return posixpath.dirname(first) == posixpath.dirname(second)


def _traced(report: Report) -> set[tuple[str, int]]:
    evidence = (item for edge in report.edges for item in edge.evidence)
    return {place for item in evidence for place in ((item.path, item.line), *item.trace)}


def _feeding_cuts(report: Report, history: History) -> Iterator[Diagnostic]:
    """Past a limit of evaluation, a new server adds nothing to the report. Its text still shows."""
    cut = _cut_files(report)
    if not (cut and history.has_base):
        return
    name = f"(?:{'|'.join(re.escape(_module_name(path)) for path in cut)})"
    imports = re.compile(
        rf"""^\s*(?:from|import)\b[^\n"']*\b{name}\b|["'][\w@.~/-]*/{name}(?:\.\w+)?["']""", re.M
    )
    # In these languages, the files of one folder need no import to call each other.
    packages = {posixpath.dirname(path) for path in cut if path.endswith((".go", ".java", ".cs"))}
    # A value that the report traces to its line has been judged there.
    traced = _traced(report)
    edited = [path for path in history.edited_paths(_suffixes(cut)) if not is_test(path)]
    known = {sign for path in edited for _, sign in _launch_values(history, path, in_base=True)}
    for path in edited:
        is_beside = path in cut or posixpath.dirname(path) in packages
        if is_beside or imports.search(history.text(path, in_base=False)):
            values = _launch_values(history, path, in_base=False)
            new = (n for n, sign in values if sign not in known and (path, n) not in traced)
            if line := next(new, None):
                yield Diagnostic(NOT_FOLLOWED, path, line, _FEEDS_A_CUT)


def _cut_files(report: Report) -> set[str]:
    return {d.path for d in report.diagnostics if d.code == NOT_FOLLOWED and not is_test(d.path)}


def _suffixes(paths: set[str]) -> tuple[str, ...]:
    """Those of the files that could import one of these."""
    own = {posixpath.splitext(path)[1] for path in paths} - {""}
    return tuple(own | _SCRIPT_SUFFIXES if own & _SCRIPT_SUFFIXES else own)


def _module_name(path: str) -> str:
    """What an import of the file says."""
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    by_folder = name in ("__init__", "index") or path.endswith(".go")
    return (by_folder and posixpath.basename(folder)) or name


def _launch_values(history: History, path: str, *, in_base: bool) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(history.text(path, in_base=in_base).split("\n"), 1):
        for found in _signs("launch_values").finditer(line):
            yield number, re.sub(r"""[\s"'`]""", "", found[0])


@cache
def _signs(name: str) -> re.Pattern[str]:
    return re.compile("|".join(load_builtin("unjudged.yaml")[name]), re.IGNORECASE)
