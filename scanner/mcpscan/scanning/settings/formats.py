"""The keys of a repository's settings, and what each takes. Flags take the same."""

from typing import Annotated, Any, Literal

from mcpscan.documents.validation import section, wanted
from mcpscan.model.findings import Severity
from mcpscan.scanning.settings.choices import SCAN_METHODS

_Text = Annotated[str, wanted("text", pattern=r"\A[^\x00]+\Z")]
_Texts = Annotated[_Text | list[_Text], wanted("a list of strings")]
_Method: Any = Literal[*SCAN_METHODS]

SCAN_KEYS: dict[str, Any] = {
    "methods": Annotated[
        list[_Method], wanted(f"one or more of {', '.join(SCAN_METHODS)}", min_length=1)
    ],
    "min-confidence": Annotated[float, wanted("a number from 0 to 100", ge=0, le=100)],
    "exclude": _Texts,
    "rules": _Texts,
    "policy": _Texts,
    "fail-on": Severity,
    "strict": bool,
}
# The policy layer declares what these hold.
GATE_KEYS = ("allow", "suppress", "approve", "capabilities")
SETTINGS = section(SCAN_KEYS | dict.fromkeys(GATE_KEYS, Any))
