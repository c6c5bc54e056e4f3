"""OSV records on disk: folders, zips as OSV publishes them, and single files."""

import os
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import IO

import msgspec

from mcpscan.documents import parse_documents
from mcpscan.documents.validation import faults_in
from mcpscan.lookup.osv_records import Record, keys_of
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.errors import McpscanError
from mcpscan.tree.base import MEGABYTE
from mcpscan.tree.decoding import to_text

_MAX_RECORD = 64 * MEGABYTE
_RECORD_SUFFIXES = (".json", ".yaml", ".yml")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


class AdvisoryFiles:
    """Reads them all at once, so that a wrong path costs no scan."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_package: dict[tuple[str, str], list[Record]] = defaultdict(list)
        # For each file that holds something other than records, its name and its fault.
        self.unread: list[str] = []
        for path in paths:
            try:
                self._add(path)
            except OSError as error:
                raise McpscanError(f"{error.filename or path}: {error.strerror}") from None
            except _ZIP_ERRORS:
                raise McpscanError(f"{path}: a zip is damaged, cut short or encrypted") from None

    def about(self, identity: str) -> list[Record]:
        return [r for key in sorted(keys_of(identity)) for r in self._by_package.get(key, ())]

    def _add(self, path: str) -> None:
        has_records, earlier = False, len(self.unread)
        for name, file in _files(path):
            try:
                records = _records(name, file.read(_MAX_RECORD))
            except McpscanError as error:
                self.unread.append(str(error))
                continue
            has_records |= bool(records)
            for record in records:
                for key in () if record.withdrawn else record.keys():
                    self._by_package[key].append(record)
        if not has_records:
            why = self.unread[earlier:] or ["give JSON or YAML files, in a folder or a zip"]
            raise McpscanError(f"{path}: holds no OSV record ({why[0]})")


def _files(path: str) -> Iterator[tuple[str, IO[bytes]]]:
    if os.path.isdir(path):
        for name in sorted(os.listdir(path)):
            inner = os.path.join(path, name)
            is_folder = os.path.isdir(inner) and not os.path.islink(inner)
            if not _is_hidden(name) and (is_folder or _ends(name, ".zip", *_RECORD_SUFFIXES)):
                yield from _files(inner)
    elif _ends(path, ".zip"):
        with zipfile.ZipFile(path) as archive:
            for entry in archive.infolist():
                if _ends(entry.filename, *_RECORD_SUFFIXES) and not _is_hidden(entry.filename):
                    with archive.open(entry) as member:
                        yield f"{path}/{entry.filename}", member
    else:
        with open(path, "rb") as file:
            yield path, file


def _ends(name: str, *suffixes: str) -> bool:
    return name.lower().endswith(suffixes)


def _is_hidden(path: str) -> bool:
    return any(part.startswith(".") and part != "." for part in path.split("/"))


def _records(name: str, data: bytes) -> list[Record]:
    """Raises McpscanError, which names the file and the cause."""
    is_yaml = _ends(name, ".yaml", ".yml")
    try:
        found = (
            parse_documents(name, data, "yaml") if is_yaml else msgspec.json.decode(to_text(data))
        )
    except (ValueError, RecursionError, Unreadable):
        raise McpscanError(f"{name}: not valid {'YAML' if is_yaml else 'JSON'}") from None
    listed = found if isinstance(found, list) else [found]
    try:
        return msgspec.convert(listed, list[Record])
    except ValueError:
        faults = (fault for item in listed for fault in faults_in(item, Record))
        raise McpscanError(f"{name}: {next(faults).describe('a record')}") from None
