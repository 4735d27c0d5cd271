"""Replaying a run along a learner's answers: on their side of each tie, and from their numbers."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from itertools import islice, tee
from typing import Any

import numpy as np

from ..core.arrays import Flags, Ints
from ..core.note import Value
from ..core.run import Result
from .mistakes import Replacement, may_fail
from .parts import DeadEndError, Guide, Part, Slot
from .rounding import Bounded

Script = tuple[int, ...]  # which option to take at each tie in turn; after that, the first
# From a part and the value that is expected of it: the value to carry on with, or None for ours.
Carry = Callable[[Part, Any], Any]


def never(part: Part, expected: Any) -> None:
    return None


class Following(Bounded):
    """The note that meets each answered part as its turn comes.

    `expected` has what each should be, given whatever was carried before it.
    """

    def __init__(
        self,
        run: Result,
        answers: Mapping[Part, Any],
        script: Script = (),
        carry: Carry = never,
        rounding: dict[str, Replacement] | None = None,
        guide: Guide | None = None,
        visited: set[Hashable] | None = None,
    ) -> None:
        super().__init__(rounding or {}, run)
        self.run, self.answers, self.script, self.carry = run, answers, script, carry
        self.guide, self.visited = guide or Guide(), visited
        self.expected: dict[Part, Any] = {}
        self.met_after: dict[Part, int] = {}  # so many ties
        self.taken: list[int] = []
        self.forks: list[int] = []  # the ties, by their turn, that have another option still
        self._just_tied: list[Any] = []
        self._forks_before = 0
        self._waiting: dict[tuple[str, Hashable], list[tuple[Part, Slot]]] = {}
        for part in answers:
            if isinstance(slot := part.source, Slot):
                self._waiting.setdefault((slot.name, slot.at), []).append((part, slot))

    def follow(self, **changes: object) -> "Following":
        """Replay the run. A part that it never comes to is met in the finished run."""
        try:
            with may_fail():
                finished = self.run.replay(self, **changes)
                for part in [part for part in self.answers if part not in self.expected]:
                    self._meet(part, part.value_in(finished))
        except DeadEndError:
            pass
        return self

    def __call__(self, name: str, value: Value, at: Hashable = None) -> Value:
        for part, slot in self._waiting.pop((name, at), ()):
            if slot.adopt:  # the answer itself says which side was taken, so no other need be tried
                value = slot.adopt(value, self.answers[part], self._just_tied, self._earlier)
                del self.forks[self._forks_before :]
            theirs = self._meet(part, slot.get(value, self._earlier))
            if theirs is not None:
                value = slot.put(value, theirs, self._earlier)
        if name == "converged" and value and self._goes_on(at):
            return super().__call__(name, False, at)  # type: ignore[return-value]
        self._just_tied, self._forks_before = [], len(self.forks)
        state = self.guide.saw(name, at, value)
        if state is not None and self.visited is not None and len(self.taken) >= len(self.script):
            if state in self.visited:
                raise DeadEndError
            self.visited.add(state)
        return super().__call__(name, value, at)

    def among(self, tied: Flags, prefer: Ints | None = None) -> Ints:
        chosen, table = np.array(super().among(tied, prefer)), np.atleast_2d(tied)
        self._just_tied.append(tied)
        wanted = self.guide.preferred()
        if wanted is not None and tied.ndim == 1:
            return np.intp(wanted) if tied[wanted] else chosen[()]  # type: ignore[return-value]
        if self.guide.is_decided():
            return chosen[()]
        for row in np.flatnonzero(table.sum(axis=1) > 1).tolist():
            usual = chosen.flat[row]
            others = [place for place in np.flatnonzero(table[row]).tolist() if place != usual]
            chosen.flat[row] = self._pick([usual, *others])
        return chosen[()]

    def choose(self, tied: Iterable[Value]) -> Value:
        tied, kept = tee(tied)
        self._just_tied.append(kept)
        return next(tied) if self.guide.is_decided() else self._pick(self.guide.narrowed(tied))

    def _pick(self, options: Iterable[Value]) -> Value:
        turn = len(self.taken)
        wanted = self.script[turn] if turn < len(self.script) else 0
        found = list(islice(options, wanted + 2))
        if not found:
            raise DeadEndError
        if len(found) == 1:
            return found[0]
        self.taken.append(wanted)
        if len(found) > wanted + 1 and turn >= len(self.script) - 1:
            self.forks.append(turn)
        return found[min(wanted, len(found) - 1)]

    def _goes_on(self, turn: Hashable) -> bool:
        """A slip may settle the centres early, while the learner works the next round anyway."""
        later = [at for _, at in self._waiting if isinstance(at, int) and at != turn]
        return self.carry is not never and bool(later)

    def _meet(self, part: Part, expected: Any) -> Any:
        self.expected[part], self.met_after[part] = expected, len(self.taken)
        return self.carry(part, expected)

    def _earlier(self, name: str) -> list[Any]:
        return [entry.value for entry in self.entries if entry.name == name]


class Scripts:
    """The ways through the ties, those nearest to our own way first, up to a limit."""

    def __init__(self, most: int) -> None:
        self.most, self.waiting = most, deque[Script]([()])
        self._seen: set[Script] = {()}

    def __iter__(self) -> Iterator[Script]:
        for _ in range(self.most):
            if self.waiting:
                yield self.waiting.popleft()

    def branch(self, note: Following) -> None:
        """Add the other options that a replay passed by."""
        for turn in note.forks:
            script = (*note.taken[:turn], note.taken[turn] + 1)
            if script not in self._seen and len(self.waiting) <= self.most:
                self._seen.add(script)
                self.waiting.append(script)
