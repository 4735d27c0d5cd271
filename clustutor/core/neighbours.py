"""k-distances and neighbourhoods, with every tied neighbour kept."""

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

    The links of place p are starts[p]:starts[p + 1], nearest first. Each has the place it leads
    to, its length, and a weight: how many points it stands for. The first link leads to p itself,
    and stands for the other copies there.
    """

    def __init__(
        self, space: Space, k: int, piles: Array | None = None, only: Array | None = None
    ) -> None:
        """The places marked in piles count as one point each. With only, no other is searched."""
        self.space = space
        self.piles = np.zeros(len(space.copies), dtype=bool) if piles is None else piles
        counts = np.where(self.piles, 1, space.copies)
        self.k = min(k, int(counts.sum()) - 1)
        width = min(self.k + 2, len(counts))  # itself, k others, and one more to see a tie
        table = space.nearest(width) if only is None else space.search(only, width)
        places = np.arange(len(counts)) if only is None else only
        self.radii = np.zeros(len(counts))
        self.radii[places] = k_distances(table, self.k, counts)
        self.links, self.others, self.distances = self._gather(places, *table)
        self.starts = np.concatenate([[0], self.links.cumsum()])
        self.weights = np.ones(len(self.others)) if counts.max() == 1 else 1.0 * counts[self.others]
        self.weights[self.starts[:-1]] -= 1
        self.sizes = np.add.reduceat(self.weights, self.starts[:-1])

    def mean(self, values: Array) -> Array:
        """For each place, the mean over its neighbours of a value given for each link."""
        return np.add.reduceat(values * self.weights, self.starts[:-1]) / np.maximum(self.sizes, 1)

    def of(self, row: int) -> slice:
        """The links of one point."""
        place = self.space.place[row]
        return slice(self.starts[place], self.starts[place + 1])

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

    def _gather(self, places: Array, distances: Array, others: Array) -> tuple[Array, Array, Array]:
        count = len(self.radii)
        reach = self.space.reach(self.radii, self.space.first)[:, None]
        inside = distances <= reach[places]
        if len(places) == count and not inside[:, -1].any() and inside[:, -2].all():  # no ties
            width = inside.shape[1] - 1
            return np.full(count, width), others[:, :width].ravel(), distances[:, :width].ravel()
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
            inside = distances <= reach[places]
        owners, others, distances = map(np.concatenate, zip(*pieces, strict=True))
        order = np.argsort(owners, kind="stable")
        return np.bincount(owners), others[order], distances[order]


def nearest_first(space: Space, row: int, distances: Array) -> Array:
    """The order of some distances from one point. Tied ones stay in the order given."""
    level = ties.levels(distances, space.reach(distances, row) - distances)
    return np.argsort(level, kind="stable")
