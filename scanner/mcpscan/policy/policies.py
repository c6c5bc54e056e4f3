"""Reads and checks policy files."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from mcpscan.documents import BlockText, LinedDict, parse_documents
from mcpscan.identity.seal import seal_name
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.errors import McpscanError
from mcpscan.model.findings import SEVERITIES, Severity
from mcpscan.policy.environment import FIELDS, OWN_SUBJECTS, TOOLS, Facts
from mcpscan.policy.expression import Condition, ExpressionError
from mcpscan.rulebook.data import data_folder

_REQUIRED = ("id", "severity", "expression", "message")
_OPTIONAL = ("title", "remediation", "cwe", "each")
_ID = re.compile(r"[A-Za-z][\w.-]{0,63}", re.ASCII)
_PLACEHOLDER = re.compile(r"\{([a-z_.]+)\}")
_ITEM = "item"
_MAX_VALUE = 240


class Policy:
    def __init__(self, file: str, entry: LinedDict) -> None:
        self._file, self._entry = file, entry
        self._check_keys()
        self.id = self._text("id")
        if not _ID.fullmatch(self.id):
            raise self.error("id", "an id is a letter, then up to 63 letters, digits and . _ -")
        if entry["severity"] not in SEVERITIES:
            raise self.error("severity", f"severity takes one of {', '.join(SEVERITIES)}")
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
        self._text("expression")
        self._condition = Condition(str(entry["expression"]))

        groups = {name.partition(".")[0] for name in (*self._condition.fields, *shown, self._each)}
        own = groups.intersection(OWN_SUBJECTS)
        if "effect" in own:
            # An effect comes with the facts of its definition.
            own.discard("definition")
        if len(own) > 1 or (own and "mcp" in groups):
            raise self.error("expression", f"read only one of mcp, {', '.join(OWN_SUBJECTS)}")
        self.subjects = own.pop() if own else TOOLS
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

    def _check_keys(self) -> None:
        for key in self._entry:
            if key not in _REQUIRED + _OPTIONAL:
                known = ", ".join(_REQUIRED + _OPTIONAL)
                raise self.error(key, f"unknown key '{seal_name(key)}'; the keys are {known}")
        for key in _REQUIRED:
            if self._entry.get(key) in (None, ""):
                raise self.error(key, f"the policy has no {key}")

    def _text(self, key: str) -> str:
        value = self._entry.get(key, "")
        if not isinstance(value, str):
            raise self.error(key, f"{key} takes text; put it in quotes")
        return " ".join(value.split())

    def _weaknesses(self) -> tuple[str, ...]:
        written = self._entry.get("cwe", [])
        listed = written if isinstance(written, list) else [written]
        numbers = [str(i).upper().removeprefix("CWE-") for i in listed if isinstance(i, str | int)]
        if len(numbers) < len(listed) or not all(re.fullmatch("[0-9]{1,5}", n) for n in numbers):
            raise self.error("cwe", "cwe takes an id such as CWE-798, or a list of them")
        return tuple(f"CWE-{number}" for number in numbers)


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
        for policy in _read(f"rules/policies/{file.name}", file.read_bytes())
    }
    for name, content in files:
        for policy in _read(name, content):
            if policies.setdefault(policy.id, policy) is not policy:
                raise policy.error("id", f"another policy has the id {policy.id}")
            policy.compile()
    return list(policies.values())


def _read(name: str, content: bytes) -> Iterator[Policy]:
    try:
        documents = [found for found in parse_documents(name, content, "yaml") if found]
    except Unreadable as error:
        raise McpscanError(f"{name}:{error.line or 1}: {error.message}") from None
    if not documents:
        raise McpscanError(f"{name}:1: the file holds no policy")
    for document in documents:
        entries = document if isinstance(document, list) else [document]
        lines = getattr(document, "item_lines", [1])
        for entry, line in zip(entries, lines, strict=True):
            if not isinstance(entry, LinedDict):
                raise McpscanError(f"{name}:{line}: a policy is a map of {', '.join(_REQUIRED)}")
            yield Policy(name, entry)
