"""Decides which workloads run the program that a file belongs to."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Container, Sequence
from contextlib import suppress

from mcpscan.documents import MAX_BYTES
from mcpscan.documents.dockerfile import is_dockerfile
from mcpscan.extract.deployments.kubernetes import CLUSTER
from mcpscan.extract.deployments.workload import Workload, is_inside
from mcpscan.languages.known import language_of
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.records import ROOT_PROJECT
from mcpscan.tree.base import Tree
from mcpscan.tree.decoding import to_text
from mcpscan.tree.layout import folders_above, is_manifest

_PROJECT_NAME = lazy_pattern(r"""(?m)(?:"name"\s*:|^name\s*=|^module)\s*["']?([@\w./-]+)""")
_NAMED_BY_COMMAND = 1 << 20


class Programs:
    def __init__(self, tree: Tree, workloads: Sequence[Workload]) -> None:
        self._tree, self._workloads = tree, workloads
        self._imaged = {posixpath.dirname(path) for path in tree.paths if is_dockerfile(path)}
        self._folders = self._folders_by_name()
        sources = {posixpath.dirname(path) + "/" for path in tree.paths if language_of(path)}
        self._code = {folder for below in sources for folder in folders_above(below)}
        built = {_image_name(w.image): w for w in workloads if w.image and w.dockerfile}
        for workload in workloads:
            if self._code.isdisjoint(workload.contents) and not workload.dockerfile:
                self._place(workload, built.get(_image_name(workload.image)))

    def _folders_by_name(self) -> dict[str, set[str]]:
        """The folders that may be a program, by their own name and by their manifest's."""
        by_name: dict[str, set[str]] = defaultdict(set)
        for path in self._tree.paths:
            folder = posixpath.dirname(path)
            if language_of(path) or is_manifest(path) or is_dockerfile(path):
                by_name[_plain(posixpath.basename(folder))].add(folder)
            if is_manifest(path):
                with suppress(Unreadable):
                    named = _PROJECT_NAME.search(to_text(self._tree.read(path, MAX_BYTES)))
                    by_name[_image_name(named[1] if named else "")].add(folder)
        by_name.pop("", None)
        return by_name

    def _place(self, workload: Workload, builder: Workload | None) -> None:
        """Gives a workload that only names an image the folder that the image is made from."""
        if builder:
            workload.contents += builder.contents
            workload.homes += builder.homes
            workload.command = workload.command.strip() or builder.command
            return
        parts = _image_name(workload.image).split("-")
        # `acme-billing-agent` may be made from billing-agent/, or from agent/.
        endings = ["-".join(parts[start:]) for start in range(len(parts))]
        for name in (endings[0], *map(_plain, workload.names), *endings[1:]):
            if found := self._folders.get(name):
                folders = sorted(self._program_folders(found) or found)
                workload.contents += folders
                workload.homes += folders
                return

    def _program_folders(self, folders: set[str]) -> set[str]:
        has_manifest = {f for f in folders if any(map(is_manifest, self._tree.files_in(f)))}
        return has_manifest | (folders & self._imaged)

    def running(self, path: str) -> list[Workload]:
        """Of each deployment, the workloads that hold the file and are most about it."""
        by_network: dict[str, list[tuple[int, Workload]]] = defaultdict(list)
        for workload in self._workloads:
            if any(is_inside(path, folder) for folder in workload.contents):
                by_network[workload.network].append((_closeness(workload, path), workload))
        chosen = [
            workload
            for ranked in by_network.values()
            for closeness, workload in ranked
            if closeness == max(rank for rank, _ in ranked)
        ]
        return chosen + [w for w in self._workloads if self._may_run(w, path, by_network)]

    def _may_run(self, workload: Workload, path: str, placed: Container[str]) -> bool:
        """An image of unknown origin, deployed from the file's project where nothing else is."""
        if workload.network in placed or not self._code.isdisjoint(workload.contents):
            return False
        project = self._tree.project_of(path)
        is_built = not self._imaged.isdisjoint(folders_above(path))
        if self._tree.project_of(workload.path) not in (project, ROOT_PROJECT):
            return False
        return workload.dockerfile is None and (is_built or workload.network == CLUSTER)


def _closeness(workload: Workload, path: str) -> int:
    """Highest where its command names the file, then where its own folder is deepest."""
    stem = posixpath.splitext(path)[0]
    for word in re.findall(r"[\w./-]+", workload.command):
        for named in (posixpath.splitext(word)[0].lstrip("./"), word.replace(".", "/")):
            is_file = "." in word or "/" in word or f"-m {word}" in workload.command
            if (
                is_file
                and named
                and (f"/{stem}".endswith(f"/{named}") or named.endswith(f"/{stem}"))
            ):
                return _NAMED_BY_COMMAND
    return max((len(home) for home in workload.homes if is_inside(path, home)), default=0)


def _image_name(image: str) -> str:
    return _plain(re.split("[:@]", image.rpartition("/")[2])[0])


def _plain(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
