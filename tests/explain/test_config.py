import tomllib

import pytest

from support.explanations import KEYS, PLANTED


@pytest.fixture
def file(home):
    (home / "config/mcpscan").mkdir(parents=True)
    return home / "config/mcpscan/config.toml"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("provider", "ollama"),
        ("model", "hf.co/team/Small-GGUF:Q4_K_M"),
        ("model", "claude-haiku-4-5-20251001"),
        ("fallback", "openai,ollama:qwen2.5-coder:7b"),
        ("max-tokens", "2000"),
        ("temperature", "0"),
        ("temperature", "0.25"),
        ("cache-days", "0.5"),
        ("requests-per-minute", "5"),
        ("tokens_per_minute", "30000"),
    ],
)
def test_a_setting_is_kept_listed_and_unset(mcpscan, name, value):
    default = mcpscan("config", "get", name).out
    assert mcpscan("config", "set", name, value).code == 0
    assert mcpscan("config", "get", name).out == f"{value}\n" != default
    rows = [line.split() for line in mcpscan("config", "list").out.splitlines()]
    assert [row for row in rows if row[-1] != "(default)"] == [[name.replace("_", "-"), value]]
    mcpscan("config", "unset", name)
    assert mcpscan("config", "get", name).out == default


@pytest.mark.parametrize(
    "words",
    [
        ("api-key", KEYS["anthropic"]),
        ("ANTHROPIC_API_KEY", KEYS["anthropic"]),
        ("openai.token", "fake-short"),
        ("model", KEYS["openai"]),
        ("model", PLANTED["env"]),
        ("fallback", f"openai:{KEYS['openai']}"),
    ],
)
def test_a_key_is_refused_and_not_repeated(mcpscan, file, words):
    error = mcpscan("config", "set", *words).error
    assert "keys are never stored" in error
    assert "fake" not in error.lower()
    assert not file.exists()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("set", "provider", "other"), "one of anthropic, openai, ollama"),
        (("set", "fallback", "openai,other"), "one of anthropic, openai, ollama"),
        (("set", "max-tokens", "1.5"), "whole number"),
        (("set", "max-tokens", "-1"), "whole number"),
        (("set", "temperature", "nan"), "from 0 to 2"),
        (("set", "temperature", "0,5"), "from 0 to 2"),
        (("set", "base-url", "http://127.0.0.1:1"), "OLLAMA_BASE_URL"),
        (("get", "token-limit"), "max-tokens"),
        (("set", f"api-key={KEYS['openai']}"), "set NAME VALUE"),
        (("get", KEYS["openai"]), "keys are never stored"),
        ((), "config takes list"),
    ],
)
def test_a_mistake_gets_one_line(mcpscan, words, said):
    error = mcpscan("config", *words).error
    assert said in error
    assert "fake" not in error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_rest_of_the_file_stays(mcpscan, file, encoding):
    tags = '[tags."npm:notes-mcp"]\n"org.owner" = "Café"  # theirs\n'
    text = f"# Mine.\n[explain]\nmax_tokens = 5\ntimeout = 9 # slow\n\n{tags}"
    file.write_text(text, encoding=encoding, newline="\r\n")
    mcpscan("config", "set", "max-tokens", "7")
    written = file.read_text(encoding="utf-8")
    assert all(part in written for part in ("# Mine.", "timeout = 9 # slow", tags))
    assert tomllib.loads(written)["explain"] == {"max-tokens": 7, "timeout": 9}


@pytest.mark.parametrize(
    "text",
    ["explain.timeout = 9\n[tags]\n", "explain = {timeout = 9}", "[explain]\ntimeout = 9"],
)
def test_any_way_to_write_the_table(mcpscan, file, text):
    file.write_text(text)
    mcpscan("config", "set", "fallback", "ollama")
    assert tomllib.loads(file.read_text())["explain"] == {"timeout": 9, "fallback": ["ollama"]}


def test_a_linked_file_stays_linked(mcpscan, file, tmp_path):
    (tmp_path / "dotfile.toml").write_text("")
    file.symlink_to(tmp_path / "dotfile.toml")
    mcpscan("config", "set", "provider", "openai")
    assert "openai" in (tmp_path / "dotfile.toml").read_text()


@pytest.mark.parametrize(
    ("text", "said"),
    [("[explain]\nmodel = ", "config.toml:2: not valid TOML"), ("explain = 1", "must be a table")],
)
def test_a_broken_file_is_reported_and_left_alone(mcpscan, file, shop, text, said):
    file.write_text(text)
    for words in (("config", "set", "timeout", "5"), ("explain", shop), (shop, "--explain")):
        assert said in mcpscan(*words).error
    assert file.read_text() == text
    assert mcpscan(shop).code == 0


@pytest.mark.parametrize("heading", ["", "[Explain]", "[explian]", None])
def test_a_choice_of_provider_that_got_lost_sends_nothing(explain, file, anthropic, heading):
    if heading is None:
        file.symlink_to("moved.toml")
    else:
        file.write_text(f'{heading}\nprovider = "ollama"\n')
    assert ("not a file" if heading is None else "belongs under [explain]") in explain().error
    assert anthropic.requests == []


def test_a_wrong_value_in_the_file_can_be_mended(mcpscan, file):
    file.write_text("[explain]\nconcurrency = true")
    assert "config.toml:2: concurrency must be" in mcpscan("config", "list").error
    mcpscan("config", "set", "concurrency", "2")
    assert mcpscan("config", "get", "concurrency").out == "2\n"


def test_it_warns_of_a_setting_that_may_surprise(mcpscan):
    assert "takes no temperature" in mcpscan("config", "set", "temperature", "1").err
    mcpscan("config", "set", "model", "claude-haiku-5-5")
    assert "model is still" in mcpscan("config", "set", "provider", "ollama").err
    assert "which is hosted" in mcpscan("config", "set", "fallback", "openai").err
