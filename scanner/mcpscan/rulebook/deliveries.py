"""rules/deliveries.yaml: the calls that run, write, send or only show text."""

import re
from functools import cache
from typing import NamedTuple

from mcpscan.model.patterns import lazy_pattern
from mcpscan.rulebook.data import load_builtin


class Deliveries(NamedTuple):
    runs: re.Pattern[str]
    writes: re.Pattern[str]
    sends: re.Pattern[str]
    carriers: re.Pattern[str]
    shows: re.Pattern[str]
    parses: re.Pattern[str]
    prints: re.Pattern[str]
    requests: dict[str, int]
    url_keywords: list[str]
    base_url_keywords: list[str]
    page_suffixes: tuple[str, ...]
    server_classes: list[str]
    opens: list[str]
    browser_languages: list[str]
    spawns: dict[str, int]
    handshake: dict[str, str]


@cache
def deliveries() -> Deliveries:
    data = load_builtin("deliveries.yaml")
    patterns = {
        key: lazy_pattern(data[key])
        for key in ("runs", "writes", "sends", "carriers", "shows", "parses", "prints")
    }
    return Deliveries(**{**data, **patterns, "page_suffixes": tuple(data["page_suffixes"])})
