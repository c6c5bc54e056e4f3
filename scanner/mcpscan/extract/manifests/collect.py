"""Reads each manifest, settles its versions, and seals what it declares."""

import posixpath
from collections.abc import Callable, Iterable

from mcpscan.extract.manifests.dependency import Dependency, Manifest, may_matter
from mcpscan.extract.manifests.go import read_go_mod
from mcpscan.extract.manifests.gradle import read_gradle
from mcpscan.extract.manifests.locks import LOCKS, Lock, Question, is_exact_for_npm
from mcpscan.extract.manifests.maven import read_pom
from mcpscan.extract.manifests.neighbours import Neighbours
from mcpscan.extract.manifests.npm import read_package_json
from mcpscan.extract.manifests.nuget import read_project
from mcpscan.extract.manifests.python import (
    SCRIPT_MARK,
    read_pipfile,
    read_pyproject,
    read_script,
    read_setup_cfg,
)
from mcpscan.extract.manifests.requirements_file import RequirementsFile, read_requirements_file
from mcpscan.identity.packages import seal_version
from mcpscan.identity.seal import reseal, reseal_identity
from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.model.extraction import Extraction, Sighting
from mcpscan.model.records import DYNAMIC, Evidence, Place, Sdk
from mcpscan.model.text import literal
from mcpscan.rulebook.catalog import catalog
from mcpscan.tree.base import MEGABYTE, Tree
from mcpscan.tree.decoding import to_text, widened
from mcpscan.tree.layout import folders_above, is_test, join_inside

MAX_MANIFEST = 8 * MEGABYTE
MAX_LOCK = 128 * MEGABYTE
MAX_INCLUDES = 200
MAX_DEPENDENCIES = 500

# By file name, in lower case: the ecosystem, the rule's name and the reader.
_READERS: dict[str, tuple[str, str, Callable[[str], Manifest]]] = {
    "package.json": ("npm", "package-json", read_package_json),
    "pyproject.toml": ("pypi", "pyproject", read_pyproject),
    "pipfile": ("pypi", "pipfile", read_pipfile),
    "setup.cfg": ("pypi", "setup-cfg", read_setup_cfg),
    "go.mod": ("go", "go-mod", read_go_mod),
}
_SCRIPT = ("pypi", "script", read_script)
# By suffix, the same for those that take names and versions from other files.
_LINKED_READERS: dict[str, tuple[str, str, Callable[[str, Neighbours], Manifest]]] = {
    "xml": ("maven", "pom", read_pom),
    **dict.fromkeys(("gradle", "kts"), ("maven", "gradle", read_gradle)),
    **dict.fromkeys(("csproj", "props"), ("nuget", "csproj", read_project)),
}


