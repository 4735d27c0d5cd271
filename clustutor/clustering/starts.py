"""Where the first centres come from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core import ties
from ..core.arrays import Array
from ..core.checks import InputError, counted, listed, one_of, whole
from ..core.formula import formula, vector
from ..core.groups import means
from ..core.loading import load
from ..core.working import Block, Table
from .agglomerative import Agglomerative

if TYPE_CHECKING:
    from .alternating import Alternating

STRATEGIES = {
    "k-means++": "Pick a point at random, then each next with a chance that follows its squared "
    "distance from those picked",
    "farthest": "Pick a point at random, then each time the point farthest from those picked",
    "random": "Pick different points at random",
    "hierarchical": "Cut Ward's hierarchy into k clusters, and take their means",
}


@dataclass(frozen=True, eq=False)
class Start:
    centres: Array
    sentence: str
    working: Sequence[Block] = ()

    def listing(self) -> list[Block]:
        return [formula("c_# = #", c, vector(centre)) for c, centre in enumerate(self.centres[:8])]


def is_default(init: Any) -> bool:
    return isinstance(init, str) and init == "k-means++"


def choose(run: "Alternating", init: Any, random: Any) -> Start:
    if isinstance(init, Start):
        return init
    if not isinstance(init, str):
        return _given(run, init)
    strategy = one_of("start", init.replace("kmeans", "k-means").removesuffix("-first"), STRATEGIES)
    if strategy == "hierarchical":
        centres = means(run.points, Agglomerative(run.data, "ward").cut(run.k), run.k)
        return Start(centres, f"{STRATEGIES[strategy]}.")
    rows, cells = [random.randint(len(run.points))], []
    blurred = 2 * ties.blur(run.points).sum(axis=1).max() if strategy == "farthest" else 0
    gaps = np.full(len(run.points), np.inf)
    while len(rows) < run.k:
        gaps = np.minimum(gaps, run.distances(run.points[rows[-1:]])[0])
        squares = gaps if getattr(run, "metric", "") == "sqeuclidean" else (gaps / gaps.max()) ** 2
        weights = {
            "k-means++": squares,
            "random": gaps > 0,
            "farthest": ties.lowest(-gaps, blurred),
        }[strategy]
        ladder = weights.cumsum(dtype=float)
        rows.append(int(ladder.searchsorted(random.uniform() * ladder[-1], "right")))
        cells.append([gaps[rows[-1]], weights[rows[-1]] / ladder[-1]])
    names = run.data.named(rows)
    table = Table(
        ["centre", "point", "distance from those before", "chance"],
        [[f"c{c}", names[c], *line] for c, line in enumerate([["", 1 / len(gaps)], *cells][:8])],
    )
    return Start(run.points[rows], f"{STRATEGIES[strategy]}: {listed(names)}.", [table])


def _given(run: "Alternating", init: Any) -> Start:
    if not np.iterable(init):
        raise InputError(f"init must be point names, centres, or one of {listed(STRATEGIES)}.")
    items = np.asarray(init) if hasattr(init, "shape") else list(init)
    if len(items) != run.k:
        raise InputError(f"init gives {counted(len(items), 'centre')}, but k is {run.k}.")
    if all(isinstance(item, str) for item in items):
        centres = run.points[[run.data.row(name) for name in items]]
        return Start(centres, f"Start from the points {listed(items)}.")
    if run.data.text:
        raise InputError("For data with text columns, give init as point names.")
    centres = load(init if isinstance(init, np.ndarray) else items).numbers()
    if centres.shape[1] != run.points.shape[1]:
        raise InputError(
            f"Each centre in init has {counted(centres.shape[1], 'number')}, but the data has "
            f"the columns {listed(run.data.columns)}."
        )
    return Start(centres, "Start from the given centres.")


def resized(run: "Alternating", k: Any) -> Any:
    """A given start, cut or extended to k centres. Each new one is the point farthest from them."""
    k, centres = whole("k", k, 1, len(run.points)), run.start.centres
    if run.data.text:
        return run.init if k == run.k else "k-means++"
    while len(centres) < k:
        centres = np.vstack([centres, run.points[run.distances(centres).min(axis=0).argmax()]])
    return centres[:k]
