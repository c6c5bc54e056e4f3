"""The `[explain]` table of the user's settings, and the flags that are laid over it."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from mcpscan.explain.providers import Route, providers
from mcpscan.identity.seal import seal_name
from mcpscan.model.errors import McpscanError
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
    max_tokens: int = 8192
    temperature: float | None = None
    cache_days: float = 7
    requests_per_minute: int = 50
    tokens_per_minute: int = 100_000
    max_calls: int = 50
    concurrency: int | None = None
    timeout: float | None = None

    def routes(self) -> list[Route]:
        """The chosen provider, then the fallbacks."""
        known = providers()
        others = (entry.partition(":")[::2] for entry in self.fallback)
        routes = (
            Route(known[name], model or known[name].model)
            for name, model in [(self.provider, self.model), *others]
        )
        return list({str(route): route for route in routes}.values())


def _provider(value: object) -> str:
    if not isinstance(value, str) or value.strip().lower() not in providers():
        raise ValueError(f"one of {', '.join(providers())}")
    return value.strip().lower()


def _model(value: object) -> str:
    if not isinstance(value, str) or not is_model_name(value.strip()):
        raise ValueError(f"a model's name; {_NO_KEYS}")
    return value.strip()


def _fallback(value: object) -> tuple[str, ...]:
    entries = value.replace(",", " ").split() if isinstance(value, str) else value
    if not isinstance(entries, list) or not all(isinstance(entry, str) for entry in entries):
        raise ValueError("a list such as openai,ollama:llama3.2")
    return tuple(
        _provider(name) + (colon and colon + _model(model))
        for name, colon, model in (entry.partition(":") for entry in entries)
    )


def _number(least: float, most: int, *, whole: bool = True) -> Callable[[object], float]:
    def check(value: object) -> float:
        if isinstance(value, str) and re.fullmatch(r"[0-9]{0,12}\.?[0-9]{1,12}", value.strip()):
            value = float(value)
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        number: Any = value
        if not is_number or not least <= number <= most or (whole and number % 1):
            raise ValueError(f"a {'whole ' * whole}number from {least} to {most}")
        return float(number) if number % 1 else int(number)

    return check


KEYS: Mapping[str, Callable[[object], Any]] = {
    "provider": _provider,
    "model": _model,
    "fallback": _fallback,
    "max-tokens": _number(1, 128_000),
    "temperature": _number(0, 2, whole=False),
    "cache-days": _number(0, 3650, whole=False),
    "requests-per-minute": _number(1, 1_000_000),
    "tokens-per-minute": _number(1, 1_000_000_000),
    "max-calls": _number(0, 100_000),
    "concurrency": _number(1, 32),
    "timeout": _number(0.1, 3600, whole=False),
}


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


def checked(key: str, value: object, shown_as: str | None = None) -> Any:
    """The error never quotes the value, which may be a key pasted in the wrong place."""
    try:
        return KEYS[key](value)
    except ValueError as error:
        raise McpscanError(f"{shown_as or key} takes {error}") from None


def stored_values() -> dict[str, Any]:
    settings = read_user_settings()
    table = settings.pop(TABLE, {})
    try:
        # Passed over, a misplaced `provider = "ollama"` would send findings to the default.
        others = [other for other in settings.values() if isinstance(other, dict)]
        if any(isinstance(place.get("provider"), str) for place in (settings, *others)):
            raise McpscanError(f"provider belongs under [{TABLE}]")
        if not isinstance(table, dict):
            raise McpscanError(f"{TABLE} must be a table")
        values = {known_key(key): checked(known_key(key), value) for key, value in table.items()}
        if len(values) < len(table):
            raise McpscanError("a setting is there twice, with - and with _")
    except McpscanError as error:
        raise McpscanError(f"{user_settings_path()}: {error}") from None
    return values


def options_of(values: Mapping[str, Any]) -> Options:
    return Options(**{key.replace("-", "_"): value for key, value in values.items()})


def chosen_options(provider: str | None, model: str | None, max_calls: str | None) -> Options:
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
    for key, value in (("model", model), ("max-calls", max_calls)):
        if value is not None:
            values[key] = checked(key, value, f"--{key}")
    return options_of(values)
