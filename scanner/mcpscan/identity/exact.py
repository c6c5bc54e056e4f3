"""Tells apart launches that the seal makes look alike. Nothing from here may be shown."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace

from mcpscan.identity.launch import Launch
from mcpscan.identity.packages import Target
from mcpscan.identity.tokens import HIDDEN
from mcpscan.identity.urls import split_url
from mcpscan.model.concealed import Concealed, digest
from mcpscan.model.extraction import Sighting
from mcpscan.model.records import DYNAMIC, Evidence


def conceal(launch: Launch, target: Target, whereabouts: Sequence[str]) -> Concealed:
    """`whereabouts` are the raw texts that also say which server it is: a registry, a target."""
    which = [text for text in (host_of(target.exact or ""), *whereabouts) if text]
    exact = f"{target.kind}:{target.exact}" if target.exact and target.kind != DYNAMIC else None
    server, fingerprint = (digest(which), digest(which, key=b"")) if which else (b"", b"")
    return Concealed(server, digest(_everything(launch)), exact, fingerprint)


def with_deployments(evidence: Evidence, servers: Sequence[Sighting]) -> Evidence:
    """For a `dynamic` server: what the seal hides of its deployed values counts as its own."""
    concealed = copy(evidence.concealed)
    if concealed is None:
        return evidence
    hidden = sorted({server.hidden_server.hex() for server in servers} - {""})
    launches = {s.evidence.concealed.launch.hex() for s in servers if s.evidence.concealed}
    concealed.server = digest([concealed.server.hex(), *hidden]) if hidden else concealed.server
    concealed.launch = digest([concealed.launch.hex(), *sorted(launches)])
    concealed.deployed = tuple(
        sorted({(s.identity, exact_identity(s.identity, s.evidence) or "") for s in servers})
    )
    return replace(evidence, concealed=concealed)


def host_of(address: str) -> str:
    """Of a URL; anything else is given back whole. A port or a path makes no other server."""
    url = split_url(address[address.find("=") + 1 :] if "=http" in address else address)
    return url.address.partition(":")[0].lower() if url else address


def _everything(launch: Launch) -> Iterator[str]:
    yield from (launch.command or "", *launch.args, "\0", launch.cwd or "", launch.url or "")
    for values in (launch.env, launch.headers, launch.secrets):
        yield "\0"
        yield from (f"{name}={value}" for name, value in sorted(values.items()))


def exact_identity(identity: str, evidence: Evidence) -> str | None:
    """The identity with its real host, to match an approval against or to write to settings.

    A secret in its path stays `*`. None where the host is hidden and cannot be had: in a saved
    report, or where it came from a variable named like a credential.
    """
    exact = (evidence.concealed and evidence.concealed.exact_identity) or identity
    return None if hides_host(exact) else exact


def hides_host(identity: str) -> bool:
    """Whether an approval of this identity, as it is shown, would approve anyone's server."""
    kind, _, name = identity.partition(":")
    if kind == "url":
        return HIDDEN in host_of(name)
    return kind in ("oci", "git", "go", "npm", "pypi") and HIDDEN in name
