import re

from tree_sitter import Node

from mcpscan.languages.csharp.imports import CSharpImports
from mcpscan.languages.csharp.injection import CSharpInjection
from mcpscan.languages.ir import (
    SUPER,
    Call,
    Class,
    Const,
    Either,
    Expr,
    Function,
    Get,
    Guard,
    Import,
    ListOf,
    Name,
    Not,
    Operation,
    Pair,
    When,
    constant_key,
    last_name,
)
from mcpscan.languages.lowering import UNKNOWN
from mcpscan.languages.namespaced.declarations import Variable
from mcpscan.languages.namespaced.imports import FILE_MARK
from mcpscan.languages.namespaced.module import ClassModule
from mcpscan.languages.namespaced.names import part_at, part_of_type, parts
from mcpscan.model.records import ROOT_PROJECT
from mcpscan.model.text import ROOT, literal

# These give what their object holds.
_UNWRAPPING = frozenset(
    {"ConfigureAwait", "GetAwaiter", "GetResult", "AsTask", "ToList", "ToArray", "ToListAsync"}
    | {"Cast", "OfType", "AsEnumerable", "AsReadOnly"}
)
_FROM_POSITION = re.compile(r"\[([0-9]{1,4})\.\.\]")
_VIEWS = {"Values": "values", "Keys": "keys"}
_OUTPUT_FOLDERS = ("AppContext.BaseDirectory", "AppDomain.CurrentDomain.BaseDirectory")


