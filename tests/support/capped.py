"""Runs the real command under a cap on memory and CPU time."""

import json
import os
import resource
import subprocess
import sys

from support.clients import CLIENTS
from support.command_line import Run

MAX_BYTES = 1 << 30
MAX_CPU_SECONDS = 20
# Only for a process that waits for ever, which uses no CPU time.
_MAX_WAIT_SECONDS = 300

BYSTANDERS = {
    f"{folder}/good.{suffix}": client(f'"https://{folder}-{suffix}.example.com/sse"')
    for folder in ("aaa", "zzz")
    for suffix, client in CLIENTS.items()
}
_BYSTANDING = {f"url:https://{f}-{s}.example.com/sse" for f in ("aaa", "zzz") for s in CLIENTS}


def _cap():
    resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def write_files(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def run_capped(root, *flags, environment=()):
    done = subprocess.run(
        [sys.executable, "-P", "-m", "mcpscan", ".", "--format", "json", *flags],
        cwd=root,
        env={**os.environ, **dict(environment)},
        capture_output=True,
        text=True,
        preexec_fn=_cap,
        timeout=_MAX_WAIT_SECONDS,
    )
    return Run(done.returncode, done.stdout, done.stderr)


class Survived:
    """A strict scan of hostile files among ordinary ones, which it must not lose."""

    def __init__(self, root, files):
        run = run_capped(write_files(root, {**BYSTANDERS, **files}), "--strict")
        assert run.code in (0, 3), f"exit {run.code}: {run.err[-2000:]}"
        assert "Traceback" not in run.err
        self.report = json.loads(run.out)
        identities = {server["identity"] for server in self.report["servers"]}
        assert identities >= _BYSTANDING
        self.identities = identities - _BYSTANDING
        edges = self.report["edges"]
        self.connected = {e["path"] for edge in edges for e in edge["evidence"]} - set(BYSTANDERS)
        self.diagnostics = self.report["diagnostics"]
        assert [d for d in self.diagnostics if d["code"] == "internal-error"] == []
        assert [d for d in self.diagnostics if d["path"] in BYSTANDERS] == []
        self.limits = [
            d
            for d in self.diagnostics
            if d["code"] == "limit" or d["message"].startswith("not followed past")
        ]
        assert all("limit" in d["message"] for d in self.limits)
        self.unread = {
            d["path"]
            for d in self.diagnostics
            if d["code"] in ("unreadable", "syntax-error") or d in self.limits
        }
        assert run.code == (3 if self.unread else 0)
