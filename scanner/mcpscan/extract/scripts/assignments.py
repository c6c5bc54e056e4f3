"""The statements and built-in commands that set a script's variables."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tree_sitter import Node

from mcpscan.extract.scripts.code import Code
from mcpscan.extract.scripts.expansion import ARGUMENTS, Expander
from mcpscan.extract.scripts.variables import Choice, History, Items, Variables, combine
from mcpscan.identity.operands import is_only_hole
from mcpscan.model.text import hole


class Assignments:
    def __init__(self, code: Code, variables: Variables, expander: Expander) -> None:
        self._code, self._variables, self._expander = code, variables, expander
        # For each function that is being called, what its local variables hide.
        self._hidden: list[dict[str, History]] = []
        variables.assign_text(ARGUMENTS, hole("an argument of the script"))

    @contextmanager
    def of_function(self, arguments: Sequence[str] | None) -> Iterator[None]:
        """With None, the arguments are unknown."""
        variables = self._variables
        self._hidden.append({ARGUMENTS: variables.hide(ARGUMENTS)})
        unknown = {"0": hole("an argument of a function")}
        variables.assign(ARGUMENTS, [Choice(unknown if arguments is None else _list(arguments))])
        yield
        for name, history in self._hidden.pop().items():
            variables.restore(name, history)

    def declare(self, node: Node) -> None:
        keyword, *words = (
            self._code.text_of(c) for c in node.children if c.type != "variable_assignment"
        )
        is_reference = any(word.startswith("-") and "n" in word for word in words)
        for child in node.named_children:
            name = self._code.text_of(child.child_by_field_name("name") or child)
            new = self._values(child) if child.type == "variable_assignment" else None
            if new and is_reference:
                new = self._variables.look_up(new[0].value.get("0", ""))
            if self._hidden and keyword != "export" and "-g" not in words:
                self._hidden[-1].setdefault(name, self._variables.hide(name))
            if new:
                self._variables.assign(name, new)

    def assign(self, node: Node) -> None:
        target, value = self._code.text_of(node.child_by_field_name("name")), node.children[-1]
        name, new = target.partition("[")[0], self._values(node)
        appends = any(child.type == "+=" for child in node.children)
        variables = self._variables
        if (appends or target != name) and variables.is_set(name):
            join = _extended if value.type == "array" else _appended if appends else dict.__or__
            # What a branch adds is kept for good, so that options do not multiply the values.
            variables.assign(name, combine(variables.look_up(name), new, join), always=True)
        else:
            variables.assign(name, new)

    def _values(self, node: Node) -> list[Choice[Items]]:
        target, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if value and value.type == "array":
            lists = self._expander.words(c for c in value.named_children if c.type != "comment")
            return [Choice(_array(choice.value), choice.branches) for choice in lists]
        index = target and target.child_by_field_name("index")
        key = self._expander.text(index)[0].value if index else "0"
        return [
            Choice({key: choice.value}, choice.branches) for choice in self._expander.text(value)
        ]

    def read(self, words: Sequence[str], row: str, separator: str | None) -> None:
        names = [word for word in words if word.isidentifier()]
        is_known = row.strip() and not is_only_hole(row.strip())
        fields = row.strip().split(separator or None, len(names) - 1) if is_known else []
        for index, name in enumerate(names):
            known = fields[index] if index < len(fields) else ""
            self._variables.assign_text(name, known if is_known else hole("the script's input"))

    def shift(self, words: Sequence[str]) -> None:
        """Arguments that are unknown stay so."""
        count = int(words[0][:3]) if words and words[0].isdecimal() else 1
        shifted = [
            Choice(items if "0" in items else _list([*items.values()][count:]), branches)
            for items, branches in self._variables.look_up(ARGUMENTS)
        ]
        self._variables.assign(ARGUMENTS, shifted)


def _list(words: Sequence[str], first: int = 1) -> Items:
    return {str(index): word for index, word in enumerate(words, first)}


def _array(words: list[str]) -> Items:
    pairs = [word[1:].partition("]=") for word in words if word.startswith("[") and "]=" in word]
    return {key: value for key, _, value in pairs} or _list(words, 0)


def _extended(old: Items, new: Items) -> Items:
    return _list([*old.values(), *new.values()], 0) if "0" in new else old | new


def _appended(old: Items, new: Items) -> Items:
    return old | {key: old.get(key, "") + text for key, text in new.items()}
