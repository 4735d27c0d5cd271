"""The working of the measures against chance."""

from collections.abc import Sequence

import numpy as np

from ...algorithms.measures.chance import hopkins, hopkins_ratio, significance
from ...core.arrays import NOISE, Floats
from ...core.formula import formula, joined, show
from ...core.marks import Bars, Centres, Chart, Curve, Mark, Points
from ...core.working import Block, Remark, remark_if
from .measure import Measure


class HopkinsRatio(Measure, explains=hopkins_ratio):
    higher_is_better = False

    def summary(self) -> str:
        looks = "random"
        if abs(self.value - 0.5) > 0.1:
            looks = "clustered" if self.value < 0.5 else "evenly spaced"
        reading = f"The data looks {looks}: near 0 is clustered, and 0.5 is random."
        return f"{super().summary()} {reading}"

    def working(self) -> list[Block]:
        w, u, sum_w, sum_u = map(self.noted, ("w", "u", "sum of w", "sum of u"))
        template = r"H = \frac{Σ w}{Σ w + Σ u} = \frac{#}{# + #} = #"
        turned = show(1 - self.value)
        return [
            f"w runs from each of {len(w):,} sampled points to its nearest other point, and u "
            "from as many random probes to their nearest point.",
            formula("Σ w = # = #", joined("+", w, 6), sum_w),
            formula("Σ u = # = #", joined("+", u, 6), sum_u),
            formula(template, sum_w, sum_w, sum_u, self.value),
            Remark(f"Many tools report 1 - H, here {turned}, so that high is clustered."),
        ]


class Hopkins(HopkinsRatio, explains=hopkins):
    def marks(self) -> Sequence[Mark]:
        probes = self.noted("probes")
        return [
            Points(range(len(self.data)), "faint"),
            Points(self.noted("sampled"), "dot", "sampled point"),
            Centres(probes, "diamond", "random probe", np.ones(len(probes), dtype=int)),
        ]


class Significance(Measure, explains=significance):
    higher_is_better = False
    trials: int
    simulated: Floats

    @property
    def observed(self) -> Measure:
        return self.noted("observed")

    @property
    def covered(self) -> tuple[int, int]:
        return self.observed.covered

    def summary(self) -> str:
        return (
            f"{super().summary()} Of {self.trials:,} random data sets, {self.noted('as good'):,} "
            f"did as well as this one's {self.observed.title} of {show(self.observed.value)}."
        )

    def working(self) -> list[Block]:
        undefined = self.trials - len(self.simulated)
        words = f"The measure was undefined on {undefined:,} of them; those count as worse."
        template = r"p = \frac{as good + 1}{trials + 1} = \frac{# + 1}{# + 1} = #"
        return [
            "The method is run again on as many points, spread uniformly over the same box. The "
            "real data counts as one more trial, so p is never 0.",
            *remark_if(undefined, words),
            formula(template, self.noted("as good"), self.trials, self.value),
        ]

    def marks(self) -> Sequence[Mark]:
        real = self.observed.value
        edges = np.histogram_bin_edges([*self.simulated, real], "rice")
        counts, _ = np.histogram(self.simulated, edges)
        top = max(counts.max(), 5)
        bars = Bars(counts, np.full(len(counts), NOISE), edges)
        line = Curve([real, real], [0, top], "accent", legend="the real data")
        labels = self.observed.title, "random data sets"
        return [Chart(*labels, (edges[0], edges[-1]), (0, top), [bars, line])]
