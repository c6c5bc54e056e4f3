"""pyproject.toml, Pipfile, setup.cfg and inline script metadata."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from mcpscan.documents import LinedDict, LinedList, parse_text
from mcpscan.extract.manifests.dependency import Dependency, Manifest, matters, table, text_at
from mcpscan.extract.manifests.requirement import pypi_identity, read_requirements
from mcpscan.identity.packages import normal_pypi_name
from mcpscan.model.diagnostics import Unreadable

SCRIPT_MARK = b"# /// script"
_SCRIPT_BLOCK = re.compile(r"^# /// script[ \t]*\n((?:#.*\n?)*+)", re.MULTILINE)
_PIPFILE_SETTINGS = frozenset({"source", "requires", "scripts", "pipenv"})
_SETUP_LISTS = frozenset({"install_requires", "tests_require"})
# The name that Poetry and Pipenv give to the usual index.
_USUAL_INDEX = "pypi"


def read_pyproject(text: str) -> Manifest:
    document = _toml(text)
    project, poetry = table(document, "project"), table(document, "tool", "poetry")
    lists = [
        project.get("dependencies"),
        *table(project, "optional-dependencies").values(),
        *table(document, "dependency-groups").values(),
        table(document, "tool", "uv").get("dev-dependencies"),
        *table(document, "tool", "pdm", "dev-dependencies").values(),
    ]
    listed = _with_uv_sources(read_requirements(_items(lists)), document)
    tables = [
        table(poetry, "dependencies"),
        table(poetry, "dev-dependencies"),
        *(table(group, "dependencies") for group in table(poetry, "group").values()),
    ]
    name = text_at(project, "name") or text_at(poetry, "name")
    name = name and normal_pypi_name(name)
    found = [*listed.dependencies, *_from_tables(tables, _indexes(poetry.get("source")))]
    # A project names itself to build one extra from others.
    return Manifest([d for d in found if d.identity != f"pypi:{name}"], name, listed.invalid)


def read_pipfile(text: str) -> Manifest:
    document = _toml(text)
    tables = [table(document, key) for key in document if key not in _PIPFILE_SETTINGS]
    return Manifest(list(_from_tables(tables, _indexes(document.get("source")))))


def read_script(text: str) -> Manifest:
    block = _SCRIPT_BLOCK.search(text)
    lines = [line.rstrip() for line in block[1].split("\n")] if block else []
    if block is None or "# ///" not in lines:
        return Manifest([])
    toml = "\n".join(line[1:].removeprefix(" ") for line in lines[: lines.index("# ///")])
    document = _toml(toml, text.count("\n", 0, block.start(1)) + 1)
    return _with_uv_sources(read_requirements(_items([document.get("dependencies")])), document)


def read_setup_cfg(text: str) -> Manifest:
    import configparser

    parser = configparser.RawConfigParser(strict=False, inline_comment_prefixes=("#",))
    try:
        parser.read_string(text)
    except configparser.Error as error:
        line = getattr(error, "lineno", None) or getattr(error, "errors", [(None,)])[0][0]
        raise Unreadable("syntax-error", "not a valid setup.cfg", line) from None
    lines = _lines_of_values(text)
    return read_requirements(
        (entry, line)
        for section in ("options", "options.extras_require")
        if parser.has_section(section)
        for key, value in parser.items(section)
        if section != "options" or key.replace("-", "_") in _SETUP_LISTS
        for written in dict.fromkeys(value.split("\n"))
        for line in lines.pop((section, written), ())
        # On one line, `;` separates requirements instead of starting a marker.
        for entry in ([written] if "\n" in value else written.split(";"))
    )


def _lines_of_values(text: str) -> dict[tuple[str, str], list[int]]:
    """configparser keeps no line numbers."""
    lines = defaultdict(list)
    section = ""
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith("["):
            section = line[1:].partition("]")[0]
        value = line if line[:1].isspace() else re.split("[=:]", line, maxsplit=1)[-1]
        lines[section, re.split(r"\s#", value, maxsplit=1)[0].strip()].append(number)
    return lines


def _toml(text: str, first_line: int = 1) -> LinedDict:
    return table(next(iter(parse_text(text, "toml", first_line)), None))


def _items(lists: list[Any]) -> Iterator[tuple[str, int]]:
    for items in lists:
        if isinstance(items, LinedList):
            lined = zip(items, items.item_lines, strict=True)
            yield from ((item, line) for item, line in lined if isinstance(item, str))


def _indexes(listed: Any) -> dict[str, str]:
    rows = [table(row) for row in listed] if isinstance(listed, list) else []
    return {text_at(row, "name") or "": text_at(row, "url") or "" for row in rows}


def _first_table(value: Any) -> LinedDict:
    """A list holds alternatives for different platforms."""
    return table(value[0] if isinstance(value, list) and value else value)


def _with_uv_sources(manifest: Manifest, document: LinedDict) -> Manifest:
    uv = table(document, "tool", "uv")
    sources = {pypi_identity(name): source for name, source in table(uv, "sources").items()}
    indexes = _indexes(uv.get("index"))
    dependencies = [
        sourced
        for dependency in manifest.dependencies
        for sourced in _sourced(dependency, _first_table(sources.get(dependency.identity)), indexes)
    ]
    return manifest._replace(dependencies=dependencies)


def _from_tables(tables: list[LinedDict], indexes: dict[str, str]) -> Iterator[Dependency]:
    """Poetry and Pipenv map a name to a version, or to a table that holds one."""
    for declared in tables:
        for name, value in declared.items():
            if matters(identity := pypi_identity(name)):
                details = _first_table(value)
                version = value if isinstance(value, str) else text_at(details, "version") or ""
                version = version.strip()
                if "," not in version and "*" not in version:
                    version = version.lstrip("= ")
                dependency = Dependency(identity, declared.key_lines[name], version or None)
                yield from _sourced(dependency, details, indexes)


def _sourced(
    dependency: Dependency, source: LinedDict, indexes: dict[str, str]
) -> list[Dependency]:
    """Nothing for a package of the repository itself."""
    if source.get("workspace") is True or "path" in source:
        return []
    index = text_at(source, "index") or text_at(source, "source")
    registry = text_at(source, "git") or text_at(source, "url") or text_at(source, "file")
    if registry is None and index and index.lower() != _USUAL_INDEX:
        registry = indexes.get(index) or index
    return [dependency._replace(registry=registry or dependency.registry)]
