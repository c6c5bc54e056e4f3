"""What a published package says of itself, and what installing it would run."""

import json
import re
from collections.abc import Iterator
from email.parser import Parser
from itertools import groupby
from typing import Any, NamedTuple

from mcpscan.identity.commands import CommandLine
from mcpscan.identity.packages import normal_pypi_name, seal_version
from mcpscan.identity.seal import reseal_identity, seal_registry, seal_words
from mcpscan.identity.shell import OPERATORS, split_script
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.errors import McpscanError
from mcpscan.model.inspection import InstallScript
from mcpscan.model.packages import Release
from mcpscan.model.text import literal
from mcpscan.rulebook.ecosystems import ecosystems
from mcpscan.tree.base import MEGABYTE, Tree
from mcpscan.tree.decoding import to_text

_MAX_MANIFEST = 8 * MEGABYTE
_PYTHON_METADATA = re.compile(r"[^/]+\.dist-info/METADATA|PKG-INFO")
# Python runs these on every start, once they lie in site-packages.
_START_UP_FILE = re.compile(
    r"(?:[^/]+\.data/p(?:ure|lat)lib/)?(?:[^/]+\.pth|(?:site|user)customize(?:/__init__)?\.py)"
)
_RUNS_CODE = re.compile(r"^import[ \t]", re.MULTILINE)


class Published(NamedTuple):
    release: Release
    install_scripts: tuple[InstallScript, ...]
    # How many other packages it needs. Their code is not in the archive.
    dependencies: int
    manifest: str
    # It says that it is not for the public registry.
    is_private: bool


def read_published(tree: Tree) -> Published:
    metadata = next(filter(_PYTHON_METADATA.fullmatch, tree.paths), None)
    if metadata:
        return _python_package(tree, metadata)
    if tree.has_file("package.json"):
        return _npm_package(tree)
    raise McpscanError("the archive has neither a package.json nor a wheel's METADATA")


def _text(tree: Tree, path: str) -> str:
    try:
        return literal(to_text(tree.read(path, _MAX_MANIFEST)))
    except Unreadable as error:
        raise McpscanError(f"{path}: {error.message}") from None


def _release(kind: str, name: object, version: object) -> Release:
    if not isinstance(name, str) or not name:
        raise McpscanError("the package's manifest gives it no name")
    sealed = seal_version(version) if isinstance(version, str) else None
    return Release(reseal_identity(f"{kind}:{name}"), sealed)


def _npm_package(tree: Tree) -> Published:
    try:
        manifest = _table(json.loads(_text(tree, "package.json")))
    except (ValueError, RecursionError):
        raise McpscanError("package.json: not valid JSON") from None
    written = _table(manifest.get("scripts"))
    scripts = [
        InstallScript(name, "package.json", _sealed_script(str(written[name])))
        for name in ecosystems()["npm"].install_scripts
        if written.get(name)
    ]
    if tree.has_file("binding.gyp") and not (written.get("install") or written.get("preinstall")):
        scripts.append(InstallScript("install", "binding.gyp", "node-gyp rebuild"))
    needed = _table(manifest.get("dependencies")) | _table(manifest.get("optionalDependencies"))
    release = _release("npm", manifest.get("name"), manifest.get("version"))
    is_private = manifest.get("private") or "registry" in _table(manifest.get("publishConfig"))
    return Published(release, tuple(scripts), len(needed), "package.json", bool(is_private))


def _table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _sealed_script(script: str) -> str:
    """As a server's command line is shown: programs, flags, paths and addresses, and no values."""
    sealed: list[str] = []
    for is_operator, group in groupby(split_script(script), OPERATORS.__contains__):
        words = list(group)
        line = CommandLine(words)
        line.shown |= {at: seal_registry(w) for at, w in enumerate(line.words) if _is_address(w)}
        sealed += words if is_operator else seal_words(line)
    return " ".join(sealed)


def _is_address(word: str) -> bool:
    return word.startswith(("http://", "https://"))


def _python_package(tree: Tree, metadata: str) -> Published:
    fields = Parser().parsestr(_text(tree, metadata), headersonly=True)
    needed = [line for line in fields.get_all("Requires-Dist", []) if "extra ==" not in line]
    release = _release("pypi", normal_pypi_name(fields.get("Name", "")), fields["Version"])
    is_private = any(line.startswith("Private ::") for line in fields.get_all("Classifier", []))
    scripts = tuple(_python_scripts(tree, metadata))
    return Published(release, scripts, len(needed), metadata, is_private)


def _python_scripts(tree: Tree, metadata: str) -> Iterator[InstallScript]:
    if metadata == "PKG-INFO":
        # A source archive is built when it is installed, by code of its own choosing.
        for path in filter(tree.has_file, ("setup.py", "pyproject.toml")):
            yield InstallScript("build", path)
    for path in filter(_START_UP_FILE.fullmatch, tree.paths):
        if path.endswith(".py") or _RUNS_CODE.search(_text(tree, path)):
            yield InstallScript("start-up", path)
