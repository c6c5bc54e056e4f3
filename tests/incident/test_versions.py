import pytest

from mcpscan import McpscanError
from mcpscan.identity.spec import Spec, parse_spec
from mcpscan.identity.versions import in_range, ordered


@pytest.mark.parametrize(
    ("kind", "version", "wanted", "answer"),
    [
        ("npm", "0.2.3", "<0.2.10", True),
        ("npm", "0.10.0", "<0.2.10", False),
        ("npm", "v0.1.16", "0.1.16", True),
        ("npm", "0.1.16-beta.1", "<0.1.16", True),
        ("npm", "1.0.0-beta.11", "<1.0.0-beta.2", False),
        ("npm", "0.2.9", "<=0.2", True),
        ("npm", "1.4.0", "^1.2.3", True),
        ("npm", "0.3.0", "^0.2.3", False),
        ("npm", "1.2.9", "~1.2.3", True),
        ("npm", "1.2.9", "1.2.x", True),
        ("npm", "1.5.0", "1.2.3 - 1.6", True),
        ("npm", "2.0.1", "<1.0.0 || >=2.0.0 <2.1.0", True),
        ("npm", "1.5.0", "<1.0.0 || >=2.0.0 <2.1.0", False),
        ("npm", "1.5.0", ">= 1.0.0, < 2.0.0", True),
        ("npm", "0.1", "<1.0.0", None),
        ("npm", "^0.1.0", "<1.0.0", None),
        ("npm", "latest", "<1.0.0", None),
        ("npm", None, "<1.0.0", None),
        ("pypi", "1.9", "==1.9.0", True),
        ("pypi", "1.9.1", "1.9", False),
        ("pypi", "1.23.0rc1", "<1.23.0", True),
        ("pypi", "1.23.0.post1", "<=1.23.0", False),
        ("pypi", "1!0.1", ">2025.1", True),
        ("pypi", "1.9.4", "==1.9.*", True),
        ("pypi", "1.9.4", "!=1.9.*", False),
        ("pypi", "1.9.4", "~=1.4", True),
        ("pypi", "1.9.4", "~=1.4.0", False),
        ("pypi", ">=1.9", "<2", None),
        ("go", "v0.0.0-20250101120000-0123456789ab", "<v0.1.0", True),
        ("go", "v2.0.0+incompatible", "2.0.0", True),
        ("maven", "1.0.0-M6", "<1.0", True),
        ("maven", "1.0-SNAPSHOT", ">1.0-RC1", True),
        ("maven", "2.0", "[1.0,2.0),[3,)", False),
        ("maven", "3.1", "[1.0,2.0),[3,)", True),
        ("maven", "1.+", "<2", None),
        ("nuget", "0.3.0-preview.10", ">0.3.0-preview.4", True),
        ("nuget", "[1.0.0]", "(,1.0]", True),
        ("nuget", "1.0.0.1", "1.0", False),
    ],
)
def test_versions_compare_as_their_ecosystem_has_it(kind, version, wanted, answer):
    assert in_range(f"{kind}:name", version, wanted) is answer


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        ("npm:mcp-remote@<0.1.16", Spec("npm", "mcp-remote", "<0.1.16")),
        ("@acme/notes@1.2.3", Spec(None, "@acme/notes", "1.2.3")),
        (" PyPI:Acme.Notes[cli] == 1.2 ", Spec("pypi", "Acme.Notes", "== 1.2")),
        ("notes 1.2.3", Spec(None, "notes", "1.2.3")),
        ("notes@*", Spec(None, "notes")),
        ("pkg:npm/%40acme/notes@1.2.3", Spec("npm", "@acme/notes", "1.2.3")),
        ("pkg:golang/example.com/a/b@v1.0.0", Spec("go", "example.com/a/b", "v1.0.0")),
        ("com.acme:notes:1.0", Spec(None, "com.acme:notes", "1.0")),
        ("oci:mcp/fetch:latest", Spec("oci", "mcp/fetch", "latest")),
        ("https://me:fake@example.com/mcp?key=fake", Spec("url", "https://example.com/mcp")),
    ],
)
def test_a_package_is_read_as_people_write_it(text, spec):
    assert parse_spec(text) == spec


@pytest.mark.parametrize(
    "text", ["", "@", "notes@", "notes@latest", "notes@<", "notes@<<1", "nmp:notes", "a b", "n@[1"]
)
def test_what_would_match_nothing_is_refused(text):
    with pytest.raises(McpscanError):
        parse_spec(text)


@pytest.mark.parametrize(
    ("text", "identity", "answer"),
    [
        ("Acme.Notes", "pypi:acme-notes", True),
        ("acme.notes", "npm:acme-notes", False),
        ("pypi:notes", "npm:notes", False),
        ("notes", "npm:@acme/notes", False),
        ("@acme/*", "npm:@acme/notes", True),
        ("acme-notes", "module:acme_notes", True),
        ("npm:acme-notes", "module:acme_notes", False),
        ("example.com/a/b", "go:example.com/a/b/cmd/serve", True),
        ("example.com/a/b", "go:example.com/a/bc", False),
        ("com.acme:notes", "maven:com.acme/notes", True),
        ("nuget:modelcontextprotocol", "nuget:ModelContextProtocol", True),
        ("docker.io/mcp/fetch", "oci:mcp/fetch", True),
        ("mcp.example.com", "url:https://mcp.example.com/sse", True),
        ("mcp.example.com", "url:https://mcp.example.com.evil.example/sse", False),
    ],
)
def test_names_match_as_their_registry_has_it(text, identity, answer):
    assert parse_spec(text).names(identity) is answer


@pytest.mark.parametrize("kind", ["npm", "pypi", "go", "maven", "nuget", "oci", "git"])
def test_plain_versions_compare_as_their_ecosystem_orders_them(kind):
    package, versions = (
        f"{kind}:demo",
        ["0.0.0", "0.9.10", "0.10.9", "1.0.0", "2025.7.1", "1.0.0-rc1"],
    )
    for version in versions:
        for bound in versions:
            expected = ordered(package, version) < ordered(package, bound)
            assert in_range(package, version, f"<{bound}") is expected
