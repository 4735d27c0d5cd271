"""k-distances and neighbourhoods, with every tied neighbour kept."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from . import ties
from .arrays import ALL, Flags, Floats, Ints, Rows, divide
from .searches import Pairs, Search, chained
from .threads import in_parts


def k_distances(search: Search, k: int) -> Floats:
    """Each point's distance to its k-th nearest other point."""
    distances, places = search.nearest_places(k + 1)
    return _kth(distances[: k + 1], places[: k + 1], k, search.copies)[search.place]


def _kth(distances: Floats, places: Ints, k: int, counts: Ints) -> Floats:
    if counts.max() == 1:
        return distances[k]
    kth = (counts[places].cumsum(axis=0) <= k).sum(axis=0)
    return distances[kth, np.arange(len(kth))]


@dataclass(frozen=True, eq=False)
class Neighbourhoods:
    """D(X, k) for every point X, as one list of links from a point to a neighbour.

    `neighbours` and `distances` have a value for each link. mean_per_point() turns any such values
    into one for each point.

    Identical points share one list of links, and a link to them has their number as its weight.
    The links start as a table with a column for each list. Those that only ties bring in follow.
    """

    source: Search
    k: int
    neighbours: Ints
    distances: Floats
    piled: Flags  # for each point: whether it is in a pile that counts as one point
    _list_of: Ints  # for each point: which list is its own, or -1 if it was not searched
    _radii: Floats  # for each list
    _table_weights: Floats  # one column stands for all, where they are the same
    _extra_lists: Ints
    _extra_weights: Floats

    @classmethod
    def search(
        cls, source: Search, k: int, piles: Flags | None, only: Rows | None
    ) -> "Neighbourhoods":
        piled = np.zeros(len(source), dtype=bool) if piles is None else piles
        counts = np.where(piled[source.first], 1, source.copies)
        k = min(k, int(counts.sum()) - 1)
        width = min(k + 2, len(counts))  # itself, k others, and one more to see a tie
        if only is None:
            searched, list_of = np.arange(len(counts)), source.place
            distances, places = source.nearest_places(width)
        else:
            searched = np.unique(source.place[only])
            lists = np.full(len(counts), -1)
            lists[searched] = np.arange(len(searched))
            list_of = lists[source.place]
            distances, places = source.search(searched, width)
            distances, places = distances.T, places.T
        depth = min(k + 1, width)
        radii = _kth(distances[:depth], places[:depth], k, counts)
        reach = source.reach(radii, source.first[searched])
        lengths, linked, extra = _split_ties(source, searched, distances, places, depth, reach)
        if counts.max() == 1:
            weights = np.ones((depth, 1))
        else:
            weights = (lengths <= reach) * counts.astype(float)[linked]
        weights[0] -= 1  # a point is not its own neighbour
        linked, lengths = linked.ravel(), lengths.ravel()
        if len(extra.ends):
            linked = np.concatenate([linked, extra.ends])
            lengths = np.concatenate([lengths, extra.distances])
        rows = linked if len(counts) == len(source) else source.first[linked]
        extra_weights = counts[extra.ends].astype(float)
        return cls(
            source, k, rows, lengths, piled, list_of, radii, weights, extra.starts, extra_weights
        )

    @cached_property
    def k_distances(self) -> Floats:
        return self._by_point(self._radii)

    @cached_property
    def sizes(self) -> Floats:
        """|D(X, k)| for each point."""
        return self._by_point(self._sizes)

    @cached_property
    def owners(self) -> Ints:
        """For each link, the point that it leads from; of identical points, the first."""
        lists, first = np.unique(self._list_of, return_index=True)
        return first[lists >= 0][self._lists]

    def mean_per_point(self, values: Floats) -> Floats:
        """For each point, the mean over its neighbours of a value that is given for each link."""
        count, weights = len(self._radii), self._table_weights
        table = values[: len(weights) * count].reshape(len(weights), count)
        sums = np.einsum("ij,ij->j", table, weights)
        if len(self._extra_lists):
            extra = values[table.size :] * self._extra_weights
            sums += np.bincount(self._extra_lists, extra, count)
        return self._by_point(divide(sums, self._sizes, 0))

    def mean_between_neighbours(self) -> Floats:
        """For each point, the mean distance between two of its neighbours; 0 if it has no two."""
        links = np.flatnonzero(self._weights)
        links = links[np.argsort(self._lists[links], kind="stable")]
        widths = np.bincount(self._lists[links], minlength=len(self._radii))
        starts, sums = widths.cumsum() - widths, np.zeros(len(widths))
        for width in np.unique(widths[widths > 1]).tolist():
            lists = np.flatnonzero(widths == width)
            sums[lists] = self._pair_sums(links[starts[lists, None] + np.arange(width)])
        return self._by_point(divide(sums, self._sizes * (self._sizes - 1), 0))

    def times_chosen(self) -> Ints:
        """For each point, the number of neighbourhoods that it is in."""
        sharing = np.bincount(self._list_of)[self._lists]
        own = self.neighbours == self.owners
        chosen = np.bincount(self.neighbours, (sharing - own) * self.counts, len(self.piled))
        return chosen[self.source.first[self.source.place]].astype(int)

    def blur_of(self, scores: Floats) -> Floats:
        """How far float error in the data may have moved scores that are made of these links."""
        # A ratio of distances is as uncertain as the distances above and below its line.
        typical = np.nan_to_num(self.mean_per_point(self.distances))
        share = divide(self.source.reach(typical, ALL) - typical, typical, 0)
        return scores * (share + self.mean_per_point(share[self.neighbours]))

    @property
    def pairs(self) -> int:
        """How many distances mean_between_neighbours() has to measure."""
        return int((np.bincount(self._lists, self.counts) ** 2).sum())

    @property
    def counts(self) -> Flags:
        """For each link, whether it stands for any neighbour at all."""
        return self._weights > 0

    def counted(self, row: int) -> tuple[list[int], list[int]]:
        """One point's neighbours as a score counts them, and the link to each."""
        own, count = self._list_of[row], len(self._radii)
        table = len(self._table_weights) * count
        start, stop = self._extra_lists.searchsorted([own, own + 1]) + table
        rows, links = [], []
        for link in (*range(own, table, count), *range(start, stop)):
            if self._weights[link]:
                copies = self._copies_of(self.neighbours[link], int(self._weights[link]), row)
                rows += copies
                links += [link] * len(copies)
        return rows, links

    def links(self, row: int) -> tuple[Ints, Ints]:
        """As counted(), but nearest first."""
        rows, links = np.array(self.counted(row), dtype=np.intp)
        lengths = self.distances[links]
        level = ties.levels(lengths, self.source.reach(lengths, row) - lengths)
        order = np.lexsort((rows, level))
        return rows[order], links[order]

    def choosers(self, row: int) -> Ints:
        """The points that have this one in their neighbourhood."""
        place = self.source.place
        lists = self._lists[self.counts & (place[self.neighbours] == place[row])]
        rows = np.flatnonzero(np.isin(self._list_of, lists))
        return rows[rows != row]

    def members(self, row: int) -> Ints:
        """The rows in one point's neighbourhood, in the order of the data. Piles are whole."""
        place, rows = self.source.place, self.links(row)[0]
        if self.piled[row]:
            return np.flatnonzero((place == place[row]) & (np.arange(len(place)) != row))
        return np.union1d(rows, np.flatnonzero(np.isin(place, place[rows[self.piled[rows]]])))

    def replaced(self, members: Mapping[int, Ints]) -> "Neighbourhoods":
        """The same, but with some points' neighbourhoods as given."""
        rows = np.arange(len(self.piled))
        lists = [members[row] if row in members else self.links(row)[0] for row in rows.tolist()]
        owners, ends = rows.repeat([len(each) for each in lists]), np.concatenate(lists)
        lengths = self.source.within_each(np.column_stack([owners, ends]))[:, 0, 1]
        radii = np.zeros(len(rows))
        np.maximum.at(radii, owners, lengths)
        table, weights = np.empty((0, 1)), np.ones(len(ends))
        return Neighbourhoods(
            self.source, self.k, ends, lengths, self.piled, rows, radii, table, owners, weights
        )

    def with_distances(self, change: Callable[[Floats], Floats]) -> "Neighbourhoods":
        """The same neighbours, with each distance changed, as by rounding."""
        return replace(self, distances=change(self.distances), _radii=change(self._radii))

    def _copies_of(self, neighbour: int, weight: int, row: int) -> list[int]:
        """The points that a link from the row stands for."""
        place = self.source.place
        listed = not len(self._table_weights)  # as replaced() gives them, one point to a link
        if listed or (weight == 1 and place[neighbour] != place[row]):
            return [int(neighbour)]
        copies = np.flatnonzero(place == place[neighbour])
        return copies[copies != row].tolist()

    def _pair_sums(self, links: Ints) -> Floats:
        def block(part: slice) -> Floats:
            distances = self.source.within_each(self.neighbours[links[part]])
            weights = self._weights[links[part]]
            return (weights[:, None, :] @ distances @ weights[:, :, None]).ravel()

        return np.concatenate(in_parts(block, len(links), links.shape[1] ** 2))

    def _by_point(self, values: Floats) -> Floats:
        return np.append(values, np.nan).take(self._list_of)

    @cached_property
    def _sizes(self) -> Floats:
        extra = np.bincount(self._extra_lists, self._extra_weights, len(self._radii))
        return self._table_weights.sum(axis=0) + extra

    @cached_property
    def _lists(self) -> Ints:
        table = np.tile(np.arange(len(self._radii)), len(self._table_weights))
        return np.concatenate([table, self._extra_lists])

    @cached_property
    def _weights(self) -> Floats:
        shape = len(self._table_weights), len(self._radii)
        table = np.broadcast_to(self._table_weights, shape)
        return np.concatenate([table.ravel(), self._extra_weights])


