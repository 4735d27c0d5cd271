"""LOF, Breunig's local outlier factor: relative density, with distances smoothed from below."""

from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.formula import formula, joined
from ..core.marks import Ball, Links, Mark, Names, focused
from ..core.working import Block, Table
from .density import DensityOutliers


class LOF(DensityOutliers):
    """As OF2, but no neighbour Y counts as nearer than its own k-distance. Ties are kept."""

    title = "Local outlier factor"
    symbol, density_symbol = "LOF", "lrd"
    pseudocode = (
        "repeat",
        "    take a point X that has no density yet",
        "    find its neighbourhood D(X, k)",
        "    lrd(X) = 1 / mean of max(d_k(Y), d(X, Y)) over D",
        "until every point has a density",
        "repeat",
        "    take a point X that has no score yet",
        "    LOF(X) = mean lrd of D(X, k) / lrd(X)",
        "until every point has a score",
        "sort the points by LOF, highest first",
    )

    def lengths(self) -> Array:
        return np.maximum(self.near.radii[self.near.others], self.near.distances)

    def _reaches(self, row: int) -> tuple[Array, Array, Array, Array]:
        rows, distances = self.near.counted(row)
        radii = self.near.radii[self.space.place[rows]]
        return rows, distances, radii, np.maximum(radii, distances)

    def groundwork(self, row: int) -> list[Block]:
        rows, distances, radii, reaches = self._reaches(row)
        if not len(rows):
            return super().groundwork(row)
        name = self.data.name(row)
        lines: dict[str, Any] = {
            f"d({name}, Y)": distances,
            "k-distance of Y": radii,
            "reach-dist": reaches,
        }
        larger = [
            (int(b > a), at + 1)
            for at, (a, b) in enumerate(zip(distances[:6], radii, strict=False))
        ]
        table = Table(
            ["Y", *self.data.named(rows[:6])], [[n, *v[:6]] for n, v in lines.items()], larger
        )
        template = r"lrd(#) = \frac{|D|}{Σ_{Y ∈ D} reach(#, Y)} = \frac{#}{#} = #"
        return [
            table,
            formula(template, name, name, len(rows), joined("+", reaches), self.densities[row]),
        ]

    def measured(self, row: int) -> list[Mark]:
        rows, distances, radii, reaches = (each[:20] for each in self._reaches(row))
        stretch = np.divide(reaches, distances, out=np.ones(len(rows)), where=distances > 0)
        rings = zip(rows[:4], radii, strict=False)
        return [
            *(
                Ball(other, radius, self.space.metric, "Y's k-distance", False)
                for other, radius in rings
            ),
            Links(rows, [row] * len(rows), "accent", "reach-dist", stretch),
            *focused(row),
            Names(rows[:8]),
        ]
