"""What a kill, a restart and a later release find in the database."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import make_url, text
from standardwebhooks import Webhook

from mcpscan import McpscanError
from mcpscan.registry.database import Database
from mcpscan.registry.tables import Base
from support.company import DOCS, GIT, HELPDESK, SHOP
from support.git_hosts import SshHost
from support.registry import WEBHOOK_SECRET, Agent, Registry, webhook_receiver
from support.waiting import eventually

# Made by the first release, whose token was support.registry.TOKEN. Never regenerate them.
KEPT = Path(__file__).with_name("first-release")
# Holds the registry still at the last moment: all of a detection is written, and not committed.
STALL_BEFORE_COMMIT = """
import pathlib, time
from sqlalchemy import Engine, event

unwritten = {"servers", "connections", "audit", "deliveries"}

@event.listens_for(Engine, "after_cursor_execute")
def written(connection, cursor, statement, *_):
    if statement.startswith("INSERT INTO "):
        unwritten.discard(statement.split()[2])

@event.listens_for(Engine, "commit")
def stall(connection):
    if not unwritten:
        pathlib.Path("stalled").touch()
        time.sleep(600)

"""


def rows(database):
    with closing(Database(database)) as opened, opened.reading() as session:
        return {
            table.name: session.execute(table.select()).all()
            for table in Base.metadata.sorted_tables
        }


def test_kill_9_during_detection_leaves_nothing_half_written(database, tmp_path):
    host = SshHost(tmp_path / "host")
    url = host.add("shop", SHOP)
    with webhook_receiver() as (hook, received):

        def started(**options):
            flags = "--database", database, "--webhook", hook, "--rescan-interval", 0
            return Registry(tmp_path, *flags, variables=host.variables, **options)

        host.hold("shop")
        with started() as registry:
            agent_id = registry.register("Shop", url).id
            host.waiting("shop")
            registered = rows(database)
            registry.end(9)
        assert rows(database) == registered
        assert list((tmp_path / "scratch").iterdir()) == []

        host.release("shop")
        with started(prelude=STALL_BEFORE_COMMIT) as registry:
            eventually((tmp_path / "stalled").exists)
            registry.end(9)
        assert (rows(database), received) == (registered, [])

        with started() as registry:
            agent = Agent(registry, agent_id).scanned()
            assert set(agent.talks_to) == {GIT, DOCS}
            assert len(agent.actions) == len(set(agent.actions)) == 5
            [(body, headers)] = eventually(lambda: received)
    added = Webhook(WEBHOOK_SECRET).verify(body, headers)["data"]["added"]
    assert {server["identity"] for server in added} == {GIT, DOCS}


def test_a_scan_cut_short_by_a_shutdown_stays_due(tmp_path):
    host = SshHost(tmp_path / "host")
    url = host.add("shop", SHOP)
    host.hold("shop")
    with Registry(tmp_path, variables=host.variables) as registry:
        registry.register("Shop", url)
        host.waiting("shop")
        registry.end(15)
        assert registry.log.count("\n") == 1
    [agent] = rows(str(tmp_path / "mcpscan.db"))["agents"]
    assert (agent.queued, agent.status) == (True, "pending")
    assert list((tmp_path / "scratch").iterdir()) == []


def test_a_database_of_the_first_release_still_works(database, tmp_path):
    url = make_url(database)
    script = (KEPT / f"{url.drivername}.sql").read_text()
    if url.drivername == "sqlite":
        with closing(sqlite3.connect(url.database)) as connection:
            connection.executescript(script)
    else:
        with psycopg.connect(database) as connection:
            connection.execute(script)
    host = SshHost(tmp_path / "host")
    host.add("helpdesk", HELPDESK)
    flags, variables = ("--database", database), {**host.variables, "MCPSCAN_TOKEN": None}
    with (
        webhook_receiver() as (hook, received),
        Registry(
            tmp_path, *flags, "--webhook", hook, "--rescan-interval", 0, variables=variables
        ) as registry,
    ):
        assert holds(
            registry.everything(), json.loads((KEPT / f"{url.drivername}.json").read_text())
        )
        assert len(registry.get("graph")["edges"]) == 4
        assert registry.items("findings")
        # The first release kept no SDKs, so none of its agents can be cleared before a new scan.
        assert set(registry.get("exposure", package="mcp")["statuses"]) == {"unknown"}
        [helpdesk] = registry.items("agents", search="helpdesk")
        result = Agent(registry, helpdesk["id"]).detect()
        assert (result["mapped_count"], result["total_talks_to"]) == (0, 2)
        assert not {"unread", "outdated"} & set(
            registry.get(f"agents/{helpdesk['id']}")["posture"]["gaps"]
        )
        assert registry.register("new").actions == [("agent.registered", None)]
        assert eventually(lambda: len(received) == 2)


def holds(found, expected):
    """Later releases may add fields."""
    if isinstance(expected, dict):
        return all(holds(found[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


def test_the_migrations_make_the_tables_that_the_code_expects(database):
    with closing(Database(database)) as opened, opened.writing() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, Base.metadata) == []
        session.execute(text("UPDATE alembic_version SET version_num = 'later'"))
    with pytest.raises(McpscanError, match="made by a later mcpscan"):
        Database(database)
