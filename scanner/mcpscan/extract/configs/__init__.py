"""Evidence from config files: the dialects of rules/hosts/, applied to a tree."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache

from mcpscan.documents import syntax_of
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.extraction import Extraction
from mcpscan.model.records import Place
from mcpscan.tree.base import Tree

__all__ = ["extract_configs", "extract_embedded", "settings_reader"]


def extract_configs(tree: Tree, rule_files: Sequence[tuple[str, bytes]] = ()) -> Extraction:
    """Raises McpscanError for a mistake in a dialect of `rule_files`."""
    extraction, index = Extraction(), None
    # Each import waits until it is needed: most of a small scan's time is start-up.
    if rule_files:
        from mcpscan.extract.configs.user_dialects import index_with

        index = index_with(rule_files)
    paths = [path for path in tree.paths if syntax_of(path) or (index and index.known(path))]
    if paths:
        from mcpscan.extract.configs.files import read_files

        if configs := read_files(tree, paths, extraction, index):
            from mcpscan.extract.configs.linking import link

            link(tree, configs, extraction)
    return extraction


def extract_embedded(tree: Tree, path: str, text: str, first_line: int) -> Extraction:
    """A JSON or YAML document that code holds in a string. Other text yields nothing."""
    from mcpscan.extract.configs.linking import link
    from mcpscan.extract.configs.written import read_text

    extraction = Extraction()
    with suppress(Unreadable):
        link(tree, read_text(text, path, first_line), extraction)
    return extraction


def settings_reader(tree: Tree) -> Callable[[str, str], list[tuple[object, Place]]]:
    """For code that reads a Spring, Quarkus or .NET setting. Nothing is loaded until some does."""

    @cache
    def reader() -> Callable[[str, str], list[tuple[object, Place]]]:
        from mcpscan.extract.configs.properties import ProjectSettings

        return ProjectSettings(tree).values

    return lambda name, user: reader()(name, user)
