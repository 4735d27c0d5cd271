"""Neighbourhoods of one radius, in bounded memory.

While they are small they are listed. Where there would be too many pairs to list, each question is
answered by a search.
"""

from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np

from .arrays import ALL, Flags, Floats, Ints
from .neighbours import k_distances
from .searches import Pairs, Search

LISTED = 150  # neighbours of the average point, at most
MAX_LISTED = 6_000_000  # pairs


class Links:
    """The pairs within the widest radius that was listed so far. A slider comes back for them."""

    def __init__(self, search: Search) -> None:
        self.search, self.radius = search, 0.0
        self.pairs: Pairs | None = None

    def within(self, radius: float) -> Pairs | None:
        """The pairs, sorted by their starts; or None, if there are too many to list."""
        search = self.search
        if self.pairs is not None and radius <= self.radius:
            starts, _, distances = self.pairs
            return self.pairs.only(distances <= search.reach(radius, ALL).take(starts))
        # Someone who asks for more a second time is moving a slider, so look ahead.
        for wider in (radius,) if self.pairs is None else (1.6 * radius, radius):
            if self._few_enough(wider):
                pairs = search.pairs_within(np.arange(len(search)), wider).by_start(len(search))
                self.pairs, self.radius = pairs, wider
                return pairs if wider == radius else self.within(radius)
        return None

    def _few_enough(self, radius: float) -> bool:
        count = len(self.search)
        if count <= 1000:
            return True
        sample = np.random.RandomState(0).randint(count, size=max(32, min(count // 200, 2000)))
        return self.search.count_within(sample, radius).mean() <= min(LISTED, MAX_LISTED / count)


class Within:
    """For each point, every point within a radius of it, itself too."""

    def __init__(
        self, search: Search, radius: float, pairs: Pairs | None, mutual: bool = True
    ) -> None:
        """pairs lists the neighbourhoods, unless they are too large."""
        self.mutual = mutual  # each point is in the neighbourhoods of its neighbours
        self.search, self.radius, self._pairs = search, radius, pairs
        if self._pairs is not None:
            self._sizes = np.bincount(self._pairs.starts, minlength=len(self.search))
            self._stops = self._sizes.cumsum()
            self._bounds = [0, *self._stops.tolist()]
        self._seen = np.empty(len(self.search), dtype=np.intp)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_find"}

    def members(self, row: int) -> Ints:
        """One point's neighbourhood, in the order of the data."""
        return np.sort(self._pairs_from(np.array([row])).ends)

    def replaced(self, members: Mapping[int, Ints]) -> "Within":
        """The same, but with some points' neighbourhoods as given."""
        rows = range(len(self.search))
        ends = [members[row] if row in members else self.members(row) for row in rows]
        starts = np.repeat(rows, [len(each) for each in ends])
        distances = self.search.between(ALL)[starts, np.concatenate(ends)]
        pairs = Pairs(starts, np.concatenate(ends), distances)
        return Within(self.search, self.radius, pairs, mutual=False)

    def sizes(self, rows: Ints) -> Ints:
        if self._pairs is None:
            return self.search.count_within(rows, self.radius)
        return self._sizes[rows]

    def at_least(self, count: int) -> Flags:
        """Whether each neighbourhood holds at least so many points."""
        if self._pairs is not None:
            return self._sizes >= count
        if count > len(self.search):
            return np.zeros(len(self.search), dtype=bool)
        return k_distances(self.search, count - 1) <= self.search.reach(self.radius, ALL)

    def neighbours_of(self, rows: Ints, among: Flags) -> Ints:
        """The flagged points that are in the neighbourhood of any of these rows, in order."""
        if self._pairs is None:
            return self._find(rows, among)
        ends, bounds = self._pairs.ends, self._bounds
        if len(rows) <= 12:  # NumPy's overhead would be most of the time
            found = {
                end
                for row in rows.tolist()
                for end in ends[bounds[row] : bounds[row + 1]].tolist()
                if among[end]
            }
            return np.array(sorted(found), dtype=np.intp)
        near = ends.take(self._positions(rows))
        near = near[among.take(near)]
        turns = np.arange(len(near))
        self._seen[near] = turns  # of the repeats of a point, only the last finds its own turn
        return np.sort(near[self._seen.take(near) == turns])

    def nearest(self, rows: Ints, among: Flags) -> Ints:
        """For each row, the nearest flagged point in its neighbourhood, or -1 if there is none.

        Of points that tie, it is the earliest.
        """
        count = len(self.search)
        pairs = self._pairs_from(rows)
        starts, ends, distances = pairs.only(among[pairs.ends])
        least: Floats = np.full(count, np.inf)
        np.minimum.at(least, starts, distances)
        tied = distances <= self.search.reach(least[starts], starts)
        nearest = np.full(count, count)
        np.minimum.at(nearest, starts[tied], ends[tied])
        return np.where(nearest[rows] < count, nearest[rows], -1)

    def _pairs_from(self, rows: Ints) -> Pairs:
        if self._pairs is None:
            return self.search.pairs_within(rows, self.radius)
        positions = self._positions(rows)
        starts, ends, distances = self._pairs
        return Pairs(starts.take(positions), ends.take(positions), distances.take(positions))

    def _positions(self, rows: Ints) -> Ints:
        """Where in the list the pairs of these rows are."""
        sizes = self._sizes.take(rows)
        positions = (self._stops.take(rows) - sizes.cumsum()).repeat(sizes)
        return positions + np.arange(len(positions))

    @cached_property
    def _find(self) -> Callable[[Ints, Flags], Ints]:
        return self.search.finder(self.radius)
