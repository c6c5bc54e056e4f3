import pytest

from mcpscan.render.dot import render_dot
from mcpscan.render.table import render_table
from mcpscan.render.text import View
from mcpscan.report.saving import as_document
from support.scripts import scanned

CLIENT = (
    "import os\nfrom mcp.client.sse import sse_client\nsse_client(os.environ['TOOLS'] + '/sse')"
)
DESK = {"desk/main.py": CLIENT, "desk/pyproject.toml": '[project]\nname = "front-desk"'}
OTHER = {"other/main.py": "", "other/pyproject.toml": ""}
TOOLS = ["url:http://tools:80/sse"]
ENV = "env: [{name: TOOLS, value: 'http://tools:80'}]"


def deployed(files):
    report = scanned(DESK | files)
    (server,) = (server for server in report.servers if server.identity == "dynamic")
    return list(server.deployed_as)


def compose(service, more=""):
    return {"compose.yaml": f"services:\n  a: {{{service}}}\n{more}"}


def workload(container, name="a"):
    return (
        f"kind: Deployment\nmetadata: {{name: {name}}}\nspec:\n  template:\n"
        f"    metadata: {{labels: {{app: {name}}}}}\n    spec:\n      containers:\n"
        f"        - {{name: main, {container}}}\n"
    )


SET = "environment: {TOOLS: 'http://tools:80'}"
CHART = {
    "chart/Chart.yaml": "name: a",
    "chart/templates/a.yaml": (
        "{{- if .Values.on }}\nkind: Deployment\nmetadata:\n  name: {{ include 'a' . }}\n"
        "spec:\n  template:\n    spec:\n      containers:\n"
        '        - image: "{{ .Values.image }}:{{ .Chart.AppVersion }}"\n          env:\n'
        "            {{- toYaml .Values.more | nindent 12 }}\n"
        "            - name: TOOLS\n              value: {{ .Values.tools.url | quote }}\n"
        "{{- end }}"
    ),
}


DEPLOYMENTS = [
    compose(f"build: ./desk, {SET}"),
    compose(f"build: ., {SET}"),
    compose("build: {context: desk}, environment: ['TOOLS=${T:-http://tools:80}']"),
    compose(f"image: python, volumes: ['./desk:/app'], {SET}"),
    compose(f"image: 'acme/front-desk:1', {SET}"),
    compose(f"image: acme/desk, volumes: ['./data:/d'], {SET}") | {"data/a.txt": ""},
    compose("build: desk") | {"compose.prod.yaml": f"services:\n  a: {{{SET}}}"},
    compose(f"build: desk, {SET}") | {"desk/Dockerfile": "FROM a\nENV TOOLS=http://old"},
    compose("build: {context: desk, args: {T: tools}}")
    | {"desk/Dockerfile": "FROM a\nARG T=old\nENV TOOLS=http://$T:80"},
    {"desk/Dockerfile": 'FROM a AS base\nENV A=1 \\\n  TOOLS="http://tools:80"\nFROM base'},
    {"desk/docker/Dockerfile": "FROM a\nCOPY . .\nENV TOOLS http://tools:80"},
    {"k8s/a.yaml": workload(f"image: acme/desk, {ENV}")},
    {"k8s/a.yaml": workload(f"image: acme/unheard-of, {ENV}")},
    {
        "k8s/a.yaml": workload("image: desk, envFrom: [{configMapRef: {name: c}}]"),
        "k8s/c.yaml": "kind: ConfigMap\nmetadata: {name: c}\ndata: {TOOLS: 'http://tools:80'}",
    },
    {
        "k8s/a.yaml": workload(
            "image: desk, env: [{name: H, valueFrom: {configMapKeyRef: {name: c, key: h}}},"
            " {name: TOOLS, value: 'http://$(H):80'}]"
        ),
        "k8s/kustomization.yaml": "configMapGenerator: [{name: c, literals: [h=tools]}]",
    },
    CHART | {"chart/values.yaml": "image: acme/desk\ntools: {url: 'http://tools:80'}"},
    {"values.yaml": f"desk:\n  image: {{repository: acme/x}}\n  {ENV}"},
]


