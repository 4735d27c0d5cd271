"""check_code(): try a learner's own function on cases that are built to expose mistakes."""

import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from inspect import signature
from io import StringIO
from types import FrameType
from typing import Any

import numpy as np

from ..core.arrays import Floats
from ..core.checks import InputError, one_of, quoted, seeded
from ..core.marks import Chart, Curve, Mark, View, clustered
from ..core.run import Result
from ..core.working import Block, Table
from ..explanations.scoring import known
from .answers.clusters import Clusters
from .answers.grammar import readings
from .answers.numeric import ByPoint, Numeric
from .mistakes import Mistake
from .parts import Part
from .topic import Coding
from .topics import CODINGS, topic_of
from .verdict import Claim, Verdict, diagnosis

CASES = 120
PATIENCE = 5  # seconds for one call, on a handful of points


@dataclass(frozen=True, repr=False)
class CodeVerdict(Verdict):
    """`example` is our run on the smallest input where the two differ."""

    example: Result | None = None
    picture: Sequence[Mark] = ()

    def _ipython_display_(self) -> None:
        self.renderers["pictured"](self, self.example and self.example.data, self.picture)


@dataclass(frozen=True)
class Case:
    coding: Coding
    points: Floats
    settings: tuple[Any, ...]

    def ours(self) -> Result | None:
        """Our run, if the case has an answer that the definition alone settles."""
        with suppress(InputError):
            run = self.coding.run(self.points, *self.settings)
            return run if self.coding.is_settled(run) else None
        return None

    def without(self, row: int) -> "Case":
        settings = [
            np.delete(value, row) if at in self.coding.per_point else value
            for at, value in enumerate(self.settings)
        ]
        return Case(self.coding, np.delete(self.points, row, axis=0), tuple(settings))

    def call(self, name: str) -> str:
        values = [self.points, *self.settings]
        texts = [
            f"np.array({v.tolist()})" if isinstance(v, np.ndarray) else repr(v) for v in values
        ]
        return f"{name}({', '.join(texts)})"


@dataclass(frozen=True)
class Failure:
    case: Case
    run: Result
    kind: str  # "result", or what else went wrong
    words: str = ""
    claim: Claim | None = None


def check_code(function: Callable[..., object], topic: str) -> CodeVerdict:
    """Try your own function on many small cases. The verdict is true if it passes them all.

    points is an array with a row for each point, and distance is Euclidean. The topics are:

        dbscan(points, eps, min_pts), kmeans(points, centres)    return labels
        distance_outliers, density_outliers, lof, ldof (points, k)    return scores
        agglomerative(points, linkage)    returns the heights, for single, complete and average
        silhouette(points, labels)    returns a number

    Either side of a tie passes. The verdict has `correct`, `diagnosis`, `mistakes` and `example`.

    >>> import clustutor as ct
    >>> from sklearn.cluster import DBSCAN
    >>> def mine(points, eps, min_pts):
    ...     return DBSCAN(eps, min_samples=min_pts + 1).fit_predict(points)
    >>> ct.check_code(mine, "dbscan").mistakes
    ('MinPts without the point',)
    """
    if not callable(function):
        raise InputError(
            'check_code() takes your function first, as in check_code(mine, "dbscan").'
        )
    coding = CODINGS[one_of("topic for code", topic, CODINGS)]
    name = getattr(function, "__name__", "yours")
    try:
        signature(function).bind(*coding.signature.split(", "))
    except TypeError:
        words = f"Your function must take ({coding.signature}), and return {coding.returns}."
        return CodeVerdict(False, words, ("wrong parameters",))
    failures, tried = [], 0
    for case in _cases(coding):
        tried += 1
        if failure := _failure(function, case):
            failures.append(failure)
            if failure.kind != "result" or len(failures) == 6:
                break
    if not failures:
        passed = f"It agrees with the definition on {tried} cases, with ties and duplicates."
        return CodeVerdict(True, working=[passed])
    return _reported(name, _shrunk(function, failures[0]), failures)


