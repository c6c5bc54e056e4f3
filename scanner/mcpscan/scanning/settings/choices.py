"""The settings of one scan, and the checks on their values."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from mcpscan.model.errors import McpscanError
from mcpscan.model.findings import Severity
from mcpscan.model.live import Live
from mcpscan.model.records import Method
from mcpscan.report.report import Report

SCAN_METHODS: tuple[Method, ...] = ("code_scan", "dependencies", "config_files")
YAML_SUFFIXES = (".yaml", ".yml")

NamedFile = tuple[str, bytes]


class PackageSource(Protocol):
    def added_to(self, report: Report) -> Report:
        """With what it knows of the report's packages."""


@dataclass(frozen=True, slots=True)
class Settings:
    """None means that no choice was made."""

    methods: tuple[Method, ...] | None = None
    min_confidence: float | None = None
    exclude: tuple[str, ...] = ()
    # Each is named by its path: as the caller gave it, or from the root if the repository did.
    rule_files: tuple[NamedFile, ...] = ()
    policy_files: tuple[NamedFile, ...] = ()
    # The caller's own files and folders, which a base may hold in another state.
    rule_paths: tuple[str, ...] = ()
    policy_paths: tuple[str, ...] = ()
    fail_on: Severity | None = None
    strict: bool = False
    # The repository's settings file, if one was read.
    source: str | None = None
    # Its allow-lists and suppressions as written, for the policy layer to check.
    gate: Mapping[str, Any] = field(default_factory=dict)
    # These two are never read from a repository.
    live: Live | None = None
    lookups: PackageSource | None = None

    @property
    def chosen_methods(self) -> tuple[Method, ...]:
        return self.methods or SCAN_METHODS

    def looked_up(self, report: Report) -> Report:
        return self.lookups.added_to(report) if self.lookups else report

    def over(self, other: "Settings") -> "Settings":
        """Lists add up. Of two single values, this one wins."""
        return Settings(
            methods=self.methods or other.methods,
            min_confidence=(
                other.min_confidence if self.min_confidence is None else self.min_confidence
            ),
            exclude=tuple(dict.fromkeys(other.exclude + self.exclude)),
            rule_files=_each_once(other.rule_files + self.rule_files),
            policy_files=_each_once(other.policy_files + self.policy_files),
            fail_on=self.fail_on or other.fail_on,
            strict=self.strict or other.strict,
            source=self.source or other.source,
            gate={**other.gate, **self.gate},
            live=self.live,
            lookups=self.lookups,
        )


def _each_once(files: tuple[NamedFile, ...]) -> tuple[NamedFile, ...]:
    names: dict[bytes, str] = {}
    for name, content in files:
        names.setdefault(content, name)
    return tuple((name, content) for content, name in names.items())


def checked_methods(value: object, what: str) -> tuple[Method, ...]:
    names = _checked("methods", method_names(value), what)
    return tuple(method for method in SCAN_METHODS if method in names)


def method_names(written: object) -> object:
    return [part.strip() for part in written.split(",")] if isinstance(written, str) else written


def checked_confidence(value: object, what: str) -> float:
    return float(_checked("min-confidence", value, what))


def checked_severity(value: object, what: str) -> Severity:
    severity: Severity = _checked("fail-on", value, what)
    return severity


def _checked(key: str, value: object, what: str) -> Any:
    from mcpscan.documents.validation import check
    from mcpscan.scanning.settings.formats import SCAN_KEYS

    check(value, SCAN_KEYS[key], what)
    return value


def read_named_files(paths: Iterable[str | os.PathLike[str]]) -> tuple[NamedFile, ...]:
    """The caller's own rule or policy files. A folder stands for the YAML files under it."""
    files = []
    for path in [os.fspath(path) for path in paths]:
        names = yaml_files_under(path) if os.path.isdir(path) else [path]
        if not names:
            raise McpscanError(f"{path}: no .yaml or .yml file is in this folder")
        for name in names:
            try:
                with open(name, "rb") as file:
                    files.append((name, file.read()))
            except OSError as error:
                raise McpscanError(f"{name}: {error.strerror}") from None
    return tuple(files)


def yaml_files_under(folder: str) -> list[str]:
    return sorted(
        os.path.join(parent, name)
        for parent, _, names in os.walk(folder)
        for name in names
        if name.endswith(YAML_SUFFIXES)
    )
