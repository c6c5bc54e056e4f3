"""Chooses a tree's config files and the dialects to read each in."""

from collections.abc import Iterable

from mcpscan.documents import MAX_BYTES, front_matter, syntax_of, without_example_suffix
from mcpscan.extract.configs.clues import Clues
from mcpscan.extract.configs.found import Config, Entry, Mention, Reading, Source
from mcpscan.extract.configs.mentions import Settings
from mcpscan.extract.configs.parsing import chart_values_path, parse_config
from mcpscan.extract.configs.reading import read_documents
from mcpscan.extract.configs.shape_clues import nearest_names
from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.model.extraction import Extraction
from mcpscan.model.records import Place
from mcpscan.model.text import fill_holes, has_hole
from mcpscan.rulebook.dialects import Dialect
from mcpscan.rulebook.hosts import DialectIndex, builtin_index
from mcpscan.tree.base import Tree
from mcpscan.tree.decoding import to_text, widened
from mcpscan.tree.layout import folders_above, join_inside


def read_files(
    tree: Tree, paths: Iterable[str], extraction: Extraction, index: DialectIndex | None = None
) -> list[Config]:
    """Diagnostics about whole files, and the count of files parsed, go to `extraction`."""
    files = _Files(tree, index or builtin_index())
    for path in paths:
        files.read(path)
    for config in [config for configs in files.configs.values() for config in configs]:
        if config.mentions:
            files.read_included(config)
        files.drop_copies_of_values(config)
    extraction.diagnostics += files.diagnostics.values()
    if files.configs:
        extraction.files_read["config"] += len(files.configs)
    return [config for configs in files.configs.values() for config in configs]


class _Files:
    def __init__(self, tree: Tree, index: DialectIndex) -> None:
        self._tree, self._index = tree, index
        # The readings of included files, before they were given to a host.
        self._originals: dict[str, list[Config]] = {}
        self.configs: dict[str, list[Config]] = {}
        self.diagnostics: dict[str, Diagnostic] = {}

    def read(self, path: str, known: Reading | None = None) -> None:
        name = without_example_suffix(path)
        if known is None and (named := self._index.known(name)):
            known = named[0], Source(path, named[1])
        sniffed = self._index.sniffed(name)
        if known is None and not sniffed:
            return
        try:
            self._read(path, known, sniffed)
        except Unreadable as error:
            self.diagnostics[path] = error.at(path)

    def _read(self, path: str, known: Reading | None, sniffed: list[tuple[Dialect, str]]) -> None:
        data, syntax = self._tree.read(path, MAX_BYTES), syntax_of(path)
        is_prose = syntax == "markdown"
        data = front_matter(to_text(data)).encode() if is_prose else data
        has_profiles = any(dialect.profiles for dialect, _ in sniffed)
        is_dotted = has_profiles or syntax in ("toml", "properties")
        clues = Clues(
            widened(data), self._index, has_dotted_keys=is_dotted, name=nearest_names(path)
        )
        readings = [(d, Source(path, folder)) for d, folder in sniffed if clues.may_match(d)]
        if known and (not is_prose or clues.may_match(known[0])):
            readings = [known, *[(dialect, known[1]) for dialect, _ in readings]]
        if not readings:
            return
        try:
            data = data + b"---" if is_prose else data
            documents = parse_config(self._tree, path, data, has_profiles=has_profiles)
        except Unreadable:
            if (known and not is_prose) or any(clues.suggest_servers(d) for d, _ in readings):
                raise
            return
        self.configs[path] = read_documents(documents, readings, self._index)
        for config in self.configs[path]:
            if known and config.host.kind == "generic":
                config.host = known[0].host

    def drop_copies_of_values(self, config: Config) -> None:
        """A template that loops over the servers of its chart's values adds none of its own."""
        values = self.configs.get(chart_values_path(config.source.path) or "", [])
        if any(found.entries for found in values):
            config.entries = [entry for entry in config.entries if not _is_loop_body(entry)]

    def read_included(self, config: Config) -> None:
        """Adds the servers of the files that a config points to."""
        settings = Settings(config.mentions)
        dialect = self._index.by_id[config.dialect.includes_as]
        for path, place in self._included_paths(config).items():
            named = self._index.known(path)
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
            if mention.effect != "include":
                continue
            if path := self._included_path(config, mention):
                paths[path] = mention.place
            elif mention.expected:
                message = "it names a file of servers that is not in the tree"
                config.diagnostics.append(Diagnostic("unresolved-client", *mention.place, message))
        paths.pop(config.source.path, None)
        return paths

    def _included_path(self, config: Config, mention: Mention) -> str | None:
        folder = config.source.folder
        # A Java program finds a file among its resources, or in the folder where it is started.
        for start in [folder, *(folders_above(folder) if config.dialect.profiles else ())]:
            # What stands before a `}/` is a variable for the folder itself.
            path = join_inside(start, mention.name.rpartition("}/")[2])
            if path and self._tree.has_file(path):
                return path
        return None


def _is_loop_body(entry: Entry) -> bool:
    address = entry.launch.command or entry.launch.url or ""
    return has_hole(entry.launch.name or address) and not fill_holes(address, "")
