"""Asks the evaluator one thing at a time, so that nothing in one file can end a scan."""

from collections import Counter
from collections.abc import Callable

from mcpscan.evaluate.core import Evaluator
from mcpscan.evaluate.limits import MAX_DETAIL_STEPS, MAX_FILE_STEPS, MAX_STEPS, OverLimit
from mcpscan.model.diagnostics import PAST_A_LIMIT, Diagnostic
from mcpscan.model.records import Place

# What asking costs, however easy the question.
_QUESTION_STEPS = 30
_FILE_LIMIT = f"the limit of {MAX_FILE_STEPS} evaluation steps for a file"


class Questions:
    def __init__(self, ev: Evaluator) -> None:
        self._ev = ev
        self.diagnostics: list[Diagnostic] = []
        self._spent: Counter[str] = Counter()
        self._reported: set[tuple[str, str]] = set()

    def ask(self, place: Place, question: Callable[[], object], about: str = "") -> bool:
        """Whether it was answered in full. If not, there is a diagnostic.

        `about` names what is missing then, where that is less than a connection.
        """
        ev, code = self._ev, "not-followed"
        ev.begin_question(MAX_DETAIL_STEPS if about else MAX_STEPS)
        try:
            if self._spent[place.path] > MAX_FILE_STEPS + ev.extra_steps:
                raise OverLimit(_FILE_LIMIT)
            question()
            limit = ev.cut_short
        except OverLimit as error:
            limit = str(error)
        except RecursionError:
            limit = "the evaluation depth limit"
        except Exception as error:  # Its text might quote the file.
            code, limit = "internal-error", f"mcpscan failed here ({type(error).__name__})"
        self._spent[place.path] += ev.steps + _QUESTION_STEPS
        if limit is None:
            return True
        message = f"{about} {PAST_A_LIMIT} {limit}".lstrip() if code == "not-followed" else limit
        if (place.path, message) not in self._reported:
            self._reported.add((place.path, message))
            self.diagnostics.append(Diagnostic(code, *place, message))
        return False
