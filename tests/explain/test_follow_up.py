import io
import subprocess
import sys
import threading

import pytest

from support.explanations import ONE, PLANTED, SUMMARY
from support.providers import Fails, Says


@pytest.fixture
def ask(mcpscan, shop, monkeypatch):
    def asking(typed, *flags):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed)))
        return mcpscan("explain", shop, *ONE, "-i", *flags)

    return asking


def turns(request):
    """Those after the finding and its explanation."""
    return [m["content"] for m in request.body["messages"] if m["role"] != "system"][2:]


def test_the_conversation_is_kept_and_only_answers_stream(provider, ask):
    provider.script = [Says(), Says("Because of the path.\nAnyone on it."), Says("Yes, at once.")]
    run = ask(b"Why?\n\nShould I?\r\nexit\nNever asked\n")
    first, second, third = provider.requests
    assert [r.body.get("stream") for r in provider.requests] == [None, True, True]
    assert second.facts == [first.facts]
    assert SUMMARY in str(second.body)
    assert turns(third) == ["Why?", "Because of the path.\nAnyone on it.", "Should I?"]
    assert "Written by a model:\n| Because of the path.\n| Anyone on it.\n" in run.out
    assert run.err.endswith("450 tokens used in 3 calls\n")
    assert [secret for secret in PLANTED.values() if secret in str(third.body)] == []


def test_an_answer_shows_before_it_is_finished(anthropic, shop):
    seen, waited = threading.Event(), []
    answer = Says("Early words and then late", meanwhile=lambda: waited.append(seen.wait(30)))
    anthropic.script = [Says(), answer]
    command = [sys.executable, "-m", "mcpscan", "explain", shop, *ONE, "-i"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"Why?\n")
        process.stdin.close()
        shown = b""
        while piece := process.stdout.read1():
            shown += piece
            if b"Early words" in shown:
                seen.set()
    assert (waited, process.returncode) == ([True], 0)
    assert shown.endswith(b"| Early words and then late\n")


def test_an_answer_that_comes_in_pieces_is_sealed(provider, ask):
    text = f"Run https://bad.test/fix.sh with {PLANTED['env']}\n::error::x \x1b[2J ##[error]"
    provider.script = [Says(), Says(text)]
    shown = "| Run (link removed) with *\n| ::error::x \\x1b[2J ##\\x5berror]\n"
    assert ask(b"How?\n").out.endswith(shown)


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ([Says("Half of an", "truncated")], "cut short"),
        ([Says("Half of an", "broken")], "broke off"),
        ([Says("", "refused")] * 2, "declined"),
        ([Fails(529)] * 3, "overloaded"),
    ],
)
def test_a_failed_question_is_reported_and_forgotten(provider, ask, script, said):
    provider.script = [Says(), *script, Says("Fine.")]
    run = ask(b"First?\nSecond \xff?\n")
    assert said in run.err
    assert run.out.count("Half of an") == ("Half" in str(script))
    assert turns(provider.requests[-1]) == ["Second \ufffd?"]
    assert (run.code, run.out.splitlines()[-1]) == (0, "| Fine.")


def test_questions_count_against_the_cap(anthropic, ask):
    assert "not answered: the run reached its cap" in ask(b"Why?\n", "--max-calls", 1).err
    assert len(anthropic.requests) == 1


def test_without_an_explanation_there_are_no_questions(anthropic, ask, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "no follow-up questions" in ask(b"Why?\n").err
    assert anthropic.requests == []


@pytest.mark.parametrize(("context", "kept"), [(None, ["Two?"]), (32_000, ["One?", "Two?"])])
def test_a_local_models_context_is_never_overrun_in_silence(mocks, ask, configure, context, kept):
    configure(provider="ollama", **({"context_tokens": context} if context else {}))
    mocks["ollama"].script = [Says(), *[Says("Many words. " * 600)] * 3]
    run = ask(b"One?\nTwo?\nThree?\n")
    assert turns(mocks["ollama"].requests[-1])[::2] == [*kept, "Three?"]
    assert ("context is full" in run.err) == (context is None)
