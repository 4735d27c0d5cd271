"""Known mistakes. Each is the one implementation, with a parameter or a small part changed."""

import tomllib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from typing import Any

import numpy as np

from .. import measures as m
from ..clustering.agglomerative import LINKAGES, Agglomerative
from ..clustering.dbscan import DBSCAN
from ..clustering.fuzzy import FuzzyCMeans
from ..clustering.hierarchy import Hierarchy
from ..clustering.kmeans import KMeans
from ..clustering.kmedoids import KMedoids
from ..clustering.optics import OPTICS
from ..core.arrays import Array
from ..core.checks import seeded
from ..core.files import shipped
from ..core.neighbours import Neighbourhoods
from ..measures.classes import External
from ..measures.measure import Internal, coded
from ..measures.pairwise import Pairwise
from ..outliers.density import DensityOutliers
from ..outliers.deviation import DeviationOutliers
from ..outliers.distance import DistanceOutliers
from ..outliers.ldof import LDOF
from ..outliers.lof import LOF
from ..outliers.neighbourly import NeighbourScoring
from ..outliers.pldof import PLDOF
from ..outliers.subspaces import SubspaceOutliers
from ..outliers.threshold import Threshold
from .variants import altered, changed, varied


@dataclass(frozen=True)
class Mistake:
    name: str
    kinds: Any  # the classes of run that it can be made in
    runs: Callable[[Any], Any]  # the run as it then goes, or several ways that it may

    @property
    def words(self) -> str:
        return _diagnoses()[self.name]

    def made_in(self, run: Any, most: int = 150) -> list[Any]:
        if isinstance(run, Threshold) and self.kinds is not Threshold:
            return [
                Threshold(s, run.top) for s in self.made_in(run.run) if np.isfinite(s.scores).all()
            ]
        with np.errstate(all="ignore"):
            made = self.runs(run) if isinstance(run, self.kinds) else None
            return [
                each
                for each in islice(made if isinstance(made, Iterable) else [made], most)
                if each
            ]


@cache
def _diagnoses() -> dict[str, str]:
    return tomllib.loads((shipped("data") / "diagnoses.toml").read_text(encoding="utf-8"))


