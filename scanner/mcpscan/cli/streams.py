"""Standard output and standard error, either of which may be closed or full."""

import os
import sys
from contextlib import suppress
from typing import TextIO

from mcpscan.model.errors import McpscanError
from mcpscan.model.patterns import lazy_pattern
from mcpscan.render.text import visible

_URL_SECRETS = lazy_pattern(r"(?<=://)\S*@|(?<=://)([^\s?#]*)[?#]\S*")


def say(message: str) -> None:
    """One line on standard error. A URL in it loses its user info and query."""
    line = visible(_URL_SECRETS.sub(r"\1", _URL_SECRETS.sub(r"\1", message)))
    with suppress(McpscanError):
        write(sys.stderr, f"mcpscan: {line}\n")


def warn(message: str) -> None:
    say(f"warning: {message}")


def write(stream: TextIO | None, content: str | bytes) -> None:
    """Text takes the stream's encoding. A reader that has gone away is not an error."""
    if stream is None:
        return
    if isinstance(content, str):
        content = content.encode(stream.encoding or "utf-8", "backslashreplace")
    try:
        stream.flush()
        remaining = memoryview(content)
        while remaining:  # Under `python -u` the buffer is raw, and may take only a part.
            remaining = remaining[stream.buffer.write(remaining) :]
        stream.flush()
    except OSError as error:
        _discard(stream)
        if not isinstance(error, BrokenPipeError):
            raise McpscanError(f"cannot write the output: {error.strerror}") from None


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def _discard(stream: TextIO) -> None:
    """Or Python would try the buffered rest again at exit, and complain."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())
