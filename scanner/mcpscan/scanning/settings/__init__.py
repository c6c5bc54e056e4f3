"""What a scan is asked to do: the caller's choices, laid over the repository's."""

from mcpscan.scanning.settings.choices import Settings, read_named_files
from mcpscan.scanning.settings.repository import (
    settings_of_file,
    settings_of_folder,
    settings_of_tree,
)

__all__ = [
    "Settings",
    "read_named_files",
    "settings_of_file",
    "settings_of_folder",
    "settings_of_tree",
]
