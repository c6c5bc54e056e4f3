"""What a value holds of a tool's arguments, and where.

Text is a template: its literal parts, with a mark for each part that is not one. That is enough to
tell `https://{argument}/` from `{base}/{argument}`, and `[argument]` from `["git", argument]`.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

OTHER, ARGUMENT, TOOL_NAME = "\0", "\1", "\2"
# A file, or the path of one, that an argument's text was written to.
WRITTEN = "\3"
# Stands for the program that runs the code itself, such as `sys.executable`.
INTERPRETER = "<interpreter>"
_MARKS = re.compile("[\0-\3]")
_UNKNOWN_RUN = re.compile("\0+")
_PLACEHOLDER = re.compile(r"%[svq]|\{\w*\}")
# A larger value is simplified. It keeps every mark, and loses only where they stand.
_MAX_TEXT, _MAX_ITEMS, _MAX_DEPTH = 200, 24, 4


@dataclass(frozen=True, slots=True)
class Items:
    items: tuple[Content, ...]
    text: str = field(compare=False)
    depth: int = field(compare=False)
    # Whether they are the several results of one call.
    are_results: bool = False


@dataclass(frozen=True, slots=True)
class Fields:
    fields: tuple[tuple[str, Content], ...]
    # What any other field holds.
    rest: Content
    text: str = field(compare=False)
    depth: int = field(compare=False)


Content: TypeAlias = "str | Items | Fields"


def literal(text: str) -> str:
    return _MARKS.sub("", text[:_MAX_TEXT])


def text_of(content: Content) -> str:
    return content if isinstance(content, str) else content.text


def is_marked(content: Content) -> bool:
    text = content if isinstance(content, str) else content.text
    return ARGUMENT in text or TOOL_NAME in text or WRITTEN in text


def holds_tool_name(content: Content) -> bool:
    return TOOL_NAME in text_of(content)


def concatenated(parts: Iterable[Content]) -> str:
    text = "".join(map(text_of, parts))
    head, mark, tail = text.partition(ARGUMENT)
    if tail and " " not in head:
        # What follows cannot change whether the argument steers, and a function that is given
        # equal texts is walked once. Only in a command line do the later words count.
        text = head + mark + "".join(m for m in (TOOL_NAME, WRITTEN) if m in tail)
    text = _UNKNOWN_RUN.sub(OTHER, text) if OTHER * 2 in text else text
    if len(text) <= _MAX_TEXT:
        return text
    return text[:_MAX_TEXT] + "".join(m for m in (OTHER, ARGUMENT, TOOL_NAME, WRITTEN) if m in text)


def formatted(template: Content, values: Sequence[Content]) -> str:
    """Fills the template's placeholders. The values that are left over follow it."""
    remaining = iter(values)
    filled = _PLACEHOLDER.sub(lambda _: text_of(next(remaining, OTHER)), text_of(template))
    return concatenated([filled, *remaining])


def items_of(parts: Sequence[Content], are_results: bool = False) -> Content:
    if len(parts) > _MAX_ITEMS:
        parts = [*parts[: _MAX_ITEMS - 1], concatenated(parts[_MAX_ITEMS - 1 :])]
    depth, text = _depth_over(parts), concatenated(parts)
    return Items(tuple(parts), text, depth, are_results) if depth <= _MAX_DEPTH else text


def fields_of(fields: Mapping[str, Content], rest: Content = OTHER) -> Content:
    parts = [*fields.values(), rest]
    marked = list(filter(is_marked, parts))
    depth, text = _depth_over(parts), concatenated(marked) if marked else OTHER
    return Fields(tuple(fields.items()), rest, text, depth) if depth <= _MAX_DEPTH else text


def _depth_over(parts: Iterable[Content]) -> int:
    depths = [part.depth for part in parts if not isinstance(part, str)]
    return 1 + max(depths) if depths else 1


def spread(content: Content) -> Sequence[Content]:
    return content.items if isinstance(content, Items) else [content]


def member(content: Content, key: object) -> Content:
    """A field or an item. With a key of None, any of them."""
    if isinstance(content, Items):
        if isinstance(key, int) and 0 <= key < len(content.items):
            return content.items[key]
        return OTHER if isinstance(key, str) else either(content.items)
    if isinstance(content, Fields):
        if key is None:
            return either([*(value for _, value in content.fields), content.rest])
        return next((value for name, value in content.fields if name == key), content.rest)
    return content if is_marked(content) else OTHER


def lacks(content: Content, key: str) -> bool:
    """Whether an object holds an argument, but not in a field of that name."""
    return (
        isinstance(content, Fields)
        and content.rest == OTHER
        and is_marked(content)
        and all(name != key for name, _ in content.fields)
    )


def with_member(content: Content, path: Sequence[object], value: Content) -> Content:
    """After `content.a.b = value`, which may not run, so that the old value counts too."""
    if not path:
        return either([value, content])
    if isinstance(content, Items):
        return items_of([*content.items, value])
    fields = dict(content.fields) if isinstance(content, Fields) else {}
    rest = content.rest if isinstance(content, Fields) else content
    if not isinstance(path[0], str):
        return fields_of(fields, either([rest, value]))
    fields[path[0]] = with_member(member(content, path[0]), path[1:], value)
    return fields_of(fields, rest)


def either(options: Iterable[Content]) -> Content:
    """One content for several: the one that an argument has the most say in."""
    options = list(options)
    if len(options) < 2:
        return options[0] if options else OTHER
    maps = [option for option in options if isinstance(option, Fields)]
    if len(maps) < 2:
        return min(options, key=_rank)
    keys = dict.fromkeys(key for found in maps for key, _ in found.fields)
    fields = {key: either(member(option, key) for option in options) for key in keys}
    return fields_of(fields, either(o.rest if isinstance(o, Fields) else o for o in options))


def _rank(content: Content) -> tuple[int, int]:
    text = text_of(content)
    if ARGUMENT in text:
        return 0, text.index(ARGUMENT)
    return (1 if is_marked(text) else 3 if content in (OTHER, "") else 2), 0
