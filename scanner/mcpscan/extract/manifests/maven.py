"""pom.xml, with the parents that the repository has."""

import posixpath
import re

from mcpscan.extract.manifests.dependency import Manifest
from mcpscan.extract.manifests.neighbours import Neighbours, bom_version, expanded, library
from mcpscan.extract.manifests.xml_tree import Element
from mcpscan.tree.layout import join_inside

_PROPERTY = re.compile(r"\$\{([^${}]*+)\}")
_DEPENDENCIES = ("dependencies", "dependency")


def read_pom(path: str, neighbours: Neighbours) -> Manifest:
    poms = _lineage(path, neighbours)
    values: dict[str, str] = {}
    for pom in reversed(poms):
        values |= {entry.name: entry.text for entry in pom.at("properties", "*")}
        for key in ("groupId", "version"):
            values[f"project.{key}"] = pom.text_at(key) or pom.text_at("parent", key)

    def coordinates(entry: Element) -> tuple[tuple[str, str], str | None]:
        keys = ("groupId", "artifactId", "version")
        group, name, version = (expanded(entry.text_at(key), _PROPERTY, values) for key in keys)
        return (group or "", name or ""), version

    entries = (e for pom in reversed(poms) for e in pom.at("dependencyManagement", *_DEPENDENCIES))
    managed = dict(map(coordinates, entries))
    found = []
    for pom in poms[:1]:
        for entry in (*pom.at(*_DEPENDENCIES), *pom.at("profiles", "profile", *_DEPENDENCIES)):
            (group, name), version = coordinates(entry)
            if not entry.text_at("version"):
                version = managed.get((group, name)) or bom_version(group, managed)
            if group != values["project.groupId"] or "project." not in entry.text_at("version"):
                found += library(f"maven:{group}/{name}", entry.line, version)
    return Manifest(found)


def _lineage(path: str, neighbours: Neighbours) -> list[Element]:
    """The project and its parents, the nearest first."""
    poms: list[Element] = []
    pom = neighbours.xml(path)
    while pom is not None and pom not in poms:
        if poms and pom.text_at("artifactId") != poms[-1].text_at("parent", "artifactId"):
            break
        poms.append(pom)
        relative = pom.text_at("parent", "relativePath") or ".."
        relative = relative if relative.endswith(".xml") else f"{relative}/pom.xml"
        path = join_inside(posixpath.dirname(path), relative) or ""
        pom = neighbours.xml(path) if path and pom.text_at("parent", "artifactId") else None
    return poms
