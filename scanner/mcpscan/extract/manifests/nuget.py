"""A .csproj or a Directory.Build.props, with the versions that Directory.Packages.props gives."""

import re
from itertools import islice

from mcpscan.extract.manifests.dependency import Manifest
from mcpscan.extract.manifests.neighbours import Neighbours, expanded, library
from mcpscan.extract.manifests.xml_tree import Element

_PROPERTY = re.compile(r"\$\(([^$()]*+)\)")
_SHARED = ("Directory.Build.props", "Directory.Packages.props")


def read_project(path: str, neighbours: Neighbours) -> Manifest:
    project = neighbours.xml(path)
    if project is None:
        return Manifest([])
    # The build reads only the nearest of each.
    nearest = (other for name in _SHARED for other in islice(neighbours.above(path, name), 1))
    roots = [*filter(None, map(neighbours.xml, nearest)), project]
    values = {entry.name: entry.text for root in roots for entry in root.at("PropertyGroup", "*")}
    central = {
        _field(entry, "Include", "Update").lower(): _field(entry, "Version")
        for root in roots
        for entry in root.below("PackageVersion")
    }
    found = []
    for entry in project.below("PackageReference"):
        name = _field(entry, "Include")
        version = _field(entry, "VersionOverride", "Version") or central.get(name.lower(), "")
        found += library(f"nuget:{name}", entry.line, expanded(version, _PROPERTY, values))
    return Manifest(found)


def _field(entry: Element, *names: str) -> str:
    """It may be written as an attribute or as an element."""
    given = (entry.attributes.get(name) or entry.text_at(name) for name in names)
    return next(filter(None, given), "").strip()
