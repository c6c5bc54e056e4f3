"""build.gradle and build.gradle.kts, read as text, with their variables and version catalog."""

import re
from collections.abc import Iterator
from typing import Any

from mcpscan.documents import parse_documents
from mcpscan.extract.manifests.dependency import Manifest, table, text_at
from mcpscan.extract.manifests.neighbours import Neighbours, bom_version, expanded, library
from mcpscan.model.diagnostics import Unreadable

Coordinates = tuple[str, str, str | None]

_COMMENT = re.compile(r"""("[^"\n]*+"|'[^'\n]*+')|//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)""")
_LOOKUP = re.compile(r"""(?:findProperty|property|extra)[(\[]["']([\w.-]++)["'][)\]]""")
_VARIABLE = re.compile(r"\$\{?(?:(?:rootProject|project|ext)\.)*+(\w[\w.-]*+(?=\})|\w++)\}?")
_ASSIGNED = re.compile(r"""\b(\w[\w.]*+)(?:["']\s*+,|(?:: String)?\s*+=)\s*+["']([^"'\n]*+)["']""")
_PROPERTY = re.compile(r"^([\w.-]++)[ \t]*+[=:][ \t]*+(\S++)", re.MULTILINE)
_DEPENDENCY = re.compile(
    r"""["'](?P<short>[\w.-]++:[\w.-]++(?::[^"'\s]*+)?)["']"""
    r"""|\bgroup\s*+[:=]\s*+["'](?P<group>[\w.-]++)["'],\s*+name\s*+[:=]\s*+["'](?P<name>[\w.-]++)["']"""
    r"""(?:,\s*+version\s*+[:=]\s*+(?:["'](?P<version>[^"'\n]*+)|(?P<variable>\w++)))?"""
    r"""|\blibs\.(?P<alias>[\w.]++)"""
)
_CATALOG = "gradle/libs.versions.toml"


def read_gradle(path: str, neighbours: Neighbours) -> Manifest:
    values: dict[str, str] = {}
    others = neighbours.above(path, "build.gradle", "build.gradle.kts", "gradle.properties")
    for other in reversed(list(others)):
        text = neighbours.text(other) or ""
        is_script = not other.endswith(".properties")
        pairs = _ASSIGNED.findall(_code(text)) if is_script else _PROPERTY.findall(text)
        values |= {name.removeprefix("ext."): value for name, value in pairs}
    declared = [
        (line, (group, name, expanded(version, _VARIABLE, values) if version else None))
        for line, (group, name, version) in _declared(path, neighbours)
    ]
    imported = {(group, name): version for _, (group, name, version) in declared}
    return Manifest(
        [
            found
            for line, (group, name, version) in declared
            for found in library(
                f"maven:{group}/{name}", line, version or bom_version(group, imported)
            )
        ]
    )


def _code(text: str) -> str:
    code = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    return _LOOKUP.sub(r"\1", code)


def _declared(path: str, neighbours: Neighbours) -> Iterator[tuple[int, Coordinates]]:
    code = _code(neighbours.text(path) or "")
    aliases = _catalog(path, neighbours) if "libs." in code else {}
    line, done = 1, 0
    for found in _DEPENDENCY.finditer(code):
        line, done = line + code.count("\n", done, found.start()), found.start()
        if found["short"]:
            yield line, _coordinates(found["short"])
        elif found["group"]:
            version = f"${found['variable']}" if found["variable"] else found["version"]
            yield line, (found["group"], found["name"], version)
        else:
            yield from ((line, one) for one in aliases.get(found["alias"].removesuffix(".get"), ()))


def _coordinates(written: str) -> Coordinates:
    group, name, version, *_ = *written.partition("@")[0].split(":"), "", ""
    return group, name, version or None


def _catalog(path: str, neighbours: Neighbours) -> dict[str, list[Coordinates]]:
    """By the name that follows `libs.`."""
    home = next(neighbours.above(path, _CATALOG), None)
    try:
        documents = parse_documents(home, (neighbours.text(home) or "").encode()) if home else []
    except Unreadable as error:
        neighbours.diagnostics.append(error.at(home or path))
        return {}
    catalog = next(iter(documents), None)
    versions = table(catalog, "versions")
    found = {_accessor(k): [_entry(v, versions)] for k, v in table(catalog, "libraries").items()}
    for name, members in table(catalog, "bundles").items():
        listed = members if isinstance(members, list) else []
        bundle = [one for member in listed for one in found.get(_accessor(str(member)), ())[:1]]
        found[f"bundles.{_accessor(name)}"] = list(dict.fromkeys(bundle))
    return found


def _accessor(alias: str) -> str:
    return re.sub("[-_]", ".", alias)


def _entry(entry: Any, versions: dict[str, Any]) -> Coordinates:
    if not isinstance(entry, dict):
        return _coordinates(str(entry))
    module = text_at(entry, "module") or f"{entry.get('group')}:{entry.get('name')}"
    version = versions.get(text_at(table(entry, "version"), "ref") or "", entry.get("version"))
    if isinstance(version, dict):
        version = text_at(version, "strictly") or text_at(version, "require")
    return *_coordinates(module)[:2], version if isinstance(version, str) else None
