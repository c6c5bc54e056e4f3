"""Config files that code loads, lifted into the evaluator's values."""

from __future__ import annotations

import posixpath

from mcpscan.documents import parse_documents
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.values import (
    NO_FRAME,
    UNKNOWN_TEXT,
    Computed,
    FileText,
    Map,
    Seq,
    Value,
    is_hole,
    only,
    text_of,
)
from mcpscan.languages.ir import Const, Pair
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.text import ROOT, fill_holes, has_hole, hole, literal
from mcpscan.tree.base import MEGABYTE, Tree
from mcpscan.tree.decoding import to_text
from mcpscan.tree.layout import folders_above, join_inside

CONFIG_SUFFIXES = (".json", ".jsonc", ".yaml", ".yml", ".toml")
_MAX_BYTES = 16 * MEGABYTE


def find_file(tree: Tree, written: str, reader: str) -> str | None:
    """The committed file that a path in code means, tried from the reader's folder upwards."""
    if written.startswith(ROOT):
        written, folders = written[len(ROOT) :].lstrip("/"), [""]
    else:
        folders = list(folders_above(reader))
    if has_hole(written):
        written = fill_holes(written, "\0").rpartition("\0")[2].lstrip("/")
    paths = (join_inside(folder, written) for folder in folders)
    return next((path for path in paths if path and tree.has_file(path)), None)


def not_committed(written: str) -> str:
    name = posixpath.basename(written)
    if is_hole(written):
        return written
    return hole("a file named at run time" if has_hole(name) else f"the uncommitted file {name}")


def parsed(ev: Evaluator, source: Value) -> Value:
    """What `json.load` and its kin give."""
    if isinstance(source, FileText):
        path = find_file(ev.tree, source.path, source.reader)
        return committed(ev, path) if path else not_committed(source.path)
    if not isinstance(source, str) or has_hole(source):
        return text_of(source) if is_hole(text_of(source)) else UNKNOWN_TEXT
    try:
        documents = parse_documents("text.yaml", source.encode("utf-8", "replace"))
    except Unreadable:
        return hole("a document that could not be read")
    return lifted(next(iter(documents), None), "")


def committed(ev: Evaluator, path: str, is_ini: bool = False) -> Value:
    def compute() -> Value:
        if not (is_ini or path.endswith(CONFIG_SUFFIXES)):
            return hole("the content of a file")
        try:
            data = ev.tree.read(path, _MAX_BYTES)
            found = [_ini_sections(to_text(data))] if is_ini else parse_documents(path, data)
            return lifted(next(iter(found), None), path)
        except Unreadable as error:
            ev.modules.unread.append(error.at(path))
            return hole("a file that could not be read")

    return ev.once(("document", path, is_ini), lambda: only(compute()))[0][0]


def _ini_sections(text: str) -> dict[str, dict[str, str]]:
    import configparser

    parser = configparser.RawConfigParser(strict=False)
    try:
        parser.read_string(literal(text))
    except configparser.Error:
        raise Unreadable("syntax-error", "not a valid INI file") from None
    return {name: dict(section) for name, section in parser.items()}


def lifted(data: object, path: str) -> Value:
    def lazily(inner: object) -> Computed:
        return Computed(lambda: only(lifted(inner, path)))

    if isinstance(data, dict):
        lines = getattr(data, "key_lines", {}) if path else {}
        pairs = [Pair(Const(key), lazily(inner), lines.get(key, -1)) for key, inner in data.items()]
        return Map(pairs, NO_FRAME, getattr(data, "line", 1) if path else -1, path)
    if isinstance(data, list):
        return Seq([(lazily(inner), NO_FRAME) for inner in data])
    return data if data is None or isinstance(data, str | int) else UNKNOWN_TEXT