def _exactly_k(run: Any) -> Iterator[Any]:
    """Any of the tied neighbours may be the one that was dropped, so try many."""
    near, random = run.near, seeded(0)
    owner = near.owners
    tied = run.space.reach(near.distances, run.space.first[owner]) >= near.radii[owner]

    class Dropping:
        def neighbourhoods(self) -> Neighbourhoods:
            order = np.lexsort((tied * random.uniform(1, 2, len(tied)), owner))
            before = near.weights[order].cumsum() - near.weights[order]
            weights = np.empty(len(order))
            weights[order] = np.clip(
                near.k - before + before[near.starts[owner]], 0, near.weights[order]
            )
            return altered(near, weights=weights)

    method = type("Dropped", (Dropping, type(run)), {})
    for _ in range((near.sizes > near.k).any() * (1 + 400_000 // len(owner))):
        yield varied(run, method=method)


class Itself:
    def neighbourhoods(self: Any) -> Neighbourhoods:
        near = Neighbourhoods(self.space, self.k - 1, self.piles())
        return altered(
            near, weights=near.weights + np.isin(np.arange(len(near.weights)), near.starts)
        )


class ItselfToo(Itself):
    def neighbourhoods(self: Any) -> Neighbourhoods:
        return Itself.neighbourhoods(changed(self, k=self.k + 1))


class Misprinted:
    def relative(self, density: Array) -> Array:
        return density / density


class OwnKDistance:
    def lengths(self: Any) -> Array:
        return np.maximum(self.near.radii[self.near.owners], self.near.distances)


class Strict:
    def reach(self: Any, rows: Any) -> Any:
        return 2 * self.eps - self.space.reach(self.eps, rows)


class RawFloats:
    def reach(self: Any, rows: Any) -> Any:
        return self.eps + 0 * self.space.blur[rows]


class BordersSpread:
    def spreading(self, core: Array, others: Array, near: Array) -> Array:
        while (wider := np.flatnonzero((near & core[others]).any(axis=1) & ~core)).size:
            core = core | np.isin(np.arange(len(core)), wider)
        return core


class OwnCompanion:
    def counts(self: Any, is_own: Array) -> Array:
        return self.sizes


class OverB:
    def scale(self, a: Array, b: Array) -> Array:
        return b


def _scores(scale: Callable[[Any], Array]) -> Callable[[Any], Any]:
    return lambda run: changed(run, scores=scale(run))


def _value(formula: Callable[[Any], float]) -> Callable[[Any], Any]:
    return lambda measure: changed(measure, value=formula(measure))


def _metric(name: str) -> Callable[[Any], Any]:
    return lambda run: varied(run, metric=name) if run.data.matrix is None else None


def _sizes(run: Any) -> Array:
    return run.near.sizes[run.space.place]


def _hops(run: OPTICS) -> Array:
    """The distance to each point from the one that reached it."""
    pairs = np.column_stack([run.came_from, np.arange(len(run.data))])
    return run.space.within_each(pairs)[:, 0, 1]


def _kinds_swapped(run: SubspaceOutliers) -> Any:
    other = {"weak": "strong", "strong": "weak", "trivial": "trivial"}
    return changed(run, kinds={key: other[kind] for key, kind in run.kinds.items()})


def _stopped(run: KMeans) -> list[Any]:
    return [
        varied(run, max_rounds=rounds) for rounds in range(1, min(run.rounds - run.converged, 20))
    ]


def _noise_counted(measure: Any) -> Any:
    given = measure.arguments
    source = given.get("labels") if given.get("labels") is not None else given.get("data")
    if measure.coverage == 1:
        return None
    return varied(measure, labels=coded(source, "labels")[0] + 1)


METRIC = (NeighbourScoring, DBSCAN, Hierarchy, KMedoids, Pairwise)
RATIO = (DensityOutliers, LDOF)
MISTAKES = [
    Mistake("dropped tie", NeighbourScoring, _exactly_k),
    Mistake("own neighbour", NeighbourScoring, lambda r: [varied(r, Itself), varied(r, ItselfToo)]),
    Mistake("squared distance", METRIC, _metric("sqeuclidean")),
    Mistake("Manhattan distance", (*METRIC, KMeans), _metric("manhattan")),
    Mistake("Euclidean distance", (*METRIC, KMeans), _metric("euclidean")),
    Mistake("k too small", NeighbourScoring, lambda r: varied(r, k=r.k - 1)),
    Mistake("k too large", NeighbourScoring, lambda r: varied(r, k=r.k + 1)),
    Mistake("sum for mean", NeighbourScoring, _scores(lambda r: r.scores * _sizes(r))),
    Mistake("divided by k", NeighbourScoring, _scores(lambda r: r.scores * _sizes(r) / r.k)),
    Mistake("k-distance", DistanceOutliers, _scores(lambda r: r.k_distances)),
    Mistake("density", DistanceOutliers, _scores(lambda r: 1 / r.scores)),
    Mistake("upside down", RATIO, _scores(lambda r: 1 / r.scores)),
    Mistake(
        "misprint 10-30",
        DensityOutliers,
        lambda r: varied(r, Misprinted) if r.symbol == "OF2" else None,
    ),
    Mistake("LOF for OF2", DensityOutliers, lambda r: varied(r, method=LOF)),
    Mistake("OF2 for LOF", LOF, lambda r: varied(r, method=DensityOutliers)),
    Mistake("OF1 for a ratio", RATIO, lambda r: varied(r, method=DistanceOutliers)),
    Mistake("own k-distance", LOF, lambda r: varied(r, OwnKDistance)),
    Mistake("pairs miscounted", LDOF, _scores(lambda r: 2 * r.scores)),
    Mistake("bend included", Threshold, lambda r: None if r.top else Threshold(r.run, r.count + 1)),
    Mistake(
        "MinPts without the point",
        (DBSCAN, OPTICS, PLDOF),
        lambda r: varied(r, min_pts=r.min_pts + 1),
    ),
    Mistake("< for <=", DBSCAN, lambda r: varied(r, Strict)),
    Mistake("float error", DBSCAN, lambda r: varied(r, RawFloats)),
    Mistake("expanded from a border", DBSCAN, lambda r: varied(r, BordersSpread)),
    Mistake("border as noise", DBSCAN, lambda r: changed(r, labels=np.where(r.core, r.labels, -1))),
    Mistake("plain distance", OPTICS, lambda r: changed(r, reachability=_hops(r))),
    Mistake(
        "own core distance",
        OPTICS,
        lambda r: changed(r, reachability=np.maximum(_hops(r), r.core_distances)),
    ),
    Mistake("not pruned", PLDOF, lambda r: varied(r, min_pts=len(r.data) + 1, eps=r.eps)),
    Mistake(
        "itself within the radius",
        SubspaceOutliers,
        lambda r: varied(r, max_neighbours=r.max_neighbours - 1),
    ),
    Mistake("weak for strong", SubspaceOutliers, _kinds_swapped),
    Mistake("variance without", DeviationOutliers, _scores(lambda r: r.without)),
    Mistake(
        "mean not moved",
        DeviationOutliers,
        _scores(lambda r: (r.squares - r.variance) / (len(r.data) - 1)),
    ),
    Mistake("power of m", FuzzyCMeans, lambda r: varied(r, fuzzifier=2 * r.fuzzifier - 1)),
    Mistake("stopped early", KMeans, _stopped),
    Mistake("half a round ahead", KMeans, lambda r: changed(r, labels=r.nearest(r.centres))),
    Mistake(
        "errors not squared",
        KMeans,
        lambda r: changed(r, cost=np.sqrt(r.errors(r.labels, r.centres)).sum()),
    ),
    Mistake("mean error", KMeans, lambda r: changed(r, cost=r.cost / len(r.labels))),
    *(
        Mistake(f"{name} linkage", Agglomerative, partial(varied, linkage=name))
        for name in LINKAGES
    ),
    Mistake(
        "Ward's scale",
        Agglomerative,
        lambda r: changed(r, heights=r.heights**2 / 2) if r.linkage == "ward" else None,
    ),
    Mistake(
        "squared heights",
        Agglomerative,
        lambda r: changed(r, heights=r.heights**2) if r.squared else None,
    ),
    Mistake("natural log", m.Entropy, _value(lambda e: e.value * np.log(2))),
    Mistake("log10", m.Entropy, _value(lambda e: e.value * np.log10(2))),
    Mistake("unweighted entropy", m.Entropy, _value(lambda e: e.each.mean())),
    Mistake(
        "unweighted purity", m.Purity, _value(lambda p: (p.counts.max(axis=1) / p.sizes).mean())
    ),
    Mistake(
        "n for the clustered count",
        (m.Entropy, m.Purity, m.Silhouette),
        _value(lambda x: x.value * x.coverage),
    ),
    Mistake("noise as a cluster", (External, Internal), _noise_counted),
    Mistake("purity for error", m.Purity, _value(lambda p: 1 - p.value)),
    Mistake("Jaccard for Rand", m.Rand, lambda x: varied(x, method=m.Jaccard)),
    Mistake("Rand for Jaccard", m.Jaccard, lambda x: varied(x, method=m.Rand)),
    Mistake(
        "precision for recall",
        (m.Precision, m.Recall),
        lambda x: [varied(x, method=m.Precision), varied(x, method=m.Recall)],
    ),
    Mistake("own companion", m.Silhouette, lambda x: varied(x, OwnCompanion)),
    Mistake("divided by b", m.Silhouette, lambda x: varied(x, OverB)),
    Mistake(
        "degrees of freedom",
        m.CalinskiHarabasz,
        _value(lambda x: x.value * (x.k - 1) / (x.covered - x.k)),
    ),
    Mistake(
        "index upside down",
        (m.Dunn, m.CalinskiHarabasz, m.XieBeni),
        _value(lambda x: np.divide(1, x.value)),
    ),
    Mistake("Hopkins' direction", m.HopkinsRatio, _value(lambda h: 1 - h.value)),
    Mistake(
        "Hopkins with powers",
        m.HopkinsRatio,
        _value(lambda h: (h.u**2).sum() / (h.u**2 + h.w**2).sum()),
    ),
]
