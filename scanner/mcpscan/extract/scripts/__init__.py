"""Evidence from shell code: the servers that it adds to a host, or writes into a host's config."""

from mcpscan.model.extraction import Extraction
from mcpscan.tree.base import Tree


def add_scripts(tree: Tree, configs: Extraction) -> None:
    """Adds to what the config files gave, and repeats none of it."""
    if tree.paths:
        from mcpscan.extract.scripts.files import script_files

        if files := list(script_files(tree, configs)):
            from mcpscan.extract.scripts.reading import read_scripts

            read_scripts(tree, files, configs)
