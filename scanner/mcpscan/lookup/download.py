"""Fetches a package's archive with the user's own npm or pip, told to run none of it."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mcpscan.identity.versions import exact_version
from mcpscan.lookup.public import is_registry_name
from mcpscan.model.errors import McpscanError
from mcpscan.model.packages import Release
from mcpscan.rulebook.ecosystems import ecosystem_of
from mcpscan.tree.programs import installed_program

_TIME_LIMIT = 120
# Both clients take a word that ends so for a file, whatever comes before it.
_ARCHIVE_SUFFIX = re.compile(r"\.(?:t[gblx]z2?|tar(?:\.\w+)?|zip|whl)$", re.IGNORECASE)


def is_archive_name(word: str) -> bool:
    return _ARCHIVE_SUFFIX.search(word) is not None


def can_download(release: Release) -> bool:
    """Given a URL, a path, a git spec or a flag, npm and pip would run the package's code."""
    identity, version = release
    ecosystem = ecosystem_of(identity)
    return (
        bool(ecosystem and ecosystem.download)
        and is_registry_name(identity)
        and (version is None or exact_version(identity, version) == version)
        and not any(is_archive_name(word or "") for word in release)
    )


@contextmanager
def downloaded(release: Release) -> Iterator[Path]:
    """The archive, in a temporary folder that held nothing before."""
    ecosystem = ecosystem_of(release.identity)
    if ecosystem is None or not can_download(release):
        raise McpscanError("only an npm or PyPI name, with one exact version or none, is fetched")
    client, *flags = ecosystem.download
    program = installed_program(client) or installed_program(f"{client}3")
    if program is None:
        raise McpscanError(f"fetching it needs {client} on the PATH")
    name = release.identity.partition(":")[2]
    word = name + ecosystem.pin + release.version if release.version else name
    with tempfile.TemporaryDirectory(prefix="mcpscan-") as folder:
        _run([program, *flags, word], client, folder)
        archives = list(Path(folder).iterdir())
        if len(archives) != 1:
            raise McpscanError(f"{client} left {len(archives)} files in place of one archive")
        yield archives[0]


def _run(command: list[str], client: str, folder: str) -> None:
    """The client's output is dropped, since it may show a registry's credentials."""
    nothing = subprocess.DEVNULL
    try:
        code = subprocess.call(
            command, cwd=folder, stdin=nothing, stdout=nothing, stderr=nothing, timeout=_TIME_LIMIT
        )
    except subprocess.TimeoutExpired:
        raise McpscanError(f"{client} took over {_TIME_LIMIT} s") from None
    except OSError as error:
        raise McpscanError(f"{client} could not be started: {error.strerror}") from None
    if code:
        shown = " ".join([client, *command[1:]])
        raise McpscanError(f"`{shown}` failed (exit {code}); run it yourself to see why")
