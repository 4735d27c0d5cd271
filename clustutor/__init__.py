"""Clustering and outlier detection that shows its working.

>>> import clustutor as ct
>>> run = ct.distance_outliers("table-10-10", k=2)
>>> run.neighbourhood("X7")
('X8', 'X10')
"""

from importlib import import_module
from typing import TYPE_CHECKING

from . import explanations as explanations
from . import measures
from . import views as views
from .algorithms.clustering.agglomerative import agglomerative
from .algorithms.clustering.birch import birch
from .algorithms.clustering.bisecting_kmeans import bisecting_kmeans
from .algorithms.clustering.cure import cure
from .algorithms.clustering.dbscan import dbscan
from .algorithms.clustering.diana import diana
from .algorithms.clustering.fuzzy_cmeans import fuzzy_cmeans
from .algorithms.clustering.gaussian_mixture import gaussian_mixture
from .algorithms.clustering.grid_clusters import grid_clusters
from .algorithms.clustering.k_distance_plot import k_distance_plot
from .algorithms.clustering.kmeans import kmeans
from .algorithms.clustering.kmedoids import kmedoids
from .algorithms.clustering.kmodes import kmodes
from .algorithms.clustering.kprototypes import kprototypes
from .algorithms.clustering.optics import optics
from .algorithms.clustering.rock import rock
from .algorithms.clustering.rough_kmeans import rough_kmeans
from .algorithms.measures.choose_k import choose_k
from .algorithms.measures.compare import compare
from .algorithms.method import method
from .algorithms.outliers.boxplot_outliers import boxplot_outliers
from .algorithms.outliers.cluster_outliers import cluster_outliers
from .algorithms.outliers.density_outliers import density_outliers
from .algorithms.outliers.depth_outliers import depth_outliers
from .algorithms.outliers.deviation_outliers import deviation_outliers
from .algorithms.outliers.distance_outliers import distance_outliers
from .algorithms.outliers.indegree_outliers import indegree_outliers
from .algorithms.outliers.ldof import ldof
from .algorithms.outliers.lof import lof
from .algorithms.outliers.mahalanobis_outliers import mahalanobis_outliers
from .algorithms.outliers.novelty_outliers import novelty_outliers
from .algorithms.outliers.pldof import pldof
from .algorithms.outliers.pmldof import pmldof
from .algorithms.outliers.subspace_outliers import subspace_outliers
from .algorithms.outliers.threshold import threshold
from .core.checks import InputError
from .core.dataset import Dataset
from .core.metrics import minkowski
from .core.working import Shown
from .reading.distance_tables import from_distances, from_similarities
from .reading.loading import load
from .reading.shapes import generate
from .teaching.checking import check
from .teaching.code_checking import check_code
from .teaching.exercises import exercise
from .teaching.questions import question
from .teaching.verification import verify
from .teaching.worksheets import worksheets

# These load matplotlib or the widgets, so they wait until they are used.
_LAZY = {
    "plot": ".views.figures",
    "export": ".views.exporting",
    "explore": ".widgets.explorer",
    "workbench": ".widgets.workbench",
}
Shown.renderers.update(
    practice=lambda each: import_module(".widgets.practice", __name__).show(each),
    form=lambda each: import_module(".widgets.form", __name__).show_form(each),
)
if TYPE_CHECKING:
    from .views.exporting import export
    from .views.figures import plot
    from .widgets.explorer import explore
    from .widgets.workbench import workbench

__all__ = [
    "Dataset", "InputError", "load", "from_distances", "from_similarities", "generate",
    "minkowski", "method",
    "distance_outliers", "density_outliers", "threshold", "lof", "ldof", "pldof", "pmldof",
    "subspace_outliers", "mahalanobis_outliers", "cluster_outliers", "depth_outliers",
    "indegree_outliers", "deviation_outliers", "novelty_outliers", "boxplot_outliers",
    "dbscan", "k_distance_plot",
    "kmeans", "bisecting_kmeans", "kmedoids", "agglomerative", "diana",
    "kmodes", "kprototypes", "birch", "cure", "rock", "optics", "grid_clusters",
    "gaussian_mixture", "fuzzy_cmeans", "rough_kmeans",
    "measures", "choose_k", "compare",
    "plot", "explore", "export", "workbench",
    "verify", "check", "question", "check_code", "exercise", "worksheets",
]  # fmt: skip


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module 'clustutor' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
