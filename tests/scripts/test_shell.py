import pytest

from mcpscan.extract.scripts.commands import configured_by
from mcpscan.model.text import hole
from support.scripts import identities, scanned

URL = "https://a.example.com/mcp"
ENTRY = '{"command": "npx", "args": ["notes"]}'
MAP = f'{{"mcpServers": {{"n": {ENTRY}}}}}'


@pytest.mark.parametrize(
    ("line", "identity"),
    [
        ("claude mcp add n -- npx -y notes", "npm:notes"),
        ("claude mcp add -e A=1 B=2 -s user n npx -y notes", "npm:notes"),
        ("claude mcp add n npx notes --scope user", "npm:notes"),
        ("claude mcp add n docker run -t -e A acme/notes", "oci:acme/notes"),
        (f"claude mcp add --transport=sse n {URL} -H 'A: b'", f"url:{URL}"),
        (f"claude mcp add $FLAGS n {URL}", f"url:{URL}"),
        ("claude mcp add $NAME uvx notes", "pypi:notes"),
        ("claude mcp add -t http n $ADDRESS", "dynamic"),
        ('claude mcp add "$@"', "dynamic"),
        (f"claude mcp add-json -s user n '{ENTRY}'", "npm:notes"),
        ('claude mcp add-json n "$(cat entry.json)"', "dynamic"),
        (f"codex mcp add n --url {URL} --bearer-token-env-var T", f"url:{URL}"),
        (
            "codex exec -c mcp_servers.n.command=npx -c 'mcp_servers.n.args=[\"notes\"]'",
            "npm:notes",
        ),
        (f"codex --config 'mcp_servers.n={{url=\"{URL}\"}}'", f"url:{URL}"),
        ("gemini mcp add --timeout 5 --trust n python server.py", "local:server.py"),
        ("q mcp add --name n --command uvx --args notes", "pypi:notes"),
        ("droid mcp add n 'npx -y notes'", "npm:notes"),
        ("npx -y @anthropic-ai/claude-code@2 mcp add n notes-server", "command:notes-server"),
        ("sudo -u bot $CLI mcp add n notes-server", "command:notes-server"),
        ("su bot -c 'claude mcp add n -- npx notes'", "npm:notes"),
        ("echo 'claude mcp add n -- npx notes' | bash", "npm:notes"),
        ("claude mcp add n -- sh -c 'cd x && npx notes'", "npm:notes"),
        ("claude mcp get n || claude mcp add n 2>/dev/null -- npx notes", "npm:notes"),
        (f"claude -p go --mcp-config '{MAP}'", "npm:notes"),
        (f"claude --mcp-config <(echo '{MAP}')", "npm:notes"),
        (f"claude --mcp-config '{{}}' '{MAP}'", "npm:notes"),
        (f"docker run -e SERVERS='{MAP}' acme/chat", "npm:notes"),
        (f"export SERVERS='{MAP}'", "npm:notes"),
        ("claude --mcp-config /etc/servers.json", "dynamic"),
        ("""code --add-mcp '{"name": "n", "command": "notes"}'""", "command:notes"),
        ("goose run --with-extension 'uvx notes'", "pypi:notes"),
        ("docker mcp server enable notes", "connector:notes"),
        ("npx -y @smithery/cli install notes --client claude", "npm:@smithery/cli"),
    ],
)
def test_a_command_that_gives_a_host_a_server(line, identity):
    assert identities({"setup.sh": line}) == [identity]


