import json
import traceback

import pytest
import tomli
import yaml
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from mcpscan.documents import parse_documents, parse_text, syntax_of
from mcpscan.model.diagnostics import Unreadable
from mcpscan.model.text import has_hole


def parse(path, text):
    (document,) = parse_documents(path, text.encode())
    return document


def failure(path, text):
    with pytest.raises(Unreadable) as raised:
        parse_documents(path, text.encode())
    return raised.value


def test_json_with_comments_and_trailing_commas():
    document = parse(
        "a.jsonc",
        '// top\n{\n  /* one\n two */ "url": "https://x/*y*/", // note\n'
        '  "args": [\n    1,\n    "a\\u00e9",\n  ],\n}\n',
    )
    assert document == {"url": "https://x/*y*/", "args": [1, "aé"]}
    assert (document.line, document.key_lines) == (2, {"url": 4, "args": 5})
    assert document["args"].item_lines == [6, 7]


@pytest.mark.parametrize(
    "text", ["{,}", "[1 2]", '{"a" 1}', "{} {}", '["\\x"]', "[1] /*", "{", "x"]
)
def test_broken_json(text):
    assert failure("a.json", text).code == "syntax-error"


def test_yaml_keeps_what_version_1_1_would_change():
    document = parse("a.yml", "on: [no, 1.10, 007, 1:30, 2024-01-02, 8, 1.5, true, ~]\n1: !Ref x")
    assert document == {
        "on": ["no", "1.10", "007", "1:30", "2024-01-02", 8, 1.5, True, None],
        "1": "x",
    }


def test_yaml_anchors_merges_and_documents():
    text = "a: &a {x: 1, y: 2}\nb:\n  y: 3\n  <<: [*a, {x: 9, z: 4}]\n---\n---\n- c\n- |\n  d\n"
    first, second = parse_documents("a.yaml", text.encode())
    assert first["b"] == {"x": 1, "y": 3, "z": 4}
    assert first["b"].key_lines == {"y": 3, "x": 1, "z": 4}
    assert (second.item_lines, second[1].line) == ([7, 8], 9)


def test_yaml_indented_with_tabs():
    assert parse("a.yaml", "a:\n\tb:\n\t\t- c\n") == {"a": {"b": ["c"]}}


def test_toml_lines():
    document = parse(
        "a.toml",
        'note = """\n[not.a.table]\n"""\n[s."a.b"]\nargs = [\n  1.5, # ]\n  {k = \'[\'},\n]\n'
        "[[t]]\nn = 1\n[[t]]\n[t.u]\nwhen = 2024-01-02\n",
    )
    assert document.key_lines == {"note": 1, "s": 4, "t": 9}
    assert document["s"]["a.b"]["args"].item_lines == [6, 7]
    assert document["t"].item_lines == [9, 11]
    assert document["t"][1]["u"].key_lines == {"when": 13}
    assert document["t"][1]["u"]["when"] == "2024-01-02"


def test_front_matter():
    assert parse("a.md", "---\nname: a\n---\nbody: no\n---\n").key_lines == {"name": 2}
    assert parse_documents("a.md", b"# Title\n---\nname: a\n---\n") == []


def test_front_matter_forgives_a_colon_in_prose():
    assert parse("a.md", "---\nabout: Use it: it's quick \n---\n") == {
        "about": "Use it: it's quick"
    }


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    ("path", "text"), [("a.json", '{\n"k": "é"}'), ("a.yaml", "\nk: é"), ("a.toml", '\nk = "é"')]
)
def test_encodings_and_crlf(path, text, codec):
    (document,) = parse_documents(path, text.replace("\n", "\r\n").encode(codec))
    assert (document, document.key_lines) == ({"k": "é"}, {"k": 2})


def test_syntax_by_suffix():
    paths = ["a/mcp.json.example", "x.YML", "w.code-workspace", "json", ".env.example"]
    assert [syntax_of(path) for path in paths] == ["json", "yaml", "json", None, None]


