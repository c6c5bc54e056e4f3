"""Tells generated text, such as a key, from text that a person composed."""

import re

from mcpscan.model.patterns import lazy_pattern
from mcpscan.model.text import WITHHELD, fill_holes

HIDDEN = "*"
REDACTED = "<REDACTED>"
MAX_WORD = 4096

UUID = lazy_pattern(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_GITHUB_ADVISORY = lazy_pattern(r"GHSA(?:-[0-9a-z]{4}){3}")
_RUN = lazy_pattern(r"[A-Za-z0-9_+=%~-]{12,}")
_CHUNK = lazy_pattern(r"[A-Za-z0-9]+")
_HEX = lazy_pattern(r"[0-9a-f]+", re.IGNORECASE)
_PIECE = lazy_pattern(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_DIGITS = lazy_pattern(r"[0-9]+")
_VOWEL = lazy_pattern("[aeiouy]")
_UNSPEAKABLE = lazy_pattern("[^aeiouy]{6}|q[^uld]|[jvwxz][jqvxz]")
# Read as words although they have too few vowels to look like one.
_ACRONYM = lazy_pattern("mcp|https?|sql|sdk|g?rpc|llm|gpt|html|xml|pdf|csv|jwt|sse|gcp|crm|db|js")
_SHORT_WORDS = frozenset({"ai", "as", "by", "go", "id", "in", "is", "my", "of", "on", "to", "ui"})


def has_token(text: str) -> bool:
    return any(_is_token(run) for run in _RUN.findall(text))


def hide_tokens(text: str) -> str:
    return _RUN.sub(lambda run: HIDDEN if _is_token(run[0]) else run[0], text)


def printable(text: str) -> str:
    """With holes as `*`, and without control, formatting and reserved characters."""
    text = fill_holes(text, HIDDEN)
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else " " * char.isspace() for char in text)


def reopened(sealed: str) -> str:
    """Sealed text with what was hidden as holes again, so that it reads as it did before."""
    return sealed[: MAX_WORD + 1].replace(REDACTED, WITHHELD).replace(HIDDEN, WITHHELD)


def _is_token(run: str) -> bool:
    if _GITHUB_ADVISORY.fullmatch(run):
        return False
    if UUID.search(run):
        return True
    chunks = _CHUNK.findall(run)
    if any(len(chunk) >= 12 and _is_random(chunk) for chunk in chunks):
        return True
    # Separators may cut a key into chunks that are each too short to judge.
    pieces = [piece for chunk in chunks for piece in _PIECE.findall(chunk)]
    changes = len(pieces) - len(chunks)
    return len(run) >= 16 and changes >= 4 and _share_in_words(pieces) < 0.5


def _is_random(chunk: str) -> bool:
    if _HEX.fullmatch(chunk):
        return True
    pieces = _PIECE.findall(chunk)
    numbers = len(_DIGITS.findall(chunk))
    return (
        numbers >= 3
        or len(chunk) < 2.7 * len(pieces)
        or _share_in_words(pieces) < 0.65
        or max(map(len, pieces)) >= 32
        or (numbers > 0 and len(chunk) >= (16 if chunk.isupper() else 32))
    )


def _share_in_words(pieces: list[str]) -> float:
    return sum(len(piece) for piece in pieces if _is_word(piece.lower())) / sum(map(len, pieces))


def _is_word(piece: str) -> bool:
    if piece.isdigit():
        return False
    if len(piece) < 3:
        return piece in _SHORT_WORDS
    spoken = _ACRONYM.sub("a", piece)
    return _VOWEL.search(spoken) is not None and _UNSPEAKABLE.search(spoken) is None