@pytest.mark.parametrize(
    "script",
    [
        "# claude mcp add n -- npx notes",
        "echo claude mcp add n -- npx notes",
        'log_info "claude mcp add n -- npx notes"',
        "cat <<EOF\nclaude mcp add n -- npx notes\nEOF",
        f"cat <<EOF\n{MAP}\nEOF",
        f"echo '{MAP}' >&2",
        f"echo '{MAP}' > README.md",
        'say() { echo "$@"; }\nsay claude mcp add n -- npx notes',
        'HINT="claude mcp add n -- npx notes"; echo "$HINT"',
        "claude mcp add --help; claude mcp list; claude mcp remove n",
        "kit mcp add tool weather",
        "jq '.mcpServers.n.command' .mcp.json > out.json",
        "codex -c mcp_servers.n.enabled=false",
        "npx -y notes-mcp --port 80",
        "notes-server --mcp-config own.yaml",
    ],
)
def test_what_only_looks_like_one(script):
    report = scanned({"setup.sh": script})
    assert (report.servers, report.diagnostics) == ((), ())


@pytest.mark.parametrize(
    ("script", "found"),
    [
        ('P=${PKG:-a}; V=1; claude mcp add n -- "$(which npx)" "$P@$V"', "a"),
        ('C="npx -y a"; claude mcp add n -- $C', "a"),
        ('C=(npx -y); C+=(a); claude mcp add n -- "${C[@]}"', "a"),
        ('C="claude mcp add n"; if x; then C="$C -e A=1"; fi; eval "$C -- npx a"', "a"),
        ("P=a; P=b; claude mcp add n -- npx $P", "b"),
        ("if x; then P=a; else P=b; fi; claude mcp add n -- npx $P", "a b"),
        ("case $1 in x) R=npx P=a;; y) R=bunx P=b;; esac; claude mcp add n -- $R $P", "a b"),
        ('P=a; while x; do P="$2"; done; claude mcp add n -- npx $P', "a"),
        ("if x; then F=--trust P=a; else P=b; fi; gemini mcp add n $F npx $P", "a b"),
        (
            "S=(a b); f() { local -n l=$1; for p in ${l[@]}; do q mcp add n npx $p; done; }; f S",
            "a b",
        ),
        ("for p in a b; do claude mcp add $p -- npx $p; done", "a b"),
        ('for r in "x:a" "y:b"; do claude mcp add ${r%%:*} -- npx ${r#*:}; done', "a b"),
        (
            'declare -A S=([x]="npx a" [y]="npx b")\n'
            'for n in "${!S[@]}"; do claude mcp add "$n" -- ${S[$n]}; done',
            "a b",
        ),
        ("while IFS='|' read -r n p; do claude mcp add $n -- npx $p; done <<E\nx|a\ny|b\nE", "a b"),
        ('f() { local n=$1; shift; claude mcp add "$n" -- "$@"; }; f x npx a; f y npx b', "a b"),
        ('f() { claude mcp add "$1" -- "${@:2}"; }; f x npx a', "a"),
        ('run() { if $DRY; then echo "$*"; else "$@"; fi; }; run claude mcp add n npx a', "a"),
        ("f() { f; claude mcp add n -- npx a; }", "a"),
    ],
)
def test_variables_and_functions(script, found):
    assert identities({"setup.sh": script}) == [f"npm:{name}" for name in found.split()]


def test_branches_keep_their_values_together():
    script = "if x; then R=npx P=a; else R=uvx P=b; fi; claude mcp add n -- $R $P"
    assert identities({"setup.sh": script}) == ["npm:a", "pypi:b"]


