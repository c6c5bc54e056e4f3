"""From a launch as written to a sealed sighting: identifies first, then seals."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from mcpscan.identity import credentials, grants
from mcpscan.identity.commands import CommandLine
from mcpscan.identity.exact import conceal, host_of
from mcpscan.identity.launch import Launch
from mcpscan.identity.operands import remote
from mcpscan.identity.packages import Target, unknown
from mcpscan.identity.paths import Locator
from mcpscan.identity.seal import (
    MAX_ARGUMENTS,
    reseal,
    reseal_identity,
    seal_name,
    seal_names,
    seal_registry,
    seal_words,
)
from mcpscan.identity.shell import split_command, with_variable_holes
from mcpscan.identity.targets import Launched
from mcpscan.identity.tokens import MAX_WORD
from mcpscan.model.extraction import Sighting, Template
from mcpscan.model.records import DYNAMIC, Agent, Evidence, Method, Place, Transport
from mcpscan.model.text import ROOT, has_hole, hole, variables_in
from mcpscan.rulebook.runners import runners
from mcpscan.tree.base import Tree

_MAX_WORDS = 10 * MAX_ARGUMENTS


def seal_launch(
    launch: Launch,
    *,
    tree: Tree | None,
    folders: Sequence[str],
    method: Method,
    rule: str,
    place: Place,
    project: str,
    test: bool = False,
    trace: Sequence[Place] = (),
    agent: Agent | None = None,
    tools: Sequence[str] = (),
) -> Sighting:
    """A relative script or working directory is tried against `folders`, in order."""
    evidence = Evidence(
        method,
        rule,
        place.path,
        place.line,
        test,
        tuple(trace),
        launch.transport,
        enabled=launch.enabled,
        allowed_tools=None if launch.allowed_tools is None else tuple(launch.allowed_tools),
        approval=launch.approval,
        approved_tools=tuple(launch.approved_tools) if launch.approval == "partial" else (),
    )
    evidence = _with_named_values(evidence, launch.env, launch.headers, launch.secrets)
    whereabouts: list[str] = []
    if launch.inprocess is not None:
        target = _declared("inprocess", launch.inprocess)
        evidence = replace(evidence, transport=launch.transport or "in_process")
    elif launch.connector is not None:
        target = _declared("connector", launch.connector)
    elif launch.command is not None:
        line = _command_line(launch.command, launch)
        moves = [with_variable_holes(launch.cwd)] if launch.cwd else []
        locator = Locator(tree, folders, [*moves, *line.directories])
        target, evidence = _read_command(line, launch, evidence, locator)
        evidence, whereabouts = _read_launcher(line, launch, evidence, locator)
    elif launch.url is not None:
        target, evidence = _read_url(with_variable_holes(launch.url), evidence)
    else:
        target = unknown(launch.unknown or "", launch.unknown or "no command or URL")
    identity = reseal_identity(target.identity)
    evidence = replace(evidence, concealed=conceal(launch, target, whereabouts))
    reason = target.name if target.kind == DYNAMIC else "a name that cannot be shown"
    name = seal_name(launch.name) if launch.name else ""
    return Sighting(
        identity,
        reseal(evidence),
        project,
        agent,
        name if name.strip("*") else None,
        seal_name(reason) if identity == DYNAMIC else None,
        seal_names(tool for tool in tools if not has_hole(tool)),
        hidden_server=evidence.hidden_server,
        template=_template(launch) if identity == DYNAMIC else None,
    )


def _template(launch: Launch) -> Template | None:
    words = () if launch.command is None else (launch.command, *launch.args[:_MAX_WORDS])
    words = tuple(map(with_variable_holes, words))
    reason = launch.unknown or ""
    address = with_variable_holes(launch.url or "") or (
        reason if has_hole(reason) else hole(reason)
    )
    variables = variables_in("".join(words) or address)
    return Template(tuple(dict.fromkeys(variables)), words, address) if variables else None


def each_server(launch: Launch) -> list[Launch]:
    """A gateway stands for each server that it is told to start, with that server's tools."""
    if launch.command is None or launch.connector is not None or launch.inprocess is not None:
        return [launch]
    line = _command_line(launch.command, launch)
    if line.target.kind != "connector":
        return [launch]
    launches = []
    for name in line.target.name.split(","):
        # A tool is written `tool`, or `server:tool`.
        own = [tool.removeprefix(f"{name}:") for tool in line.connector_tools]
        own = [tool for tool in own if ":" not in tool]
        is_narrowed = line.connector_tools and "*" not in own and not any(map(has_hole, own))
        tools = own if is_narrowed else launch.allowed_tools
        launches.append(replace(launch, name=name, connector=name, allowed_tools=tools))
    return launches


