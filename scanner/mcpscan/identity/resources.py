"""The seal for folders and resource URIs, which only an inventory shows."""

from collections.abc import Iterable

from mcpscan.identity.paths import seal_path, starts_like_path
from mcpscan.identity.seal import seal_name
from mcpscan.identity.tokens import MAX_WORD, printable

_FILE = "file://"


def seal_folder(written: str) -> str:
    """A project's path is shown as it is, like the path of any file that was read."""
    return printable(written[:MAX_WORD]) if starts_like_path(written) else seal_name(written)


def seal_resources(uris: Iterable[str] | None) -> tuple[str, ...] | None:
    return None if uris is None else tuple(sorted(set(map(seal_resource, uris))))


def seal_resource(uri: str) -> str:
    if uri.startswith(f"{_FILE}/"):
        return _FILE + seal_path(uri.removeprefix(_FILE))
    return seal_name(uri)
