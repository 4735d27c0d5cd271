"""Finding near points: in a table of distances, or among coordinates by a k-d tree.

Points that coincide share one *place*. The search for the nearest runs over places, so that a pile
of 20,000 copies costs no more than one point.
"""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from . import ties
from .arrays import ALL, Flags, Floats, Ints, Rows, numbered
from .checks import InputError
from .metrics import EUCLIDEAN, Metric
from .sieve import Sieve
from .threads import THREADS, in_parts

MAX_PAIRS = 30_000_000  # points times neighbours, at 16 bytes each
FEW = 400  # points, among which measuring every pair is quicker than a search


class Pairs(NamedTuple):
    starts: Ints
    ends: Ints
    distances: Floats

    def only(self, kept: Flags) -> "Pairs":
        return self if kept.all() else self.at(np.flatnonzero(kept))

    def at(self, positions: Ints) -> "Pairs":
        starts, ends, distances = self
        return Pairs(starts.take(positions), ends.take(positions), distances.take(positions))

    def within(self, reach: Floats) -> Flags:
        """Which pairs are no longer than the reach of their start."""
        inside = self.distances <= reach.min()
        # The reaches differ only by float error, so it seldom matters whose a pair has.
        if np.count_nonzero(inside) == np.count_nonzero(self.distances <= reach.max()):
            return inside
        return self.distances <= reach.take(self.starts)

    def by_start(self, count: int) -> "Pairs":
        """The pairs, sorted by their starts, which are below count."""
        if (self.starts[1:] >= self.starts[:-1]).all():
            return self
        # Making a sparse matrix is a counting sort. Its columns are the positions in the list.
        positions = np.arange(len(self.starts))
        table = csr_array((self.distances, (self.starts, positions)), (count, len(positions)))
        starts = np.arange(count).repeat(np.diff(table.indptr))
        return Pairs(starts, self.ends.take(table.indices), table.data)


def chained(parts: list[Pairs]) -> Pairs:
    return parts[0] if len(parts) == 1 else Pairs(*map(np.concatenate, zip(*parts, strict=True)))


