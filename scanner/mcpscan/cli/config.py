"""`mcpscan config`"""

import os
import sys
from typing import Any

from mcpscan.cli.arguments import Parser
from mcpscan.cli.files import write_files
from mcpscan.cli.guard import DONE
from mcpscan.cli.streams import say, write
from mcpscan.explain.options import (
    KEYS,
    PATH_KEYS,
    TABLE,
    checked,
    known_key,
    options_of,
    stored_values,
)
from mcpscan.explain.providers import providers
from mcpscan.model.errors import McpscanError
from mcpscan.scanning.settings.user import user_settings_path, with_user_setting

_USAGE = """mcpscan config list
       mcpscan config get NAME
       mcpscan config set NAME VALUE
       mcpscan config unset NAME"""


def main(argv: list[str]) -> int:
    if "-h" in argv or "--help" in argv:
        Parser(
            "mcpscan config",
            usage=_USAGE,
            description="Keeps your own settings for explanations. It never stores a key.",
            epilog="settings:\n" + "\n".join(f"  {key}" for key in KEYS),
        ).print_help()
        return DONE
    # Not through argparse, whose errors quote the words, of which one may be a key.
    match argv:
        case ["list"]:
            _list()
        case ["get", name]:
            key = known_key(name)
            write(sys.stdout, f"{_in_effect(stored_values())[key]}\n")
        case ["set", name, value]:
            key = known_key(name)
            value = checked(key, value)
            _store(key, os.path.abspath(os.path.expanduser(value)) if key in PATH_KEYS else value)
            _mention_conflict(key)
        case ["unset", name]:
            _store(known_key(name), None)
        case _:
            raise McpscanError("config takes list, get NAME, set NAME VALUE or unset NAME")
    return DONE


def _in_effect(stored: dict[str, Any]) -> dict[str, str]:
    options = options_of(stored)
    provider = providers()[options.provider]
    values = options._replace(
        model=options.model or provider.model,
        max_tokens=options.max_tokens or provider.max_tokens,
        context_tokens=options.context_tokens or provider.context_tokens,
        concurrency=options.concurrency or provider.concurrency,
        timeout=options.timeout or provider.timeout,
    )._asdict()
    values["fallback"] = ",".join(options.fallback)
    return {key.replace("_", "-"): "" if v is None else str(v) for key, v in values.items()}


def _list() -> None:
    stored = stored_values()
    for key, value in _in_effect(stored).items():
        note = "" if key in stored else "  (default)"
        write(sys.stdout, f"{key:20} {value or 'none'}{note}\n")
    say(f"settings are kept in {user_settings_path()}")


def _store(key: str, value: object) -> None:
    text = with_user_setting(TABLE, key, list(value) if isinstance(value, tuple) else value)
    # People link this file from a repository of their own, and the link should stay.
    path = os.path.realpath(user_settings_path())
    if not text and not os.path.exists(path):
        return
    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    except OSError as error:
        raise McpscanError(f"cannot write {path}: {error.strerror}") from None
    write_files({path: text.encode()})


def _mention_conflict(key: str) -> None:
    try:
        options = options_of(stored_values())
    except McpscanError as error:
        say(f"warning: {error}")
        return
    provider = providers()[options.provider]
    if key == "provider" and options.model:
        say(f"the model is still {options.model}; `mcpscan config unset model` takes the default")
    if key == "temperature" and not provider.takes_temperature:
        say(f"{provider.name} takes no temperature, so this applies to other providers only")
    hosted = [route for route in options.routes() if not route.provider.local]
    if key in ("provider", "fallback") and provider.local and hosted:
        say(f"when {provider.name} fails, findings will go to {hosted[0]}, which is hosted")
