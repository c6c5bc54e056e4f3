"""One language's files and the imports between them, from their bytes alone.

A search here may name a file that turns out not to matter. It never leaves out one that does.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from mcpscan.index.codebase import Codebase
from mcpscan.index.projects import Projects
from mcpscan.index.words import Words
from mcpscan.languages.imports import Libraries, LocalModule
from mcpscan.languages.language import Language
from mcpscan.tree.layout import is_test
from mcpscan.tree.sources import has_word

# An importing file, and the import as it is written there.
_Importers = dict[str, list[tuple[str, str]]]


class ProgramIndex:
    def __init__(self, codebase: Codebase, language: Language, libraries: Libraries) -> None:
        self.language, self.tree, self.sources = language, codebase.tree, codebase.sources
        self.paths = codebase.files.get(language, [])
        self.imports = language.imports(self.sources, libraries)
        self.is_library, self.codebase = libraries.is_library, codebase
        self._written: dict[str, list[str]] = {}
        self._resolved: dict[tuple[str, str], LocalModule | None] = {}
        self._filed: dict[tuple[str, bool], _Importers] = {}
        self._importers: dict[tuple[str, bool], list[str]] = {}
        self._users: dict[tuple[str, bool, str], list[str]] = {}
        self._tests: dict[str, bool] = {}
        self._passes_on: dict[str, bool] = {}
        self._words: dict[tuple[str, bool], Words] = {}

    @cached_property
    def projects(self) -> Projects:
        return Projects(self.imports, self.paths)

    def holds(self, path: str, word: str) -> bool:
        return self.sources.ask(path, has_word, word)

    def passes_everything_on(self, path: str) -> bool:
        if path not in self._passes_on:
            self._passes_on[path] = self.sources.ask(path, self.imports.passes_everything_on)
        return self._passes_on[path]

    def files_holding(self, word: str, projects: Iterable[str], tests: bool) -> list[str]:
        """With `tests`, those that are named as tests count too."""
        return sorted(p for part in self.words(projects, tests) for p in part.files_holding(word))

    def words(self, projects: Iterable[str], tests: bool) -> Iterator[Words]:
        for key in ((project, named) for project in projects for named in {False, tests}):
            if key not in self._words:
                self._words[key] = Words(self.sources, self._files(*key))
            yield self._words[key]

    def written_imports(self, path: str) -> list[str]:
        if path not in self._written:
            found = dict.fromkeys(
                self.sources.ask(path, lambda data: list(self.imports.search(data)))
            )
            self._written[path] = [sys.intern(name.decode("utf-8", "replace")) for name in found]
            self._written[path] += filter(None, self.imports.implied(path))
        return self._written[path]

    def resolve(self, written: str, importer: str) -> LocalModule | None:
        key = written, importer.rpartition("/")[0]
        if key not in self._resolved:
            self._resolved[key] = self.imports.resolve(written, importer)
        found = self._resolved[key]
        # A file named like the library that it imports does not import itself.
        return None if found and found.unit == importer and written[:1] != "." else found

    def unit_of(self, path: str) -> str:
        return self.imports.unit_of(path)

    def files_of(self, unit: str | None, tests: bool = False) -> list[str]:
        """A file that is its own unit is always given."""
        files = self._units.get(unit, []) if unit is not None else []
        return files if tests or files == [unit] else [p for p in files if not _is_named_test(p)]

    def siblings(self, path: str) -> list[str]:
        """The other files whose top-level names a file sees with no import."""
        unit = self.unit_of(path)
        return [] if unit == path else [p for p in self.files_of(unit, is_test(path)) if p != path]

    def importers_of(self, unit: str, tests: bool) -> list[str]:
        """What a test passes to other code is not what the product does, so `tests` is a choice."""
        if (unit, tests) not in self._importers:
            found = self._importing(unit, named_tests=False)
            self._importers[unit, tests] = (
                [*found, *self._importing(unit, named_tests=True)]
                if tests
                else [path for path in found if not self.is_test(path)]
            )
        return self._importers[unit, tests]

    def users_of(self, path: str, name: str) -> list[str]:
        """The other files that may use a top-level name of this one, through any re-exports."""
        start, tests = self.unit_of(path), self.is_test(path)
        if (start, tests, name) not in self._users:
            found = [other for other in self.files_of(start, tests) if self.holds(other, name)]
            units, seen = [start], {start}
            for importer in (other for unit in units for other in self.importers_of(unit, tests)):
                is_user = self.holds(importer, name)
                found += [importer] * is_user
                if (unit := self.unit_of(importer)) not in seen and (
                    is_user or self.passes_everything_on(importer)
                ):
                    seen.add(unit)
                    units.append(unit)
            self._users[start, tests, name] = sorted(set(found))
        return [other for other in self._users[start, tests, name] if other != path]

    def is_test(self, path: str) -> bool:
        """A file that looks like a test is none if the product imports it."""
        if path not in self._tests:
            self._tests[path] = is_test(path)
            if self._tests[path] and (self.unit_of(path) == path or not _is_named_test(path)):
                importers = self._importing(self.unit_of(path), named_tests=False)
                self._tests[path] = all(map(self.is_test, importers))
        return self._tests[path]

    def _importing(self, unit: str, named_tests: bool) -> list[str]:
        keys = list(self.imports.keys_of_unit(unit))
        home = self.tree.project_of(self._units.get(unit, [unit])[0])
        found = {
            importer
            for project in self.projects.dependents(home)
            for key in keys
            for importer, written in self._imports_by_key(project, named_tests).get(key, ())
            if (source := self.resolve(written, importer)) and source.unit == unit
        }
        return sorted(path for path in found if self.unit_of(path) != unit)

    def _imports_by_key(self, project: str, named_tests: bool) -> _Importers:
        if (project, named_tests) not in self._filed:
            filed = self._filed[project, named_tests] = {}
            for path in self._files(project, named_tests):
                for written in self.written_imports(path):
                    if (key := self.imports.key_of_import(written, path)) is not None:
                        filed.setdefault(key, []).append((path, written))
        return self._filed[project, named_tests]

    def _files(self, project: str, named_tests: bool) -> list[str]:
        files = self.projects.files.get(project, ())
        return [path for path in files if _is_named_test(path) == named_tests]

    @cached_property
    def _units(self) -> dict[str, list[str]]:
        units: dict[str, list[str]] = {}
        for path in self.paths:
            units.setdefault(self.unit_of(path), []).append(path)
        return units


@lru_cache(maxsize=65_536)
def _is_named_test(path: str) -> bool:
    return is_test(path.rpartition("/")[2])