class CSharpExpressions(CSharpInjection):
    TRANSPARENT = frozenset(
        {"parenthesized_expression", "await_expression", "as_expression", "checked_expression"}
        | {"expression_element", "arrow_expression_clause", "parenthesized_pattern"}
    )

    def __init__(self, module: ClassModule) -> None:
        super().__init__(module)
        # What stands before the `?` of the `a?.b` that is being lowered.
        self._tested: Node | None = None
        self._tested_value: Expr = UNKNOWN

    def expr_base(self, node: Node) -> Expr:
        return Name(SUPER, node.start_byte, self.guard)

    def expr_predefined_type(self, node: Node) -> Expr:
        return Import(self.STANDARD, self.text(node))

    def expr_generic_name(self, node: Node) -> Expr:
        return self.type_of(self.text(node))

    expr_qualified_name = expr_alias_qualified_name = expr_generic_name

    def expr_typeof_expression(self, node: Node) -> Expr:
        return self.type_of(self.field_text(node, "type"))

    def expr_postfix_unary_expression(self, node: Node) -> Expr:
        value = self.expr(part_at(node, 0))
        return value if node.children[-1].type == "!" else UNKNOWN

    def expr_prefix_unary_expression(self, node: Node) -> Expr:
        value = self.expr(part_at(node, 0))
        return Not(value) if node.children[0].type == "!" else UNKNOWN

    def expr_binary_expression(self, node: Node) -> Expr:
        right = node.child_by_field_name("right")
        if right is not None and right.type == "throw_expression":
            return self.field(node, "left")
        return self.binary(node)

    def expr_declaration_expression(self, node: Node) -> Expr:
        """`out var x`, which the call that it stands in may go on to give a value."""
        self.declare(self.field_text(node, "name"), UNKNOWN, node.end_byte)
        return UNKNOWN

    def expr_is_pattern_expression(self, node: Node) -> Expr:
        return self.matches(self.field(node, "expression"), node.child_by_field_name("pattern"))

    def matches(self, subject: Expr, pattern: Node | None) -> Expr:
        """A pattern's test. It declares the pattern's variables."""
        if pattern is None or self.too_deep(pattern):
            return UNKNOWN
        pattern = self.bare(pattern)
        if pattern.type == "constant_pattern":
            return Operation("==", subject, self.expr(part_at(pattern, 0)))
        if name := self.field_text(pattern, "name"):
            self.declare(name, subject, pattern.end_byte)
        self.depth += 1
        is_list = pattern.type == "list_pattern"
        tests = [
            self.matches(Get(subject, Const(index)) if is_list else subject, part)
            for index, part in enumerate(parts(pattern))
            if part.type.endswith("_pattern")
        ]
        self.depth -= 1
        if pattern.type == "negated_pattern" and tests:
            return Not(tests[0])
        if pattern.type in ("or_pattern", "and_pattern") and len(tests) == 2:
            return Operation(pattern.type.removesuffix("_pattern"), *tests)
        return UNKNOWN

    def expr_switch_expression(self, node: Node) -> Expr:
        written, *arms = parts(node)
        subject, before, options = self.expr(written), self.guard, []
        for arm in filter(parts, arms):
            pattern, value = parts(arm)[0], parts(arm)[-1]
            test = self.matches(subject, pattern)
            guard = Guard(
                test if len(parts(arm)) == 2 else UNKNOWN, arm.start_byte, True, self.guard
            )
            self.guard = self.guard if pattern.type == "discard" else guard
            if value.type != "throw_expression":
                options.append(When(self.guard, self.expr(value)))
            self.guard = guard.opposite()
        self.guard = before
        return Either(options) if options else UNKNOWN

    def parameters(self, node: Node | None) -> list[Variable]:
        if node is not None and node.type == "implicit_parameter":
            return [Variable(node)]
        found = [self._parameter_of(part) for part in parts(node) if part.type == "parameter"]
        if node is not None and (rest := node.child_by_field_name("name")):
            found.append(Variable(rest, takes_rest=True))
        return found

    def _parameter_of(self, node: Node) -> Variable:
        name, last = node.child_by_field_name("name") or node, parts(node)[-1]
        default = last if last.start_byte > name.start_byte else None
        return Variable(name, node.child_by_field_name("type"), self.attributes(node), default)

    def attributes(self, node: Node) -> list[Node]:
        lists = (part for part in parts(node) if part.type == "attribute_list")
        return [part for listed in lists for part in parts(listed) if part.type == "attribute"]

    def expr_attribute(self, node: Node) -> Expr:
        name = node.child_by_field_name("name") or node
        args, keywords = self.arguments(part_of_type(node, "attribute_argument_list"))
        return self.call(self.type_of(self.text(name)), args, keywords, self.last_word(name))

    def expr_lambda_expression(self, node: Node) -> Expr:
        parameters = self.parameters(node.child_by_field_name("parameters"))
        body = node.child_by_field_name("body") or part_of_type(node, "block")
        scope = self.new_function(node, "", parameters, lambda: self.body(body), is_injected=True)
        return Function(scope)

    expr_anonymous_method_expression = expr_lambda_expression

    def expr_conditional_access_expression(self, node: Node) -> Expr:
        tested = node.child_by_field_name("condition")
        value, before = self.expr(tested), (self._tested, self._tested_value)
        self._tested, self._tested_value = tested, value
        value = self.expr(part_at(node, -1))
        self._tested, self._tested_value = before
        return value

    def _owner(self, access: Node) -> tuple[Node, Expr]:
        """What stands before the dot or the bracket."""
        if access.type.endswith("_binding_expression"):
            return self._tested or access, self._tested_value
        written = access.child_by_field_name("expression") or access.children[0]
        return written, self.expr(written)

    def expr_element_access_expression(self, node: Node) -> Expr:
        written, owner = self._owner(node)
        listed = node.child_by_field_name("subscript") or node
        if found := _FROM_POSITION.fullmatch(self.text(listed)):
            return self.builtin("<slice>", owner, Const(int(found[1])))
        keys, _ = self.arguments(listed)
        key = keys[0] if keys else UNKNOWN
        name = constant_key(key) or ""
        is_target = node.next_sibling is not None and node.next_sibling.type == "="
        if not is_target and (self.holds_settings(written) or ":" in name):
            return self.setting(owner, key)
        return Get(owner, key, subscript=True)

    expr_element_binding_expression = expr_element_access_expression

    def expr_member_access_expression(self, node: Node) -> Expr:
        if node.end_byte - node.start_byte < 50 and self.text(node).endswith(_OUTPUT_FOLDERS):
            return self._output_folder(node)
        if found := self.dotted_access(node, "expression", "name"):
            return found
        (_, owner), name = self._owner(node), self.field_text(node, "name").partition("<")[0]
        if name == "Result" and isinstance(owner, Call):
            return owner
        if name in _VIEWS:
            return self.built_in_method(owner, _VIEWS[name], node)
        return Get(owner, Const(name))

    expr_member_binding_expression = expr_member_access_expression

    def _output_folder(self, node: Node) -> Expr:
        """The build copies a project's files there. A path that climbs out starts three below."""
        project = self.module.imports.tree.project_of(self.module.path)
        folder = ROOT if project == ROOT_PROJECT else f"{ROOT}/{literal(project)}"
        line = self.source[node.end_byte : node.end_byte + 200].partition(b";")[0]
        return Const(f"{folder}/bin/Debug/net" if b".." in line else folder)

    def expr_invocation_expression(self, node: Node) -> Expr:
        function = node.child_by_field_name("function") or node.children[0]
        is_method = function.type in ("member_access_expression", "member_binding_expression")
        named = function.child_by_field_name("name") or function if is_method else function
        named_by = parts(named)[0] if named.type == "generic_name" else named
        name, listed = self.text(named_by), node.child_by_field_name("arguments")
        if name == "nameof" and not is_method:
            return Const(self.text(listed)[1:-1].rpartition(".")[2].strip())
        written, owner = self._owner(function) if is_method else (function, UNKNOWN)
        args, keywords = self.arguments(listed)
        if not is_method:
            return self.call(self._function(named_by), args, keywords, named_by)
        types = [self.text(part) for part in parts(part_of_type(named, "type_argument_list"))]
        if known := self._standard_call(owner, name, args, node):
            return known
        if known := self.container_call(written, owner, name, types, args):
            return known
        call = self._method_call(owner, named_by, args, keywords)
        return self.bound(types[0], call) if types and name.startswith("Deserialize") else call

    def _function(self, node: Node) -> Expr:
        if node.type != "identifier":
            return self.expr(node)
        return self.meaning(node, called=True) or Import(self.STANDARD, self.text(node))

    def _method_call(
        self, owner: Expr, named_by: Node, args: list[Expr], keywords: list[Pair]
    ) -> Expr:
        name = self.text(named_by)
        if name == "Invoke":
            return self.call(owner, args, keywords, named_by)
        if extension := None if _is_type(owner) else self._extension(name):
            return self.call(extension, [owner, *args], keywords, named_by)
        return self.call(Get(owner, Const(name)), args, keywords, named_by)

    def _extension(self, name: str) -> Expr | None:
        imports = self.module.imports
        assert isinstance(imports, CSharpImports)
        for namespace in self.namespaces:
            if imports.libraries.offers(namespace, name):
                return Import(namespace, name)
            if found := imports.extension(namespace, name, self.module.path):
                return Get(Import(FILE_MARK + found[0], found[1]), Const(name))
        return None

    def _standard_call(self, owner: Expr, name: str, args: list[Expr], node: Node) -> Expr | None:
        """Methods that are operators in other languages."""
        if name in _UNWRAPPING:
            return owner
        if name in ("IsNullOrEmpty", "IsNullOrWhiteSpace") and args:
            return Not(args[0])
        if name == "Equals" and len(sides := args if _is_type(owner) else [owner, *args]) > 1:
            return self.compared(sides[0], sides[1], node, "IgnoreCase" in self.text(node))
        if name == "GetEnvironmentVariable" and args:
            return self.builtin("<environment>", args[0])
        if name == "Append" and len(args) == 1 and isinstance(owner, ListOf):
            return ListOf([*owner.items, *args])
        if name == "TryGetValue" and len(args) == 2:
            return self._give_out(node, Get(owner, args[0], subscript=True))
        if (
            name == "TryCreate"
            and last_name(owner) == "Uri"
            and "UriKind" in self.text(node)
            and args
        ):
            return self._give_out(node, args[0])
        return None

    def _give_out(self, call: Node, value: Expr) -> Expr:
        """Sets the `out` variable that is a call's last argument."""
        if target := part_at(part_at(call.child_by_field_name("arguments"), -1), -1):
            self.declare(self.field_text(target, "name") or self.text(target), value, call.end_byte)
        return UNKNOWN


def _is_type(expr: Expr) -> bool:
    if isinstance(expr, Import):
        return expr.name == "string" or (expr.name or "")[:1].isupper()
    return isinstance(expr, Class)
