"""Tries the signs of rules/client_signs.yaml on each file that is not explained."""

import re
from collections.abc import Callable, Container, Iterator
from functools import cache, cached_property

from mcpscan.extract.unresolved.code_text import line_ends, without_comments
from mcpscan.languages.known import language_of
from mcpscan.model.diagnostics import Diagnostic
from mcpscan.rulebook.client_signs import Sign, client_signs
from mcpscan.tree.base import MEGABYTE
from mcpscan.tree.decoding import to_text
from mcpscan.tree.layout import is_test
from mcpscan.tree.sources import NOT_TEXT, SourceBytes

MAX_SEARCHED_BYTES = 4 * MEGABYTE
_DEFINITION = (
    r"\b(?:class|struct|interface|type|object|module|def|fn|fun|func|function|const|let|var|as)"
    r"\s+(?:\([^()\n]{{1,80}}\)\s*)?{0}\b|\b{0}\??\s*[:=](?!:)|\b{0}\([^()]{{0,400}}\)\s*[:{{]"
)


def warnings_for(sources: SourceBytes, explained: Container[str]) -> Iterator[Diagnostic]:
    mentioning: dict[str, bytes] = {}

    @cache
    def is_defined(name: str) -> bool:
        word, definition = name.encode(), re.compile(_DEFINITION.format(name).encode())
        return any(word in data and definition.search(data) for data in mentioning.values())

    for path in filter(_is_searched, sources.tree.paths):
        if sources.ask(path, _has_mention):
            mentioning[path] = sources.searchable(path)
        elif path in sources.unreadable and language_of(path) is None:
            # A suffix such as .m or .conf may also be a binary format's.
            failure = sources.unreadable[path]
            yield from [failure] if failure.message != NOT_TEXT else []
    for path, data in mentioning.items():
        # A config may be what explains the file.
        sources.tree.depends_on(path)
        if path in explained:
            continue
        if len(data) <= MAX_SEARCHED_BYTES:
            yield from _File(path, data, is_defined).warnings()
        elif language_of(path) is None:
            size = f"{MAX_SEARCHED_BYTES // MEGABYTE} MB"
            yield Diagnostic("limit", path, None, f"larger than the source size limit of {size}")


def _has_mention(data: bytes) -> bool:
    return bool(client_signs().mentions.found_in(data))


def _is_searched(path: str) -> bool:
    rules = client_signs()
    is_code = _suffix(path.rpartition("/")[2]) in rules.comment_styles
    return is_code and not is_test(path) and not rules.skipped_files.match(f"/{path}")


def _suffix(name: str) -> str:
    _, dot, suffix = name.rpartition(".")
    return suffix.lower() if dot else name


class _File:
    def __init__(self, path: str, data: bytes, is_defined: Callable[[str], bool]) -> None:
        """`is_defined` tells whether any file that mentions MCP defines a name."""
        self._path, self._is_defined = path, is_defined
        self._suffix = _suffix(path.rpartition("/")[2])
        self._whole = to_text(data)

    @cached_property
    def _written(self) -> str:
        return re.split(client_signs().test_section, self._whole, maxsplit=1)[0]

    def _without_comments(self, *, keep_prose: bool) -> str:
        rules = client_signs()
        return without_comments(
            self._written,
            rules.comment_styles[self._suffix],
            single_quotes=self._suffix not in rules.no_single_quotes,
            keep_prose=keep_prose,
        )

    @cached_property
    def _text(self) -> str:
        return self._without_comments(keep_prose=True)

    @cached_property
    def _code(self) -> str:
        code = self._without_comments(keep_prose=False)
        return re.sub(client_signs().import_line, line_ends, code)

    def warnings(self) -> Iterator[Diagnostic]:
        """At most one."""
        is_read = language_of(self._path) is not None
        # Taking out comments is slow, and most files have no sign even with them in.
        clues = client_signs().clues.found_in(self._whole.encode("utf-8", "replace"))
        for sign in client_signs().signs:
            applies = sign.any_language or not is_read or self._suffix in sign.also_in
            line = self._line_of(sign) if applies and clues.issuperset(sign.clues) else None
            if line:
                why = "could not tell the server" if is_read else "does not read this kind of file"
                message = f"this file {sign.says}, and mcpscan {why}"
                yield Diagnostic("unresolved-client", self._path, line, message)
                return

    def _line_of(self, sign: Sign) -> int | None:
        if sign.suffixes and self._suffix not in sign.suffixes:
            return None
        first, *others = sign.all
        text = self._text if sign.in_text else self._code
        around = self._text if sign.with_imports else text
        matches = re.finditer(first, text)
        found = next((m for m in matches if not (sign.foreign and self._is_defined(m[1]))), None)
        if found is None or not all(re.search(pattern, around) for pattern in others):
            return None
        if any(re.search(pattern, text) for pattern in sign.none):
            return None
        return text.count("\n", 0, found.start()) + 1
