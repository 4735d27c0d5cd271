"""Clustering and outlier detection that shows its working.

>>> import clustutor as ct
>>> run = ct.distance_outliers("table-10-10", k=2)
>>> run.neighbourhood("X7")
('X8', 'X10')
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import measures
from . import views as views
from .clustering.agglomerative import Agglomerative
from .clustering.birch import BIRCH
from .clustering.bisecting import BisectingKMeans
from .clustering.cure import CURE
from .clustering.dbscan import DBSCAN
from .clustering.diana import Diana
from .clustering.fuzzy import FuzzyCMeans
from .clustering.grid import GridClusters
from .clustering.k_distance import KDistancePlot
from .clustering.kmeans import KMeans
from .clustering.kmedoids import KMedoids
from .clustering.kprototypes import KModes, KPrototypes
from .clustering.mixture import GaussianMixture
from .clustering.optics import OPTICS
from .clustering.rock import ROCK
from .clustering.rough import RoughKMeans
from .core.checks import InputError
from .core.dataset import Dataset
from .core.distance_tables import from_distances
from .core.loading import load
from .core.shapes import generate
from .core.working import Shown
from .measures.choosing import ChooseK
from .measures.comparing import Compare
from .outliers.clustering_based import ClusterOutliers
from .outliers.density import DensityOutliers
from .outliers.depth import DepthOutliers
from .outliers.deviation import DeviationOutliers
from .outliers.distance import DistanceOutliers
from .outliers.indegree import IndegreeOutliers
from .outliers.ldof import LDOF
from .outliers.lof import LOF
from .outliers.mahalanobis import MahalanobisOutliers
from .outliers.novelty import NoveltyOutliers
from .outliers.pldof import PLDOF
from .outliers.pmldof import PMLDOF
from .outliers.subspaces import SubspaceOutliers
from .outliers.threshold import Threshold
from .teaching.checking import check
from .teaching.exercises import Exercise
from .teaching.verification import verify
from .teaching.worksheets import worksheets

# A method is a class, and calling it makes a run.
distance_outliers = DistanceOutliers
density_outliers = DensityOutliers
threshold = Threshold
lof, ldof, pldof, pmldof = LOF, LDOF, PLDOF, PMLDOF
subspace_outliers = SubspaceOutliers
mahalanobis_outliers = MahalanobisOutliers
cluster_outliers = ClusterOutliers
depth_outliers = DepthOutliers
indegree_outliers = IndegreeOutliers
deviation_outliers = DeviationOutliers
novelty_outliers = NoveltyOutliers
dbscan = DBSCAN
k_distance_plot = KDistancePlot
kmeans = KMeans
bisecting_kmeans = BisectingKMeans
kmedoids = KMedoids
agglomerative = Agglomerative
diana = Diana
kmodes = KModes
kprototypes = KPrototypes
birch = BIRCH
cure = CURE
rock = ROCK
optics = OPTICS
grid_clusters = GridClusters
gaussian_mixture = GaussianMixture
fuzzy_cmeans = FuzzyCMeans
rough_kmeans = RoughKMeans
choose_k = ChooseK
compare = Compare
exercise = Exercise

# These load matplotlib or the widgets, so they wait until they are used.
_LAZY = {
    "plot": ".views.figures",
    "export": ".views.exporting",
    "explore": ".widgets.explorer",
    "workbench": ".widgets.workbench",
}
Shown.renderers["practice"] = lambda each: import_module(".widgets.practice", __name__).show(each)
if TYPE_CHECKING:
    from .views.exporting import export
    from .views.figures import plot
    from .widgets.explorer import explore
    from .widgets.workbench import workbench

__all__ = [
    "Dataset", "InputError", "load", "from_distances", "generate",
    "distance_outliers", "density_outliers", "threshold", "lof", "ldof", "pldof", "pmldof",
    "subspace_outliers", "mahalanobis_outliers", "cluster_outliers", "depth_outliers",
    "indegree_outliers", "deviation_outliers", "novelty_outliers",
    "dbscan", "k_distance_plot",
    "kmeans", "bisecting_kmeans", "kmedoids", "agglomerative", "diana",
    "kmodes", "kprototypes", "birch", "cure", "rock", "optics", "grid_clusters",
    "gaussian_mixture", "fuzzy_cmeans", "rough_kmeans",
    "measures", "choose_k", "compare",
    "plot", "explore", "export", "workbench", "verify", "check", "exercise", "worksheets",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'clustutor' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
