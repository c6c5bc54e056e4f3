"""Scans a folder of fixtures/<language>/, and reads what its comments expect.

    finds: pypi:mcp-server-git stdio rule=stdio
        This connection, at the next line of code or `at=file:line`. Add each fact that it has:
        name= agent= mode= allow= calls= approval= env= headers= secrets= disabled
        Another library's rule is `rule=mcp.sse`.
    delegates: Desk -> Clerk
    imports: openai-agents          an entry in `sdks`
    warns: unresolved-client        a diagnostic at the next line of code

Both sides become sets of facts. `pytest tests/rules` prints a line for each fault:

    miss            An expected fact was not reported.
    noise           Something else was reported; or a `call` or `sdk` rule still fired after every
                    import was renamed; or the secret FAKE-0000 was kept.
    no fixture      No comment names the rule, and the scan gives the same without it.
    no look-alike   The folder's `lookalike` file doesn't spell the rule's API, as another
                    package's name, a local class, the server's side, a comment or a string.
"""

import re
import shlex
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mcpscan.extract.clients import extract_code
from mcpscan.extract.configs import extract_configs, settings_reader
from mcpscan.index.codebase import Codebase
from mcpscan.tree.base import MemoryTree

FIXTURES = Path(__file__).parents[2] / "fixtures"
_EXPECTATION = re.compile(r"\s*(?:#|//) (finds|warns|imports|delegates): (.*)")
_COMMENT = re.compile(r"\s*(?:#|//)")


class Fact(NamedTuple):
    place: str
    subject: str
    details: frozenset[str] = frozenset()

    def __str__(self):
        return " ".join([self.place, self.subject, *sorted(self.details)]).strip()


@cache
def files_of(language, library):
    folder = FIXTURES / language / library
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}


def expected_facts(files, prefix):
    """`prefix` completes a rule id of which the comment gives only the last part."""
    facts = set()
    for path, text in files.items():
        lines = text.split("\n")
        for index, line in enumerate(lines):
            if found := _EXPECTATION.fullmatch(line):
                below = next(n for n in range(index, len(lines)) if not _COMMENT.match(lines[n]))
                facts.add(_expected(found[1], found[2], f"{path}:{below + 1}", prefix))
    return facts


def _expected(kind, text, place, prefix):
    if kind in ("imports", "delegates"):
        return Fact("", f"{kind} {text}")
    identity, *words = shlex.split(text)
    details = set()
    for word in words:
        key, _, value = word.partition("=")
        if key == "at":
            place = value
        elif key == "rule":
            details.add(f"rule={prefix.split('.')[0] if '.' in value else prefix}.{value}")
        else:
            details.add(word)
    return Fact(place, identity, frozenset(details))


def scan(files):
    tree = MemoryTree(files)
    return extract_code(
        Codebase(tree, settings_reader(tree)), configs=lambda: extract_configs(tree)
    )[0]


def reported_facts(extraction):
    names = {agent.id: agent.name for agent in extraction.agents}
    return {
        # An entry that is known only by its shape says nothing of a library's rules.
        *(_connection(found) for found in extraction.sightings if not found.evidence.inferred),
        *(Fact("", f"imports {sdk.name}") for sdk in extraction.sdks),
        *(Fact("", f"delegates {names[a]} -> {names[b]}") for a, b in extraction.delegations),
        *(Fact(f"{item.path}:{item.line}", item.code) for item in extraction.diagnostics),
    }


def _connection(sighting):
    evidence, agent = sighting.evidence, sighting.agent
    values = {
        "rule": evidence.rule,
        "name": sighting.name,
        "agent": agent and agent.name,
        "mode": agent and agent.permission_mode,
        "approval": evidence.approval,
        "calls": ",".join(sighting.tools),
        "env": ",".join(evidence.env_var_names),
        "headers": ",".join(evidence.header_names),
        "secrets": ",".join(c.name for c in evidence.credentials if c.location == "field"),
    }
    details = {f"{key}={value}" for key, value in values.items() if value}
    if evidence.allowed_tools is not None:
        details.add("allow=" + ",".join(sorted(evidence.allowed_tools)))
    details.update(filter(None, [evidence.transport, evidence.enabled is False and "disabled"]))
    return Fact(f"{evidence.path}:{evidence.line}", sighting.identity, frozenset(details))


def faults(expected, reported):
    """One line for each difference, which says which way it is wrong."""
    lines, extra = [], reported - expected
    for wanted in sorted(expected - reported, key=str):
        alike = [fact for fact in extra if fact[:2] == wanted[:2]]
        if not alike:
            lines.append(f"miss: {wanted}")
            continue
        nearest = min(alike, key=lambda fact: (len(fact.details ^ wanted.details), str(fact)))
        extra.remove(nearest)
        for kind, have, lack in (("miss", wanted, nearest), ("noise", nearest, wanted)):
            if details := have.details - lack.details:
                lines.append(f"{kind}: {wanted._replace(details=details)}")
    return lines + [f"noise: {fact}" for fact in sorted(extra, key=str)]
