import pytest

from mcpscan.model.definitions import DefinedTool, Definition, Effect
from mcpscan.model.records import Agent, Delegation, Edge, Evidence, Server
from mcpscan.report.abilities import abilities_of
from mcpscan.report.report import Report


def tool(name, *kinds, followed=True):
    effects = tuple(Effect(kind, kind == "shell", "ops.py", 9) for kind in kinds)
    return DefinedTool(name, "ops.py", 5, followed, effects)


TOOLS = tool("run", "shell"), tool("read", "file_read"), tool("add"), tool("vague", followed=False)
OPS = Server("ops", "local:ops.py", "ops", None, ("cloud", "file_read", "shell"), definition="d")
CRM = Server("crm", "url:https://crm.example.com", "crm")


def abilities(**use):
    def edge(server, **fields):
        evidence = Evidence("code_scan", "rule", "bot.py", 3, **fields)
        return Edge("worker", server.id, 95.0, ("code_scan",), (), (evidence,))

    return abilities_of(
        Report(
            agents=(
                Agent(
                    "boss", "Boss", "declared", None, ".", "bot.py", 1, capabilities=("network",)
                ),
                Agent("worker", "Worker", "declared", None, ".", "bot.py", 2),
            ),
            servers=(OPS, CRM),
            edges=(edge(OPS, **use), edge(CRM)),
            delegations=(Delegation("boss", "worker"),),
            definitions=(Definition("d", "ops", ".", "ops.py", 1, tools=TOOLS),),
        )
    )


def test_an_agent_can_do_what_its_tools_its_servers_and_its_delegates_can():
    found = abilities()
    assert found["worker"].capabilities == ("cloud", "file_read", "shell")
    assert found["boss"].capabilities == ("cloud", "file_read", "network", "shell")
    [own], [delegated] = found["boss"].routes_to("network"), found["boss"].routes_to("shell")
    assert (own.holder.id, own.server) == ("boss", None)
    assert (delegated.holder.id, delegated.server, delegated.steered) == ("worker", OPS, ("shell",))
    assert found["boss"].unclassified == (CRM,)


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        ({"allowed_tools": ("read",)}, ("cloud", "file_read")),
        ({"allowed_tools": ("add",)}, ("cloud",)),
        ({"allowed_tools": ("r*",)}, ("cloud", "file_read", "shell")),
        ({"allowed_tools": ("read", "unheard_of")}, ("cloud", "file_read", "shell")),
        ({"allowed_tools": ("vague",)}, ("cloud", "file_read", "shell")),
        ({"allowed_tools": ()}, ()),
        ({"enabled": False}, ()),
    ],
)
def test_an_allow_list_rules_out_only_what_its_tools_are_known_not_to_do(use, expected):
    assert abilities(**use)["worker"].capabilities == expected
