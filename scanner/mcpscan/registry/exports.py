"""Lists as CSV. An item that holds a list, such as a server's agents, takes a row for each."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from mcpscan.registry.tables import Json
from mcpscan.render.spreadsheet import to_csv
from mcpscan.render.text import place


class Sheet(NamedTuple):
    # Paths into an item, such as `posture.findings.high`. They are also the headings.
    columns: Sequence[str]
    # The list in an item whose members each take a row.
    split_by: str | None = None

    def text(self, items: Iterable[BaseModel]) -> str:
        rows = (row for item in items for row in self._rows(item.model_dump(mode="json")))
        return to_csv(self.columns, ([_cell(row, path) for path in self.columns] for row in rows))

    def _rows(self, item: Json) -> Iterator[Json]:
        if self.split_by is None:
            yield item
        else:
            yield from ({**item, self.split_by: part} for part in item[self.split_by] or [None])


def _cell(row: Json, path: str) -> object:
    value: object = row
    for name in path.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return _in_words(value)


def _in_words(value: object) -> object:
    match value:
        case list():
            return list(map(_in_words, value))
        case {"file_path": path, "line_number": line, **others} if not others:
            return place(path, line)
        case {"kind": kind, "steered": steered, "path": path, "line": line}:
            return f"{kind}{' (steered)' if steered else ''} at {place(path, line)}"
        case {"first_seen": _, "identity": identity}:
            return identity
        case {"delegated": _, "name": name}:
            return name
        case dict():
            return [f"{name}: {_in_words(item)}" for name, item in value.items() if item]
    return value


def _sheet(columns: str, split_by: str | None = None) -> Sheet:
    return Sheet(columns.split(), split_by)


AGENTS = _sheet(
    "name type code_repository status error detected_at commit posture.findings.critical"
    " posture.findings.high posture.findings.medium posture.findings.low posture.capabilities"
    " posture.gaps talks_to id"
)
SERVERS = _sheet(
    "identity name reason capabilities agents.name agents.via agents.places agents.versions"
    " agents.capabilities agents.grants agents.bridges agents.deployed_as agents.inferred"
    " agents.test agents.disabled agents.first_seen agents.last_seen",
    split_by="agents",
)
FINDINGS = _sheet(
    "severity state agent_name rule title message path line remediation cwe suppressed first_seen"
    " fixed_at id"
)
DEFINITIONS = _sheet(
    "agent_name name path line test open transports followed tools.name tools.followed"
    " tools.effects",
    split_by="tools",
)
DIAGNOSTICS = _sheet("agent_name code path line message")
AUDIT = _sheet("at action agent_name identity token trigger details")
