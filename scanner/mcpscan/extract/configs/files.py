"""Chooses a tree's config files and the dialects to read each in."""

import posixpath
from collections.abc import Iterable
from functools import cache

from mcpscan.documents import (
    MAX_BYTES,
    front_matter,
    parse_documents,
    syntax_of,
    without_example_suffix,
)
from mcpscan.extract.configs.budget import check_size
from mcpscan.extract.configs.clues import Clues
from mcpscan.extract.configs.found import Config, Source
from mcpscan.extract.configs.mentions import Settings
from mcpscan.extract.configs.reading import read_documents
from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.model.extraction import Extraction
from mcpscan.model.records import Place
from mcpscan.rulebook.dialects import Dialect
from mcpscan.rulebook.globs import folder_before
from mcpscan.rulebook.hosts import dialects, known_dialect
from mcpscan.tree.base import Tree
from mcpscan.tree.decoding import to_text, widened
from mcpscan.tree.layout import join_inside

_Reading = tuple[Dialect, Source]


def read_files(tree: Tree, paths: Iterable[str], extraction: Extraction) -> list[Config]:
    """Diagnostics about whole files, and the count of files parsed, go to `extraction`."""
    files = _Files(tree)
    for path in paths:
        files.read(path)
    for config in [config for configs in files.configs.values() for config in configs]:
        if config.mentions:
            files.read_included(config)
    extraction.diagnostics += files.diagnostics.values()
    if files.configs:
        extraction.files_read["config"] += len(files.configs)
    return [config for configs in files.configs.values() for config in configs]


class _Files:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        # The readings of included files, before they were given to a host.
        self._originals: dict[str, list[Config]] = {}
        self.configs: dict[str, list[Config]] = {}
        self.diagnostics: dict[str, Diagnostic] = {}

    def read(self, path: str, known: _Reading | None = None) -> None:
        name = without_example_suffix(path)
        if known is None and (named := known_dialect(name)):
            known = named[0], Source(path, named[1])
        sniffed = sniffed_readings(name)
        if known is None and not sniffed:
            return
        try:
            self._read(path, known, [(d, source._replace(path=path)) for d, source in sniffed])
        except Unreadable as error:
            self.diagnostics[path] = error.at(path)

    def _read(self, path: str, known: _Reading | None, sniffed: list[_Reading]) -> None:
        data = self._tree.read(path, MAX_BYTES)
        is_prose = syntax_of(path) == "markdown"
        data = front_matter(to_text(data)).encode() if is_prose else data
        clues = Clues(widened(data), is_toml=syntax_of(path) == "toml")
        readings = [reading for reading in sniffed if clues.may_match(reading[0])]
        if known and (not is_prose or clues.may_match(known[0])):
            readings = [known, *[(dialect, known[1]) for dialect, _ in readings]]
        if not readings:
            return
        try:
            check_size(len(data))
            documents = parse_documents(path, data + b"---" if is_prose else data)
        except Unreadable:
            if (known and not is_prose) or any(clues.suggest_servers(d) for d, _ in readings):
                raise
            return
        self.configs[path] = read_documents(documents, readings)
        for config in self.configs[path]:
            if known and config.host.kind == "generic":
                config.host = known[0].host

    def read_included(self, config: Config) -> None:
        """Adds the servers of the files that a config points to."""
        settings = Settings(config.mentions)
        dialect = dialects()[config.dialect.includes_as]
        for path, place in self._included_paths(config).items():
            named = known_dialect(path)
            if named and named[0].host == config.host:
                continue
            if (named is None or named[0].host.kind == "generic") and path not in self._originals:
                # It has no host of its own, so it is read again in this one's dialect.
                self.read(path, (dialect, Source(path, config.source.folder)))
                self._originals[path] = self.configs.get(path, [])
                self.configs[path] = []
            for original in self._originals.setdefault(path, self.configs.get(path, [])[:]):
                included = Config(original.dialect, Source(path, config.source.folder))
                included.host, included.diagnostics = config.host, original.diagnostics
                entries = (entry._replace(trace=(place,)) for entry in original.entries)
                included.entries = list(map(settings.apply, entries))
                self.configs[path].append(included)

    def _included_paths(self, config: Config) -> dict[str, Place]:
        paths = {}
        for mention in config.mentions:
            if mention.effect == "include":
                # What stands before a `}/` is a variable for the folder itself.
                path = join_inside(config.source.folder, mention.name.rpartition("}/")[2])
                if path and path != config.source.path and self._tree.has_file(path):
                    paths[path] = mention.place
        return paths


def sniffed_readings(path: str) -> list[_Reading]:
    readings = []
    for dialect, globs in _sniffers(posixpath.splitext(path)[1].lower()):
        for glob in globs:
            folder = folder_before(glob, path)
            if folder is not None:
                readings.append((dialect, Source(path, folder)))
                break
    return readings


@cache
def _sniffers(suffix: str) -> list[tuple[Dialect, list[str]]]:
    pairs = [(d, [glob for glob in d.sniff if glob.endswith(suffix)]) for d in dialects().values()]
    return [(dialect, globs) for dialect, globs in pairs if globs]
