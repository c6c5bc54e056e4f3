"""Which paths a tree lists. A folder and a revision share this, so that they can be compared."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.errors import McpscanError
from mcpscan.model.text import literal
from mcpscan.tree.ignoring import IgnorePatterns
from mcpscan.tree.layout import is_manifest

PathTest = Callable[[str], bool]

_SCRIPT_SUFFIXES = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
_SOURCE_SUFFIXES = (".py", ".ipynb", ".go", *_SCRIPT_SUFFIXES)
_READ_SUFFIXES = (*_SOURCE_SUFFIXES, ".json", ".jsonc", ".yaml", ".yml", ".toml")
_MAX_LINK_STEPS = 40
DANGLING_LINK = "the link leads to no file"
OUTWARD_LINK = "the link leads to no file inside the scanned folder"


class Listing(NamedTuple):
    # For each listed path, the regular file that holds its bytes.
    sources: dict[str, str]
    diagnostics: list[Diagnostic]
    excluded_count: int


def never(path: str) -> bool:
    return False


def list_paths(
    wanted: Iterable[str],
    *,
    files: Collection[str],
    links: Mapping[str, str],
    problems: Iterable[Diagnostic] = (),
    exclude: Sequence[str],
    always: PathTest,
) -> Listing:
    """`wanted` names regular `files` and `links`. A link may lead to any of the files."""
    sources = {path: path for path in wanted}
    problems = list(problems)
    linked = sorted(links.keys() & sources.keys())
    regular = set(files) if linked else set()
    for link in linked:
        del sources[link]
        target = _resolve(link, links)
        if target in regular and not _is_env_file(target):
            sources[link] = target
        elif would_be_read(link, always):
            problems.append(Diagnostic("unreadable", link, None, _why_unread(target, regular)))
        elif target:
            sources.update(_configs_through(link, target, files, always))
    for path in [path for path in sources if ".env" in path]:
        if _is_env_file(path) or _is_env_file(sources[path]):
            del sources[path]
    for path in [path for path in sources if not path.isascii()]:
        source, name = sources.pop(path), shown(path)
        while name != path and name in sources:
            stem, suffix = os.path.splitext(name)
            name = f"{stem}_{suffix}"
        sources[name] = source

    listed = len(sources)
    diagnostics = [Diagnostic(p.code, shown(p.path), p.line, p.message) for p in problems]
    if exclude:
        excluded = path_matcher(exclude)
        sources = {path: source for path, source in sources.items() if not excluded(path)}
        diagnostics = [d for d in diagnostics if not (excluded(d.path) or excluded(d.path + "/"))]
    return Listing(sources, sorted(diagnostics, key=lambda d: d.path), listed - len(sources))


def _why_unread(target: str | None, files: Collection[str]) -> str:
    if target is None:
        return OUTWARD_LINK
    may_exist = target in files or _is_env_file(target) or "node_modules" in target.split("/")
    return "the link leads to no file that the scan may read" if may_exist else DANGLING_LINK


def path_matcher(globs: Sequence[str]) -> PathTest:
    """The globs also cover what lies under a matching folder. The deepest match decides."""
    try:
        patterns = IgnorePatterns((g[1:] if g.startswith("./") else g for g in globs), strict=True)
    except ValueError:
        raise McpscanError("a path pattern is not a valid glob") from None

    def matches(path: str) -> bool:
        while path:
            if (verdict := patterns.verdict(path)) is not None:
                return verdict
            path = path[: path.rfind("/", 0, -1) + 1]
        return False

    return matches


def would_be_read(path: str, always: PathTest) -> bool:
    return path.endswith(_READ_SUFFIXES) or is_manifest(path) or always(path)


def shown(path: str) -> str:
    """The path as valid Unicode, with `\\xff` for a byte that is not UTF-8."""
    return literal(os.fsencode(path).decode(errors="backslashreplace"))


def _is_env_file(path: str) -> bool:
    name = path.rpartition("/")[2]
    dotenv = name.endswith(".env") or name.startswith(".env.") or name == ".envrc"
    return dotenv and not name.endswith(_SOURCE_SUFFIXES)


def _resolve(link: str, links: Mapping[str, str]) -> str | None:
    """Where a link ends, by names alone: nothing outside the root is so much as looked at."""
    reached: list[str] = []
    ahead = link.split("/")[::-1]
    steps = 0
    while ahead:
        name = ahead.pop()
        if name == "..":
            if not reached:
                return None
            reached.pop()
        elif name not in ("", "."):
            target = links.get("/".join([*reached, name]))
            if target is None:
                reached.append(name)
                continue
            steps += 1
            if steps > _MAX_LINK_STEPS or target.startswith("/"):
                return None
            ahead += target.split("/")[::-1]
    return "/".join(reached)


def _configs_through(
    link: str, folder: str, files: Collection[str], always: PathTest
) -> dict[str, str]:
    """A linked folder is scanned where it lies, but `.cursor -> shared` makes a host config."""
    if not link.rpartition("/")[2].startswith("."):
        return {}
    prefix = folder + "/"
    aliases = {link + path[len(folder) :]: path for path in files if path.startswith(prefix)}
    return {alias: path for alias, path in aliases.items() if always(alias)}
