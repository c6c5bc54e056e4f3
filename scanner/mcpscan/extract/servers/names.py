"""One spelling for the names that code writes in several."""

import re
from functools import lru_cache

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|-")


@lru_cache(maxsize=4096)
def snake_case(name: str) -> str:
    """`GetHTTPStatus` and `get-http-status` are `get_http_status`."""
    return _WORD_START.sub("_", name).lower()
