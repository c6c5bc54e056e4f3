"""Answers kept between runs, a file each. A cache that can't be read or written is only slower."""

import hashlib
import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

HOUR = 3600.0
DAY = 24 * HOUR


class AnswerCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, key: object, shape: Any, lifetime: float) -> Any:
        """None if it is missing, damaged or older than `lifetime` seconds."""
        file = self._file(key)
        with suppress(OSError, ValueError):
            if time.time() - file.stat().st_mtime < lifetime:
                return msgspec.json.decode(file.read_bytes(), type=shape)
        return None

    def put(self, key: object, answer: object) -> None:
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as draft:
                draft.write(msgspec.json.encode(answer))
            os.replace(draft.name, self._file(key))

    def _file(self, key: object) -> Path:
        return self._folder / f"{hashlib.sha256(msgspec.json.encode(key)).hexdigest()}.json"
