"""Seals a model's text: unknown links and token-shaped words go. Sealed text does not change."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from mcpscan.identity.seal import seal_name
from mcpscan.identity.tokens import has_token
from mcpscan.model.explanations import Explanation
from mcpscan.model.seals import Seal, Seals, sealed_record
from mcpscan.rulebook.data import load_builtin

LINK_REMOVED = "(link removed)"
_LINK = re.compile(r"(?:[a-z][a-z0-9+]{0,15}://|(?<![\w.-])www\.)[^\s\"'`<>]+", re.IGNORECASE)
_AFTER_A_LINK = ".,:;!?)]}"
_CWE_ID = re.compile(r"CWE-[0-9]{1,4}")
_MODEL_NAME = re.compile(r"[A-Za-z0-9][\w.:/@+-]{0,119}", re.ASCII)
_LONG_WORD = re.compile(r"(?<![\w+=%~/])[^\W\d_]{12,60}(?![\w+=%~/@])")
_MAX_TEXT = 10_000


def is_model_name(text: str) -> bool:
    """Names such as `qwen2.5:7b-q4_K_M` look random too, but have no long unbroken run."""
    keylike = text.startswith("sk-") or any(map(has_token, re.findall("[A-Za-z0-9]{16,}", text)))
    return _MODEL_NAME.fullmatch(text) is not None and "://" not in text and not keylike


def _is_foreign(word: str) -> bool:
    """A word with an accent, or one that only its `sch` makes unspeakable."""
    shortened = re.sub("s?ch", "s", word)
    is_cased_as_word = word[1:].islower() and re.search("[a-zA-Z]{32}", word) is None
    return is_cased_as_word and (not word.isascii() or ("sch" in word and not has_token(shortened)))


@cache
def _known(kind: str) -> re.Pattern[str]:
    return re.compile("|".join(load_builtin("explain/links.yaml")[kind]), re.ASCII)


def _without_scheme(url: str) -> str:
    return url.partition("://")[2].rstrip("/")


class ExplanationSeal:
    def __init__(self, hide_secrets: Callable[[str], str], server_urls: Iterable[str]) -> None:
        self._hide_secrets = hide_secrets
        # With any scheme, since the fix for a plain `http:` address is the same one in `https:`.
        self._servers = set(map(_without_scheme, server_urls)) - {""}
        self.seals: Seals = {
            Seal.NAME: seal_name,
            Seal.MODEL_TEXT: self.text,
            Seal.MODEL_NAME: lambda name: name if is_model_name(name) else "*",
            Seal.CWE_ID: lambda text: text if _CWE_ID.fullmatch(text) else None,
            Seal.REFERENCE_LINK: self._reference,
        }

    def text(self, text: str) -> str:
        # Hiding a part of a link can make it an unknown one, so links are judged again after it.
        hidden = self._hidden(_LINK.sub(self._link, text))
        return _LINK.sub(self._link, hidden)[:_MAX_TEXT]

    def _hidden(self, text: str) -> str:
        """Keys are told from words by English spelling, so other languages' words are set aside."""
        pieces, start = [], 0
        for word in _LONG_WORD.finditer(text):
            if _is_foreign(word[0]):
                pieces += [self._hide_secrets(text[start : word.start()]), word[0]]
                start = word.end()
        return "".join(pieces) + self._hide_secrets(text[start:])

    def _link(self, found: re.Match[str]) -> str:
        link = found[0].rstrip(_AFTER_A_LINK)
        if (
            _known("references").fullmatch(link)
            or _known("placeholders").fullmatch(link)
            or _without_scheme(link) in self._servers
            or link.endswith("://")
        ):
            return found[0]
        return LINK_REMOVED + found[0][len(link) :]

    def _reference(self, url: str) -> str | None:
        return url if _known("references").fullmatch(url) and self.text(url) == url else None

    def explanation(self, item: Explanation) -> Explanation:
        return sealed_record(item, self.seals)
