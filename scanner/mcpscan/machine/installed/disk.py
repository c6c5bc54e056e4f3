"""Reads a machine's files. Unlike a scan it follows links, as the hosts do."""

import os
import stat
from typing import Any

from mcpscan.documents import MAX_BYTES, Syntax, parse_documents
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.inventory import Metadata
from mcpscan.tree.base import MEGABYTE, Tree

_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def read_file(path: str, limit: int) -> bytes:
    """Raises Unreadable."""
    try:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise Unreadable("unreadable", "not a regular file")
        with open(os.open(path, _OPEN_FLAGS), "rb") as file:
            data = file.read(min(os.fstat(file.fileno()).st_size, limit) + 1)
    except OSError as error:
        raise Unreadable("unreadable", f"the file cannot be read: {error.strerror}") from None
    if len(data) > limit:
        raise Unreadable("limit", f"larger than the file size limit of {limit // MEGABYTE} MB")
    return data


def read_documents_at(path: str, syntax: Syntax | None = None) -> list[object]:
    return parse_documents(path, read_file(path, MAX_BYTES), syntax)


def read_json_or_toml(path: str) -> object:
    """None if the file is absent or empty."""
    syntax: Syntax = "toml" if path.endswith(".toml") else "json"
    return next(iter(read_documents_at(path, syntax)), None) if os.path.exists(path) else None


def dig(document: Any, *keys: str | int) -> Any:
    """The value at that place, or None where the document has another shape."""
    try:
        for key in keys:
            document = document[key]
    except (LookupError, TypeError):
        return None
    return document


def dig_text(document: object, *keys: str | int) -> str:
    value = dig(document, *keys)
    return value if isinstance(value, str) else ""


def file_metadata(path: str) -> Metadata:
    if not os.path.isfile(path):
        return {}
    mode = {"discovery.config_file_mode": f"{stat.S_IMODE(os.stat(path).st_mode):04o}"}
    return {**mode, "discovery.writable_by_others": True} if others_can_write(path) else mode


def others_can_write(path: str) -> bool:
    """Whether by its own mode, or by replacing it in its folder."""
    # Windows has access lists, and makes its modes up.
    if os.name == "nt":
        return False
    folders = [os.stat(os.path.dirname(form)) for form in (path, os.path.realpath(path))]
    open_folders = [folder for folder in folders if not folder.st_mode & stat.S_ISVTX]
    return any(map(_is_open, [os.stat(path), *open_folders]))


def _is_open(status: os.stat_result) -> bool:
    if status.st_mode & stat.S_IWOTH:
        return True
    return bool(status.st_mode & stat.S_IWGRP) and not _has_private_group(status)


def _has_private_group(status: os.stat_result) -> bool:
    """Many systems give each user a group of one, and let that group write by default."""
    import grp
    import pwd

    try:
        owner, group = pwd.getpwuid(status.st_uid).pw_name, grp.getgrgid(status.st_gid)
    except KeyError:
        return False
    return group.gr_name == owner and set(group.gr_mem) <= {owner}


class UnlistedTree(Tree):
    """Tells whether a script is in a folder that may be far too large to list."""

    def __init__(self, root: str) -> None:
        super().__init__(())
        self._root = root

    def has_file(self, path: str) -> bool:
        return os.path.isfile(f"{self._root}/{path}")

    def has_folder(self, path: str) -> bool:
        return os.path.isdir(f"{self._root}/{path}")

    def _read(self, path: str, limit: int) -> bytes:
        return read_file(f"{self._root}/{path}", limit)