def _command_line(command: str, launch: Launch) -> CommandLine:
    arguments = [with_variable_holes(word) for word in launch.args[:_MAX_WORDS]]
    return CommandLine([*split_command(with_variable_holes(command)), *arguments])


def _declared(kind: str, name: str) -> Target:
    return unknown(name, "no name") if has_hole(name) or not name.strip() else Target(kind, name)


def _with_named_values(
    evidence: Evidence,
    env: Mapping[str, str],
    headers: Mapping[str, str],
    fields: Mapping[str, str],
) -> Evidence:
    def read(values: Mapping[str, str]) -> dict[str, str]:
        return {name: with_variable_holes(value[:MAX_WORD]) for name, value in values.items()}

    return replace(
        evidence,
        env_var_names=(*evidence.env_var_names, *(name for name in env if not has_hole(name))),
        header_names=(*evidence.header_names, *(name for name in headers if not has_hole(name))),
        credentials=(
            *evidence.credentials,
            *credentials.in_named(read(env), "env"),
            *credentials.in_named(read(headers), "header"),
            *credentials.in_named(read(fields), "field"),
        ),
        grants=(*evidence.grants, *grants.of_values(read(env)), *grants.of_values(read(headers))),
    )


def _read_url(written: str, evidence: Evidence) -> tuple[Target, Evidence]:
    target = remote(written)
    url = target.name if target.kind == "url" else None
    return target, replace(
        evidence,
        url=url,
        transport=evidence.transport or (_transport_of(url) if url else None),
        credentials=(*evidence.credentials, *credentials.in_url(written)),
        grants=(*evidence.grants, *grants.of_url(written)),
    )


def _transport_of(url: str) -> Transport:
    if url.startswith("ws"):
        return "websocket"
    return "sse" if url.endswith("/sse") else "streamable_http"


def _read_command(
    line: CommandLine, launch: Launch, evidence: Evidence, locator: Locator
) -> tuple[Target, Evidence]:
    target = line.target
    if target.kind == "local":
        path = locator.script(target.name)
        target = target._replace(name=path) if path else unknown(target.name, "no script name")
    words = seal_words(line, lambda word: locator.find(word) is not None)
    evidence = _with_named_values(evidence, _inline_variables(line, launch), line.headers, {})
    registry = _registry(line, launch)
    return target, replace(
        evidence,
        transport=evidence.transport or "stdio",
        command=words[0] if words else None,
        args=tuple(words[1:]),
        url=target.name if target.kind == "url" else None,
        version=target.version,
        credentials=(*evidence.credentials, *credentials.in_arguments(line.words, line.shown)),
        registry=target.registry or (seal_registry(registry) if registry else None),
        bridge=line.bridge.identity if line.bridge else None,
        bridge_version=line.bridge.version if line.bridge else None,
    )


def _read_launcher(
    line: CommandLine, launch: Launch, evidence: Evidence, locator: Locator
) -> tuple[Evidence, list[str]]:
    """Adds the target and the grants. Also gives the raw texts that say which server it is."""

    def in_tree(word: str) -> bool:
        return locator.find(word) is not None

    launched = Launched(line, locator)
    given = set(evidence.grants) | grants.of_command(line, launched.options, in_tree)
    for inner in launched.lines:
        given |= grants.of_command(inner, (), in_tree) | grants.of_values(inner.env)
    if line.target.kind == "oci":
        # A path inside a container reaches only what is mounted there.
        given = grants.without_paths(given)
    if launch.cwd and ROOT not in "".join(line.arguments):
        given = grants.seen_from(given, with_variable_holes(launch.cwd))
    if launched.is_pinned:
        given.add("pinned_target")
    given = grants.with_defaults(given, line.target.identity)
    target = " ".join(map(seal_name, launched.parts)) or None
    sources = [host_of(_registry(line, launch) or ""), line.target.source or ""]
    evidence = replace(
        evidence, target=target, target_packages=launched.packages, grants=tuple(given)
    )
    return evidence, [*sources, *launched.parts, *launched.unshown]


def _inline_variables(line: CommandLine, launch: Launch) -> dict[str, str]:
    """`docker run -e NAME` passes on a variable that the entry may set."""
    return {
        name: value
        for name, value in line.env.items()
        if not (name in launch.env and has_hole(value))
    }


def _registry(line: CommandLine, launch: Launch) -> str | None:
    if line.registry:
        return line.registry
    known = runners().registry_variables
    wanted = {name for ecosystem in line.ecosystems for name in known.get(ecosystem, ())}
    for name, value in {**launch.env, **_inline_variables(line, launch)}.items():
        if value and (name.lower() in wanted or (wanted and name.endswith(":registry"))):
            return value
    return None
