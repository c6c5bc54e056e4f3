"""An application's settings as Spring Boot, Quarkus and .NET read them.

Keys may be dotted, a profile lies over the base file, and values may name other properties.
"""

import posixpath
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from mcpscan.documents import MAX_BYTES, LinedDict, LinedList, parse_documents
from mcpscan.documents.limits import MAX_DEPTH, too_deep
from mcpscan.extract.configs.budget import Budget, check_size
from mcpscan.extract.configs.walking import Hit, children
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.records import Place
from mcpscan.model.text import WITHHELD, fill_holes, hole, names_credential
from mcpscan.rulebook.shapes import folded, shapes
from mcpscan.tree.base import Tree
from mcpscan.tree.layout import folders_above, is_test

MAX_PROFILES = 100

_KEY_PART = lazy_pattern(r'"[^"]*+"?|\[[^\]]*+\]?|[^.\[]++')
_INDEX = lazy_pattern(r"\[\d{1,9}\]")
_PLACEHOLDER = lazy_pattern(r"\$\{(?P<name>[\w.\[\]-]++)(?::-?(?P<default>[^{}]*+))?\}")
_SETTINGS_FILE = lazy_pattern(
    r"(?:application|bootstrap)[\w.-]*\.(?:properties|ya?ml)|appsettings[\w.-]*\.json"
)
_BASE_NAMES = ("application.properties", "application.yml", "application.yaml")
_SETTINGS_FOLDERS = ("src/main/resources", "src/main/resources/config", "config", "")
_MAX_PLACEHOLDER_DEPTH = 8
_MAX_TEXT = 32_768

# Each value with its line, by the folded parts of its name.
_Named = dict[tuple[str, ...], tuple[object, int]]


def nested(documents: Iterable[object]) -> list[LinedDict]:
    """With dotted keys as maps and lists. Each Quarkus profile, as in `%dev.key`, is a document."""
    layers: list[LinedDict] = []
    for document in documents:
        if isinstance(document, LinedDict):
            layer = _nested(document, 0)
            profiles = [layer.pop(key) for key in list(layer) if key.startswith("%")]
            layers += [layer, *(p for p in profiles if isinstance(p, LinedDict))]
    return layers


def with_profiles(tree: Tree, path: str, documents: Iterable[object]) -> list[LinedDict]:
    """Each document of a settings file, completed from the base files beside it."""
    layers = nested(documents)
    if len(layers) > MAX_PROFILES:
        raise Unreadable("limit", f"more than the limit of {MAX_PROFILES} profiles")
    folder = posixpath.dirname(path)
    others = [posixpath.join(folder, name) for name in _BASE_NAMES]
    bases = [*layers[:1], *(layer for other in others for layer in _layers(tree, other, path)[:1])]
    budget, known = Budget(), [_by_name(base) for base in bases]
    completed = []
    for layer in layers:
        merged = layer
        for base in bases:
            merged = _inheriting(merged, base)
        completed.append(_resolved_map(merged, [_by_name(layer), *known], budget))
    return completed


