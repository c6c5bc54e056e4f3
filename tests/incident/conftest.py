import pytest

from mcpscan.lookup import service
from support.machines import MadeUpMachine
from support.services import DepsDev, Osv


@pytest.fixture
def machine(tmp_path, monkeypatch, capsys):
    """Its PATH is empty, so that no real npm or pip is found."""
    return MadeUpMachine(tmp_path, monkeypatch, capsys)


@pytest.fixture
def services(machine, monkeypatch):
    monkeypatch.setattr(service, "_FIRST_WAIT", 0)
    with Osv().running() as osv, DepsDev().running() as deps:
        monkeypatch.setenv("MCPSCAN_OSV_URL", osv.url)
        monkeypatch.setenv("MCPSCAN_DEPS_URL", deps.url)
        yield osv, deps
