"""Scans a folder of fixtures/servers/<language>/, and reads what its comments expect.

    builds: NAME TRANSPORTS open|closed|unknown PORTS
    offers: SERVER TOOL EFFECTS     `!` is steered, and `short` is not followed
    can: AGENT CAPABILITIES

A fact on one side only is either a miss or noise.
"""

import re
from functools import cache
from pathlib import Path

from mcpscan.scanning.pipeline import scan_tree
from mcpscan.scanning.settings import Settings
from mcpscan.tree.base import MemoryTree

FIXTURES = Path(__file__).parents[2] / "fixtures/servers"
_EXPECTATION = re.compile(r"^\s*(?:#|//) ((?:builds|offers|can): .*)", re.MULTILINE)
_OPEN = {True: "open", False: "closed", None: "unknown"}


def scan(files):
    return scan_tree(MemoryTree(files), Settings())


@cache
def files_of(folder):
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}


def expected_facts(files):
    return {fact for text in files.values() for fact in _EXPECTATION.findall(text)}


def effects_of(tool):
    return [effect.kind + "!" * effect.steered for effect in tool.effects]


def found_facts(report):
    facts = [["can:", a.name, *a.capabilities] for a in report.agents if a.capabilities]
    for found in report.definitions:
        name, short = found.name or "-", ["short"] * (not found.followed)
        facts.append(["builds:", name, *found.transports, _OPEN[found.open], *found.ports, *short])
        for tool in found.tools:
            short = ["short"] * (not tool.followed)
            facts.append(["offers:", name, tool.name, *effects_of(tool), *short])
    facts += [["warns:", d.code] for d in report.diagnostics if d.code == "internal-error"]
    return {" ".join(map(str, fact)) for fact in facts}