@pytest.mark.parametrize("files", DEPLOYMENTS)
def test_a_deployment_of_the_program_gives_its_value(files):
    assert deployed(files | OTHER) == TOOLS


@pytest.mark.parametrize(
    "files",
    [
        compose(f"build: other, {SET}"),
        compose(f"image: nginx, {SET}"),
        compose("build: desk", f"  b: {{image: nginx, {SET}}}") | {"desk/Dockerfile": "FROM a"},
        compose(f"build: ., command: python other/main.py, {SET}")
        | {"compose.b.yaml": "services:\n  b: {build: ., command: python -m desk.main}"},
        compose(f"build: {{context: ., dockerfile: other/Dockerfile}}, {SET}")
        | {"other/Dockerfile": "FROM a\nCOPY other/ ."},
        compose("build: desk, environment: ['TOOLS=${TOOLS}']"),
        compose("build: desk, env_file: .env") | {".env": "TOOLS=http://tools:80"},
        {"other/Dockerfile": "FROM a\nENV TOOLS=http://tools:80"},
        {"desk/Dockerfile": "FROM a AS test\nENV TOOLS=http://tools:80\nFROM b"},
        {"k8s/a.yaml": workload(f"image: acme/other, {ENV}")},
        {"k8s/a.yaml": workload(f"image: nginx, {ENV}"), "k8s/b.yaml": workload("image: desk")},
        {"tests/compose.yaml": f"services:\n  a: {{build: ../desk, {SET}}}"},
    ],
)
def test_a_value_for_another_program_or_an_unknown_one_gives_none(files):
    assert deployed(files | OTHER) == []


def test_each_values_file_of_a_chart_is_a_deployment():
    values = {
        "chart/values.yaml": "image: acme/desk\ntools: {url: 'http://tools:80'}",
        "chart/values-prod.yaml": "tools: {url: 'https://t.example.com'}",
    }
    assert deployed(CHART | values) == [*TOOLS, "url:https://t.example.com/sse"]


def test_the_servers_behind_a_gateway_are_added():
    gateways = (
        "  tools: {image: docker/mcp-gateway, command: ['--servers=brave,fetch']}\n"
        "  unused: {image: docker/mcp-gateway, command: ['--servers=time']}"
    )
    files = compose(f"build: desk, {SET}", gateways)
    assert deployed(files) == ["connector:brave", "connector:fetch", *TOOLS]


def test_a_gateway_that_mounts_its_config():
    files = compose(f"build: desk, {SET}", "  tools: {image: a, volumes: ['./gate.json:/c']}")
    files["gate.json"] = '{"mcpServers": {"n": {"command": "npx notes"}}}'
    assert deployed(files) == ["npm:notes", *TOOLS]


def test_a_value_is_sealed_and_shown():
    def report(host):
        value = f"https://u:tulip@{host}.example.com/0f3a9c1e5b2d4f60"
        return scanned(DESK | compose(f"build: desk, environment: {{TOOLS: '{value}'}}"))

    one, other = report("k3j5h2g7f8d9s1a4"), report("z9x8c7v6b5n4m3l2")
    assert as_document(one) == as_document(other)
    assert "tulip" not in repr(one) + str(as_document(one))
    assert one.edges[0].evidence[0].hidden_server != other.edges[0].evidence[0].hidden_server
    for render in (render_table, render_dot):
        assert "url:https://*.example.com/*/sse" in render(one, View())


@pytest.mark.parametrize(
    "files",
    [
        compose("build: desk, environment: ['TOOLS=http://tools/${API_KEY:-tulip}']"),
        {"desk/Dockerfile": "FROM a\nARG TOKEN=tulip\nENV TOOLS=http://tools/$TOKEN"},
        {
            "a.yaml": workload(
                "image: desk, env: [{name: KEY, value: tulip},"
                " {name: TOOLS, value: 'http://tools/$(KEY)'}]"
            )
        },
    ],
)
def test_a_credential_inside_a_value_is_withheld(files):
    assert deployed(files) == ["url:http://tools/*/sse"]
