"""What a call can end in, whoever the provider is."""

import json
import re
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from mcpscan.explain.prompt import PROMPT_VERSION
from mcpscan.explain.providers import Route
from mcpscan.model.errors import McpscanError
from mcpscan.model.explanations import Explanation, Metadata
from mcpscan.report.loading import explanation_from_dict
from mcpscan.report.saving import as_dict

Ending = Literal["complete", "truncated", "refused", "malformed"]
PROBLEMS = {
    "truncated": "the reply was cut short (the max-tokens setting may be too low)",
    "refused": "the model declined to answer",
    "malformed": "the reply was malformed",
}
_FENCED = re.compile(r"```(?:json)?\n(.*)\n```", re.DOTALL)
_MAX_TOKENS = 100_000_000


class Reply(NamedTuple):
    text: str
    ending: Ending
    tokens: int


class Unexplained(Exception):
    """No explanation for one topic. The message is ours, and quotes no reply."""


class CallFailed(Unexplained):
    """The provider gave no reply, so another one may be asked."""

    def __init__(
        self, reason: str, *, retries: int = 0, wait: float | None = None, lasting: bool = False
    ) -> None:
        super().__init__(reason)
        self.retries = retries
        # In seconds, from Retry-After.
        self.wait = wait
        # Whether every other call to the provider would fail too.
        self.lasting = lasting


def token_count(usage: object, *names: str) -> int:
    """The SDKs do not check a reply's types."""
    numbers = (getattr(usage, name, 0) for name in names)
    return sum(n for n in numbers if type(n) is int and 0 <= n <= _MAX_TOKENS)


def explanation_in(reply: Reply, route: Route) -> Explanation:
    """Not yet sealed."""
    if reply.ending != "complete":
        raise Unexplained(PROBLEMS[reply.ending])
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    metadata = Metadata(route.provider.name, route.model, now, PROMPT_VERSION, reply.tokens, False)
    # A gateway that ignores the schema tends to pass JSON on in a code block.
    fenced = _FENCED.fullmatch(reply.text.strip())
    try:
        written = json.loads(fenced[1] if fenced else reply.text)
        # Even with a schema, a model may capitalise one of its fixed words.
        risk = written["explanation"]
        risk["likelihood"] = str(risk["likelihood"]).lower()
        found = explanation_from_dict({**written, "metadata": as_dict(metadata)})
    except (KeyError, TypeError, ValueError, RecursionError, McpscanError):
        raise Unexplained(PROBLEMS["malformed"]) from None
    if not found.assessment.summary.strip():
        raise Unexplained(PROBLEMS["malformed"])
    return found
