"""What becomes of a value: whether it is run, written, handed to a library, or only shown."""

from collections.abc import Iterator

from mcpscan.evaluate import escapes
from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.escapes import Arrival
from mcpscan.extract.clients.inferred.holders import is_sample
from mcpscan.languages import ir
from mcpscan.rulebook.deliveries import deliveries

# As in `{"mcpServers": {"name": entry}}`, which is then put in a list of arguments.
_MAX_DEPTH = 3


def calls_given(ev: Evaluator, node: ir.Expr, scope: ir.Scope) -> Iterator[Arrival]:
    """The calls that get the value, or something made of it, nearest first."""
    found = escapes.arrivals(ev, [(node, scope)], _MAX_DEPTH, is_carrier)
    return (arrival for arrival in found if arrival.argument is not None)


def is_carrier(call: ir.Call) -> bool:
    """An encoder or a buffer gives back what it is given, in another form."""
    name = ir.last_name(call.callee) or ""
    return not (is_shown(call) or is_run(call) or name in deliveries().requests) and bool(
        deliveries().carriers.search(name)
    )


def is_shown(call: ir.Call) -> bool:
    owner = call.callee.owner if isinstance(call.callee, ir.Get) else None
    names = filter(None, (ir.last_name(call.callee), ir.last_name(owner)))
    return any(map(deliveries().shows.match, names))


def is_run(call: ir.Call) -> bool:
    return bool(deliveries().runs.search(ir.last_name(call.callee) or "")) and not is_shown(call)


def is_written(call: ir.Call) -> bool:
    return bool(deliveries().writes.search(ir.last_name(call.callee) or "")) and not is_shown(call)


def is_parsed(call: ir.Call) -> bool:
    """A page only parses text to check a form, which may start with a sample in it."""
    return bool(deliveries().parses.search(ir.last_name(call.callee) or "")) and not is_on_page(
        call
    )


def reaches_host(ev: Evaluator, node: ir.Expr, scope: ir.Scope) -> bool:
    """Whether the value ends in a file or on a command line."""
    outside = (found.call for found in calls_given(ev, node, scope) if not found.is_followed)
    return any(is_run(call) or is_written(call) for call in outside)


def is_on_page(node: ir.MapOf | ir.Call) -> bool:
    return node.scope.module.path.endswith(deliveries().page_suffixes)


def is_snippet(ev: Evaluator, node: ir.MapOf | ir.Call) -> bool:
    """Whether text is made of the value on the spot, for a reader to copy."""
    scope = node.scope
    is_for_reading = (
        is_on_page(node)
        or deliveries().prints.match(scope.name or "")
        or is_sample([scope.name or ""])
    )
    if not is_for_reading:
        return False
    calls = [found.call for found in calls_given(ev, node, node.scope) if not found.is_followed]
    is_sent = any(
        is_run(call) or ir.last_name(call.callee) in deliveries().requests or _is_saved(call)
        for call in calls
    )
    return bool(calls) and calls[0].scope is node.scope and is_carrier(calls[0]) and not is_sent


def _is_saved(call: ir.Call) -> bool:
    return is_written(call) and not is_carrier(call)


def is_put_to_use(ev: Evaluator, node: ir.MapOf | ir.Call) -> bool:
    """Whether a library gets the value. A form that edits a config only shows it."""
    itself = [Arrival(node, 0, escapes.is_own(ev, node))] if isinstance(node, ir.Call) else []
    return any(
        (
            not (is_followed or is_shown(call) or is_carrier(call) or escapes.hands_on(ev, call))
            and not _is_callback(call)
        )
        or (not is_followed and (is_run(call) or is_written(call)))
        for arrivals in (itself, calls_given(ev, node, node.scope))
        for call, _, is_followed, *_ in arrivals
    )


def _is_callback(call: ir.Call) -> bool:
    """A call of a function that the caller was itself given."""
    name = call.callee.id if isinstance(call.callee, ir.Name) else None
    scope = next((s for s in call.scope.outwards() if name in s.bindings), None)
    value = scope.bindings[name][0].value if scope and name else None
    while isinstance(value, ir.Get):
        value = value.owner
    return isinstance(value, ir.Parameter)
