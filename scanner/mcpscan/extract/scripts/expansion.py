"""What the words of a shell script expand to. Nothing is run, and what is unknown is a hole."""

import re
from collections.abc import Callable, Iterable
from operator import add

from tree_sitter import Node

from mcpscan.extract.scripts.budget import Budget
from mcpscan.extract.scripts.code import Code
from mcpscan.extract.scripts.variables import MAX_VALUE, Choice, Items, Variables, combine
from mcpscan.identity.operands import is_only_hole
from mcpscan.model.text import WITHHELD, has_hole, hole, names_credential

ARGUMENTS = "@"
# Parts words in an expansion. No script has one: it cannot be in a shell's source.
_BREAK = "\0"
_PARAMETER = re.compile(r"\$\{?([!#]?)(\w+|[@*#?$!-])")
_ESCAPES = {"n": "\n", "t": "\t", "r": "", "\\": "\\", '"': '"', "'": "'"}
_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution", "arithmetic_expansion")

Texts = list[Choice[str]]


def with_escapes(text: str) -> str:
    """As `echo -e`, `printf` and `$'…'` read them."""
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), text)


def _unescaped(text: str, escapable: str) -> str:
    if "\\" not in text:
        return text
    return re.sub(rf"\\(?:\n|({escapable}))", lambda found: found[1] or "", text)


class Expander:
    def __init__(
        self, code: Code, variables: Variables, budget: Budget, output_of: Callable[[Node], Texts]
    ) -> None:
        self._code, self._variables = code, variables
        self._budget, self._output_of = budget, output_of

    def words(self, nodes: Iterable[Node]) -> list[Choice[list[str]]]:
        choices: list[Choice[list[str]]] = [Choice([])]
        for node in nodes:
            expanded = self._expand(node, False)
            split = [Choice(self._split(c.value, node), c.branches) for c in expanded]
            choices = combine(choices, split, add)
            self._budget.spend(sum(len(choice.value) for choice in choices))
        return choices

    def text(self, node: Node | None) -> Texts:
        """As one word, as in an assignment."""
        choices = self._expand(node, True) if node else [Choice("")]
        return [Choice(choice.value.replace(_BREAK, " "), choice.branches) for choice in choices]

    def here_document(self, body: Node) -> Texts:
        choices = self._interpolated(body, 0, len(self._code.bytes_of(body)), r"[$`\\]")
        return [Choice(choice.value.replace(_BREAK, " "), choice.branches) for choice in choices]

    def _split(self, text: str, node: Node) -> list[str]:
        """`""` is a word, but an empty variable or array is none."""
        words = [word for word in text.split(_BREAK) if word]
        return words or [""] * (
            node.type.endswith("string") and "@" not in self._code.text_of(node)
        )

    def _expand(self, node: Node, quoted: bool) -> Texts:
        kind, text = node.type, self._code.text_of(node)
        if kind == "raw_string":
            return [Choice(text[1:-1])]
        if kind == "ansi_c_string":
            return [Choice(with_escapes(text[2:-1]))]
        if kind == "string":
            start = self._code.bytes_of(node).find(b'"') + 1
            return self._interpolated(node, start, len(self._code.bytes_of(node)) - 1, r'[$`"\\]')
        if kind in ("concatenation", "command_name", "translated_string"):
            return self._joined(self._expand(child, quoted) for child in node.children)
        if kind not in (*_EXPANSIONS, "process_substitution"):
            return [Choice(_unescaped(text, "."))]
        if kind == "arithmetic_expansion":
            return [Choice(hole("a sum"))]
        choices = self._output_of(node) if "substitution" in kind else self._parameter(node)
        if quoted or kind == "process_substitution":
            return choices
        return [Choice(re.sub(r"\s+", _BREAK, c.value), c.branches) for c in choices]

    def _joined(self, parts: Iterable[Texts]) -> Texts:
        choices = [Choice("")]
        for part in parts:
            choices = combine(choices, part, _concatenated)
            self._budget.spend(sum(len(choice.value) for choice in choices))
        return choices

    def _interpolated(self, node: Node, start: int, end: int, escapable: str) -> Texts:
        source = self._code.bytes_of(node)
        parts = []
        for child in node.named_children:
            if child.type in _EXPANSIONS:
                # The grammar counts the white space before a `$` as part of it.
                written = self._code.bytes_of(child)
                at = child.start_byte - node.start_byte + len(written) - len(written.lstrip())
                between = source[start:at].decode("utf-8", "replace")
                parts += [[Choice(_unescaped(between, escapable))], self._expand(child, True)]
                start = child.end_byte - node.start_byte
        rest = source[start:end].decode("utf-8", "replace")
        return self._joined([*parts, [Choice(_unescaped(rest, escapable))]])

    def _parameter(self, node: Node) -> Texts:
        parts = _PARAMETER.search(self._code.text_of(node))
        if parts is None or parts[1] == "#" or parts[2] in ("#", "?", "$", "!", "-", "0"):
            return [Choice(hole("a value of the shell's"))]
        # `${NAME[KEY] OPERATOR OPERAND}`
        children = node.children[2 + len(parts[1]) : -1] if node.type == "expansion" else []
        subscript = next((child for child in node.children if child.type == "subscript"), None)
        values = self._values(parts[2], subscript, wants_keys=parts[1] == "!")
        if not children:
            return values
        operator = self._code.text_of(children[0])
        if operator in (":-", "-", ":=", "="):
            return self._or_default(parts[2], values, children[1:], "=" in operator)
        if operator in (":+", "+"):
            return self._joined(self._expand(child, True) for child in children[1:])
        if operator in (":?", "?"):
            return values
        operand = "".join(map(self._code.text_of, children[1:])).strip("\"'")
        return [Choice(_edited(c.value, operator, operand), c.branches) for c in values]

    def _values(self, name: str, subscript: Node | None, *, wants_keys: bool) -> Texts:
        if name.isdigit() or name in ("@", "*"):
            name, keys = ARGUMENTS, [Choice(name)]
        else:
            keys = self.text(subscript.child_by_field_name("index")) if subscript else [Choice("0")]
        if wants_keys and subscript is None:
            return [Choice(hole("a variable that is chosen by name"))]
        stored = self._variables.look_up(name)
        return combine(keys, stored, lambda k, items: _item(items, k, wants_keys))

    def _or_default(self, name: str, values: Texts, operand: list[Node], assigns: bool) -> Texts:
        known = [choice for choice in values if choice.value and not is_only_hole(choice.value)]
        if known:
            return known
        defaults = self._joined(self._expand(child, True) for child in operand)
        if names_credential(name):
            defaults = [
                Choice(WITHHELD) if c.value and not has_hole(c.value) else c for c in defaults
            ]
        if assigns:
            self._variables.assign(name, (Choice({"0": c.value}, c.branches) for c in defaults))
        return [choice for choice in defaults if choice.value] or values