class ProjectSettings:
    """For code that reads a property, as with `@Value` or `IConfiguration`."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._files: dict[str, list[str]] = {}
        self._layers: dict[str, list[_Named]] = {}
        for path in tree.paths:
            folder, _, name = path.rpartition("/")
            if _SETTINGS_FILE.fullmatch(name):
                self._files.setdefault(folder, []).append(path)

    def values(self, key: str, user: str) -> list[tuple[object, Place]]:
        """What each profile of the project of the file `user` gives for `a.b` or `A:B`."""
        found: list[tuple[object, Place]] = []
        for path in self._files_for(user):
            if path not in self._layers:
                self._layers[path] = []
                # The config scan reports a settings file that is broken.
                with suppress(Unreadable):
                    layers = with_profiles(self._tree, path, _parsed(self._tree, path))
                    self._layers[path] = list(map(_by_name, layers))
            for layer in self._layers[path]:
                held = layer.get(_name(key.replace(":", ".")))
                if held and held[0] not in [value for value, _ in found]:
                    found.append((held[0], Place(path, held[1])))
        return found

    def _files_for(self, user: str) -> list[str]:
        for folder in folders_above(user):
            inner = [posixpath.join(folder, name).rstrip("/") for name in _SETTINGS_FOLDERS]
            paths = [path for name in inner for path in self._files.get(name, ())]
            if paths := [path for path in paths if is_test(user) or not is_test(path)]:
                # A base file's name is shorter than those of its profiles.
                return sorted(paths, key=lambda path: (len(posixpath.splitext(path)[0]), path))
        return []


def _parsed(tree: Tree, path: str) -> list[object]:
    data = tree.read(path, MAX_BYTES)
    check_size(len(data))
    return parse_documents(path, data)


def _layers(tree: Tree, path: str, reader: str) -> list[LinedDict]:
    if path != reader and tree.has_file(path):
        # A base file that is broken is reported when it is read for itself.
        with suppress(Unreadable):
            return nested(_parsed(tree, path))
    return []


def _nested(table: LinedDict, depth: int) -> LinedDict:
    top = LinedDict(table.line)
    for key, value in table.items():
        parts, line = _KEY_PART.findall(key) or [key], table.key_lines[key]
        if depth + len(parts) > MAX_DEPTH:
            raise too_deep(line)
        if isinstance(value, LinedDict):
            value = _nested(value, depth + len(parts))
        _put(
            top, [part if _INDEX.match(part) else part.strip('"[]') for part in parts], value, line
        )
    return _with_lists(top) if depth == 0 else top


def _put(table: LinedDict, parts: Sequence[str], value: object, line: int) -> None:
    for part in parts[:-1]:
        if not isinstance(table.get(part), LinedDict):
            table.put(part, LinedDict(line), line)
        table = table[part]
    present = table.get(parts[-1])
    if not isinstance(present, LinedDict):
        table.put(parts[-1], value, line)
    elif isinstance(value, LinedDict):
        for key, item in value.items():
            _put(present, [key], item, value.key_lines[key])


def _with_lists(table: LinedDict) -> LinedDict:
    for key, value in table.items():
        if (
            isinstance(value, LinedDict)
            and _with_lists(value)
            and all(map(_INDEX.fullmatch, value))
        ):
            items = LinedList(value.line)
            for index in sorted(value, key=lambda index: int(index[1:-1])):
                items.put(value[index], value.key_lines[index])
            table[key] = items
    return table


def _inheriting(own: LinedDict, base: LinedDict) -> LinedDict:
    """Takes the base's values, but only in the maps where `own` changes a field of an entry."""
    merged = LinedDict(own.line)
    own_keys = set(map(folded, own))
    for key, value in base.items() if own_keys & shapes().field_keys else ():
        if (
            folded(key) not in own_keys
            and not isinstance(value, LinedDict)
            and not _lists_maps(value)
        ):
            merged.put(key, value, own.line)
    for key, value in own.items():
        if isinstance(value, LinedDict) and isinstance(base.get(key), LinedDict):
            value = _inheriting(value, base[key])
        merged.put(key, value, own.key_lines[key])
    return merged


def _lists_maps(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _name(key: str) -> tuple[str, ...]:
    """Letter case and dashes make no difference to a key."""
    return tuple(map(folded, _KEY_PART.findall(key)))


def _by_name(layer: LinedDict) -> _Named:
    named: _Named = {}
    pending: list[tuple[tuple[str, ...], Hit]] = [((), Hit(layer, layer.line))]
    while pending:
        name, hit = pending.pop()
        named[name] = hit.value, hit.line
        pending += [((*name, folded(str(c.key))), c) for c in children(hit)]
    return named


def _resolved_map(table: LinedDict, sources: Sequence[_Named], budget: Budget) -> LinedDict:
    resolved = LinedDict(table.line)
    for key, value in table.items():
        resolved.put(key, _resolved(value, sources, budget), table.key_lines[key])
    return resolved


def _resolved(value: object, sources: Sequence[_Named], budget: Budget) -> object:
    if isinstance(value, LinedDict):
        return _resolved_map(value, sources, budget)
    if isinstance(value, LinedList):
        items = LinedList(value.line)
        for item, line in zip(value, value.item_lines, strict=True):
            items.put(_resolved(item, sources, budget), line)
        return items
    if not isinstance(value, str):
        return value
    for _ in range(_MAX_PLACEHOLDER_DEPTH):
        if not _PLACEHOLDER.search(value):
            return value
        if len(value) > _MAX_TEXT:
            break
        value = _PLACEHOLDER.sub(lambda found: _placeholder(found, sources, budget), value)
    return hole("a property that is too long or too deeply nested to read")


def _placeholder(found: re.Match[str], sources: Sequence[_Named], budget: Budget) -> str:
    budget.count_variable()
    name = found["name"]
    held = (source.get(_name(name)) for source in sources)
    values = [str(pair[0]) for pair in held if pair and isinstance(pair[0], str | int | float)]
    # `KEY: ${KEY}` passes on the environment's variable.
    value = next((value for value in values if found[0] not in value), found["default"])
    if not value or len(value) > _MAX_TEXT:
        return hole(f"environment variable {name}")
    is_literal = not _PLACEHOLDER.search(value) and bool(fill_holes(value, ""))
    return WITHHELD if is_literal and names_credential(name) else value
