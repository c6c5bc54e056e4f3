"""The tools that a hand-written client calls, and on which of its servers."""

from __future__ import annotations

from collections.abc import Iterator

from mcpscan.evaluate.choices import Choices, joined
from mcpscan.evaluate.core import Evaluator
from mcpscan.extract.clients.found import Connection, Connections
from mcpscan.extract.clients.selection import texts
from mcpscan.index.uses import Use
from mcpscan.languages import ir
from mcpscan.model.records import Place
from mcpscan.model.text import has_hole

_CALL = "tools/call"


def tools_called(
    ev: Evaluator, message: ir.Const, scope: ir.Scope, contacted: Connections
) -> Iterator[tuple[Connection, str]]:
    """A tool whose server cannot be told from the client's others is left out."""
    frame = ev.open_frame(scope)
    for use in ev.uses(scope).of[message] if message.value == _CALL else ():
        written = _parameters_beside(use)
        names = [
            name
            for parameters, via in (ev.values(written, frame) if written else ())
            for name in joined(texts(ev, parameters, [("name",), ("Name",)]), via)
            if not has_hole(name[0])
        ]
        callee = use.node.callee if isinstance(use.node, ir.Call) else None
        for name, via in names:
            servers = [(server, own) for server, own in contacted if own.agrees(via)]
            if _are_several(servers) and isinstance(callee, ir.Get):
                clients = joined(ev.values(callee.owner, frame), via)
                servers = _made_on_the_way(servers, [own for _, own in clients])
            if not _are_several(servers):
                yield from ((server, name) for server, _ in servers)


def _parameters_beside(use: Use) -> ir.Expr | None:
    """The argument after the method's name, or the request's `params`."""
    node = use.node
    if isinstance(node, ir.Call) and isinstance(use.name, int) and node.args[use.name + 1 :]:
        return node.args[use.name + 1]
    pairs = node.pairs if isinstance(node, ir.MapOf) else getattr(node, "keywords", ())
    return next((p.value for p in pairs if str(ir.constant_key(p.key)).lower() == "params"), None)


def _are_several(servers: Connections) -> bool:
    return len({server.sighting.identity for server, _ in servers}) > 1


def _made_on_the_way(servers: Connections, routes: list[Choices]) -> Connections:
    """Those with a step of their own, such as a constructor's call, on a route to the client."""
    owners: dict[Place, set[str]] = {}
    for server, via in servers:
        for step in via.trace:
            owners.setdefault(step, set()).add(server.sighting.identity)
    steps = (step for via in routes for step in via.trace if len(owners.get(step, ())) == 1)
    wanted = {identity for step in steps for identity in owners[step]}
    return [(server, via) for server, via in servers if server.sighting.identity in wanted]
