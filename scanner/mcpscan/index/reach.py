"""Where an object can get to, from the files that make it."""

from collections.abc import Iterable
from functools import cached_property

from mcpscan.index.program import ProgramIndex
from mcpscan.index.words import Words, WordSet


class Reach:
    """It can be imported by the files' *dependents*, through any number of imports. Those can hand
    it to anything that they import, which together with them is the *program*.

    What a test makes is followed to its dependents only.
    """

    def __init__(self, index: ProgramIndex, homes: Iterable[str]) -> None:
        self._index, self._homes = index, dict.fromkeys(sorted(homes))
        self._meets: dict[str, bool] = {}

    def has_dependent(self, unit: str) -> bool:
        return unit in self.units or unit in self.test_units

    def dependents_holding(self, word: str) -> list[str]:
        """The homes are among them."""
        index = self._index
        return [path for path in self._dependent_files if index.holds(path, word)]

    def seek(self, wanted: WordSet) -> None:
        """Makes `program_holding` quick for these words."""
        for words in (self._words_of_tests, *self._index.words(self._projects, tests=False)):
            words.seek(wanted)

    def program_holding(self, word: str) -> list[str]:
        index = self._index
        in_tests = self._words_of_tests.files_holding(word)
        in_product = (
            path
            for path in index.files_holding(word, self._projects, tests=False)
            if not index.is_test(path) and self._is_in_program(index.unit_of(path))
        )
        return sorted({*in_tests, *in_product})

    @cached_property
    def units(self) -> dict[str, None]:
        """The dependents of the homes that are not tests."""
        return self._upwards(tests=False)

    @cached_property
    def test_units(self) -> dict[str, None]:
        return self._upwards(tests=True)

    def _upwards(self, tests: bool) -> dict[str, None]:
        index = self._index
        found = {index.unit_of(p): None for p in self._homes if index.is_test(p) == tests}
        pending = list(found)
        for unit in pending:
            for importer in map(index.unit_of, index.importers_of(unit, tests)):
                if importer not in found:
                    found[importer] = None
                    pending.append(importer)
        return found

    @cached_property
    def _words_of_tests(self) -> Words:
        index = self._index
        files = (path for unit in self.test_units for path in index.files_of(unit, tests=True))
        return Words(index.sources, list(filter(index.is_test, files)))

    @cached_property
    def _dependent_files(self) -> list[str]:
        groups = ((self.units, False), (self.test_units, True))
        files = self._index.files_of
        return sorted({p for units, tests in groups for unit in units for p in files(unit, tests)})

    @cached_property
    def _projects(self) -> list[str]:
        index = self._index
        files = (path for unit in self.units for path in index.files_of(unit)[:1])
        return index.projects.with_dependencies(map(index.tree.project_of, files))

    def _is_in_program(self, start: str) -> bool:
        """Whether some dependent imports the unit, directly or not."""
        if start not in self._meets:
            pending, seen = [start], {start}
            for unit in pending:
                if unit in self.units or self._meets.get(unit):
                    self._meets[start] = True
                    return True
                if unit not in self._meets:
                    fresh = {
                        *map(self._index.unit_of, self._index.importers_of(unit, False))
                    } - seen
                    seen |= fresh
                    pending += fresh
            self._meets |= dict.fromkeys(seen, False)
        return self._meets[start]


def connected_groups(index: ProgramIndex, paths: Iterable[str]) -> list[list[str]]:
    """The files, with those together that have a dependent in common. Tests stay apart."""
    groups: dict[str, list[str]] = {}
    # For each unit that has been met, a file whose dependent it is. For each file, its leader.
    met_from: dict[str, str] = {}
    leaders: dict[str, str] = {}

    def leader(path: str) -> str:
        while leaders[path] != path:
            leaders[path] = leaders[leaders[path]]
            path = leaders[path]
        return path

    for path in paths:
        leaders[path] = path
        pending = [] if index.is_test(path) else [index.unit_of(path)]
        for unit in pending:
            if unit in met_from:
                first, second = sorted((leader(met_from[unit]), leader(path)))
                leaders[second] = first
            else:
                met_from[unit] = path
                pending += map(index.unit_of, index.importers_of(unit, tests=False))
    for path in leaders:
        groups.setdefault(leader(path), []).append(path)
    return list(groups.values())
