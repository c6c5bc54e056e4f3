import pickle
from types import SimpleNamespace

from mcpscan.fleet.targets import Target
from mcpscan.fleet.task import Task, attempt
from mcpscan.scanning.settings import Settings

HOST = "k3j5h2g7f8d9s1a4q6w0"


def test_a_hidden_host_does_not_leave_the_worker(tmp_path):
    config = f'{{"mcpServers": {{"n": {{"url": "https://{HOST}.example.com/mcp"}}}}}}'
    (tmp_path / ".mcp.json").write_text(config)
    task = Task(Target("desk", str(tmp_path), str(tmp_path)), Settings(), 60, None)
    outcome = attempt(task, SimpleNamespace(call=lambda scan, task, _: scan(task)))
    assert [server.identity for server in outcome.report.servers] == [
        "url:https://*.example.com/mcp"
    ]
    assert HOST.encode() not in pickle.dumps(outcome)
