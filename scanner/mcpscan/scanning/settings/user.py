"""The user's own settings file. Each part of mcpscan reads and checks its own table of it."""

from pathlib import Path
from typing import Literal

import platformdirs

from mcpscan.documents import LinedDict
from mcpscan.model.errors import McpscanError
from mcpscan.scanning.settings.sources import parse_settings
from mcpscan.tree.decoding import to_text

_MAX_BYTES = 1_000_000


def user_folder(kind: Literal["config", "cache"]) -> Path:
    locate = platformdirs.user_config_path if kind == "config" else platformdirs.user_cache_path
    folder = locate("mcpscan", appauthor=False)
    # A relative path would start in the working folder, which may be the repository under scan.
    if not folder.is_absolute():
        raise McpscanError(f"the {kind} folder must be an absolute path: check HOME and XDG_*")
    return folder


def user_settings_path() -> Path:
    return user_folder("config") / "config.toml"


def read_user_settings() -> LinedDict:
    """Empty if there is no file."""
    return parse_settings(_content(), str(user_settings_path()))


def with_user_setting(table: str, key: str, value: object) -> str:
    """The file's text with one key set, or removed for None. All else stays, comments too."""
    import tomlkit

    if not isinstance(read_user_settings().get(table, {}), dict):
        raise McpscanError(f"{user_settings_path()}: {table} must be a table")
    document = tomlkit.parse(to_text(_content()))
    if value is not None and table not in document:
        document[table] = tomlkit.table()
    values = document.get(table, {})
    for spelling in [name for name in values if name.replace("_", "-") == key]:
        if value is None or spelling != key:
            del values[spelling]
    if value is not None:
        values[key] = value
    return tomlkit.dumps(document)


def _content() -> bytes:
    path = user_settings_path()
    # A broken link or a closed folder is an error: the defaults may not be what the user chose.
    try:
        path.lstat()
        if not path.is_file():
            raise McpscanError(f"{path}: not a file")
        with open(path, "rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as error:
        raise McpscanError(f"{path}: {error.strerror}") from None
    if len(data) > _MAX_BYTES:
        raise McpscanError(f"{path}: larger than the limit of {_MAX_BYTES:,} bytes")
    return data
