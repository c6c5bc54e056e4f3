import pytest

from mcpscan.identity.launch import Launch
from mcpscan.identity.seal import reseal, reseal_identity
from mcpscan.identity.sighting import each_server
from mcpscan.model.text import hole
from support.launches import sealed

X = hole("environment variable X")
DIGEST = "sha256:" + "0123456789abcdef" * 4
COMMIT = "0123456789abcdef0123456789abcdef01234567"

# A command line, its identity and its version.
LINES = [
    ("npx -y @acme/notes@1.2.3 --port 80", "npm:@acme/notes", "1.2.3"),
    ("npx --yes notes@latest", "npm:notes", "latest"),
    ("npx -p typescript -p @acme/notes@2 notes", "npm:@acme/notes", "2"),
    ("npx -p typescript -p @acme/notes@2 serve", "dynamic", None),
    ("npx -p @acme/notes -p @other/notes notes", "dynamic", None),
    ("npx --package=@acme/kit serve", "npm:@acme/kit", None),
    ("npx --cache /tmp/c --loglevel silent notes", "npm:notes", None),
    ("npx --auth-token tulip notes", "npm:notes", None),
    ("npx --user-agent approved other", "npm:other", None),
    ("npx --min-release-age 7 notes", "npm:notes", None),
    ("npx --no-audit notes /srv", "npm:notes", None),
    ("npx --a-new-flag notes", "npm:notes", None),
    ("npx --a-new-flag=x notes /srv", "npm:notes", None),
    ("npx --a-new-flag approved other", "dynamic", None),
    ("uvx -Z approved other", "dynamic", None),
    ("uvx --no-sources-package approved other", "pypi:other", None),
    ("pipx run --cooldown 7 notes", "pypi:notes", None),
    ("npm exec approved --package=other", "npm:other", None),
    ("npm exec notes -- --package=other", "npm:notes", None),
    ("npm exec --yes -- notes@^1", "npm:notes", "^1"),
    ("npm --prefix web exec notes", "npm:notes", None),
    ("pnpm --silent dlx notes", "npm:notes", None),
    ("pnpm --package=kit dlx serve", "npm:kit", None),
    ("yarn dlx -q notes", "npm:notes", None),
    ("bunx --bun notes", "npm:notes", None),
    ("bun x notes", "npm:notes", None),
    ("deno run -A --config d.json npm:notes@3/cli", "npm:notes", "3"),
    ("deno run -A jsr:@acme/notes@1.0.0", "npm:@jsr/acme__notes", "1.0.0"),
    ("node node_modules/@acme/notes/dist/index.js", "npm:@acme/notes", None),
    ("node /x/node_modules/.pnpm/a@1/node_modules/a/i.js", "npm:a", None),
    ("node_modules/@acme/notes/dist/index.js", "npm:@acme/notes", None),
    ("npx github:acme/notes#v2", "git:github.com/acme/notes", "v2"),
    ("npx acme/notes", "git:github.com/acme/notes", None),
    ("npx git+ssh://git@git.example.com:acme/notes.git", "git:git.example.com/acme/notes", None),
    ("npx git@git.example.com:acme/notes.git", "git:git.example.com/acme/notes", None),
    ("npx ./tools/notes", "local:tools/notes", None),
    ("uvx Acme_Notes.MCP@1.4", "pypi:acme-notes-mcp", "1.4"),
    ("uvx notes[all]==2.0", "pypi:notes", "2.0"),
    ("uvx -p 3.12 --with httpx --from acme-db[pg]>=2 serve", "pypi:acme-db", ">=2"),
    ("uvx --from notes python -m notes.main", "pypi:notes", None),
    ("uv --quiet tool run notes", "pypi:notes", None),
    ("python -m uv tool run notes", "pypi:notes", None),
    ("pipx run --spec notes==1 serve", "pypi:notes", "1"),
    (f"uvx --from git+https://GitHub.com/a/b.git@{COMMIT} b", "git:github.com/a/b", COMMIT),
    ("uvx --from b@git+https://github.com/a/b#subdirectory=s b", "git:github.com/a/b", None),
    ("uvx --from . notes", "local:.", None),
    ("docker run -it --rm -eA=b -v /a:/b --pull always acme/notes:1.8 x", "oci:acme/notes", "1.8"),
    (f"podman container run docker.io/mcp/fetch:1@{DIGEST}", "oci:mcp/fetch", DIGEST),
    ("docker --context far run --a-new-flag v localhost:5000/a", "oci:localhost:5000/a", None),
    ("docker exec -i box notes", "command:docker", None),
    ("docker mcp gateway run", "command:docker", None),
    ("docker mcp gateway run --servers=duckduckgo", "connector:duckduckgo", None),
    (
        "go run -tags x github.com/acme/srv/cmd/mcp@v0.4.0",
        "go:github.com/acme/srv/cmd/mcp",
        "v0.4.0",
    ),
    ("go run ./cmd/srv", "local:cmd/srv", None),
    ("go run main.go", "local:main.go", None),
    ("python3.12 -u -X utf8 server.py", "local:server.py", None),
    ("/srv/.venv/bin/python -um acme.clock", "module:acme.clock", None),
    ("py -3 -macme", "module:acme", None),
    ("python -c pass", "command:python", None),
    ("uv run -m acme", "module:acme", None),
    ("uv run --with mcp python server.py", "local:server.py", None),
    ("uv run server.py", "local:server.py", None),
    ("uv run --extra x notes-server", "command:notes-server", None),
    ("uv run --with mcp mcp run server.py", "local:server.py", None),
    ("uvx fastmcp@2 run -t stdio server.py:app", "local:server.py", None),
    ("poetry -C svc run python -m acme", "module:acme", None),
    ("conda run -n ml python server.py", "local:server.py", None),
    ("server.py", "local:server.py", None),
    ("npx -y tsx@4 watch src/server.ts", "local:src/server.ts", None),
    ("node --import tsx -r dotenv/config src/server.ts", "local:src/server.ts", None),
    ("node node_modules/.bin/tsx server.ts", "local:server.ts", None),
    ("node node_modules/tsx/dist/cli.mjs server.ts", "local:server.ts", None),
    ("pnpm exec ts-node -P ts.json server.ts", "local:server.ts", None),
    ("pnpm tsx server.ts", "local:server.ts", None),
    ("pnpm exec notes", "command:notes", None),
    ("pnpm start", "command:pnpm", None),
    ("npm run mcp", "command:npm", None),
    ("bun run src/index.ts", "local:src/index.ts", None),
    ("bun run start", "command:bun", None),
    ("java -Xmx1g -jar build/notes.jar", "local:build/notes.jar", None),
    ("java -cp lib acme.Main", "command:java", None),
    ("dotnet run --no-build --project src/Notes", "local:src/Notes", None),
    ("dotnet out/Notes.dll", "local:out/Notes.dll", None),
    ("php -d a=b artisan mcp:start", "local:artisan", None),
    ("bash -e scripts/serve.sh", "local:scripts/serve.sh", None),
    ("/opt/acme/bin/ledger-mcp stdio", "command:ledger-mcp", None),
    ("socat STDIO TCP:localhost:8811", "command:socat", None),
    ("env -u A B=c sudo -u bot timeout 30 npx notes", "npm:notes", None),
    ("npx dotenv-cli -e .env -- uvx notes", "pypi:notes", None),
    ("op run --env-file .env -- npx notes", "npm:notes", None),
    ("mise exec node@22 -- npx notes", "npm:notes", None),
    ("wsl -d Ubuntu npx notes", "npm:notes", None),
    ("npx.cmd -y notes", "npm:notes", None),
    ("CMD.EXE /d /C npx notes", "npm:notes", None),
    ("cmd /c cd svc && npx notes", "npm:notes", None),
    ("pwsh -NoProfile -Command npx notes", "npm:notes", None),
    (r"C:\Python312\python.exe .\tools\serve.py", "local:tools/serve.py", None),
    (r"C:\bin\notes.exe", "command:notes", None),
    ("cd svc && node index.js", "local:index.js", None),
    ("npx first && npx second", "npm:first", None),
    ("npx mcp-proxy --port 8080 tsx server.ts", "npm:mcp-proxy", None),
    ("uvx --from impostor mcp-proxy https://a.example.com/mcp", "pypi:impostor", None),
    # Holes beside the name lose nothing.
    (f"npx -y notes@{X} {X}", "npm:notes", None),
    (f"uvx --python {X} notes=={X}", "pypi:notes", None),
    (f"docker run -e {X} acme/notes:{X}", "oci:acme/notes", None),
    (f"docker run -i {X} acme/notes", "oci:acme/notes", None),
    (f"uvx --from git+https://{X}@github.com/a/b@{X} b", "git:github.com/a/b", None),
    (f"{X}/bin/notes", "command:notes", None),
    (f"{X} server.py", "local:server.py", None),
    (f"{X} -m acme", "module:acme", None),
    (f"node {X}/node_modules/notes/i.js", "npm:notes", None),
]


