"""Small helpers that every format shares."""

import re
from typing import NamedTuple

from mcpscan.model.findings import Severity, at_least
from mcpscan.model.patterns import lazy_pattern

# Characters that move the cursor, reorder text or hide in it, and those that XML or UTF-8 forbid.
INVISIBLE = lazy_pattern(
    "[\x00-\x1f\x7f-\x9f\xad\u061c\u180e\u200b-\u200f\u2028-\u202e\u2060-\u206f\ud800-\udfff"
    "\ufdd0-\ufdef\ufeff\ufff9-\ufffb\ufffe\uffff\U000e0000-\U000e007f]"
)
_UNDECODED_BYTES = range(0xDC80, 0xDD00)


class View(NamedTuple):
    verbose: bool = False
    # Findings below this are counted, not listed.
    list_from: Severity = "medium"
    width: int = 80
    colour: bool = False
    # The scanned folder's path from the top of a CI workspace, ending in a slash.
    workspace_prefix: str = ""
    fail_on: Severity | None = None
    # In the answer to a question, where an SDK may be all that matched.
    lists_sdks: bool = False
    # How many of an inventory's tools a filter left out.
    filtered_out: int = 0

    def listing(self, fail_on: Severity | None) -> "View":
        """Whatever can fail the gate is listed."""
        is_lower = fail_on is not None and not at_least(fail_on, self.list_from)
        lowest = fail_on if fail_on and is_lower else self.list_from
        return self._replace(list_from=lowest, fail_on=fail_on)


def visible(text: str) -> str:
    """The text on one line, with each invisible character written out."""
    # A CI runner takes `##[` anywhere in its log for a command.
    return INVISIBLE.sub(_written_out, text).replace("##[", "##\\x5b")


def _written_out(match: re.Match[str]) -> str:
    code = ord(match[0])
    if code in _UNDECODED_BYTES:
        return f"%{code & 0xFF:02X}"
    if code <= 0xFF:
        return f"\\x{code:02x}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def shortened(text: str, length: int) -> str:
    """Both ends of a path or URL say more than its middle."""
    if len(text) <= length:
        return text
    head = (length - 1) // 2
    return f"{text[:head]}…{text[head + 1 - length :]}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def place(path: str, line: int | None) -> str:
    return f"{path}:{line}" if line else path
