"""Whether a tool's argument chooses what a library call acts on."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from mcpscan.extract.servers.contents import (
    ARGUMENT,
    INTERPRETER,
    OTHER,
    WRITTEN,
    Content,
    Fields,
    concatenated,
    member,
    spread,
    text_of,
)
from mcpscan.rulebook.effects import EffectRule, commands

# The argument comes before anything has ended the host, and after nothing that could hold one.
_IN_HOST = re.compile(f"(?:[^/]*://)?[^/?#:{OTHER}]*{ARGUMENT}")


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
        [_as_text(target) for target in call.at(selectors)] for selectors in (rule.text, rule.url)
    )
    return (
        any(ARGUMENT in text for text in texts)
        or any(_IN_HOST.match(url) for url in urls)
        or _chooses_command(rule, call)
    )


def _as_text(content: Content) -> str:
    """A map of options is no target. One that the arguments fill may stand for any part of them."""
    return text_of(content.rest if isinstance(content, Fields) else content)


def _chooses_command(rule: EffectRule, call: CallContents) -> bool:
    words = [_as_text(word) for content in call.at(rule.argv) for word in spread(content)]
    if any(value == "True" or _is_interpreter(text_of(value)) for value in call.at(rule.shell)):
        return ARGUMENT in concatenated(words)
    words = [*(words[0].split() if words else ()), *words[1:]]
    if words and ARGUMENT in words[0]:
        return True
    words += [text_of(content) for content in call.at(rule.stdin)]
    flags = commands().code_flags
    # Code follows the program if that is an interpreter, and `-c` wherever one may be meant.
    starts = [1] if words and _is_interpreter(words[0]) else []
    starts += [
        index + 2
        for index, (word, following) in enumerate(pairwise(words))
        if following in flags and (_is_interpreter(word) or (word == OTHER and index == 0))
    ]
    operands = (
        next((w for w in words[start:] if w not in flags and w[:1] != "-"), "") for start in starts
    )
    return any(ARGUMENT in operand or WRITTEN in operand for operand in operands)


def _is_interpreter(word: str) -> bool:
    return word == INTERPRETER or posixpath.basename(word) in commands().interpreters
