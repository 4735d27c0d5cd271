"""Distances between the points of a data set, and the search for near ones.

Points that coincide share one *place*. Searches run over places, so that a pile of 20,000 copies
costs no more than one point.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from . import ties
from .arrays import ALL, Array, Rows, numbered
from .checks import InputError
from .metrics import METRICS, Metric
from .sieve import sieve

THREADS = min(os.cpu_count() or 1, 4)
MAX_PAIRS = 30_000_000  # points times neighbours, at 16 bytes each


class Space:
    metric: Metric
    blur: Array  # of each point, for the tie rule

    def __init__(self) -> None:
        self._table = np.empty((0, 0)), np.empty((0, 0), dtype=np.intp)

    def between(self, rows: Rows, others: Rows = ALL) -> Array:
        """The matrix of distances from some points to others."""
        raise NotImplementedError

    def reach(self, distance: Any, rows: Any) -> Any:
        """The largest distance from each of these points that ties with the given one."""
        length = self.metric.length(distance)
        return self.metric.distance(length + ties.slack(length, self.blur[rows]))

    def around(self, row: int) -> Array:
        """The distance from one point to every point."""
        return np.where(self.place == self.place[row], 0, self.between([row])[0])

    def in_blocks(self, work: Callable[[slice, Array], Any], rows: Array) -> list[Any]:
        """work(part, distances from rows[part] to rows) for each part of the rows."""
        space = self.among(rows)
        return in_parts(lambda part: work(part, space.between(part)), len(rows))

    def within_each(self, groups: Array) -> Array:
        """For each row of groups, the matrix of distances between its points."""
        raise NotImplementedError

    def among(self, rows: Array) -> "Space":
        """The space of some of the points."""
        raise NotImplementedError

    def count_within(self, rows: Array, radius: float) -> Array:
        return (self.between(rows) <= self.reach(radius, rows)[:, None]).sum(axis=1)

    @cached_property
    def _places(self) -> tuple[Array, Array]:
        keys = self._place_keys()
        return (np.arange(len(self.blur)),) * 2 if keys is None else numbered(keys)

    @property
    def place(self) -> Array:
        """The place of each point."""
        return self._places[0]

    @property
    def first(self) -> Array:
        """The first point at each place."""
        return self._places[1]

    @cached_property
    def copies(self) -> Array:
        """How many points are at each place."""
        return np.bincount(self.place)

    def nearest(self, width: int) -> tuple[Array, Array]:
        """From each place, the distances to its nearest places, and those places. Itself is first.

        The table is kept, column by column, so that a narrower one is no copy. Someone who asks
        for a wider one is moving a slider, so it then grows by more than was asked.
        """
        count = len(self.first)
        width, kept = min(width, count), self._table[0].shape[1]
        if width > kept:
            ahead = min(max(2 * kept, 24), count, MAX_PAIRS // 4 // count) if kept else 0
            distances, others = self.search(None, max(width, ahead))
            self._table = np.asfortranarray(distances), np.asfortranarray(others)
        return self._table[0][:, :width], self._table[1][:, :width]

    def room_for_ties(self, width: int) -> int:
        """A width for nearest() that spares most places a second search, where that comes cheap."""
        count, kept = len(self.first), self._table[0].shape[1]
        wanted = 2 * width if self._ties_likely() else min(kept, 2 * width)
        return min(max(width, min(wanted, MAX_PAIRS // 4 // count)), count)

    def search(self, places: Array | None, width: int) -> tuple[Array, Array]:
        """As nearest(), for some places only, and not kept."""
        pairs = width * len(self.first if places is None else places)
        if pairs > MAX_PAIRS:
            raise InputError(
                f"The neighbourhoods, ties included, would hold {pairs:,} pairs of points, and "
                f"the limit is {MAX_PAIRS:,}. Ask for fewer neighbours, or try a sample."
            )
        return self._search(places, width)

    def finder(self, rows: Array, radius: float) -> Callable[[Array, Array], tuple[Array, Array]]:
        """A search among these points. Given some of them and a mask of the points still wanted,
        it returns the wanted ones that lie within the radius of any given one, and of which."""

        def find(given: Array, wanted: Array) -> tuple[Array, Array]:
            others = rows[wanted[rows]]
            near = self.between(others, given) <= self.reach(radius, others)[:, None]
            found = near.any(axis=1)
            return others[found], given[near.argmax(axis=1)[found]]

        return find

    def _ties_likely(self) -> bool:
        return False

    def _place_keys(self) -> Array | None:
        """A key that points share when they coincide; None if no two do."""
        raise NotImplementedError

    def _search(self, places: Array | None, width: int) -> tuple[Array, Array]:
        raise NotImplementedError


class CoordinateSpace(Space):
    def __init__(self, points: Array, metric: Metric, name: Callable[[Any], str]) -> None:
        super().__init__()
        if metric.by_angle:
            lengths = np.linalg.norm(points, axis=1, keepdims=True)
            if not lengths.all():
                raise InputError(
                    f"Cosine distance is undefined for {name(int(lengths.argmin()))}, which is all "
                    "zeros and so has no direction. Remove it, or choose another metric."
                )
            points = points / lengths
        self.points, self.metric = points, metric
        self._blurs = ties.blur(points)
        self.blur = self._blurs @ np.ones(points.shape[1])

    def between(self, rows: Rows, others: Rows = ALL) -> Array:
        return self.metric.between(self.points[rows], self.points[others])

    def within_each(self, groups: Array) -> Array:
        p, total = self.metric.p, np.zeros((*groups.shape, groups.shape[1]))
        for column in self.points.T:
            values = column[groups]
            gaps = values[:, :, None] - values[:, None, :]
            gaps = np.square(gaps, out=gaps) if p == 2 else np.abs(gaps, out=gaps)
            (np.maximum if p > 2 else np.add)(total, gaps, out=total)
        return self.metric.distance(np.sqrt(total, out=total) if p == 2 else total)

    def among(self, rows: Array) -> Space:
        return CoordinateSpace(self.points[rows], self.metric, str)

    def count_within(self, rows: Array, radius: float) -> Array:
        if len(rows) <= 32:
            return super().count_within(rows, radius)
        places, back = np.unique(self.place[rows], return_inverse=True)
        rows = self.first[places]
        reach = self.metric.length(self.reach(radius, rows))
        counts = _tree(self.points).query_ball_point(
            self.points[rows], reach, self.metric.p, return_length=True, workers=_workers(rows)
        )
        return counts[back]

    def finder(self, rows: Array, radius: float) -> Callable[[Array, Array], tuple[Array, Array]]:
        rows = self._left_to_right[np.isin(self._left_to_right, rows, kind="table")]
        along = self.points[rows, 0]
        reach = self.metric.length(self.reach(radius, ALL))
        margin = reach.max() * (1 + 1e-9)

        def find(given: Array, wanted: Array) -> tuple[Array, Array]:
            # Only what lies in the box around the given points is worth a search.
            points = self.points[given]
            low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
            others = rows[along.searchsorted(low[0]) : along.searchsorted(high[0], "right")]
            others = others[wanted[others]]
            boxed = self.points[others]
            others = others[((boxed >= low) & (boxed <= high)).all(axis=1)]
            if not len(others):
                return others, others
            lengths, at = _tree(points).query(
                self.points[others], 1, 0, self.metric.p, margin, _workers(others)
            )
            found = lengths <= reach[others]
            return others[found], given[at[found]]

        return find

    @cached_property
    def _left_to_right(self) -> Array:
        return np.argsort(self.points[:, 0])

    @cached_property
    def _tree(self) -> KDTree:
        return _tree(self.points[self.first])

    def _place_keys(self) -> Array | None:
        # Points whose shadows on a slanting line are apart cannot coincide.
        columns = self.points.shape[1]
        shadows = np.sort(np.einsum("ij,j->i", self.points, np.cos(np.arange(columns))))
        error = 4 * columns**2 * np.spacing(np.abs(self.points).max())
        if (np.diff(shadows) > self.blur.max() + error).all():
            return None
        keys = np.zeros(len(self.points), dtype=np.intp)
        for column, blurred in zip(self.points.T, self._blurs.T, strict=True):
            keys = keys * len(keys) + ties.levels(column, blurred)
            distinct, keys = np.unique(keys, return_inverse=True)
            if len(distinct) == len(keys):
                return None
        return keys

    def _sieved(self) -> bool:
        count, columns = len(self.first), self.points.shape[1]
        return self.metric.p == 2 and columns >= 5 and count <= 300 * 2 ** min(columns - 2, 20)

    def _ties_likely(self) -> bool:
        return self._sieved() and not self.blur.any()  # whole numbers, where width costs little

    def _search(self, places: Array | None, width: int) -> tuple[Array, Array]:
        count = len(self.first)
        if self._sieved():
            rows, search = (
                np.arange(count) if places is None else places,
                sieve(self.points[self.first], width),
            )
            parts = in_parts(lambda part: search(rows[part]), len(rows), count // 6 + 1) or [
                np.empty((2, 0, width), int)
            ]
            lengths, found = map(np.concatenate, zip(*parts, strict=True))
            return self.metric.distance(lengths), found
        tree = self._tree
        asked = tree.indices if places is None else places  # in tree order, the cache stays warm
        lengths, found = tree.query(
            tree.data[asked], range(1, width + 1), p=self.metric.p, workers=_workers(asked)
        )
        if places is None:
            back = np.empty_like(asked)
            back[asked] = np.arange(len(asked))
            lengths, found = lengths.take(back, axis=0), found.take(back, axis=0)
        return self.metric.distance(lengths), found


class MatrixSpace(Space):
    def __init__(self, matrix: Array, name: Callable[[Any], str]) -> None:
        super().__init__()
        self.matrix, self.name = matrix, name
        self.metric, self.blur = METRICS["euclidean"], np.zeros(len(matrix))

    def between(self, rows: Rows, others: Rows = ALL) -> Array:
        every = np.arange(len(self.matrix))
        return self.matrix[np.ix_(every[rows], every[others])]

    def within_each(self, groups: Array) -> Array:
        return self.matrix[groups[:, :, None], groups[:, None, :]]

    def among(self, rows: Array) -> Space:
        return MatrixSpace(self.between(rows, rows), lambda row: self.name(rows[row]))

    def _place_keys(self) -> Array | None:
        twin = (self.matrix == 0).argmax(axis=1)
        for row in np.flatnonzero(twin != np.arange(len(twin))):
            differs = np.abs(self.matrix[row] - self.matrix[twin[row]])
            if (differs > ties.slack(self.matrix[row])).any():
                raise InputError(
                    f"{self.name(twin[row])} and {self.name(row)} are at distance 0, yet their "
                    f"distances to {self.name(differs.argmax())} differ. Give more decimals."
                )
        return twin

    def _search(self, places: Array | None, width: int) -> tuple[Array, Array]:
        distances = self.between(self.first[ALL if places is None else places], self.first)
        found = np.argsort(distances, axis=1, kind="stable")[:, :width].copy()
        return np.take_along_axis(distances, found, axis=1), found


def in_parts(work: Callable[[slice], Any], count: int, width: int = 0) -> list[Any]:
    """Go through the rows of a matrix in parts that fit the cache, on a few threads."""
    step = max(1, 150_000 // (width or count))
    parts = [slice(start, start + step) for start in range(0, count, step)]
    if len(parts) < 4:
        return list(map(work, parts))
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(work, parts))


def _tree(points: Array) -> KDTree:
    return KDTree(points, leafsize=16, balanced_tree=False)


def _workers(queries: Array) -> int:
    return THREADS if len(queries) > 2000 else 1
