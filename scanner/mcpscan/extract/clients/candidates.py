"""Decides from a file's bytes, and the rules, whether it is worth parsing."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from mcpscan.evaluate.importers import ImportGraph
from mcpscan.languages.module import key_pattern
from mcpscan.rulebook.code_rules import Rule, Rulebook
from mcpscan.tree.sources import words_in

_LITERAL_BYTES = 1000
_MAX_LITERALS = 200
_SMALL_FILE_BYTES = 24 * 1024
_BARREL_BYTES = 4 * 1024
_WORD_BYTE, _WORD_END = re.compile(rb"\w"), re.compile(rb"(?!\w)")
_USED_AFTER = re.compile(rb"\s*[(<{\[]|\s+as\s|:\s*\w+\s*[,}]|\s*\)\s*\(")
_USED_BEFORE = re.compile(rb"(?:extends\s+|new\s+|class [^:]*|[^=]=\s*)[\w.]*\Z")
_PROTOCOL_WORDS = (b"mcp", b"modelcontextprotocol")


def _package_word(package: str, language: str) -> bytes:
    """A part of the package's name that any import of it must spell out."""
    whole = package.rstrip("*")
    if language == "go":
        return "/".join(whole.split("/")[:2]).encode()
    return (whole.partition(".")[0] if language == "python" else whole).encode()


def _names_server(rule: Rule, data: bytes) -> bool:
    """Whether a shape's first key stands somewhere with a command or an address close by."""
    key, value = next(iter(rule.shape.items()))
    selectors = (rule.server or rule.entry).selectors
    fields = ("command", "url", "connector")
    near = _any_key(tuple(s[0] for field in fields for s in selectors.get(field, ()) if s))
    return any(
        count > _MAX_LITERALS
        or near.search(data, max(0, match.start() - _LITERAL_BYTES), match.end() + _LITERAL_BYTES)
        for count, match in enumerate(key_pattern(key, value).finditer(data))
    )


@cache
def _any_key(keys: tuple[str, ...]) -> re.Pattern[bytes]:
    return re.compile(rb"\b(?:%b)[\"']?\s*[:=,}]" % "|".join(map(re.escape, keys)).encode())


def _is_used(word: str, data: bytes) -> bool:
    """Whether the name may be called, extended or renamed, and not only mentioned."""
    wanted, at = word.encode(), -1
    while (at := data.find(wanted, at + 1)) >= 0:
        end = at + len(wanted)
        if not _WORD_END.match(data, end) or (at and _WORD_BYTE.match(data, at - 1)):
            continue
        if _USED_AFTER.match(data, end) or _USED_BEFORE.search(data, max(0, at - 120), at):
            return True
    return False


class Prefilter:
    def __init__(self, rules: Rulebook, imports: ImportGraph) -> None:
        self.rules, self.imports = rules, imports
        self._held: dict[str, list[str]] = {}
        self._libraries: dict[str, list[str]] = {}
        self._words = frozenset(word.encode() for word in rules.by_word)
        needles = {n for rule in rules.rules if rule.connects for n in self._needles(rule)}
        self._needles_lower = (*_PROTOCOL_WORDS, *sorted(needles))

    def _needles(self, rule: Rule) -> Iterable[bytes]:
        """What else to look for, where a use of the rule need not mention the protocol."""
        each = [".".join(selector) for selector in rule.selectors("servers", "each")]
        calls = [".".join(call) for call in rule.calls]
        shape = (
            [" ".join(f"{key} {value}" for key, value in rule.shape.items())] if rule.shape else []
        )
        for spellings in (rule.packages, calls, shape, each):
            lowered = [spelling.lower().encode() for spelling in spellings]
            if lowered and all(any(word in text for word in _PROTOCOL_WORDS) for text in lowered):
                return []
        if rule.shape:
            return [next(iter(rule.shape)).lower().encode()]
        words = [_package_word(package, self.rules.language).lower() for package in rule.packages]
        return [word for word in words if not any(known in word for known in _PROTOCOL_WORDS)]

    def may_matter(self, data: bytes) -> bool:
        lowered = data.lower()
        return any(needle in lowered for needle in self._needles_lower)

    def wanted(self, path: str, kind: Callable[[Rule], bool]) -> Iterator[str]:
        """The names that the file holds of rules of that kind which may apply to it."""
        data = self.imports.sources.searchable(path)
        if path not in self._held:
            self._held[path] = sorted(map(bytes.decode, self._words.intersection(words_in(data))))
        return (
            word
            for word in self._held[path]
            if any(
                kind(r) and self._may_apply(r, word, path, data) for r in self.rules.by_word[word]
            )
        )

    def _may_apply(self, rule: Rule, word: str, path: str, data: bytes) -> bool:
        """A small file is cheap to parse, so it gets the benefit of the doubt."""
        is_small = len(data) < _SMALL_FILE_BYTES
        if rule.shape:
            values = [key_pattern(key, value) for key, value in rule.shape.items()]
            return all(v.search(data) for v in values) and (is_small or _names_server(rule, data))
        if rule.methods and b"." + word.encode() not in data:
            return False
        # A method's object, or a distinctive name, may come through the repository's own modules.
        is_distinctive = "mcp" in word.lower() and len(word) > len("mcp")
        if (rule.methods or is_distinctive) and is_small:
            return True
        if "tool" in rule.data and "call" in word.lower():
            return True
        if is_distinctive and word[0].islower() and b".%b(" % word.encode() in data:
            return True
        roots = self.rules.roots_of(rule)
        return any(self.rules.is_under(name, roots) for name in self._libraries_in(path)) and (
            len(data) < _BARREL_BYTES or path.endswith("__init__.py") or _is_used(word, data)
        )

    def _libraries_in(self, path: str) -> list[str]:
        if path not in self._libraries:
            self._libraries[path] = [
                *filter(self.rules.is_library, self.imports.written_imports(path))
            ]
        return self._libraries[path]
