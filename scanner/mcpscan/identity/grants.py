"""What a launch gives a server or withholds from it, and whether one launch gives more."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from urllib.parse import parse_qsl

from mcpscan.identity.commands import CommandLine, Option
from mcpscan.identity.flags import is_credential_flag
from mcpscan.identity.paths import plain_path, starts_like_path
from mcpscan.identity.tokens import HIDDEN, MAX_WORD, has_token
from mcpscan.identity.urls import split_url
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.text import ROOT, WITHHELD, has_hole, names_credential, variable_hole
from mcpscan.rulebook.catalog import catalog
from mcpscan.rulebook.launchers import GrantRule, grant_rules

_WITH_PATH = ("path", "mount", "read_only_mount", "device")
_WITH_NAME = ("capability", "volume", "read_only_volume")
_NAME = lazy_pattern(r"[A-Za-z][\w.-]{0,63}", re.ASCII)
_VOLUME = lazy_pattern(r"((?:[A-Za-z]:[/\\])?[^:]*):(?:[A-Za-z]:[/\\])?[^:]*(?::(.*))?", re.DOTALL)
_FILE_SUFFIX = lazy_pattern(r"[^./]\.[A-Za-z0-9]{1,6}$")


def of_command(
    line: CommandLine, options: Sequence[Option], in_tree: Callable[[str], bool]
) -> set[str]:
    """`options` are those of a launcher that the line runs."""
    grants = {
        grant
        for option in (*line.options, *options)
        for grant in _of_setting(option.name, option.value, option.runner)
    }
    return grants | set(_of_arguments(line.arguments, line.target.identity, in_tree))


def of_values(values: Mapping[str, str]) -> set[str]:
    """Of variables or headers."""
    return {
        grant
        for name, value in values.items()
        if name.upper() != "PATH"
        for grant in _of_setting(name, value)
    }


def of_url(text: str) -> set[str]:
    url = split_url(text[:MAX_WORD])
    if url is None:
        return set()
    pairs = parse_qsl(url.query, keep_blank_values=True)
    pairs += [(segment, "") for segment in url.path.split("/")[-1:]]
    return without_paths(g for name, value in pairs for g in _of_setting(name, value or "true"))


def without_paths(grants: Iterable[str]) -> set[str]:
    return {grant for grant in grants if not grant.startswith("path:")}


def seen_from(grants: set[str], folder: str) -> set[str]:
    """With relative paths below the launch's working folder, since moving that moves them."""
    parts = (grant.partition(":") for grant in grants)
    return {
        f"{kind}:{_path(f'{folder}/{value}')}" if value.startswith(".") else kind + colon + value
        for kind, colon, value in parts
    }


def with_defaults(grants: set[str], identity: str) -> set[str]:
    is_unconfined = _catalog_name(identity) in grant_rules().whole_disk_by_default
    if is_unconfined and not identity.startswith("oci:") and grants == without_paths(grants):
        return grants | {"path:/"}
    return grants


def _catalog_name(identity: str) -> str | None:
    known = catalog().server(identity)
    return known and known.name


def _of_arguments(
    words: Sequence[str], identity: str, in_tree: Callable[[str], bool]
) -> Iterator[str]:
    all_folders = _catalog_name(identity) in grant_rules().folder_operands
    # Whether the word may be the value of the flag before it.
    follows_flag = False
    for index, word in enumerate(words):
        name, equals, value = word.partition("=")
        if word.startswith("-"):
            following = words[index + 1] if index + 1 < len(words) else "-"
            value = value if equals else "true" if following.startswith("-") else following
            yield from _of_setting(name, value, in_tree=in_tree, is_attached=bool(equals))
        elif index and is_credential_flag(words[index - 1]):
            pass
        elif "://" in word:
            yield from of_url(word)
        elif follows_flag:
            if all_folders and (_is_folder(word) or in_tree(word)):
                yield f"path:{_path(word)}"
        elif all_folders or _is_folder(word):
            yield f"path:{_path(word)}"
        follows_flag = word.startswith("-") and not equals and word != "--"


def _is_folder(word: str) -> bool:
    path = _with_known_start(word)
    is_path = starts_like_path(path) and not has_hole(path.partition("/")[0])
    return is_path and not _FILE_SUFFIX.search(path[-20:])


def _of_setting(
    name: str,
    value: str,
    runner: str | None = None,
    *,
    in_tree: Callable[[str], bool] = lambda _: False,
    is_attached: bool = True,
) -> Iterator[str]:
    key = re.sub(r"[^a-z0-9]", "", name[:200].lower())
    for rule in grant_rules().rules:
        applies = runner in rule.runners if runner else not rule.runners
        if applies and rule.names.match(key) and not names_credential(name[:200]):
            yield from _of_rule(rule, value[:MAX_WORD], in_tree, is_attached)


