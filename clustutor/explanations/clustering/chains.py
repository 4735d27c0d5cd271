"""How DBSCAN's clusters grew, wave by wave, and the chains of points that this gives."""

from itertools import pairwise

import numpy as np

from ...core.arrays import Ints
from ...core.run import Run


class Growth:
    """`order` lists the core points as they joined a cluster, read from the trace."""

    def __init__(self, run: Run) -> None:
        self.distances, self.eps = run.noted("distances"), run.eps
        self.waves: list[Ints] = []
        self._is_seed: list[bool] = []
        for position, entry in enumerate(run.trace):
            if entry.name in ("seed", "reached"):
                self.waves.append(run.value_at(position))
                self._is_seed.append(entry.name == "seed")
        self.order = np.concatenate([np.empty(0, dtype=int), *self.waves])
        self._wave_of = np.full(len(run.data), -1)
        self._wave_of[self.order] = np.repeat(range(len(self.waves)), list(map(len, self.waves)))

    def parents(self, rows: Ints) -> Ints:
        """For each core point, the nearest in the wave before its own. A seed is its own parent."""
        parents = rows.copy()
        for wave in np.unique(self._wave_of[rows]).tolist():
            if not self._is_seed[wave]:
                own, before = self._wave_of[rows] == wave, self.waves[wave - 1]
                parents[own] = before[self.distances.between(rows[own], before).argmin(axis=1)]
        return parents

    def to_seed(self, row: int) -> list[int]:
        """A core point, its parent, and so on, back to the point that started the cluster."""
        rows = [row]
        while not self._is_seed[self._wave_of[rows[-1]]]:
            rows.append(int(self.parents(np.array(rows[-1:]))[0]))
        return rows

    def path(self, start: int, last_core: int, end: int) -> list[int]:
        """A chain from one core point, by way of another, to the end. It takes any short cut."""
        walk = np.array([*self.to_seed(start), *self.to_seed(last_core)[::-1], end])
        at, chain = 0, [start]
        while chain[-1] != end:
            hops = self.distances.between([walk[at]], walk[at:])[0]
            at += max(int(np.flatnonzero(hops <= self.distances.reach(self.eps, walk[at]))[-1]), 1)
            chain.append(int(walk[at]))
        return chain

    def hops(self, chain: list[int]) -> list[float]:
        return [self.distances.between([a], [b])[0, 0] for a, b in pairwise(chain)]
