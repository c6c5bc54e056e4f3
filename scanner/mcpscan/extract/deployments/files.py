"""Finds a tree's deployment files, and reads their workloads."""

import posixpath
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from mcpscan.documents import MAX_BYTES, syntax_of
from mcpscan.documents.dockerfile import is_dockerfile
from mcpscan.extract.configs.holes import parse_with_holes
from mcpscan.extract.configs.templates import renderings
from mcpscan.extract.deployments import helm
from mcpscan.extract.deployments.compose import compose_services
from mcpscan.extract.deployments.images import image_of
from mcpscan.extract.deployments.kubernetes import containers_of
from mcpscan.extract.deployments.workload import Workload, table
from mcpscan.model.diagnostics import Diagnostic, Unreadable
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.text import literal
from mcpscan.tree.base import Tree
from mcpscan.tree.decoding import to_text
from mcpscan.tree.layout import folders_above, is_test

_COMPOSE = lazy_pattern(r"""\n["']?services["']?:""")
_KUBERNETES = lazy_pattern(r"containers:|configMapGenerator:|kind: *[\"']?(?:ConfigMap|Service)\b")
_VALUES = lazy_pattern(r"(?:^|/)[^/]*values[^/]*(?:/[^/]*)?\.ya?ml$")


class Deployments:
    def __init__(self, tree: Tree, variables: Collection[str]) -> None:
        """Nothing is parsed unless a file mentions one of `variables`."""
        self.workloads: list[Workload] = []
        self.diagnostics: list[Diagnostic] = []
        self._tree = tree
        self._names = [name.casefold() for name in variables] or [""]
        self._texts = dict(self._read())
        # A prefix of `envFrom` may come before the name that a ConfigMap has.
        if any(self._has_mention(text) or " prefix:" in text for text in self._texts.values()):
            self.workloads = list(self._workloads())

    def _has_mention(self, text: str) -> bool:
        return any(map(text.casefold().__contains__, self._names))

    def _read(self) -> Iterator[tuple[str, str]]:
        """A file that cannot be read is reported by the reader of configs or of scripts."""
        for path in self._tree.paths:
            if (syntax_of(path) == "yaml" or is_dockerfile(path)) and not is_test(path):
                with suppress(Unreadable):
                    yield path, literal(to_text(self._tree.read(path, MAX_BYTES)))

    def _documents(self, path: str, text: str, values: Any = None) -> list[tuple[str, Any]]:
        """With `values`, the text is a template."""
        try:
            texts = [text] if values is None else dict.fromkeys(renderings(text, table(values)))
            return [(path, found) for one in texts for found in parse_with_holes(one, "yaml")]
        except Unreadable as error:
            if self._has_mention(text):
                message = f"it may set a server's address, but is {error.message}"
                self.diagnostics.append(Diagnostic("not-followed", path, error.line, message))
            return []

    def _workloads(self) -> Iterator[Workload]:
        texts = {path: text for path, text in self._texts.items() if not is_dockerfile(path)}
        compose: list[tuple[str, Any]] = []
        resources: list[tuple[str, Any]] = []
        values: dict[str, Any] = {}
        for path, text in texts.items():
            if _VALUES.search(path):
                values |= dict(self._documents(path, text)[:1])
            elif _COMPOSE.search("\n" + text):
                compose += self._documents(path, text)
            elif _KUBERNETES.search(text) and self._chart_of(path) is None:
                resources += self._documents(path, text, {})
        services = list(compose_services(self._tree, compose))
        yield from services
        yield from containers_of(resources)
        yield from self._charts(texts, values)
        built = {service.dockerfile for service in services}
        for path in self._texts:
            if is_dockerfile(path) and path not in built:
                yield image_of(self._tree, path)

    def _charts(self, texts: dict[str, str], values: dict[str, Any]) -> Iterator[Workload]:
        for path, written in values.items():
            chart = self._chart_of(path)
            defaults = values.get(posixpath.join(chart or "", "values.yaml"))
            if chart is not None:
                whole = helm.overlaid(defaults, written)
                folder = posixpath.join(chart, "templates/")
                yield from containers_of(
                    [
                        document
                        for template, text in texts.items()
                        if template.startswith(folder) and _KUBERNETES.search(text)
                        for document in self._documents(template, text, table(whole))
                    ]
                )
            yield from helm.workloads_in_values(path, written, table(defaults))

    def _chart_of(self, path: str) -> str | None:
        has_file = self._tree.has_file
        return next(
            (f for f in folders_above(path) if has_file(posixpath.join(f, "Chart.yaml"))), None
        )