def _of_rule(
    rule: GrantRule, value: str, in_tree: Callable[[str], bool], is_attached: bool
) -> Iterator[str]:
    rules = grant_rules()
    if rule.grant == "path":
        for item in re.split(r"[,;]|(?<=..):(?=[/~.])", value.strip("[]")):
            path = item.strip(" \"'")
            if starts_like_path(_with_known_start(path)) or (path and in_tree(path)):
                yield f"path:{_path(path)}"
    elif rule.grant == "mount":
        yield from _of_mount(value)
    elif rule.grant == "device":
        yield f"device:{_path(value.partition(':')[0])}"
    elif rule.grant == "capability":
        yield from (f"capability:{name.upper().removeprefix('CAP_')}" for name in value.split(","))
    elif rule.values:
        if rule.values.match(value.lower()):
            yield rule.grant
    elif value.strip().lower() not in rules.off_values:
        # A restriction that a variable may turn off is none.
        may_be_off = has_hole(value) and is_attached
        if not (may_be_off and rule.grant in rules.restrictions):
            yield rule.grant


def _of_mount(value: str) -> Iterator[str]:
    fields = dict(field.partition("=")[::2] for field in value.split(","))
    volume = _VOLUME.fullmatch(value)
    if not fields.keys().isdisjoint(("type", "source", "src", "target", "dst", "destination")):
        source = fields.get("source") or fields.get("src") or ""
        is_read_only = fields.get("readonly", fields.get("ro", "0")) in ("", "true", "1")
    elif volume:
        source, is_read_only = volume[1], "ro" in (volume[2] or "").split(",")
    else:
        # A lone path is a new, empty volume. An unknown value may be any mount.
        source, is_read_only = value * has_hole(value), False
    if source:
        prefix = "read_only_" * is_read_only
        is_named = _NAME.fullmatch(source)
        yield f"{prefix}volume:{source}" if is_named else f"{prefix}mount:{_path(source)}"


def _with_known_start(path: str) -> str:
    rules = grant_rules()
    for start, names in (("~", rules.home_variables), (".", rules.folder_variables)):
        for name in names:
            path = path.replace(variable_hole(name), start)
    return path.replace(ROOT, ".")


def _path(written: str) -> str:
    """In one spelling, so that `docs/`, `./docs` and `./a/../docs` are the same grant."""
    path = _with_known_start(written[:MAX_WORD]).replace("\\", "/")
    if WITHHELD in path:
        return HIDDEN
    start, slash, rest = path.partition("/")
    if start == "~" or has_hole(start) or start.endswith(":"):
        below = posixpath.normpath(rest or ".")
        return start if below == "." else start + slash + below
    path = posixpath.normpath(path).replace("//", "/")
    return path if starts_like_path(path) else f"./{path}"


def seal_grants(grants: Iterable[str]) -> tuple[str, ...]:
    """What is not in the vocabulary is dropped."""
    return tuple(sorted({sealed for sealed in map(_seal_grant, grants) if sealed}))


def _seal_grant(grant: str) -> str | None:
    kind, colon, value = grant.partition(":")
    if not colon:
        rules = grant_rules()
        is_known = kind in rules.restrictions or any(kind == rule.grant for rule in rules.rules)
        return kind if is_known else None
    if kind in _WITH_PATH:
        is_drive = re.fullmatch("[A-Za-z]:", value)
        return f"{kind}:{value if is_drive else plain_path(value) or HIDDEN}"
    if kind in _WITH_NAME:
        return f"{kind}:{value if _NAME.fullmatch(value) and not has_token(value) else HIDDEN}"
    return None


def widened(
    before: Sequence[str], after: Sequence[str], moved: Callable[[str], str] = str
) -> list[str]:
    """What makes `after` wider: `+grant` for each that is new, `-grant` for each lost restriction.

    `moved` gives the new name of a file or folder of the repository that was renamed.
    """
    old, new = set(before), set(after)
    old |= {_after_move(grant, moved) for grant in old}
    restrictions = grant_rules().restrictions
    gained = [g for g in new - restrictions if not any(_covers(known, g) for known in old)]
    lost = (old & restrictions) - new
    if new == without_paths(new):
        # With no path at all, a server that was held to some is held to none.
        lost |= {grant for grant in before if grant.startswith("path:") and grant != "path:/"}
    return [*(f"+{grant}" for grant in sorted(gained)), *(f"-{grant}" for grant in sorted(lost))]


def _after_move(grant: str, moved: Callable[[str], str]) -> str:
    kind, found, path = grant.partition(":./")
    return f"{kind}:./{moved(path)}" if found else grant


def _covers(known: str, grant: str) -> bool:
    known_kind, _, known_value = known.partition(":")
    kind, _, value = grant.partition(":")
    if known == grant or known in grant_rules().implied_by.get(kind, ()):
        return True
    if known_kind not in (kind, kind.removeprefix("read_only_")):
        return False
    if kind in _WITH_PATH:
        return _contains(known_value, value)
    return known_value in (value, "ALL")


def _contains(folder: str, path: str) -> bool:
    if folder in ("/", path):
        return True
    if set(folder.split("/")) == {".."} and (path == "." or path.startswith("./")):
        return True
    return path.startswith(f"{folder}/") and not path.removeprefix(folder).startswith("/..")
