"""Parses a config file as its owner does: a template is rendered, and profiles are laid over."""

import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress

from mcpscan.documents import (
    MAX_BYTES,
    parse_documents,
    parse_text,
    syntax_of,
    without_example_suffix,
)
from mcpscan.extract.configs.budget import check_size
from mcpscan.extract.configs.holes import parse_with_holes
from mcpscan.extract.configs.properties import nested, with_profiles
from mcpscan.extract.configs.templates import is_template, renderings
from mcpscan.model.diagnostics import Unreadable
from mcpscan.tree.base import Tree
from mcpscan.tree.decoding import to_text
from mcpscan.tree.layout import folders_above

_INCLUDE_LINE = re.compile(r"(?m)^!include [^\n]*+")
_ANCHOR = re.compile(r"&([\w-]++)")
_ALIAS = re.compile(r"(?m)(?<=[:-] )\*([\w-]++)(?= *+(?:#|$))")


def parse_config(tree: Tree, path: str, data: bytes, *, has_profiles: bool) -> list[object]:
    """A file with no known suffix is one that a config names, and is JSON. Raises Unreadable."""
    check_size(len(data))
    documents = _parsed(tree, path, to_text(data))
    if has_profiles:
        return list(with_profiles(tree, path, documents))
    return list(nested(documents)) if syntax_of(path) == "properties" else documents


def chart_values_path(path: str) -> str | None:
    """The values file of the Helm chart that has this file among its templates."""
    for folder in folders_above(path):
        chart, _, name = folder.rpartition("/")
        if name == "templates":
            return posixpath.join(chart, "values.yaml")
    return None


def _parsed(tree: Tree, path: str, text: str) -> list[object]:
    syntax = syntax_of(path) or "json"
    if syntax == "yaml" and _INCLUDE_LINE.search(text):
        # The other file is pasted in before parsing, so the aliases may be to its anchors.
        anchors = set(_ANCHOR.findall(text))
        text = _ALIAS.sub(lambda alias: alias[0] if alias[1] in anchors else "{}", text)
        text = _INCLUDE_LINE.sub("", text)
    if syntax == "markdown" or not is_template(text):
        return parse_text(text, syntax)
    # YAML would take a directive for a map, and lose the value without an error.
    is_named_template = chart_values_path(path) or without_example_suffix(path) != path
    if syntax != "yaml" or not is_named_template:
        try:
            return parse_text(text, syntax)
        except Unreadable as error:
            if error.code != "syntax-error":
                raise
    texts = renderings(text, _chart_values(tree, path))
    return [document for one in dict.fromkeys(texts) for document in parse_with_holes(one, syntax)]


def _chart_values(tree: Tree, template: str) -> Mapping[str, object]:
    path = chart_values_path(template)
    if path and tree.has_file(path):
        # Without them each value is a hole, which the report shows.
        with suppress(Unreadable):
            documents = parse_documents(path, tree.read(path, MAX_BYTES))
            return next((document for document in documents if isinstance(document, dict)), {})
    return {}
