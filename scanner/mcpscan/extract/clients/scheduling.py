"""Finds the files worth parsing, and works through them in batches that bound memory.

A batch answers its questions from the whole tree, so the result does not depend on how many
batches run at once.
"""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from mcpscan.evaluate.evaluator import Evaluator
from mcpscan.evaluate.files import SourceFiles
from mcpscan.evaluate.importers import ImportGraph
from mcpscan.extract.clients.batch import Batch
from mcpscan.extract.clients.candidates import Prefilter
from mcpscan.extract.clients.configured import Configured
from mcpscan.extract.clients.libraries import note_imports
from mcpscan.extract.clients.outcome import Outcome
from mcpscan.model.extraction import Extraction
from mcpscan.rulebook.code_rules import Rulebook
from mcpscan.tree.base import Tree
from mcpscan.tree.sources import SourceBytes, language_of
from mcpscan.tree.workers import can_fork, shared_out

Progress = Callable[[int, int], None]

_BATCH_WEIGHT = 1_200_000
_WORTH_SHARING = 400_000
# Following a file's sites takes about as long as parsing this many bytes.
_FILE_WEIGHT = 15_000
_BATCHES_BETWEEN_COLLECTIONS = 2
# Each worker holds a batch's trees, about 100 MB.
_MAX_WORKERS = 4
_RECURSION_LIMIT = 12_000


class Work(NamedTuple):
    prefilter: Prefilter
    paths: list[str]
    weight: int


def scan_sources(
    tree: Tree,
    by_language: dict[str, list[str]],
    own_rules: list[Any],
    configs: Callable[[], Extraction],
    jobs: int,
    progress: Progress | None,
) -> Extraction:
    sources = SourceBytes(tree)
    with _room_to_evaluate():
        batches = [w for item in by_language.items() for w in _plan(sources, *item, own_rules)]
        unread = {path: found for path, found in sources.unreadable.items() if language_of(path)}
        configured = Configured(configs().sightings)
        outcomes = _run_all(batches, configured, jobs if can_fork(tree) else 1, progress)
        whole = Outcome()
        for outcome in outcomes:
            whole.absorb(outcome)
        extraction = whole.assembled(tree)

    extraction.diagnostics += unread.values()
    for language, paths in by_language.items():
        extraction.files_read[language] = sum(path not in unread for path in paths)
    return extraction


def _plan(
    sources: SourceBytes, language: str, paths: list[str], own_rules: list[Any]
) -> Iterator[Work]:
    rules = Rulebook(language, own_rules)
    prefilter = Prefilter(rules, ImportGraph(sources, rules))
    weights = {}
    for path in paths:
        data = sources.searchable(path)
        if prefilter.may_matter(data):
            is_parsed = any(prefilter.wanted(path, lambda rule: rule.connects))
            weights[path] = min(len(data), _BATCH_WEIGHT) + _FILE_WEIGHT if is_parsed else 0
    total = sum(weights.values())
    # An even number of batches, so that two workers end together.
    share = total / (2 * (total // (2 * _BATCH_WEIGHT) + 1)) if total > _WORTH_SHARING else total
    batch: list[str] = []
    weight = 0
    for path, own in weights.items():
        batch.append(path)
        weight += own
        if weight > share:
            yield Work(prefilter, batch, weight)
            batch, weight = [], 0
    if batch:
        yield Work(prefilter, batch, weight)


def _run_all(
    batches: list[Work], configured: Configured, jobs: int, progress: Progress | None
) -> list[Outcome]:
    is_small = sum(work.weight for work in batches) < _WORTH_SHARING
    order = sorted(range(len(batches)), key=lambda index: -batches[index].weight)
    done = count()
    tasks = [partial(_run, batches[index], configured, done) for index in order]
    outcomes = shared_out(tasks, 1 if is_small else min(jobs, _MAX_WORKERS), progress)
    by_index = dict(zip(order, outcomes, strict=True))
    return [by_index[index] for index in sorted(by_index)]


def _run(work: Work, configured: Configured, done: Iterator[int]) -> Outcome:
    if (earlier := next(done)) and earlier % _BATCHES_BETWEEN_COLLECTIONS == 0:
        gc.collect(0)
    prefilter, paths, _ = work
    ev = Evaluator(SourceFiles(prefilter.imports.sources), prefilter.imports)
    outcome = Batch(ev, prefilter.rules, prefilter, configured).run(paths)
    note_imports(ev, prefilter.rules, paths, outcome)
    outcome.diagnostics += ev.files.diagnostics()
    return outcome


@contextmanager
def _room_to_evaluate() -> Iterator[None]:
    """A batch's objects all live to its end, so collecting during it only costs time."""
    limit, collecting = sys.getrecursionlimit(), gc.isenabled()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    gc.disable()
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        if collecting:
            gc.enable()
