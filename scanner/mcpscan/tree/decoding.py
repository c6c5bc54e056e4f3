"""Files as people save them, brought to one form. The standard library names the encoding.

Statistical detectors are not used: both chardet and charset-normalizer misread the short
Windows-1252 files of our tests.
"""

import io
import json


def widened(data: bytes) -> bytes:
    """The bytes in an encoding that extends ASCII, which is enough for a byte search."""
    encoding = json.detect_encoding(data)
    return data if encoding == "utf-8" else data.decode(encoding, "replace").encode()


def to_text(data: bytes) -> str:
    """With no byte order mark, and with `\\n` line ends."""
    data = widened(data)
    try:
        text = data.decode()
    except UnicodeDecodeError:
        text = _legacy_text(data)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def to_utf8(data: bytes) -> bytes:
    return to_text(data).encode("utf-8", "replace")


def _legacy_text(data: bytes) -> str:
    """In the encoding of its `coding:` line, and without one as Windows saves it."""
    import tokenize

    try:
        declared, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        return data.decode("cp1252" if declared == "utf-8" else declared, "replace")
    except (SyntaxError, LookupError, ValueError):
        return data.decode("cp1252", "replace")
