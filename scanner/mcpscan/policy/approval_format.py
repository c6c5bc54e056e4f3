"""What [allow], [[approve]] and [[suppress]] may hold."""

from collections.abc import Mapping
from datetime import date
from typing import Annotated, Any

import msgspec

from mcpscan.documents.validation import check, wanted
from mcpscan.model.errors import McpscanError
from mcpscan.model.records import DYNAMIC
from mcpscan.policy.patterns import check_pattern

_Text = Annotated[str, wanted("text, and not empty", pattern=r"\S")]
_HOSTS = (
    "a coding agent, such as claude_code; "
    "approve an address in allow.servers, as url:https://HOST/*"
)


class _Allow(msgspec.Struct, forbid_unknown_fields=True):
    servers: list[str] = []
    hosts: list[Annotated[str, wanted(_HOSTS, pattern=r"\A[\w*-]+\Z")]] = []


class _Approve(msgspec.Struct, forbid_unknown_fields=True):
    server: _Text
    agents: Annotated[list[_Text], wanted("a list of one or more names", min_length=1)] = []
    target: _Text = ""
    expires: Annotated[date, wanted("a date, such as 2027-06-30")] = date.max
    reason: _Text = ""


class _Suppress(msgspec.Struct, forbid_unknown_fields=True):
    reason: _Text
    id: _Text = ""
    rule: _Text = ""
    server: _Text = ""
    agent: _Text = ""
    variable: _Text = ""
    path: _Text = ""


class _Tables(msgspec.Struct):
    allow: _Allow | None = None
    approve: list[_Approve] = []
    suppress: list[_Suppress] = []


def check_approvals(written: Mapping[str, Any], source: str) -> None:
    for key in ("approve", "suppress"):
        if not isinstance(written.get(key, []), list):
            raise McpscanError(f"{source}: write each entry of {key} as a [[{key}]] table")
    check(written, _Tables, "the settings", source)
    for number, pattern in enumerate(written.get("allow", {}).get("servers", ()), 1):
        check_pattern(pattern, f"{source}: allow.servers, entry {number}")
    for number, entry in enumerate(written.get("approve", ()), 1):
        check_pattern(entry["server"], f"{source}: approve, entry {number}: server")
    for number, entry in enumerate(written.get("suppress", ()), 1):
        where = f"{source}: suppress, entry {number}"
        if "id" not in entry and "rule" not in entry:
            raise McpscanError(f"{where} needs a rule or a finding's id")
        if entry.get("server", DYNAMIC) != DYNAMIC:
            check_pattern(entry["server"], f"{where}: server")
