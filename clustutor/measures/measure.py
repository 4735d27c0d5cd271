"""What every measure shares: a value, its working, and the rule that noise is left out."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import numpy as np

from ..core.arrays import Array
from ..core.checks import InputError, counted, quoted
from ..core.formula import show
from ..core.loading import load
from ..core.marks import Mark
from ..core.run import Result, Run, parameters
from ..core.steps import Loop, Step, once
from ..core.working import Block, Heading, Remark, Working

SHOWN = 12  # clusters in a table


class Measure(Result):
    title: ClassVar[str]
    reading: ClassVar[str] = ""  # how to read the value
    higher_is_better: ClassVar[bool] = True
    value: float
    covered: int
    total: int

    def __new__(cls, *given: Any, **named: Any) -> Any:
        measure = super().__new__(cls)
        measure._given = given, named
        return measure

    _given: tuple[tuple[Any, ...], dict[str, Any]]

    @property
    def arguments(self) -> dict[str, Any]:
        """What it was called with, so that an answer can be tried under another convention."""
        given, named = self._given
        return dict(zip(parameters(type(self)), given, strict=False)) | named

    def working(self) -> list[Block]:
        raise NotImplementedError

    def marks(self) -> Sequence[Mark]:
        return ()

    @property
    def coverage(self) -> float:
        """The share of the points that are in a cluster, and so were measured."""
        return self.covered / self.total

    def summary(self) -> str:
        return f"{self.title} = {show(self.value)}. {self.reading}".strip()

    def explain(self, name: Any = None) -> Working:
        """The worked solution, or one point's part in it."""
        if name is None:
            return Working(Heading(self.title), *self._noise(), *self.working(), self.summary())
        if not hasattr(self, "data"):
            raise InputError(f"{self.title} is worked from counts. Call explain() alone.")
        return Working(*self.about(self.data.row(name)).blocks())

    def loops(self) -> Sequence[Loop]:
        return [once(lambda: Step(1, self.summary(), self.working(), self.marks()))]

    def blocks(self) -> Sequence[Block]:
        return [self.summary(), *self._noise()]

    def __float__(self) -> float:
        return self.value

    def _noise(self) -> list[Block]:
        share = f"{self.covered:,} of {self.total:,} points ({self.coverage:.0%})"
        return [Remark(f"Noise is left out, so this covers {share}.")] * (self.covered < self.total)


class Internal(Measure):
    """A measure of the data and its labels. Its arrays hold the clustered points alone."""

    least_clusters = 2

    def __init__(self, data: Any, labels: Any = None) -> None:
        self.prepare(data, labels)
        self.value = float(self.measure())

    def prepare(self, data: Any, labels: Any) -> None:
        if labels is None and not isinstance(data, Run):
            raise InputError(f"{self.title} needs the data and its labels, or a run.")
        self.source = data if labels is None else labels
        self.data = data.data if isinstance(data, Run) else load(data)
        self.all_labels, self.clusters = coded(self.source, "labels", len(self.data))
        self.rows = np.flatnonzero(self.all_labels >= 0)
        self.labels, self.k = self.all_labels[self.rows], len(self.clusters)
        self.sizes = np.bincount(self.labels)
        self.covered, self.total = len(self.rows), len(self.data)
        if self.k < self.least_clusters:
            raise InputError(
                f"{self.title} is undefined for one cluster: there is no other to compare it with."
            )

    def measure(self) -> float:
        raise NotImplementedError

    def undefined(self, why: str) -> InputError:
        return InputError(f"{self.title} is undefined here: {why}, so it would divide by zero.")


def coded(
    given: Any, what: str, count: int | None = None, noise: bool = True
) -> tuple[Array, list[str]]:
    """Labels or classes as 0, 1, ..., with noise as -1, and the name of each."""
    if isinstance(given, Run):
        if not hasattr(type(given), "labels") and not hasattr(given, "labels"):
            raise InputError(f"{given.title} makes no clusters, so it has no labels to measure.")
        given = given.labels  # type: ignore[attr-defined]
    if not isinstance(given, Iterable) or isinstance(given, str):
        raise InputError(
            f"The {what} must be a run, or a list with one for each point, not {quoted(given)}."
        )
    values = np.asarray(
        given if hasattr(given, "shape") else list(given),
        dtype=None if hasattr(given, "dtype") else object,
    )
    if values.ndim != 1 or not len(values) or len(values) != (count or len(values)):
        raise InputError(
            f"The {what} have the wrong length: their shape is {values.shape}, for "
            f"{counted(count, 'point') if count else 'the points'}. Give one for each point."
        )
    if np.ma.is_masked(given) or values.dtype.kind not in "iub":
        for row, value in enumerate(given if np.ma.is_masked(given) else values):
            if value is None or str(value).strip() in ("", "nan", "<NA>", "--"):
                raise InputError(f"Point {row + 1} is missing from the {what}. Give it one.")
        numeric = not any(isinstance(value, str) for value in values)
        values = values.astype(float if numeric else str)
    distinct, codes = np.unique(values, return_inverse=True)
    names = [str(name) if isinstance(name, str) else show(float(name)) for name in distinct]
    if noise and "-1" in names:
        at = names.index("-1")
        codes = np.where(codes == at, -1, codes - (codes > at))
        del names[at]
    if not names:
        raise InputError("Every point is noise (-1), so there is no cluster to measure.")
    return codes, names


def progress(items: Sequence[Any], what: str) -> Iterable[Any]:
    """A progress bar, which appears only if the work turns out to be long."""
    from tqdm.auto import tqdm

    return tqdm(items, what, leave=False, delay=3)
