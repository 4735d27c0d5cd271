"""The ways of measuring distance.

Each is a Minkowski length of order p, or a rising function of one. So a k-d tree can search under
any of them: distance = factor * length ** power.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from .arrays import Array
from .formula import Formula, formula, joined


@dataclass(frozen=True)
class Metric:
    label: str
    p: float
    power: int = 1
    factor: float = 1.0
    by_angle: bool = False  # measured between the points scaled to length 1

    def distance(self, length: Any) -> Any:
        return length if self.power == 1 else self.factor * length**self.power

    def length(self, distance: Any) -> Any:
        return distance if self.power == 1 else (distance / self.factor) ** (1 / self.power)

    def between(self, these: Array, those: Array) -> Array:
        """The matrix of distances. For an angle, the points must have length 1 already."""
        if self.power == 2:
            squares = cdist(these, those, "sqeuclidean")
            return squares if self.factor == 1 else np.multiply(squares, self.factor, out=squares)
        return cdist(these, those, {1.0: "cityblock", 2.0: "euclidean"}.get(self.p, "chebyshev"))

    def worked(self, x: Array, y: Array) -> Formula:
        """The distance from x to y, with their coordinates in the formula."""
        pairs = list(zip(x, y, strict=True))
        if self.by_angle:
            dot = joined("+", [formula("# × #", *pair) for pair in pairs], most=3)
            return formula(r"1 − \frac{#}{# × #}", dot, (x @ x) ** 0.5, (y @ y) ** 0.5)
        term = "(# − #)^2" if self.p == 2 else "|# − #|"
        terms = [formula(term, *pair) for pair in pairs]
        if self.p > 2:
            return formula("max(#)", joined(",", terms, most=3))
        total = joined("+", terms, most=3)
        return formula(r"\sqrt{#}", total) if (self.p, self.power) == (2, 1) else total


METRICS = {
    "euclidean": Metric("Euclidean", p=2),
    "manhattan": Metric("Manhattan", p=1),
    "chebyshev": Metric("Chebyshev", p=float("inf")),
    "sqeuclidean": Metric("squared Euclidean", p=2, power=2),
    "cosine": Metric("cosine", p=2, power=2, factor=0.5, by_angle=True),
}
