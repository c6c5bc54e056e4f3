import pytest

from mcpscan.extract.servers import project, scheduling
from mcpscan.rulebook.data import load_builtin
from mcpscan.rulebook.effects import EffectRules, effect_rules
from mcpscan.rulebook.server_rules import ServerRules, server_rules
from support.servers import FIXTURES, expected_facts, files_of, found_facts, scan

FOLDERS = sorted(FIXTURES.glob("*/*"))
LANGUAGES = sorted({folder.parent.name for folder in FOLDERS})
RULES = [
    pytest.param(language, rule, id=rule.id)
    for language in LANGUAGES
    for rule in (*server_rules(language).rules, *effect_rules(language).rules)
]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_fixture_gives_what_its_comments_say(folder):
    files = files_of(folder)
    expected, found = expected_facts(files), found_facts(scan(files))
    assert found == expected, f"missed {sorted(expected - found)}, noise {sorted(found - expected)}"


@pytest.mark.parametrize(("language", "rule"), RULES)
def test_some_fixture_needs_the_rule(language, rule, monkeypatch):
    def without_it(rules):
        return [other for other in rules if other["id"] != rule.id]

    effects = load_builtin(f"effects/{language}.yaml")
    fewer_effects = EffectRules({**effects, "effects": without_it(effects["effects"])})
    fewer = ServerRules(without_it(load_builtin(f"servers/{language}.yaml")))
    monkeypatch.setattr(project, "effect_rules", lambda _: fewer_effects)
    for module in (project, scheduling):
        monkeypatch.setattr(module, "server_rules", lambda _: fewer)

    def words_held(files):
        return sum(word in text for word in (*rule.words, *rule.methods) for text in files.values())

    fixtures = [files_of(folder) for folder in FOLDERS if folder.parent.name == language]
    likeliest = sorted(fixtures, key=words_held, reverse=True)
    assert any(found_facts(scan(files)) != expected_facts(files) for files in likeliest)


@pytest.mark.parametrize(("language", "rule"), RULES)
def test_a_rule_that_names_calls_has_a_lookalike(language, rule):
    text = "".join(files_of(FIXTURES / language / "lookalikes").values())
    words = (*rule.words, *rule.methods)
    assert not words or any(f"{word}{end}" in text for word in words for end in "({\n")
