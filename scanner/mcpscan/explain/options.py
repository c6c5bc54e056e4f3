"""The `[explain]` table of the user's settings, and the flags that are laid over it."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

from mcpscan.documents import LinedDict
from mcpscan.documents.validation import check, wanted
from mcpscan.explain.providers import Route, providers
from mcpscan.identity.seal import seal_name
from mcpscan.model.errors import McpscanError
from mcpscan.model.publishing import unwrapped
from mcpscan.model.text import names_credential
from mcpscan.report.explanation_seal import is_model_name
from mcpscan.scanning.settings.user import read_user_settings, user_settings_path

TABLE = "explain"
_NO_KEYS = "keys are never stored: set ANTHROPIC_API_KEY or OPENAI_API_KEY in the environment"


class Options(NamedTuple):
    provider: str = "anthropic"
    model: str | None = None
    # Each is `provider` or `provider:model`.
    fallback: tuple[str, ...] = ()
    # The reader's own, where `Wishes.code_language` is that of the examples.
    language: str | None = None
    prompt_template: str | None = None
    cache_folder: str | None = None
    max_tokens: int | None = None
    context_tokens: int | None = None
    temperature: float | None = None
    cache_days: float = 7
    requests_per_minute: int = 50
    tokens_per_minute: int = 100_000
    max_calls: int = 50
    concurrency: int | None = None
    timeout: float | None = None

    def reply_tokens(self, route: Route) -> int:
        return self.max_tokens or route.provider.max_tokens

    def routes(self) -> list[Route]:
        """The chosen provider, then the fallbacks."""
        known = providers()
        others = (entry.partition(":")[::2] for entry in self.fallback)
        routes = (
            Route(known[name], model or known[name].model)
            for name, model in [(self.provider, self.model), *others]
        )
        return list({str(route): route for route in routes}.values())


def _number(least: float, most: int, kind: type = int) -> Any:
    return Annotated[kind, Meta(ge=least, le=most)]


_PROVIDERS = "|".join(providers())
_Fallback = Annotated[
    str,
    wanted(f"one of {', '.join(providers())}, then :MODEL", pattern=rf"\A(?:{_PROVIDERS})(?::|\Z)"),
]
_Path = Annotated[str, wanted("a path", pattern=r"\A[^\x00]+\Z")]
KEYS: Mapping[str, Any] = {
    "provider": Literal[*providers()],
    "model": str,
    "fallback": list[_Fallback],
    "language": Annotated[
        str,
        wanted(
            "a language, such as German or pt-BR",
            pattern=r"\A[^\W\d_][^\d\x00-\x1f:/={}<>]{0,39}\Z",
        ),
    ],
    "prompt-template": _Path,
    "cache-folder": _Path,
    "max-tokens": _number(1, 128_000),
    "context-tokens": _number(1024, 100_000_000),
    "temperature": _number(0, 2, float),
    "cache-days": _number(0, 3650, float),
    "requests-per-minute": _number(1, 1_000_000),
    "tokens-per-minute": _number(1, 1_000_000_000),
    "max-calls": _number(0, 100_000),
    "concurrency": _number(1, 32),
    "timeout": _number(0.1, 3600, float),
}
PATH_KEYS = ("prompt-template", "cache-folder")


def known_key(written: str) -> str:
    key = written.replace("_", "-")
    if key in KEYS:
        return key
    if names_credential(written) and not re.search("limit|max|minute", key):
        raise McpscanError(_NO_KEYS)
    if re.search("url|address|host|endpoint", key, re.IGNORECASE):
        variables = ", ".join(provider.address_variable for provider in providers().values())
        raise McpscanError(f"addresses come from the environment: {variables}")
    raise McpscanError(f"unknown setting '{seal_name(written)}'; there are {', '.join(KEYS)}")


def checked(key: str, written: object, shown_as: str | None = None) -> Any:
    """The error never quotes the value, which may be a key pasted in the wrong place."""
    value = _as_declared(key, written)
    check(value, KEYS[key], shown_as or key)
    routes = [f":{value}"] if key == "model" else value if key == "fallback" else []
    if not all(is_model_name(route.partition(":")[2]) for route in routes if ":" in route):
        raise McpscanError(f"{shown_as or key} must name a model; {_NO_KEYS}")
    return tuple(value) if key == "fallback" else value


def _as_declared(key: str, written: object) -> Any:
    """A command line gives only text, and people differ in their spaces and capitals."""
    if key == "fallback":
        entries = written.replace(",", " ").split() if isinstance(written, str) else written
        if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
            return written
        parts = (entry.partition(":") for entry in entries)
        return [name.strip().lower() + colon + model.strip() for name, colon, model in parts]
    if unwrapped(KEYS[key])[0] in (int, float) and type(written) in (str, float):
        with suppress(ValueError):
            number = float(str(written))
            return int(number) if number.is_integer() else number
    if isinstance(written, str):
        return written.strip().lower() if key == "provider" else written.strip()
    return written


def stored_values() -> dict[str, Any]:
    settings, file = read_user_settings(), user_settings_path()
    table = settings.pop(TABLE, LinedDict())
    # Passed over, a misplaced `provider = "ollama"` would send findings to the default.
    for place in (settings, *settings.values()):
        if isinstance(place, LinedDict) and isinstance(place.get("provider"), str):
            line = place.key_lines["provider"]
            raise McpscanError(f"{file}:{line}: provider belongs under [{TABLE}]")
    if not isinstance(table, LinedDict):
        raise McpscanError(f"{file}:{settings.key_lines[TABLE]}: {TABLE} must be a table")
    values: dict[str, Any] = {}
    for written, value in table.items():
        try:
            if (key := known_key(written)) in values:
                raise McpscanError(f"{key} is there twice, with - and with _")
            values[key] = checked(key, value)
            # A relative path would start in the working folder, which may be the scanned one.
            if key in PATH_KEYS and not os.path.isabs(os.path.expanduser(values[key])):
                raise McpscanError(f"{key} must be an absolute path")
        except McpscanError as error:
            raise McpscanError(f"{file}:{table.key_lines[written]}: {error}") from None
    return values


def options_of(values: Mapping[str, Any]) -> Options:
    return Options(**{key.replace("-", "_"): value for key, value in values.items()})


def chosen_options(provider: str | None, flags: Mapping[str, str | None]) -> Options:
    values = stored_values()
    if provider is not None:
        # A stored model belongs to the provider that it was stored with.
        if values.get("provider", provider) != provider:
            values.pop("model", None)
        values["provider"] = provider
        # Asking for a local model by name means that nothing may leave, whatever is stored.
        if providers()[provider].local:
            stored = values.get("fallback", ())
            values["fallback"] = tuple(e for e in stored if providers()[e.partition(":")[0]].local)
    for key, value in flags.items():
        if value is not None:
            values[key] = checked(key, value, f"--{key}")
    return options_of(values)
