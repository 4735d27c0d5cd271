"""What a right answer becomes when its intermediate values are rounded by hand."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np

from .. import measures as m
from ..clustering.hierarchy import Hierarchy
from ..clustering.kmeans import KMeans
from ..clustering.kmedoids import KMedoids
from ..core.arrays import ALL, Array
from ..core.checks import InputError
from ..core.distance_tables import from_distances
from ..measures.pairwise import Pairwise
from ..measures.prototypes import Prototype
from ..outliers.ldof import LDOF
from ..outliers.neighbourly import NeighbourScoring
from ..outliers.threshold import Threshold
from .typed import Typed
from .variants import SMALL, altered, changed, varied

Rounder = Callable[[Any], Any]
# by_hand() tries every place where one can round in these, or there is no such place.
COVERED = (NeighbourScoring, Threshold, m.Rand, m.Precision, m.Recall)


def is_nearly(run: Any, count: int, typed: Typed, right: float) -> bool:
    """Whether one of `count` numbers is as close as its rounding can be expected to leave it."""
    if typed.fits(right) or (count > 1 and typed.decimals and typed.rounds_from(right)):
        return True
    return typed.is_cut_from(right) if isinstance(run, COVERED) else typed.is_beside(right)


def by_hand(run: Any) -> Iterator[Any]:
    """The run, as it comes out for each choice of what to round, and to how many decimals."""
    if isinstance(run, Threshold):
        yield from (Threshold(scores, run.top) for scores in by_hand(run.run))
    elif 0 < len(getattr(run, "data", ())) <= SMALL:
        for decimals, half in product((2, 3, 4), (1e-7, -1e-7)):
            with np.errstate(all="ignore"):
                rounded = list(_rounded(run, _rounder(decimals, half)))
            yield from (r for r in rounded if r and not np.isinf(getattr(r, "scores", 0)).any())


@cache
def _rounder(decimals: int, half: float) -> Rounder:
    """People round a half up, and programs may round it down."""
    return lambda values: np.rint(values * 10**decimals + half) / 10**decimals


def _rounded(run: Any, rounder: Rounder) -> Iterator[Any]:
    choices: Any = partial(product, (np.positive, rounder))
    if isinstance(run, LDOF):
        for each in run, _from_rounded_distances(run, rounder):
            if each and np.array_equal(each.near.sizes, run.near.sizes):  # it made no new ties
                for outer, inner in choices(repeat=2):
                    ratio = outer(each.outer) / inner(each.inner)
                    yield changed(run, scores=ratio[each.space.place])
    elif isinstance(run, NeighbourScoring):
        for stages in choices(repeat=4 if hasattr(run, "densities") else 1):
            yield varied(run, _in_stages(*stages))
    elif isinstance(run, Hierarchy | KMedoids | Pairwise):
        yield _from_rounded_distances(run, rounder)
    elif isinstance(run, KMeans) and run.kind == "mean":
        for centre, length, square in choices(repeat=3):
            errors = run.errors(run.labels, centre(run.centres))
            yield changed(run, cost=square(length(errors**0.5) ** 2).sum())
    elif isinstance(run, Prototype) and hasattr(run, "centres"):
        for centre, square in choices(repeat=2):
            twin = changed(run, centres=centre(run.centres), middle=centre(run.middle))
            vars(twin).pop("errors", None)
            vars(twin)["errors"] = square(twin.errors)
            if isinstance(run, m.CalinskiHarabasz):
                between, within = twin.spreads()
                yield changed(run, value=rounder(between) / rounder(within))
            yield _remeasured(twin)


def _remeasured(measure: Any) -> Any:
    fields = ("data", "source", "rows", "labels", "k", "sizes", "covered", "centres", "middle")
    twin = object.__new__(type(measure))
    vars(twin).update({name: getattr(measure, name) for name in (*fields, "errors")})
    with suppress(InputError):  # rounding has left it nothing to divide by
        return changed(measure, value=twin.measure())


def _from_rounded_distances(run: Any, rounder: Rounder) -> Any:
    data = from_distances(rounder(run.space.between(ALL)), run.data.names)
    labels = {"labels": run.source} if isinstance(run, Pairwise) else {}
    return varied(run, data=data, metric="euclidean", **labels)


@cache
def _in_stages(
    distance: Rounder,
    mean: Rounder = np.positive,
    density: Rounder = np.positive,
    around: Rounder = np.positive,
) -> type:
    class Rounding:
        def neighbourhoods(self) -> Any:
            near = super().neighbourhoods()  # type: ignore[misc]
            return altered(near, distances=distance(near.distances), radii=distance(near.radii))

        def relative(self: Any, exact: Array) -> Any:
            own = density(1 / mean(1 / exact))
            return around(self.near.mean(own[self.near.others])) / own

    return Rounding
