"""Helm charts: templates filled in from their values, and variables that the values set."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from mcpscan.extract.deployments.kubernetes import CLUSTER
from mcpscan.extract.deployments.workload import Setting, Workload, settings_in, table, text
from mcpscan.model.text import hole

_DIRECTIVE = re.compile(r"\{\{-?\s*+((?:[^{}]|\}(?!\}))*+)\}\}")
_CONTROL = re.compile(r"(?:if|else|end|range|with|define)\b|/\*|\$\w+ :?=")
_VALUE = re.compile(r"\.Values\.([\w.]+)")
_DEFAULT = re.compile(r'\bdefault\s+"([^"]*)"')
_ONLY_SHOWS = re.compile(
    r'(?:\.Values\.[\w.]+|"[^"]*"|s?quote|default|required|tpl|toString|[\s|().$-])*+'
)
_VARIABLES_KEY = re.compile(r"(?i)env|config|settings|^data$")
_VARIABLE_NAME = re.compile(r"[A-Z][A-Z0-9_]*")


def rendered(template: str, values: Any) -> str:
    """Line for line. A directive that does more than show a value is a hole."""

    def shown(found: re.Match[str]) -> str:
        directive, line_ends = found[1].strip("- \n"), "\n" * found[0].count("\n")
        if _CONTROL.match(directive):
            return line_ends
        return (_value(directive, values) or hole(f"the template's {directive}")) + line_ends

    return _DIRECTIVE.sub(shown, template)


def _value(directive: str, values: Any) -> str:
    if not _ONLY_SHOWS.fullmatch(directive):
        return ""
    routes = [route.split(".") for route in _VALUE.findall(directive)]
    found = [text(table(values, *route[:-1]).get(route[-1])) for route in routes]
    value = next(filter(None, [*found, *_DEFAULT.findall(directive)]), "")
    return "" if "\n" in value else _DIRECTIVE.sub(hole("a template's value"), value)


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
        variables |= {n: s._replace(value=rendered(s.value, whole)) for n, s in found.items()}
        if not found:
            # A key such as `deployment` is no program's name, so those above it are kept.
            is_program = "image" in table(whole, key)
            below = [key] if is_program else [key, *names]
            yield from _parts(path, value, table(whole, key), below, image)
    if variables:
        yield Workload(path, CLUSTER, names, image, variables)
