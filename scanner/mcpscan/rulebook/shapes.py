"""What tells a server entry from other data, from rules/shapes.yaml."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from mcpscan.model.patterns import lazy_pattern
from mcpscan.rulebook.data import load_builtin
from mcpscan.rulebook.fields import Fields, fields_from

_PUNCTUATION = lazy_pattern("[^a-z0-9]")


class Shapes(NamedTuple):
    fields: Fields
    field_keys: frozenset[str]
    command_keys: frozenset[str]
    url_keys: frozenset[str]
    transport_keys: tuple[str, ...]
    wrappers: frozenset[str]
    says_mcp: re.Pattern[str]
    lists_servers: re.Pattern[str]
    lists_matchers: re.Pattern[str]
    distinctive_transports: frozenset[str]
    vague_transports: frozenset[str]
    other_types: frozenset[str]
    serving_keys: frozenset[str]
    serving_containers: frozenset[str]
    page_hosts: frozenset[str]
    page_urls: re.Pattern[str]
    wrapper_endings: re.Pattern[str]
    process_tables: frozenset[str]
    other_services: frozenset[str]
    prose_keys: re.Pattern[str]
    page_keys: frozenset[str]
    tooling: re.Pattern[str]
    lists_tools: re.Pattern[str]
    names_one_server: re.Pattern[str]
    config_folders: re.Pattern[str]


@cache
def shapes() -> Shapes:
    data = load_builtin("shapes.yaml")
    return Shapes(
        fields_from(data["fields"]),
        frozenset(key for keys in data["fields"].values() for key in keys),
        frozenset(data["fields"]["command"]),
        frozenset(data["fields"]["url"]),
        tuple(data["fields"]["transport_from"]),
        frozenset(data["wrappers"]),
        lazy_pattern(data["says_mcp"]),
        lazy_pattern(data["lists_servers"]),
        lazy_pattern(data["lists_matchers"]),
        frozenset(data["distinctive_transports"]),
        frozenset(data["vague_transports"]),
        frozenset(data["other_types"]),
        frozenset(data["serving_keys"]),
        frozenset(data["serving_containers"]),
        frozenset(data["page_hosts"]),
        lazy_pattern(data["page_urls"]),
        lazy_pattern(data["wrapper_endings"]),
        frozenset(data["process_tables"]),
        frozenset(data["other_services"]),
        lazy_pattern(data["prose_keys"]),
        frozenset(data["page_keys"]),
        lazy_pattern(data["tooling"]),
        lazy_pattern(data["lists_tools"]),
        lazy_pattern(data["names_one_server"]),
        lazy_pattern(data["config_folders"]),
    )


@lru_cache(maxsize=4096)
def folded(key: str) -> str:
    """`ServerURL`, `server_url` and `server-url` are all `serverurl`."""
    return _PUNCTUATION.sub("", key.lower())
