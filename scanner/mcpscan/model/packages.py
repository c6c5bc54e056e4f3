"""What advisory databases say of the packages in a report."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from mcpscan.model.publishing import Schema
from mcpscan.model.seals import Identity, Name, Names, Version

Source = Literal["files", "osv", "deps.dev"]
# The code of the diagnostic for advisories that were asked for and did not come.
LOOKUP_FAILED = "lookup-failed"
# And for a package whose code was to be read, so as to classify it.
NOT_INSPECTED = "not-inspected"


class Release(NamedTuple):
    identity: Identity
    version: Version | None


@dataclass(frozen=True, slots=True)
class Advisory:
    id: Name
    summary: Name
    # Its ids in other databases.
    aliases: Names = ()
    malicious: bool = False
    fixed: Annotated[Version | None, Schema(description="The next version without it.")] = None

    @property
    def ids(self) -> set[str]:
        return {self.id, *self.aliases}


@dataclass(frozen=True, slots=True)
class Package:
    identity: Identity
    version: Annotated[Version | None, Schema(description="Null unless it is exact.")] = None
    # With no exact version, only malware is listed.
    advisories: tuple[Advisory, ...] = ()
    checked: Annotated[tuple[Source, ...], Schema(description="The sources that answered.")] = ()
    deprecated: bool | None = None
    # The repository that the package claims as its source, and that one's OpenSSF Scorecard.
    source: Name | None = None
    scorecard: float | None = None

    @property
    def release(self) -> Release:
        return Release(self.identity, self.version)
