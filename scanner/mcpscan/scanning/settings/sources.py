"""Where a repository's settings, and the files that they name, are read from."""

import os
from pathlib import Path
from typing import Protocol, cast

from mcpscan.documents import LinedDict, parse_text
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.errors import McpscanError
from mcpscan.scanning.settings.choices import YAML_SUFFIXES, yaml_files_under
from mcpscan.tree.base import MEGABYTE, Tree
from mcpscan.tree.decoding import to_text

_SIZE_LIMIT = 4 * MEGABYTE


def parse_settings(data: bytes, name: str) -> LinedDict:
    try:
        (table,) = parse_text(to_text(data), "toml")
    except Unreadable as error:
        place = f"{name}:{error.line}" if error.line else name
        raise McpscanError(f"{place}: {error.message}") from None
    return cast(LinedDict, table)


class Source(Protocol):
    def read(self, path: str) -> bytes | None:
        """None where there is no such file. Raises Unreadable."""

    def yaml_under(self, folder: str) -> list[str]: ...


class FolderSource:
    """Reads the disk itself: the settings say what the tree leaves out, so they come first."""

    def __init__(self, root: Path) -> None:
        self._root = os.path.realpath(root)

    def read(self, path: str) -> bytes | None:
        real = self._inside(path)
        if not os.path.isfile(real):
            return None
        try:
            with open(real, "rb") as file:
                data = file.read(_SIZE_LIMIT + 1)
        except OSError as error:
            raise Unreadable("unreadable", str(error.strerror)) from None
        if len(data) > _SIZE_LIMIT:
            raise Unreadable("limit", f"larger than {_SIZE_LIMIT // MEGABYTE} MB")
        return data

    def yaml_under(self, folder: str) -> list[str]:
        found = yaml_files_under(self._inside(folder))
        return [Path(file).relative_to(self._root).as_posix() for file in found]

    def _inside(self, path: str) -> str:
        real = os.path.realpath(os.path.join(self._root, path))
        if not Path(real).is_relative_to(self._root):
            raise Unreadable("unreadable", "a link that leads out of the scanned folder")
        return real


class TreeSource:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def read(self, path: str) -> bytes | None:
        return self._tree.read(path, _SIZE_LIMIT) if self._tree.has_file(path) else None

    def yaml_under(self, folder: str) -> list[str]:
        prefix = folder and f"{folder}/"
        return [p for p in self._tree.paths if p.startswith(prefix) and p.endswith(YAML_SUFFIXES)]
