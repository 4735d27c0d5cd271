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


class Lists:
    """Each point's neighbours, one list after another."""

    def __init__(self, pairs: Pairs, count: int, kept: Flags | None = None) -> None:
        """The pairs are sorted by their starts, which are below count. Only those kept count."""
        self._pairs, self._kept = pairs, None if kept is None else np.flatnonzero(kept)
        self._stops = pairs.starts.searchsorted(np.arange(count), "right")
        self.ends = pairs.ends
        if self._kept is not None:
            self._stops = self._kept.searchsorted(self._stops)
            self.ends = self.ends.take(self._kept)
        self.bounds = [0, *self._stops.tolist()]
        self.sizes = np.diff(self._stops, prepend=0)

    def positions(self, rows: Ints) -> Ints:
        """Where in `ends` the neighbours of these rows are."""
        sizes = self.sizes.take(rows)
        positions = (self._stops.take(rows) - sizes.cumsum()).repeat(sizes)
        positions += np.arange(len(positions))
        return positions

    def pairs_from(self, rows: Ints) -> Pairs:
        positions = self.positions(rows)
        return self._pairs.at(positions if self._kept is None else self._kept.take(positions))


class Links:
    """The pairs within the widest radius that was listed so far. A slider comes back for them."""

    def __init__(self, search: Search) -> None:
        self.search, self.radius = search, 0.0
        self.pairs: Pairs | None = None

    def within(self, radius: float) -> Lists | None:
        """The neighbourhoods; or None, if there are too many pairs to list."""
        search, count = self.search, len(self.search)
        if self.pairs is not None and radius <= self.radius:
            return Lists(self.pairs, count, self.pairs.within(search.reach(radius, ALL)))
        # Someone who asks for more a second time is moving a slider, so look ahead.
        for wider in (radius,) if self.pairs is None else (2.2 * radius, 1.5 * radius, radius):
            if self._few_enough(wider):
                self.pairs = search.pairs_within(np.arange(count), wider).by_start(count)
                self.radius = wider
                return Lists(self.pairs, count) if wider == radius else self.within(radius)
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
        self, search: Search, radius: float, lists: Lists | None, mutual: bool = True
    ) -> None:
        """There are no lists if the neighbourhoods are too large."""
        self.search, self.radius, self._lists = search, radius, lists
        self.mutual = mutual  # each point is in the neighbourhoods of its neighbours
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
        return Within(self.search, self.radius, Lists(pairs, len(rows)), mutual=False)

    def sizes(self, rows: Ints) -> Ints:
        if self._lists is None:
            return self.search.count_within(rows, self.radius)
        return self._lists.sizes[rows]

    def at_least(self, count: int) -> Flags:
        """Whether each neighbourhood holds at least so many points."""
        if self._lists is not None:
            return self._lists.sizes >= count
        if count > len(self.search):
            return np.zeros(len(self.search), dtype=bool)
        return k_distances(self.search, count - 1) <= self.search.reach(self.radius, ALL)

    def neighbours_of(self, rows: Ints, among: Flags) -> Ints:
        """The flagged points that are in the neighbourhood of any of these rows, in order."""
        if self._lists is None:
            return self._find(rows, among)
        ends, bounds = self._lists.ends, self._lists.bounds
        if len(rows) <= 12:  # NumPy's overhead would be most of the time
            found = {
                end
                for row in rows.tolist()
                for end in ends[bounds[row] : bounds[row + 1]].tolist()
                if among[end]
            }
            return np.array(sorted(found), dtype=np.intp)
        near = ends.take(self._lists.positions(rows))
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
        if self._lists is None:
            return self.search.pairs_within(rows, self.radius)
        return self._lists.pairs_from(rows)

    @cached_property
    def _find(self) -> Callable[[Ints, Flags], Ints]:
        return self.search.finder(self.radius)
