"""A scan's evidence from the machine that it runs on: processes, logs and Claude Desktop."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from time import sleep

from mcpscan.identity.seal import seal_name
from mcpscan.machine.attribution import Attribution
from mcpscan.machine.installed import places
from mcpscan.machine.installed.desktop import extract_desktop
from mcpscan.machine.processes.links import Client, Observer
from mcpscan.machine.processes.logs import read_calls
from mcpscan.machine.processes.programs import within
from mcpscan.machine.processes.table import ProcessTable, is_running
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.model.errors import McpscanError
from mcpscan.model.extraction import Extraction, Sighting
from mcpscan.model.live import Live
from mcpscan.model.records import Method
from mcpscan.tree.base import Tree
from mcpscan.tree.listing import shown

_WATCH_SECONDS = 0.5


def check_live(live: Live) -> None:
    """Lets a mistyped flag fail before a long scan, not after it."""
    for pid in live.pids:
        if pid < 1 or not is_running(pid):
            raise McpscanError(f"--pid {pid}: no such process")
    for path in live.logs:
        if os.path.isdir(path) or not os.path.exists(path):
            raise McpscanError(f"{path}: {'not a file' if os.path.isdir(path) else 'no such file'}")


def live_extractions(
    tree: Tree, static: Sequence[Extraction], live: Live
) -> Iterator[tuple[Method, Extraction]]:
    others = list(static)
    if live.processes or live.logs:
        others.append(runtime_extraction(tree, static, live))
        yield "runtime", others[-1]
    if live.desktop_fallback:
        yield "claude_desktop", desktop_extraction(others)


def desktop_extraction(others: Sequence[Extraction]) -> Extraction:
    if any(extraction.sightings for extraction in others):
        return Extraction()
    return extract_desktop(places.this_machine())


def runtime_extraction(tree: Tree, static: Sequence[Extraction], live: Live) -> Extraction:
    root, extraction = os.path.realpath(live.root), Extraction()
    attribution = Attribution(tree, static)
    if live.processes:
        watch = _Watch(root, live, attribution, extraction)
        if live.watcher:
            watch.until_stopped(live.watcher)
        else:
            watch.look()
    for path in live.logs:
        name = shown(within(root, os.path.realpath(path)) or seal_name(os.path.basename(path)))
        calls = read_calls(path)
        extraction.sightings += attribution.of_calls(calls, name, extraction.sightings)
        if not calls:
            message = "no MCP tool call was found in this log"
            extraction.diagnostics.append(Diagnostic("empty-log", name, None, message))
    extraction.diagnostics += attribution.diagnostics
    return extraction


class _Watch:
    def __init__(
        self, root: str, live: Live, attribution: Attribution, extraction: Extraction
    ) -> None:
        self._observer = Observer(root, attribution.identities)
        self._pids, self._attribution, self._extraction = live.pids, attribution, extraction
        self._seen: set[Sighting] = set()
        self._table: ProcessTable | None = None

    def look(self) -> set[str]:
        """Records what is connected now, and describes each connection."""
        table, connections = ProcessTable(self._pids, self._table), set()
        for link in self._observer.links(table, everywhere=bool(self._pids)):
            for sighting in self._attribution.of_link(link):
                connections.add(_described(sighting, link.client))
                if sighting not in self._seen:
                    self._seen.add(sighting)
                    self._extraction.sightings.append(sighting)
        self._table, self._extraction.processes = table, table.counts()
        return connections

    def until_stopped(self, tell: Callable[[str, str], None]) -> None:
        """Ctrl-C ends the watch and not the scan, whose report has all that was seen."""
        before: set[str] = set()
        with suppress(KeyboardInterrupt):
            tell("watching", "until Ctrl-C" + " or the process ends" * bool(self._pids))
            while True:
                has_ended = bool(self._pids) and not any(map(is_running, self._pids))
                now = set() if has_ended else self.look()
                for event, changed in (("stopped", before - now), ("started", now - before)):
                    for connection in sorted(changed):
                        tell(event, connection)
                if has_ended:
                    return
                before = now
                sleep(_WATCH_SECONDS)


def _described(sighting: Sighting, client: Client) -> str:
    name = client.host or shown(client.script or os.path.basename(client.program))
    return (
        f"{name} (pid {client.pid}) -> {sighting.identity}" + " (undeclared)" * sighting.undeclared
    )
