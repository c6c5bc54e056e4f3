"""Each dialect has a folder under fixtures/configs/. docs/configs.md describes its parts."""

from pathlib import Path

import pytest

from mcpscan.documents import syntax_of
from mcpscan.extract.configs import extract_configs
from mcpscan.extract.configs.files import read_files
from mcpscan.model.extraction import Extraction
from mcpscan.rulebook.hosts import dialects
from mcpscan.tree.base import MemoryTree

FIXTURES = Path(__file__).parents[2] / "fixtures" / "configs"


def tree_of(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert files, f"{folder} holds no fixture"
    return MemoryTree({path.relative_to(folder).as_posix(): path.read_bytes() for path in files})


def summary(extraction):
    names = {agent.id: agent.name for agent in extraction.agents}
    lines = [f"{names[source]} -> {names[target]}" for source, target in extraction.delegations]
    for sighting in extraction.sightings:
        evidence = sighting.evidence
        is_overlaid = any("secrets" in place.path for place in evidence.trace)
        parts = [
            sighting.agent.name if sighting.agent else "-",
            sighting.identity,
            str(evidence.transport),
            f"{evidence.path}:{evidence.line}",
            evidence.enabled is False and "disabled",
            evidence.approval,
            evidence.allowed_tools is not None and "tools=" + ",".join(evidence.allowed_tools),
            evidence.inferred and "inferred",
            sighting.agent
            and sighting.agent.capabilities
            and "can=" + ",".join(sighting.agent.capabilities),
            sighting.tools and "calls=" + ",".join(sighting.tools),
            is_overlaid and "env=" + ",".join(evidence.env_var_names),
        ]
        lines.append(" | ".join(filter(None, parts)))
    return sorted(lines)


def test_every_fixture_has_a_dialect():
    assert {folder.name for folder in FIXTURES.iterdir()} == set(dialects())


@pytest.mark.parametrize("dialect", dialects())
def test_dialect_fires_and_ignores_its_lookalike(dialect):
    tree = tree_of(FIXTURES / dialect / "fires")
    configs = read_files(tree, filter(syntax_of, tree.paths), Extraction())
    fired = {
        c.dialect.id for c in configs if any((c.entries, c.agents, c.mentions, c.permission_mode))
    }
    assert dialect in fired, "missed: the dialect found nothing in its fixture"

    found = extract_configs(tree)
    expected = (FIXTURES / dialect / "expected.txt").read_text().splitlines()
    assert summary(found) == sorted(expected)
    assert found.diagnostics == []
    assert "FAKE-SECRET" not in repr(found)

    noise = extract_configs(tree_of(FIXTURES / dialect / "lookalike"))
    assert (summary(noise), noise.diagnostics) == ([], []), "noise: the look-alike was reported"
