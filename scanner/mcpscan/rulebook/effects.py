"""What libraries do outside the process, from rules/effects/. docs/rules.md has the format."""

import re
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import translate
from functools import cache
from typing import Any, NamedTuple

from mcpscan.model.definitions import EffectKind
from mcpscan.model.patterns import lazy_pattern
from mcpscan.rulebook.data import data_folder, load_builtin

# In a rule's `call`: the imported module is itself the function.
WHOLE_MODULE = "<module>"
_NAME_BREAK = lazy_pattern(r"[./]")
_MAJOR_VERSION = lazy_pattern(r"/v\d+(?=[./]|$)")


def words_of(data: Mapping[str, Any], key: str) -> tuple[str, ...]:
    written = data.get(key, ())
    return tuple(map(str, written if isinstance(written, list | tuple) else [written]))


class Packages:
    """Each stands for itself and all below it. One that ends in `*` is a prefix."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(names)
        self._prefixes = tuple(
            prefix
            for name in self.names
            for prefix in ((name[:-1],) if name.endswith("*") else (f"{name}.", f"{name}/"))
        )

    def hold(self, dotted: str) -> bool:
        return f"{dotted}.".startswith(self._prefixes)


class CallPattern:
    """The functions of some packages. With no packages, global ones."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.packages = Packages(words_of(data, "packages"))
        self.calls = words_of(data, "call")
        self.words = tuple(dict.fromkeys(call.rpartition(".")[2] for call in self.calls))
        self._endings = tuple(f".{call}" for call in self.calls)

    def matches(self, module: str, names: Sequence[str]) -> bool:
        dotted = ".".join((module, *names) if module else names)
        if not self.packages.names:
            return not module and dotted in self.calls
        if not module or not self.packages.hold(dotted):
            return False
        if not names and WHOLE_MODULE in self.calls:
            return True
        return f".{_MAJOR_VERSION.sub('', dotted)}".replace("/", ".").endswith(self._endings)


class EffectRule(CallPattern):
    def __init__(self, data: Mapping[str, Any]) -> None:
        super().__init__(data)
        self.id: str = data["id"]
        self.kind: EffectKind = data["kind"]
        self.methods = words_of(data, "method")
        self.is_client: bool = data.get("client", False)
        self.needs_target: bool = data.get("needs_target", False)
        makers = "|".join(map(translate, words_of(data, "made_by")))
        self.made_by = re.compile(makers) if makers else None
        self.named_like = re.compile(data.get("named_like", "(?!)"))
        self.only_steered: bool = data.get("only_steered", False)
        self.own_names = frozenset(words_of(data, "own_names"))
        self.text, self.url, self.argv, self.shell, self.stdin, self.mode = (
            words_of(data, key) for key in ("text", "url", "argv", "shell", "stdin", "mode")
        )


class EffectRules:
    def __init__(self, data: Mapping[str, Any]) -> None:
        self.rules = [EffectRule(rule) for rule in data.get("effects", ())]
        self.by_word: dict[str, list[EffectRule]] = {}
        for rule in self.rules:
            for word in (*rule.words, *rule.methods):
                self.by_word.setdefault(word, []).append(rule)
        self.by_own_name = {name: rule for rule in self.rules for name in rule.own_names}
        self.holders = Packages(words_of(data, "holders"))
        named = (name for rule in self.rules for name in rule.packages.names)
        self.inert = Packages((*words_of(data, "inert"), *self.holders.names))
        self.known = Packages((*self.inert.names, *named))
        self.cleansers = frozenset(words_of(data, "cleansers"))
        self.lookups = frozenset(words_of(data, "lookups"))
        self.appenders = frozenset(words_of(data, "appenders"))
        self.membership = frozenset(words_of(data, "membership"))
        self.handing_back = frozenset(words_of(data, "handing_back"))
        self.joiners = frozenset(words_of(data, "joiners"))
        self.writers = frozenset(words_of(data, "writers"))
        self.invokers: Mapping[str, str] = data.get("invokers", {})
        self.interpreters = frozenset(words_of(data, "interpreters"))
        self.schedulers = frozenset(words_of(data, "schedulers"))
        self.buffers = frozenset(words_of(data, "buffers"))
        self.quiet = frozenset(words_of(data, "quiet"))
        self.common = self.quiet.union(words_of(data, "common"))
        self.getter_start: str = data.get("getter_start", "")
        self.never_text = re.compile(data.get("never_text", "(?!)"))

    def named(self, module: str, names: Sequence[str]) -> list[EffectRule]:
        """The rules that list this function."""
        last = names[-1] if names else _NAME_BREAK.split(module)[-1]
        listed = [
            *self.by_word.get(last, ()),
            *(() if names else self.by_word.get(WHOLE_MODULE, ())),
        ]
        return [rule for rule in dict.fromkeys(listed) if rule.matches(module, names)]

    def of_client(self, module: str, dotted: str, makers: Sequence[str]) -> list[EffectRule]:
        """The rule for any use of a client library's objects, which the calls in `makers` made."""
        found = [rule for rule in self.rules if rule.is_client and rule.packages.hold(dotted)]
        if not found and not self.known.hold(dotted):
            found = [
                rule
                for rule in self.rules
                if rule.made_by
                and (any(map(rule.made_by.match, makers)) or rule.named_like.search(module))
            ]
        return found[:1]

    def of_type(self, name: str) -> list[EffectRule]:
        """The rule for an object of which only a name is known, such as `BuildsClient`."""
        return [rule for rule in self.rules if rule.made_by and rule.made_by.match(name)][:1]


@cache
def effect_rules(language: str) -> EffectRules:
    name = f"effects/{language}.yaml"
    return EffectRules(load_builtin(name) if (data_folder("rules") / name).is_file() else {})


class Commands(NamedTuple):
    interpreters: frozenset[str]
    code_flags: frozenset[str]


@cache
def commands() -> Commands:
    data = load_builtin("effects/commands.yaml")
    return Commands(*(frozenset(data[key]) for key in Commands._fields))


class Housekeeping(NamedTuple):
    log_functions: re.Pattern[str]
    loggers: re.Pattern[str]
    key_files: re.Pattern[str]
    # By the kind of effect.
    upkeep: dict[str, re.Pattern[str]]


@cache
def housekeeping() -> Housekeeping:
    data = load_builtin("effects/housekeeping.yaml")
    upkeep = {kind: re.compile(pattern) for kind, pattern in data["upkeep"].items()}
    functions, loggers, keys = (re.compile(data[key]) for key in Housekeeping._fields[:3])
    return Housekeeping(functions, loggers, keys, upkeep)
