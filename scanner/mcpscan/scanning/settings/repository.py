"""Reads mcpscan.toml or [tool.mcpscan]. They can narrow and judge a scan, and nothing else."""

import re
from pathlib import Path

from mcpscan.documents import LinedDict
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.errors import McpscanError
from mcpscan.scanning.settings.choices import (
    SCAN_METHODS,
    NamedFile,
    Settings,
    method_names,
)
from mcpscan.scanning.settings.sources import FolderSource, Source, TreeSource, parse_settings
from mcpscan.tree.base import Tree
from mcpscan.tree.decoding import widened
from mcpscan.tree.layout import join_inside

OWN_FILE = "mcpscan.toml"
_PYPROJECT = "pyproject.toml"
_FLAGS_ONLY = ("output", "format", "base", "baseline", "jobs", "verbose", "quiet")
_LOOKUP_FLAGS = ("online", "advisories")
_LIVE_FLAGS = ("runtime", "pid", "log", "watch", "desktop-fallback")
_OUR_TABLE = re.compile(rb"^[ \t]*\[+[ \t]*tool[ \t]*\.[ \t]*[\"']?mcpscan\b", re.MULTILINE)


def settings_of_folder(root: Path) -> Settings:
    return _settings_in(FolderSource(root))


def settings_of_tree(tree: Tree) -> Settings:
    return _settings_in(TreeSource(tree))


def settings_of_file(path: str) -> Settings:
    """A file of the user's own, in the form of mcpscan.toml. Its paths start from its folder."""
    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise McpscanError(f"{path}: {error.strerror}") from None
    return _from_table(parse_settings(data, path), path, FolderSource(Path(path).parent))


def _settings_in(source: Source) -> Settings:
    try:
        data = source.read(OWN_FILE)
    except Unreadable as error:
        raise McpscanError(f"{OWN_FILE}: {error.message}") from None
    if data is not None:
        return _from_table(parse_settings(data, OWN_FILE), OWN_FILE, source)
    table = _pyproject_table(source)
    return Settings() if table is None else _from_table(table, _PYPROJECT, source)


def _pyproject_table(source: Source) -> object:
    """A fault in a pyproject.toml that holds no settings is left for the scan to report."""
    try:
        data = widened(source.read(_PYPROJECT) or b"")
    except Unreadable:
        return None
    if b"mcpscan" not in data:
        return None
    try:
        tools = parse_settings(data, _PYPROJECT).get("tool")
    except McpscanError:
        if _OUR_TABLE.search(data):
            raise
        return None
    return tools.get("mcpscan") if isinstance(tools, dict) else None


def _from_table(table: object, name: str, source: Source) -> Settings:
    from mcpscan.documents.validation import check
    from mcpscan.scanning.settings.formats import GATE_KEYS, SETTINGS

    if not isinstance(table, LinedDict):
        raise McpscanError(f"{name}: tool.mcpscan must be a table")
    values = table.with_dashed_keys()
    for key in (key for key in values if key in _FLAGS_ONLY + _LOOKUP_FLAGS + _LIVE_FLAGS):
        line = values.key_lines[key]
        raise McpscanError(f"{name}:{line}: {key} can be set only on the command line")
    if "methods" in values:
        values["methods"] = method_names(values["methods"])
    check(values, SETTINGS, "tool.mcpscan" if name == _PYPROJECT else "the file", name)

    def listed(key: str) -> tuple[str, ...]:
        written = values.get(key, ())
        return (written,) if isinstance(written, str) else tuple(written)

    def files(key: str) -> tuple[NamedFile, ...]:
        return _files(listed(key), f"{name}:{values.key_lines.get(key)}: {key}", source)

    return Settings(
        methods=tuple(method for method in SCAN_METHODS if method in listed("methods")) or None,
        min_confidence=values.get("min-confidence"),
        exclude=listed("exclude"),
        rule_files=files("rules"),
        policy_files=files("policy"),
        fail_on=values.get("fail-on"),
        strict=values.get("strict", False),
        source=name,
        gate={key: values[key] for key in GATE_KEYS if key in values},
    )


def _files(written: tuple[str, ...], what: str, source: Source) -> tuple[NamedFile, ...]:
    from mcpscan.identity.seal import seal_name

    files = []
    for entry in written:
        where, path = f"{what}: {seal_name(entry)}", join_inside("", entry)
        if path is None:
            raise McpscanError(f"{where}: the path must stay inside the scanned folder")
        try:
            found = [(name, source.read(name)) for name in source.yaml_under(path) or [path]]
        except Unreadable as error:
            raise McpscanError(f"{where}: {error.message}") from None
        for name, content in found:
            if content is None:
                raise McpscanError(f"{where}: no such file, or folder of YAML files")
            files.append((name, content))
    return tuple(files)
