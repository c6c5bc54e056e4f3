"""A tarball or a zip as a tree. It is read in memory, so no entry can be written anywhere."""

import gzip
import io
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.errors import McpscanError
from mcpscan.tree.base import MEGABYTE, MemoryTree
from mcpscan.tree.layout import join_inside
from mcpscan.tree.listing import list_paths, never, shown

MAX_ENTRIES = 50_000
MAX_UNPACKED = 256 * MEGABYTE
_GZIP_MARK = b"\x1f\x8b"
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError)
# What Python's readers also raise for a name, a method or a password that they can't take.
_UNSUPPORTED = (ValueError, RuntimeError)

# A name, and the bytes if it is a regular file.
_Entry = tuple[str, bytes | None]


def archive_tree(path: Path) -> MemoryTree:
    """A tarball loses its top folder, as it does when npm or pip unpacks it."""
    files: dict[str, bytes] = {}
    problems = []
    for name, content in _entries(path):
        inside = join_inside("", name.replace("\\", "/"))
        if inside and content is not None:
            files[inside] = content
        else:
            why = "a link or a device" if inside else "a path that leads out of the archive"
            problems.append(Diagnostic("unreadable", shown(name), None, f"the entry is {why}"))
    listing = list_paths(files, files=files, links={}, problems=problems, exclude=(), always=never)
    tree = MemoryTree({name: files[source] for name, source in listing.sources.items()})
    tree.diagnostics += listing.diagnostics
    return tree


def _entries(path: Path) -> list[_Entry]:
    try:
        with open(path, "rb") as file:
            if file.peek(2).startswith(_GZIP_MARK):
                return list(_tar_entries(gzip.GzipFile(fileobj=file).read(MAX_UNPACKED + 1)))
            with zipfile.ZipFile(file) as archive:
                return list(_zip_entries(archive))
    except (*_DAMAGE, *_UNSUPPORTED):
        raise McpscanError("not a whole npm tarball, wheel or zip") from None
    except OSError as error:
        raise McpscanError(error.strerror or "cannot be read") from None


def _tar_entries(data: bytes) -> Iterator[_Entry]:
    _check_limits(0, len(data))
    total = 0
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for number, member in enumerate(archive, 1):
            # A sparse file is larger than its place in the archive.
            total += member.size
            _check_limits(number, total)
            top, _, rest = member.name.removeprefix("./").partition("/")
            file = archive.extractfile(member) if member.isfile() else None
            if not member.isdir():
                name = rest if rest and top not in ("", "..") else member.name
                yield name, file.read() if file else None


def _zip_entries(archive: zipfile.ZipFile) -> Iterator[_Entry]:
    members = archive.infolist()
    _check_limits(len(members), sum(member.file_size for member in members))
    for member in members:
        # The other methods unpack without regard to the stated size.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise McpscanError("a zip's entries must be stored or deflated")
        if stat.S_ISLNK(member.external_attr >> 16):
            yield member.filename, None
        elif not member.is_dir():
            with archive.open(member) as file:
                yield member.filename, file.read(member.file_size)


def _check_limits(entries: int, size: int) -> None:
    if entries > MAX_ENTRIES:
        raise McpscanError(f"the archive has more than the limit of {MAX_ENTRIES:,} entries")
    if size > MAX_UNPACKED:
        raise McpscanError(
            f"the archive unpacks to over the limit of {MAX_UNPACKED // MEGABYTE} MB"
        )
