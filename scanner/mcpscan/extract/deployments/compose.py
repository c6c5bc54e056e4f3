"""The services of Compose files."""

import posixpath
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from mcpscan.documents import LinedDict
from mcpscan.extract.deployments.images import image_of, interpolated
from mcpscan.extract.deployments.workload import (
    Lines,
    Workload,
    items,
    last_line,
    settings_in,
    table,
    text,
)
from mcpscan.model.diagnostics import Unreadable
from mcpscan.tree.base import Tree
from mcpscan.tree.layout import join_inside

_SOURCE_KEYS = ("build", "image", "volumes", "command", "entrypoint")


def compose_services(tree: Tree, files: Sequence[tuple[str, Any]]) -> Iterator[Workload]:
    """An override file, or a service that extends another, takes what it does not say itself."""
    written = [
        (path, name, service, services.key_lines[name])
        for path, document in files
        if isinstance(services := table(document, "services"), LinedDict)
        for name, service in services.items()
        if isinstance(service, dict)
    ]
    # The file with the shortest name is the one that the others override.
    bases: dict[tuple[str, str], dict[str, Any]] = {}
    for path, name, service, _ in sorted(written, key=lambda found: len(found[0])):
        if "build" in service or "image" in service:
            bases.setdefault((posixpath.dirname(path), name), service)
    for path, name, service, line in written:
        extended = text(table(service, "extends").get("service") or service.get("extends"))
        base = bases.get((posixpath.dirname(path), extended or name), {})
        whole = {key: base[key] for key in _SOURCE_KEYS if key in base} | service
        workload = _service(tree, path, name, whole)
        for source in (base, service) if extended else (service,):
            for variable, setting in settings_in(source.get("environment"), path).items():
                workload.variables[variable] = setting._replace(
                    value=interpolated(setting.value, {})
                )
        workload.configured_in.append(Lines(path, line, last_line(service, line)))
        yield workload


def _service(tree: Tree, path: str, name: str, service: dict[str, Any]) -> Workload:
    folder = posixpath.dirname(path)
    workload = _built(tree, folder, service.get("build")) or Workload(path, folder, [])
    workload.path, workload.network = path, f"compose:{folder}"
    aliases = [
        text(alias)
        for network in table(service, "networks").values()
        for alias in items(table(network).get("aliases"))
    ]
    given = (text(service.get(key)) for key in ("container_name", "hostname"))
    workload.names = [name, *filter(None, given), *aliases]
    workload.image = interpolated(text(service.get("image")), {})
    command = text([service.get("entrypoint"), service.get("command")]).strip()
    workload.command = command or workload.command
    for volume in items(service.get("volumes")):
        source = text(table(volume).get("source")) or text(volume).partition(":")[0]
        source = source.replace("${PWD}", ".").replace("$PWD", ".")
        mounted = join_inside(folder, source) if source.startswith(".") else None
        if mounted is not None:
            workload.contents.append(mounted)
            workload.homes.append(mounted)
            workload.configured_in.append(Lines(mounted, 1, sys.maxsize))
    return workload


def _built(tree: Tree, folder: str, build: Any) -> Workload | None:
    options = table(build)
    written = text(options.get("context", ".")) if options else text(build)
    context = join_inside(folder, interpolated(written, {})) if written else None
    if context is None or not tree.has_folder(context):
        return None
    dockerfile = join_inside(context, text(options.get("dockerfile")) or "Dockerfile")
    given = settings_in(options.get("args"), "")
    arguments = {name: interpolated(setting.value, {}) for name, setting in given.items()}
    # Where there is no Dockerfile to read, all of the context may be in the image.
    with suppress(Unreadable):
        return image_of(tree, dockerfile or "", context, arguments, text(options.get("target")))
    return Workload("", "", [], contents=[context], homes=[context])