class Search:
    """Searches that need nothing but between(). A subclass may know quicker ways."""

    metric: Metric = EUCLIDEAN
    blur: Floats  # of each point, for the tie rule
    ties_likely = False  # so a wider search than was asked for will probably be needed

    def __init__(self) -> None:
        self._kept: tuple[Floats, Ints] = np.empty((0, 0)), np.empty((0, 0), dtype=np.intp)

    def __len__(self) -> int:
        return len(self.blur)

    def between(self, rows: Rows, others: Rows = ALL, out: Floats | None = None) -> Floats:
        """The matrix of distances from some points to others. It may be written into out."""
        raise NotImplementedError

    def within_each(self, groups: Ints) -> Floats:
        """For each row of groups, the matrix of distances between its points."""
        raise NotImplementedError

    def among(self, rows: Ints) -> "Search":
        """The same for only some of the points."""
        raise NotImplementedError

    def _place_keys(self) -> Ints | None:
        """A key that points share when they coincide; None if no two do."""
        raise NotImplementedError

    def reach(self, distance: float | Floats, rows: Rows | int) -> Floats:
        """The largest distance from each of these points that ties with the given one."""
        length = self.metric.length(np.asarray(distance, dtype=float))
        return self.metric.distance(length + ties.slack(length, self.blur[rows]))

    @cached_property
    def _places(self) -> tuple[Ints, Ints]:
        keys = self._place_keys()
        return (np.arange(len(self)), np.arange(len(self))) if keys is None else numbered(keys)

    @property
    def place(self) -> Ints:
        """The place of each point."""
        return self._places[0]

    @property
    def first(self) -> Ints:
        """The first point at each place."""
        return self._places[1]

    @cached_property
    def copies(self) -> Ints:
        """How many points are at each place."""
        return np.bincount(self.place)

    def nearest_places(self, width: int) -> tuple[Floats, Ints]:
        """Distances and places, with a column for each place: itself, then its nearest in order.

        The table is kept. Someone who asks for a wider one is moving a slider, so it then grows
        by more than was asked. It may come back wider than asked, where that costs nothing.
        """
        count, kept = len(self.first), len(self._kept[0])
        width = min(width, count)
        if width > kept:
            ahead = max(2 * kept, 24) if kept else 2 * width if self.ties_likely else 0
            wanted = max(width, min(ahead, count, MAX_PAIRS // 4 // count))
            distances, places = self.search(None, wanted)
            self._kept = np.ascontiguousarray(distances.T), np.ascontiguousarray(places.T)
        return self._kept

    def search(self, places: Ints | None, width: int) -> tuple[Floats, Ints]:
        """A row for each of these places, or for all: the distances to its nearest, and those."""
        pairs = width * len(self.first if places is None else places)
        if pairs > MAX_PAIRS:
            raise InputError(
                f"The neighbourhoods, ties included, would hold {pairs:,} pairs of points, and "
                f"the limit is {MAX_PAIRS:,}. Ask for fewer neighbours, or try a sample."
            )
        return self._search(places, width)

    def _search(self, places: Ints | None, width: int) -> tuple[Floats, Ints]:
        distances = self.between(self.first[ALL if places is None else places], self.first)
        found = np.argsort(distances, axis=1, kind="stable")[:, :width].copy()
        return np.take_along_axis(distances, found, axis=1), found

    def pairs_within(self, rows: Ints, radius: float) -> Pairs:
        """Each of these rows with each point within the radius of it, itself too."""

        def block(part: slice) -> Pairs:
            distances = self.between(rows[part])
            cells = np.flatnonzero(distances <= self.reach(radius, rows[part])[:, None])
            own, ends = np.divmod(cells, len(self))
            return Pairs(rows[part][own], ends, distances.take(cells))

        return chained(in_parts(block, len(rows), len(self)))

    def count_within(self, rows: Ints, radius: float) -> Ints:
        def block(part: slice) -> Ints:
            return (self.between(rows[part]) <= self.reach(radius, rows[part])[:, None]).sum(axis=1)

        return np.concatenate(in_parts(block, len(rows), len(self)))

    def finder(self, radius: float) -> Callable[[Ints, Flags], Ints]:
        """A function from some points, and flags for those wanted, to the wanted ones near any."""

        def find(given: Ints, wanted: Flags) -> Ints:
            others = np.flatnonzero(wanted)
            near = self.between(others, given) <= self.reach(radius, others)[:, None]
            return others[near.any(axis=1)]

        return find


class MatrixSearch(Search):
    def __init__(self, matrix: Floats, blur: float, name: Callable[[int], str]) -> None:
        super().__init__()
        self.matrix, self.blur, self.name = matrix, np.full(len(matrix), blur), name

    def between(self, rows: Rows, others: Rows = ALL, out: Floats | None = None) -> Floats:
        every = np.arange(len(self))
        return self.matrix[np.ix_(every[rows], every[others])]

    def within_each(self, groups: Ints) -> Floats:
        return self.matrix[groups[:, :, None], groups[:, None, :]]

    def among(self, rows: Ints) -> Search:
        return MatrixSearch(self.between(rows, rows), self.blur[0], str)

    def _place_keys(self) -> Ints:
        twin = (self.matrix == 0).argmax(axis=1)
        for row in np.flatnonzero(twin != np.arange(len(twin))).tolist():
            differs = np.abs(self.matrix[row] - self.matrix[twin[row]])
            if (differs > ties.slack(self.matrix[row], self.blur)).any():
                raise InputError(
                    f"{self.name(twin[row])} and {self.name(row)} are at distance 0, yet their "
                    f"distances to {self.name(int(differs.argmax()))} differ. Give more decimals."
                )
        return twin


class CoordinateSearch(Search):
    def __init__(self, points: Floats, metric: Metric, blurs: Floats) -> None:
        """The points are as the metric embeds them, and blurs has one for each coordinate."""
        super().__init__()
        self.points, self.metric, self._blurs = points, metric, blurs
        self.blur = blurs @ np.ones(points.shape[1])
        count, columns = points.shape
        self._sieved = metric.p == 2 and columns >= 5 and count <= 300 * 2 ** min(columns - 2, 20)
        self.ties_likely = self._sieved and not self.blur.any()  # whole numbers

    def between(self, rows: Rows, others: Rows = ALL, out: Floats | None = None) -> Floats:
        return self.metric.between(self.points[rows], self.points[others], out)

    def within_each(self, groups: Ints) -> Floats:
        p, total = self.metric.p, np.zeros((*groups.shape, groups.shape[1]))
        for column in self.points.T:
            values = column[groups]
            gaps = np.abs(values[:, :, None] - values[:, None, :])
            if p == np.inf:
                np.maximum(total, gaps, out=total)
            else:
                total += gaps**p
        return self.metric.distance(total if p == np.inf else total ** (1 / p))

    def among(self, rows: Ints) -> Search:
        return CoordinateSearch(self.points[rows], self.metric, self._blurs[rows])

    def _place_keys(self) -> Ints | None:
        # Points whose shadows on a slanting line are apart cannot coincide.
        columns = self.points.shape[1]
        shadows = np.sort(np.einsum("ij,j->i", self.points, np.cos(np.arange(columns))))
        error = 4 * columns**2 * np.spacing(np.abs(self.points).max())
        if (np.diff(shadows) > self.blur.max() + error).all():
            return None
        keys = np.zeros(len(self), dtype=np.intp)
        for column, blurred in zip(self.points.T, self._blurs.T, strict=True):
            keys = keys * len(keys) + ties.levels(column, blurred)
            distinct, keys = np.unique(keys, return_inverse=True)
            if len(distinct) == len(keys):
                return None
        return keys

    @cached_property
    def _tree_of_points(self) -> KDTree:
        return _tree(self.points)

    @cached_property
    def _tree_of_places(self) -> KDTree:
        if len(self.first) == len(self):
            return self._tree_of_points
        return _tree(self.points[self.first])

    def _search(self, places: Ints | None, width: int) -> tuple[Floats, Ints]:
        count = len(self.first)
        if self._sieved:
            sieve = Sieve(self.points[self.first])
            rows = np.arange(count) if places is None else places
            parts = in_parts(lambda part: sieve.nearest(rows[part], width), len(rows), count // 6)
            lengths, found = map(np.concatenate, zip(*parts, strict=True))
            return self.metric.distance(lengths), found
        tree = self._tree_of_places
        asked = tree.indices if places is None else places  # in tree order, the cache stays warm
        lengths, found = tree.query(
            tree.data[asked], range(1, width + 1), p=self.metric.p, workers=_workers(asked)
        )
        if places is None:
            back = np.empty_like(asked)
            back[asked] = np.arange(count)
            lengths, found = lengths.take(back, axis=0), found.take(back, axis=0)
        return self.metric.distance(lengths), found

    def pairs_within(self, rows: Ints, radius: float) -> Pairs:
        if len(self) <= FEW and not self._sieved:
            return super().pairs_within(rows, radius)
        reach = self.reach(radius, ALL)
        length = self.metric.length(reach.max()) * (1 + 1e-9)
        if self._sieved:
            sieve = Sieve(self.points)
            found = in_parts(
                lambda part: Pairs(*sieve.within(rows[part], length)), len(rows), len(self) // 6
            )
        else:
            tree, wanted = self._tree_of_points, np.zeros(len(self), dtype=bool)
            wanted[rows] = True
            rows = tree.indices[wanted[tree.indices]]  # so that each part is one region

            def region(part: slice) -> Pairs:
                own = _tree(self.points[rows[part]])
                cells = own.sparse_distance_matrix(tree, length, self.metric.p, "ndarray")
                return Pairs(rows[part][cells["i"]], cells["j"].copy(), cells["v"].copy())

            found = in_parts(region, len(rows), 120)
        starts, ends, lengths = chained(found)
        pairs = Pairs(starts, ends, self.metric.distance(lengths))
        return pairs.only(pairs.within(reach))

    def count_within(self, rows: Ints, radius: float) -> Ints:
        if len(rows) <= 32 or self._sieved:
            return super().count_within(rows, radius)
        distinct, back = np.unique(
            self.points[rows], axis=0, return_index=True, return_inverse=True
        )[1:]
        rows = rows[distinct]
        lengths = self.metric.length(self.reach(radius, rows))
        counts = self._tree_of_points.query_ball_point(
            self.points[rows], lengths, self.metric.p, return_length=True, workers=_workers(rows)
        )
        return counts[back]

    def finder(self, radius: float) -> Callable[[Ints, Flags], Ints]:
        left_to_right = np.argsort(self.points[:, 0])
        along = self.points[left_to_right, 0]
        reach = self.metric.length(self.reach(radius, ALL))
        margin = reach.max() * (1 + 1e-9)

        def find(given: Ints, wanted: Flags) -> Ints:
            # Only what lies in the box around the given points is worth a search.
            points = self.points[given]
            low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
            strip = left_to_right[along.searchsorted(low[0]) : along.searchsorted(high[0], "right")]
            others = strip[wanted[strip]]
            boxed = self.points[others]
            others = others[((boxed >= low) & (boxed <= high)).all(axis=1)]
            if not len(others):
                return others
            lengths, _ = _tree(points).query(
                self.points[others], 1, 0, self.metric.p, margin, _workers(others)
            )
            return np.sort(others[lengths <= reach[others]])

        return find


def _tree(points: Floats) -> KDTree:
    return KDTree(points, leafsize=16, balanced_tree=False)


def _workers(queries: Ints) -> int:
    return THREADS if len(queries) > 2000 else 1
