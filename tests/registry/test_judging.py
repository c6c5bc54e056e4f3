"""The operator's settings, policies and advisories, applied with no rescan."""

import json
import shutil
from http.server import BaseHTTPRequestHandler, HTTPServer

from support.company import DOCS, RISKY, SHOP
from support.git_hosts import SshHost, serving
from support.registry import Registry, webhook_receiver
from support.repositories import servers, write
from support.waiting import eventually

NOTES = {".mcp.json": servers(notes="npx -y notes-mcp@1.2.0")}
MALWARE = {
    "id": "MAL-2026-0001",
    "modified": "2026-01-01T00:00:00Z",
    "summary": "Malicious code in notes-mcp",
    "affected": [{"package": {"ecosystem": "npm", "name": "notes-mcp"}, "versions": ["1.2.0"]}],
}
# It compiles, and fails on every server.
FAULTY = "int(mcp.identity) > 0"
POLICY = """\
- id: no-wiki
  title: The wiki is closed
  severity: critical
  expression: mcp.identity.contains("wiki")
  message: "{mcp.identity} is closed."
  remediation: Use the handbook.
"""


def test_a_new_advisory_is_applied_audited_and_notified_with_no_rescan(tmp_path):
    (tmp_path / "osv").mkdir()
    with (
        webhook_receiver() as (hook, received),
        Registry(tmp_path, "--advisories", "osv", "--webhook", hook) as registry,
    ):
        agent = registry.agent_with(NOTES)
        scanned_at = agent.get()["detected_at"]
        shutil.rmtree(agent.location)
        write(tmp_path, {"osv/new.json": MALWARE})
        [finding] = eventually(lambda: agent.findings(severity="critical"))
        assert (finding["rule"], agent.get()["detected_at"]) == ("malicious-package", scanned_at)
        assert agent.actions[-1] == ("finding.opened", None)
        eventually(lambda: len(received) == 2)
        event = json.loads(received[1][0])
        assert (event["type"], event["data"]["findings"][0]["id"]) == (
            "risk.increased",
            finding["id"],
        )

        write(tmp_path, {"osv/new.json": "{ cut sho"})
        assert "stays in force" in eventually(lambda: registry.get("status")["problem"])
        assert agent.findings(severity="critical") == [finding]
        write(tmp_path, {"osv/new.json": {**MALWARE, "withdrawn": "2026-01-02T00:00:00Z"}})
        eventually(lambda: agent.findings(severity="critical", state="fixed"))
        assert registry.get("status")["problem"] is None


def test_the_operator_s_settings_and_policies_judge_every_agent(tmp_path):
    accepted = '[[suppress]]\nrule = "known-advisory"\nreason = "Until March."\n'
    write(tmp_path, {"company.toml": f'exclude = ["old/**"]\n{accepted}', "policy.yaml": POLICY})
    with Registry(tmp_path, "--settings", "company.toml", "--policy", "policy.yaml") as registry:
        agent = registry.agent_with({**RISKY, "old/.mcp.json": SHOP[".mcp.json"]})
        assert DOCS not in agent.talks_to
        assert [item["rule"] for item in agent.findings()][:2] == [
            "no-wiki",
            "hard-coded-credential",
        ]
        [suppressed] = agent.findings(state="suppressed")
        assert suppressed["suppressed"] == "Until March."

        write(tmp_path, {"company.toml": 'exclude = ["old/**"]\n'})
        [reopened] = eventually(lambda: agent.findings(search="known-advisory"))
        assert reopened["first_seen"] == suppressed["first_seen"]
        assert agent.actions.count(("finding.opened", None)) == 3

        label = '[capabilities]\n"url:https://crm.example.com/mcp" = ["database"]\n'
        write(tmp_path, {"company.toml": f'exclude = ["old/**"]\n{label}'})
        eventually(lambda: agent.get()["posture"]["capabilities"] == ["database"])
        assert [s["identity"] for s in registry.items("mcp-servers", search="database")] == [
            "url:https://crm.example.com/mcp"
        ]

        found = agent.findings()
        write(tmp_path, {"policy.yaml": POLICY.replace('mcp.identity.contains("wiki")', FAULTY)})
        eventually(lambda: registry.items("diagnostics", search="not-judged"))
        assert [item["number"] for item in agent.findings()] == [item["number"] for item in found]

        write(agent.location, {".mcp.json": servers()})
        assert agent.detect()["total_talks_to"] == 0


class _Services(BaseHTTPRequestHandler):
    """OSV with one record, and a deps.dev that knows nothing."""

    def do_POST(self):
        queries = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["queries"]
        listed = {"vulns": [{name: MALWARE[name] for name in ("id", "modified")}]}
        self._answer(200, {"results": [listed for _ in queries]})

    def do_GET(self):
        self._answer(*((200, MALWARE) if MALWARE["id"] in self.path else (404, {})))

    def _answer(self, status, body):
        self.send_response(400 if self.server.is_broken else status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


def test_a_failed_look_up_is_a_warning_and_fixes_nothing(tmp_path):
    services = HTTPServer(("127.0.0.1", 0), _Services)
    services.is_broken = False
    user_settings = {"config/mcpscan/config.toml": "[online]\nmax-downloads = 0\n"}
    with serving(services) as address:
        variables = {
            **dict.fromkeys(["MCPSCAN_OSV_URL", "MCPSCAN_DEPS_URL"], f"http://{address}"),
            "XDG_CONFIG_HOME": str(write(tmp_path, user_settings) / "config"),
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
        }
        with Registry(tmp_path, "--online", variables=variables) as registry:
            agent = registry.agent_with(NOTES)
            [finding] = agent.findings(severity="critical")
            services.is_broken = True
            shutil.rmtree(tmp_path / "cache")
            agent.detect()
            assert agent.findings(severity="critical") == [finding]
            assert registry.items("diagnostics", search="lookup-failed")
            assert agent.get()["posture"]["gaps"]["unchecked"]


def test_a_scan_of_a_repository_that_was_replaced_meanwhile_is_dropped(tmp_path):
    host = SshHost(tmp_path / "host")
    old, new = host.add("old", SHOP), host.add("new", NOTES)
    host.hold("old")
    with Registry(tmp_path, variables=host.variables) as registry:
        agent = registry.register("moving", old)
        host.waiting("old")
        registry.http.patch(f"agents/{agent.id}", json={"code_repository": new})
        host.release("old")
        assert set(agent.scanned().talks_to) == {"npm:notes-mcp"}
        assert ("connection.added", DOCS) not in agent.actions
