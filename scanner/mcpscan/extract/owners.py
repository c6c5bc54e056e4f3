"""Who answers for a file, by the repository's CODEOWNERS."""

from collections.abc import Iterable
from typing import NamedTuple

from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.model.errors import McpscanError
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.records import Ownership
from mcpscan.tree.base import MEGABYTE, Tree
from mcpscan.tree.decoding import to_text
from mcpscan.tree.listing import PathTest, path_matcher

# GitHub takes the first of these that exists. The last is GitLab's.
_FILES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
_MAX_SIZE = 3 * MEGABYTE
_WORD = lazy_pattern(r"(?:\\.|\S)+")
_COMMENT = lazy_pattern(r"(?:^|\s)#.*")
_OWNER = lazy_pattern(r"[\w.+-]*@@?[\w./-]+")
_GITLAB_SECTION = lazy_pattern(r"\^?\[[^\]]+\](?:\[[0-9]+\])?(?=\s|$)")


class _Rule(NamedTuple):
    section: int
    covers: PathTest
    owners: tuple[str, ...]


def owners_of(tree: Tree, paths: Iterable[str]) -> tuple[list[Ownership], list[Diagnostic]]:
    file, paths = next(filter(tree.has_file, _FILES), None), sorted(set(paths))
    if file is None or not paths:
        return [], []
    try:
        rules, problems = _rules(file, to_text(tree.read(file, _MAX_SIZE)))
    except Unreadable as error:
        return [], [Diagnostic("invalid-entry", file, None, error.message)]
    found = []
    for path in paths:
        # In each section, the last rule that covers the path decides.
        chosen = {rule.section: rule.owners for rule in rules if rule.covers(path)}
        if owners := tuple(dict.fromkeys(name for names in chosen.values() for name in names)):
            found.append(Ownership(path, owners))
    return found, problems


def _rules(file: str, text: str) -> tuple[list[_Rule], list[Diagnostic]]:
    rules, problems = [], []
    section, defaults = 0, _owners([])
    for number, written in enumerate(text.split("\n"), 1):
        line = _COMMENT.sub("", written).strip()
        if heading := _GITLAB_SECTION.match(line):
            section, defaults = number, _owners(line[heading.end() :].split())
        elif line:
            pattern, *words = _WORD.findall(line)
            try:
                rules.append(_Rule(section, _matcher(pattern), _owners(words) or defaults))
            except McpscanError as error:
                problems.append(Diagnostic("invalid-entry", file, number, str(error)))
    return rules, problems


def _owners(words: list[str]) -> tuple[str, ...]:
    from mcpscan.identity.seal import seal_name

    return tuple(seal_name(word) for word in words if _OWNER.fullmatch(word))


def _matcher(pattern: str) -> PathTest:
    """As in .gitignore, except that `docs/*` leaves out the folders in `docs`."""
    if pattern.endswith("/*") and "**" not in pattern:
        matches, depth = path_matcher([pattern]), pattern.lstrip("/").count("/")
        return lambda path: path.count("/") == depth and matches(path)
    return path_matcher([pattern])
