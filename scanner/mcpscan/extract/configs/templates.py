"""Turns a Helm or Jinja template into text with holes, which can be parsed."""

import json
from collections.abc import Iterator, Mapping

from mcpscan.documents.limits import MAX_DEPTH, too_deep
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.text import WITHHELD, hole, literal, names_credential

MAX_BRANCHES = 16

# `${{ … }}` is GitHub's, and is read as a variable.
_OPENER = lazy_pattern(r"\{(?:(?<!\$\{)\{|%)")
_OPENS = lazy_pattern(r"(?:if|range|with|define|block|for|macro|raw)\b")
_BRANCHES = lazy_pattern(r"(?:else|elif)\b")
_CLOSES = lazy_pattern(r"end\w*+\Z")
_IS_SILENT = lazy_pattern(r"/\*|set\b|\$\w*+\s*+:?=")
_VALUE = lazy_pattern(r"\.Values\.([\w.]++)")
_DEFAULT = lazy_pattern(r"""\bdefault[ (]\s*+(?:"([^"\\]*+)"|'([^'\\]*+)'|(\d++))""")
# What may stand beside a value and its default without changing the text.
_HARMLESS = lazy_pattern(r"\b(?:s?quote|toString|trim|int|toJson|toYaml|n?indent \d++)\b|[\s|()$]")
_JINJA_NAME = lazy_pattern(r"[\w.]++(?=\s*+\|\s*+default\()")
# The name of a template or of a value. A literal is passed over, as it may be a secret.
_NAME = lazy_pattern(
    r"""(?:include|template) "([\w.-]++)"|"[^"]*+"?|'[^']*+'?|`[^`]*+`?|\b([A-Za-z_][\w.]*+)"""
)
_MAX_VALUE = 2048
# `key: {{ include … }}` before more of that key's lines.
_HOLE_BEFORE_BLOCK = lazy_pattern(
    "(?m)^(( *+)[\\w.-]++:) ++\ufdd0[0-9a-f]*+\ufdd1 *+$(?=\n++\\2(?: +\\S|- ))"
)
# A loop puts a comma before each item but the first.
_LEADING_COMMA = lazy_pattern(r"\[ *+,")


def is_template(text: str) -> bool:
    return _OPENER.search(text) is not None


def renderings(text: str, values: Mapping[str, object]) -> list[str]:
    """One text for each branch of the longest conditional. Lines keep their numbers.

    `values` are the chart's defaults. Raises Unreadable past a limit.
    """
    parts = _parts(literal(text))
    counts = _branch_counts(parts)
    most = max(counts.values(), default=1)
    if most > MAX_BRANCHES:
        raise Unreadable(
            "limit", f"a conditional has more than the limit of {MAX_BRANCHES} branches"
        )
    texts = ("".join(_rendered(parts, counts, chosen, values)) for chosen in range(most))
    return [_LEADING_COMMA.sub("[", _HOLE_BEFORE_BLOCK.sub(r"\1", one)) for one in texts]


def _parts(text: str) -> list[str]:
    """Text and directives take turns. An opener that is never closed is text."""
    closers = {"{{": "}}", "{%": "%}"}
    last = {opener: text.rfind(closer) for opener, closer in closers.items()}
    parts, start = [], 0
    for opener in _OPENER.finditer(text):
        if opener.start() >= start and opener.end() <= last[opener[0]]:
            end = text.index(closers[opener[0]], opener.end())
            parts += [text[start : opener.start()], text[opener.end() : end].strip("-+")]
            start = end + 2
    return [*parts, text[start:]]


def _branch_counts(parts: list[str]) -> dict[int, int]:
    """By the index of each directive that opens a block."""
    counts: dict[int, int] = {}
    opened: list[int] = []
    for index in range(1, len(parts), 2):
        directive = parts[index].strip()
        if _OPENS.match(directive):
            opened.append(index)
            counts[index] = 1
            if len(opened) > MAX_DEPTH:
                raise too_deep(None)
        elif _BRANCHES.match(directive) and opened:
            counts[opened[-1]] += 1
        elif _CLOSES.match(directive):
            del opened[-1:]
    return counts


def _rendered(
    parts: list[str], counts: dict[int, int], chosen: int, values: Mapping[str, object]
) -> Iterator[str]:
    # For each open block, how many branches away the chosen one is.
    distances: list[int] = []
    for index, part in enumerate(parts):
        directive, text = part.strip(), ""
        if index % 2 == 0:
            text = "" if any(distances) else part
        elif index in counts:
            # A named template is written where it is included, and not where it is defined.
            is_named = directive.startswith(("define", "macro"))
            distances.append(-1 if is_named else min(chosen, counts[index] - 1))
        elif _BRANCHES.match(directive) and distances:
            distances[-1] -= 1
        elif _CLOSES.match(directive):
            del distances[-1:]
        elif not any(distances) and not _IS_SILENT.match(directive):
            text = _value_of(directive, values)
        yield text + "\n" * (part.count("\n") - text.count("\n"))


def _value_of(directive: str, values: Mapping[str, object]) -> str:
    if len(directive) > _MAX_VALUE:
        return hole("template value")
    # Two directives that read the same names give the same hole, so a reference finds its resource.
    names = [name for groups in _NAME.findall(directive) for name in groups if name]
    unknown = hole(" ".join(["template value", *names]))
    named, default = _VALUE.search(directive), _DEFAULT.search(directive)
    rest = _VALUE.sub("", _DEFAULT.sub("", _JINJA_NAME.sub("", directive)), count=1)
    if _HARMLESS.sub("", rest):
        return unknown
    value: object = values if named else None
    for key in named[1].split(".") if named else ():
        value = value.get(key) if isinstance(value, Mapping) else None
    if value in (None, "") and default:
        value = default[1] or default[2] or default[3]
    if value in (None, "") or isinstance(value, Mapping):
        return unknown
    is_plain = isinstance(value, str) and "quote" not in directive
    text = str(value) if is_plain else json.dumps(value, ensure_ascii=False)
    if len(text) > _MAX_VALUE or "\n" in text or "{{" in text:
        return unknown
    return (
        WITHHELD if names_credential(named[1] if named else directive.partition("|")[0]) else text
    )
