"""One project's code in one language, and the searches that the server side makes in it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from mcpscan.evaluate import running
from mcpscan.evaluate.limits import OverLimit
from mcpscan.evaluate.questions import Questions
from mcpscan.evaluate.values import (
    Closure,
)
from mcpscan.extract.servers.evaluating import FocusedEvaluator
from mcpscan.index.modules import Modules
from mcpscan.index.reach import Reach
from mcpscan.languages import ir
from mcpscan.languages.module import Module
from mcpscan.model.records import Place
from mcpscan.rulebook.effects import Packages, effect_rules
from mcpscan.rulebook.server_rules import server_rules
from mcpscan.tree.sources import word_offsets

T = TypeVar("T")
MAX_CALLEE_STEPS = 4_000
# For a value that is most likely plain data, such as the receiver of `get`.
MAX_DATA_STEPS = 400
_WHOLE_WORD = re.compile(r"\w+(?![\w*])")
_COPIED = re.compile(r"(?:^|/)(?:third[_-]party|vendor(?:ed)?)/|[.-](?:bundle|min)\.[cm]?js$")


class Project:
    def __init__(self, modules: Modules, folder: str, homes: Iterable[str]) -> None:
        """`homes` are the files that may build a server or an agent."""
        self.modules, self.index, self.folder = modules, modules.index, folder
        self.ev = FocusedEvaluator(modules)
        language = self.index.language.name
        self.rules, self.effects = server_rules(language), effect_rules(language)
        self.questions = Questions(self.ev)
        # Taken by all bounded questions so far.
        self.steps = 0
        self._reach = Reach(self.index, homes)
        self._holding: dict[str, list[str]] = {}
        self._imported: dict[str, set[str]] = {}
        self._methods: dict[tuple[str, str | None], list[Closure]] = {}
        self._getters: dict[str, list[Closure]] = {}

    def bounded(self, question: Callable[[], T], steps: int = MAX_CALLEE_STEPS) -> T | None:
        """None if it takes more steps."""
        self.ev.begin_question()
        try:
            return self.ev.within(steps, question)
        except (OverLimit, RecursionError):
            return None
        finally:
            self.steps += self.ev.steps
            self.ev.begin_question()

    def answered(self, place: Place, question: Callable[[], object]) -> bool:
        return self.questions.ask(place, question, about="code was")

    def files_holding(self, word: str) -> list[str]:
        """Those of the program, and those that it may load by name because they use an SDK."""
        if word not in self._holding:
            nearby = self.index.files_holding(word, [self.folder], tests=False)
            typed = (p for p in nearby if self.uses_sdk(p) and not self.index.is_test(p))
            self._holding[word] = sorted({*self._reach.program_holding(word), *typed})
        return self._holding[word]

    def may_use(self, packages: Packages) -> bool:
        """False if no file that could hand a name of theirs to this project spells one of them."""
        projects = self.index.projects
        connected = projects.with_dependencies(projects.dependents(self.folder))
        words = (max(_WHOLE_WORD.findall(name), key=len, default="") for name in packages.names)
        return any(not word or self.index.files_holding(word, connected, False) for word in words)

    def importing(self, word: str) -> list[str]:
        """The homes, and the files that import them, which hold the word."""
        return self._reach.dependents_holding(word)

    def libraries_in(self, path: str) -> list[str]:
        return [name.removeprefix("node:") for name in self.index.written_imports(path)]

    def uses_sdk(self, path: str) -> bool:
        return any(map(self.rules.server_packages.hold, self.libraries_in(path)))

    def imported_from(self, start: str) -> Iterator[list[str]]:
        """A file's unit, then the files that it imports, then theirs, and so on."""
        index = self.index
        units = [index.unit_of(start)]
        seen = set(units)
        while units:
            paths = [path for unit in units for path in index.files_of(unit)]
            yield paths
            units = sorted(set[str]().union(*map(self._units_imported_by, paths)) - seen)
            seen.update(units)

    def _units_imported_by(self, path: str) -> set[str]:
        if path not in self._imported:
            found = (self.index.resolve(name, path) for name in self.index.written_imports(path))
            # The unit of a Go package at the root is the empty name.
            self._imported[path] = {s.unit for s in found if s and s.unit is not None}
        return self._imported[path]

    def is_unused(self, scope: ir.Scope) -> bool:
        """Whether code is in a plain function that nothing names."""
        function = next((s for s in scope.outwards() if s.parent is s.module.scope), None)
        if function is None or function.owner or function.decorators or not function.name:
            return False
        if function.name not in function.module.scope.bindings or not function.name.isidentifier():
            return False
        return self.is_named_once(function.name, function.module)

    def is_named_once(self, name: str, home: Module) -> bool:
        """Whether a top-level name stands only where it is declared."""
        if ir.DEFAULT_EXPORT in home.scope.bindings:
            return False
        paths = self.index.files_holding(name, self.index.projects.dependents(self.folder), False)
        read = self.index.sources.searchable
        return sum(1 for path in paths for _ in word_offsets(read(path), name)) < 2

    def methods_named(self, name: str, caller: str) -> list[Closure]:
        """A copy of a library has methods of every name, so it counts only for its own calls."""
        key = name, caller if _COPIED.search(caller) else None
        if key not in self._methods:
            paths = self._reach.program_holding(name)
            own = (path for path in paths if path == caller or not _COPIED.search(path))
            self._methods[key] = self._methods_in(own, name)
        return self._methods[key]

    def getters_named(self, name: str) -> list[Closure]:
        if name not in self._getters:
            start = self.effects.getter_start
            declares = re.compile(
                start.encode() + re.escape(name.encode("utf-8", "replace")) + rb"\("
            )
            holding = self._reach.program_holding(name) if start else ()
            paths = (p for p in holding if self.index.sources.ask(p, _matches, declares))
            methods = self._methods_in(paths, name)
            self._getters[name] = [m for m in methods if m.scope.style == "property"]
        return self._getters[name]

    def _methods_in(self, paths: Iterable[str], name: str) -> list[Closure]:
        return list(map(self._method, self.modules.methods_named(paths, name)))

    def _method(self, function: ir.Scope) -> Closure:
        """Of some instance of its class."""
        frame = running.summary_frame(self.ev, function)
        assert frame.parent is not None
        return Closure(function, frame.parent, frame.this)


def _matches(data: bytes, pattern: re.Pattern[bytes]) -> bool:
    return pattern.search(data) is not None


def is_made_up(name: str | None) -> bool:
    """Whether a method is one that the lowering calls, as for a comprehension."""
    return name is not None and name.startswith("<") and name != ir.CONSTRUCTOR
