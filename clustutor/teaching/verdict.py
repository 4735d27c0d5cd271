"""A verdict on an answer, and how it is reached."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ..core.checks import listed
from ..core.run import Result
from ..core.working import Block, Heading, Remark, Shown, remark_if
from .answers.numeric import Numeric
from .following import Following, Scripts
from .mistakes import Mistake
from .parts import Part
from .rounding import rounders_for
from .topic import At, Topic

EARLY_ROUNDING = Mistake(
    "early rounding",
    "you round too early",
    "It has carried the result more than 5% off. Keep more digits until the last line.",
    lambda run: None,
)
CANNOT_TELL = (
    "That is not our answer, but there are too many ties here to try every way through them, and "
    "it may come from one that was not tried. Work it in steps, so that your side of each is known."
)


@dataclass(frozen=True, repr=False)
class Verdict(Shown):
    """It is true if the answer is right. `correct` is None where that cannot be told."""

    correct: bool | None
    diagnosis: str | None = None  # None where the answer is right, or no known cause fits
    mistakes: tuple[str, ...] = ()  # the short name of each that fits
    working: Sequence[Block] = ()

    def __bool__(self) -> bool:
        return bool(self.correct)

    def blocks(self) -> Sequence[Block]:
        heading = {True: "Right.", False: "Not right.", None: "Cannot tell."}[self.correct]
        return [Heading(heading), *filter(None, [self.diagnosis]), *self.working]


@dataclass(frozen=True)
class Claim:
    """What a learner says that one part of a run is."""

    topic: Topic
    run: Result
    part: Part
    given: Any
    at: At = None

    def verdict(self) -> Verdict:
        right = self.part.stated(self.run)
        if self.fits(self.run):
            return Verdict(True, working=[right, *self._roughness()])
        valid = self.by_another_tie()
        if valid:
            other_side = "You took the other side of a tie, which is just as good. We have this."
            return Verdict(True, working=[f"{other_side} {right}"])
        rounding, causes = self.by_rounding(), self.causes()
        if rounding == "near":
            slips = listed(mistake.name for mistake, _ in causes)
            doubt = f"A slip ({slips}) gives that number too. More decimals would settle it."
            working = [f"The small difference comes from rounding. {right}"]
            return Verdict(True, working=[*working, *remark_if(causes, doubt)])
        if valid is None:
            return Verdict(None, working=[CANNOT_TELL, *(Remark(m.words) for m, _ in causes)])
        if rounding == "far" and not causes:
            return Verdict(False, EARLY_ROUNDING.words, (EARLY_ROUNDING.name,))
        if not causes:
            return Verdict(False, working=self._where_to_look())
        names = tuple(mistake.name for mistake, _ in causes)
        return Verdict(
            False, diagnosis([mistake for mistake, _ in causes]), names, self._parting(causes[0][1])
        )

    def fits(self, run: Result) -> bool:
        return self.part.form.fits(self.given, self.part.value_in(run))

    def by_another_tie(self) -> bool | None:
        """Whether some way through the ties gives the answer; None if there are too many."""
        part, scripts = self.part, Scripts(self.topic.replays(self.run))
        if not part.possible(self.given):
            return False
        visited: set[Any] = set()
        for script in scripts:
            guide = part.guide(self.given)
            note = Following(self.run, {part: self.given}, script, guide=guide, visited=visited)
            value = note.follow().expected.get(part)
            if value is not None and self._nearly(value, exactly=not script):
                return True
            scripts.branch(note)
        return None if scripts.waiting else False

    def _nearly(self, value: Any, exactly: bool) -> bool:
        """On the other side of a tie, the last digit may be rounded either way."""
        form = self.part.form
        if exactly or not isinstance(form, Numeric) or np.size(value) != len(self.given[0]):
            return form.fits(self.given, value)
        pairs = zip(form.fitting(self.given, value), form.pairs(self.given, value), strict=True)
        return all(fits or typed.is_beside(right) for fits, (_, typed, right) in pairs)

    def by_rounding(self) -> str | None:
        """ "near" or "far", if rounding by hand leads to the answer. Far is over 5% off."""
        form, given = self.part.form, self.given
        if not isinstance(form, Numeric):
            return None
        value = self.part.value_in(self.run)
        pairs = [(typed, right) for _, typed, right in form.pairs(given, value)]
        covered = self.topic.rounded or self.topic.worked_by_hand
        excused = np.array(
            [t.is_cut_from(right) if covered else t.is_beside(right) for t, right in pairs]
        )
        excused |= form.fitting(given, value)
        precise = np.array([typed.is_precise for typed, _ in pairs])
        for again in self.topic.by_hand(self.run, rounders_for(typed for typed, _ in pairs)):
            if excused.all():
                break
            excused |= precise & form.fitting(given, self.part.value_in(again))
        if not excused.all():
            return None
        return "near" if all(typed.is_near(right) for typed, right in pairs) else "far"

    def causes(self) -> list[tuple[Mistake, Result]]:
        """Each known mistake that gives the answer, with the run that has it."""
        found = list(self._giving(self.topic.mistakes))
        own = self.topic.causes(self.run, self.part, self.given)
        return found or [(mistake, [*mistake.made_in(self.run), self.run][0]) for mistake in own]

    def _giving(self, mistakes: Sequence[Mistake]) -> Iterator[tuple[Mistake, Result]]:
        form, ours = self.part.form, self.part.value_in(self.run)
        for mistake in mistakes:
            runs, agreeing = [], []
            for run in mistake.made_in(self.run):
                value = value_if_any(self.part, run)
                if value is not None and form.contrast(ours, value):
                    runs.append(run)
                    agreeing.append(form.fitting(self.given, value))
            # Where a mistake can be made in many ways, each number may come from any of them.
            enough = 0.9 if len(runs) >= 5 and len(agreeing[0]) >= 20 else 1
            if runs and np.any(agreeing, axis=0).mean() >= enough:
                yield mistake, runs[int(np.sum(agreeing, axis=1).argmax())]

    def _roughness(self) -> list[Block]:
        form = self.part.form
        if not isinstance(form, Numeric):
            return []
        pairs = form.pairs(self.given, self.part.value_in(self.run))
        lost = any(typed.value == 0 and abs(right) > 1e-9 for _, typed, right in pairs)
        return remark_if(
            lost, "It is 0 only to the decimals that you gave. Small values need more."
        )

    def _lead_up(self) -> list[Part]:
        """The working for the point that is asked about, or for the first that is wrong."""
        row = self.part.row
        if row is None:
            row = self.part.form.suspect(self.given, self.part.value_in(self.run))
        about_point = self.topic.counts == "point" and row is not None
        at = self.run.data.name(row or 0) if about_point else self.at
        return list(islice(self.topic.parts(self.run, at), 200))

    def _parting(self, wrong: Result) -> list[Block]:
        """The first value at which a mistaken run leaves the right one."""
        for part in [*self._lead_up(), self.part]:
            theirs = value_if_any(part, wrong)
            contrast = theirs is not None and part.form.contrast(part.value_in(self.run), theirs)
            if contrast:
                where, ours, yours = contrast
                place = f"{part.what} ({where})" if where else part.what
                parting = (
                    f"You first part ways at {place}: it is {ours}, where that way gives {yours}."
                )
                return [parting, *part.working()]
        return []

    def _where_to_look(self) -> list[Block]:
        form, value = self.part.form, self.part.value_in(self.run)
        pairs = list(form.pairs(self.given, value)) if isinstance(form, Numeric) else []
        if pairs and all(typed.rounds_from(right) for _, typed, right in pairs):
            return ["That is too rough to judge. Give at least two decimals."]
        opening = "No known mistake gives that answer."
        if astray := form.astray(self.given, value):
            return [f"{opening} In {self.part.what}, it first differs at {astray}."]
        before = [part for part in self._lead_up() if not part.key.startswith("distances")]
        if len(before) < 2 or before[0].key == self.part.key:
            return [f"{opening} Check your arithmetic for {self.part.what}."]
        first = before[0]
        return [
            f"{opening} One value cannot show where the slip is, but working it in steps will. "
            f"Check {first.what} first, which is {first.form.show(first.value_in(self.run))}."
        ]


def value_if_any(part: Part, run: Result) -> Any:
    """A mistaken run may be of another method, which lacks the part. It may divide by zero, too."""
    try:
        with np.errstate(all="ignore"):
            return part.value_in(run)
    except (LookupError, AttributeError):
        return None


def diagnosis(mistakes: Sequence[Mistake]) -> str:
    count = len([mistake for mistake in mistakes if mistake.name != "sign"])  # it comes on top
    several = [f"Several mistakes give this answer ({count}), so check each."] if count > 1 else []
    return " ".join([*several, *(mistake.words for mistake in mistakes)])