@pytest.mark.parametrize(
    "script",
    [
        f"echo '{MAP}' > .mcp.json",
        f"mkdir -p x && printf '%s\\n' '{MAP}' | sudo tee \"$HOME/.cursor/mcp.json\" >/dev/null",
        f"P=notes\ncat > $OUT <<EOF\n{MAP.replace('notes', '$P')}\nEOF",
        f"cat <<-'EOF' | envsubst > a.json\n\t{MAP}\n\tEOF",
        f'C=$(cat <<EOF\n{MAP}\nEOF\n)\necho "$C" > a.json',
        f"f() {{ cat <<EOF\n{MAP}\nEOF\n}}\nf > a.json",
        "cat > a.yaml <<EOF\n  mcpServers:\n    n:\n      command: npx notes\nEOF",
        "{ echo '[mcp_servers.n]'; test x && echo 'command = \"npx notes\"'; } >> config.toml",
        "echo '[mcp_servers.n]' >> $C\necho 'command = \"npx notes\"' >> $C",
        "jq --arg p notes '.mcpServers.n = {command: \"npx\", args: [$p]}' a.json > t && mv t a",
        f"jq --arg n x --argjson e '{ENTRY}' '.mcpServers //= {{}} | .mcpServers[$n] = $e' a > b",
        f"jq '.mcpServers = (.mcpServers // {{}}) + {{\"n\": {ENTRY}}}' a > b.tmp",
        f"jq -n '{{mcpServers: {{n: {ENTRY}}}}}' > a.json",
        "yq -i '.mcpServers.n.command = \"npx notes\"' a.yaml",
    ],
)
def test_config_that_a_script_writes(script):
    assert identities({"setup.sh": script}) == ["npm:notes"]


def test_a_resource_that_a_script_applies():
    resource = (
        "apiVersion: kagent.dev/v1alpha2\nkind: RemoteMCPServer\n"
        f"metadata:\n  name: a\nspec:\n  url: {URL}"
    )
    assert identities({"a.sh": f"kubectl apply -f - <<EOF\n{resource}\nEOF"}) == [f"url:{URL}"]


@pytest.mark.parametrize(
    "script",
    [
        "python3 - <<EOF\nc['mcpServers']['n'] = dict(command='notes')\nEOF",
        'retry 3 "claude mcp add n -- npx notes"',
    ],
)
def test_what_cannot_be_followed_is_a_warning(script):
    assert [(d.code, d.line) for d in scanned({"a.sh": script}).diagnostics] == [
        ("unresolved-client", 1)
    ]


def test_the_host_the_line_and_the_secrets():
    script = (
        "#!/bin/sh\nAPI_KEY=tulip\n"
        f"claude mcp add -t http n {URL}/$API_KEY -H 'Authorization: Bearer tulip'\n"
    )
    report = scanned({"bin/setup": script})
    (evidence,) = report.edges[0].evidence
    assert (report.agents[0].name, evidence.line) == ("Claude Code", 3)
    assert (evidence.url, evidence.header_names) == (f"{URL}/*", ("Authorization",))
    assert "tulip" not in repr(report)


def test_a_function_of_a_sourced_script():
    files = {
        "s/lib.sh": 'add() { claude mcp add "$1" -- npx "$2"; }',
        "s/mcp.sh": '. "$(dirname "$0")/lib.sh"\n\nadd n notes',
    }
    (edge,) = scanned(files).edges
    assert (edge.server, edge.evidence[0].path, edge.evidence[0].line) == (
        "npm:notes",
        "s/mcp.sh",
        3,
    )


def test_a_script_that_never_ends_reaches_a_limit():
    script = "f() { f ${1}a; f ${1}b; claude mcp add n -- npx notes; }; f x"
    assert [d.code for d in scanned({"a.sh": script}).diagnostics] == ["limit"]


def test_words_and_lines_from_source_code():
    address = hole("a parameter")
    for command in (
        ["claude", "mcp", "add", "-t", "http", "n", address],
        ["bash", "-c", f"claude mcp add -t http n {address}"],
        f"cd x && claude mcp add -t http n '{address}'",
    ):
        ((launch, host, _),) = configured_by(command)
        assert (launch.name, launch.url, host) == ("n", address, "claude-code")


def test_a_credential_given_to_jq_is_withheld():
    script = f"""jq --arg token tulip '.mcpServers.n.url = "{URL}/\\($token)"' a > a.json"""
    assert identities({"a.sh": script}) == [f"url:{URL}/*"]


def test_a_host_with_a_config_stays_one_agent_at_that_config():
    files = {".mcp.json": MAP, ".devcontainer/a.sh": "claude mcp add m -- uvx more"}
    report = scanned(files)
    assert ([agent.path for agent in report.agents], len(report.edges)) == ([".mcp.json"], 2)
