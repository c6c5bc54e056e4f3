"""What `mcpscan inspect` adds to a report."""

from typing import NamedTuple

from mcpscan.model.seals import FilePath, Name, Prose


class InstallScript(NamedTuple):
    """Code that runs because the package was installed, before anyone starts the server."""

    name: Name
    path: FilePath
    command: Prose | None = None
