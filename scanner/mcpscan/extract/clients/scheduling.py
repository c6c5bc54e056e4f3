"""Shares the files that have to be parsed among batches, which bound memory and can run at once.

A batch answers its questions from the whole tree, and which files it has depends only on the tree.
So the result is the same however many run at once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from mcpscan.evaluate.evaluator import ExpressionEvaluator, on_roomy_stack, room_to_evaluate
from mcpscan.extract.clients.batch import Batch
from mcpscan.extract.clients.candidates import Prefilter
from mcpscan.extract.clients.configured import Configured
from mcpscan.extract.clients.libraries import note_imports
from mcpscan.extract.clients.outcome import Outcome
from mcpscan.index import memory
from mcpscan.index.codebase import Codebase
from mcpscan.index.modules import Modules
from mcpscan.index.program import ProgramIndex
from mcpscan.index.reach import connected_groups
from mcpscan.model.extraction import Extraction
from mcpscan.rulebook.code_rules import Rulebook
from mcpscan.tree.workers import can_fork, shared_out

Progress = Callable[[int, int], None]

# Weights are in bytes of source. Following a file's sites takes about as long as parsing 15,000.
_FILE_WEIGHT = 15_000
_BATCH_WEIGHT = 1_200_000
_WORTH_SHARING = 400_000
# One program stays in one batch, so that shared work is done once, up to about 250 MB of trees.
_MAX_PROGRAM_BYTES = 4_000_000
# Each worker holds a batch's trees, about 100 MB.
_MAX_WORKERS = 4


class Work(NamedTuple):
    prefilter: Prefilter
    paths: list[str]
    weight: int


def scan_sources(
    codebase: Codebase,
    own_rules: list[Any],
    configs: Callable[[], Extraction],
    jobs: int,
    progress: Progress | None,
) -> tuple[Extraction, list[ProgramIndex]]:
    with room_to_evaluate():
        indexes: list[ProgramIndex] = []
        batches: list[Work] = []
        for language in codebase.files:
            rules = Rulebook(language.name, language.packages, own_rules)
            indexes.append(ProgramIndex(codebase, language, rules))
            batches += _plan(Prefilter(rules, indexes[-1]))
        unread = codebase.unread()
        configured = Configured(configs().sightings, codebase.tree)
        whole = Outcome()
        for outcome in _run_all(
            batches, configured, jobs if can_fork(codebase.tree) else 1, progress
        ):
            whole.absorb(outcome)
        extraction = whole.assembled(codebase.tree)

    extraction.diagnostics += unread.values()
    for language, paths in codebase.files.items():
        extraction.files_read[language.name] = sum(path not in unread for path in paths)
    if own_rules:
        # A user's rule makes a library of its package, and a tool's calls into it must be followed.
        indexes = [
            ProgramIndex(codebase, language, Rulebook(language.name, language.packages, ()))
            for language in codebase.files
        ]
    return extraction, indexes


def _plan(prefilter: Prefilter) -> Iterator[Work]:
    index = prefilter.index
    sizes = {
        path: len(index.sources.searchable(path))
        for path in prefilter.candidates
        if prefilter.has_sites(path)
    }
    weights = {path: min(size, _BATCH_WEIGHT) + _FILE_WEIGHT for path, size in sizes.items()}
    total = sum(weights.values())
    # An even number of batches, so that two workers end together.
    share = total / (2 * (total // (2 * _BATCH_WEIGHT) + 1)) if total > _WORTH_SHARING else total
    groups = connected_groups(index, sizes) if total > _WORTH_SHARING else [list(sizes)]
    batch: list[str] = []
    weight = size = 0
    for group in groups:
        for path in group:
            batch.append(path)
            weight, size = weight + weights[path], size + sizes[path]
            if size > _MAX_PROGRAM_BYTES or (weight > share and path == group[-1]):
                yield Work(prefilter, batch, weight)
                batch, weight, size = [], 0, 0
    # The others are only searched for the libraries that they import.
    batch += [path for path in prefilter.candidates if path not in sizes]
    if batch:
        yield Work(prefilter, batch, weight)


def _run_all(
    batches: list[Work], configured: Configured, jobs: int, progress: Progress | None
) -> list[Outcome]:
    is_small = sum(work.weight for work in batches) < _WORTH_SHARING
    order = sorted(range(len(batches)), key=lambda index: -batches[index].weight)
    tasks = [partial(_run, batches[index], configured) for index in order]
    outcomes = shared_out(tasks, 1 if is_small else min(jobs, _MAX_WORKERS), progress)
    by_index = dict(zip(order, outcomes, strict=True))
    return [by_index[index] for index in sorted(by_index)]


def _run(work: Work, configured: Configured) -> Outcome:
    prefilter, paths, _ = work
    memory.make_room(prefilter.index.tree)
    ev = ExpressionEvaluator(Modules(prefilter.index))
    outcome = on_roomy_stack(partial(Batch(ev, prefilter, configured).run, sorted(paths)))
    note_imports(ev, prefilter.rules, sorted(paths), outcome)
    outcome.diagnostics += ev.modules.diagnostics()
    memory.discard(ev.modules.parsed_bytes())
    outcome.note_promoted(prefilter.index)
    return outcome
