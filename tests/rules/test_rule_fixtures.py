"""Every built-in rule against its library's folder in fixtures/<language>/."""

import re

import pytest

from mcpscan.languages.known import language_named
from mcpscan.rulebook import code_rules
from mcpscan.rulebook.catalog import catalog
from mcpscan.rulebook.code_rules import LANGUAGES, builtin_rules
from support.rule_fixtures import (
    FIXTURES,
    Fact,
    expected_facts,
    faults,
    files_of,
    reported_facts,
    scan,
)

LIBRARIES = sorted(
    {(language, rule.library) for language in LANGUAGES for rule in builtin_rules(language)}
)
# Where the name of an imported package starts.
PACKAGE_START = {
    "python": re.compile(r"^\s*(?:from|import) (?=\w)", re.MULTILINE),
    "javascript": re.compile(r"""(?:from |require\(|import\()["']@?(?=\w)"""),
    "go": re.compile(r'^(?:import |\t)(?:\w+ )?"(?=\w+\.\w)', re.MULTILINE),
    "java": re.compile(r"^import (?:static )?(?!java)", re.MULTILINE),
    "csharp": re.compile(r"^(?:global )?using (?=[\w.]+;)", re.MULTILINE),
}
HEADINGS = {"csharp": "c#", "java": "java\n"}


@pytest.mark.parametrize(("language", "library"), LIBRARIES)
def test_rules_fire_on_their_fixture_and_not_on_lookalikes(language, library, monkeypatch):
    files = files_of(language, library)
    expected = expected_facts(files, f"{language}.{library}")
    found = scan(files)
    reported = reported_facts(found)
    problems = faults(expected, reported)
    if "FAKE-0000" in repr(found):
        problems.append("noise: a secret was kept")

    rules = [rule for rule in builtin_rules(language) if rule.library == library]
    problems += [
        f"noise: in another package, {fact}" for fact in from_other_packages(language, files)
    ]
    lookalike = "\n".join(text for path, text in files.items() if "lookalike" in path)
    for rule in rules:
        if not any(
            re.search(rf"(?<!\w){re.escape(word)}(?!\w)", lookalike) for word in words(rule)
        ):
            problems.append(f"no look-alike: {rule.id}")
        is_named = any(f"rule={rule.id}" in fact.details for fact in expected)
        if not is_named and scanned_without(rule, files, monkeypatch) == reported:
            problems.append(f"no fixture: nothing expected depends on {rule.id}")
    if problems:
        pytest.fail("\n".join(problems), pytrace=False)


def words(rule):
    """What a look-alike must spell out, to be mistaken for the API."""
    names = [*(call[-1] for call in rule.calls), *rule.methods, *rule.shape]
    return names or [package.rstrip("*/") for package in rule.packages]


def scanned_without(removed, files, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(
            code_rules,
            "builtin_rules",
            lambda language: [rule for rule in builtin_rules(language) if rule is not removed],
        )
        return reported_facts(scan(files))


def from_other_packages(language, files):
    """What the same programs give if they import from strangers. Only shapes may still match."""
    renamed = {
        path: PACKAGE_START[language].sub(r"\g<0>other", text) for path, text in files.items()
    }
    found = scan(renamed)
    shapes = {rule.id for rule in builtin_rules(language) if rule.shape}
    return [
        *(
            s.evidence.rule
            for s in found.sightings
            if s.evidence.rule not in shapes and not s.evidence.inferred
        ),
        *(agent.id for agent in found.agents),
        *(sdk.name for sdk in found.sdks),
    ]


def test_every_fixture_folder_has_rules():
    folders = [(name, path.name) for name in LANGUAGES for path in (FIXTURES / name).iterdir()]
    assert sorted(folders) == LIBRARIES


@pytest.mark.parametrize("language", LANGUAGES)
def test_ids_name_the_language_and_the_library(language):
    pattern = re.compile(rf"{language}(\.[a-z0-9]+(-[a-z0-9]+)*){{2}}")
    assert [rule.id for rule in builtin_rules(language) if not pattern.fullmatch(rule.id)] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_sdk_rules_agree_with_the_catalog(language):
    sdks = [rule.data["sdk"] for rule in builtin_rules(language) if "sdk" in rule.data]
    roles = {f"{language_named(language).ecosystem}:{sdk['name']}": sdk["role"] for sdk in sdks}
    assert roles == {identity: catalog().sdk_role(identity) for identity in roles}


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_library_is_in_the_docs(language):
    page = (FIXTURES.parent / "docs" / "libraries.md").read_text("utf-8")
    section = (
        page.lower().partition("\n## " + HEADINGS.get(language, language))[2].partition("\n## ")[0]
    )
    documented = set(re.findall(r"^\| `([\w-]+)`", section, re.MULTILINE))
    assert documented == {rule.library for rule in builtin_rules(language)}


def test_a_failure_says_which_way_it_is_wrong():
    expected = {Fact("a.py:1", "npm:a"), Fact("a.py:2", "npm:b", frozenset({"stdio", "agent=A"}))}
    reported = {Fact("a.py:2", "npm:b", frozenset({"sse", "agent=A"})), Fact("a.py:3", "npm:c")}
    assert faults(expected, reported) == [
        "miss: a.py:1 npm:a",
        "miss: a.py:2 npm:b stdio",
        "noise: a.py:2 npm:b sse",
        "noise: a.py:3 npm:c",
    ]
