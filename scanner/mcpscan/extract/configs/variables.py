"""Turns a config's variables into their defaults, paths or holes. It reads no environment."""

import re
from collections.abc import Mapping
from functools import cache, cached_property, partial
from typing import Any

from mcpscan.extract.configs.budget import Budget
from mcpscan.extract.configs.found import Source
from mcpscan.extract.configs.walking import Hit, Walker
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.text import ROOT, WITHHELD, fill_holes, hole, names_credential
from mcpscan.rulebook.hosts import shared_data
from mcpscan.rulebook.routes import route_of

_MAX_NESTING = 4
_MAX_TEXT = 32_768
_MAX_INPUT_DEFAULT = 1024
_MAY_HOLD_VARIABLE = lazy_pattern(r"[$%{=]|os\.")


class Declarations:
    """What a document says about its own variables."""

    def __init__(self, walker: Walker, root: Hit) -> None:
        self._walker, self._root = walker, root
        self._inputs: dict[str, dict[str, Any]] = {}

    def inputs(self, key: str) -> Mapping[str, Any]:
        """By id, the items of the document's lists of that name."""
        if key not in self._inputs:
            hits = self._walker.follow(self._root, route_of(f"**.{key}.*[id=*]"))
            self._inputs[key] = {hit.value["id"]: hit.value for hit in hits}
        return self._inputs[key]

    @cached_property
    def variables(self) -> Mapping[str, Any]:
        """By name, the variables that it declares as `NAME: {default: …}`."""
        hits = self._walker.follow(self._root, route_of("**[default]"))
        return {
            hit.key: hit.value for hit in hits if isinstance(hit.key, str) and hit.key.isupper()
        }


class Variables:
    def __init__(
        self,
        styles: tuple[str, ...],
        source: Source,
        declarations: Declarations,
        budget: Budget,
    ) -> None:
        self._styles, self._declarations, self._budget = styles, declarations, budget
        self._folder = source.folder if source.absolute else f"{ROOT}/{source.folder}".rstrip("/")

    def expand(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.expand(item) for item in value]
        if isinstance(value, dict):
            return {key: self.expand(item) for key, item in value.items()}
        return self._expand_text(value) if isinstance(value, str) else value

    def _expand_text(self, text: str) -> str:
        # The innermost variables go first, as in `${A:-${B}}`.
        for _ in range(_MAX_NESTING):
            before = text
            if not _MAY_HOLD_VARIABLE.search(text):
                break
            for pattern, style in _patterns(self._styles):
                if len(text) > _MAX_TEXT:
                    return hole("a value that is too long to read")
                text = pattern.sub(partial(self._value, style), text)
            if text == before:
                break
        return text

    def _value(self, style: Mapping[str, Any], match: re.Match[str]) -> str:
        self._budget.count_variable()
        if "reason" not in style:
            return self._folder if style.get("folder") else str(style["value"])
        groups = match.groupdict()
        name, default = groups.get("name") or "", groups.get("default")
        secret = names_credential(name)
        if "inputs" in style:
            declared = self._declarations.inputs(style["inputs"]).get(name, {})
        else:
            declared = {} if default else self._declarations.variables.get(name, {})
        if declared:
            default, secret = declared.get("default"), secret or declared.get("password") is True
            default = str(default) if isinstance(default, str | int) else ""
            default = default if len(default) <= _MAX_INPUT_DEFAULT else ""
        if default and WITHHELD in default:
            return WITHHELD if secret else default
        if not default or not fill_holes(default, ""):
            return hole(f"{style['reason']} {name}".rstrip())
        return WITHHELD if secret else default


@cache
def _patterns(own_styles: tuple[str, ...]) -> list[tuple[re.Pattern[str], Mapping[str, Any]]]:
    data = shared_data("variables")
    return [
        (re.compile(style["pattern"]), style)
        for name, style in data["styles"].items()
        if name in own_styles or name in data["common"]
    ]
