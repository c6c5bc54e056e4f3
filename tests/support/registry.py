"""A real `mcpscan serve` in a process of its own, and a receiver for its webhooks."""

import json
import os
import re
import shutil
import subprocess
import sys
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx2
import psutil

from support.git_hosts import serving
from support.repositories import write
from support.waiting import eventually, has_ended

TOKEN = "FAKE-registry-token"
WEBHOOK_SECRET = "whsec_RkFLRS13ZWJob29rLXNlY3JldA=="
_MAIN = "import sys\nfrom mcpscan.cli import main\nsys.exit(main())"


class Registry:
    """Its home, its working folder and the root that it may scan are all `folder`."""

    def __init__(self, folder, *flags, variables=None, prelude=""):
        self.folder, self._log = folder, folder / f"{uuid.uuid4()}.log"
        (folder / "scratch").mkdir(exist_ok=True)
        environment = {
            "PATH": os.path.dirname(shutil.which("git")) + os.pathsep + os.defpath,
            "HOME": str(folder),
            "TMPDIR": str(folder / "scratch"),
            "MCPSCAN_TOKEN": TOKEN,
            "MCPSCAN_WEBHOOK_SECRET": WEBHOOK_SECRET,
            **(variables or {}),
        }
        usual = "--port", 0, "--jobs", 2, "--allow-root", folder, "--allow-host", "git.example"
        with self._log.open("w") as log:
            self.process = psutil.Popen(
                [sys.executable, "-P", "-c", prelude + _MAIN, "serve", *map(str, usual + flags)],
                cwd=folder,
                env={name: value for name, value in environment.items() if value is not None},
                stdout=log,
                stderr=subprocess.STDOUT,
            )

    def __enter__(self):
        try:
            eventually(lambda: "http://" in self.log or self.process.poll() is not None)
            assert self.process.poll() is None, self.log
            self.url = re.search(r"http://\S+", self.log)[0]
            self.http = httpx2.Client(
                base_url=f"{self.url}/api/v1",
                headers={"Authorization": f"Bearer {TOKEN}"},
                timeout=60,
                trust_env=False,
            )
            assert self.http.get(f"{self.url}/health").json() == {"status": "ok"}
        except BaseException:
            self.end(9)
            raise
        return self

    def __exit__(self, *_):
        self.end(9)
        self.http.close()

    def end(self, signal):
        """Whatever it started must end with it, and leave no clone."""
        if self.process.poll() is None:
            started = self.process.children(recursive=True)
            self.process.send_signal(signal)
            self.process.wait(30)
            eventually(lambda: all(map(has_ended, started)))

    @property
    def log(self):
        return self._log.read_text()

    def get(self, path, **query):
        return _answer(self.http.get(path, params=query))

    def items(self, path, **query):
        return self.get(path, limit=500, **query)["items"]

    def everything(self):
        return {path: self.items(path) for path in ("agents", "mcp-servers", "audit")}

    def token(self, scope, name="a token"):
        return _answer(self.http.post("tokens", json={"name": name, "scope": scope}))

    def register(self, name, location=None):
        body = {"name": name, "type": "ai_agent", "code_repository": location and str(location)}
        return Agent(self, _answer(self.http.post("agents", json=body))["id"], location)

    def agent_with(self, files, name=None):
        """Registered, and scanned in the background."""
        folder = write(self.folder / f"code-{uuid.uuid4().int % 10**9}", files)
        return self.register(name or folder.name, folder).scanned()


class Agent:
    def __init__(self, registry, id, location=None):
        self._registry, self.id, self.location = registry, id, location
        self.detect_path = f"agents/{id}/mcp-servers/detect-intelligent"

    def get(self):
        return self._registry.get(f"agents/{self.id}")

    def scanned(self):
        eventually(lambda: self.get()["status"] != "pending")
        return self

    @property
    def talks_to(self):
        return {server["identity"]: server for server in self.get()["talks_to"]}

    @property
    def actions(self):
        entries = self._registry.items("audit", agent_id=self.id)
        return [(entry["action"], entry["identity"]) for entry in reversed(entries)]

    def findings(self, **query):
        return self._registry.items("findings", agent_id=self.id, **query)

    def detect(self, **body):
        return _answer(self._registry.http.post(self.detect_path, json=body))

    def upload(self, report, **query):
        path = f"agents/{self.id}/reports"
        return _answer(self._registry.http.post(path, content=json.dumps(report), params=query))


def _answer(response):
    assert response.is_success, response.text
    return response.json()


class _Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append((body, dict(self.headers)))
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 204)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def webhook_receiver(*statuses):
    """Answers with `statuses`, and then accepts. Yields its URL and what it has received."""
    server = HTTPServer(("127.0.0.1", 0), _Receiver)
    server.received, server.statuses = [], list(statuses)
    with serving(server) as address:
        yield f"http://{address}/hook", server.received
