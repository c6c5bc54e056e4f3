"""Reads mcpscan.toml or [tool.mcpscan]. They can narrow and judge a scan, and nothing else."""

import re
from pathlib import Path
from typing import Any

from mcpscan.identity.seal import seal_name
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.errors import McpscanError
from mcpscan.scanning.settings.choices import (
    NamedFile,
    Settings,
    checked_confidence,
    checked_methods,
    checked_severity,
)
from mcpscan.scanning.settings.sources import FolderSource, Source, TreeSource
from mcpscan.tree.base import Tree
from mcpscan.tree.decoding import to_text, widened
from mcpscan.tree.layout import join_inside

OWN_FILE = "mcpscan.toml"
_PYPROJECT = "pyproject.toml"
_SCAN_KEYS = ("methods", "min-confidence", "exclude", "rules", "policy", "fail-on", "strict")
_GATE_KEYS = ("allow", "suppress")
_FLAGS_ONLY = ("output", "format", "base", "baseline", "jobs", "verbose", "quiet")
_LIVE_FLAGS = ("runtime", "pid", "log", "watch", "desktop-fallback")
_OUR_TABLE = re.compile(rb"^[ \t]*\[+[ \t]*tool[ \t]*\.[ \t]*[\"']?mcpscan\b", re.MULTILINE)


def settings_of_folder(root: Path) -> Settings:
    return _settings_in(FolderSource(root))


def settings_of_tree(tree: Tree) -> Settings:
    return _settings_in(TreeSource(tree))


def _settings_in(source: Source) -> Settings:
    try:
        data = source.read(OWN_FILE)
    except Unreadable as error:
        raise McpscanError(f"{OWN_FILE}: {error.message}") from None
    if data is not None:
        return _from_table(_parsed(data, OWN_FILE), OWN_FILE, source)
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
        tools = _parsed(data, _PYPROJECT).get("tool")
    except McpscanError:
        if _OUR_TABLE.search(data):
            raise
        return None
    return tools.get("mcpscan") if isinstance(tools, dict) else None


def _parsed(data: bytes, name: str) -> dict[str, Any]:
    import tomli

    try:
        return tomli.loads(to_text(data))
    except tomli.TOMLDecodeError as error:
        raise McpscanError(f"{name}:{error.lineno}: not valid TOML") from None
    except (RecursionError, ValueError):
        raise McpscanError(f"{name}: not valid TOML") from None


def _from_table(table: object, name: str, source: Source) -> Settings:
    if not isinstance(table, dict):
        raise McpscanError(f"{name}: tool.mcpscan must be a table")
    values = {key.replace("_", "-"): value for key, value in table.items()}
    for key in values:
        if key not in _SCAN_KEYS + _GATE_KEYS:
            raise McpscanError(f"{name}: {_why_refused(key)}")
    if not isinstance(values.get("strict", False), bool):
        raise McpscanError(f"{name}: strict takes true or false")

    def checked(key: str, check: Any) -> Any:
        return check(values[key], f"{name}: {key}") if key in values else None

    return Settings(
        methods=checked("methods", checked_methods),
        min_confidence=checked("min-confidence", checked_confidence),
        exclude=checked("exclude", _strings) or (),
        rule_files=_files(checked("rules", _strings) or (), f"{name}: rules", source),
        policy_files=_files(checked("policy", _strings) or (), f"{name}: policy", source),
        fail_on=checked("fail-on", checked_severity),
        strict=values.get("strict", False),
        source=name,
        gate={key: values[key] for key in _GATE_KEYS if key in values},
    )


def _why_refused(key: str) -> str:
    import difflib

    if key in _FLAGS_ONLY + _LIVE_FLAGS:
        return f"{key} can be set only on the command line"
    known = _SCAN_KEYS + _GATE_KEYS
    close = difflib.get_close_matches(key[:40], known, n=1)
    hint = f"did you mean {close[0]}?" if close else f"the keys are {', '.join(known)}"
    return f"unknown key '{seal_name(key)}'; {hint}"


def _strings(value: object, what: str) -> tuple[str, ...]:
    items: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) and item and "\0" not in item for item in items):
        raise McpscanError(f"{what} takes a list of strings")
    return tuple(items)


def _files(written: tuple[str, ...], what: str, source: Source) -> tuple[NamedFile, ...]:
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
