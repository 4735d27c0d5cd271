"""k-distances and neighbourhoods, with every tied neighbour kept."""

from functools import cached_property

import numpy as np

from . import ties
from .arrays import Array
from .space import Space


def k_distances(table: tuple[Array, Array], k: int, counts: Array) -> Array:
    """From each place in a table of nearest places, the distance to the k-th other point."""
    distances, others = table
    if counts.max() == 1:
        return distances[:, k].copy()
    kth = (counts[others].cumsum(axis=1) > k).argmax(axis=1)
    return distances[np.arange(len(kth)), kth]


class Neighbourhoods:
    """D(X, k) for every place, as one flat list of links.

    Each link has the place that owns it, the place it leads to, its length, and a weight: how many
    points it stands for. A place's links come nearest first, `stride` apart in the list. The first
    leads to the place itself, and stands for the other copies there.
    """

    def __init__(
        self, space: Space, k: int, piles: Array | None = None, only: Array | None = None
    ) -> None:
        """The places marked in piles count as one point each. With only, no other is searched."""
        self.space = space
        self.piles = np.zeros(len(space.copies), dtype=bool) if piles is None else piles
        self.counts = counts = np.where(self.piles, 1, space.copies)
        self.k, count = min(k, int(counts.sum()) - 1), len(counts)
        width = min(self.k + 2, count)  # itself, k others, and one more to see a tie
        if only is None:
            places, (distances, others) = (
                np.arange(count),
                space.nearest(space.room_for_ties(width)),
            )
        else:
            places, (distances, others) = only, space.search(only, width)
        self.radii = np.zeros(count)
        self.radii[places] = k_distances((distances, others[:, :width]), self.k, counts)
        reach = space.reach(self.radii, space.first)
        # With no ties and no copies, the list is the table of nearest places, column by column.
        self.plain = only is None and counts.max() == 1 and (distances[:, width - 1] > reach).all()
        if self.plain:
            self.others, self.distances = (
                t[:, : width - 1].ravel("F") for t in (others, distances)
            )
            self.links, self.starts, self.stride = np.full(count, width - 1), places, count
        else:
            self.links, self.others, self.distances = self._gather(places, distances, others, reach)
            self.starts, self.stride = self.links.cumsum() - self.links, 1

    @cached_property
    def owners(self) -> Array:
        places = np.arange(len(self.links))
        return places.repeat(self.links) if self.stride == 1 else np.tile(places, self.links[0])

    @cached_property
    def weights(self) -> Array:
        weights = (1.0 * self.counts)[self.others]
        weights[self.starts] -= 1
        return weights

    @cached_property
    def sizes(self) -> Array:
        """|D(X, k)| for each place."""
        return self.links - 1.0 if self.plain else np.bincount(self.owners, self.weights)

    def mean(self, values: Array) -> Array:
        """For each place, the mean over its neighbours of a value given for each link."""
        if self.plain:
            return values.reshape(-1, self.stride)[1:].mean(axis=0)
        return np.bincount(self.owners, values * self.weights) / np.maximum(self.sizes, 1)

    def of(self, row: int) -> slice:
        """The links of one point."""
        place = self.space.place[row]
        start = self.starts[place]
        return slice(start, start + self.links[place] * self.stride, self.stride)

    def members(self, row: int) -> Array:
        """The rows in one point's neighbourhood, in the order of the data."""
        place = self.space.place
        inside = np.zeros(len(self.piles), dtype=bool)
        inside[place[row] if self.piles[place[row]] else self.others[self.of(row)]] = True
        rows = np.flatnonzero(inside[place])
        return rows[rows != row]

    def counted(self, row: int) -> tuple[Array, Array]:
        """The neighbours as a score counts them, nearest first: their rows and their distances."""
        space, links = self.space, self.of(row)
        distance = np.full(len(self.piles), np.nan)
        distance[self.others[links]] = self.distances[links]
        rows = np.flatnonzero(~np.isnan(distance)[space.place])
        places = space.place[rows]
        repeat = self.piles[places] & ((space.first[places] != rows) | (places == space.place[row]))
        rows = rows[~repeat & (rows != row)]
        rows = rows[nearest_first(space, row, distance[space.place[rows]])]
        return rows, distance[space.place[rows]]

    def _gather(
        self, places: Array, distances: Array, others: Array, reach: Array
    ) -> tuple[Array, Array, Array]:
        count, inside = len(reach), distances <= reach[places, None]
        skipped = np.delete(np.arange(count), places)
        pieces = [(skipped, skipped, np.zeros(len(skipped)))]
        while True:
            # Where the farthest place found is still inside, more may tie with it: look further.
            unsure = inside[:, -1] & (inside.shape[1] < count)
            inside[unsure] = False
            pieces.append((places.repeat(inside.sum(axis=1)), others[inside], distances[inside]))
            if not unsure.any():
                break
            places = places[unsure]
            distances, others = self.space.search(places, min(2 * inside.shape[1], count))
            inside = distances <= reach[places, None]
        owners, others, distances = map(np.concatenate, zip(*pieces, strict=True))
        order = np.argsort(owners, kind="stable")
        return np.bincount(owners), others[order], distances[order]


def nearest_first(space: Space, row: int, distances: Array) -> Array:
    """The order of some distances from one point. Tied ones stay in the order given."""
    level = ties.levels(distances, space.reach(distances, row) - distances)
    return np.argsort(level, kind="stable")