def _cases(coding: Coding) -> Iterator[Case]:
    """Whole coordinates make ties exact, so that float error cannot fail a right function."""
    random = seeded(0)
    for number in range(CASES):
        count = random.randint(2, 5) if number % 10 == 9 else random.randint(5, 9 + number // 8)
        columns, side = (2, 1, 2, 3)[number % 4], (6, 12, 4, 20, 9)[number % 5]
        points = random.randint(side, size=(count, columns)) - side // 2 * (number % 3 == 2)
        if number % 6 == 4:
            points[-1] = points[0]
        case = Case(coding, points.astype(float), coding.settings(random, points.astype(float)))
        if case.ours():
            yield case


def _failure(function: Callable[..., object], case: Case) -> Failure | None:
    run = case.ours()
    if run is None:
        return None
    arguments = deepcopy([case.points, *case.settings])
    try:
        with _patience(function), redirect_stdout(StringIO()), np.errstate(all="ignore"):
            result = function(*arguments)
    except _TooLongError:
        words = f"Your function had not ended after {PATIENCE} seconds. Does each loop stop?"
        return Failure(case, run, "endless loop", words)
    except Exception as error:
        return Failure(case, run, "exception", _raised(error, function))
    for name, before, after in zip(
        case.coding.signature.split(", "), [case.points, *case.settings], arguments, strict=True
    ):
        if not np.array_equal(before, after):
            words = f"Your function changed the caller's {name}. Work on a copy: {name}.copy()."
            return Failure(case, run, "changed input", words)
    topic = topic_of(run)
    part = next(part for part in topic.asks(run, None) if part.key == case.coding.key)
    given = _given(part, run, result)
    if given is None:
        words = (
            f"Your function must return {case.coding.returns}, and it returned {quoted(result)}."
        )
        return Failure(case, run, "wrong shape", words)
    claim = Claim(topic, run, part, given)
    if claim.fits(run) or claim.by_another_tie() is not False:
        return None
    return Failure(case, run, "result", claim=claim)


def _given(part: Part, run: Result, result: Any) -> Any:
    """The result as the part's form has it, or None if it is not finite numbers of that shape."""
    try:
        numbers = np.array(result, dtype=float)
    except (TypeError, ValueError):
        return None
    form = part.form
    shape = np.shape(part.value_in(run)) if isinstance(form, Numeric) else (len(run.data),)
    if numbers.shape != shape or not np.isfinite(numbers).all():
        return None
    if isinstance(form, Clusters):
        return None if (numbers % 1).any() else form.of_labels(numbers.astype(int).astype(str))
    digits = [f"{number:.5e}" for number in numbers.ravel()]  # as exact as any right function is
    given = form.read(readings([*digits], None)[0])
    return [
        [replace(typed, margin=2 * typed.margin if typed.value else 1e-9) for typed in way]
        for way in given
    ]


def _shrunk(function: Callable[..., object], failure: Failure) -> Failure:
    """The same kind of failure, with every point left out that it can do without."""
    row = len(failure.case.points) - 1
    while row >= 0 and failure.kind != "endless loop":
        smaller = _failure(function, failure.case.without(row))
        if smaller and smaller.kind == failure.kind:
            failure, row = smaller, len(smaller.case.points)
        row -= 1
    return failure


def _reported(name: str, smallest: Failure, failures: list[Failure]) -> CodeVerdict:
    working: list[Block] = [
        "The smallest input found on which it goes wrong:",
        smallest.case.call(name),
    ]
    claim = smallest.claim
    if claim is None:
        return CodeVerdict(False, smallest.words, (smallest.kind,), working, smallest.run)
    # On so few points many mistakes may agree by chance, so one must explain every failure.
    causes: list[Mistake] = [mistake for mistake, _ in claim.causes()]
    for failure in failures:
        if failure.claim:
            also = {mistake.name for mistake, _ in failure.claim.causes()}
            causes = [mistake for mistake in causes if mistake.name in also]
    form, ours = claim.part.form, claim.part.value_in(claim.run)
    theirs = form.carried(claim.given, ours) if isinstance(form, Numeric) else claim.given
    table = Table(["", claim.part.what], [["yours", form.show(theirs)], ["right", form.show(ours)]])
    words = diagnosis(causes) if causes else "No known mistake gives your result."
    working += [table, "Its working is in the verdict's example.explain()."]
    names = tuple(mistake.name for mistake in causes)
    return CodeVerdict(False, words, names, working, claim.run, _picture(claim, theirs, ours))


def _picture(claim: Claim, theirs: Any, ours: Any) -> list[Mark]:
    form, both = claim.part.form, {"yours": theirs, "right": ours}
    if isinstance(form, Clusters):
        return [View("yours", clustered(theirs)), View("right", clustered(claim.run.labels))]
    if isinstance(form, ByPoint):
        return [View(title, [known(scores, "score")]) for title, scores in both.items()]
    x, every = np.arange(np.size(ours)) + 1, np.append(theirs, ours)
    curves = [
        Curve(x, np.ravel(theirs), None, "diamond", "yours"),
        Curve(x, np.ravel(ours), None, "focus", "right"),
    ]
    chart = Chart(
        "", claim.part.what, (0.5, len(x) + 0.5), (min(0, every.min()), every.max()), curves
    )
    return [*claim.run.step(-1).marks[:1], chart]


def _raised(error: Exception, function: Callable[..., object]) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == _file_of(function)]
    where = f", at the line: {own[-1].line}" if own and own[-1].line else "."
    return f"Your function raised {type(error).__name__} ({str(error)[:200]}){where}"


def _file_of(function: Callable[..., object]) -> str | None:
    return getattr(getattr(function, "__code__", None), "co_filename", None)


class _TooLongError(BaseException):
    """Not an Exception, so that the learner's own try does not swallow it."""


@contextmanager
def _patience(function: Callable[..., object]) -> Iterator[None]:
    """Stop the function at whichever of its own lines it has reached when time is up."""
    deadline, file, before = time.monotonic() + PATIENCE, _file_of(function), sys.gettrace()

    def watch(frame: FrameType, event: str, _: object) -> Any:
        if frame.f_code.co_filename != file:
            return None
        if time.monotonic() > deadline:
            raise _TooLongError
        return watch

    sys.settrace(watch)
    try:
        yield
    finally:
        sys.settrace(before)
