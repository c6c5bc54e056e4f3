"""What a Dockerfile puts into an image: its variables, its files and its command."""

import posixpath
import re
from collections.abc import Mapping

from mcpscan.documents.dockerfile import Instruction, instructions
from mcpscan.documents.limits import MAX_BYTES
from mcpscan.extract.deployments.workload import Setting, Workload, is_inside, value_of_variable
from mcpscan.identity.shell import split_script
from mcpscan.languages.known import language_of
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.records import ROOT_PROJECT, Place
from mcpscan.model.text import hole
from mcpscan.tree.base import Tree
from mcpscan.tree.decoding import to_text
from mcpscan.tree.layout import join_inside

_VARIABLE = lazy_pattern(r"\$\$|\$(\w+)|\$\{(\w+)(?:(:?[-?+])([^{}]*))?\}")
_MAX_NESTING = 4
_MAX_VALUE = 1 << 15


def interpolated(text: str, known: Mapping[str, str]) -> str:
    """As Docker and Compose read `$NAME` and `${NAME:-default}`."""

    def value(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        if name is None:
            return "\0"
        default = found[4] if (found[3] or "").endswith("-") else None
        return value_of_variable(name, known.get(name) or default)

    # The innermost go first, as in `${A:-${B}}`.
    for _ in range(_MAX_NESTING):
        if len(text) > _MAX_VALUE:
            return hole(f"a value over the limit of {_MAX_VALUE} characters")
        text = _VARIABLE.sub(value, text)
    return text.replace("\0", "$")


def image_of(
    tree: Tree,
    path: str,
    context: str | None = None,
    arguments: Mapping[str, str] | None = None,
    stage: str = "",
) -> Workload:
    """With no `context`, it is the Dockerfile's folder or project. Raises Unreadable."""
    folder, project = posixpath.dirname(path), tree.project_of(path)
    contexts = [folder, "" if project == ROOT_PROJECT else project, ""]
    image = Workload(path, path, [], dockerfile=path)
    stages: dict[str, dict[str, Setting]] = {}
    values: dict[str, str] = {}
    current = None
    for instruction in instructions(to_text(tree.read(path, MAX_BYTES))):
        keyword, words = instruction.keyword, _words(instruction)
        if keyword == "FROM" and words:
            if stage and current == stage:
                break
            current = words[-1]
            image.variables = stages[current] = dict(stages.get(words[0], {}))
        elif keyword in ("ARG", "ENV"):
            for name, written in _assignments(words):
                given = (arguments or {}).get(name) if keyword == "ARG" else None
                values[name] = given or interpolated(written, values) or values.get(name, "")
                if keyword == "ENV":
                    image.variables[name] = Setting(values[name], Place(path, instruction.line))
        elif keyword in ("COPY", "ADD") and "--from" not in instruction.flags:
            for source in words[:-1]:
                image.contents += _copied(tree, source, contexts if context is None else [context])
        elif keyword in ("CMD", "ENTRYPOINT"):
            image.command += " " + " ".join(words)
    image.homes = [folder, *([context] if context is not None else [])]
    image.contents = image.contents or [contexts[1] if context is None else context]
    return image


def _words(instruction: Instruction) -> list[str]:
    written = instruction.text.replace("\\\n", " ").partition("\n")[0]
    if written.startswith("["):
        return re.findall(r'"([^"]*)"', written)
    return split_script(written)


def _assignments(words: list[str]) -> list[tuple[str, str]]:
    if words and "=" not in words[0]:
        return [(words[0], " ".join(words[1:]))]
    return [word.partition("=")[::2] for word in words]


def _copied(tree: Tree, source: str, contexts: list[str]) -> list[str]:
    """A pattern stands for its folder, unless it picks a few files by their name."""
    folder, name = posixpath.split(source.lstrip("/"))
    source = folder if name.startswith("*") else source.lstrip("/")
    paths = (join_inside(context, source) for context in contexts)
    there = [p for p in paths if p is not None and (tree.has_file(p) or tree.has_folder(p))]
    if len(contexts) > 1 and there[:1] == contexts[:1]:
        # `COPY . .` in a folder with no code, such as docker/, means the project.
        return [contexts[0] if _has_code(tree, contexts[0]) else contexts[1]]
    return there[:1]


def _has_code(tree: Tree, folder: str) -> bool:
    return any(language_of(path) for path in tree.paths if is_inside(path, folder))
