"""What advisory databases say of the packages in a report. Every string here is sealed."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Advisory:
    id: str
    summary: str
    # Its ids in other databases.
    aliases: tuple[str, ...] = ()
    malicious: bool = False
    # The first later version without the flaw.
    fixed: str | None = None


@dataclass(frozen=True, slots=True)
class Package:
    identity: str
    # None where no exact version is named.
    version: str | None = None
    advisories: tuple[Advisory, ...] = ()
    # The sources that answered for it: `files`, `osv` and `deps.dev`.
    checked: tuple[str, ...] = ()
    deprecated: bool | None = None
    # The repository that the package claims as its source, and that one's OpenSSF Scorecard.
    source: str | None = None
    scorecard: float | None = None
