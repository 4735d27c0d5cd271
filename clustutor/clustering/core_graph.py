"""The graph that joins core points within Eps of each other, without listing all of its links.

There can be n^2 links, but a few for each point connect the same clusters. Take those that the
neighbour table has already, then search only between the pieces that they leave.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components

from ..core.arrays import Array
from ..core.space import Space


class CoreGraph:
    """Its nodes are places. `component` is shared by the core places of one cluster."""

    def __init__(self, space: Space, eps: float, core: Array, others: Array, near: Array) -> None:
        """others is the neighbour table, and near marks its entries that lie within eps."""
        linked, (count, width) = near & core[:, None] & core[others], others.shape
        # Each place's few shortest links do most of the joining. Where it has none, it gets a loop.
        few = min(4, width) if count > 2000 else width
        ends = np.where(linked[:, :few], others[:, :few], others[:, :1]).ravel()
        starts = np.arange(count + 1) * few
        self.links = csr_array((np.ones(len(ends)), ends, starts), (count, count))
        self.component = piece = connected_components(self.links, directed=False)[1]

        # Of the other links in the table, only those between two pieces matter.
        across = linked[:, few:] & (piece[others[:, few:]] != piece[:, None])
        columns, places = np.divmod(np.flatnonzero(across.T), count)
        self.bridges = [np.array([places, others[places, few + columns]])]
        if len(places):
            graph = csr_array(
                (np.ones(len(places)), piece[self.bridges[0]]), (piece.max() + 1,) * 2
            )
            self.component = connected_components(graph, directed=False)[1][piece]

        # A link can be missing from the table only if the rows of both its ends are full.
        full = np.flatnonzero(core & near[:, -1])
        if len(full) and width < count:
            self._join(space, eps, full)

    def _join(self, space: Space, eps: float, full: Array) -> None:
        """Spread from piece to piece, as DBSCAN spreads from point to point."""
        full = full[np.argsort(self.component[full], kind="stable")]
        numbers, starts = np.unique(self.component[full], return_index=True)
        if len(numbers) == 1:
            return
        pieces = dict(zip(numbers, np.split(space.first[full], starts[1:]), strict=True))
        find = space.finder(space.first[full], eps)
        wanted = np.ones(len(space.place), dtype=bool)
        joined = np.arange(len(self.component))
        for seed in sorted(pieces, key=lambda number: len(pieces[number])):
            reached = [seed] if seed in pieces else []
            while reached:
                joined[reached] = seed
                frontier = np.concatenate([pieces.pop(number) for number in reached])
                wanted[frontier] = False
                if not pieces:
                    break
                ends = space.place[np.array(find(frontier, wanted))]
                self.bridges.append(ends)
                reached = list(set(self.component[ends[0]]))
        self.component = joined[self.component]

    def spread(self, seeds: Array) -> tuple[Array, Array]:
        """The core places as a search from the seeds meets them, and where it came from to each."""
        root = len(self.component)  # an extra node that leads to every seed
        from_root = np.array([np.full(len(seeds), root), seeds])
        starts, ends = np.hstack([*self.bridges, from_root])
        links, shape = self.links, (root + 1, root + 1)
        graph = csr_array((links.data, links.indices, np.r_[links.indptr, links.nnz]), shape)
        graph += csr_array((np.ones(len(starts)), (starts, ends)), shape)
        order, came_from = breadth_first_order(graph, root, directed=False)
        came_from[seeds] = seeds
        return order[1:], came_from[:-1]
