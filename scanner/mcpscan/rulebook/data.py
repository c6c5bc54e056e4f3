"""Finds the data that ships with mcpscan, in a wheel or in a checkout."""

from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent.parent
_WORDS = {"true": True, "false": False, "null": None, "": None}


@cache
def data_folder(name: str) -> Path:
    """`name` is "rules" or "grammars"."""
    installed = _PACKAGE / "_data" / name
    return installed if installed.is_dir() else _PACKAGE.parent.parent / name


def load_builtin(relative: str) -> Any:
    """One of our own YAML files under rules/, which tests have already checked.

    PyYAML's own constructor is the slow part of loading, on every scan. A test shows that the two
    agree on each file.
    """
    with open(f"{data_folder('rules')}/{relative}", "rb") as file:
        return _plain(_loader()(file.read()).get_single_node())


@cache
def _loader() -> Any:
    import yaml

    # Our files need no tags, and working them out is a third of the time. This built-in takes any
    # arguments, and is quicker to call than a Python function.
    no_tags = dict.fromkeys(("resolve", "descend_resolver", "ascend_resolver"), "".format)
    return type("Loader", (getattr(yaml, "CBaseLoader", yaml.BaseLoader),), no_tags)


def _plain(node: Any) -> Any:
    value = node.value
    if node.id == "scalar":
        return (
            value if node.style else int(value) if value.isdecimal() else _WORDS.get(value, value)
        )
    if node.id == "sequence":
        return [_plain(item) for item in value]
    pairs = {key.value: _plain(item) for key, item in value}
    return {**pairs.pop("<<"), **pairs} if "<<" in pairs else pairs
