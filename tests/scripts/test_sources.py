import pytest

from support.scripts import identities, scanned

ADD = "claude mcp add n -- npx notes"
MAP = '{"mcpServers": {"n": {"command": "npx", "args": ["notes"]}}}'


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("Dockerfile", "ARG P=notes\nRUN a \\\n# why\n && claude mcp add n npx ${P}", 4),
        ("Dockerfile.dev", f"FROM a\nRUN --mount=type=cache <<EOF\nset -e\n{ADD}\nEOF", 4),
        ("a.dockerfile", 'ENV P notes\nCMD ["sh", "-c", "claude mcp add n npx $P"]', 2),
        ("Containerfile", f"COPY <<EOF /app/.mcp.json\n{MAP}\nEOF", 2),
        ("Dockerfile", "RUN echo '{\\n\\\n" + MAP[1:] + "' > a.json", 2),
        ("Dockerfile", f"RUN printf '#!/bin/sh\\n{ADD}\\n' > /start", 2),
        ("Makefile", "P ?= notes\nsetup: deps\n\t@claude mcp add n -- npx $(P)", 3),
        ("justfile", 'p := "notes"\nsetup:\n    claude mcp add n -- npx {{p}}', 3),
        (".crushrc", "mcp add n --command npx --args notes", 1),
        ("package.json", f'{{"scripts": {{"start": "a",\n"setup": "{ADD}"}}}}', 2),
        (".devcontainer.json", f'{{"postStartCommand": {{"a": "{ADD}"}}}} // c', 1),
        (
            ".devcontainer.json",
            '{"onCreateCommand": ["claude", "mcp", "add", "n", "npx", "notes"]}',
            1,
        ),
        (
            ".github/workflows/a.yml",
            "env: {P: notes}\njobs:\n a:\n  steps:\n  - run: |\n      ls\n"
            "      claude mcp add n -e T=${{ secrets.T }} -- npx ${{ env.P }}",
            7,
        ),
        (".gitlab-ci.yml", f"a:\n  script:\n    - npm ci\n    - {ADD}", 4),
        ("compose.yaml", f"services:\n a:\n  command: [sh, -c, '{ADD}']", 3),
        ("setup.sh", f"\ufeffset -e\r\n{ADD}\r\n", 2),
    ],
)
def test_where_shell_code_is_read(path, text, line):
    report = scanned({path: text})
    found = [(edge.server, item.line) for edge in report.edges for item in edge.evidence]
    assert (found, report.diagnostics) == ([("npm:notes", line)], ())


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Dockerfile", f"# RUN {ADD}\nLABEL help='{ADD}'"),
        ("Makefile", f'help:\n\t@echo "{ADD}"'),
        ("NOTES", ADD),
        (".claude/settings.json", f'{{"permissions": {{"allow": ["Bash({ADD})"]}}}}'),
        ("site.yaml", f"description: {ADD}"),
    ],
)
def test_where_it_is_only_text(path, text):
    assert identities({path: text}) == []


def test_json_in_a_step_is_one_piece_of_evidence():
    workflow = f"jobs:\n a:\n  steps:\n  - run: |\n      claude --mcp-config '{MAP}'"
    (edge,) = scanned({".github/workflows/a.yml": workflow}).edges
    assert len(edge.evidence) == 1
