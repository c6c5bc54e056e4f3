"""Follow-up questions, each asked with all that was said before."""

import json
import math
import re
from collections.abc import Callable

from mcpscan.explain.calls import CHARACTERS_PER_TOKEN, Line
from mcpscan.explain.explainer import Explainer
from mcpscan.explain.options import Options
from mcpscan.explain.prompt import Message, Prompt, conversing
from mcpscan.explain.replies import PROBLEMS, Reply, Unexplained
from mcpscan.explain.requests import request_body
from mcpscan.report.explanation_seal import ExplanationSeal
from mcpscan.report.saving import as_dict

# Each question pays for all of these again.
MAX_TOPICS = 5
_ANSWER_TOKENS = 512
_FULL = "the model's context is full and loses the oldest parts: see the context-tokens setting"


class Conversation:
    """Kept within the model's context: a server would drop what does not fit, and say nothing."""

    def __init__(
        self, explainer: Explainer, seal: ExplanationSeal, announce: Callable[[str], None]
    ) -> None:
        self._explainer, self._seal, self._announce = explainer, seal, announce
        self._room = _prompt_room(explainer.wishes.options)
        covered = min(len(explainer.explained), MAX_TOPICS)
        # Half of the room is for the questions and their answers.
        while covered > 1 and _tokens(_opening(explainer, covered)) > self._room / 2:
            covered -= 1
        if covered < len(explainer.explained):
            first = f"{covered} explanations" if covered > 1 else "explanation"
            announce(f"questions cover the first {first}; --finding-id picks others")
        self._opening = _opening(explainer, covered)
        self._turns: tuple[Message, ...] = ()

    def _prompt(self, question: Message) -> Prompt:
        def with_turns() -> Prompt:
            return self._opening._replace(
                messages=(*self._opening.messages, *self._turns, question)
            )

        if _tokens(with_turns()) > self._room:
            self._announce(_FULL)
        while self._turns and _tokens(with_turns()) > self._room:
            self._turns = self._turns[2:]
        return with_turns()

    def ask(self, question: str, show: Callable[[str], None]) -> None:
        """Shows the answer as it comes. A question that raises Unexplained is forgotten."""
        explainer, asked = self._explainer, Message("user", question)
        prompt = self._prompt(asked)
        words = _WholeWords(lambda text: show(self._seal.text(text)))

        async def stream(line: Line) -> Reply:
            body = request_body(line.route, prompt, explainer.wishes.options, streamed=True)
            reply = await line.call(body, words.add)
            return reply if words.begun else await line.call(body, words.add)

        try:
            reply = explainer.run(explainer.switchboard.first_to_answer(stream))
        finally:
            words.flush()
        if reply.ending != "complete" or not reply.text.strip():
            raise Unexplained(PROBLEMS.get(reply.ending, PROBLEMS["malformed"]))
        answer = Message("assistant", reply.text.encode(errors="replace").decode())
        self._turns += (asked, answer)


def _opening(explainer: Explainer, topics: int) -> Prompt:
    explained = explainer.explained[:topics]
    answers = [as_dict(explanation) for _, explanation in explained]
    for answer in answers:
        del answer["metadata"]
    return conversing([topic.facts for topic, _ in explained], answers, explainer.wishes.style)


def _prompt_room(options: Options) -> float:
    """In tokens, for whichever provider may be asked."""
    contexts = (options.context_tokens or r.provider.context_tokens for r in options.routes())
    return min(filter(None, contexts), default=math.inf) - _ANSWER_TOKENS


def _tokens(prompt: Prompt) -> int:
    return len(json.dumps(prompt)) // CHARACTERS_PER_TOKEN


class _WholeWords:
    """A link or a key can arrive in pieces, and can be judged only once it is whole."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show
        self._held = ""
        self.begun = False

    def add(self, piece: str) -> None:
        self.begun = True
        for part in re.split(r"(?<=\s)", piece):
            self._held += part
            if part[-1:].isspace():
                self.flush()

    def flush(self) -> None:
        held, self._held = self._held, ""
        if held:
            self._show(held)