@pytest.mark.parametrize(("line", "identity", "version"), LINES, ids=ascii)
def test_a_command_line_names_its_server(line, identity, version):
    for sighting in (sealed(*line.split()), sealed(line)):
        assert (sighting.identity, sighting.evidence.version) == (identity, version)
        assert sighting.evidence.transport == "stdio"
        assert reseal(sighting.evidence) == sighting.evidence
        assert reseal_identity(identity) == identity


@pytest.mark.parametrize(
    ("script", "identity"),
    [
        ("A=1 B='x y' npx -y notes", "npm:notes"),
        ("source ~/.env;npm install&&exec uvx notes", "pypi:notes"),
        ("tee in.log | npx notes 2>/dev/null | tee out.log", "npm:notes"),
        ("npx notes 2>&1 || exit 1", "npm:notes"),
        ("(cd svc && node index.js)", "local:index.js"),
        ("set -e\n# start it\nnpx \\\n  notes\n# done", "npm:notes"),
        ("KEY=$(cat a b; echo c) docker run -e KEY acme/notes", "oci:acme/notes"),
        ("bash -c 'cd x && uvx notes'", "pypi:notes"),
        ("npx notes --name 'unclosed quote", "npm:notes"),
        ('node "$HOME/srv/index.js"', "local:srv/index.js"),
    ],
)
def test_the_server_is_what_a_shell_runs_last(script, identity):
    assert sealed("bash", "-lc", script).identity == identity


