"""The ways of measuring distance.

Most are a Minkowski length of order p between the points as `embed` places them, or a rising
function of that length. So one k-d tree can search under any of those.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from .arrays import Floats, divide
from .checks import InputError, between, one_of, quoted
from .formula import Formula, formula, joined, show
from .threads import in_parts
from .ties import Values

EARTH = 6371.0088  # km, the mean radius


class UnmeasurableError(InputError):
    """A point that a metric cannot place. The message has {} where its name goes."""

    def __init__(self, message: str, row: int) -> None:
        super().__init__(message.format(f"point {row + 1}"))
        self.message, self.row = message, row


@dataclass(frozen=True)
class Metric:
    """A Minkowski length. The subclasses are the other kinds of distance."""

    name: str
    p: float = 2

    searchable = True  # by a k-d tree
    drawable = True  # all that lies within a radius is a simple shape in the picture

    def __str__(self) -> str:
        return self.name

    def embed(self, points: Floats) -> Floats:
        return points

    def distance(self, length: Values) -> Values:
        return length

    def length(self, distance: Values) -> Values:
        return distance

    def between(self, these: Floats, those: Floats, out: Floats | None = None) -> Floats:
        """The matrix of distances between points that are embedded already."""
        named = {1.0: "cityblock", 2.0: "euclidean", np.inf: "chebyshev"}
        if self.p in named:
            return self.distance(cdist(these, those, named[self.p], out=out))
        return cdist(these, those, "minkowski", p=self.p, out=out)

    def table(self, points: Floats, centres: Floats) -> Floats:
        """As between(), laid out so that a row's minimum is quick when there are few centres."""
        if len(points) < 20_000:
            return self.between(centres, points).T
        table = np.empty((len(centres), len(points)))

        def fill(part: slice) -> None:
            table[part] = self.between(centres[part], points, out=table[part])

        in_parts(fill, len(centres), len(points))
        return table.T

    def worked(self, x: Floats, y: Floats) -> Formula:
        """The distance from x to y, with their coordinates in the formula."""
        if self.p == 2:
            return formula(r"\sqrt{#}", _terms("(# − #)^2", x, y))
        if self.p == 1:
            return _terms("|# − #|", x, y)
        if self.p == np.inf:
            return formula("max(#)", _terms("|# − #|", x, y, ","))
        powers = _terms(f"{{|# − #|}}^{{{show(self.p)}}}", x, y)
        return formula("{(#)}^{1 / #}", powers, self.p)


class SquaredEuclidean(Metric):
    def distance(self, length: Values) -> Values:
        return length**2

    def length(self, distance: Values) -> Values:
        return distance**0.5

    def between(self, these: Floats, those: Floats, out: Floats | None = None) -> Floats:
        return cdist(these, those, "sqeuclidean", out=out)

    def worked(self, x: Floats, y: Floats) -> Formula:
        return _terms("(# − #)^2", x, y)


class Cosine(Metric):
    """1 - cos is half the squared distance between the points scaled to length 1."""

    drawable = False

    def embed(self, points: Floats) -> Floats:
        lengths = np.linalg.norm(points, axis=1, keepdims=True)
        if not lengths.all():
            raise UnmeasurableError(
                "Cosine distance is undefined for {}, which is all zeros and so has no "
                "direction. Remove it, or choose another metric.",
                int(lengths.argmin()),
            )
        return points / lengths

    def distance(self, length: Values) -> Values:
        return length**2 / 2

    def length(self, distance: Values) -> Values:
        return (2 * distance) ** 0.5

    def between(self, these: Floats, those: Floats, out: Floats | None = None) -> Floats:
        return cdist(these, those, "sqeuclidean") / 2

    def worked(self, x: Floats, y: Floats) -> Formula:
        return formula(r"1 − \frac{#}{# × #}", _terms("# × #", x, y), *np.sqrt([x @ x, y @ y]))


class Correlation(Cosine):
    """1 - r is the cosine distance once each point has its own mean taken off."""

    def embed(self, points: Floats) -> Floats:
        varies = np.ptp(points, axis=1) > 1e-12 * np.abs(points).max(axis=1)
        if not varies.all():
            raise UnmeasurableError(
                "Correlation is undefined for {}, whose values are all the same. Remove it, or "
                "choose another metric.",
                int(varies.argmin()),
            )
        return super().embed(points - points.mean(axis=1, keepdims=True))

    def worked(self, x: Floats, y: Floats) -> Formula:
        return super().worked(x - x.mean(), y - y.mean())


