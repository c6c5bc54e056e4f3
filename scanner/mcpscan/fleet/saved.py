"""Each repository's report on disk. It is also all that a rerun needs to resume."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from mcpscan.fleet.fingerprints import digest
from mcpscan.fleet.targets import Target
from mcpscan.model.errors import McpscanError
from mcpscan.render.json import to_json
from mcpscan.report.report import Report

FOLDER = "repositories"
_MAX_STEM = 100


class Saved(NamedTuple):
    report: Report
    fingerprint: str


def report_file(out: Path, target: Target) -> Path:
    """Names that a file system could confuse, or refuse, get a digest."""
    stem = re.sub(r"[^a-z0-9._-]", "_", target.name.lower()).lstrip(".")[-_MAX_STEM:]
    suffix = "" if stem == target.name else f"-{digest(target.name)[:8]}"
    return out / FOLDER / f"{stem}{suffix}.json"


def saved_form(report: Report, target: Target, fingerprint: str) -> bytes:
    resume = {"target": digest(target.place), "fingerprint": fingerprint}
    return to_json({**report.to_dict(), "resume": resume}).encode()


def read_saved(out: Path, target: Target) -> Saved | None:
    """None if it is missing, damaged, or of another repository that had this name."""
    try:
        data = json.loads(report_file(out, target).read_bytes())
        report, resume = Report.from_dict(data), data["resume"]
        names = [repository.name for repository in report.repositories]
        if resume["target"] == digest(target.place) and names == [target.name]:
            return Saved(report, str(resume["fingerprint"]))
    except (OSError, ValueError, RecursionError, KeyError, TypeError, McpscanError):
        pass
    return None
