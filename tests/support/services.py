"""OSV, deps.dev and GitHub's list of repositories on loopback, as their documents describe them."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

from support.git_hosts import serving

HANG = object()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        service = self.server
        body = self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
        service.requests.append(f"{self.command} {unquote(self.path)}\n{self.headers}{body}")
        answer = service.fault(self.path) or service.answer(self, body)
        if answer is HANG:
            service.ended.wait()
            return
        status, reply, *headers = answer
        with suppress(OSError):
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(reply).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


class _Service(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.ended = [], threading.Event()
        # Given a request's path: an answer in place of the usual one, or None.
        self.fault = lambda path: None

    def fail_once(self, answer):
        left = [answer]
        self.fault = lambda path: left.pop() if left else None

    @contextmanager
    def running(self):
        with serving(self):
            try:
                yield self
            finally:
                self.ended.set()


class Osv(_Service):
    def __init__(self):
        super().__init__()
        self.page_size, self.queries = 1000, []
        self._records = {}

    def add(self, record, *versions):
        """`versions` are those for which a query finds it."""
        self._records[record["id"]] = record, versions

    def answer(self, request, body):
        if request.path == "/v1/querybatch":
            queries = json.loads(body)["queries"]
            self.queries += queries
            if len(queries) > 1000:
                return 400, {"code": 3, "message": "too many queries"}
            return 200, {"results": list(map(self._result, queries))}
        found = self._records.get(request.path.removeprefix("/v1/vulns/"))
        return (200, found[0]) if found else (404, {"code": 5, "message": "Bug not found."})

    def _result(self, query):
        hits = [
            {"id": record["id"], "modified": record["modified"]}
            for record, versions in self._records.values()
            if record["affected"][0]["package"] == query["package"]
            and query.get("version", versions[0]) in versions
        ]
        end = int(query.get("page_token", 0)) + self.page_size
        result = {"vulns": hits[end - self.page_size : end]} if hits else {}
        return {**result, "next_page_token": str(end)} if end < len(hits) else result


class DepsDev(_Service):
    def __init__(self):
        super().__init__()
        # By system and name: the default version, whether it is deprecated, and its Scorecard.
        self.packages = {}

    def answer(self, request, body):
        asked = re.fullmatch(r"/v3/systems/(\w+)/packages/([^/]+)(?:/versions/(.+))?", request.path)
        if asked and (known := self.packages.get((asked[1], unquote(asked[2])))):
            version, deprecated, score = known
            entry = {"versionKey": {"version": version}, "isDefault": True}
            source = {
                "projectKey": {"id": f"github.com/acme/{score}"},
                "relationType": "SOURCE_REPO",
            }
            whole = {**entry, "isDeprecated": deprecated, "relatedProjects": [source]}
            return 200, whole if asked[3] else {"versions": [entry]}
        if project := re.fullmatch(r"/v3/projects/github.com%2Facme%2F(.+)", request.path):
            return 200, {"scorecard": {"overallScore": float(project[1]), "checks": []}}
        return 404, b"package not found"


class GitHub(_Service):
    """An Enterprise server, whose API lies under /api/v3."""

    def __init__(self, token):
        super().__init__()
        self.token, self.clone_urls, self.page_size = token, [], 100
        self.api = self.links_to = f"{self.url}/api/v3"

    def answer(self, request, body):
        url = urlsplit(request.path)
        if request.headers["Authorization"] != f"Bearer {self.token}":
            return 401, {"message": "Bad credentials"}
        if url.path not in ("/api/v3/orgs/acme/repos", "/api/v3/organizations/7/repos"):
            return 404, {"message": "Not Found"}
        page = int(parse_qs(url.query).get("page", [1])[0])
        end = page * self.page_size
        listed = [{"clone_url": clone} for clone in self.clone_urls[end - self.page_size : end]]
        link = f'<{self.links_to}/organizations/7/repos?page={page + 1}>; rel="next"'
        return 200, listed, *[("Link", link)] * (end < len(self.clone_urls))
