"""Every method by name, for the command and the workbench."""

from typing import Any

from ..clustering.agglomerative import Agglomerative
from ..clustering.birch import BIRCH
from ..clustering.bisecting import BisectingKMeans
from ..clustering.cure import CURE
from ..clustering.dbscan import DBSCAN
from ..clustering.diana import Diana
from ..clustering.fuzzy import FuzzyCMeans
from ..clustering.grid import GridClusters
from ..clustering.k_distance import KDistancePlot
from ..clustering.kmeans import KMeans
from ..clustering.kmedoids import KMedoids
from ..clustering.kprototypes import KModes, KPrototypes
from ..clustering.mixture import GaussianMixture
from ..clustering.optics import OPTICS
from ..clustering.rock import ROCK
from ..clustering.rough import RoughKMeans
from ..core.dataset import Dataset
from ..core.run import Run, parameters
from ..outliers.clustering_based import ClusterOutliers
from ..outliers.density import DensityOutliers
from ..outliers.depth import DepthOutliers
from ..outliers.deviation import DeviationOutliers
from ..outliers.distance import DistanceOutliers
from ..outliers.indegree import IndegreeOutliers
from ..outliers.ldof import LDOF
from ..outliers.lof import LOF
from ..outliers.mahalanobis import MahalanobisOutliers
from ..outliers.neighbourly import NeighbourScoring
from ..outliers.pldof import PLDOF
from ..outliers.pmldof import PMLDOF
from ..outliers.subspaces import SubspaceOutliers

METHODS: dict[str, Any] = {
    "distance_outliers": DistanceOutliers, "density_outliers": DensityOutliers,
    "lof": LOF, "ldof": LDOF, "pldof": PLDOF, "pmldof": PMLDOF,
    "subspace_outliers": SubspaceOutliers, "mahalanobis_outliers": MahalanobisOutliers,
    "cluster_outliers": ClusterOutliers, "depth_outliers": DepthOutliers,
    "indegree_outliers": IndegreeOutliers, "deviation_outliers": DeviationOutliers,
    "dbscan": DBSCAN, "k_distance_plot": KDistancePlot,
    "kmeans": KMeans, "bisecting_kmeans": BisectingKMeans, "kmedoids": KMedoids,
    "agglomerative": Agglomerative, "diana": Diana,
    "kmodes": KModes, "kprototypes": KPrototypes, "birch": BIRCH, "cure": CURE, "rock": ROCK,
    "optics": OPTICS, "grid_clusters": GridClusters, "gaussian_mixture": GaussianMixture,
    "fuzzy_cmeans": FuzzyCMeans, "rough_kmeans": RoughKMeans,
}  # fmt: skip


def required(method: Any) -> list[str]:
    return [name for name, p in list(parameters(method).items())[1:] if p.default is p.empty]


def first_run(name: str, data: Dataset) -> Run:
    """A run with settings that suit the data well enough to start exploring from."""
    method, count = METHODS[name], len(data)
    neighbours = issubclass(method, NeighbourScoring | PLDOF)
    guess: dict[str, Any] = {
        "k": min(max(2, count // 5), 20) if neighbours else min(2 + (count > 9), count),
        "min_pts": min(4, count), "top": 3, "max_neighbours": 1,
    }  # fmt: skip
    if {"eps", "radius"} & set(required(method)):
        guess["eps"] = guess["radius"] = KDistancePlot(data, guess["min_pts"]).suggested_eps
    return method(data, **{name: guess[name] for name in required(method)})
