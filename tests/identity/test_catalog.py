from collections import Counter

import pytest

from mcpscan.identity.naming import describe_server, is_local, likely_server, package_url, provides
from mcpscan.identity.seal import reseal_identity
from mcpscan.policy.advisories import Advisories
from mcpscan.report.package_uses import Named
from mcpscan.rulebook.catalog import catalog
from mcpscan.rulebook.data import load_builtin

FILESYSTEM = "npm:@modelcontextprotocol/server-filesystem"


def test_the_catalog_is_consistent():
    known = catalog()
    identities = [identity for server in known.servers for identity in server.identities]
    tools = [tool for server in known.servers for tool in server.tools]
    assert [x for x, n in Counter([*identities, *known.sdks, *tools]).items() if n > 1] == []
    assert [i for i in [*identities, *known.sdks] if reseal_identity(i) != i] == []
    assert {c for server in known.servers for c in server.capabilities} == set(known.capabilities)
    current = {server.name for server in known.servers if not server.archived}
    successors = {server.successor for server in known.servers if server.successor}
    assert {name for name in successors - current if "/" not in name} == set()
    assert [a.id for a in known.advisories if not known.server(a.package)] == [
        a.id for a in known.advisories if known.sdk_role(a.package)
    ]


def test_the_runner_rules_use_only_known_words():
    rows = load_builtin("runners.yaml")["runners"]
    keys = "commands packages operand flags other_flags skip ignore_case flags_after_operand"
    operands = "npm pypi oci go script file program runner url none"
    roles = "switch value pair package module script url connectors shell inline directory"
    assert {key for row in rows for key in row} == set(keys.split())
    assert {row.get("operand", "none") for row in rows} == set(operands.split())
    assert {role for row in rows for role in row.get("flags", {})} == {
        *roles.split(),
        *("registry", "env", "header", "header_pair", "connector_tools"),
    }
    commands = [command for row in rows for command in row["commands"]]
    assert len(commands) == len(set(commands))
    assert {command.rpartition(" ")[0] for command in commands} - {""} <= set(commands)


@pytest.mark.parametrize(
    ("identity", "declared", "name", "capabilities"),
    [
        (FILESYSTEM, "files", "filesystem", ("file_read", "file_write")),
        ("url:https://gitmcp.io/acme/notes", None, "gitmcp", ("network",)),
        ("url:https://gitmcp.io.example.com/mcp", None, "gitmcp.io.example.com", ()),
        ("npm:@acme/notes", "mine", "mine", ()),
        ("npm:@acme/mcp", None, "@acme/mcp", ()),
        ("local:tools/serve.py", None, "serve.py", ()),
        ("dynamic", None, "dynamic", ()),
    ],
)
def test_a_server_is_described(identity, declared, name, capabilities):
    facts = describe_server(identity, declared)
    assert (facts.name, facts.capabilities) == (name, capabilities)


@pytest.mark.parametrize(
    ("identity", "purl"),
    [
        ("npm:@acme/notes", "pkg:npm/%40acme/notes@1"),
        ("pypi:notes", "pkg:pypi/notes@1"),
        ("oci:mcp/fetch", "pkg:docker/mcp/fetch@1"),
        ("oci:oci.example.com/a/b", "pkg:docker/a/b@1?repository_url=oci.example.com"),
        ("go:github.com/acme/srv", "pkg:golang/github.com/acme/srv@1"),
        ("go:github.com/acme/srv/v2/cmd/x", "pkg:golang/github.com/acme/srv/v2@1#cmd/x"),
        ("go:go.acme.dev/tools/srv/cmd/x", "pkg:golang/go.acme.dev/tools/srv@1#cmd/x"),
        ("go:github.com/firebase/genkit/go", "pkg:golang/github.com/firebase/genkit/go@1"),
        ("git:github.com/acme/srv", "pkg:github/acme/srv@1"),
        ("git:git.example.com/acme/srv", None),
        ("command:notes", None),
    ],
)
def test_package_urls(identity, purl):
    assert package_url(identity, "1") == purl


def test_local_identities():
    local = ["command:a", "module:a", "inprocess:a", "url:http://127.0.0.1:*", "url:ws://[::1]/a"]
    assert all(map(is_local, local))
    assert not any(map(is_local, ["npm:a", "local:a.py", "url:http://localhost.example.com"]))


def test_tools_point_to_one_server_or_none():
    assert likely_server(["git_log", "git_status", "fetch"]) == "git"
    assert likely_server(["git_log", "fetch"]) is None
    assert likely_server(["add"]) is None


@pytest.mark.parametrize(
    ("package", "identity", "expected"),
    [
        ("pypi:acme-mcp-server", "module:acme_mcp_server.main", True),
        ("pypi:acme-mcp-server", "command:acme-mcp-server", True),
        (FILESYSTEM, "command:mcp-server-filesystem", True),
        ("go:github.com/a/mcp-server-b", "go:github.com/a/mcp-server-b/cmd/b", True),
        ("go:github.com/a/mcp-server-b", "go:github.com/a/mcp-server-bc", False),
        (FILESYSTEM, "oci:mcp/filesystem", False),
        ("npm:acme-mcp-server", "module:acme_mcp_server", False),
        ("npm:@playwright/mcp", "command:mcp", False),
    ],
)
def test_what_a_package_provides(package, identity, expected):
    assert provides(package, identity) is expected


@pytest.mark.parametrize(
    ("identity", "version", "count"),
    [
        ("npm:mcp-remote", "0.0.4", 0),
        ("npm:mcp-remote", "0.1.15", 1),
        ("npm:mcp-remote", "0.1.16", 0),
        ("npm:mcp-remote", "0.1", 0),
        ("npm:mcp-remote", "^0.1.0", 0),
        ("npm:mcp-remote", "0.1.x", 0),
        ("npm:mcp-remote", None, 0),
        (FILESYSTEM, "0.6.4", 0),
        (FILESYSTEM, "2025.3.28", 2),
        (FILESYSTEM, "2025.7.1", 0),
        ("pypi:mcp", "1.9", 2),
        ("pypi:mcp", "1.23.0rc1", 1),
        ("pypi:mcp", "1.23", 0),
        ("go:github.com/github/github-mcp-server/cmd/github-mcp-server", "v0.22.0", 1),
    ],
)
def test_advisories_apply_to_exact_versions_in_range(identity, version, count):
    assert len(Advisories(()).of([Named(identity, version, "server")])) == count
