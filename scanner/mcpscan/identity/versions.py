"""Compares a package's versions by the rules of its own ecosystem."""

import operator
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from mcpscan.model.patterns import lazy_pattern
from mcpscan.rulebook.ecosystems import ecosystem_of

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "!=": operator.ne,
    "==": operator.eq,
    "=": operator.eq,
    "": operator.eq,
}
_ONE_VERSION = lazy_pattern(r"={0,3}[vV]?([0-9][\w.!+-]*)|\[([0-9][\w.+-]*)\]", re.ASCII)
_THREE_PARTS = lazy_pattern(r"[0-9]+\.[0-9]+\.[0-9]+(?:[-+].+)?")
_THREE_NUMBERS = lazy_pattern(r"\.".join([r"(?:0|[1-9][0-9]{0,8})"] * 3))
_WILDCARD = lazy_pattern(r"\.[xX+](?:\.|$)")
_TERM = lazy_pattern(r"(\S+ - [^\s,]+)|([<>=!~^]*)\s*([^\s,<>=]+)")
_MAX_LENGTH = 200

# Of an exact version.
_Test = Callable[[str], bool]


def exact_version(package: str, written: str | None) -> str | None:
    """The one release that `written` names, with no `v` or `==`. None for a range or a tag."""
    found = _ONE_VERSION.fullmatch((written or "").strip())
    ecosystem = ecosystem_of(package)
    if found is None or ecosystem is None:
        return None
    version = found[1] or found[2]
    if ecosystem.partial_is_range:
        return version if _THREE_PARTS.fullmatch(version) else None
    return None if _WILDCARD.search(version) else version


def ordered(package: str, version: str) -> Any:
    """A value that sorts as the ecosystem sorts that version. Raises ValueError."""
    ecosystem = ecosystem_of(package)
    version = version.strip().lstrip("vV")
    if ecosystem is None or not version[:1].isdigit() or len(version) > _MAX_LENGTH:
        raise ValueError("not a version")
    return _parsed(ecosystem.order, version)


@cache
def _parsed(order: str, version: str) -> Any:
    from univers import nuget, versions

    if order == "SemverVersion":
        # Build metadata, such as Go's `+incompatible`, has no part in the order.
        version = version.partition("+")[0]
    try:
        return getattr(versions, order)(version)
    except nuget.InvalidNuGetVersion:
        raise ValueError("not a version") from None


def in_range(package: str, written: str | None, wanted: str) -> bool | None:
    """None where `written` is no exact version. Raises ValueError if `wanted` is no range."""
    alternatives = _range(package.partition(":")[0], wanted)
    version = exact_version(package, written)
    if version is None:
        return None
    try:
        _check(package, version)
    except ValueError:
        return None
    return any(all(test(version) for test in tests) for tests in alternatives)


def _check(package: str, version: str) -> None:
    """Raises ValueError if the ecosystem cannot order the version."""
    if not _THREE_NUMBERS.fullmatch(version):
        ordered(package, version)


def _comparable(package: str, *versions: str) -> list[Any]:
    """Every ecosystem orders `1.2.3` alike, and importing univers adds 40 ms to a scan."""
    if all(map(_THREE_NUMBERS.fullmatch, versions)):
        return [tuple(map(int, version.split("."))) for version in versions]
    return [ordered(package, version) for version in versions]


def is_range(package: str, wanted: str) -> bool:
    try:
        _range(package.partition(":")[0], wanted)
    except ValueError:
        return False
    return True


@cache
def _range(kind: str, wanted: str) -> list[list[_Test]]:
    """Any ecosystem's notation is taken for any other, since advisories and people mix them."""
    wanted = wanted.strip()
    if wanted.startswith(("[", "(")):
        return [_terms(kind, terms) for terms in _intervals(wanted)]
    return [_terms(kind, terms) for terms in wanted.split("||")]


def _intervals(wanted: str) -> list[str]:
    """Maven's and NuGet's `[1.0,2.0)`, as comparisons."""
    interval = r"([\[(])([^,\[\]()]*)(,?)([^,\[\]()]*)([\])]),?"
    wanted = wanted.replace(" ", "")
    if not re.fullmatch(f"(?:{interval})+", wanted):
        raise ValueError("not a range")
    signs = {"[": ">=", "(": ">", "]": "<=", ")": "<"}
    return [
        f"{low and signs[opening] + low} {high and signs[closing] + high}" if comma else low
        for opening, low, comma, high, closing in re.findall(interval, wanted)
    ]


def _terms(kind: str, terms: str) -> list[_Test]:
    found = _TERM.findall(terms)
    if not found or _TERM.sub("", terms).strip(" ,"):
        raise ValueError("not a range")
    return [
        _npm_test(kind, span) if span else _test(kind, sign, bound) for span, sign, bound in found
    ]


def _test(kind: str, sign: str, bound: str) -> _Test:
    if sign in COMPARISONS and (exact := exact_version(kind, bound)):
        _check(kind, exact)
        return lambda version: COMPARISONS[sign](*_comparable(kind, version, exact))
    if sign == "!=":
        is_inside = _test(kind, "", bound)
        return lambda version: not is_inside(version)
    if sign == "~=":
        is_late_enough = _test(kind, ">=", bound)
        is_in_series = _npm_test(kind, bound.rpartition(".")[0])
        return lambda version: is_late_enough(version) and is_in_series(version)
    return _npm_test(kind, sign.replace("==", "") + bound.lstrip("vV"))


def _npm_test(kind: str, term: str) -> _Test:
    """`^1.2`, `~1.2`, `1.x` and `1 - 2`. Unlike npm, a pre-release counts as its release."""
    from semantic_version import NpmSpec, Version  # type: ignore[import-untyped]

    if not term:
        raise ValueError("not a range")
    spec = NpmSpec(term)
    return lambda version: Version.coerce(str(ordered(kind, version))).truncate() in spec
