"""Reads a shell script for the commands that it runs and the files that it writes.

Every branch is followed, and each function with the arguments that it is called with.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node

from mcpscan.extract.scripts import programs
from mcpscan.extract.scripts.expansion import ARGUMENTS, Expander, Texts, text_of
from mcpscan.extract.scripts.variables import Choice, Items, Variables
from mcpscan.identity.operands import is_only_hole
from mcpscan.languages.parsing import parse
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.text import hole

MAX_STEPS = 200_000
MAX_DEPTH = 100
_BRANCHING = {"if_statement": ("elif_clause", "else_clause"), "case_statement": ("case_item",)}


class Printed(NamedTuple):
    """What one command prints, in each of the forms that it may take."""

    forms: Texts
    line: int


Output = list[Printed]


class Command(NamedTuple):
    words: list[str]
    line: int
    # Its input, where that is known.
    given: str
    # It is in a function that this script never calls.
    is_uncalled: bool


class _Function(NamedTuple):
    body: Node
    first_line: int | None


class Shell:
    def __init__(self, sourced: Callable[[str], str | None] = lambda _: None) -> None:
        """`sourced` gives the text of a file that the script reads with `source`."""
        self.variables = Variables()
        self.commands: list[Command] = []
        # Each file's path, with what it is given. A path that is written anew occurs again.
        self.files: list[tuple[str, Output]] = []
        # The text and line of each part that the grammar could not parse.
        self.unparsed: list[tuple[str, int]] = []
        self._sourced = sourced
        self._expander = Expander(self.variables, self._substituted)
        self._functions: dict[str, _Function] = {}
        self._calls: dict[tuple[str, ...], Output] = {}
        self._locals: list[dict[str, list[list[Choice[Items]]] | None]] = []
        # Where the script being read starts. None for text with no lines of its own in the file.
        self._first_line: int | None = 1
        # The line of the call or `source` that the present command is reported at, if any.
        self._caller: int | None = None
        self._steps = self._depth = 0
        self._is_uncalled = False
        self.variables.assign(ARGUMENTS, [Choice({"0": hole("an argument of the script")})])

    def read(self, script: str, first_line: int | None = 1) -> Output:
        """Raises Unreadable past a limit."""
        root = parse(script.replace("\0", "").encode("utf-8", "replace") + b"\n", "bash").root_node
        outer, self._first_line = self._first_line, first_line
        output = self._run(root, [])
        self._first_line = outer
        return output

    def read_uncalled_functions(self) -> None:
        """Another script may call them."""
        self._is_uncalled = True
        for name, function in list(self._functions.items()):
            if function.first_line is not None and all(call[0] != name for call in self._calls):
                self._call([name, hole("an argument of a function")], 0, [])

    def _line(self, node: Node) -> int:
        return self._caller or (self._first_line or 1) + node.start_point.row

    def _run(self, node: Node, given: Output) -> Output:
        self._steps += 1
        self._depth += 1
        if self._steps > MAX_STEPS or self._depth > MAX_DEPTH:
            message = f"a script over the limit of {MAX_STEPS} steps or {MAX_DEPTH} levels"
            raise Unreadable("limit", message, self._line(node))
        output = self._statement(node, given)
        self._depth -= 1
        return output

    def _statement(self, node: Node, given: Output) -> Output:
        kind = node.type
        if node.is_error:
            self.unparsed.append((text_of(node), self._line(node)))
        if kind == "command":
            return self._command(node, given)
        if kind == "redirected_statement":
            return self._redirected(node.child_by_field_name("body"), node, given)
        if kind == "pipeline":
            for child in node.named_children:
                given = given if child.type == "comment" else self._run(child, given)
            return given
        if kind in _BRANCHING or kind == "list":
            return self._branching(node, given)
        if kind == "for_statement":
            return self._for(node)
        if kind == "while_statement":
            return self._while(node, given)
        if kind == "variable_assignment":
            self._assign(node)
        elif kind == "declaration_command":
            self._declare(node)
        elif kind == "function_definition":
            if body := node.child_by_field_name("body"):
                name = text_of(node.child_by_field_name("name"))
                self._functions[name] = _Function(body, self._first_line)
        else:
            return [printed for child in node.named_children for printed in self._run(child, given)]
        return []

    @contextmanager
    def _branch(self, statement: Node, number: int) -> Iterator[None]:
        outer = self.variables.branches
        taken = {**dict(outer), statement.start_byte + (statement.end_byte << 32): number}
        self.variables.branches = frozenset(taken.items())
        yield
        self.variables.branches = outer

    def _branching(self, node: Node, given: Output) -> Output:
        output: Output = []
        arms = _BRANCHING.get(node.type, ())
        for index, child in enumerate(node.named_children):
            if index == 0 and node.type == "list":
                output += self._run(child, given)
                continue
            with self._branch(node, index if child.type in arms else 0):
                output += self._run(child, given)
        return _without_unknown(output)

    def _for(self, node: Node) -> Output:
        name, body = text_of(node.child_by_field_name("variable")), node.named_children[-1]
        values = node.children_by_field_name("value")
        output: Output = []
        for choice in self._expander.words(values) if values else self._argument_lists():
            for word in choice.value:
                self.variables.assign_text(name, word)
                output += self._run(body, [])
        return output

    def _argument_lists(self) -> list[Choice[list[str]]]:
        stored = self.variables.look_up(ARGUMENTS)
        return [Choice(list(choice.value.values()), choice.branches) for choice in stored]

    def _while(self, node: Node, given: Output) -> Output:
        """`while read` goes round once for each line that it is known to get."""
        rows = [row for row in joined(given)[0].splitlines() if row.strip()]
        output: Output = []
        for row in rows or [""]:
            line = [Printed([Choice(row)], self._line(node))]
            with self._branch(node, 0):
                output += [p for child in node.named_children for p in self._run(child, line)]
        return _without_unknown(output)

    def _declare(self, node: Node) -> None:
        is_local = self._locals and text_of(node.children[0]) != "export"
        for child in node.named_children:
            if child.type == "variable_assignment":
                self._assign(child, is_local=bool(is_local))

    def _assign(self, node: Node, *, is_local: bool = False) -> None:
        target, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        name = text_of(target).partition("[")[0]
        variables, appends = self.variables, any(child.type == "+=" for child in node.children)
        if value and value.type == "array":
            lists = self._expander.words(c for c in value.named_children if c.type != "comment")
            new = [Choice(_array(choice.value), choice.branches) for choice in lists]
        else:
            index = target and target.child_by_field_name("index")
            key = self._expander.text(index)[0].value if index else "0"
            new = [Choice({key: c.value}, c.branches) for c in self._expander.text(value)]
        if (appends or text_of(target) != name) and variables.is_set(name):
            is_array = value is not None and value.type == "array"
            join = _extended if is_array else _appended if appends else dict.__or__
            new = variables.combine(variables.look_up(name), new, join)
            # What a branch adds is kept, so that options do not multiply the values.
            outer, variables.branches = variables.branches, frozenset()
            variables.assign(name, new)
            variables.branches = outer
            return
        if is_local and name not in self._locals[-1]:
            self._locals[-1][name] = variables.saved(name)
        variables.assign(name, new)

    def _substituted(self, node: Node) -> Texts:
        output = [printed for child in node.named_children for printed in self._run(child, [])]
        forms = output[0].forms if len(output) == 1 else map(Choice, joined(output))
        return [Choice(c.value.rstrip("\n") or programs.UNKNOWN_OUTPUT, c.branches) for c in forms]

    def _redirected(self, body: Node | None, node: Node, given: Output) -> Output:
        if body and body.type == "list":
            # The grammar gives the whole list the redirection of its last command.
            *before, last = body.named_children
            output = [printed for child in before for printed in self._run(child, given)]
            return _without_unknown(output + self._redirected(last, node, given))
        redirects = [child for child in node.named_children if child.type.endswith("_redirect")]
        following: list[Node] = []
        for redirect in redirects:
            if redirect.type == "heredoc_redirect":
                # The rest of the line is a part of the redirection.
                rest = [c for c in redirect.named_children if not c.type.startswith("heredoc")]
                redirects += [child for child in rest if child.type == "file_redirect"]
                following += [child for child in rest if child.type != "file_redirect"]
            given = self._input(redirect) or given
        # So are the words after a file's name.
        words = [w for r in redirects for w in r.children_by_field_name("destination")[1:]]
        words += [w for r in redirects for w in r.children_by_field_name("argument")]
        if body and body.type == "command":
            output = self._command(body, given, words)
        else:
            output = self._run(body, given) if body else []
        for redirect in redirects:
            output = self._after_redirect(redirect, output)
        for child in following:
            output = self._run(child, output) if child not in words else output
        return output

    def _input(self, redirect: Node) -> Output:
        if redirect.type == "herestring_redirect":
            return [Printed(self._expander.text(redirect.children[-1]), self._line(redirect))]
        parts = {child.type: child for child in redirect.children}
        body = parts.get("heredoc_body")
        if body is None:
            return []
        is_quoted = not text_of(parts.get("heredoc_start")).replace("-", "_").isidentifier()
        forms = [Choice(text_of(body))] if is_quoted else self._expander.here_document(body)
        # The grammar leaves the first line's indentation out of the body.
        indent = "" if "<<-" in parts else " " * body.start_point.column
        texts = [(indent + c.value, c.branches) for c in forms]
        if "<<-" in parts:
            texts = [("\n".join(r.lstrip("\t") for r in t.split("\n")), b) for t, b in texts]
        return [Printed([Choice(*text) for text in texts], self._line(body))]

    def _after_redirect(self, redirect: Node, output: Output) -> Output:
        """What is still printed."""
        operator = next((child.type for child in redirect.children if not child.is_named), "")
        descriptor = text_of(redirect.child_by_field_name("descriptor"))
        if redirect.type != "file_redirect" or ">" not in operator or descriptor not in ("", "1"):
            return output
        if not operator.endswith("&"):
            path = self._expander.text(redirect.child_by_field_name("destination"))[0].value
            self._write(path, output, appends=operator.endswith(">>"))
        return []

    def _write(self, path: str, output: Output, *, appends: bool) -> None:
        earlier = self.written_to(path) if appends else None
        if earlier is not None:
            earlier += output
        elif not path.startswith("/dev/"):
            self.files.append((path, list(output)))

    def written_to(self, path: str) -> Output | None:
        return next((output for name, output in reversed(self.files) if name == path), None)

    def _command(self, node: Node, given: Output, more_words: Sequence[Node] = ()) -> Output:
        name, separator = node.child_by_field_name("name"), None
        for child in node.named_children:
            if child.type == "herestring_redirect":
                given = self._input(child)
            elif child.type == "variable_assignment" and text_of(child).startswith("IFS="):
                separator = self._expander.text(child.child_by_field_name("value"))[0].value
        nodes = [*([name] if name else []), *node.children_by_field_name("argument"), *more_words]
        line, forms = self._line(node), []
        for words, branches in self._expander.words(nodes):
            if words[:1] == ["read"]:
                self._read_row(words[1:], joined(given)[0], separator)
            elif words:
                output = self.execute(words, line, given)
                if len(output) > 1:
                    return output
                forms += [Choice(c.value, c.branches | branches) for p in output for c in p.forms]
                line = output[0].line if output else line
        return [Printed(forms, line)] if forms else []

    def _read_row(self, words: list[str], row: str, separator: str | None) -> None:
        names = [word for word in words if word.isidentifier()]
        is_known = row.strip() and not is_only_hole(row.strip())
        fields = row.strip().split(separator or None, len(names) - 1) if is_known else []
        for index, name in enumerate(names):
            known = fields[index] if index < len(fields) else ""
            self.variables.assign_text(name, known if is_known else hole("the script's input"))

    def execute(self, words: list[str], line: int, given: Output) -> Output:
        words = programs.without_sudo(words)
        if words[0] in self._functions:
            return self._call(words, line, given)
        if words[0] == "shift":
            count = int(words[1][:3]) if words[1:] and words[1].isdecimal() else 1
            stored = self.variables.look_up(ARGUMENTS)
            self.variables.assign(ARGUMENTS, (_shifted(choice, count) for choice in stored))
            return []
        if words[0] in ("source", ".") and len(words) > 1:
            return self._read_at(line, self._sourced(words[1]) or "")
        texts = joined(given)
        script = programs.script_run_by(words, texts[0])
        if script is not None:
            start = given[0].line if given and script == texts[0] else line
            return self._read_at(line, script) if self._caller else self.read(script, start)
        self.commands.append(Command(words, line, texts[0], self._is_uncalled))
        printed = [programs.output_of(words, text) for text in texts]
        output = given if given and printed == texts else [Printed([*map(Choice, printed)], line)]
        for path in programs.files_written_by(words):
            self._write(path, output, appends="-a" in words or "--append" in words)
        return output

    def _read_at(self, line: int, script: str) -> Output:
        outer, self._caller = self._caller, line
        output = self.read(script, None)
        self._caller = outer
        return output

    def _call(self, words: list[str], line: int, given: Output) -> Output:
        function = self._functions[words[0]]
        # A function that only prints or logs is called often, and needs reading only once.
        is_about_servers = b"mcp" in (function.body.text or b"").lower()
        key = (*words, *joined(given), str(line) if is_about_servers else "")
        if key in self._calls and not (is_about_servers and self._calls[key] is not _RUNNING):
            return self._calls[key]
        self._calls[key] = _RUNNING
        self._locals.append({ARGUMENTS: self.variables.saved(ARGUMENTS)})
        is_unknown = len(words) == 2 and is_only_hole(words[1])
        self.variables.assign(
            ARGUMENTS, [Choice({"0": words[1]} if is_unknown else _list(words[1:]))]
        )
        outer = self._first_line, self._caller
        # What a function is given is written at its call.
        is_given = (len(words) > 1 and not is_unknown) or function.first_line is None
        self._first_line, self._caller = function.first_line, line if is_given else self._caller
        output = self._calls[key] = self._run(function.body, given)
        self._first_line, self._caller = outer
        for name, saved in self._locals.pop().items():
            self.variables.restore(name, saved)
        return output


_RUNNING: Output = []


def joined(output: Output) -> list[str]:
    """The whole text: first with each part's first form, then with its second, and so on."""
    count = max((len(printed.forms) for printed in output), default=1)
    return [
        "".join(printed.forms[min(index, len(printed.forms) - 1)].value for printed in output)
        for index in range(count)
    ]


def _without_unknown(output: Output) -> Output:
    """Most commands beside an `echo`, such as tests, print nothing."""
    return [printed for printed in output if printed.forms[0].value != programs.UNKNOWN_OUTPUT]


def _list(words: Sequence[str], first: int = 1) -> Items:
    return {str(index): word for index, word in enumerate(words, first)}


def _array(words: list[str]) -> Items:
    pairs = [word[1:].partition("]=") for word in words if word.startswith("[") and "]=" in word]
    return {key: value for key, _, value in pairs} or _list(words, 0)


def _extended(old: Items, new: Items) -> Items:
    return _list([*old.values(), *new.values()], 0) if "0" in new else old | new


def _appended(old: Items, new: Items) -> Items:
    return old | {key: old.get(key, "") + text for key, text in new.items()}


def _shifted(choice: Choice[Items], count: int) -> Choice[Items]:
    """Arguments that are unknown stay so."""
    items = choice.value
    return choice if "0" in items else Choice(_list([*items.values()][count:]), choice.branches)
