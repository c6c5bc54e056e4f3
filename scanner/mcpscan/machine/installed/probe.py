"""Runs another program for a moment, with no input, in an empty folder."""

import os
import re
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO

from mcpscan.model.diagnostics import Unreadable
from mcpscan.tree.decoding import to_text

_MAX_OUTPUT = 1 << 16
_MAX_LINE = 500
# How long a program's output may stay open after it has ended.
_LINGER = 0.2
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def output_of(words: Sequence[str], environ: Mapping[str, str], seconds: float) -> str:
    """What it prints on either stream, or nothing if it fails. Raises Unreadable."""
    with tempfile.TemporaryDirectory(prefix="mcpscan-", ignore_cleanup_errors=True) as folder:
        try:
            process = subprocess.Popen(
                words,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
                cwd=folder,
                env=environ,
                start_new_session=True,
            )
        except OSError as error:
            raise Unreadable("unreadable", f"the program cannot be run: {error.strerror}") from None
        output = _finish(process, seconds)
    text = _COLOUR.sub("", to_text(output)) if process.returncode == 0 else ""
    return "\n".join(line[:_MAX_LINE] for line in text.split("\n"))


def _finish(process: "subprocess.Popen[bytes]", seconds: float) -> bytes:
    output = bytearray()
    reader = threading.Thread(target=_collect, args=(process.stdout, output), daemon=True)
    reader.start()
    deadline = time.monotonic() + seconds
    try:
        process.wait(seconds)
        reader.join(_LINGER)
        while reader.is_alive() and not output and time.monotonic() < deadline:
            reader.join(_LINGER)
    except subprocess.TimeoutExpired:
        message = (
            f"not reported: it did not answer within {seconds:g} s; --probe-timeout allows more"
        )
        raise Unreadable("limit", message) from None
    finally:
        if process.returncode is None or reader.is_alive():
            _end_with_children(process)
    return bytes(output)


def _collect(stream: IO[bytes], output: bytearray) -> None:
    with stream:
        while len(output) < _MAX_OUTPUT and (chunk := stream.read(_MAX_OUTPUT)):
            output += chunk


def _end_with_children(process: "subprocess.Popen[bytes]") -> None:
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
