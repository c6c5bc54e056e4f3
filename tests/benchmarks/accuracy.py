"""Scores mcpscan against model-labelled connections in public repositories.

    python tests/benchmarks/accuracy.py FOLDER [--group products]

Repositories that FOLDER lacks are fetched into it, about 1.3 GB for `labels`. Keep it outside this
checkout. labels/README.md describes the labels.

A finding is one server at one file. It matches a label of that server if its file, or a file of
its trace, is one of the label's. Recall counts labels matched; precision counts findings in the
labelled scope that match. A `dynamic` finding in place of a missed label counts against recall
alone. Agents, tools and transports are scored on matched labels that give them.

`noticed` counts the labels that are matched, or whose file has a diagnostic or a `dynamic` finding.
`calm` counts the repositories with at most two `unresolved-client` warnings on unlabelled files in
scope, and `within-limits` those with no `limit` or `not-followed` diagnostic in scope.
"""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import corpus

EMPTY_REPORT = {"agents": [], "servers": [], "edges": [], "diagnostics": []}
MAX_TRACE_STEPS = 12
MAX_STRAY_WARNINGS = 2


class Finding:
    def __init__(self, path: str, server: str) -> None:
        self.path, self.server = path, server
        self.files = {path}
        self.agents: set[str] = set()
        self.tools: set[str] = set()
        self.transports: set[str | None] = set()


class Mark(NamedTuple):
    figure: str
    right: bool
    subject: str


def findings_of(report: dict) -> list[Finding]:
    declared = {a["id"]: a["name"] for a in report["agents"] if a["kind"] == "declared"}
    identity = {server["id"]: server["identity"] for server in report["servers"]}
    findings: dict[tuple[str, str], Finding] = {}
    for edge in report["edges"]:
        for evidence in edge["evidence"]:
            if evidence["method"] in ("code_scan", "config_files"):
                key = evidence["path"], identity[edge["server"]]
                finding = findings.setdefault(key, Finding(*key))
                trace = evidence.get("trace", ())[:MAX_TRACE_STEPS]
                finding.files |= {step["path"] for step in trace}
                finding.tools |= {*edge.get("tools", ()), *(evidence.get("allowed_tools") or ())}
                finding.transports.add(evidence.get("transport"))
                if edge["agent"] in declared:
                    finding.agents.add(declared[edge["agent"]])
    return [findings[key] for key in sorted(findings)]


def files_of(label: dict) -> set[str]:
    return {label["path"], *label.get("also_paths", ())}


def matches(label: dict, findings: list[Finding]) -> list[Finding]:
    servers, files = [label["server"], *label.get("accept", ())], files_of(label)
    return [f for f in findings if f.server in servers and not f.files.isdisjoint(files)]


def in_scope(path: str, labels: dict) -> bool:
    is_ignored = path.startswith(tuple(labels.get("ignore", ())))
    return path.startswith(tuple(labels["scope"])) and not is_ignored


def label_marks(label: dict, found: list[Finding], flagged: set[str]) -> Iterator[Mark]:
    subject = f"{label['path']}:{label['line']} {label['server']}"
    for part in ("", f"[{label['needs']}]", f"[{label['language']}]"):
        yield Mark(f"recall{part}", bool(found), subject)
    yield Mark("noticed", bool(found or files_of(label) & flagged), subject)
    if not found:
        return
    # Other programs may take their server from the same shared file.
    found = [finding for finding in found if finding.path == label["path"]] or found
    if transport := label.get("transport"):
        right = any(transport in finding.transports for finding in found)
        yield Mark("transport", right, f"{subject}: {transport}")
    for kind in ("agent", "tool"):
        if expected := label.get(f"{kind}s"):
            reported = {name for finding in found for name in getattr(finding, f"{kind}s")}
            for name in expected:
                yield Mark(f"{kind}s", name in reported, f"{subject}: {name}")
            for name in sorted(reported):
                yield Mark(f"{kind}-precision", name in expected, f"{subject}: {name}")


def diagnostic_marks(labels: dict, report: dict) -> Iterator[Mark]:
    def files_with(*codes: str) -> set[str]:
        paths = (found["path"] for found in report["diagnostics"] if found["code"] in codes)
        return {path for path in paths if path and in_scope(path, labels)}

    stray = files_with("unresolved-client").difference(*map(files_of, labels["connections"]))
    yield Mark("calm", len(stray) <= MAX_STRAY_WARNINGS, " ".join(sorted(stray)))
    cut_short = files_with("limit", "not-followed")
    yield Mark("within-limits", not cut_short, " ".join(sorted(cut_short)))


def marks_of(labels: dict, report: dict) -> Iterator[Mark]:
    yield from diagnostic_marks(labels, report)
    findings = findings_of(report)
    flagged = {diagnostic["path"] for diagnostic in report["diagnostics"]}
    flagged.update(*(finding.files for finding in findings if finding.server == "dynamic"))
    matched: set[Finding] = set()
    missed_files: set[str] = set()
    for label in labels["connections"]:
        found = matches(label, findings)
        matched.update(found)
        if not found:
            missed_files |= files_of(label)
        yield from label_marks(label, found, flagged)
    for finding in findings:
        scored = in_scope(finding.path, labels)
        stands_for_a_miss = finding.server == "dynamic" and finding.files & missed_files
        if scored and (finding in matched or not stands_for_a_miss):
            yield Mark("precision", finding in matched, f"{finding.path} {finding.server}")


def scan(folder: Path, name: str, remote: str) -> dict:
    command = [corpus.MCPSCAN, corpus.tree_of(folder, name, remote), "--format", "json", "--quiet"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("folder", type=Path, help="holds each repository as <owner>+<name>")
    add("--group", choices=corpus.GROUPS, default="labels", help="the folder of labels to score")
    add("--only", default="", metavar="TEXT", help="repositories with this in their name")
    add("--remote", default=corpus.GITHUB, metavar="URL", help="a mirror to fetch from")
    add("-v", "--verbose", action="store_true", help="list every disagreement")
    args = parser.parse_args()
    if not any(args.only in name for name in corpus.names(args.group)):
        parser.error("--only matches no labelled repository")
    return args


def main() -> int:
    args = arguments()
    results: dict[str, list[bool]] = defaultdict(list)
    failed = []
    for name in (name for name in corpus.names(args.group) if args.only in name):
        try:
            report = scan(args.folder, name, args.remote)
        except subprocess.CalledProcessError:
            report = EMPTY_REPORT
            failed.append(name)
        for mark in marks_of(corpus.labels_of(name), report):
            results[mark.figure].append(mark.right)
            if args.verbose and not mark.right and "[" not in mark.figure:
                print(f"{name}: {mark.figure}: {mark.subject}")
    for figure, marks in sorted(results.items()):
        print(f"{figure:24}{sum(marks) / len(marks):7.1%}  {sum(marks)}/{len(marks)}")
    if failed:
        print("not fetched or not scanned, and scored as missed:", *failed, file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
