from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.model.flaws import FileFlaw
from mcpscan.model.inventory import Tool
from mcpscan.model.live import ProcessCounts
from mcpscan.tree.listing import shown


@dataclass(slots=True)
class Harvest:
    """What the discoverers have found so far."""

    tools: list[Tool] = field(default_factory=list)
    file_flaws: list[FileFlaw] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    processes: ProcessCounts | None = None

    @contextmanager
    def surviving(self, path: str) -> Iterator[None]:
        """Whatever fails inside is a warning about `path`, and the inventory goes on."""
        try:
            yield
        except Unreadable as error:
            self.diagnostics.append(error.at(shown(path)))
        except Exception as error:
            # Its own text may quote the input.
            message = f"discovery failed here with {type(error).__name__}"
            self.diagnostics.append(Diagnostic("internal-error", shown(path), None, message))
