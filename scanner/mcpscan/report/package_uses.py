"""Every place where a report names a package, or another thing that can be asked about."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from mcpscan.identity.naming import provides
from mcpscan.identity.spec import ANY_REGISTRY
from mcpscan.identity.versions import exact_version
from mcpscan.model.packages import Release
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.records import DYNAMIC, Agent, Edge, Evidence, Server
from mcpscan.report.report import Report
from mcpscan.report.shipped import only_in_tests
from mcpscan.rulebook.catalog import catalog
from mcpscan.rulebook.ecosystems import ecosystem_of
from mcpscan.rulebook.launchers import launchers
from mcpscan.tree.layout import folders_above, is_manifest, is_test

_IDENTITY = lazy_pattern(r"(?:npm|pypi|oci|go|git|maven|nuget|url|module|command|local):")

Role = Literal["server", "bridge", "target", "preset", "deployed", "dependency", "sdk"]


class Named(NamedTuple):
    identity: str
    # As written: it may be a range or a tag.
    version: str | None
    role: Role

    @property
    def release(self) -> Release:
        """The identity and the exact version, by which a report's `packages` are found."""
        return Release(self.identity, exact_version(self.identity, self.version))


class PackageUse(NamedTuple):
    named: Named
    path: str
    line: int
    test: bool
    # An SDK belongs to no connection, and so has none of these.
    agent: Agent | None = None
    server: Server | None = None
    evidence: Evidence | None = None


def package_uses(report: Report) -> Iterator[PackageUse]:
    agents = {agent.id: agent for agent in report.agents}
    servers = {server.id: server for server in report.servers}
    for edge in report.edges:
        agent, server = agents[edge.agent], servers[edge.server]
        for item in edge.evidence:
            test = only_in_tests(agent, item)
            for named in named_by(server, item):
                for version in _versions(named, item, edge):
                    used = named._replace(version=version)
                    yield PackageUse(used, item.path, item.line, test, agent, server, item)
    yield from _sdk_uses(report)


def _sdk_uses(report: Report) -> Iterator[PackageUse]:
    """An import shows no version, so a manifest above it that lists the SDK stands for it."""
    declared = {(s.identity, s.path.rpartition("/")[0]) for s in report.sdks if is_manifest(s.path)}
    declared.update((sdk.identity, sdk.path) for sdk in report.sdks if sdk.version)
    for sdk in report.sdks:
        is_import = sdk.version is None and not is_manifest(sdk.path)
        above = (sdk.path, *folders_above(sdk.path))
        if sdk.identity and not (is_import and any((sdk.identity, up) in declared for up in above)):
            named = Named(sdk.identity, sdk.version, "sdk")
            yield PackageUse(named, sdk.path, sdk.line, is_test(sdk.path))


def named_by(server: Server, evidence: Evidence) -> Iterator[Named]:
    """The server, and whatever else runs when it is started."""
    if evidence.bridge:
        yield Named(evidence.bridge, evidence.bridge_version, "bridge")
    if evidence.method == "dependencies":
        yield Named(_installing_package(server.identity, evidence), evidence.version, "dependency")
        return
    if server.identity != DYNAMIC:
        yield Named(server.identity, evidence.version, "preset" if evidence.inferred else "server")
    yield from _targets(server, evidence)
    yield from (Named(identity, None, "deployed") for identity in server.deployed_as)


def _targets(server: Server, evidence: Evidence) -> Iterator[Named]:
    versions = dict(evidence.target_packages)
    words = (evidence.target or "").split()
    for identity in dict.fromkeys([*versions, *(w for w in words if _IDENTITY.match(w))]):
        yield Named(identity, versions.get(identity), "target")
    # An installer, such as Smithery, names its package with no registry.
    installers = launchers().get(server.identity, ()) if words else ()
    if any("package" in launcher.operands for launcher in installers):
        yield Named(f"{ANY_REGISTRY}:{words[-1]}", None, "target")


def _installing_package(identity: str, evidence: Evidence) -> str:
    """A report of the first release does not record it, but the catalog may know."""
    if evidence.target_packages:
        return evidence.target_packages[0].identity
    known = None if ecosystem_of(identity) else catalog().server(identity)
    packages = filter(ecosystem_of, known.identities if known else ())
    return next((package for package in packages if provides(package, identity)), identity)


def _versions(named: Named, evidence: Evidence, edge: Edge) -> list[str | None]:
    """A launch that fetches nothing runs the version that the project's manifest installs."""
    is_installed = named.identity.startswith(("module:", "command:")) or not any(
        word.removeprefix("npm:").startswith(named.identity.partition(":")[2])
        for argument in evidence.args
        for word in argument.split("=")
    )
    if named.version or named.role not in ("server", "preset") or not is_installed:
        return [named.version]
    declared = (item.version for item in edge.evidence if item.method == "dependencies")
    return list(dict.fromkeys(declared)) or [None]
