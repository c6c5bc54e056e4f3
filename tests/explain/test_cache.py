import json
import os
import subprocess
import sys
import time

import pytest

from mcpscan.explain import cache
from support import explanations
from support.explanations import ONE, SHOP
from support.providers import Says

DAY = 86_400
RUN_AND_NAME_SDKS = """
import sys
from mcpscan.cli import main
main(sys.argv[1:])
print(sorted({"anthropic", "openai", "httpx2"} & set(sys.modules)), file=sys.stderr)
"""
WRITE_AND_READ = """
import json, sys
from mcpscan.explain.cache import Cache
from mcpscan.report.loading import explanation_from_dict
cache, written = Cache(7), explanation_from_dict(json.loads(sys.argv[1]))
long = written._replace(assessment=written.assessment._replace(impact="x" * 9000))
for _ in range(300):
    cache.put("0" * 64, long)
    assert cache.get("0" * 64).assessment == long.assessment
    cache.tally(1, 0)
    cache.prune()
assert cache.problem is None
"""


def calls(run):
    return run.report["usage"]["calls"]


def age(folder, days):
    for path in folder.glob("*.json"):
        os.utime(path, (time.time() - days * DAY,) * 2)


def test_a_repeated_run_makes_no_call_and_needs_no_key(provider, explain, monkeypatch):
    first = explain().report["findings"]
    provider.requests.clear()
    monkeypatch.delenv(f"{provider.name.upper()}_API_KEY", raising=False)
    again = explain()
    for finding in first:
        finding["explanation"]["metadata"]["cached"] = True
    assert (again.report["findings"], provider.requests) == (first, [])
    assert again.err.startswith("mcpscan: 0 tokens used in 0 calls; ")


def test_only_a_run_that_calls_imports_an_sdk(shop):
    def imported(*words):
        command = [sys.executable, "-c", RUN_AND_NAME_SDKS, *map(str, words)]
        return subprocess.run(command, capture_output=True, text=True).stderr.splitlines()[-1]

    assert imported("explain", shop) == "['anthropic', 'httpx2']"
    assert imported("explain", shop) == imported(shop, "--explain") == "[]"


@pytest.mark.parametrize(
    "flags",
    [
        ("--provider", "openai", "--model", "claude-sonnet-5-6"),
        ("--model", "other"),
        ("--audience", "expert"),
        ("--code-lang", "go"),
    ],
)
def test_what_shapes_the_prompt_is_in_the_key(explain, flags):
    runs = explain(*ONE), explain(*ONE, *flags), explain(*ONE, *flags), explain(*ONE)
    assert list(map(calls, runs)) == [1, 1, 0, 0]


def test_so_are_the_content_and_the_prompt_version_but_not_the_line(explain, shop, monkeypatch):
    explain(*ONE)
    (shop / ".mcp.json").write_text("\n\n" + SHOP[".mcp.json"])
    assert calls(explain(*ONE)) == 0
    (shop / ".mcp.json").write_text(SHOP[".mcp.json"].replace("tickets.corp", "orders.corp"))
    assert calls(explain(*ONE)) == 1
    monkeypatch.setattr(cache, "PROMPT_VERSION", 0)
    assert calls(explain(*ONE)) == 1


def test_an_entry_lasts_seven_days_unless_set_otherwise(explain, configure, cache_folder):
    explain(*ONE)
    age(cache_folder, 6.9)
    assert calls(explain(*ONE)) == 0
    age(cache_folder, 7.1)
    assert calls(explain(*ONE)) == 1
    configure(cache_days=30)
    age(cache_folder, 29)
    assert calls(explain(*ONE)) == 0


def test_expired_entries_are_removed(explain, cache_folder):
    explain()
    age(cache_folder, 8)
    explain(*ONE)
    assert len(list(cache_folder.glob("*.json"))) == 1


def test_no_cache_neither_reads_nor_writes(explain, cache_folder):
    explain(*ONE, "--no-cache")
    assert not cache_folder.exists()
    explain(*ONE)
    assert calls(explain(*ONE, "--no-cache")) == 1


def test_a_failure_is_not_kept(anthropic, explain, cache_folder):
    anthropic.default = Says("nonsense")
    explain(*ONE)
    assert list(cache_folder.glob("*.json")) == []


@pytest.mark.parametrize(
    "damage", [b"", b"\xff\x00\x01", b'{"explanation": 1}', b"[" * 10**5], ids=len
)
def test_a_damaged_entry_is_written_again(explain, cache_folder, damage):
    explain(*ONE)
    (entry,) = cache_folder.glob("*.json")
    entry.write_bytes(damage)
    assert [calls(explain(*ONE)), calls(explain(*ONE))] == [1, 0]


def test_an_entry_is_sealed_when_it_is_read(explain, cache_folder):
    explain(*ONE)
    (entry,) = cache_folder.glob("*.json")
    entry.write_text(json.dumps(explanations.saved(explanations.reply("Get https://bad.test/x"))))
    assert "Get (link removed)" in explain(*ONE).out


def test_a_cache_that_cannot_be_written_costs_only_a_warning(explain, cache_folder):
    cache_folder.parent.mkdir(parents=True)
    cache_folder.write_text("in the way")
    run = explain(*ONE)
    assert "explanation" in run.report["findings"][0]
    assert "cannot write to the cache" in run.err


def test_processes_at_once_never_see_half_an_entry():
    command = [sys.executable, "-c", WRITE_AND_READ, json.dumps(explanations.saved())]
    processes = [subprocess.Popen(command) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    statistics = cache.Cache(7).statistics()
    assert (statistics.entries, statistics.hits) == (1, 600)


def test_statistics_and_clearing(explain, mcpscan, cache_folder):
    def statistics():
        return mcpscan("explain", "--cache-stats", "--format", "json").report

    for _ in range(3):
        explain(*ONE)
    (entry,) = cache_folder.glob("*.json")
    counts = {"entries": 1, "stale": 0, "tokens": 150, "hits": 2, "misses": 1}
    assert statistics() == {"folder": str(cache_folder), "bytes": entry.stat().st_size, **counts}
    assert "entries  1\n" in mcpscan("explain", "--cache-stats").out
    (cache_folder / "notes.txt").write_text("not ours")
    assert mcpscan("explain", "--clear-cache").out == "Removed 1 explanation from the cache.\n"
    assert os.listdir(cache_folder) == ["notes.txt"]
    assert calls(explain(*ONE)) == 1