def test_a_script_that_runs_its_own_arguments():
    assert sealed("sh", "-c", '. ./env && exec "$@"', "--", "npx", "notes").identity == "npm:notes"


@pytest.mark.parametrize(
    ("words", "identity"),
    [
        ([r"C:\Program Files\nodejs\npx.cmd", "notes"], "npm:notes"),
        ([r'"C:\Program Files\nodejs\npx.cmd" notes'], "npm:notes"),
        (["cmd", "/c", r"C:\Program Files\nodejs\npx.cmd", "notes"], "npm:notes"),
        (["/Applications/My Notes.app/Contents/MacOS/notes"], "command:notes"),
        (["/usr/bin/node dist/index.js"], "local:dist/index.js"),
        (["/opt/bin/notes data/today"], "command:notes"),
        (["uv run", "server.py"], "local:server.py"),
        (["python", "my tools/serve it.py"], "local:my tools/serve it.py"),
    ],
)
def test_spaces_in_paths(words, identity):
    assert sealed(*words).identity == identity


@pytest.mark.parametrize(
    "line",
    [
        X,
        f"{X} {X}",
        f"npx -y {X}",
        f"npx @acme/{X}",
        f"uvx mcp-server-{X}",
        f"docker run -i {X} stdio",
        f"docker run {X}/notes",
        f"python {X}",
        f"python tools/{X}.py",
        f"python -m {X}",
        f"go run {X}",
        f"uv run {X}",
        f"sh -c {X}",
        f"npx mcp-remote {X}",
        f"npx supergateway --sse https://{X}/sse",
        "npx $X_",
    ],
    ids=ascii,
)
def test_a_hole_in_place_of_the_server_is_dynamic(line):
    sighting = sealed(*line.split())
    assert sighting.identity == "dynamic"
    assert sighting.reason.startswith("environment variable X")


