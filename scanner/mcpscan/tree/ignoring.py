"""Patterns as in .gitignore: those of a tree's ignore files, and those of the settings.

pathspec reads each pattern, and RE2 matches all of them at once. Python's own `re` would take a
pass for each pattern, and years for one such as `*a*a*a…b`.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.patterns import lazy_pattern

IGNORE_FILES = (".gitignore", ".ignore")
IGNORE_FILE_LIMIT = 1 << 20
_MAX_MATCHER_BYTES = 64 << 20
# pathspec shortens a pattern that ends so into one that matches only a path's start.
_FINAL_STARS = lazy_pattern(r"(^!?|/)(\*\*?)(/? *)$")
# The line that ignores a built Go program also matches the folder of its source. Git goes on
# tracking that, but an exported tree has no index to say so.
_GO_PROGRAM = lazy_pattern(r"(?:^|/)cmd/[^/]+/main\.go$")


class IgnorePatterns:
    """Raises ValueError if there are too many, and with `strict` for one that is not valid."""

    def __init__(self, lines: Iterable[str], *, strict: bool = False) -> None:
        import re2  # type: ignore[import-untyped]
        from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

        options = re2.Options()
        options.log_errors, options.dot_nl, options.max_mem = False, True, _MAX_MATCHER_BYTES
        self._set = re2.Set.FullMatchSet(options)
        self._ignores: list[bool] = []
        try:
            for line in lines:
                with suppress(*(() if strict else (ValueError, re2.error))):
                    regex, ignores = GitIgnoreSpecPattern.pattern_to_regex(_spelt_out(line))
                    if ignores is not None:
                        self._set.Add(regex)
                        self._ignores.append(ignores)
            self._set.Compile()
        except re2.error:
            raise ValueError from None

    def verdict(self, path: str) -> bool | None:
        """Whether the last pattern to match the path itself ignores it. A folder ends in `/`."""
        matched = self._set.Match(path.encode("utf-8", "replace"))
        return self._ignores[max(matched)] if matched else None


def _spelt_out(line: str) -> str:
    return _FINAL_STARS.sub(lambda end: f"{end[1]}{'**/' * (end[2] == '**')}?*{end[3]}", line)


def ignored_paths(
    ignore_files: Mapping[str, str], folders: Sequence[str], files: Sequence[str]
) -> tuple[set[str], list[Diagnostic]]:
    """`ignore_files` maps paths to their text. `folders` has each parent before its children."""
    own, problems = _patterns_by_folder(ignore_files)
    # For each folder that is not ignored: the patterns that apply in it, the nearest first.
    in_force = {"": own[""]}
    ignored: set[str] = set()
    programs = {path.rpartition("/")[0] for path in files if _GO_PROGRAM.search(path)}
    for paths, ending in ((folders, "/"), (files, "")) if ignore_files else ():
        for path in paths:
            above = in_force.get(path.rpartition("/")[0])
            if above is None or (path not in programs and _is_ignored(path + ending, above)):
                ignored.add(path)
            elif ending:
                in_force[path] = own[path] + above
    return ignored, problems


def _patterns_by_folder(
    ignore_files: Mapping[str, str],
) -> tuple[dict[str, list[tuple[int, IgnorePatterns]]], list[Diagnostic]]:
    """Each file's patterns come with the length of the prefix that they leave out of a path."""
    found: dict[str, list[tuple[int, IgnorePatterns]]] = defaultdict(list)
    problems = []
    # .ignore outranks .gitignore.
    for path in sorted(ignore_files, reverse=True):
        folder, slash, _ = path.rpartition("/")
        try:
            found[folder].append(
                (len(folder + slash), IgnorePatterns(ignore_files[path].split("\n")))
            )
        except ValueError:
            message = "it has too many patterns to apply, so what it covers was scanned too"
            problems.append(Diagnostic("unused-ignore-file", path, None, message))
    return found, problems


def _is_ignored(path: str, nearest_first: list[tuple[int, IgnorePatterns]]) -> bool:
    for prefix_length, patterns in nearest_first:
        if (verdict := patterns.verdict(path[prefix_length:])) is not None:
            return verdict
    return False
