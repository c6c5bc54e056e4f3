"""What a scan could not read or could not tell."""

from dataclasses import dataclass

from mcpscan.model.seals import FilePath, Name, Prose

# These mean that a file, or a part of one, went unread.
UNREAD_CODES = frozenset({"unreadable", "syntax-error", "limit", "internal-error"})
# Starts the message of a `not-followed` diagnostic where a connection may be missing.
PAST_A_LIMIT = "not followed past"


@dataclass(frozen=True, slots=True)
class Diagnostic:
    """`message` is always mcpscan's own words: parsers' errors quote their input."""

    code: Name
    path: FilePath
    line: int | None
    message: Prose

    @property
    def fails_strict(self) -> bool:
        """Whether a file, or a part of one, went unread, or a connection may be missing."""
        return self.code in UNREAD_CODES or self.message.startswith(PAST_A_LIMIT)


class Unreadable(Exception):
    """Raised where a file is read, and caught where the scan can go on without it."""

    def __init__(self, code: str, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.code, self.message, self.line = code, message, line

    def at(self, path: str) -> Diagnostic:
        return Diagnostic(self.code, path, self.line, self.message)