def test_embedded_text_counts_from_its_first_line():
    for text, syntax in [('{\n"a": 1}', "json"), ("\na: 1", "yaml"), ("\na = 1", "toml")]:
        assert parse_text(text, syntax, 10)[0].key_lines == {"a": 11}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.json", '{"k": "\\ufdd0ab\\ufdd1"}'),
        ("a.yaml", 'k: "\\ufdd0ab\\ufdd1"'),
        ("a.toml", 'k = "\\ufdd0ab\\ufdd1"'),
    ],
)
def test_an_escape_cannot_forge_a_hole(path, text):
    assert not has_hole(parse(path, text)["k"])


def test_half_a_surrogate_pair_is_replaced():
    assert parse("a.json", '["\\ud800"]') == ["\ufffd"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.json", '{\n"k": FAKE-SECRET}'),
        ("a.yaml", 'a: 1\nk: "FAKE-SECRET\n'),
        ("a.yaml", "a: 1\nk: *FAKE-SECRET\n"),
        ("a.toml", "[FAKE-SECRET]\n[FAKE-SECRET]\n"),
    ],
)
def test_errors_give_the_line_and_quote_nothing(path, text):
    error = failure(path, text)
    assert (error.code, error.line) == ("syntax-error", 2)
    assert "FAKE-SECRET" not in "".join(traceback.format_exception(error))


DEEP = 100_000
TOO_DEEP = {
    "lists.json": "[" * DEEP,
    "maps.json": '{"a":' * DEEP,
    "flow.yaml": "[" * DEEP + "]" * DEEP,
    "maps.yaml": "{a: " * DEEP,
    "block.yaml": "- " * DEEP,
    "keys.yaml": "? " * DEEP,
    "aliases.yaml": "- &a0 []\n" + "".join(f"- &a{n + 1} [*a{n}]\n" for n in range(500)),
    "front.md": "---\n" + "[" * DEEP + "\n---\n",
    "arrays.toml": "a = " + "[" * DEEP,
    "tables.toml": "a = " + "{a = " * DEEP,
    "dotted.toml": "a." * DEEP + "a = 1",
    "header.toml": "[" + "a." * DEEP + "a]",
}


@pytest.mark.parametrize("path", TOO_DEEP)
def test_nesting_limit(path):
    error = failure(path, TOO_DEEP[path])
    assert (error.code, error.message) == ("limit", "nested deeper than the limit of 128 levels")


def test_alias_bombs():
    def bomb(leaf, levels):
        return f"- &a0 {leaf}\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(levels))

    assert "1,000,000 nodes" in failure("a.yaml", bomb("x", 60)).message
    assert "size limit" in failure("a.yaml", bomb("x" * 100_000, 12)).message


@pytest.mark.parametrize(
    ("reader", "path", "text"),
    [("json", "a.json", "[" + "1," * 20 + "]"), ("toml", "a.toml", "a = [" + "1," * 20 + "]")],
)
def test_node_limit(monkeypatch, reader, path, text):
    monkeypatch.setattr(f"mcpscan.documents.{reader}_reader.MAX_NODES", 10)
    assert failure(path, text).code == "limit"


TEXT = st.text(st.characters(max_codepoint=0x2FF), max_size=6)
DATA = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**9), 10**9) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=10,
)


@seed(1)
@settings(max_examples=100, deadline=None, database=None)
@given(DATA)
def test_reads_what_other_libraries_write(value):
    assert parse("a.json", json.dumps([value], indent=1)) == [value]
    assert parse("a.yaml", yaml.safe_dump([value])) == [value]


PIECES = [*"[]{}=,.:#\"'\\\n a1-&*!|", '"""', "'''", "a = ", "[a]\n", "[[a]]\n", "/*", "//", "\t"]


@seed(2)
@settings(max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_parses_or_is_unreadable_and_toml_agrees_with_tomli(text):
    def outcome(syntax):
        try:
            return parse_text(text, syntax)
        except Unreadable:
            return None

    for syntax in ("json", "yaml", "markdown"):
        assert isinstance(outcome(syntax), list | None)
    try:
        expected = [tomli.loads(text)]
    except tomli.TOMLDecodeError:
        expected = None
    assert outcome("toml") == expected
