"""The sentences that sum a report up, for the formats that people read."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from mcpscan.model.diagnostics import UNREAD_CODES
from mcpscan.model.findings import SEVERITIES, Difference, Finding, at_least
from mcpscan.model.live import ProcessCounts
from mcpscan.model.packages import Package
from mcpscan.model.records import DYNAMIC
from mcpscan.render.outline import is_test_only
from mcpscan.render.text import View, count
from mcpscan.report.report import Report

HOW_TO_APPROVE = "To accept findings, run mcpscan approve, which writes mcpscan.toml."
APPROVALS_COME_FROM_BASE = "Approvals are read from the base, so merge the settings first."
_NO_APPROVALS = "A scan of many repositories applies none of their own approvals: use --settings."
_REPOSITORIES_NAMED = 5
_KINDS = {"python": "Python", "javascript": "JS/TS", "go": "Go"}


def totals(report: Report, view: View | None = None) -> str:
    if view and view.lists_sdks and report.sdks and not report.edges:
        return f"{count(len(report.sdks), 'use')} of an SDK."
    if not report.definitions:
        return _connection_totals(report)
    tools = count(len({tool for found in report.definitions for tool in found.tools}), "tool")
    servers = count(len(report.definitions), "server")
    return f"{_connection_totals(report)} Builds {servers} with {tools}."


def unresolved_files(report: Report) -> int:
    return len({item.path for item in report.diagnostics if item.code == "unresolved-client"})


def _connection_totals(report: Report) -> str:
    unresolved = unresolved_files(report)
    files = count(unresolved, "file")
    if unresolved and not report.edges:
        return f"No server could be identified, but there is an MCP client in {files}."
    if not report.edges:
        return "No connection to an MCP server was found."
    unknown = sum(server.identity == DYNAMIC for server in report.servers)
    servers = count(len(report.servers), "server") + (f" ({unknown} dynamic)" if unknown else "")
    agents, edges = count(len(report.agents), "agent"), count(len(report.edges), "connection")
    more = f" An MCP client in {files} could not be resolved." if unresolved else ""
    return f"{agents}, {servers}, {edges}.{more}"


def folded_tests(report: Report) -> str:
    folded = sum(map(is_test_only, report.edges))
    return f"Not shown: {count(folded, 'connection')} in test code." if folded else ""


def what_was_read(report: Report) -> str:
    coverage = report.coverage
    kinds = ", ".join(f"{n:,} {_KINDS.get(kind, kind)}" for kind, n in coverage.files_read)
    unread = {item.path for item in report.diagnostics if item.code in UNREAD_CODES}
    unread -= {item.name for item in report.repositories}
    others = sum(item.code not in UNREAD_CODES for item in report.diagnostics)
    listed = count(coverage.files_listed, "file")
    sentences = [
        *_repositories(report),
        f"Of {listed}, read {kinds}." if kinds else f"Of {listed}, none needed reading.",
        f"Could not read {count(len(unread), 'file')} in full." if unread else "",
        f"{count(others, 'other warning' if unread else 'warning')}." if others else "",
        processes_read(coverage.processes),
        looked_up(report.packages),
        *_narrowing(report),
    ]
    return " ".join(filter(None, sentences))


def looked_up(packages: Sequence[Package]) -> str:
    checked = sum("files" in found.checked or "osv" in found.checked for found in packages)
    rest = " The rest are private, in no database, or failed." * (checked < len(packages))
    whole = count(len(packages), "package")
    return f"Looked up advisories for {checked:,} of {whole}.{rest}" if packages else ""


def blind_spots(counts: Mapping[str, int]) -> str:
    nouns = {kind.removesuffix("s").replace("_", " "): n for kind, n in counts.items()}
    return ", ".join(count(number, noun) for noun, number in nouns.items())


def unclassified(report: Report) -> str:
    known = sum(bool(server.capabilities) for server in report.servers)
    return (
        f"Unclassified: {len(report.servers) - known:,} of {count(len(report.servers), 'server')}."
        " What those can do is not known."
    )


def processes_read(counts: ProcessCounts | None) -> str:
    if counts is None:
        return ""
    missed = f"{counts.vanished:,} vanished, {counts.unreadable:,} unreadable"
    return f"Processes: {counts.read:,} read, {missed}."


def repositories(number: int) -> str:
    return f"{number:,} {'repository' if number == 1 else 'repositories'}"


def groups(report: Report, number: int) -> str:
    """What a large report is summed up by."""
    return repositories(number) if len(report.repositories) > 1 else count(number, "project")


def _repositories(report: Report) -> Iterator[str]:
    if report.repositories:
        yield f"From {repositories(len(report.repositories))}."
    if missed := [item.name for item in report.repositories if item.status != "ok"]:
        more = len(missed) - _REPOSITORIES_NAMED
        others = f" and {more:,} more" if more > 0 else ""
        yield f"Could not scan {', '.join(missed[:_REPOSITORIES_NAMED])}{others}."


def _narrowing(report: Report) -> Iterator[str]:
    coverage = report.coverage
    if coverage.exclude:
        globs = ", ".join(coverage.exclude)
        yield f"Excluded {count(coverage.excluded_count, 'file')} ({globs})."
    if coverage.methods and not {"code_scan", "dependencies", "config_files"} <= {
        *coverage.methods
    }:
        yield f"Used only {', '.join(coverage.methods)}."
    if coverage.min_confidence:
        yield f"Dropped evidence below {coverage.min_confidence:g}."
    if coverage.settings_file:
        yield f"Settings from {coverage.settings_file}."


def listed_findings(report: Report, view: View) -> list[Finding]:
    """Those worth a person's time, the most severe first."""
    lowest = "info" if view.verbose else view.list_from
    listed = [f for f in report.findings if f.counts and at_least(f.severity, lowest)]
    return sorted(listed, key=lambda finding: -SEVERITIES.index(finding.severity))


def asked_about(report: Report) -> list[Finding]:
    """Those that a model was asked to explain."""
    return [f for f in report.findings if f.explanation or f.explanation_error]


def by_rule(findings: list[Finding]) -> list[list[Finding]]:
    groups: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.severity, finding.rule), []).append(finding)
    return list(groups.values())


def finding_totals(report: Report) -> str:
    if not report.findings:
        return ""
    severities = Counter(finding.severity for finding in report.findings if finding.counts)
    suppressed = sum(finding.suppressed is not None for finding in report.findings)
    old = len(report.findings) - severities.total() - suppressed
    parts = [f"{severities[name]:,} {name}" for name in reversed(SEVERITIES) if severities[name]]
    asides = [
        f"{n:,} {what}" for n, what in ((old, "in the base"), (suppressed, "suppressed")) if n
    ]
    heading = "New findings" if report.changes else "Findings"
    aside = f" Not counted: {', '.join(asides)}." if asides else ""
    return f"{heading}: {', '.join(parts) or 'none'}.{aside}"


def approval_advice(report: Report) -> str:
    if report.repositories:
        return _NO_APPROVALS
    if report.changes is None:
        return HOW_TO_APPROVE
    advice = "To accept a finding, run mcpscan approve --finding ID on this branch."
    return f"{advice} {APPROVALS_COME_FROM_BASE}" if report.changes.base else advice


def before_and_after(difference: Difference) -> str:
    before, after = (", ".join(side) or "(unset)" for side in (difference.before, difference.after))
    return f"{difference.field}: {before} -> {after}"