class Haversine(Metric):
    """Kilometres over the Earth, which rise with the straight chord through it."""

    drawable = False

    def embed(self, points: Floats) -> Floats:
        if points.shape[1] != 2:
            raise InputError("Haversine distance needs two columns: latitude, then longitude.")
        outside = (np.abs(points) > (90, 360)).any(axis=1)
        if outside.any():
            raise UnmeasurableError(
                "{} is not on the globe. Haversine distance needs the latitude first, from -90 to "
                "90 degrees, and then the longitude.",
                int(outside.argmax()),
            )
        north, east = np.radians(points).T
        ring = np.cos(north)
        return np.column_stack([ring * np.cos(east), ring * np.sin(east), np.sin(north)])

    def distance(self, length: Values) -> Values:
        return 2 * EARTH * np.arcsin(np.minimum(length / 2, 1))

    def length(self, distance: Values) -> Values:
        return 2 * np.sin(np.minimum(distance / (2 * EARTH), np.pi / 2))

    def worked(self, x: Floats, y: Floats) -> Formula:
        kilometres = self.between(self.embed(x[None]), self.embed(y[None]))[0, 0]
        return formula("radius × angle = # × #", EARTH, kilometres / EARTH)


class Hamming(Metric):
    """The number of columns in which two points differ."""

    searchable = drawable = False

    def between(self, these: Floats, those: Floats, out: Floats | None = None) -> Floats:
        return np.rint(cdist(these, those, "hamming") * these.shape[1])

    def worked(self, x: Floats, y: Floats) -> Formula:
        return joined("+", (x != y).astype(int), most=16)


class Jaccard(Metric):
    """1 - the items in both over the items in either. Two empty sets are at 0."""

    searchable = drawable = False

    def embed(self, points: Floats) -> Floats:
        binary = np.isin(points, (0, 1)).all(axis=1)
        if not binary.all():
            raise UnmeasurableError(
                "Jaccard distance needs sets, categories, or columns of 0 and 1, and {} holds "
                "another number.",
                int(binary.argmin()),
            )
        return points

    def between(self, these: Floats, those: Floats, out: Floats | None = None) -> Floats:
        both = these @ those.T
        either = these.sum(axis=1)[:, None] + those.sum(axis=1) - both
        return divide(either - both, either, 0)

    def worked(self, x: Floats, y: Floats) -> Formula:
        both, either = np.minimum(x, y).sum(), np.maximum(x, y).sum()
        return formula(r"1 − \frac{#}{#}", both, either) if either else formula("0")


@dataclass(frozen=True)
class OwnFunction(Metric):
    """A user's function of two rows."""

    function: Callable[[Floats, Floats], float] = math.dist

    searchable = drawable = False

    def between(self, these: Floats, those: Floats, out: Floats | None = None) -> Floats:
        return np.array([[self._measure(x, y) for y in those] for x in these], dtype=float)

    def _measure(self, x: Floats, y: Floats) -> float:
        result = self.function(x, y)
        if np.ndim(result) or not isinstance(result, int | float | np.number | np.bool_):
            raise InputError(f"The metric must return one number, but it gave {quoted(result)}.")
        if not -1e-12 <= result < np.inf:
            raise InputError(f"A distance is finite and 0 or more, but the metric gave {result}.")
        return max(float(result), 0)

    def worked(self, x: Floats, y: Floats) -> Formula:
        return formula("#((#), (#))", self.name, joined(",", x, 4), joined(",", y, 4))


METRICS = {
    metric.name: metric
    for metric in (
        Metric("euclidean"),
        Metric("manhattan", p=1),
        Metric("chebyshev", p=np.inf),
        SquaredEuclidean("sqeuclidean"),
        Cosine("cosine"),
        Correlation("correlation"),
        Haversine("haversine"),
        Hamming("hamming"),
        Jaccard("jaccard"),
    )
}
EUCLIDEAN, SQUARED = METRICS["euclidean"], METRICS["sqeuclidean"]
MetricLike = str | Metric | Callable[[Floats, Floats], float]


def minkowski(p: float) -> Metric:
    """The Minkowski distance of order p, for metric=. 1 is Manhattan, and 2 is Euclidean.

    >>> import clustutor as ct
    >>> ct.agglomerative([(0, 0), (3, 4)], metric=ct.minkowski(3)).heights.round(4)
    array([4.4979])
    """
    named = {1: "manhattan", 2: "euclidean", np.inf: "chebyshev"}
    p = p if p == np.inf else between("p", p, 1, 20)
    return METRICS[named[p]] if p in named else Metric(f"minkowski({show(p)})", p)


def metric_of(given: MetricLike) -> Metric:
    if isinstance(given, Metric):
        return given
    if callable(given):
        return OwnFunction(getattr(given, "__name__", "function"), function=given)
    if str(given).lower() == "minkowski":
        raise InputError("Minkowski distance needs its order, as in metric=ct.minkowski(3).")
    return METRICS[one_of("metric", given, METRICS)]


def _terms(template: str, x: Floats, y: Floats, sign: str = "+") -> Formula:
    terms = [formula(template, *pair) for pair in zip(x[:3], y[:3], strict=True)]
    if len(x) > 3:
        terms[1:] = formula("…"), formula(template, x[-1], y[-1])
    return joined(sign, terms)
