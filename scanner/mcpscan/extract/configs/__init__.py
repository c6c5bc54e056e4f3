"""Evidence from config files: the dialects of rules/hosts/, applied to a tree."""

from contextlib import suppress

from mcpscan.documents import syntax_of
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.extraction import Extraction
from mcpscan.tree.base import Tree

__all__ = ["extract_configs", "extract_embedded"]


def extract_configs(tree: Tree) -> Extraction:
    extraction = Extraction()
    paths = [path for path in tree.paths if syntax_of(path)]
    # Each import waits until it is needed: most of a small scan's time is start-up.
    if paths:
        from mcpscan.extract.configs.files import read_files

        if configs := read_files(tree, paths, extraction):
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
