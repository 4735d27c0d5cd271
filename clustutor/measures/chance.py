"""Measures that compare the data with random points in the same box."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from ..core import ties
from ..core.arrays import Array
from ..core.checks import InputError, seeded, whole
from ..core.dataset import Dataset
from ..core.formula import formula, joined, show
from ..core.loading import load
from ..core.marks import Bars, Centres, Chart, Curve, Mark, Points
from ..core.run import Run
from ..core.working import Block, Remark
from .measure import Measure, progress
from .pairwise import Silhouette

PROBES = 1  # their own stream, or they would land on data that was made from the same seed


class HopkinsRatio(Measure):
    """The Hopkins statistic from distances that are given: w from points, and u from probes."""

    title, higher_is_better = "Hopkins statistic", False

    def __init__(self, w: Any, u: Any) -> None:
        self.w, self.u = (load(each).numbers().ravel() for each in (w, u))
        if (
            len(self.w) != len(self.u)
            or min(self.w.min(), self.u.min()) < 0
            or not (self.w + self.u).any()
        ):
            raise InputError("w and u must be equally many distances, and not all 0.")
        self.covered = self.total = len(self.w)
        self.value = float(self.w.sum() / (self.w.sum() + self.u.sum()))

    def summary(self) -> str:
        verdict = (
            "clustered" if self.value < 0.4 else "evenly spaced" if self.value > 0.6 else "random"
        )
        return (
            f"{super().summary()} The data looks {verdict}: near 0 is clustered, and 0.5 is random."
        )

    def working(self) -> list[Block]:
        w, u = self.w.sum(), self.u.sum()
        return [
            f"w runs from each of {len(self.w):,} sampled points to its nearest other point, and u "
            "from as many random probes to their nearest point.",
            formula("Σ w = # = #", joined("+", self.w, 6), w),
            formula("Σ u = # = #", joined("+", self.u, 6), u),
            formula(r"H = \frac{Σ w}{Σ w + Σ u} = \frac{#}{# + #} = #", w, w, u, self.value),
            Remark(
                f"Many tools report 1 - H, here {show(1 - self.value)}, so that high is clustered."
            ),
        ]


class Hopkins(HopkinsRatio):
    """Are there any clusters? Near 0 says yes, and 0.5 says that the data might be random."""

    def __init__(self, data: Any, samples: int | None = None, seed: int = 0) -> None:
        self.data = load(data)
        points, random = self.data.numbers(), seeded(seed, PROBES)
        if not np.ptp(points, axis=0).any():
            raise InputError(f"{self.title} is undefined when all the points are at one place.")
        count = len(points)
        samples = whole(
            "samples", min(count, max(30, count // 10)) if samples is None else samples, 1, count
        )
        self.sampled = random.choice(count, samples, replace=False)
        self.probes = _uniform(points, samples, random)
        tree = KDTree(points)
        super().__init__(tree.query(points[self.sampled], 2)[0][:, 1], tree.query(self.probes)[0])

    def marks(self) -> Sequence[Mark]:
        probes = Centres(self.probes, "diamond", "random probe", np.ones(len(self.probes), int))
        return [
            Points(range(len(self.data)), "faint"),
            Points(self.sampled, "dot", "sampled point"),
            probes,
        ]


class Significance(Measure):
    """The chance that the same method does as well on random points. `value` is that p-value."""

    title, higher_is_better = "p-value", False

    def __init__(
        self,
        run: Run,
        measure: Callable[..., Measure] = Silhouette,
        trials: int = 99,
        seed: int = 0,
    ) -> None:
        if not isinstance(run, Run):
            raise InputError("significance() repeats a method on random data, so it needs a run.")
        if not callable(measure):
            raise InputError("Give the measure itself, such as measures.silhouette, not its name.")
        self.data, self.observed = run.data, measure(run.data, run)
        self.covered, self.total = self.observed.covered, self.observed.total
        points, random, values = run.data.numbers(), seeded(seed, PROBES), []
        for _ in progress(range(whole("trials", trials, 1, 100_000)), "Random data sets"):
            again = run.rerun(data=Dataset(_uniform(points, len(points), random), run.data.columns))
            try:
                values.append(measure(again.data, again).value)
            except InputError:  # one cluster, or all noise: no rival to the real result
                continue
        self.simulated, self.trials = np.array(values), trials
        lead = (self.simulated - self.observed.value) * (
            1 if self.observed.higher_is_better else -1
        )
        self.as_good = int((lead >= -ties.slack(self.observed.value)).sum())
        self.value = (self.as_good + 1) / (trials + 1)

    def summary(self) -> str:
        return (
            f"{super().summary()} Of {self.trials:,} random data sets, {self.as_good:,} did "
            "as well as "
            f"this one's {self.observed.title} of {show(self.observed.value)}."
        )

    def working(self) -> list[Block]:
        undefined = self.trials - len(self.simulated)
        return [
            "The method is run again on as many points, spread uniformly over the same box. "
            "The real "
            "data counts as one more trial, so p is never 0.",
            *[Remark(f"The measure was undefined on {undefined:,} of them; those count as worse.")]
            * (undefined > 0),
            formula(
                r"p = \frac{as good + 1}{trials + 1} = \frac{# + 1}{# + 1} = #",
                self.as_good,
                self.trials,
                self.value,
            ),
        ]

    def marks(self) -> Sequence[Mark]:
        real = self.observed.value
        counts, edges = np.histogram(
            self.simulated, np.histogram_bin_edges([*self.simulated, real], "rice")
        )
        top = max(counts.max(), 5)
        marks: list[Any] = [
            Bars(counts, np.full(len(counts), -1), edges),
            Curve([real, real], [0, top], "accent", legend="the real data"),
        ]
        return [
            Chart(self.observed.title, "random data sets", (edges[0], edges[-1]), (0, top), marks)
        ]


def _uniform(points: Array, count: int, random: np.random.RandomState) -> Array:
    return random.uniform(points.min(axis=0), points.max(axis=0), (count, points.shape[1]))
