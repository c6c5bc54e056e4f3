import random
from dataclasses import replace

from mcpscan import Report
from mcpscan.model.extraction import Extraction, Sighting
from mcpscan.model.records import Agent, Delegation, Evidence
from mcpscan.report.merge import merge

GIT = "pypi:mcp-server-git"


def agent(name, kind="declared", project="app", **fields):
    return Agent(f"{kind}:{name}", name, kind, "kit", project, f"{project}/bot.py", 1, **fields)


def seen(identity, method="code_scan", path="app/bot.py", line=3, project="app", **fields):
    return Sighting(identity, Evidence(method, "a-rule", path, line), project, **fields)


def merged(*sightings, min_confidence=0, **others):
    return merge([Extraction(list(sightings), **others)], min_confidence)


def edges(report):
    return {(edge.agent, edge.server): edge.confidence for edge in report.edges}


def test_confidence_is_the_mean_of_the_methods_not_of_the_evidence():
    report = merged(seen(GIT, "config_files", "app/x.json"), seen(GIT), seen(GIT, line=9))
    (edge,) = report.edges
    assert (edge.methods, edge.confidence) == (("code_scan", "config_files"), 90)
    assert [(item.method, item.line) for item in edge.evidence] == [
        ("code_scan", 3),
        ("code_scan", 9),
        ("config_files", 3),
    ]


def test_a_connection_with_no_agent_belongs_to_its_project():
    (program,) = merged(seen(GIT, path="apps/shop/main.py", project="apps/shop")).agents
    assert program == Agent(
        "program:apps/shop", "shop", "program", None, "apps/shop", "apps/shop/main.py", 3
    )


def test_only_local_identities_are_kept_apart_by_project():
    identities = GIT, "command:srv", "url:http://localhost:8000/mcp"
    report = merged(*(seen(i, path=f"{p}/a.py", project=p) for i in identities for p in "ab"))
    assert [server.id for server in report.servers] == [
        "command:srv#a",
        "command:srv#b",
        GIT,
        "url:http://localhost:8000/mcp#a",
        "url:http://localhost:8000/mcp#b",
    ]


def test_dynamic_servers_never_merge_and_their_ids_survive_moved_lines():
    def ids(*lines):
        report = merged(*(seen("dynamic", line=line, reason="user input") for line in lines))
        return [server.id for server in report.servers]

    assert ids(3, 9) == ids(40, 120) == ["dynamic@app/bot.py", "dynamic@app/bot.py~2"]


def test_one_dynamic_site_given_to_two_agents_is_one_server():
    report = merged(*(seen("dynamic", agent=agent(name), reason="user input") for name in "ab"))
    assert (len(report.servers), len(report.edges)) == (1, 2)


def test_tools_suggest_a_dynamic_server_without_naming_it():
    (server,) = merged(seen("dynamic", reason="user input", tools=("git_log",))).servers
    assert (server.identity, server.reason, server.likely) == ("dynamic", "user input", "git")


def test_a_dependency_corroborates_its_own_project_also_through_a_module():
    report = merged(
        seen(GIT, "dependencies", "app/requirements.txt"),
        seen("module:mcp_server_git", agent=agent("a")),
        seen(GIT, path="other/b.py", project="other"),
    )
    assert edges(report) == {
        ("declared:a", "module:mcp_server_git#app"): 92.5,
        ("program:other", GIT): 95,
    }
    assert [server.identity for server in report.servers] == ["module:mcp_server_git", GIT]


def test_a_dependency_with_nothing_to_corroborate_is_an_edge():
    report = merged(seen(GIT, "dependencies"), seen(GIT, path="other/b.py", project="other"))
    assert edges(report) == {("program:app", GIT): 90, ("program:other", GIT): 95}


def test_weak_evidence_is_dropped_first_so_that_it_cannot_hide_an_edge():
    sightings = seen(GIT), seen(GIT, "dependencies"), seen("npm:other", "config_files")
    assert edges(merged(*sightings, min_confidence=95)) == {("program:app", GIT): 95}


def test_an_unowned_config_entry_moves_to_the_agents_that_load_it():
    entry = seen("command:srv", "config_files", "conf/servers.json", project="conf")
    loads = [seen("command:srv", path="conf/servers.json", agent=agent(name)) for name in "ab"]
    unused = seen(GIT, "config_files", "conf/servers.json", line=9, project="conf")
    assert edges(merged(entry, unused, *loads)) == {
        ("declared:a", "command:srv#conf"): 90,
        ("declared:b", "command:srv#conf"): 90,
        ("program:conf", GIT): 85,
    }


def test_a_host_keeps_its_entry_when_code_loads_it_too():
    entry = seen("dynamic", "config_files", ".mcp.json", agent=agent("h", "host"), name="db")
    load = seen("dynamic", path=".mcp.json", agent=agent("a"))
    server = "dynamic@.mcp.json#db"
    assert edges(merged(entry, load)) == {("host:h", server): 85, ("declared:a", server): 95}


def test_agents_stay_if_they_have_an_edge_reach_one_or_are_hosts():
    agents = [agent(name) for name in ("top", "middle", "idle", "alone")] + [agent("h", "host")]
    pairs = ("top", "middle"), ("middle", "worker"), ("worker", "top"), ("top", "idle")
    delegations = [Delegation(f"declared:{a}", f"declared:{b}") for a, b in pairs]
    report = merged(seen(GIT, agent=agent("worker")), agents=agents, delegations=delegations)
    assert {found.name for found in report.agents} == {"top", "middle", "worker", "h"}
    assert set(report.delegations) == set(delegations[:3])


def test_a_host_met_twice_keeps_its_permission_mode():
    host = agent("h", "host")
    report = merged(agents=[host, replace(host, path="z.json", permission_mode="bypass")])
    assert [found.permission_mode for found in report.agents] == ["bypass"]


def test_the_order_of_the_sightings_does_not_matter():
    sightings = [
        seen(identity, method, line=line, name=f"n{line}", tools=(f"t{line}",), agent=owner)
        for identity in ("npm:a", "dynamic")
        for method in ("code_scan", "config_files")
        for line in (1, 2, 3)
        for owner in (None, agent("a"))
    ]
    shuffled = random.Random(1).sample(sightings, len(sightings))
    assert merged(*shuffled) == merged(*sightings)


def test_ids_come_through_loading_unchanged():
    hashed = "builds/3f9a6c01d2e47b58c24d8e17"
    identities = "url:http://localhost:8000", "command:srv", "dynamic"
    report = merged(*(seen(i, path=f"{hashed}/a.py", project=hashed) for i in identities))
    assert Report.from_dict(report.to_dict()) == report
