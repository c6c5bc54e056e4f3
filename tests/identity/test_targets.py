import pytest

from mcpscan.identity.exact import exact_identity, hides_host
from mcpscan.identity.launch import Launch
from mcpscan.identity.seal import reseal
from mcpscan.identity.sighting import seal_launch
from mcpscan.model.extraction import Extraction
from mcpscan.model.records import Place
from mcpscan.model.text import WITHHELD
from mcpscan.report.merge import merge
from mcpscan.tree.base import MemoryTree
from mcpscan.tree.workers import started
from support.launches import sealed

ONE, OTHER = "k3j5h2g7f8d9s1a4q6w0", "z9x8c7v6b5n4m3l2k1j0"


@pytest.mark.parametrize(
    ("line", "identity", "target"),
    [
        ("docker exec -i -e A=tulip box npx notes", "command:docker", "box npm:notes"),
        ("docker compose -f a.yml run --rm -i docs", "command:docker", "docs"),
        ("docker run -i node:22 npx -y notes@1", "oci:node", "npm:notes"),
        ("docker run --entrypoint serve acme/kit", "oci:acme/kit", "command:serve"),
        ("docker run acme/notes stdio", "oci:acme/notes", None),
        ("kubectl -n ops exec -i deploy/a -- uvx b", "command:kubectl", "ops deploy/a pypi:b"),
        ("ssh -i key -p 22 me@far cd x && node s.js", "command:ssh", "far local:s.js"),
        ("ssh far docker exec box notes", "command:ssh", "far command:docker box command:notes"),
        ("sshpass -p tulip ssh far", "command:sshpass", "command:ssh far"),
        ("npx @smithery/cli@1 run @a/b --key tulip", "npm:@smithery/cli", "@a/b"),
        ("npm run --silent mcp:a", "command:npm", "mcp:a"),
        ("pnpm start", "command:pnpm", "start"),
        ("dnx Acme.Notes@1.2.3 --yes", "command:dnx", "Acme.Notes"),
        ("jbang org.acme:notes:1.0.0", "command:jbang", "org.acme:notes"),
        ("nix run github:a/b -- x", "command:nix", "github:a/b"),
        ("java -cp lib acme.Main", "command:java", "acme.Main"),
        ("python3 -c tulip", "command:python3", "inline code"),
        ("socat STDIO TCP:far:8811", "command:socat", "STDIO TCP:far:8811"),
        ("uv --directory /opt/a run main.py", "local:main.py", "local:/opt/a/main.py"),
        ("socat - SSL:far:1,tulip", "command:socat", "- SSL:far:1"),
        ("docker run acme/notes mcp-tulip", "oci:acme/notes", None),
        ("npx notes run x", "npm:notes", None),
    ],
)
def test_what_a_launcher_runs(line, identity, target):
    sighting = sealed(*line.split())
    assert (sighting.identity, sighting.evidence.target) == (identity, target)
    assert reseal(sighting.evidence) == sighting.evidence
    assert "tulip" not in repr(sighting)


@pytest.mark.parametrize(
    ("script", "target"), [("npx -y notes", "mcp npm:notes"), ("node a.js", "mcp")]
)
def test_a_task_is_followed_to_the_package_that_it_fetches(script, target):
    sighting = seal_launch(
        Launch(command="npm run mcp"),
        tree=MemoryTree({"package.json": f'{{"scripts": {{"mcp": "{script}"}}}}'}),
        folders=[""],
        method="config_files",
        rule="test",
        place=Place(".mcp.json", 1),
        project=".",
    )
    assert sighting.evidence.target == target


def concealed(written):
    return (
        sealed(url=written) if written.startswith("http") else sealed(written)
    ).evidence.concealed


@pytest.mark.parametrize(
    "written",
    [
        "https://{}.lambda-url.us-east-1.on.aws/mcp",
        "npx mcp-remote https://{}.ngrok.app/mcp",
        "docker run {}.dkr.ecr.amazonaws.com/notes",
        "npx --registry https://{}.example.com notes",
        "uvx --from git+https://{}.example.com/a/b b",
        "ssh {}.example.com notes",
        "node -e {}",
    ],
)
def test_another_hidden_host_or_target_is_another_server(written):
    one, other = (concealed(written.format(label)) for label in (ONE, OTHER))
    assert one.server == concealed(written.format(ONE)).server != other.server


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"http://{ONE}.example.com/mcp", f"https://{ONE.upper()}.example.com:443/mcp/"),
        (f"https://a.example.com/{ONE}/mcp", f"https://a.example.com/{OTHER}/mcp"),
        ("docker exec box notes --log a", "docker exec box notes --log b"),
        ("dnx Notes@1.0.0", "dnx Notes@1.0.1"),
    ],
)
def test_any_other_change_is_one_of_the_launch_alone(before, after):
    assert concealed(before).server == concealed(after).server
    assert concealed(before).launch != concealed(after).launch


def test_a_forked_worker_makes_the_same_digests():
    with started(lambda: concealed("ssh far"), fork=True) as result:
        assert result().server == concealed("ssh far").server


def test_the_real_host_is_there_for_approvals_alone():
    sighting = sealed(url=f"https://u:tulip@{ONE}.example.com:8443/{OTHER}/mcp?k=tulip")
    exact = exact_identity(sighting.identity, sighting.evidence)
    assert exact == f"url:https://{ONE}.example.com:8443/*/mcp"
    assert hides_host(sighting.identity)
    assert not hides_host(exact)
    assert ONE not in repr(sighting) + repr(sighting.evidence.concealed)
    withheld = sealed(url=f"https://{WITHHELD}.example.com/mcp")
    assert exact_identity(withheld.identity, withheld.evidence) is None


def test_two_hidden_hosts_on_one_line_stay_two():
    sightings = [sealed(url=f"https://{label}.example.com") for label in (ONE, OTHER, ONE)]
    assert len(set(sightings)) == 2
    assert len(merge([Extraction(sightings)]).edges[0].evidence) == 2
