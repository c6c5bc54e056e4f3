"""The containers of Kubernetes workloads, with their ConfigMaps."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from mcpscan.extract.deployments.workload import (
    Lines,
    Setting,
    Workload,
    items,
    last_line,
    settings_in,
    table,
    text,
    value_of_variable,
)
from mcpscan.model.patterns import lazy_pattern

CLUSTER = "cluster"
_REFERENCE = lazy_pattern(r"\$\((\w+)\)")
_MAX_VALUE = 1 << 15


class _ConfigMap(NamedTuple):
    data: dict[str, Setting]
    lines: Lines


def containers_of(documents: Sequence[tuple[str, Any]]) -> Iterator[Workload]:
    resources = [
        (path, resource)
        for path, document in documents
        for resource in (document, *items(table(document).get("items")))
        if isinstance(resource, dict)
    ]
    cluster = _Cluster(resources)
    for path, resource in resources:
        for pod in _pods(resource.get("spec")):
            for container in items(table(pod, "spec").get("containers", pod.get("containers"))):
                yield from cluster.workloads(path, resource, pod, table(container))


def _pods(spec: Any) -> Iterator[dict[str, Any]]:
    """Each pod's template, at whatever depth its kind of resource keeps it."""
    if isinstance(spec, dict):
        if "containers" in spec or "containers" in table(spec, "spec"):
            yield spec
        else:
            for value in spec.values():
                yield from _pods(value)


def _name(resource: Any) -> str:
    return text(table(resource, "metadata").get("name"))


class _Cluster:
    def __init__(self, resources: list[tuple[str, dict[str, Any]]]) -> None:
        self._maps: dict[str, list[_ConfigMap]] = defaultdict(list)
        self._services = [found for _, found in resources if found.get("kind") == "Service"]
        for path, resource in resources:
            line = getattr(resource, "line", 1)
            lines = Lines(path, line, last_line(resource, line))
            if resource.get("kind") == "ConfigMap":
                data = settings_in(resource.get("data"), path)
                self._maps[_name(resource)].append(_ConfigMap(data, lines))
            for made in map(table, items(resource.get("configMapGenerator"))):
                data = settings_in(made.get("literals"), path)
                self._maps[text(made.get("name"))].append(_ConfigMap(data, lines))

    def _named(self, reference: Any, path: str) -> list[_ConfigMap]:
        """A chart's own are meant where it has them. Otherwise each overlay's is a deployment."""
        found = self._maps.get(text(table(reference).get("name")), [])
        beside = [m for m in found if posixpath.dirname(m.lines.path) == posixpath.dirname(path)]
        return beside if beside and "/templates/" in f"/{path}" else found

    def workloads(
        self, path: str, resource: dict[str, Any], pod: dict[str, Any], container: dict[str, Any]
    ) -> Iterator[Workload]:
        """One for each version that its ConfigMaps have."""
        sources = [table(source) for source in items(container.get("envFrom"))]
        rows = [table(row) for row in items(container.get("env"))]
        references = [source.get("configMapRef") for source in sources]
        references += [table(row, "valueFrom", "configMapKeyRef") for row in rows]
        versions = max((len(self._named(reference, path)) for reference in references), default=1)
        volumes = items(table(pod, "spec").get("volumes", pod.get("volumes")))
        mounted = [m for volume in volumes for m in self._named(table(volume, "configMap"), path)]
        line = getattr(container, "line", 1)
        for version in range(versions or 1):
            yield Workload(
                path,
                CLUSTER,
                [_name(resource), text(container.get("name")), *self._service_names(pod)],
                text(container.get("image")),
                self._variables(path, container, version),
                text([container.get("command"), container.get("args")]),
                configured_in=[
                    Lines(path, line, last_line(container, line)),
                    *(found.lines for found in mounted),
                ],
            )

    def _data(self, reference: Any, path: str, version: int) -> dict[str, Setting]:
        found = self._named(reference, path)
        return found[min(version, len(found) - 1)].data if found else {}

    def _variables(self, path: str, container: dict[str, Any], version: int) -> dict[str, Setting]:
        variables: dict[str, Setting] = {}
        for source in map(table, items(container.get("envFrom"))):
            data = self._data(source.get("configMapRef"), path, version)
            variables |= {text(source.get("prefix")) + key: item for key, item in data.items()}
        rows = {text(table(row).get("name")): row for row in items(container.get("env"))}
        for name, setting in settings_in(container.get("env"), path).items():
            reference = table(rows.get(name), "valueFrom", "configMapKeyRef")
            taken = self._data(reference, path, version).get(text(reference.get("key")))
            variables[name] = taken or setting._replace(value=_expanded(setting.value, variables))
        return variables

    def _service_names(self, pod: dict[str, Any]) -> list[str]:
        labels = table(pod, "metadata", "labels")
        return [
            _name(service)
            for service in self._services
            if (selector := table(service, "spec", "selector"))
            and all(labels.get(key) == value for key, value in selector.items())
        ]


def _expanded(value: str, earlier: dict[str, Setting]) -> str:
    """`$(NAME)` is an earlier variable of the container."""

    def replacement(found: re.Match[str]) -> str:
        known = earlier[found[1]].value if found[1] in earlier else ""
        return value_of_variable(found[1], known if len(known) <= _MAX_VALUE else None)

    return _REFERENCE.sub(replacement, value[:_MAX_VALUE])
