"""Helm charts: the variables that their values files set."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from mcpscan.extract.configs.templates import renderings
from mcpscan.extract.deployments.kubernetes import CLUSTER
from mcpscan.extract.deployments.workload import Setting, Workload, settings_in, table, text
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.patterns import lazy_pattern

_VARIABLES_KEY = lazy_pattern(r"(?i)env|config|settings|^data$")
_VARIABLE_NAME = lazy_pattern(r"[A-Z][A-Z0-9_]*")


def overlaid(base: Any, values: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(values, dict)):
        return values
    return {**base, **{key: overlaid(base.get(key), value) for key, value in values.items()}}


def workloads_in_values(path: str, values: Any, defaults: Any) -> Iterator[Workload]:
    """Each part of a values file that has variables, as charts pass them on with `range`."""
    chart = posixpath.basename(posixpath.dirname(path))
    yield from _parts(path, values, overlaid(defaults, values), [chart], "")


def _parts(path: str, part: Any, whole: Any, names: list[str], image: str) -> Iterator[Workload]:
    if not isinstance(part, dict):
        return
    own = table(whole).get("image")
    image = text(own) or text(table(own).get("repository") or table(own).get("name")) or image
    variables: dict[str, Setting] = {}
    for key, value in part.items():
        found = settings_in(value, path) if _VARIABLES_KEY.search(key) else {}
        found = {name: item for name, item in found.items() if _VARIABLE_NAME.fullmatch(name)}
        variables |= {n: s._replace(value=_filled(s.value, whole)) for n, s in found.items()}
        if not found:
            # A key such as `deployment` is no program's name, so those above it are kept.
            is_program = "image" in table(whole, key)
            below = [key] if is_program else [key, *names]
            yield from _parts(path, value, table(whole, key), below, image)
    if variables:
        yield Workload(path, CLUSTER, names, image, variables)


def _filled(value: str, values: Any) -> str:
    """Charts often take a value for a template of its own."""
    with suppress(Unreadable):
        return renderings(value, table(values))[0]
    return ""
