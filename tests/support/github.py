"""A mock of GitHub's comment API on loopback, and a runner for action.yml's own steps."""

import json
import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

import yaml

from support.repositories import GIT_VARIABLES

PROJECT = Path(__file__).parents[2]
ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
TOKEN = "fake-workflow-token"
REPOSITORY = "acme/bot"
BOT = {"login": "github-actions[bot]", "type": "Bot"}


class _Api(BaseHTTPRequestHandler):
    def answer(self):
        api, url = self.server, urlsplit(self.path)
        sent = self.rfile.read(int(self.headers["Content-Length"] or 0))
        body = json.loads(sent)["body"] if sent else ""
        route = f"{self.command} {url.path.removeprefix(f'/repos/{REPOSITORY}/issues')}"
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {}
        if route == "GET /7/comments":
            query = {key: int(value) for key, (value,) in parse_qs(url.query).items()}
            size = min(query.get("per_page", 30), 100)
            return 200, api.comments[(query.get("page", 1) - 1) * size :][:size]
        if route == "GET /user" and api.author is not BOT:
            return 200, api.author
        if api.refusal or route == "GET /user":
            return api.refusal or 403, {}
        if len(body) > 65_536:
            return 422, {}
        if route == "POST /7/comments":
            return 201, api.add(body, api.author)
        if edited := re.fullmatch(r"PATCH /comments/(\d+)", route):
            api.comments[int(edited[1])]["body"] = body
            return 200, {}
        return 404, {}

    def do_GET(self):
        limits = self.server.rate_limits
        status, reply, headers = limits.pop() if limits else (*self.answer(), {})
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass


class _Server(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Api)
        self.comments, self.refusal, self.author = [], None, BOT
        # Each is the status, body and headers of one answer, given before any other.
        self.rate_limits = []

    def add(self, body, user):
        self.comments.append({"id": len(self.comments), "body": body, "user": user})
        return self.comments[-1]


@contextmanager
def mock_api():
    with _Server() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


class Run(NamedTuple):
    code: int
    log: str
    summary: str
    outputs: dict
    # What the SARIF upload was given, if its step was reached.
    upload: dict | None


def run_action(workspace, temp, api, server_url, event, inputs, *, install=False):
    """Runs each `run` step as GitHub does. A `uses` step is another's code, and is stood in for."""
    context = {
        "github.token": TOKEN,
        "github.action_path": str(PROJECT),
        "runner.temp": str(temp),
        "steps.python.outputs.python-path": sys.executable,
        "steps.install.outputs.python": "" if install else sys.executable,
    }

    def filled(text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda found: context.get(found[1], ""), text)

    assert inputs.keys() <= ACTION["inputs"].keys()
    for name, declared in ACTION["inputs"].items():
        context[f"inputs.{name}"] = inputs.get(name, filled(declared["default"]))
    files = {name: temp / name for name in ("event", "output", "summary")}
    files["event"].write_text(json.dumps(event))
    files["summary"].write_text("")
    variables = {
        # pip needs to know this machine's package index.
        **(os.environ if install else {"PATH": os.environ["PATH"], "HOME": str(temp)}),
        **GIT_VARIABLES,
        "RUNNER_TEMP": str(temp),
        "GITHUB_API_URL": f"http://127.0.0.1:{api.server_port}",
        "GITHUB_SERVER_URL": server_url,
        "GITHUB_REPOSITORY": REPOSITORY,
        "GITHUB_WORKSPACE": str(workspace),
        "GITHUB_EVENT_PATH": str(files["event"]),
        "GITHUB_OUTPUT": str(files["output"]),
        "GITHUB_STEP_SUMMARY": str(files["summary"]),
    }
    code, log, upload = 0, "", None
    for step in ACTION["runs"]["steps"]:
        if "if" in step:
            if _holds_after_failure(step["if"], context):
                upload = {name: filled(value) for name, value in step["with"].items()}
        elif "run" in step and code == 0 and (install or step["id"] != "install"):
            files["output"].write_text("")
            done = subprocess.run(
                ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
                cwd=filled(step.get("working-directory", str(workspace))),
                env={**variables, **{name: filled(value) for name, value in step["env"].items()}},
                capture_output=True,
                text=True,
            )
            code, log = done.returncode, log + done.stdout + done.stderr
            for line in files["output"].read_text().splitlines():
                name, _, value = line.partition("=")
                context[f"steps.{step['id']}.outputs.{name}"] = value
    outputs = {name: filled(output["value"]) for name, output in ACTION["outputs"].items()}
    return Run(code, log, files["summary"].read_text(), outputs, upload)


def _holds_after_failure(condition, context):
    first, *terms = condition.strip("${} ").split(" && ")
    assert first == "!cancelled()"
    tests = [re.fullmatch(r"(\S+) (==|!=) '(.*)'", term).groups() for term in terms]
    return all((context.get(name, "") == value) == (sign == "==") for name, sign, value in tests)
