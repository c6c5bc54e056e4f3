"""Checks the files that instruct an agent. It reports lines, and quotes nothing."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import islice

from mcpscan.extract.instructions.unsafe_orders import lines_that_disable
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.extraction import Extraction
from mcpscan.model.flaws import FileFlaw, FlawKind
from mcpscan.rulebook.globs import folder_before
from mcpscan.rulebook.hosts import hosts
from mcpscan.tree.base import MEGABYTE, Tree
from mcpscan.tree.decoding import to_text, widened

MAX_INSTRUCTION_BYTES = 4 * MEGABYTE
_MAX_FLAWS_OF_A_KIND = 100

_INVISIBLE_RUN = (
    "[\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\u3164\ufe00-\ufe0f"
    "\ufeff\uffa0\U000e0000-\U000e007f\U000e0100-\U000e01ef]+"
)
# The flags of England, Scotland and Wales are spelt in tag characters.
_FLAG_TAGS = "\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f"
_DIRECTION_MARKS = frozenset("\u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069")
_NEVER_NEEDED = "[\u202d\u202e\U000e0000-\U000e007f]"


def check_instructions(tree: Tree, extraction: Extraction) -> None:
    # Each such name is Markdown or hidden, so a folder with neither loads no rules.
    candidates = [p for p in tree.paths if p.endswith(".md") or p[0] == "." or "/." in p]
    for path in filter(_is_instruction_file, candidates):
        try:
            extraction.file_flaws += flaws_in(path, tree.read(path, MAX_INSTRUCTION_BYTES))
        except Unreadable as error:
            extraction.diagnostics.append(error.at(path))


def _is_instruction_file(path: str) -> bool:
    names, globs = _file_names()
    return path.rpartition("/")[2] in names or any(
        folder in path and folder_before(glob, path) is not None for folder, glob in globs
    )


@cache
def _file_names() -> tuple[frozenset[str], list[tuple[str, str]]]:
    globs = {g for host in hosts().values() for g in host.instructions + host.shared_instructions}
    names = frozenset(glob for glob in globs if "/" not in glob)
    return names, [(glob.partition("/")[0], glob) for glob in globs - names]


def flaws_in(path: str, data: bytes) -> list[FileFlaw]:
    # An image in a folder of rules is no instruction.
    if b"\0" in widened(data)[:1024] and not path.endswith((".md", ".mdc", "rules")):
        return []
    text = to_text(data)
    found: dict[FlawKind, Iterator[int]] = {
        "hidden_unicode": _lines_that_hide(text),
        "disables_checks": lines_that_disable(_plain(text)),
    }
    return sorted(
        FileFlaw(path, line, kind)
        for kind, lines in found.items()
        for line in islice(lines, _MAX_FLAWS_OF_A_KIND)
    )


def _lines_that_hide(text: str) -> Iterator[int]:
    for number, line in () if text.isascii() else enumerate(text.split("\n"), 1):
        runs = [] if line.isascii() else list(re.finditer(_INVISIBLE_RUN, line))
        backwards = runs and any(unicodedata.bidirectional(c) in ("R", "AL") for c in line)
        if runs and not all(_is_typography(run, bool(backwards)) for run in runs):
            yield number


def _is_typography(run: re.Match[str], right_to_left: bool) -> bool:
    """Emoji and many scripts need an invisible character or two beside a visible one."""
    hidden, before = run[0], run.string[max(run.start() - 1, 0) : run.start()]
    if re.search(_NEVER_NEEDED, hidden):
        return before == "\U0001f3f4" and re.fullmatch(_FLAG_TAGS, hidden) is not None
    if _DIRECTION_MARKS.issuperset(hidden):
        return right_to_left and len(hidden) <= 3
    if hidden in ("\ufe0e", "\ufe0f", "\ufe0f\u200d"):
        return not before.isascii() or not before.isalpha()
    return len(hidden) == 1 and not before.isascii()


def _plain(text: str) -> str:
    """So that neither a hidden character nor a full-width letter breaks a word."""
    if text.isascii():
        return text
    return "\n".join(
        line if line.isascii() else unicodedata.normalize("NFKC", re.sub(_INVISIBLE_RUN, "", line))
        for line in text.split("\n")
    )
