"""Path and URL arithmetic on text that may have holes or start at ROOT."""

import posixpath

from mcpscan.evaluate.values import UNKNOWN_TEXT, Seq, Value, is_hole, ready
from mcpscan.model.text import ROOT


def normalised(path: str) -> str:
    if "://" in path or not path:
        return path
    if not path.startswith(ROOT):
        return posixpath.normpath(path)
    inside = posixpath.normpath("./" + path[len(ROOT) :])
    return ROOT if inside == "." else f"{ROOT}/{inside}"


def join(*parts: str) -> str:
    if parts and "://" in parts[0]:
        return "/".join([parts[0].rstrip("/"), *(part.strip("/") for part in parts[1:])])
    return normalised(posixpath.join("", *parts))


def append(*parts: str) -> str:
    """Here a later part that starts with a slash does not start over."""
    return join(*parts[:1], *(part.lstrip("/") for part in parts[1:]))


def parent(path: str) -> str:
    return path if is_hole(path) else normalised(path + "/..")


def resolve_url(reference: str, base: str) -> str:
    if "://" in reference or is_hole(reference):
        return reference
    if "://" not in base:
        return base + reference if is_hole(base) else join(parent(base), reference)
    scheme, _, rest = base.partition("://")
    host, _, path = rest.partition("/")
    folder = "/" + path.rpartition("/")[0]
    return f"{scheme}://{host}{posixpath.join(folder, reference)}"


def part(text: str, name: str | None) -> Value:
    """Of a path, a URL or an enum member, all of which are kept as text."""
    if is_hole(text) or name == "whole":
        return text
    if "://" in text:
        scheme, _, rest = text.partition("://")
        host, slash, path = rest.partition("/")
        parts = {
            "origin": f"{scheme}://{host}",
            "host": host,
            "scheme": scheme,
            "path": slash + path,
        }
        return parts.get(str(name), UNKNOWN_TEXT)
    if name == "parent":
        return parent(text)
    if name == "parents":
        return Seq([ready(normalised(text + "/.." * up)) for up in range(1, text.count("/") + 3)])
    if name == "name":
        return posixpath.basename(text)
    return text if name == "path" else UNKNOWN_TEXT
