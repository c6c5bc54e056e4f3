"""What a model wrote about a finding. It is untrusted text, and decides nothing."""

from typing import Annotated, Literal, NamedTuple

from mcpscan.model.publishing import Key, Schema
from mcpscan.model.seals import Name, Seal, Tidy


class AskedLength(NamedTuple):
    """The most characters that a model is asked for. A longer reply is still read."""

    most: int


ModelText = Annotated[str, Seal.MODEL_TEXT]
_Line = Annotated[ModelText, AskedLength(300)]
_Paragraph = Annotated[ModelText, AskedLength(1000)]
_Lines = Annotated[tuple[_Line, ...], Tidy(lambda lines: tuple(filter(str.strip, lines)))]
_WITHOUT_REFUSED = Tidy(lambda records: tuple(item for item in records if None not in item))


class Assessment(NamedTuple):
    summary: _Paragraph
    technical_details: _Paragraph
    attack_scenario: _Paragraph
    impact: _Paragraph
    likelihood: Literal["low", "medium", "high"]


class CodeExample(NamedTuple):
    language: Annotated[ModelText, AskedLength(30)]
    before: _Paragraph
    after: _Paragraph
    explanation: _Line


class Remediation(NamedTuple):
    immediate_actions: _Lines
    permanent_fix: _Paragraph
    code_example: CodeExample | None
    verification: _Lines


class Weakness(NamedTuple):
    cwe_id: Annotated[str, Seal.CWE_ID, AskedLength(8)]
    name: _Line


class Resource(NamedTuple):
    title: _Line
    url: Annotated[str, Seal.REFERENCE_LINK, AskedLength(300)]


class Education(NamedTuple):
    related_weaknesses: Annotated[tuple[Weakness, ...], _WITHOUT_REFUSED]
    similar_patterns: _Lines
    best_practices: _Lines
    resources: Annotated[tuple[Resource, ...], _WITHOUT_REFUSED]


class Metadata(NamedTuple):
    provider: Name
    model: Annotated[str, Seal.MODEL_NAME]
    generated_at: Name
    prompt_version: int
    tokens_used: Annotated[int, Schema(description="Of one call, which like findings share.")]
    cached: bool
    model_written: Literal[True] = True


class Explanation(NamedTuple):
    assessment: Annotated[Assessment, Key("explanation")]
    remediation: Remediation
    education: Education
    metadata: Metadata