def _concatenated(first: str, second: str) -> str:
    if len(first) + len(second) > MAX_VALUE:
        return hole(f"a value over the limit of {MAX_VALUE} characters")
    return first + second


def _item(items: Items, key: str, wants_keys: bool) -> str:
    is_unknown = list(items) == ["0"] and is_only_hole(items["0"])
    if is_unknown:
        return items["0"]
    if key in ("@", "*"):
        return (_BREAK if key == "@" else " ").join(items if wants_keys else items.values())
    return key if has_hole(key) else items.get(key, "")


def _edited(value: str, operator: str, operand: str) -> str:
    """The edits that scripts use to take a row apart or to trim a URL."""
    if is_only_hole(value):
        return value
    if operator == ":" and _BREAK in value and operand.isdigit():
        return _BREAK.join(value.split(_BREAK)[max(int(operand[:9]) - 1, 0) :])
    mark = operand.strip("*").replace("\\", "")
    if operator[:1] not in ("#", "%") or not mark or re.search(r"[*?\[$]", mark):
        return hole("a value that the script edits")
    if "*" not in operand:
        return value.removeprefix(mark) if operator[0] == "#" else value.removesuffix(mark)
    if mark not in value:
        return value
    before, _, after = value.partition(mark) if operator in ("#", "%%") else value.rpartition(mark)
    return after if operator[0] == "#" else before
