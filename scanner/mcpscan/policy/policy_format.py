"""The keys of a policy, and what each takes."""

from typing import Annotated

from mcpscan.documents.validation import section, wanted
from mcpscan.model.findings import Severity

_QUOTED = "text; put it in quotes"
_Text = Annotated[str, wanted(_QUOTED)]
_Filled = Annotated[str, wanted(f"some {_QUOTED}", min_length=1)]
_CweNumber = Annotated[int, wanted("a number", ge=0, le=99_999)]
_CweId = Annotated[str, wanted("an id", pattern=r"(?i)\A(?:CWE-)?[0-9]{1,5}\Z")]
_Cwe = _CweNumber | _CweId

POLICY = section(
    {
        "title": _Text,
        "remediation": _Text,
        "cwe": Annotated[_Cwe | list[_Cwe], wanted("an id such as CWE-798, or a list of them")],
        "each": _Text,
    },
    id=Annotated[
        str,
        wanted(
            "a letter, then up to 63 letters, digits and . _ -",
            pattern=r"(?a)\A\s*[A-Za-z][\w.-]{0,63}\s*\Z",
        ),
    ],
    severity=Severity,
    expression=_Filled,
    message=_Filled,
)
