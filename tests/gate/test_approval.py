import pytest

from mcpscan.policy.patterns import matches
from support.repositories import Repository, servers, write

ADDS_A_SERVER = {".mcp.json": servers(s="npx -y acme-mcp@1.0.0")}
ALLOWS_IT = '[allow]\nservers = ["npm:acme-mcp"]\n'
NO_STDIO = "{id: no-stdio, severity: high, message: not here, expression: mcp.command != ''}"
NEVER = "{id: no-stdio, severity: high, message: not here, expression: 'false'}"


@pytest.mark.parametrize(
    ("pattern", "identity", "expected"),
    [
        ("npm:@acme/*", "npm:@acme/tools", True),
        ("npm:@acme/*", "npm:@acme-not/tools", False),
        ("npm:*", "pypi:x", False),
        ("pypi:Acme_Tools", "pypi:acme-tools", True),
        ("url:https://*.acme.example/*", "url:https://mcp.acme.example/a/b", True),
        ("url:https://*.acme.example/*", "url:https://mcp.acme.example", True),
        ("url:https://*.acme.example/*", "url:https://other.example/x.acme.example/mcp", False),
        ("url:https://*.acme.example/*", "url:https://x.acme.example.other.example/mcp", False),
        ("url:https://*.acme.example/*", "url:http://mcp.acme.example/mcp", False),
        ("url:https://ACME.example/mcp/", "url:https://acme.example/mcp", True),
        ("url:https://acme.example/mcp", "url:https://acme.example/*", False),
        ("url:https://acme.example/mcp", "url:https://acme.example:8443/mcp", False),
        ("url:https://acme.example/ok/*", "url:https://acme.example/ok/../admin", False),
        ("url:https://acme.example/ok/*", "url:https://acme.example/ok/%2e%2E/admin", False),
        ("url:http://[::1]:*/*", "url:http://[::1]:80/mcp", True),
        ("oci:*.acme.example/*", "oci:other.example/x.acme.example/y", False),
        ("oci:ghcr.io/acme/*", "oci:ghcr.io/acme/tools", True),
        ("local:tools/*", "local:tools/../other.py", False),
        ("*", "command:x", True),
        ("*", "dynamic", False),
    ],
)
def test_globs(pattern, identity, expected):
    assert matches(pattern, identity) is expected


def test_a_server_approved_in_the_base_passes(pull_request):
    outcome = pull_request({"mcpscan.toml": ALLOWS_IT}, ADDS_A_SERVER)
    assert (outcome.code, list(outcome.changes)) == (0, ["added"])


@pytest.mark.parametrize(
    "files",
    [
        {"mcpscan.toml": ALLOWS_IT},
        {"pyproject.toml": '[tool.mcpscan.allow]\nservers = ["*"]\n'},
        {"mcpscan.toml": '[[suppress]]\nrule = "*"\nreason = "mine"\n'},
        {"mcpscan.toml": 'exclude = [".mcp.json"]'},
        {"mcpscan.toml": 'methods = ["dependencies"]\nmin-confidence = 100'},
        {".gitignore": "*", ".ignore": "*"},
        {".gitattributes": "* export-ignore -diff"},
    ],
)
def test_a_pull_request_cannot_approve_or_hide_itself(pull_request, files):
    outcome = pull_request({}, {**ADDS_A_SERVER, **files})
    assert (outcome.code, outcome.blocking) == (1, ["new-connection"])


@pytest.mark.parametrize("folder", ["node_modules/x", "env", "dist"])
def test_a_committed_file_cannot_hide_in_a_skipped_folder(pull_request, folder):
    change = {f"{folder}/servers.json": ADDS_A_SERVER[".mcp.json"], "env/pyvenv.cfg": ""}
    assert pull_request({".gitignore": "dist"}, change).code == 1


def test_an_uncommitted_file_cannot_hide_behind_a_new_ignore_pattern(tmp_path, scan):
    Repository(tmp_path, {})
    write(tmp_path, {".gitignore": "servers.json", "servers.json": ADDS_A_SERVER[".mcp.json"]})
    assert scan(tmp_path, "--base", "main", "--fail-on", "medium").code == 1


@pytest.mark.parametrize(
    "entry",
    [
        "npx --registry https://npm.other.example acme-mcp",
        "npx other@npm:acme-mcp",
        {
            "command": "npx",
            "args": ["acme-mcp"],
            "env": {"npm_config_registry": "https://x.example"},
        },
    ],
)
def test_a_registry_override_voids_approval(pull_request, entry):
    outcome = pull_request({"mcpscan.toml": ALLOWS_IT}, {".mcp.json": servers(s=entry)})
    assert outcome.blocking == ["new-connection", "registry-override", "unapproved-server"]


