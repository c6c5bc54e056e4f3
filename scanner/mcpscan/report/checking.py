"""Typed reading of JSON from outside. An error names the field and never quotes its value."""

from collections.abc import Callable, Collection
from typing import Any, NoReturn, TypeVar

from mcpscan.model.errors import McpscanError

_T = TypeVar("_T")
_MISSING: Any = object()
_MAX_TEXT = 10_000
_MAX_INTEGER = 2**31 - 1


class Value:
    """A JSON value that knows where in the document it is."""

    __slots__ = ("_data", "_where")

    def __init__(self, data: object, where: str = "") -> None:
        self._data, self._where = data, where

    def fail(self, problem: str) -> NoReturn:
        raise McpscanError(f"not a valid report: {self._where or 'the document'} {problem}")

    def __getitem__(self, key: str) -> "Value":
        found = self.get(key, _MISSING)
        if found._data is _MISSING:
            found.fail("is missing")
        return found

    def get(self, key: str, default: object = None) -> "Value":
        where = f"{self._where}.{key}" if self._where else key
        return Value(self._object().get(key, default), where)

    def optional(self, read: Callable[["Value"], _T]) -> _T | None:
        return None if self._data is None else read(self)

    def each(self, read: Callable[["Value"], _T]) -> tuple[_T, ...]:
        if not isinstance(self._data, list):
            self.fail("must be a list")
        return tuple(read(Value(item, f"{self._where}[{n}]")) for n, item in enumerate(self._data))

    def counts(self) -> tuple[tuple[str, int], ...]:
        return tuple(
            (Value(key, self._where).text(), Value(item, f"{self._where}.*").integer())
            for key, item in self._object().items()
        )

    def names(self) -> tuple[str, ...]:
        return tuple(Value(key, self._where).text() for key in self._object())

    def text_or_flag(self) -> str | bool:
        return self._data if isinstance(self._data, bool) else self.text()

    def text(self) -> str:
        if not isinstance(self._data, str):
            self.fail("must be a string")
        if len(self._data) > _MAX_TEXT:
            self.fail(f"is longer than {_MAX_TEXT:,} characters")
        return self._data

    def optional_text(self) -> str | None:
        return self.optional(Value.text)

    def texts(self) -> tuple[str, ...]:
        return self.each(Value.text)

    def path(self) -> str:
        path = self.text()
        if path.startswith("/") or ".." in path.split("/"):
            self.fail("must be a path inside the scanned folder")
        return path

    def one_of(self, choices: Collection[Any]) -> Any:
        if self.text() not in choices:
            self.fail(f"must be one of {', '.join(choices)}")
        return self._data

    def among(self, ids: Collection[str], what: str) -> str:
        if self.text() not in ids:
            self.fail(f"is not the id of {what} in the report")
        return self.text()

    def flag(self) -> bool:
        if not isinstance(self._data, bool):
            self.fail("must be true or false")
        return self._data

    def integer(self) -> int:
        if type(self._data) is not int or not 0 <= self._data <= _MAX_INTEGER:
            self.fail(f"must be a whole number from 0 to {_MAX_INTEGER:,}")
        return self._data

    def confidence(self) -> float:
        number = self._data
        if (
            isinstance(number, bool)
            or not isinstance(number, int | float)
            or not 0 <= number <= 100
        ):
            self.fail("must be a number from 0 to 100")
        return float(number)

    def _object(self) -> dict[object, object]:
        if not isinstance(self._data, dict):
            self.fail("must be an object")
        return self._data
