"""Seals a report or an inventory from outside. One that mcpscan wrote comes through unchanged."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

from mcpscan.identity.naming import package_url
from mcpscan.identity.packages import seal_version
from mcpscan.identity.resources import seal_folder, seal_resource
from mcpscan.identity.seal import SEALS, reseal_identity, seal_name
from mcpscan.identity.tokens import has_token, hide_tokens
from mcpscan.model.inventory import METADATA_KEYS, TAG_PREFIX, Inventory, Metadata
from mcpscan.model.records import Agent, Server
from mcpscan.model.seals import JointSeal, Seal, Seals, sealed_record
from mcpscan.report.explanation_seal import ExplanationSeal
from mcpscan.report.report import Report

_USER_INFO = re.compile(r"(?<=://)[^\s/]*@(?=[^\s/@]+(?:/|@|\s|$))")
_QUERY = re.compile(r"(://[^\s?]{0,2048})\?\S+")
_RUNS = re.compile(r"[A-Za-z0-9_+=%~-]{12,}")
_DIGEST = re.compile("[0-9a-f]{1,64}")
_PATH_KEYS = ("binary.path", "discovery.config_file")


def resealed(report: Report) -> Report:
    return sealed_record(report, _ReportSealer(report).seals)


def explanation_seal(report: Report) -> ExplanationSeal:
    """The seal that loading applies, so that what has crossed it loads unchanged."""
    return _ReportSealer(report).for_models


def resealed_inventory(inventory: Inventory) -> Inventory:
    seals: Seals = {
        **SEALS,
        Seal.PATH: seal_folder,
        Seal.PROSE: seal_name,
        Seal.RESOURCE: seal_resource,
        JointSeal.METADATA: _sealed_metadata,
    }
    return sealed_record(inventory, seals)


def _sealed_metadata(written: Metadata, _: object) -> Metadata:
    """Keys that are neither ours nor tags are passed over, like fields of a later release."""
    metadata: dict[str, str | bool] = {}
    for key, value in written.items():
        if key in METADATA_KEYS or (key.startswith(TAG_PREFIX) and seal_name(key) == key):
            seal = seal_folder if key in _PATH_KEYS else seal_name
            metadata[key] = seal(value) if isinstance(value, str) else value
    return metadata


def _facts(report: Report) -> set[str | None]:
    """Paths, identities and pinned versions are shown as they are, and may look like keys."""
    facts: set[str | None] = set()

    def noting(kind: Seal) -> Callable[[str], str]:
        def note(text: str) -> str:
            facts.add(SEALS[kind](text))
            return text

        return note

    notes: dict[Any, Any] = {
        kind: noting(kind) for kind in (Seal.PATH, Seal.IDENTITY, Seal.VERSION)
    }
    sealed_record(report, defaultdict(lambda: lambda value, *_: value, notes))
    if changes := report.changes:
        for change in (*changes.added, *changes.removed, *changes.changed):
            for field, before, after in change.differences:
                facts.update(map(seal_version, (*before, *after)) if field == "version" else ())
    return facts


def _agent_name(name: str, agent: Agent) -> str:
    """A program is named after its folder, which is shown anyway."""
    return name if name in agent.project.split("/") else seal_name(name)


def _server_name(name: str, server: Server) -> str:
    return name if name in reseal_identity(server.identity) else seal_name(name)


class _ReportSealer:
    """The seals that depend on the rest of the report."""

    def __init__(self, report: Report) -> None:
        self._shown = {run for fact in _facts(report) for run in _RUNS.findall(fact or "")}
        identities = (reseal_identity(server.identity) for server in report.servers)
        urls = [text.removeprefix("url:") for text in identities if text.startswith("url:")]
        self.for_models = ExplanationSeal(self._prose, urls)
        self._ids: dict[str, str] = {}
        self._taken: set[str] = set()
        for agent in report.agents:
            self._rename(agent.id, agent.name, _agent_name(agent.name, agent))
        for server in report.servers:
            self._rename(server.id, server.identity, reseal_identity(server.identity))
        self.seals: Seals = {
            **SEALS,
            **self.for_models.seals,
            # A report repeats these many times.
            Seal.NAME: cache(seal_name),
            Seal.PROSE: cache(self._prose),
            Seal.NODE_ID: lambda old: self._ids.get(old) or self._prose(old),
            Seal.DIGEST: lambda text: text if _DIGEST.fullmatch(text) else self._prose(text),
            Seal.VERSION_OR_RANGE: lambda text: seal_version(text) or self._prose(text),
            JointSeal.AGENT_NAME: _agent_name,
            JointSeal.SERVER_NAME: _server_name,
            JointSeal.PACKAGE_URL: self._package_url,
        }

    def _rename(self, old: str, part: str, sealed_part: str) -> None:
        """Two ids that differed only in a secret must stay apart."""
        stem = self._prose(old.replace(part, sealed_part) if part else old)
        new, number = stem, 1
        while new in self._taken:
            number += 1
            new = f"{stem}~{number}"
        self._ids[old] = new
        self._taken.add(new)

    def _prose(self, text: str) -> str:
        if "://" in text:
            text = _QUERY.sub(r"\1", _USER_INFO.sub("", text))
        if not has_token(text):
            return text
        return _RUNS.sub(lambda run: run[0] if self._is_fact(run[0]) else hide_tokens(run[0]), text)

    def _is_fact(self, run: str) -> bool:
        return run in self._shown or run.rpartition("~")[0] in self._shown

    def _package_url(self, purl: str, server: Server) -> str | None:
        identity = reseal_identity(server.identity)
        return self._prose(purl) if identity == server.identity else package_url(identity)
