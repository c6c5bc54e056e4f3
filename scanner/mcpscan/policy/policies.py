"""Reads and checks policy files."""

from collections.abc import Iterator, Sequence
from typing import Any

from mcpscan.documents import BlockText, LinedDict, parse_documents
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.errors import McpscanError
from mcpscan.model.findings import Severity
from mcpscan.model.patterns import lazy_pattern
from mcpscan.policy.environment import FIELDS, Facts, subjects_read
from mcpscan.policy.expression import Condition, ExpressionError
from mcpscan.rulebook.data import data_folder

_PLACEHOLDER = lazy_pattern(r"\{([a-z_.]+)\}")
_ITEM = "item"
_MAX_VALUE = 240


class Policy:
    def __init__(self, file: str, entry: LinedDict, *, is_builtin: bool = False) -> None:
        self._file, self._entry, self.is_builtin = file, entry, is_builtin
        self.id = self._text("id")
        self.severity: Severity = entry["severity"]
        self.title = self._text("title") or self.id
        self.remediation = self._text("remediation")
        self.cwe = self._weaknesses()
        self._each = self._text("each")
        if self._each and FIELDS.get(self._each) not in ("list", "string"):
            raise self.error("each", "each names a list or string field, such as mcp.args")
        self._message = self._text("message")
        shown = set(_PLACEHOLDER.findall(self._message))
        for name in shown - FIELDS.keys() - ({_ITEM} if self._each else set()):
            raise self.error("message", f"the message names no known field: {{{name[:60]}}}")
        self._condition = Condition(str(entry["expression"]))

        groups = {name.partition(".")[0] for name in (*self._condition.fields, *shown, self._each)}
        try:
            self.subjects = subjects_read(groups)
        except ValueError as error:
            raise self.error("expression", str(error)) from None
        self.about_packages = "release" in groups or self._each.endswith(".advisories")
        self.about_changes = "change" in groups
        # Otherwise agents that share a server's definition share its finding.
        self.per_agent = not groups.isdisjoint({"agent", "edge", "change", "reach"})

    def compile(self) -> None:
        try:
            self._condition.compile()
        except ExpressionError as error:
            raise self._fault(error, "does not compile") from None

    def items(self, facts: Facts) -> Sequence[str]:
        """One for each finding that the subject earns. Without `each`, the one item is empty."""
        try:
            if not self._condition.holds(facts):
                return ()
        except ExpressionError as error:
            raise self._fault(error, "cannot be evaluated") from None
        value = facts[self._each] if self._each else ""
        return value if isinstance(value, tuple) else [str(value)]

    def message(self, facts: Facts, item: str) -> str:
        return _PLACEHOLDER.sub(
            lambda found: _shown(item if found[1] == _ITEM else facts[found[1]]), self._message
        )

    def error(self, key: str, problem: str) -> McpscanError:
        line = self._entry.key_lines.get(key, self._entry.line)
        return McpscanError(f"{self._file}:{line}: {problem}")

    def _fault(self, error: ExpressionError, what: str) -> McpscanError:
        source, line = self._entry["expression"], self._entry.key_lines["expression"]
        if isinstance(source, BlockText):
            line = source.line + min(error.line, len(source.splitlines())) - 1
        return McpscanError(f"{self._file}:{line}: policy {self.id} {what}: {error}")

    def _text(self, key: str) -> str:
        return " ".join(self._entry.get(key, "").split())

    def _weaknesses(self) -> tuple[str, ...]:
        written = self._entry.get("cwe", [])
        listed = written if isinstance(written, list) else [written]
        return tuple("CWE-" + str(item).upper().removeprefix("CWE-") for item in listed)


def _shown(value: Any) -> str:
    if isinstance(value, tuple):
        value = ", ".join(item[0] if isinstance(item, tuple) else item for item in value)
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return text if len(text) <= _MAX_VALUE else text[: _MAX_VALUE - 1] + "…"


def load_policies(files: Sequence[tuple[str, bytes]] = ()) -> list[Policy]:
    """The built-in policies and the user's, which are compiled now so that a fault can't wait."""
    policies = {
        policy.id: policy
        for file in sorted((data_folder("rules") / "policies").glob("*.yaml"))
        for policy in _builtin(f"rules/policies/{file.name}", file.read_bytes())
    }
    for name, content in files:
        for policy in checked_policies(name, content):
            if policies.setdefault(policy.id, policy) is not policy:
                raise policy.error("id", f"another policy has the id {policy.id}")
            policy.compile()
    return list(policies.values())


def _builtin(name: str, content: bytes) -> Iterator[Policy]:
    """A test checks these, so that a scan need not import the validator."""
    return (Policy(name, entry, is_builtin=True) for entry, _ in _entries(name, content))


def checked_policies(name: str, content: bytes) -> Iterator[Policy]:
    from mcpscan.documents.validation import check
    from mcpscan.policy.policy_format import POLICY

    for entry, line in _entries(name, content):
        check(entry, POLICY, "a policy", name, line)
        yield Policy(name, entry)


def _entries(name: str, content: bytes) -> Iterator[tuple[Any, int]]:
    try:
        documents = [found for found in parse_documents(name, content, "yaml") if found]
    except Unreadable as error:
        raise McpscanError(f"{name}:{error.line or 1}: {error.message}") from None
    if not documents:
        raise McpscanError(f"{name}:1: the file holds no policy")
    for document in documents:
        entries = document if isinstance(document, list) else [document]
        yield from zip(entries, getattr(document, "item_lines", [1]), strict=True)
