"""k-distances and neighbourhoods, with every tied neighbour kept."""

import numpy as np

from . import ties
from .arrays import Array
from .space import Space


def k_distances(space: Space, k: int, weights: Array) -> Array:
    """From each place, the distance to the k-th nearest other point. k = 0 gives 0."""
    distances, others = space.nearest(k + 2)  # one more than is needed, to see a tie
    if weights.max() == 1:
        return distances[:, k].copy()
    kth = (weights[others].cumsum(axis=1) > k).argmax(axis=1)
    return distances[np.arange(len(kth)), kth]


class Neighbourhoods:
    """D(X, k) for every place, as one flat list of links.

    The links of place p are starts[p]:starts[p + 1], nearest first. Each has the place it leads
    to, its length, and a weight: how many points it stands for. The first link leads to p itself,
    and stands for the other copies there.
    """

    def __init__(self, space: Space, k: int, piles: Array | None = None) -> None:
        """The places marked in piles count as one point each."""
        self.space = space
        self.piles = np.zeros(len(space.copies), dtype=bool) if piles is None else piles
        counts = np.where(self.piles, 1, space.copies)
        self.k = min(k, int(counts.sum()) - 1)
        self.radii = k_distances(space, self.k, counts)
        self.links, self.others, self.distances = self._gather()
        self.starts = np.concatenate([[0], self.links.cumsum()])
        self.weights = counts.astype(float)[self.others]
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

    def _gather(self) -> tuple[Array, Array, Array]:
        reach = self.space.reach(self.radii, self.space.first)[:, None]
        distances, others = self.space.nearest(self.k + 2)
        inside = distances <= reach
        links = inside.sum(axis=1)
        # Where the farthest place found is still inside, more may tie with it: look further.
        places: Array = np.arange(len(links))
        pieces = []
        while inside.shape[1] < len(links) and (unsure := inside[:, -1].copy()).any():
            inside[unsure] = False
            pieces.append((places.repeat(inside.sum(axis=1)), others[inside], distances[inside]))
            places = places[unsure]
            distances, others = self.space.search(places, min(2 * inside.shape[1], len(links)))
            inside = distances <= reach[places]
            links[places] = inside.sum(axis=1)
        if not pieces:
            return links, others[inside], distances[inside]
        pieces.append((places.repeat(links[places]), others[inside], distances[inside]))
        owners, others, distances = map(np.concatenate, zip(*pieces, strict=True))
        order = np.argsort(owners, kind="stable")
        return links, others[order], distances[order]


def nearest_first(space: Space, row: int, distances: Array) -> Array:
    """The order of some distances from one point. Tied ones stay in the order given."""
    level = ties.levels(distances, space.reach(distances, row) - distances)
    return np.argsort(level, kind="stable")
