"""Claude Desktop's config, as a scan's last resort."""

from dataclasses import replace

from mcpscan.identity.sighting import seal_launch
from mcpscan.machine.installed.harvest import Harvest
from mcpscan.machine.installed.host_files import read_host_file
from mcpscan.machine.installed.places import Machine
from mcpscan.model.extraction import Extraction
from mcpscan.model.records import ROOT_PROJECT, Agent, Place
from mcpscan.rulebook.hosts import dialects, machine_paths


def extract_desktop(machine: Machine) -> Extraction:
    dialect, extraction = dialects()["claude-desktop"], Extraction()
    host = dialect.host
    # A report holds no absolute path, so the pattern stands for the file.
    for pattern in machine_paths(dialect, "user", machine.system):
        agent = Agent(f"host:{host.id}:~", host.name, "host", host.id, ROOT_PROJECT, pattern, 1)
        harvest = Harvest()
        extraction.sightings += [
            seal_launch(
                entry.launch,
                tree=None,
                folders=(),
                method="claude_desktop",
                rule=f"config.{dialect.id}",
                place=Place(pattern, entry.place.line),
                project=ROOT_PROJECT,
                agent=agent,
            )
            for path in machine.find([pattern])
            for file in read_host_file(machine, dialect, path, "user", harvest)
            for entry in file.config.entries
        ]
        extraction.diagnostics += [replace(found, path=pattern) for found in harvest.diagnostics]
    return extraction