def _split_ties(
    source: Search, searched: Ints, distances: Floats, places: Ints, depth: int, reach: Floats
) -> tuple[Floats, Ints, Pairs]:
    """The first `depth` links of each column, and those past them that are within its reach."""
    count, lengths, linked = len(source.first), distances[:depth], places[:depth]
    found = [Pairs(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0))]
    lists = np.flatnonzero(distances[depth] <= reach) if depth < len(distances) else searched[:0]
    distances, places = distances[depth:, lists].T, places[depth:, lists].T
    while len(lists):
        inside = distances <= reach[lists, None]
        width = depth + inside.shape[1]
        # Where the farthest place found is still inside, more may tie with it: look further.
        unsure = inside[:, -1] & (width < count)
        inside[unsure] = False
        found.append(Pairs(lists.repeat(inside.sum(axis=1)), places[inside], distances[inside]))
        lists = lists[unsure]
        if len(lists):
            distances, places = source.search(
                searched[lists], min(width + max(width // 2, 8), count)
            )
            # Another search may put tied places in another order, so take all of it.
            lengths, linked = lengths.copy(), linked.copy()
            lengths[:, lists], linked[:, lists] = distances[:, :depth].T, places[:, :depth].T
            distances, places = distances[:, depth:], places[:, depth:]
    return lengths, linked, chained(found).by_start(len(searched))
