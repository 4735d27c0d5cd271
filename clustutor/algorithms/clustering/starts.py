"""Where the first centres come from."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.random import RandomState
from numpy.typing import ArrayLike

from ...core import ties
from ...core.arrays import Floats, Ints, read_only
from ...core.checks import InputError, counted, listed, one_of, seeded, whole
from ...core.dataset import Dataset
from ...core.metrics import EUCLIDEAN, SQUARED, Metric
from ...core.run import Values
from ...reading.loading import load
from .agglomerative import agglomerative
from .centres import centres_of, points_for

STRATEGIES = ("k-means++", "farthest", "random", "hierarchical")


@dataclass(frozen=True, eq=False)
class Start:
    centres: Floats
    how: str = "centres"  # a strategy, "points", "partition", or the name of a repair
    details: Values = field(default_factory=dict)  # whatever led to them
    tries: int = 1  # how many such starts it was the best of


Init = str | Start | ArrayLike | Sequence[Collection[str]]


@dataclass(frozen=True)
class Starts:
    """The ways to start one method on one data set."""

    data: Dataset
    k: int
    points: Floats  # in the form that centres have
    distances_to: Callable[[Floats], Floats]  # a row for each point, a column for each centre
    centres_of: Callable[[Ints], Floats]  # from labels
    squared: bool = False  # the distances are squares already

    @classmethod
    def among_points(
        cls, data: Dataset, k: int, metric: Metric = EUCLIDEAN, kind: str = "mean"
    ) -> "Starts":
        return cls(
            data,
            k,
            points_for(data, kind, metric),
            lambda centres: data.distances_to(centres, metric),
            lambda labels: centres_of(data, labels, k, kind, metric),
            squared=metric == SQUARED,
        )

    def best(
        self, init: Init, seed: int, restarts: int | None, arguments: Values, usual: int = 8
    ) -> Start:
        """Of some starts, the one from which arguments["algorithm"] ends with the lowest cost."""
        tries = 1 if restarts is None else whole("restarts", restarts, 1, 1000)
        if not isinstance(init, str):
            return init if isinstance(init, Start) else self._given(init)
        spelled = init.lower().replace("kmeans", "k-means").removesuffix("-first")
        strategy, random = one_of("start", spelled, STRATEGIES), seeded(seed)
        if strategy == "hierarchical":
            return Start(self.centres_of(agglomerative(self.data, "ward").cut(self.k)), strategy)
        if restarts is None and strategy == "k-means++":
            tries = usual if len(self.data) <= 2000 else 3
        starts = [self._drawn(strategy, random) for _ in range(tries)]
        if tries == 1:
            return starts[0]
        costs = [arguments["algorithm"].quietly(arguments | {"start": s})["cost"] for s in starts]
        return replace(starts[ties.first(ties.lowest(np.array(costs)))], tries=tries)

    def _drawn(self, strategy: str, random: RandomState) -> Start:
        count = len(self.points)
        rows, gaps, chances = [random.randint(count)], [np.nan], [1 / count]
        to_nearest = np.full(count, np.inf)
        while len(rows) < self.k:
            to_nearest = np.minimum(to_nearest, self.distances_to(self.points[rows[-1:]])[:, 0])
            weights = self._weights(strategy, to_nearest)
            ladder = weights.cumsum()
            rows.append(int(ladder.searchsorted(random.uniform() * ladder[-1], "right")))
            gaps.append(to_nearest[rows[-1]])
            chances.append(weights[rows[-1]] / ladder[-1])
        details = {"rows": rows, "gaps": gaps, "chances": chances}
        return Start(self.points[rows], strategy, details)

    def _weights(self, strategy: str, to_nearest: Floats) -> Floats:
        """What each point's chance of being the next centre is in proportion to."""
        if strategy == "k-means++":
            return to_nearest if self.squared else (to_nearest / to_nearest.max()) ** 2
        if strategy == "random":
            return (to_nearest > 0).astype(float)
        blur = 2 * ties.blur(self.points).sum(axis=1).max()
        return ties.lowest(-to_nearest, ties.rule(blur)).astype(float)

    def _given(self, init: object) -> Start:
        if not np.iterable(init):
            raise InputError(
                f"init must be point names, centres, a partition, or one of {listed(STRATEGIES)}."
            )
        items = np.asarray(init) if hasattr(init, "shape") else list(init)
        if len(items) and all(map(_is_set_of_names, items)):
            return self._partition(self._labels_of_sets(items))
        if self.k != len(items) == len(self.data) and not any(map(np.ndim, items)):
            return self._partition(np.unique(items, return_inverse=True)[1])
        if len(items) != self.k:
            raise InputError(f"init gives {counted(len(items), 'centre')}, but k is {self.k}.")
        if all(isinstance(item, str) for item in items):
            rows = [self.data.row(name) for name in items]
            return Start(self.points[rows], "points", {"rows": rows})
        if self.data.text:
            raise InputError("For data with text columns, give init as point names or a partition.")
        centres = load(items, as_points=True).numbers()
        if centres.shape[1] != self.points.shape[1]:
            raise InputError(
                f"Each centre in init has {counted(centres.shape[1], 'number')}, but the data has "
                f"the columns {listed(self.data.columns)}."
            )
        return Start(centres)

    def _labels_of_sets(self, sets: Collection[Collection[str]]) -> Ints:
        labels = np.full(len(self.data), -1)
        for cluster, names in enumerate(sets):
            for row in map(self.data.row, names):
                if labels[row] >= 0:
                    raise InputError(f"init has {self.data.name(row)} twice. Give it one cluster.")
                labels[row] = cluster
        if (labels < 0).any():
            left_out = listed(self.data.named(np.flatnonzero(labels < 0)))
            raise InputError(f"init leaves out {left_out}. Put every point in a cluster.")
        return labels

    def _partition(self, labels: Ints) -> Start:
        count = int(labels.max()) + 1
        if count != self.k:
            raise InputError(f"init has {counted(count, 'cluster')}, but k is {self.k}.")
        return Start(self.centres_of(labels), "partition", {"labels": read_only(labels)})

    def resized(self, centres: Floats) -> Floats:
        """Centres, cut or extended to k. Each new one is the point that is farthest from them."""
        while len(centres) < self.k:
            farthest = self.distances_to(centres).min(axis=1).argmax()
            centres = np.vstack([centres, self.points[farthest]])
        return centres[: self.k]


def _is_set_of_names(item: object) -> bool:
    if isinstance(item, set | frozenset):
        return bool(item)
    return isinstance(item, list | tuple) and bool(item) and isinstance(item[0], str)
