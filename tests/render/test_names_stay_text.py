import json
import re
import shutil
import unicodedata
from xml.etree import ElementTree

import networkx
import pytest
from markdown_it import MarkdownIt

from mcpscan.render.formats import FORMATS, render
from mcpscan.render.text import View, shortened, visible
from support import reports
from support.hostile_names import NAMES

pytestmark = pytest.mark.parametrize("name", NAMES, ids=range(len(NAMES)))


def rendered(name, format_name):
    return render(reports.named(name), format_name, View(verbose=True)).decode()


@pytest.mark.parametrize("format_name", [name for name in FORMATS if name not in ("svg", "png")])
def test_no_format_holds_an_invisible_character(name, format_name):
    unsafe = {"Cc", "Cf", "Cs", "Cn", "Zl", "Zp"}
    assert {c for c in rendered(name, format_name) if unicodedata.category(c) in unsafe} <= {"\n"}


def test_the_table_gives_a_ci_runner_no_command(name):
    assert not re.search(r"^\s*::|##\[", rendered(name, "table"), re.MULTILINE)


def test_annotations_keep_their_shape(name):
    *annotations, _ = rendered(name, "github").splitlines()
    shape = r"::(error|warning) file=[^:,]+,line=1,title=[^:,]+::(?:[^%]|%25|%0A)+"
    assert sorted(re.fullmatch(shape, line)[1] for line in annotations) == ["error", "warning"]


def test_json_keeps_the_name(name):
    saved = json.loads(rendered(name, "json"))["agents"][0]["name"]
    assert saved == (r"caf%E9 \ud800 " + "\uffff" if name.startswith("caf") else name)


def test_a_sarif_message_holds_no_link_or_placeholder(name):
    (result,) = json.loads(rendered(name, "sarif"))["runs"][0]["results"]
    assert not set("[]{}") & set(re.sub(r"\\.|{{|}}", "", result["message"]["text"]))


def test_markdown_has_the_structure_that_a_plain_name_gives(name):
    def parsed(text):
        blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text)
        return [b.type for b in blocks], [span for b in blocks for span in b.children or ()]

    blocks, spans = parsed(rendered(name, "markdown"))
    plain_blocks, plain_spans = parsed(rendered("plain", "markdown"))
    assert blocks == plain_blocks

    def markup(found):
        return [(s.type, s.content) for s in found if s.type not in ("text", "code_inline")]

    assert markup(spans) == markup(plain_spans)
    outside_code = " ".join(span.content for span in spans if span.type == "text")
    assert not re.search(r"[@#$<]|:\w+:|www\.|://", outside_code)
    assert visible(name).replace("\\|", "\\x5c|") in [span.content for span in spans]


def test_mermaid_labels_hold_only_words_and_entities(name):
    def skeleton(text):
        return re.sub(r'"(?:[\w ./()…-]|#\d+;|<br>)*"', '""', text)

    chart = rendered(name, "mermaid")
    assert skeleton(chart) == skeleton(rendered("plain", "mermaid"))
    assert "direction TB" not in chart
    assert "#36;#36;" not in chart
    assert "#58;fa-car" not in chart


def test_graphml_keeps_the_name(name):
    graph = networkx.parse_graphml(rendered(name, "graphml"))
    assert [label for _, label in graph.nodes(data="name")] == [visible(name)] * 4


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_draws_the_name_as_it_is(name):
    picture = ElementTree.fromstring(rendered(name, "svg"))
    assert shortened(visible(name), 52) in [node.text for node in picture.findall(".//{*}text")]
    assert len(picture.findall(".//{*}g[@class='node']")) == 4
    assert picture.findall(".//{*}a") == []
