"""Whether a tool's argument chooses what a library call acts on."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mcpscan.extract.servers.contents import (
    ARGUMENT,
    INTERPRETER,
    OTHER,
    Content,
    Fields,
    concatenated,
    member,
    spread,
    text_of,
)
from mcpscan.rulebook.effects import EffectRule, commands

# The argument comes before anything has ended the host, and after nothing that could hold one.
_IN_HOST = re.compile(f"(?:[^/]*://)?[^/?#{OTHER}]*{ARGUMENT}")


class CallContents(NamedTuple):
    receiver: Content
    positional: tuple[Content, ...]
    keywords: tuple[tuple[str, Content], ...] = ()
    # What a spread of unknown keys gives to any other parameter.
    rest: Content = OTHER

    def at(self, selectors: Iterable[str]) -> Iterator[Content]:
        """A selector is `self`, a keyword, a position or `2...`, then perhaps `.field`."""
        for selector in selectors:
            if selector.endswith("..."):
                yield from self.positional[int(selector[:-3]) :]
                continue
            first, _, key = selector.partition(".")
            if first.isdecimal():
                found = list(self.positional[int(first) : int(first) + 1])
            else:
                found = [
                    v for name, v in (("self", self.receiver), *self.keywords) if name == first
                ]
            # Options that the code does not write out are taken not to be set.
            yield from (member(v, key) for v in found if isinstance(v, Fields)) if key else found


def is_steered(rule: EffectRule, call: CallContents) -> bool:
    texts, urls = (
        [text_of(target) for target in call.at(selectors) if not isinstance(target, Fields)]
        for selectors in (rule.text, rule.url)
    )
    return (
        any(ARGUMENT in text for text in texts)
        or any(_IN_HOST.match(url) for url in urls)
        or _chooses_command(rule, call)
    )


def _chooses_command(rule: EffectRule, call: CallContents) -> bool:
    given = (content for content in call.at(rule.argv) if not isinstance(content, Fields))
    words = [text_of(word) for content in given for word in spread(content)]
    if any(value == "True" or _is_interpreter(text_of(value)) for value in call.at(rule.shell)):
        return ARGUMENT in concatenated(words)
    words = [*(words[0].split() if words else ()), *words[1:]]
    if words and ARGUMENT in words[0]:
        return True
    words += [text_of(content) for content in call.at(rule.stdin)]
    for index, word in enumerate(words):
        if _is_interpreter(word) or word in commands().code_flags:
            operands = (later for later in words[index + 1 :] if not later.startswith("-"))
            # `-c` means code only to an interpreter, or to a program that could be one.
            if ARGUMENT in next(operands, "") and (_is_interpreter(word) or words[0] == OTHER):
                return True
    return False


def _is_interpreter(word: str) -> bool:
    return word == INTERPRETER or posixpath.basename(word) in commands().interpreters
