"""Makes `<` and `>` on a version in CEL compare versions, where CEL itself would compare text."""

import re

from mcpscan.identity.versions import COMPARISONS, exact_version, in_range, ordered
from mcpscan.rulebook.ecosystems import ecosystem_of

# Each field that holds a version, and the one that says whose it is.
_PACKAGE_OF = {
    "mcp.version": "mcp.identity",
    "mcp.bridge_version": "mcp.bridge",
    "sdk.version": "sdk.identity",
    "release.version": "release.identity",
}
_FIELD = "|".join(map(re.escape, _PACKAGE_OF))
_LITERAL = r""""v?[0-9][\w.!+-]*"|'v?[0-9][\w.!+-]*'"""
_COMPARISON = (
    rf"(?<![\w.])(?P<field>{_FIELD})\s*(?P<sign>[<>]=?)\s*(?P<bound>{_LITERAL})"
    rf"|(?P<left>{_LITERAL})\s*(?P<turned>[<>]=?)\s*(?P<right>{_FIELD})(?![\w.])"
)
_TURNED = str.maketrans("<>", "><")
# For a module or a command, whose registry is not known. It takes the most spellings.
_ANY_ORDER = "pypi"


def with_version_comparisons(source: str, string_or_comment: str) -> str:
    """Each comparison becomes a call of `versionCompares`. Lines keep their numbers."""

    def call(found: re.Match[str]) -> str:
        field = found["field"] or found["right"]
        if field is None:
            return found[0]
        sign = found["sign"] or found["turned"].translate(_TURNED)
        arguments = _PACKAGE_OF[field], field, f'"{sign}"', found["bound"] or found["left"]
        return f"versionCompares({', '.join(arguments)})" + "\n" * found[0].count("\n")

    return re.sub(f"{_COMPARISON}|{string_or_comment}", call, source, flags=re.DOTALL)


def version_compares(package: str, version: str, sign: str, bound: str) -> bool:
    """What is no exact version may be any, and so counts as lower than all."""
    package = package if ecosystem_of(package) else _ANY_ORDER
    try:
        release = ordered(package, exact_version(package, version) or "")
        return COMPARISONS[sign](release, ordered(package, bound))
    except ValueError:
        return sign.startswith("<")


def version_in(package: str, version: str, versions: str) -> bool:
    return bool(in_range(package if ecosystem_of(package) else _ANY_ORDER, version, versions))