def test_nothing_approves_a_dynamic_server(pull_request):
    base = {"mcpscan.toml": 'allow.servers = ["*"]'}
    assert pull_request(base, {".mcp.json": servers(s={"url": "${URL}"})}).code == 1


@pytest.mark.parametrize("change", [NEVER, "not: [yaml", None], ids=["weak", "broken", "deleted"])
@pytest.mark.parametrize("named_by", ["settings", "flag"])
def test_policies_in_the_repository_are_the_bases(pull_request, tmp_path, change, named_by):
    setting = 'policy = ["policies"]\n' * (named_by == "settings")
    flags = ["--policy", tmp_path / "repository/policies"] * (named_by == "flag")
    base = {"mcpscan.toml": setting + ALLOWS_IT, "policies/a.yaml": NO_STDIO}
    base["policies/b.yaml"] = NEVER.replace("no-stdio", "other")
    outcome = pull_request(base, {**ADDS_A_SERVER, "policies/a.yaml": change}, *flags)
    assert outcome.blocking == ["no-stdio"]


def test_a_policy_above_the_root_cannot_be_linked_away(tmp_path, scan):
    base = {"policy.yaml": NO_STDIO, "app/mcpscan.toml": ALLOWS_IT}
    repository = Repository(tmp_path / "repository", base)
    write(tmp_path, {"weak.yaml": NEVER, "repository/policy.yaml": None})
    (repository.root / "policy.yaml").symlink_to(tmp_path / "weak.yaml")
    repository.propose({"app/.mcp.json": ADDS_A_SERVER[".mcp.json"]})
    flags = ["--base", "main", "--policy", repository.root / "policy.yaml"]
    assert scan(repository.root / "app", *flags).blocking == ["no-stdio"]


def test_a_policy_that_the_base_lacks_still_applies(pull_request, tmp_path):
    change = {**ADDS_A_SERVER, "new.yaml": NO_STDIO}
    flags = ["--policy", tmp_path / "repository/new.yaml"]
    assert pull_request({"mcpscan.toml": ALLOWS_IT}, change, *flags).blocking == ["no-stdio"]


@pytest.mark.parametrize(
    "content", ['{"mcpServers": {"a": ', '{"mcpServers":' + "[" * 5000 + "]" * 5000 + "}"]
)
def test_a_config_made_unreadable_fails_at_any_threshold(pull_request, content):
    outcome = pull_request(ADDS_A_SERVER, {".mcp.json": content}, "--fail-on", "critical")
    assert (outcome.code, outcome.blocking) == (1, ["unread-file"])


def test_a_config_linked_out_of_the_root_fails(tmp_path, scan):
    repository = Repository(tmp_path / "repository", {})
    (repository.root / ".mcp.json").symlink_to("../elsewhere.json")
    repository.propose({})
    assert scan(repository.root, "--base", "main").blocking == ["unread-file"]


def test_a_file_that_was_already_unreadable_may_stay_or_move(pull_request):
    broken, deep = '{"mcpServers": {"a": ', '{"mcpServers":' + "[" * 5000
    base = {"a/.mcp.json": broken, "b/.mcp.json": deep}
    outcome = pull_request(base, {"b/.mcp.json": None, "c/.mcp.json": deep})
    assert (outcome.code, len(outcome.report["diagnostics"])) == (0, 2)


def test_an_edit_to_a_file_past_a_limit_fails(pull_request):
    deep = '{"mcpServers":' + "[" * 5000
    assert pull_request({".mcp.json": deep}, {".mcp.json": deep + "["}).blocking == ["unread-file"]


def test_a_suppression_covers_only_what_it_names(tmp_path, scan):
    config = servers(a="http://a.example/mcp", b="http://b.example/mcp")
    settings = """
        [[suppress]]
        rule = "plain-http"
        server = "url:http://a.example/*"
        path = "lab"
        reason = "On the lab network"
    """
    write(tmp_path, {"lab/.mcp.json": config, ".mcp.json": config, "mcpscan.toml": settings})
    findings = scan(tmp_path).found("plain-http")
    suppressed = [(f["path"], f["server"], f["suppressed"]) for f in findings if f["suppressed"]]
    assert len(findings) == 4
    assert suppressed == [("lab/.mcp.json", "url:http://a.example/mcp", "On the lab network")]


