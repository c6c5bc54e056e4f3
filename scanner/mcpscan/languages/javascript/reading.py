"""From a JavaScript, TypeScript, Vue or Svelte file's bytes to its module."""

import re

from tree_sitter import Node

from mcpscan.languages.javascript.statements import JavaScriptLowering
from mcpscan.languages.module import Module
from mcpscan.languages.parsing import Grammar, parse_once
from mcpscan.tree.decoding import to_utf8

_STUMBLES = (
    (rb"export (type) \*", b" "),
    # A module's type: `<typeof import("x")>`, `import("x").Options`.
    (rb"""(?:typeof\s+)?(import\(\s*["'][^"'\n]*["']\s*\))(?=\s*[>,.\[])""", b"_"),
    # The type argument of a tagged template.
    (rb"\w(<[^`();]*>)`", b" "),
)
_JAVASCRIPT, _TYPESCRIPT, _TSX = (
    Grammar(name, "javascript", _STUMBLES) for name in ("javascript", "typescript", "tsx")
)
_GRAMMARS = {**dict.fromkeys(("js", "jsx", "mjs", "cjs"), _JAVASCRIPT), "tsx": _TSX}
_SCRIPT = re.compile(rb"""<script\b(?:"[^"]*"|'[^']*'|[^>])*+>(.*?)(?:</script|\Z)""", re.DOTALL)
_TAKING_APART = ("shorthand_property_identifier_pattern", "pair_pattern")
_ONLY_LINE_ENDS = bytes(c if c == ord("\n") else ord(" ") for c in range(256))


class JavaScriptModule(Module):
    def is_harmless(self, error: Node) -> bool:
        """The grammar takes a bare `&` in JSX text for an error. Such text holds no code."""
        in_text = error.parent is not None and error.parent.type == "jsx_element"
        text = self.source[error.start_byte : error.end_byte]
        return in_text and b"{" not in text and b"<" not in text

    def takes_member(self, word: Node) -> bool:
        """As in `const {client, url: address} = this`."""
        holder = word.parent if word.type == "property_identifier" else word
        return holder is not None and holder.type in _TAKING_APART


def read(path: str, data: bytes) -> Module:
    suffix, source = path.rpartition(".")[2].lower(), to_utf8(data)
    if suffix in ("vue", "svelte"):
        source = _scripts(source)
    module = JavaScriptModule(path, parse_once(source, _GRAMMARS.get(suffix, _TYPESCRIPT)))
    JavaScriptLowering(module)
    return module


def _scripts(component: bytes) -> bytes:
    """With all else blanked, so that lines stay where they are."""
    source = bytearray(component.translate(_ONLY_LINE_ENDS))
    for script in _SCRIPT.finditer(component):
        source[script.start(1) : script.end(1)] = script[1]
    return bytes(source)
