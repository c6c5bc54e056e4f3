"""Scores the servers, tools and effects that mcpscan lists against the labels in tools/."""

import argparse
import json
import subprocess
from collections import defaultdict
from pathlib import Path

from corpus import GITHUB, MCPSCAN, fetch


def compared(figure, labelled, reported, unscored=()):
    for item in sorted(set(labelled) - set(unscored)):
        yield figure, item, item in reported
    for item in sorted(set(reported) - set(unscored)):
        yield f"{figure} precision", item, item in labelled


def tools_by_place(definitions):
    return {(d["path"], tool["name"]): tool for d in definitions for tool in d["tools"]}


def verdicts(labels, definitions):
    """Definitions are matched by file, and tools by file and name."""
    scope, ignore = tuple(labels["scope"]), tuple(labels.get("ignore", ()))
    wanted = labels["definitions"]
    found = [d for d in definitions if d["path"].startswith(scope)]
    found = [d for d in found if not d["path"].startswith(ignore)]
    yield from compared("definitions", {d["path"] for d in wanted}, {d["path"] for d in found})
    for label in (d for d in wanted if d.get("open") is not None):
        answers = [bool(d["open"]) for d in found if d["path"] == label["path"]]
        yield "open", label["path"], bool(answers) and any(answers) == label["open"]
    labelled, reported = tools_by_place(wanted), tools_by_place(found)
    yield from compared("tools", labelled, reported)
    for key, label in labelled.items():
        effects = reported[key]["effects"] if key in reported else []
        kinds, steered = {e["kind"] for e in effects}, {e["kind"] for e in effects if e["steered"]}
        maybe = label.get("maybe", [])
        for figure, kind, right in (
            *compared("effects", label["effects"], kinds, maybe),
            *compared(
                "steered", label.get("steered", []), steered, maybe + label.get("confined", [])
            ),
        ):
            yield figure, (*key, kind), right


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder for the repositories' files")
    corpus, tally = parser.parse_args().corpus, defaultdict(list)
    for file in sorted(Path(__file__).with_name("tools").glob("*.json")):
        labels, tree = json.loads(file.read_text("utf-8")), corpus / file.stem
        if not tree.is_dir():
            fetch(f"{GITHUB}/{labels['repo']}", labels["commit"], tree)
        command = [MCPSCAN, "scan", tree, "--format", "json", "--jobs", "1"]
        report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        for figure, item, right in verdicts(labels, report.get("definitions", [])):
            tally[figure].append(right)
            if not right:
                print(f"{figure}: {file.stem} {item}")
    for figure, rights in sorted(tally.items()):
        print(f"{figure:22} {sum(rights) / len(rights):6.1%}  {sum(rights)} of {len(rights)}")


if __name__ == "__main__":
    main()
