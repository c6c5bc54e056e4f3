"""The providers that rules/explain/providers.yaml describes, and what it takes to reach one."""

import os
import re
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from mcpscan.rulebook.data import load_builtin


class Provider(NamedTuple):
    name: str
    sdk: str
    model: str
    address_variable: str
    address: str
    token_parameter: str
    timeout: float
    concurrency: int
    max_tokens: int = 8192
    # None where no conversation of ours could fill it.
    context_tokens: int | None = None
    out_of_credit: str | None = None
    key_variable: str | None = None
    api_path: str = ""
    local: bool = False
    takes_temperature: bool = False
    takes_bounds: bool = False
    parameters: Mapping[str, Any] | None = None
    missing_model_hint: str = "choose another with --model"

    def key(self) -> str:
        return os.environ.get(self.key_variable, "").strip() if self.key_variable else ""

    def base_url(self) -> str:
        address = (os.environ.get(self.address_variable, "").strip() or self.address).rstrip("/")
        return address.removesuffix(self.api_path) + self.api_path

    def obstacle(self) -> str | None:
        """Why no call can be made, as far as that shows without loading the SDK."""
        if self.key_variable and not self.key():
            return f"{self.key_variable} is not set"
        if not re.fullmatch("[!-~]*", self.key()):
            return f"{self.key_variable} holds characters that no key has"
        if not _is_web_address(self.base_url()):
            return f"{self.address_variable} must be an http or https address"
        if find_spec(self.sdk) is None:
            return f"{self.name} needs an extra: in a clone of mcpscan, pip install '.[{self.sdk}]'"
        return None


class Route(NamedTuple):
    provider: Provider
    model: str

    def __str__(self) -> str:
        return f"{self.provider.name} {self.model}"


@cache
def providers() -> dict[str, Provider]:
    described = load_builtin("explain/providers.yaml")
    return {name: Provider(name, **facts) for name, facts in described.items()}


def _is_web_address(text: str) -> bool:
    try:
        url = urlsplit(text)
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError:
        return False
    return bool(usable) and text.isprintable() and not re.search("[ ?#]", text)
