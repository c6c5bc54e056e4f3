"""The servers in a file that a script writes."""

from collections.abc import Iterator

from mcpscan.documents import syntax_of
from mcpscan.extract.configs.written import entries_in_text
from mcpscan.extract.scripts.host_commands import Configured
from mcpscan.extract.scripts.output import Output, joined
from mcpscan.extract.scripts.variables import MAX_CHOICES
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.text import fill_holes
from mcpscan.rulebook.hosts import known_dialect

_SCRATCH_SUFFIXES = ("tmp", "temp", "new", "conf", "cfg", "*")


def written_servers(path: str, output: Output) -> Iterator[tuple[Configured, int]]:
    """Each with its line in the script. Raises Unreadable, as `entries_in_text` does."""
    path = fill_holes(path, "*")
    _, dot, suffix = path.rpartition("/")[2].lstrip(".").rpartition(".")
    syntax = syntax_of(path)
    if syntax == "markdown" or (dot and not syntax and suffix not in _SCRATCH_SUFFIXES):
        return
    known = known_dialect(path)
    lines = [
        printed.line + row
        for printed in output
        for row in range(printed.forms[0].value.count("\n"))
    ]
    texts = dict.fromkeys(joined(output))
    for text in texts:
        for launch, row in entries_in_text(text, written_to=path):
            line = lines[row - 1] if row <= len(lines) else output[-1].line
            yield Configured(launch, known[0].host.id if known else None), line
    if len(texts) == MAX_CHOICES and entries_in_text(next(iter(texts)), written_to=path):
        raise Unreadable("limit", f"a file has more possible forms than the limit of {MAX_CHOICES}")
