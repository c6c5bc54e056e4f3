"""What one word names, given the kind of thing that its runner expects there."""

import re

from mcpscan.identity.packages import (
    Target,
    go_package,
    image,
    local,
    npm_package,
    pypi_package,
    unknown,
)
from mcpscan.identity.paths import seal_path, starts_like_path
from mcpscan.identity.shell import program_name
from mcpscan.identity.tokens import HIDDEN, MAX_WORD, has_token, printable
from mcpscan.identity.urls import exact_address, server_url, split_url
from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.text import fill_holes, has_hole
from mcpscan.rulebook.runners import runners

_PACKAGE_READERS = {"npm": npm_package, "pypi": pypi_package, "oci": image, "go": go_package}
PACKAGE_KINDS = frozenset(_PACKAGE_READERS)
_INSTALLED = lazy_pattern(r"(?:^|/)node_modules/(?!.*/node_modules/)((?:@[^/]+/)?[^/.@][^/]*)")
_WITHIN_PACKAGE = lazy_pattern(r"^(npm:(?:@[^/]+/)?+[^/]+)/.*")
# People put a script or package and its arguments into one item of `args`.
_ARGUMENTS = lazy_pattern(
    r"(?:\s--?[A-Za-z]|(?<=\.(?:py|js|ts|sh|go))\s|(?<=\.[cm][jt]s)\s).*", re.S
)
_MODULE = lazy_pattern(r"[^\W\d][\w.-]*")
_PROGRAM = lazy_pattern(r"\w[\w.+@ -]{0,127}")
_PYTHON_OBJECT = lazy_pattern(r"(?<=\.py):[\w.]+$")


def read_operand(kind: str, word: str) -> Target:
    if kind == "url":
        return remote(word)
    if len(word) > MAX_WORD:
        return unknown("", f"an argument over the limit of {MAX_WORD} characters")
    word = _ARGUMENTS.sub("", word)
    if kind == "module":
        known = _MODULE.fullmatch(word) and not has_token(word)
        return Target("module", word, shown=word) if known else unknown(word, "no module name")
    return _PACKAGE_READERS.get(kind, script)(word)


def remote(word: str) -> Target:
    url, parts = server_url(word), split_url(word)
    if url and parts:
        scheme, _, sealed = url.partition("://")
        exact = exact_address(parts.address, sealed)
        return Target("url", url, shown=url, exact=exact and f"{scheme}://{exact}")
    return unknown(parts.address if parts else word, "not a URL")


def script(word: str) -> Target:
    if word.startswith("npm:"):
        package = npm_package(_WITHIN_PACKAGE.sub(r"\1", word))
        return package._replace(shown=f"npm:{package.shown}")
    if word.startswith("jsr:@"):
        # JSR publishes `@scope/name` to npm clients as `@jsr/scope__name`.
        package = npm_package("@jsr/" + word[5:].replace("/", "__", 1).partition("/")[0])
        return package._replace(shown=f"npm:{package.shown}")
    if "://" in word:
        return unknown(word, "a script given by URL")
    installed = _INSTALLED.search(word.replace("\\", "/"))
    if installed and not has_hole(installed[1]):
        return npm_package(installed[1])._replace(shown=seal_path(word))
    if not word or re.fullmatch(r"<[^/]*>", word) or "=" in word:
        return unknown(word, "no script name")
    return local(_PYTHON_OBJECT.sub("", word))


def program(word: str) -> Target:
    """An executable, or a script that is run as one."""
    word = _ARGUMENTS.sub("", word)
    if not starts_like_path(word) and not is_script(word):
        word = word.strip().partition(" ")[0]
    if len(word) <= MAX_WORD and is_script(word):
        return script(word)
    name = program_name(word[: MAX_WORD + 1])
    if len(word) > MAX_WORD or "://" in word or not _PROGRAM.fullmatch(name) or has_token(name):
        return unknown(name, "no command name")._replace(shown=HIDDEN)
    return Target("command", printable(name), shown=seal_path(word))


def is_script(word: str) -> bool:
    return _PYTHON_OBJECT.sub("", word[-200:]).lower().endswith(runners().script_suffixes)


def could_be_file(word: str) -> bool:
    """As opposed to the name of a task, such as `start`."""
    return (
        is_script(word)
        or starts_like_path(word)
        or has_hole(word)
        or "/" in word
        or word.startswith("npm:")
    )


def is_only_hole(word: str) -> bool:
    return has_hole(word) and not fill_holes(word, "")
