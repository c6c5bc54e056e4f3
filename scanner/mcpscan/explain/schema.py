"""The JSON Schema that a provider's structured output is held to.

Hosted providers take only a part of JSON Schema: they refuse some bounds, and want each field
required and no others.
"""

from typing import Any, Literal, get_args, get_origin

from mcpscan.model.explanations import AskedLength, Explanation
from mcpscan.model.publishing import parts_of, published_fields, unwrapped

_MAX_ITEMS = 5


def reply_schema(*, bounded: bool) -> dict[str, Any]:
    return _schema(Explanation, bounded)


def _schema(hint: Any, bounded: bool) -> dict[str, Any]:
    inner, notes = unwrapped(hint)
    if inner is str:
        (length,) = (note.most for note in notes if isinstance(note, AskedLength))
        return {"type": "string", **({"minLength": 1, "maxLength": length} if bounded else {})}
    if get_origin(inner) is Literal:
        return {"type": "string", "enum": list(get_args(inner))}
    if parts := parts_of(inner):
        item = _schema(parts[0], bounded)
        if get_origin(inner) is tuple:
            return {"type": "array", "items": item, **({"maxItems": _MAX_ITEMS} if bounded else {})}
        return {"anyOf": [item, {"type": "null"}]}
    # A model has no say in the metadata.
    fields = [field for field in published_fields(inner) if field.key != "metadata"]
    return {
        "type": "object",
        "properties": {field.key: _schema(field.hint, bounded) for field in fields},
        "required": [field.key for field in fields],
        "additionalProperties": False,
    }
