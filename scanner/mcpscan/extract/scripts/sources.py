"""Finds the shell code in a file: a script, Dockerfile, Makefile, or CI or container config."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from mcpscan.documents import BlockText, LinedDict, LinedList, parse_text, syntax_of
from mcpscan.documents.dockerfile import Instruction, instructions
from mcpscan.extract.deployments.workload import settings_in
from mcpscan.extract.scripts.files import ScriptFile
from mcpscan.model.text import hole
from mcpscan.rulebook.host_commands import host_commands

_TEMPLATE_VARIABLE = re.compile(r"\$?\{\{-?\s*(?:env\.|\.)?(\w+)\s*-?\}\}")
_TEMPLATE = re.compile(r"\$?\{\{-?\s*[\w.(][^{}\n]*\}\}")
_EDITOR_VARIABLE = re.compile(r"\$\{(?:localEnv|containerEnv|env):(\w+)(?::([^}]*))?\}")
_MAKE_VARIABLE = re.compile(r"(?:export\s+)?(\w+)\s*(?::{1,2}|\?|(\+))?=\s*(.*)")


class Script(NamedTuple):
    text: str
    line: int = 1
    # The variables that the file sets for it.
    variables: Mapping[str, str] = {}


def scripts_in(file: ScriptFile) -> Iterator[Script]:
    """Raises Unreadable where a structured file cannot be parsed."""
    path, kind, text = file
    if kind == "dockerfile":
        yield from (Script(_as_shell(one), one.line) for one in instructions(text))
    elif kind == "make":
        yield from _make_as_shell(text)
    elif kind == "structured":
        for document in parse_text(text, syntax_of(path) or "json"):
            yield from _in_structure(document, {})
    else:
        yield Script(_with_holes(text) if ".sh." in path else text)


def _as_shell(instruction: Instruction) -> str:
    keyword, _, text, _ = instruction
    if keyword in ("ARG", "ENV"):
        return _assignments(instruction)
    if keyword in ("COPY", "ADD") and text.startswith("<<"):
        first, _, body = text.partition("\n")
        return f"cat {first.split()[0]} > {first.split()[-1]}\n{body}"
    if keyword not in ("RUN", "CMD", "ENTRYPOINT"):
        return ""
    if here := re.match(r"""<<(-?)\s*["']?(\w+)["']?[^\n]*""", text):
        return f"sh <<{here[1]}'{here[2]}'{text[here.end() :]}"
    with suppress(ValueError, TypeError, RecursionError):
        if text.startswith("["):
            return shlex.join(json.loads(text.replace("\\\n", "")))
    # Docker joins the lines before the shell sees them, also inside quotes.
    return re.sub(r"""'[^']*'|"(?:[^"\\]|\\.)*\"""", _on_one_line, text, flags=re.DOTALL)


def _on_one_line(quoted: re.Match[str]) -> str:
    return quoted[0].replace("\\\n", "")


def _assignments(instruction: Instruction) -> str:
    """An `ARG` or `ENV` as shell code."""
    name, *value = instruction.text.split(None, 1) or [""]
    if "=" in name or not value:
        return f"export {instruction.text}"
    return f"{name}={value[0]}" if value[0][0] in "\"'" else f'{name}="{value[0]}"'


def _make_as_shell(text: str) -> Iterator[Script]:
    """Make's variables as the shell's, then each line of a recipe, as Make runs them apart."""
    recipes = []
    line = 1
    for written in re.split(r"(?<!\\)\n", _with_holes(text)):
        row = re.sub(r"\$\$|\$\((\w+)\)", lambda m: f"${{{m[1]}}}" if m[1] else "$", written)
        if variable := _MAKE_VARIABLE.fullmatch(row.replace("\\\n", " ")):
            name, value = variable[1], variable[3].strip("\"' ").replace('"', '\\"')
            yield Script(f'{name}+=" {value}"' if variable[2] else f'{name}="{value}"', line)
        elif row[:1].isspace():
            recipes.append(Script(row.lstrip().lstrip("@-+"), line))
        line += written.count("\n") + 1
    yield from recipes


def _with_holes(text: str) -> str:
    """For what a template or an editor fills in before the shell runs."""
    text = _EDITOR_VARIABLE.sub(lambda found: f"${{{found[1]}:-{found[2] or ''}}}", text)
    return _TEMPLATE.sub(hole("a template's value"), _TEMPLATE_VARIABLE.sub(r"${\1}", text))


def _in_structure(value: object, variables: Mapping[str, str]) -> Iterator[Script]:
    rules = host_commands()
    if isinstance(value, list):
        for item in value:
            yield from _in_structure(item, variables)
    elif isinstance(value, LinedDict):
        for key in rules.variable_keys:
            given = settings_in(value.get(key), "").items()
            variables = {**variables, **{name: one.value for name, one in given if one.value}}
        for key, item in value.items():
            if key in rules.script_keys:
                if key == "command" and _are_words(item) and isinstance(value.get("args"), list):
                    item = [*item, *value["args"]]
                yield from _under_script_key(item, value.key_lines[key], variables)
            else:
                yield from _in_structure(item, variables)


def _under_script_key(value: object, line: int, variables: Mapping[str, str]) -> Iterator[Script]:
    if isinstance(value, str):
        # Compose and Kubernetes write `$$` for the shell's own `$`.
        text = _with_holes(re.sub(r"\$\$(?=[\w{(])", "$", value))
        yield Script(text, value.line if isinstance(value, BlockText) else line, variables)
    elif isinstance(value, list) and _are_words(value):
        yield Script(_with_holes(shlex.join(map(str, value))), line, variables)
    elif isinstance(value, LinedList):
        for item, item_line in zip(value, value.item_lines, strict=True):
            yield from _under_script_key(item, item_line, variables)
    elif isinstance(value, LinedDict) and _are_named_commands(value):
        # Commands by name, as in the `scripts` of package.json.
        for key, item in value.items():
            yield from _under_script_key(item, value.key_lines[key], variables)
    elif isinstance(value, LinedDict):
        yield from _in_structure(value, variables)


def _are_named_commands(value: LinedDict) -> bool:
    """As opposed to one step, with its `command` or `run` and its settings."""
    return value.keys().isdisjoint(("command", "cmd", "cmds", "run", "script"))


def _are_words(value: object) -> bool:
    """As opposed to a list of command lines."""
    if not isinstance(value, list) or len(value) < 1:
        return False
    return all(isinstance(item, str | int) for item in value) and len(str(value[0]).split()) == 1
