import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal, get_args, get_origin

import pytest

from mcpscan import McpscanError, Report
from mcpscan.model.inventory import Inventory
from mcpscan.model.publishing import Mark, is_record, parts_of, published_fields, unwrapped
from mcpscan.model.seals import Name, Seal, field_sealers, sealed_record
from mcpscan.report.json_types import json_schema, read_record
from mcpscan.report.loading import inventory_from_dict
from mcpscan.report.resealing import resealed, resealed_inventory
from mcpscan.report.saving import as_dict, as_document
from support import reports

SECRET = "FAKE0key1Zx9Qw7Vb3Nm5Kj8Hg2"


def records_in(hint):
    inner = unwrapped(hint)[0]
    if not is_record(inner):
        return {record for part in parts_of(inner) for record in records_in(part)}
    return {inner}.union(*(records_in(item.hint) for item in published_fields(inner)))


def filled(hint):
    """A value of the type with nothing left empty, and the secret in all text but paths."""
    inner, notes = unwrapped(hint)
    origin, parts = get_origin(inner), parts_of(inner)
    if is_record(inner):
        fields = [item for item in published_fields(inner) if Mark.DERIVED not in item.marks]
        return inner(**{item.name: filled(item.hint) for item in fields})
    if origin is Literal:
        return parts[0]
    if origin is tuple:
        return tuple(map(filled, parts))
    if type(None) in get_args(inner):
        return filled(parts[0])
    if parts:
        return {"org.note": SECRET, SECRET: True}
    return ("src/a.py" if Seal.PATH in notes else f"a {SECRET}") if inner is str else inner(1)


@pytest.mark.parametrize("document", [Report, Inventory])
def test_the_committed_schema_is_that_of_the_types(document):
    """If you meant to change the published JSON, run .ci/update-schemas."""
    path = Path(__file__).parents[2] / f"docs/{document.__name__.lower()}.schema.json"
    assert json.loads(path.read_text()) == json_schema(document)


def test_every_published_field_states_its_seal():
    records = records_in(Report) | records_in(Inventory)
    sealed = {(record.__name__, name) for record in records for name, _ in field_sealers(record)}
    assert sealed >= {("Evidence", "grants"), ("Weakness", "name"), ("Tool", "metadata")}


@pytest.mark.parametrize(
    "hint", [str, str | None, tuple[str, ...], tuple[tuple[Name, str], ...], list[Name]]
)
def test_a_field_with_no_seal_is_refused(hint):
    record = dataclass(type("Novelty", (), {"__annotations__": {"snippet": hint}}))
    with pytest.raises(TypeError, match=r"Novelty\.snippet states no seal"):
        field_sealers(record)


@pytest.mark.parametrize(
    ("document", "seal"), [(Report, resealed), (Inventory, resealed_inventory)]
)
def test_no_field_lets_a_secret_through(document, seal):
    assert SECRET in json.dumps(as_dict(filled(document)))
    assert SECRET not in json.dumps(as_dict(seal(filled(document))))


def test_every_field_of_a_report_survives_saving():
    assert read_record(json.loads(json.dumps(as_dict(filled(Report)))), Report) == filled(Report)


def test_an_unpublished_field_stays_in_memory_only():
    @dataclass(frozen=True)
    class Launch:
        name: Name
        digest: Annotated[str, Mark.UNPUBLISHED] = field(default="", repr=False)

    launch = Launch("git", SECRET)
    assert sealed_record(launch, {Seal.NAME: str.upper}) == replace(launch, name="GIT")
    assert as_dict(launch) == {"name": "git"}
    assert read_record({"name": "git", "digest": SECRET}, Launch) == Launch("git")


@pytest.mark.parametrize("key", ["agents", "servers", "edges", "schema_version"])
def test_a_file_that_lacks_the_results_is_no_empty_report(key):
    saved = Report().to_dict()
    del saved[key]
    with pytest.raises(McpscanError, match=f"{key} is missing"):
        Report.from_dict(saved)


def test_a_server_of_an_inventory_needs_its_details():
    saved = as_document(filled(Inventory))
    saved["tools"][0]["mcp_server"] = None
    with pytest.raises(McpscanError, match=r"tools\[0\]\.mcp_server is missing"):
        inventory_from_dict(saved)


def test_half_a_surrogate_pair_is_a_fault_like_any_other():
    saved = reports.shop().to_dict()
    saved["agents"][0]["kind"] = "\ud800"
    with pytest.raises(McpscanError, match=r"agents\[0\]\.kind must be one of"):
        Report.from_dict(saved)
    saved["agents"][0].update({"kind": "declared", "path": "\udcff.py"})
    assert Report.from_dict(saved).agents[0].path == "\udcff.py"
