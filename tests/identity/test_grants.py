import pytest

from mcpscan.identity.grants import seal_grants, widened
from mcpscan.identity.seal import reseal
from support.launches import sealed

FILES = "npx -y @modelcontextprotocol/server-filesystem"


def grants_of(line, **fields):
    evidence = sealed(*line.split(), files=["docs/a.md"], **fields).evidence
    assert reseal(evidence) == evidence
    return evidence.grants


@pytest.mark.parametrize(
    ("line", "grants"),
    [
        (f"{FILES} docs/ /srv/a/../b ${{HOME}}/x", "path:./docs path:/srv/b path:~/x"),
        (rf"{FILES} C:\Users\me ${{DATA}}", "path:* path:C:/Users/me"),
        ("npx notes --allowed-dirs /a,/b --config /etc/n", "path:/a path:/b"),
        ("node srv.js ./data ./settings.json", "path:./data"),
        ("npx notes --root=docs --repo acme/notes", "path:./docs"),
        ("uv --directory /opt/x run notes", ""),
        ("uvx mcp-server-git", "path:/"),
        ("uvx mcp-server-git --repository .", "path:."),
        ("npx notes --readOnly", "read_only"),
        ("npx notes --read-only=false", ""),
        ("npx notes --read-only false", ""),
        ("npx notes --read-only=${RO}", ""),
        ("uvx pg --access-mode restricted", "read_only"),
        ("uvx pg --access-mode=unrestricted", "writes"),
        ("uvx eks --allow-write", "writes"),
        ("env READ_ONLY_MODE=1 uvx notes", "read_only"),
        ("npx mcp-remote https://a.example.com/mcp?read_only=true", "read_only"),
        ("uvx mcp-proxy-for-aws --read-only https://a.example.com/mcp", "read_only"),
        ("docker run --read-only img", "read_only_root"),
        ("docker run img stdio --read-only", "read_only"),
        ("docker run -e GITHUB_READ_ONLY=1 img", "read_only"),
        ("docker run -itv ./a:/a:ro -v data:/d img /a", "read_only_mount:./a volume:data"),
        ("docker run --mount type=bind,src=/,dst=/h img", "mount:/"),
        ("docker run --mount=type=bind,source=/a,target=/h,readonly img", "read_only_mount:/a"),
        ("docker run --privileged --net host img", "host_network privileged"),
        ("docker run --privileged=false --network=none img", "no_network"),
        ("docker run --cap-add sys_admin --pid=host img", "capability:SYS_ADMIN host_processes"),
        ("docker exec --privileged box notes --read-only", "privileged read_only"),
        ("docker compose run -v /:/h notes", "mount:/"),
        (f"ssh box {FILES}@1.0.0 /srv", "path:/srv pinned_target"),
        (f"{FILES} --zone tulip --quiet docs", "path:./docs"),
        ("sudo npx notes", "privileged"),
        (f"{FILES} --token /tulip /0f3a9c1e5b2d4f60aa", "path:*"),
    ],
)
def test_what_a_command_line_grants(line, grants):
    assert grants_of(line) == tuple(grants.split())


def test_variables_headers_and_queries_grant_too():
    env = {"GITHUB_READ_ONLY": "1", "PATH": "/usr/bin"}
    assert grants_of("docker run -e GITHUB_READ_ONLY img", env=env) == ("read_only",)
    assert grants_of("npx notes", env={"ALLOWED_DIRS": "/a:/b"}) == ("path:/a", "path:/b")
    url = "https://a.example.com/mcp"
    assert grants_of("", url=f"{url}?project=x&read_only=true") == ("read_only",)
    assert grants_of("", url=f"{url}?read_only=false") == ()
    assert grants_of("", url=url, headers={"X-MCP-Readonly": "true"}) == ("read_only",)


def test_a_relative_path_is_below_the_working_folder():
    assert grants_of(f"{FILES} . /srv", cwd="docs") == ("path:./docs", "path:/srv")
    assert grants_of(f"{FILES} .", cwd="/") == ("path:/",)


def test_only_the_vocabulary_crosses_the_seal():
    written = ["tulip", "secret:tulip", "path:tulip", "volume:a=tulip", "read_only"]
    assert seal_grants(written) == ("path:*", "read_only", "volume:*")


@pytest.mark.parametrize(
    ("before", "after", "wider"),
    [
        ("path:./docs", "path:/", "+path:/"),
        ("path:./docs", "path:./docs/public", ""),
        ("path:./docs", "path:./docs2", "+path:./docs2"),
        ("path:.", "path:./docs", ""),
        ("path:.", "path:..", "+path:.."),
        ("path:..", "path:./a", ""),
        ("path:..", "path:../..", "+path:../.."),
        ("path:/", "path:~", ""),
        ("path:./a path:./b", "path:./a", ""),
        ("path:./a", "", "-path:./a"),
        ("mount:./a", "read_only_mount:./a/b", ""),
        ("read_only_mount:./a", "mount:./a", "+mount:./a"),
        ("mount:./a", "", ""),
        ("read_only", "", "-read_only"),
        ("", "read_only", ""),
        ("", "privileged", "+privileged"),
        ("privileged", "capability:NET_ADMIN", ""),
    ],
)
def test_whether_grants_are_wider(before, after, wider):
    assert widened(before.split(), after.split()) == wider.split()


def test_a_grant_follows_its_folder():
    assert widened(["path:./mail/data"], ["path:./email/data"], lambda path: f"e{path}") == []
