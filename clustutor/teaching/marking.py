"""Marking working line by line: find the first slip, and carry on from the learner's own numbers.

The run is replayed in three ways. One keeps to our numbers. One takes every number as it was
typed. The last keeps our exact value wherever theirs is right, and takes theirs only at a slip.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ..core.formula import show
from ..core.run import Result
from ..core.working import Block, Heading, Shown, Table
from .answers.grammar import readings
from .answers.numeric import Numeric
from .answers.statements import Reading
from .answers.tokens import UnreadableError
from .checking import unreadable
from .following import Following, Script, Scripts
from .parts import Part
from .rounding import rounders_for, ways
from .topic import Topic
from .verdict import CANNOT_TELL, EARLY_ROUNDING, Claim, diagnosis

Status = Literal["right", "follows", "wrong", "blank"]
TIE_REPLAYS = 3  # for each way through the ties


@dataclass(frozen=True)
class Line:
    """The mark for one part."""

    status: Status
    comment: str = ""
    mistakes: tuple[str, ...] = ()
    doubtful: bool = False  # it could not be read or decided, and so is blank until a person looks
    marks: float = 0


@dataclass(frozen=True, repr=False)
class Marked(Shown):
    """`parts` has a line for each key, whose `status` is "right", "follows", "wrong" or "blank"."""

    parts: Mapping[str, Line]
    out_of: float

    @property
    def score(self) -> float:
        return sum(line.marks for line in self.parts.values())

    @property
    def first_slip(self) -> str | None:
        return next((key for key, line in self.parts.items() if line.status == "wrong"), None)

    def summary(self) -> str:
        slip = f" The first slip is at {self.first_slip}." if self.first_slip else ""
        return f"{show(self.score)} out of {show(self.out_of)}.{slip}"

    def blocks(self) -> Sequence[Block]:
        rows = [[key, line.status, line.marks] for key, line in self.parts.items()]
        lit = [(at, 1) for at, line in enumerate(self.parts.values()) if line.status == "wrong"]
        comments = [
            f"{key}: {line.comment}"
            for key, line in self.parts.items()
            if line.comment and line.status != "follows"
        ]
        return [Heading(self.summary()), Table(["part", "status", "marks"], rows, lit), *comments]


def mark(
    topic: Topic, run: Result, marks: Mapping[Part, float], answers: Mapping[str, object]
) -> Marked:
    lines: dict[Part, Line] = {}
    given: dict[Part, Any] = {}
    false_working = {}
    for part in marks:
        answer = answers.get(part.key)
        try:
            if not _is_empty(answer):
                given[part], false_working[part] = _read(part, run, answer)
        except UnreadableError as error:
            lines[part] = Line("blank", str(error), doubtful=True)
    lines |= _best(topic, run, given)
    for part, line in lines.items():
        if line.status in ("right", "follows"):
            if false_working[part]:
                words = f"The working is false. {false_working[part]}"
                lines[part] = Line("wrong", words, ("false working",))
            elif not part.form.is_whole(given[part]):
                lines[part] = Line("blank", "Right so far. Fill in the rest.")
            else:
                lines[part] = replace(line, marks=marks[part])
    return Marked({part.key: lines.get(part, Line("blank")) for part in marks}, sum(marks.values()))


def _is_empty(answer: object) -> bool:
    """Nothing, or a grid with nothing in it. An empty list is an answer: there are none."""
    if isinstance(answer, list) and answer:
        return all(map(_is_empty, answer))
    return answer is None or (isinstance(answer, str) and not answer.strip())


def _read(part: Part, run: Result, answer: object) -> tuple[Any, str]:
    """What was given, and what is false in its working. Of two readings, the nearer is taken."""
    found, reasons = [], []
    try:
        for reading in readings(answer, getattr(run, "data", None)):
            try:
                given = part.form.read(Reading(reading.statements, answer, named=True))
            except UnreadableError as error:
                reasons.append(str(error))
            else:
                found.append((given, "".join(each.false_working for each in reading.statements)))
    except UnreadableError as error:
        reasons.append(str(error))
    if not found:
        raise unreadable(answer, reasons[0], part.form.example)
    form, value = part.form, part.value_in(run)
    if not isinstance(form, Numeric):
        return found[0]
    return min(found, key=lambda each: np.nansum(np.abs(form.carried(each[0], value) - value)))


def _best(topic: Topic, run: Result, given: dict[Part, Any]) -> dict[Part, Line]:
    """The marks, on whichever way through the ties suits the answers best."""
    scripts, best = Scripts(max(1, topic.replays(run) // (4 * TIE_REPLAYS))), None
    for script in scripts if given else ():
        attempt = _Attempt(topic, run, given, script, thorough=not script)
        if best is None or attempt.faults < best.faults:
            best = attempt
        if not best.slips:
            return best.lines
        scripts.branch(attempt.judge)
    if best is None:
        return {}
    if best.script:
        best = _Attempt(topic, run, given, best.script, thorough=True)
    lines = dict(best.lines)
    for part in best.slips:
        if any(len(script) <= best.judge.met_after.get(part, 0) for script in scripts.waiting):
            lines[part] = Line("blank", CANNOT_TELL, doubtful=True)
        elif part is best.slips[0] and not lines[part].mistakes:
            causes = [mistake for mistake, _ in Claim(topic, run, part, given[part]).causes()]
            if causes:
                comment = f"{lines[part].comment} {diagnosis(causes)}".strip()
                lines[part] = Line("wrong", comment, tuple(cause.name for cause in causes))
    return lines


class _Attempt:
    """The marks that the answers get on one way through the ties."""

    def __init__(
        self, topic: Topic, run: Result, given: dict[Part, Any], script: Script, thorough: bool
    ) -> None:
        self.topic, self.run, self.given = topic, run, given
        self.script, self.thorough = script, thorough
        self.judge = Following(run, given, script).follow()
        self.true = self.judge.expected
        self.lines = {part: Line("right") for part in given if self._fits(part, self.true)}
        self.slips: list[Part] = []
        if len(self.lines) < len(given):
            self.lines = {}
            self.judge = Following(run, given, script, self._mark).follow(**self._no_further)
            for part in [part for part in given if part not in self.lines]:
                self._mark(part, self.true.get(part, part.value_in(run)))

    @property
    def faults(self) -> tuple[int, int]:
        """Fewer slips are better, and then a later first one."""
        return len(self.slips), -list(self.given).index(self.slips[0]) if self.slips else 0

    @property
    def _no_further(self) -> dict[str, object]:
        """Their last line follows from their last round, even if a slip has left that unsettled."""
        has_rounds = "max_rounds" in self.run.call.arguments and len(self.given) > 1
        return {"max_rounds": self.run.rounds} if has_rounds else {}

    def _mark(self, part: Part, expected: Any) -> Any:
        """Mark a part as its turn comes. Returns their value, if the run is to carry on from it."""
        form, given = part.form, self.given[part]
        same = part in self.true and not form.contrast(self.true[part], expected)
        credit = Line("right") if same or not self.slips else self._follows
        if form.fits(given, expected):
            self.lines[part] = Line("right") if self._fits(part, self.true) else credit
            return None
        if self._fits(part, self.true):
            self.lines[part] = Line("right")
            return None
        numeric = isinstance(form, Numeric)
        if self._by_hand(part, expected):
            if not numeric or self.slips or _all(part, given, expected, "is_near"):
                self.lines[part] = credit
                return None if numeric else form.carried(given, expected)
            self.lines[part] = Line("wrong", EARLY_ROUNDING.words, (EARLY_ROUNDING.name,))
        elif numeric and _all(part, given, expected, "rounds_from"):
            self.lines[part] = Line("wrong", "That is too rough. Give at least two decimals.")
        else:
            astray = form.astray(given, expected)
            self.lines[part] = Line("wrong", f"Look again at {astray}." if astray else "")
        self.slips.append(part)
        if isinstance(form, Numeric):
            return form.carried(given, expected, slips_only=True)
        return form.carried(given, expected)

    @property
    def _follows(self) -> Line:
        return Line("follows", f"It follows from your slip at {self.slips[0].key}.")

    def _fits(self, part: Part, expected: Mapping[Part, Any]) -> bool:
        return part in expected and part.form.fits(self.given[part], expected[part])

    def _by_hand(self, part: Part, exact: Any) -> bool:
        """Whether a line comes of the numbers as typed, or of rounding what was not written."""
        form, given = part.form, self.given[part]
        if any(self._fits(part, expected) for expected in self._as_typed):
            return True
        if not isinstance(form, Numeric) or np.size(exact) != len(given[0]):
            return False
        typed_way = np.ravel(self._as_typed[0].get(part, exact))
        excused = np.array(form.fitting(given, exact))
        for at, (cell, typed, right) in enumerate(form.pairs(given, exact)):
            # Someone may keep a few more digits than they write, and land between the two.
            low, high = sorted((right, typed_way[cell] if len(typed_way) > cell else right))
            between = np.isfinite([low, high]).all() and typed.fits(
                min(max(typed.value, low), high)
            )
            beside = typed.is_cut_from(right) if self.topic.rounded else typed.is_beside(right)
            excused[at] |= beside or (between and typed.is_near(right))
        for expected in self._rounded if not excused.all() and self.thorough else ():
            if part in expected:
                excused |= form.fitting(given, expected[part])
        return bool(excused.all())

    def _their_value(self, part: Part, expected: Any) -> Any:
        return part.form.carried(self.given[part], expected)

    def _typed_way(self, rounding: Any, **changes: object) -> dict[Part, Any]:
        note = Following(self.run, self.given, self.script, self._their_value, rounding)
        return note.follow(**changes).expected

    @cached_property
    def _as_typed(self) -> list[dict[Part, Any]]:
        to_the_end = [self._typed_way(None)] if self._no_further else []
        return [self._typed_way(None, **self._no_further), *to_the_end]

    @cached_property
    def _rounded(self) -> list[dict[Part, Any]]:
        numbers = [
            typed
            for part, given in self.given.items()
            if isinstance(part.form, Numeric)
            for typed in given[0][:3]
            if typed
        ]
        written = {getattr(part.source, "name", None) for part in self.given}
        unwritten = {
            n: how
            for n, how in self.topic.rounded.items()
            if n not in written or n == "neighbourhood"
        }
        count = len(getattr(self.run, "data", ()))
        choices = ways(unwritten, rounders_for(numbers)[:5], count)
        return [self._typed_way(rounding, **self._no_further) for rounding in choices]


def _all(part: Part, given: Any, expected: Any, test: str) -> bool:
    return all(getattr(typed, test)(right) for _, typed, right in part.form.pairs(given, expected))  # type: ignore[attr-defined]
