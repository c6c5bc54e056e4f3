"""Follow-up questions, each asked with all that was said before."""

import re
from collections.abc import Callable

from mcpscan.explain.calls import Line
from mcpscan.explain.explainer import Explainer
from mcpscan.explain.prompt import Message, conversing
from mcpscan.explain.replies import PROBLEMS, Reply, Unexplained
from mcpscan.explain.requests import request_body
from mcpscan.report.explanation_seal import ExplanationSeal
from mcpscan.report.saving import as_dict

# Each question pays for all of these again.
MAX_TOPICS = 5


class Conversation:
    def __init__(self, explainer: Explainer, seal: ExplanationSeal) -> None:
        self._explainer, self._seal = explainer, seal
        explained = explainer.explained[:MAX_TOPICS]
        answers = [as_dict(explanation) for _, explanation in explained]
        for answer in answers:
            del answer["metadata"]
        facts = [topic.facts for topic, _ in explained]
        self._prompt = conversing(facts, answers, explainer.wishes.audience)

    def ask(self, question: str, show: Callable[[str], None]) -> None:
        """Shows the answer as it comes. A question that raises Unexplained is forgotten."""
        explainer = self._explainer
        asked = (*self._prompt.messages, Message("user", question))
        prompt = self._prompt._replace(messages=asked)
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
        self._prompt = prompt._replace(messages=(*asked, answer))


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