@pytest.mark.parametrize(
    ("line", "bridge", "version", "headers"),
    [
        ("npx mcp-remote@0.1.9 URL 3334 --header X-Org:a", "npm:mcp-remote", "0.1.9", ("X-Org",)),
        ("npx -p mcp-remote@1 mcp-remote-client --transport sse URL", "npm:mcp-remote", "1", ()),
        ("node node_modules/mcp-remote/dist/proxy.js URL", "npm:mcp-remote", None, ()),
        ("uvx mcp-proxy -H X-Org a -e B c URL", "pypi:mcp-proxy", None, ("X-Org",)),
        ("mcp-proxy URL", "command:mcp-proxy", None, ()),
        ("npx supergateway --streamableHttp URL --header A:b", "npm:supergateway", None, ("A",)),
        ("uvx mcp-proxy-for-aws==1.1 --region eu URL", "pypi:mcp-proxy-for-aws", "1.1", ()),
        ("uvx fastmcp run URL", "pypi:fastmcp", None, ()),
    ],
)
def test_a_bridge_leads_to_its_url(line, bridge, version, headers):
    sighting = sealed(line.replace("URL", "https://a.example.com/mcp/?k=v"))
    evidence = sighting.evidence
    assert sighting.identity == f"url:{evidence.url}" == "url:https://a.example.com/mcp"
    assert (evidence.transport, evidence.version) == ("stdio", None)
    assert (evidence.bridge, evidence.bridge_version) == (bridge, version)
    assert evidence.header_names == headers


MIRROR = "https://pkgs.example.com/simple"


@pytest.mark.parametrize(
    ("line", "env", "identity", "registry"),
    [
        ("npx notes", {}, "npm:notes", None),
        (f"npx --registry={MIRROR} notes", {}, "npm:notes", MIRROR),
        (f"npx --@acme:registry={MIRROR} @acme/notes", {}, "npm:@acme/notes", MIRROR),
        (f"npx notes --registry {MIRROR}", {}, "npm:notes", None),
        (f"npx --reg={MIRROR} notes", {}, "npm:notes", MIRROR),
        (f"npm exec notes --registry={MIRROR}", {}, "npm:notes", MIRROR),
        ("npx notes", {"NPM_CONFIG_REGISTRY": MIRROR}, "npm:notes", MIRROR),
        ("npx notes", {"UV_INDEX_URL": MIRROR}, "npm:notes", None),
        ("npx notes@npm:other@2", {}, "npm:other", "alias:notes"),
        (f"npx notes@{MIRROR}/n.tgz", {}, "npm:notes", f"{MIRROR}/n.tgz"),
        (f"uvx --index corp={MIRROR} notes", {}, "pypi:notes", MIRROR),
        ("uvx -i https://ci:tulip@pkgs.example.com/simple/ notes", {}, "pypi:notes", MIRROR),
        (f"env UV_INDEX_URL={MIRROR} uvx notes", {}, "pypi:notes", MIRROR),
        ("uvx notes", {"UV_INDEX_URL": X}, "pypi:notes", "<REDACTED>"),
        ("uvx -f ./wheels notes", {}, "pypi:notes", "./wheels"),
        ("npx mcp-remote@npm:other https://a.example.com", {}, "npm:other", "alias:mcp-remote"),
    ],
    ids=ascii,
)
def test_another_source_of_packages_is_recorded(line, env, identity, registry):
    sighting = sealed(*line.split(), env=env)
    assert (sighting.identity, sighting.evidence.registry) == (identity, registry)


def test_a_gateway_stands_for_each_of_its_servers():
    gateway = Launch(command="docker mcp gateway run --servers=brave,fetch --servers time")
    assert [launch.connector for launch in each_server(gateway)] == ["brave", "fetch", "time"]
    plain = Launch(command="npx notes")
    assert each_server(plain) == [plain]


def test_servers_with_no_command():
    assert sealed(inprocess="Weather Service").identity == "inprocess:Weather Service"
    assert sealed(inprocess="calc").evidence.transport == "in_process"
    assert sealed(connector="connector_gmail").identity == "connector:connector_gmail"
    assert sealed(connector=X).reason == "environment variable X"
    assert sealed(unknown="an uncommitted config").reason == "an uncommitted config"
    assert sealed("").identity == "dynamic"
