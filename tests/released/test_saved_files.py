"""The files beside this one were written by release 0.1.0. Never write them again."""

import json
from pathlib import Path

import jsonschema
import pytest

from mcpscan import Report
from mcpscan.model.inventory import Inventory
from mcpscan.model.records import Evidence
from mcpscan.report.json_types import json_schema
from mcpscan.report.loading import inventory_from_dict
from mcpscan.report.saving import as_document
from support import reports

HERE = Path(__file__).parent
REPORTS = sorted(path.name for path in HERE.glob("report-*.json"))


def saved(name):
    return json.loads((HERE / name).read_text())


def contains(new, old):
    if isinstance(old, dict):
        return all(key in new and contains(new[key], item) for key, item in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(contains, new, old))
    return new == old


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_loads_whole(name):
    jsonschema.validate(saved(name), json_schema(Report))
    assert contains(Report.from_dict(saved(name)).to_dict(), saved(name))


def test_an_inventory_loads_whole_but_for_what_an_audit_adds():
    old = saved("inventory-v1.json")
    jsonschema.validate(old, json_schema(Inventory))
    del old["findings"]
    for tool in old["tools"]:
        del tool["risk"]
    assert contains(as_document(inventory_from_dict(old)), old)


def test_what_a_report_did_not_record_is_known_even_once_it_is_saved_again():
    loaded = Report.from_dict(saved("report-fleet.json"))
    for report in (loaded, Report.from_dict(loaded.to_dict())):
        assert not report.records(Evidence, "grants")
        assert not report.records(Report, "definitions")
        assert report.records(Evidence, "args")
    assert Report.from_dict(reports.shop().to_dict()).records(Evidence, "grants")


def promises(schema, whole, at=""):
    """What a program that reads the JSON can rely on, as (path, fact) pairs."""
    if "$ref" in schema:
        yield from promises(whole["$defs"][schema["$ref"].rpartition("/")[2]], whole, at)
    for choice in schema.get("anyOf", ()):
        yield from promises(choice, whole, at)
    kinds = schema.get("type", [])
    words = schema.get("enum", [schema["const"]] if "const" in schema else [])
    names = {str: "string", bool: "boolean", int: "integer", type(None): "null"}
    for kind in [*([kinds] if isinstance(kinds, str) else kinds), *(names[type(w)] for w in words)]:
        yield at, kind
    yield from ((f"{at}.{key}", "required") for key in schema.get("required", ()))
    if "items" in schema:
        yield from promises(schema["items"], whole, f"{at}[]")
    for key, inner in schema.get("properties", {}).items():
        # A tool's metadata is an open map.
        if at != ".tools[].metadata":
            yield from promises(inner, whole, f"{at}.{key}")


@pytest.mark.parametrize("document", [Report, Inventory])
def test_no_published_field_was_removed_retyped_or_made_optional(document):
    released, current = saved(f"{document.__name__.lower()}.schema.json"), json_schema(document)
    then, now = set(promises(released, released)), set(promises(current, current))
    assert then - now == set()
    old_paths = {path for path, _ in then}
    assert {(path, fact) for path, fact in now - then if path in old_paths} == set()
