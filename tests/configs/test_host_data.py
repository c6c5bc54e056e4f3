"""The files under rules/hosts/ are loaded unchecked, so they are checked here."""

import re

import pytest

from mcpscan.documents import parse_documents
from mcpscan.extract.configs.user_dialects import host_problems
from mcpscan.rulebook.data import data_folder, load_builtin
from mcpscan.rulebook.hosts import (
    dialects,
    host_file_names,
    is_known_config,
    machine_paths,
    shared_data,
)
from mcpscan.rulebook.shapes import folded


@pytest.mark.parametrize("name", host_file_names())
def test_host_file_is_sound(name):
    (document,) = parse_documents(name, (data_folder("rules") / name).read_bytes())
    assert list(host_problems(document, set())) == []


def test_shared_files_are_sound():
    variables = shared_data("variables")
    for style in variables["styles"].values():
        assert set(re.compile(style["pattern"]).groupindex) <= {"name", "default"}
        assert set(style) <= {"pattern", "reason", "value", "inputs", "folder"}
    assert set(variables["common"]) <= set(variables["styles"])
    for by_system in shared_data("folders").values():
        assert set(by_system) == {"linux", "macos", "windows"}


def test_the_keys_of_shapes_are_written_as_they_are_compared():
    data = load_builtin("shapes.yaml")
    lists = [*data.pop("fields").values(), *(v for k, v in data.items() if k != "page_hosts")]
    words = [word for words in lists if isinstance(words, list) for word in words]
    assert words == list(map(folded, words))


def test_dialect_ids_and_known_files_are_unique():
    written = [d for name in host_file_names() for d in load_builtin(name)["dialects"]]
    globs = [glob for dialect in written for glob in dialect.get("files", [])]
    assert (len(written), len(globs)) == (len(dialects()), len(set(globs)))


def test_machine_paths_for_each_system():
    paths = [
        machine_paths(dialects()["claude-desktop"], "user", system)
        for system in ("linux", "macos", "windows")
    ]
    assert paths == [
        [f"{folder}/Claude/claude_desktop_config.json"]
        for folder in ("~/.config", "~/Library/Application Support", "%APPDATA%")
    ]
    assert machine_paths(dialects()["codex"], "defaults", "linux") == ["/etc/codex/config.toml"]


def test_known_configs_at_any_depth():
    known = [".mcp.json", "a/b/.claude/settings.local.json", "a/.claude/agents/b/c.md"]
    other = ["a.mcp.json", "my.claude/settings.json", "settings.json", "mcp_agent.secrets.yaml"]
    assert list(filter(is_known_config, known + other)) == known
