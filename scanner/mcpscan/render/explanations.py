"""A model's explanations, laid out for a terminal and in Markdown. All of it stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mcpscan.model.explanations import Explanation
from mcpscan.model.findings import SEVERITIES, Finding
from mcpscan.render.markup import code, prose
from mcpscan.render.page import Page, Span
from mcpscan.render.text import place, visible

_FINDINGS_SHOWN = 10


class Part(NamedTuple):
    heading: str
    # "text", "list" or "code"
    kind: str
    lines: Sequence[str]


def parts(item: Explanation) -> list[Part]:
    """What every format shows, in reading order."""
    risk, remedy, lesson = item.assessment, item.remediation, item.education
    found = [
        _text("Risk", risk.summary),
        _text("Details", risk.technical_details),
        _text("Attack", risk.attack_scenario),
        _text("Impact", risk.impact),
        _text("Likelihood", risk.likelihood),
        _list("Do now", remedy.immediate_actions),
        _text("Lasting fix", remedy.permanent_fix),
    ]
    if example := remedy.code_example:
        named = re.fullmatch(r"[\w+#.-]{1,30}", example.language)
        found += [
            _code(f"Before ({named[0]})" if named else "Before", example.before),
            _code("After", example.after),
            _text("What changed", example.explanation),
        ]
    found += [
        _list("Verify", remedy.verification),
        _list("Weaknesses", (f"{cwe_id} {name}" for cwe_id, name in lesson.related_weaknesses)),
        _list("Similar patterns", lesson.similar_patterns),
        _list("Good practice", lesson.best_practices),
        _list("Resources", (f"{title} {url}" for title, url in lesson.resources)),
    ]
    return [part for part in found if part.lines]


def _text(heading: str, text: str) -> Part:
    return Part(heading, "text", _one_line_each(text.split("\n\n")))


def _list(heading: str, items: Iterable[str]) -> Part:
    return Part(heading, "list", _one_line_each(items))


def _one_line_each(texts: Iterable[str]) -> list[str]:
    return [" ".join(text.split()) for text in texts if text.strip()]


def _code(heading: str, source: str) -> Part:
    lines = re.split("\r?\n", source.expandtabs(4).strip("\r\n"))
    return Part(heading, "code", lines if source.strip() else [])


def notice(item: Explanation) -> str:
    metadata = item.metadata
    origin = f"{metadata.provider} {metadata.model}" + (", cached" if metadata.cached else "")
    return f"Written by a model ({origin}). It may be wrong: check it before you act on it."


def _sharing(findings: Iterable[Finding]) -> list[list[Finding]]:
    """Findings with one explanation, or one reason for having none. The most severe first."""
    groups: dict[object, list[Finding]] = {}
    for f in sorted(findings, key=lambda f: -SEVERITIES.index(f.severity)):
        key = f.severity, f.rule, f.remediation, f.explanation, f.explanation_error
        groups.setdefault(key, []).append(f)
    return list(groups.values())


def _message(finding: Finding) -> str:
    if finding.suppressed is not None:
        return f"{finding.message} (Suppressed.)"
    return finding.message + (" (Already in the base.)" if finding.new is False else "")


def add_explanations(page: Page, findings: Iterable[Finding], verbose: bool) -> None:
    for group in _sharing(findings):
        first, shown = group[0], group if verbose else group[:_FINDINGS_SHOWN]
        page.gap()
        title = f"{first.severity.upper()} {first.title}".strip()
        page.flow(Span(f"{title} ", "bold"), Span(f"[{first.rule}]", "dim"), hang=2)
        for finding in shown:
            where = Span(f"{place(finding.path, finding.line)}  ", "cyan")
            page.flow(where, Span(f"id {finding.id}", "dim"), indent=2, hang=2)
            page.flow(Span(_message(finding)), indent=4)
        if len(group) > len(shown):
            page.flow(Span(f"and {len(group) - len(shown):,} more", "dim"), indent=2)
        if first.remediation:
            advice = Span(" ".join(first.remediation.split()))
            page.flow(Span("Fix: ", "green"), advice, indent=2, hang=5)
        if first.explanation_error:
            page.flow(Span(_failure(first), "yellow"), indent=2, hang=2)
        if first.explanation:
            _add_parts(page, first.explanation)


def _failure(finding: Finding) -> str:
    lead = "Not explained afresh" if finding.explanation else "Not explained"
    return f"{lead}: {finding.explanation_error}."


def _add_parts(page: Page, item: Explanation) -> None:
    page.gap()
    page.flow(Span(notice(item), "yellow"), indent=2)
    for heading, kind, lines in parts(item):
        page.flow(Span(heading, "bold"), indent=2)
        for line in lines:
            if kind == "code":
                page.unwrapped(line, indent=6)
            elif kind == "list":
                page.flow(Span(f"- {line}"), indent=4, hang=2)
            else:
                page.flow(Span(line), indent=4)


def markdown_blocks(findings: Iterable[Finding], limit: int | None = None) -> Iterator[str]:
    """`limit` is on the number of explanations."""
    groups = _sharing(findings)
    if groups:
        yield "### Explanations"
    for group in groups[:limit]:
        first, shown = group[0], group[:limit]
        yield f"#### {first.severity.capitalize()}: {prose(first.title)} ({code(first.rule)})"
        yield "\n".join(f"- {code(place(f.path, f.line))}: {prose(_message(f))}" for f in shown)
        if len(group) > len(shown):
            yield f"{len(group) - len(shown):,} more not shown."
        if first.remediation:
            yield f"Fix: {prose(first.remediation)}"
        if first.explanation_error:
            yield prose(_failure(first))
        if first.explanation:
            yield as_markdown(first.explanation)
    if limit is not None and len(groups) > limit:
        yield f"{len(groups) - limit:,} more not shown."


def as_markdown(item: Explanation) -> str:
    blocks = [f"> {prose(notice(item))}"]
    for heading, kind, lines in parts(item):
        label = f"**{prose(heading)}**"
        if kind == "code":
            source = "\n".join(map(_inert_in_a_log, lines))
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", source))])
            blocks += [label, f"{fence}\n{source}\n{fence}"]
        elif kind == "list":
            blocks += [label, "\n".join(f"- {_paragraph(line)}" for line in lines)]
        else:
            blocks += [label, *map(_paragraph, lines)]
    return "\n\n".join(blocks)


def _paragraph(text: str) -> str:
    """One that starts like `1.` would be read as a list."""
    return re.sub(r"^([0-9]+)([.)])(?= |$)", r"\1\\\2", prose(text))


def _inert_in_a_log(line: str) -> str:
    """A CI runner obeys a line of its log that starts with `::`."""
    return re.sub(r"^(\s*)::", r"\1: :", visible(line))


def as_plain_text(item: Explanation) -> str:
    """On one line."""
    sections = (f"{heading}: {' '.join(lines)}" for heading, _, lines in parts(item))
    return " ".join((notice(item), *sections))