def test_a_findings_id_outlives_reformatting_and_can_be_suppressed(tmp_path, scan):
    write(tmp_path, {".mcp.json": servers(a="http://a.example/mcp")})
    (finding,) = scan(tmp_path).found("plain-http")
    write(tmp_path, {".mcp.json": servers(z="my-tool", a="http://a.example/mcp")})
    assert scan(tmp_path, "--fail-on", "medium").code == 1
    write(tmp_path, {"mcpscan.toml": f'[[suppress]]\nid = "{finding["id"]}"\nreason = "lab"'})
    assert scan(tmp_path, "--fail-on", "medium").code == 0
    assert scan(tmp_path, "--fail-on", "medium", "--no-repo-config").code == 1


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ('[[suppress]]\nrule = "plain-http"', "suppress[0].reason is missing"),
        ('[[suppress]]\nrule = "x"\nreason = " "', "not empty"),
        ('[[suppress]]\nreason = "all"', "needs a rule"),
        ('[[suppress]]\nrule = "x"\nreason = "y"\npaht = "z"', "did you mean 'path'"),
        ('[suppress]\nrule = "x"', "[[suppress]]"),
        ('allow = ["npm:x"]', "allow must be a map"),
        ('allow.servers = "npm:x"', "must be a list"),
        ('allow.servers = ["npm:x", "acme"]', "entry 2: an identity starts with"),
        ('allow.servers = ["dynamic"]', "can't be approved"),
        ('allow.servers = ["url:acme.example"]', "with its scheme"),
        ('allow.servers = ["npm:@acme/notes@1.2.3"]', "has no version"),
        ('allow.servers = ["pypi:notes==1.2"]', "has no version"),
        ('allow.servers = ["go:acme.example/notes@v1.2.3"]', "has no version"),
        ('allow.servers = ["oci:acme/notes:1.2"]', "has no tag"),
        ('allow.servers = ["url:https://acme.example/mcp?team=a"]', "query"),
        ('allow.servers = ["url:https://bot@acme.example/mcp"]', "has no user info"),
        ('allow.hosts = ["acme.example"]', "must be a coding agent"),
    ],
)
def test_bad_approvals_are_an_error_even_with_nothing_to_judge(tmp_path, scan, settings, error):
    outcome = scan(write(tmp_path, {"mcpscan.toml": settings}))
    assert outcome.code == 2
    assert "mcpscan.toml" in outcome.error
    assert error in outcome.error


@pytest.mark.parametrize(
    ("entry", "pattern"),
    [
        ("npx @acme/notes@1.2.3", "npm:@acme/notes"),
        ("docker run acme.example:5000/notes:1.2", "oci:acme.example:5000/notes"),
        ("https://acme.example/@team/mcp?k=v", "url:https://acme.example/@team/mcp"),
    ],
)
def test_an_identity_as_reported_approves_its_server(pull_request, entry, pattern):
    base = {"mcpscan.toml": f'allow.servers = ["{pattern}"]'}
    outcome = pull_request(base, {".mcp.json": servers(s=entry)})
    assert (outcome.code, outcome.changes) == (0, {"added": [("Claude Code", pattern)]})


def test_an_approved_package_does_not_cover_one_fetched_beside_it(pull_request):
    change = {".mcp.json": servers(s="npx -p acme-mcp -p other-mcp serve")}
    assert "new-connection" in pull_request({"mcpscan.toml": ALLOWS_IT}, change).blocking


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"mcpscan.toml": "[allow"}, "mcpscan.toml:1: not valid TOML"),
        ({"mcpscan.toml": 'allow.servers = ["acme-mcp"]'}, "an identity starts with"),
        ({"a.yaml": None}, "no such file"),
        ({"a.yaml": NEVER.replace("'false'", "mcp.comand == ''")}, "does not compile"),
        ({"a.yaml": NEVER.replace("'false'", "meta.absent == ''")}, "cannot be evaluated"),
        ({"mcpscan.toml": 'rules = ["r.yaml"]', "r.yaml": "- {id: a.b, cal: C}"}, "r.yaml:1"),
        ({"mcpscan.toml": ALLOWS_IT}, None),
    ],
)
def test_a_change_may_not_leave_invalid_settings_for_the_next(pull_request, change, error):
    base = {**ADDS_A_SERVER, "mcpscan.toml": 'policy = ["a.yaml"]', "a.yaml": NEVER}
    outcome = pull_request(base, change)
    assert outcome.code == (2 if error else 0)
    assert error is None or ("this change breaks" in outcome.error and error in outcome.error)


def test_invalid_settings_do_not_matter_where_they_are_ignored(pull_request):
    assert pull_request({}, {"mcpscan.toml": "[allow"}, "--no-repo-config").code == 0
