"""The prompt of `mcpscan explain --interactive`."""

import sys
from contextlib import suppress

from mcpscan.cli.streams import is_terminal, say, write
from mcpscan.explain.conversation import Conversation
from mcpscan.explain.explainer import Explainer
from mcpscan.explain.replies import Unexplained
from mcpscan.render.text import visible
from mcpscan.report.report import Report
from mcpscan.report.resealing import explanation_seal

_GOODBYES = ("exit", "quit")


def take_questions(explainer: Explainer, report: Report) -> None:
    if not explainer.explained:
        say("no follow-up questions, since nothing was explained")
        return
    conversation = Conversation(explainer, explanation_seal(report), say)
    say("ask a follow-up question, for the model to answer; `exit` or Ctrl-D ends")
    while (question := _next_line()) is not None and question.lower() not in _GOODBYES:
        if not question:
            continue
        answer = _Answer()
        try:
            conversation.ask(question, answer.show)
            answer.end()
        except Unexplained as failure:
            answer.end()
            say(f"not answered: {failure}")


def _next_line() -> str | None:
    if is_terminal(sys.stdin) and is_terminal(sys.stdout):
        with suppress(ImportError):
            import readline  # noqa: F401 - gives input() editing and history
        try:
            line = input("\n> ")
        except EOFError:
            write(sys.stdout, "\n")
            return None
        return line.encode(errors="replace").decode().strip()
    data = sys.stdin.buffer.readline() if sys.stdin else b""
    return data.decode("utf-8-sig", "replace").strip() if data else None


class _Answer:
    """A bar leads each line: it marks the model's text, and no line can pose as a CI command."""

    def __init__(self) -> None:
        self._begun = False

    def show(self, text: str) -> None:
        lead = "" if self._begun else "\nWritten by a model:\n| "
        self._begun = True
        lines = text.replace("\r", "").replace("\t", "    ").split("\n")
        write(sys.stdout, lead + "\n| ".join(map(visible, lines)))

    def end(self) -> None:
        if self._begun:
            write(sys.stdout, "\n")
