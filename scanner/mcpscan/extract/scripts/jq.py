"""The document that a `jq` or `yq` command builds, as far as it assigns and merges literals."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from mcpscan.extract.configs.holes import parse_with_holes
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.text import WITHHELD, has_hole, hole, names_credential, variable_hole

MAX_TOKENS = 5000
_MAX_KEYS = 32
_STRING = r'"(?:[^"\\]|\\\([^()]*\)|\\.)*+"'
_TOKEN = re.compile(rf"#[^\n]*|{_STRING}|(?://|[|+*])?=|//|[$.]?[^\s\"#=|+*/.,:;(){{}}\[\]$]++|\S")
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_UNKNOWN = hole("a value that jq computes")


def jq_output(arguments: Sequence[str], given: str) -> str:
    """JSON with holes. `given` is the command's input, where that is known."""
    variables: dict[str, str] = {}
    program = None
    rest = list(reversed(arguments))
    while rest:
        word = rest.pop()
        if word in ("--arg", "--argjson") and len(rest) > 1:
            name, value = rest.pop(), rest.pop()
            if word == "--arg" and names_credential(name) and value and not has_hole(value):
                value = WITHHELD
            variables[name] = _quoted(value) if word == "--arg" else value
        elif word == "--indent":
            del rest[-1:]
        elif program is None and not word.startswith("-") and word not in ("e", "eval"):
            program = word
    document = _parsed(given)
    text = re.sub(r"(?:\$ENV|\benv)\.(\w+)|\b(?:str)?env\((\w+)\)", r"$\1\2", program or "")
    tokens = [token for token in _TOKEN.findall(text) if not token.startswith("#")]
    if len(tokens) > MAX_TOKENS:
        raise Unreadable("limit", f"a jq program is longer than the limit of {MAX_TOKENS} tokens")
    for stage in _split(tokens, ("|",)):
        document = _after_stage(document, stage, variables)
    return _UNKNOWN if document is None else json.dumps(document, ensure_ascii=False)


def _split(tokens: list[str], separators: tuple[str, ...]) -> Iterator[list[str]]:
    """At the separators that no bracket holds."""
    depth = start = 0
    for index, token in enumerate(tokens):
        depth += (token in _OPENERS) - (token in _CLOSERS)
        if depth == 0 and token in separators:
            yield tokens[start:index]
            start = index + 1
    yield tokens[start:]


def _after_stage(document: Any, stage: list[str], variables: dict[str, str]) -> Any:
    *assigned, expression = _split(stage, ("=", "+=", "|=", "*=", "//="))
    if not assigned and expression != ["."] and "{" not in expression:
        # It picks something out of the document.
        return None
    keys = [
        _parsed(_as_json([token], variables)) if token[0] in '"$' else token.lstrip(".")
        for token in (assigned[0] if assigned else [])
        if token not in (".", "[", "]", "(", ")")
    ]
    if len(keys) > _MAX_KEYS:
        raise Unreadable("limit", f"a jq path is longer than the limit of {_MAX_KEYS} keys")
    for term in _split(expression, ("+", "*")):
        value = None if term[:1] == ["("] and keys else _parsed(_as_json(term, variables))
        if value is not None and (keys or isinstance(value, dict)):
            for key in reversed(keys):
                value = {str(key): value}
            document = _merged(document, value)
    return document


def _as_json(tokens: list[str], variables: dict[str, str]) -> str:
    """Empty for a path such as `.a`, which adds nothing."""
    if not tokens or tokens[0].startswith("."):
        return ""
    parts, depth = [], 0
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        depth += (token == "(") - (token == ")")
        if depth or token == ")":
            is_alone = before == "(" and after == ")" and token[0] in '"$'
            if is_alone or (token == ")" and not depth and before[:1] not in ('"', "$")):
                parts.append(_literal(token, variables) if is_alone else _quoted(_UNKNOWN))
        elif after == ":" and token[0] not in '"$':
            parts.append(_quoted(token))
        elif token[0] == "$" and before in ("{", ",") and after in (",", "}") and _in_object(parts):
            parts.append(f"{_quoted(token[1:])}:{_literal(token, variables)}")
        else:
            parts.append(_literal(token, variables))
    return "".join(parts)


def _in_object(parts: list[str]) -> bool:
    return parts.count("[") == parts.count("]")


def _literal(token: str, variables: dict[str, str]) -> str:
    if token.startswith("$"):
        return variables.get(token[1:]) or _quoted(variable_hole(token[1:]))
    if token.startswith('"'):
        return re.sub(r"\\\(([^()]*)\)", lambda found: _inside(found[1], variables), token)
    return _quoted(_UNKNOWN) if token.startswith(".") else token


def _inside(expression: str, variables: dict[str, str]) -> str:
    return _literal(expression, variables).strip('"') if expression[:1] == "$" else _UNKNOWN


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _parsed(text: str) -> Any:
    with suppress(Unreadable):
        for document in parse_with_holes(f'{{"value": {text}}}', "json") if text.strip() else ():
            return document["value"] if isinstance(document, dict) else None
    return None


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return {**old, **{key: _merged(old.get(key), value) for key, value in new.items()}}
