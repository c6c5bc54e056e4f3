"""The evaluator's memory and bounds. What each expression means is in the modules above this."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable

from mcpscan.evaluate import limits
from mcpscan.evaluate.choices import DIRECT
from mcpscan.evaluate.compaction import compacted, trimmed, widened
from mcpscan.evaluate.detours import Detours
from mcpscan.evaluate.limits import OverLimit
from mcpscan.evaluate.values import (
    NOT_FOLLOWED,
    UNKNOWN_TEXT,
    Arguments,
    ClassValue,
    Frame,
    Lazy,
    Results,
    T,
    Value,
    later,
    only,
)
from mcpscan.index.modules import Modules
from mcpscan.index.uses import ScopeUses
from mcpscan.languages import ir

_Key = tuple[ir.Expr, Frame]
_NO_CYCLE = 1 << 30
_FEW_RESULTS = 4
# One alternative may use all of the steps that are left but this share, which is kept for the rest.
_RESERVED_SHARE = 16


class Evaluator(ABC):
    """One language's. The four abstract methods are how the lower modules reach the higher."""

    def __init__(self, modules: Modules) -> None:
        self.modules, self.index = modules, modules.index
        self.tree, self.language = self.index.tree, self.index.language
        self.steps = 0
        self._ceiling = self._budget = limits.MAX_STEPS
        # The limit that made this question's answer incomplete, if one did.
        self.cut_short: str | None = None
        self._cuts = self._callers = self._optional = 0
        self._settled: dict[_Key, Results] = {}
        self._incomplete: dict[_Key, str] = {}
        # An answer that met an unfinished one, its head, may be partial. It lasts as long as that.
        self._provisional: dict[_Key, tuple[Results, _Key]] = {}
        self._stack: list[_Key] = []
        self._unfinished: dict[_Key, int] = {}
        self._outermost_cycle = _NO_CYCLE
        self._undecided: set[ir.Expr] = set()
        self.detours = Detours()
        self._inside: set[Hashable] = set()
        self._searches: dict[Hashable, Lazy] = {}
        self._frames: dict[Hashable, Frame] = {}
        self._uses: dict[ir.Scope, ScopeUses] = {}

    @abstractmethod
    def compute(self, expr: ir.Expr, frame: Frame) -> Results: ...

    @abstractmethod
    def get(self, owner: Value, key: Value, subscript: bool = False) -> Results:
        """An attribute or an element."""

    @abstractmethod
    def apply(self, callee: Value, args: Arguments, node: ir.Call, frame: Frame) -> Results:
        """What a call gives."""

    @abstractmethod
    def instances_of(self, owner: ClassValue) -> Results:
        """Every instance that the repository makes of a class or its subclasses."""

    def begin_question(self, steps: int = limits.MAX_STEPS) -> None:
        self._ceiling = self._budget = steps
        self.steps, self.cut_short, self._outermost_cycle = 0, None, _NO_CYCLE
        self._provisional.clear()
        self._abandon(0)

    @property
    def extra_steps(self) -> int:
        return limits.STEPS_PER_CALLER * self._callers

    @property
    def max_results(self) -> int:
        return limits.MAX_RESULTS + limits.RESULTS_PER_CALLER * self._callers

    def allow_for(self, callers: int) -> None:
        self._callers = max(self._callers, callers)

    def step(self, count: int = 1) -> None:
        self.steps += count
        if self.steps > self._ceiling and (
            self._optional or self.steps > self._ceiling + self.extra_steps
        ):
            raise OverLimit(f"the limit of {self._budget} evaluation steps")

    def cut(self, limit: str) -> None:
        """Notes that something was left out, for the diagnostic that the question then gets."""
        self.cut_short, self._cuts = self.cut_short or limit, self._cuts + 1

    def cut_results(self) -> None:
        self.cut(f"the limit of {limits.MAX_RESULTS} results per site")

    def values(self, expr: ir.Expr, frame: Frame) -> Results:
        kind = type(expr)
        if kind is ir.Const:
            return [(expr.value, DIRECT)]  # type: ignore[attr-defined]
        if kind is ir.Deferred:
            return self.values(expr.lowered(), frame)  # type: ignore[attr-defined]
        key = expr, frame
        results = self._settled.get(key)
        if results is None:
            return self._answer(key)
        if self._incomplete and key in self._incomplete:
            self.cut(self._incomplete[key])
        self.step()
        return results

    def _answer(self, key: _Key) -> Results:
        if key in self._provisional and (head := self._depth_of_head(key)) is not None:
            self._outermost_cycle = min(self._outermost_cycle, head)
            self.step()
            return self._provisional[key][0]
        if key in self._unfinished:
            self._outermost_cycle = min(self._outermost_cycle, self._unfinished[key])
            return []
        depth = self._unfinished[key] = len(self._unfinished)
        self._stack.append(key)
        if depth > limits.MAX_DEPTH:
            raise OverLimit(f"the evaluation depth limit of {limits.MAX_DEPTH}")
        outer_cycle, self._outermost_cycle, cuts = self._outermost_cycle, _NO_CYCLE, self._cuts
        start = self.steps
        try:
            results = self.compute(*key)
        except OverLimit as limit:
            self._remember_failure(key, limit, self.steps - start)
            raise
        self._abandon(depth)
        self.step(1 + len(results))
        if len(results) > _FEW_RESULTS:
            results = self._shortened(results, key)
        if self._outermost_cycle < depth:
            self._provisional[key] = results, self._stack[self._outermost_cycle]
            self._outermost_cycle = min(self._outermost_cycle, outer_cycle)
        else:
            self._settled[key] = results
            self._provisional.pop(key, None)
            self._outermost_cycle = outer_cycle
            if self._cuts != cuts and self.cut_short:
                self._incomplete[key] = self.cut_short
        return results

    def _depth_of_head(self, key: _Key) -> int | None:
        """None once the cycle is finished, when the answer can be worked out in full."""
        if key in self._unfinished:
            return None
        seen = set()
        while key in self._provisional and key not in self._unfinished and key not in seen:
            seen.add(key)
            key = self._provisional[key][1]
        return self._unfinished.get(key)

    def _remember_failure(self, key: _Key, limit: OverLimit, steps: int) -> None:
        """The innermost expression that took most of the steps is not tried again."""
        if steps > self._budget // 2 and not (self._optional or limit.is_placed):
            limit.is_placed = True
            self._settled[key], self._incomplete[key] = only(NOT_FOLLOWED), str(limit)

    def _shortened(self, results: Results, key: _Key) -> Results:
        results = compacted(results)
        if len(results) > limits.MAX_EXACT_ROUTES:
            results = widened(results, ("value", *key))
        if len(results) > self.max_results:
            # Text that is left out is reported by whatever reads the hole that stands for it.
            if not all(isinstance(value, str) for value, _ in results):
                self.cut_results()
            return [*trimmed(results, self.max_results - 1), (NOT_FOLLOWED, DIRECT)]
        return results

    def attempt(self, compute: Callable[[], list[T]], otherwise: list[T]) -> list[T]:
        """For one alternative of several, so that a costly one cannot lose the others."""
        if self._optional:
            return compute()
        ceiling, depth = self._ceiling, len(self._unfinished)
        self._ceiling -= max(0, ceiling + self.extra_steps - self.steps) // _RESERVED_SHARE
        try:
            return compute()
        except OverLimit as limit:
            if self.steps > ceiling + self.extra_steps:
                raise
            self._abandon(depth)
            self.cut(str(limit))
            return otherwise
        finally:
            self._ceiling = ceiling

    def outcomes(self, test: ir.Expr, frame: Frame) -> Results:
        """A branch's test. One that is costly to decide stays undecided: both sides count."""
        if test not in self._undecided:
            results = self.within(limits.MAX_TEST_STEPS, lambda: self.values(test, frame))
            if results is not None:
                return results
            self._undecided.add(test)
        return only(UNKNOWN_TEXT)

    def within(self, steps: int, compute: Callable[[], T]) -> T | None:
        """None if it takes more steps, or is incomplete. The caller says what that means."""
        before = self._ceiling, self._optional, self.cut_short, self._cuts
        depth, allowed = len(self._unfinished), self._ceiling + self.extra_steps * (not before[1])
        self._ceiling, self._optional = min(allowed, self.steps + steps), True
        try:
            result = compute()
        except OverLimit:
            if self.steps > allowed:
                raise
            self._abandon(depth)
            return None
        else:
            return result if self._cuts == before[3] else None
        finally:
            self._ceiling, self._optional, self.cut_short, self._cuts = before

    def unless_far(self, compute: Callable[[], Results]) -> Results | None:
        """Makes a detour. None if it has to turn back."""
        depth, cycle = len(self._unfinished), self._outermost_cycle
        results = self.detours.make(self.steps, compute)
        if results is None:
            self._abandon(depth)
            self._outermost_cycle = cycle
        return results

    def _abandon(self, depth: int) -> None:
        while len(self._stack) > depth:
            del self._unfinished[self._stack.pop()]

    def unless_inside(self, key: Hashable, compute: Callable[[], list[T]]) -> list[T]:
        """For a walk through a value that may hold itself, as after `x.all = [*x.all, item]`."""
        if key in self._inside:
            return []
        self._inside.add(key)
        try:
            return compute()
        finally:
            self._inside.remove(key)

    def once(self, key: Hashable, compute: Callable[[], Results]) -> Results:
        """Any search, remembered and guarded against cycles as an expression is."""
        return self.values(*self.shared(key, compute))

    def shared(self, key: Hashable, compute: Callable[[], Results]) -> Lazy:
        """The same search for the same key, not yet made."""
        if key not in self._searches:
            self._searches[key] = later(compute)
        return self._searches[key]

    def shared_frame(self, key: Hashable, make: Callable[[], Frame]) -> Frame:
        """Runs that cannot differ share one frame, and so all that is worked out in it."""
        if key not in self._frames:
            self._frames[key] = make()
        return self._frames[key]

    def open_frame(self, scope: ir.Scope, within: Frame | None = None) -> Frame:
        """A frame for any run of `scope`, inside `within` where that encloses it."""
        outer = within
        while outer is not None and outer.scope is not scope:
            outer = outer.parent
        if outer is not None:
            return outer
        parent = self.open_frame(scope.parent, within) if scope.parent else None
        return self.shared_frame((scope, parent), lambda: Frame(scope.filled(), parent))

    def uses(self, scope: ir.Scope) -> ScopeUses:
        if scope not in self._uses:
            self._uses[scope] = ScopeUses(scope)
        return self._uses[scope]
