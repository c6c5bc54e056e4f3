"""Reads a shell script for the commands that it runs and the files that it writes.

Every branch is followed, and each function with the arguments that it is called with.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tree_sitter import Node

from mcpscan.extract.scripts import programs
from mcpscan.extract.scripts.assignments import Assignments
from mcpscan.extract.scripts.budget import Budget
from mcpscan.extract.scripts.code import Code
from mcpscan.extract.scripts.expansion import ARGUMENTS, Expander, Texts
from mcpscan.extract.scripts.output import Files, Output, Printed, joined
from mcpscan.extract.scripts.variables import MAX_CHOICES, Choice, Variables
from mcpscan.identity.operands import is_only_hole
from mcpscan.languages.parsing import Grammar, parse
from mcpscan.model.diagnostics import Unreadable
from mcpscan.rulebook.host_commands import host_commands

MAX_DEPTH = 100
_BRANCHING = {"if_statement": ("elif_clause", "else_clause"), "case_statement": ("case_item",)}


class Command(NamedTuple):
    words: list[str]
    line: int
    # Its input, where that is known.
    given: str
    # It is in a function that this script never calls.
    is_uncalled: bool


class _Function(NamedTuple):
    body: Node
    source: bytes
    first_line: int | None
    has_sign: bool
    words: frozenset[str]


class Shell:
    def __init__(self, sourced: Callable[[str], str | None] = lambda _: None) -> None:
        """`sourced` gives the text of a file that the script reads with `source`."""
        self._budget = Budget()
        self.variables = Variables(self._budget)
        self.commands: list[Command] = []
        self.files = Files()
        # The text and line of each part that the grammar could not parse.
        self.unparsed: list[tuple[str, int]] = []
        # The lines of commands that may take more forms than MAX_CHOICES.
        self.cut_lines: list[int] = []
        self._sourced = sourced
        self._code = Code()
        self._expander = Expander(self._code, self.variables, self._budget, self._substituted)
        self._functions: dict[str, _Function] = {}
        self._assignments = Assignments(self._code, self.variables, self._expander)
        self._called: set[str] = set()
        self._running: set[tuple[str, ...]] = set()
        self._outputs: dict[tuple[str, ...], Output] = {}
        # Where the script being read starts. None for text with no lines of its own in the file.
        self._first_line: int | None = 1
        # The line of the call or `source` that the present command is reported at, if any.
        self._caller: int | None = None
        self._depth = self._substitutions = 0
        self._is_uncalled = False

    def read(self, script: str, first_line: int | None = 1) -> Output:
        """Raises Unreadable past a limit."""
        parsed = parse(script.replace("\0", "").encode("utf-8", "replace") + b"\n", Grammar("bash"))
        outer, self._first_line = self._first_line, first_line
        with self._code.within(parsed.source):
            output = self._run(parsed.tree.root_node, [])
        self._first_line = outer
        return output

    def read_uncalled_functions(self) -> None:
        """Another script may call them."""
        self._is_uncalled = True
        for name, function in list(self._functions.items()):
            if (
                function.first_line is not None
                and name not in self._called
                and self._is_about_servers(name)
            ):
                self._call(name, None, 0, [])

    def _line(self, node: Node) -> int:
        return self._caller or (self._first_line or 1) + node.start_point.row

    def _run(self, node: Node, given: Output) -> Output:
        self._budget.spend()
        self._depth += 1
        if self._depth > MAX_DEPTH:
            message = f"a script is nested deeper than the limit of {MAX_DEPTH} levels"
            raise Unreadable("limit", message, self._line(node))
        output = self._statement(node, given)
        self._depth -= 1
        return output

    def _statement(self, node: Node, given: Output) -> Output:
        kind = node.type
        if node.is_error:
            self.unparsed.append((self._code.text_of(node), self._line(node)))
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
            self._assignments.assign(node)
        elif kind == "declaration_command":
            self._assignments.declare(node)
            if self._code.text_of(node).startswith("export") and _has_sign(
                self._code.text_of(node)
            ):
                self._export(node)
        elif kind == "function_definition":
            if body := node.child_by_field_name("body"):
                name = self._code.text_of(node.child_by_field_name("name"))
                code = self._code.text_of(body)
                words = frozenset(re.findall(r"[\w:.-]+", code))
                self._functions[name] = _Function(
                    body, self._code.source, self._first_line, _has_sign(code), words
                )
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
        name, body = (
            self._code.text_of(node.child_by_field_name("variable")),
            node.named_children[-1],
        )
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

    def _export(self, node: Node) -> None:
        """What is exported goes to each program, as if it were among its words."""
        for child in node.named_children:
            name = self._code.text_of(child.child_by_field_name("name"))
            for items, _ in self.variables.look_up(name) if name else ():
                words = ["env", f"{name}={items.get('0', '')}"]
                self.commands.append(Command(words, self._line(node), "", self._is_uncalled))

    def _substituted(self, node: Node) -> Texts:
        self._substitutions += 1
        output = [printed for child in node.named_children for printed in self._run(child, [])]
        self._substitutions -= 1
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
        is_quoted = (
            not self._code.text_of(parts.get("heredoc_start")).replace("-", "_").isidentifier()
        )
        forms = (
            [Choice(self._code.text_of(body))] if is_quoted else self._expander.here_document(body)
        )
        # The grammar leaves the first line's indentation out of the body.
        indent = "" if "<<-" in parts else " " * body.start_point.column
        texts = [(indent + c.value, c.branches) for c in forms]
        if "<<-" in parts:
            texts = [("\n".join(r.lstrip("\t") for r in t.split("\n")), b) for t, b in texts]
        return [Printed([Choice(*text) for text in texts], self._line(body))]

    def _after_redirect(self, redirect: Node, output: Output) -> Output:
        """What is still printed."""
        operator = next((child.type for child in redirect.children if not child.is_named), "")
        descriptor = self._code.text_of(redirect.child_by_field_name("descriptor"))
        if redirect.type != "file_redirect" or ">" not in operator or descriptor not in ("", "1"):
            return output
        if not operator.endswith("&"):
            path = self._expander.text(redirect.child_by_field_name("destination"))[0].value
            self.files.write(path, output, appends=operator.endswith(">>"))
        return []

    def _command(self, node: Node, given: Output, more_words: Sequence[Node] = ()) -> Output:
        name, separator = node.child_by_field_name("name"), None
        for child in node.named_children:
            if child.type == "herestring_redirect":
                given = self._input(child)
            elif child.type == "variable_assignment" and self._code.text_of(child).startswith(
                "IFS="
            ):
                separator = self._expander.text(child.child_by_field_name("value"))[0].value
        nodes = [*([name] if name else []), *node.children_by_field_name("argument"), *more_words]
        line, forms = self._line(node), []
        choices = self._expander.words(nodes)
        if len(choices) == MAX_CHOICES and _has_sign(" ".join(choices[0].value)):
            self.cut_lines.append(line)
        for words, branches in choices:
            if words[:1] == ["read"]:
                self._assignments.read(words[1:], joined(given)[0], separator)
            elif words:
                output = self.execute(words, line, given)
                if len(output) > 1:
                    return output
                forms += [Choice(c.value, c.branches | branches) for p in output for c in p.forms]
                line = output[0].line if output else line
        return [Printed(forms[:MAX_CHOICES], line)] if forms else []

    def execute(self, words: list[str], line: int, given: Output) -> Output:
        words = programs.without_sudo(words)
        if words[0] in self._functions:
            return self._call(words[0], _known(words[1:]), line, given)
        if words[0] == "shift":
            self._assignments.shift(words[1:])
            return []
        if words[0] in ("source", ".") and len(words) > 1:
            return self._read_at(line, self._sourced(words[1]) or "")
        texts = joined(given)
        self._budget.spend(sum(map(len, texts)))
        script = programs.script_run_by(words, texts[0])
        if script is not None:
            start = given[0].line if given and script == texts[0] else line
            return self._read_at(line, script) if self._caller else self.read(script, start)
        self.commands.append(Command(words, line, texts[0], self._is_uncalled))
        printed = [programs.output_of(words, text) for text in texts]
        output = given if given and printed == texts else [Printed([*map(Choice, printed)], line)]
        for path in programs.files_written_by(words):
            self.files.write(path, output, appends="-a" in words or "--append" in words)
        return output

    def _read_at(self, line: int, script: str) -> Output:
        outer, self._caller = self._caller, line
        output = self.read(script, None)
        self._caller = outer
        return output

    def _call(self, name: str, arguments: list[str] | None, line: int, given: Output) -> Output:
        """With no `arguments`, they are unknown."""
        function, call = self._functions[name], (name, *(arguments or ()), *joined(given))
        is_about_servers = self._is_about_servers(name) or _has_sign(" ".join(call))
        # Most functions only log or check. After their first call, only what they print matters.
        is_needless = name in self._called and not self._substitutions
        if call in self._running or (
            not is_about_servers and (is_needless or call in self._outputs)
        ):
            return self._outputs.get(call, [])
        self._called.add(name)
        self._running.add(call)
        outer = self._first_line, self._caller
        # What a function is given is written at its call.
        is_given = arguments or function.first_line is None
        self._first_line, self._caller = function.first_line, line if is_given else self._caller
        with self._code.within(function.source), self._assignments.of_function(arguments):
            self._outputs[call] = self._run(function.body, given)
        self._first_line, self._caller = outer
        self._running.remove(call)
        return self._outputs[call]

    def _is_about_servers(self, name: str) -> bool:
        """Whether the function, or one that it calls, has a sign of configuring a server."""
        pending, seen = [name], {name}
        while pending:
            function = self._functions[pending.pop()]
            if function.has_sign:
                return True
            called = (function.words & self._functions.keys()) - seen
            seen |= called
            pending += called
        return False


def _known(arguments: list[str]) -> list[str] | None:
    """One unknown word, such as `"$@"`, may be any number of them."""
    return None if len(arguments) == 1 and is_only_hole(arguments[0]) else arguments


def _has_sign(text: str) -> bool:
    return host_commands().script_signs.search(text.lower().encode("utf-8", "replace")) is not None


def _without_unknown(output: Output) -> Output:
    """Most commands beside an `echo`, such as tests, print nothing."""
    return [printed for printed in output if printed.forms[0].value != programs.UNKNOWN_OUTPUT]