class Collector:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._found = Extraction()
        self._locks: dict[str, Lock | None] = {}
        self._requirements: dict[str, RequirementsFile | None] = {}
        self._reported: set[tuple[str, str, int, str]] = set()
        # Folders whose package.json declares workspaces.
        self._workspaces: set[str] = set()
        self._neighbours = Neighbours(self._text, self._found.diagnostics)

    def read(self, paths: Iterable[str]) -> Extraction:
        manifests: list[tuple[str, str, Manifest]] = []
        for path in paths:
            if path.lower().endswith((".txt", ".in")):
                self._follow_requirements(path)
            elif parsed := self._parse(path):
                manifests.append((path, *parsed))
        members = {
            (workspace, f"npm:{manifest.name}")
            for path, _, manifest in manifests
            if path.lower().endswith("package.json")
            for workspace in self._workspaces.intersection(folders_above(path))
        }
        for path, rule, manifest in manifests:
            for dependency in manifest.dependencies:
                if not any((up, dependency.identity) in members for up in folders_above(path)):
                    self._report(self._locked(dependency, path, manifest), rule, path, path)
        self._found.diagnostics = list(dict.fromkeys(self._found.diagnostics))
        return self._found

    def _parse(self, path: str) -> tuple[str, Manifest] | None:
        if linked := _LINKED_READERS.get(path.rpartition(".")[2].lower()):
            return self._parse_linked(path, *linked)
        folder, _, name = path.rpartition("/")
        is_script = name.lower() not in _READERS
        ecosystem, rule, reader = _READERS.get(name.lower(), _SCRIPT)
        # What is wrong with a source file is for the code scan to say.
        data = self._bytes(path, MAX_MANIFEST, quietly=is_script)
        if data is None or (is_script and SCRIPT_MARK not in data):
            return None
        self._found.files_read["manifest"] += not is_script
        if ecosystem == "npm" and b'"workspaces"' in data:
            self._workspaces.add(folder)
        if not may_matter(ecosystem, data):
            return None
        try:
            return rule, self._checked(path, reader(literal(to_text(data))))
        except Unreadable as error:
            self._found.diagnostics.append(error.at(path))
            return None

    def _parse_linked(
        self, path: str, ecosystem: str, rule: str, reader: Callable[[str, Neighbours], Manifest]
    ) -> tuple[str, Manifest] | None:
        text = self._neighbours.text(path)
        self._found.files_read["manifest"] += text is not None
        # A version catalog's name for a library can be anything.
        if text is None or not ("libs." in text or may_matter(ecosystem, text.encode())):
            return None
        return rule, self._checked(path, reader(path, self._neighbours))

    def _text(self, path: str) -> str | None:
        data = self._bytes(path, MAX_MANIFEST) if self._tree.has_file(path) else None
        return None if data is None else literal(to_text(data))

    def _bytes(self, path: str, limit: int, *, quietly: bool = False) -> bytes | None:
        try:
            return widened(self._tree.read(path, limit))
        except Unreadable as error:
            self._found.diagnostics += [] if quietly else [error.at(path)]
            return None

    def _checked(self, path: str, manifest: Manifest) -> Manifest:
        for line in manifest.invalid[:MAX_DEPENDENCIES]:
            self._warn("invalid-entry", path, line, "a dependency that cannot be parsed")
        if len(manifest.dependencies) > MAX_DEPENDENCIES:
            self._warn("limit", path, None, f"over the limit of {MAX_DEPENDENCIES} MCP packages")
        return manifest._replace(dependencies=manifest.dependencies[:MAX_DEPENDENCIES])

    def _warn(self, code: str, path: str, line: int | None, message: str) -> None:
        self._found.diagnostics.append(Diagnostic(code, path, line, message))

    def _requirements_in(self, path: str) -> RequirementsFile | None:
        if path not in self._requirements:
            data = self._bytes(path, MAX_MANIFEST)
            self._requirements[path] = None
            if data is not None:
                self._found.files_read["manifest"] += 1
                file = read_requirements_file(literal(to_text(data)))
                self._requirements[path] = file._replace(
                    manifest=self._checked(path, file.manifest)
                )
        return self._requirements[path]

    def _follow_requirements(self, start: str) -> None:
        """What a file includes belongs to that file's project, wherever it lies."""
        pending: list[tuple[str, bool, tuple[Place, ...]]] = [(start, False, ())]
        seen = {(start, False)}
        declared: list[tuple[Dependency, str, tuple[Place, ...]]] = []
        constraints: dict[str, str | None] = {}
        index = None
        for path, constrains, trace in pending:
            file = self._requirements_in(path)
            if file is None:
                continue
            index = index or file.registry
            for dependency in file.manifest.dependencies:
                if constrains:
                    constraints[dependency.identity] = dependency.version
                else:
                    declared.append((dependency, path, trace))
            for include in file.includes[: MAX_INCLUDES + 1]:
                target = self._included(path, include.path, include.line)
                key = (target or "", constrains or include.constrains)
                if target is None or key in seen:
                    continue
                if len(seen) > MAX_INCLUDES:
                    self._warn("limit", start, None, f"over the limit of {MAX_INCLUDES} includes")
                    break
                seen.add(key)
                pending.append((*key, (*trace, Place(path, include.line))))
        for dependency, path, trace in declared:
            pinned = constraints.get(dependency.identity) or ""
            version = pinned if pinned[:1].isdigit() else dependency.version
            settled = dependency._replace(version=version, registry=dependency.registry or index)
            self._report(settled, "requirements", path, start, trace)

    def _included(self, path: str, written: str, line: int) -> str | None:
        target = join_inside(posixpath.dirname(path), written)
        is_dotenv = posixpath.basename(written).startswith(".env")
        if target is not None and self._tree.has_file(target) and not is_dotenv:
            return target
        self._warn("include-not-read", path, line, "includes a file that is not part of the scan")
        return None

    def _locked(self, dependency: Dependency, path: str, manifest: Manifest) -> Dependency:
        folder, _, name = path.rpartition("/")
        ecosystem, _, package = dependency.identity.partition(":")
        declared = dependency.version or ""
        if ecosystem == "npm" and is_exact_for_npm(declared):
            return dependency
        for above in folders_above(path):
            inside = folder[len(above) :].lstrip("/")
            question = Question(dependency.alias or package, declared, inside, manifest.name)
            for lock_name, ask in LOCKS.get(name, {}).items():
                lock = self._lock(posixpath.join(above, lock_name))
                version = seal_version(ask(lock, question)) if lock else None
                if version and (ecosystem != "pypi" or _allows(declared, version)):
                    return dependency._replace(version=version)
        return dependency

    def _lock(self, path: str) -> Lock | None:
        if path not in self._locks and self._tree.has_file(path):
            # Manifests come in path order, so only the lock files above this one are needed again.
            self._locks = {
                kept: lock
                for kept, lock in self._locks.items()
                if path.startswith(posixpath.dirname(kept))
            }
            data = self._bytes(path, MAX_LOCK)
            self._locks[path] = None if data is None else Lock(to_text(data))
        return self._locks.get(path)

    def _report(
        self,
        dependency: Dependency,
        rule: str,
        path: str,
        owner: str,
        trace: tuple[Place, ...] = (),
    ) -> None:
        """`owner` is the file whose project has the dependency."""
        project, identity = self._tree.project_of(owner), reseal_identity(dependency.identity)
        key = (project, path, dependency.line, identity)
        if key in self._reported or identity == DYNAMIC:
            return
        self._reported.add(key)
        version, role = seal_version(dependency.version), catalog().sdk_role(identity)
        if role is not None:
            sdk = Sdk(identity.partition(":")[2], version, role, path, dependency.line, identity)
            self._found.sdks.append(sdk)
        elif catalog().is_server_package(dependency.identity) or (
            catalog().is_server_package(f"npm:{dependency.alias}")
        ):
            evidence = Evidence(
                "dependencies",
                f"manifest.{rule}",
                path,
                dependency.line,
                is_test(owner),
                trace,
                version=version,
                registry=dependency.registry,
            )
            self._found.sightings.append(Sighting(identity, reseal(evidence), project))


def _allows(declared: str, version: str) -> bool:
    """False where the lock file is stale. Poetry's own operators are given the benefit."""
    from packaging.specifiers import SpecifierSet

    try:
        wanted = SpecifierSet(f"=={declared}" if declared[:1].isdigit() else declared)
        return wanted.contains(version, prereleases=True)
    except ValueError:
        return True
