"""The flags that `explain` and `scan --explain` share. Every scan loads this, so it is light."""

import argparse

PROVIDERS = ("anthropic", "openai", "ollama")
AUDIENCES = ("beginner", "intermediate", "expert")
_NAMES = (
    *("finding_id", "provider", "model", "audience", "code_lang"),
    *("max_calls", "no_cache", "show_prompt"),
    *("language", "prompt_template", "cache_folder"),
)


def add_explain_flags(parser: argparse.ArgumentParser, *, optional: bool) -> None:
    add = parser.add_argument_group("explanations, which a model writes").add_argument
    if optional:
        add("--explain", action="store_true", help="send the findings to a model to explain")
    add(
        "--finding-id",
        action="append",
        metavar="ID",
        help="explain only this finding, or this rule's findings (repeatable)",
    )
    add("--provider", choices=PROVIDERS, help="default: as in `mcpscan config`, else anthropic")
    add("--model", metavar="NAME", help="default: as in `mcpscan config`, else the provider's")
    add("--audience", choices=AUDIENCES, help="default: intermediate")
    add("--language", metavar="NAME", help="the reader's own, such as German (default: English)")
    add("--prompt-template", metavar="FILE", help="your own instructions on how to write")
    add("--code-lang", metavar="LANGUAGE", help="for code examples (default: the finding's file's)")
    add("--max-calls", metavar="N", help="make at most N calls, retries included")
    add("--cache-folder", metavar="DIR", help="a cache that a team can share")
    add("--no-cache", action="store_true", help="neither read nor write the cache")
    add("--show-prompt", action="store_true", help="print the requests, and send nothing")


def first_explain_flag(args: argparse.Namespace) -> str | None:
    given = (name for name in _NAMES if getattr(args, name) not in (None, False))
    return next((f"--{name.replace('_', '-')}" for name in given), None)
