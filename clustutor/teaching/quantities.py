"""The quantities that books print, each computed by the library. data/printed.toml names them.

A function gives the value, and may add the working that led to it.
"""

from typing import Any

import numpy as np

from .. import measures
from ..clustering.agglomerative import Agglomerative
from ..core.dataset import Dataset
from ..outliers.density import DensityOutliers
from ..outliers.distance import DistanceOutliers
from ..outliers.threshold import Threshold


def distance(data: Dataset, a: str, b: str) -> Any:
    return data.space().around(data.row(a))[data.row(b)]


def squared_distance(data: Dataset, a: str, b: str) -> Any:
    return distance(data, a, b) ** 2


def k_distance(data: Dataset, k: int, name: str) -> Any:
    return DistanceOutliers(data, k).k_distances[data.row(name)]


def neighbourhood(data: Dataset, k: int, name: str) -> Any:
    return set(DistanceOutliers(data, k).neighbourhood(name))


def of1(data: Dataset, k: int, name: str) -> Any:
    run, row = DistanceOutliers(data, k), data.row(name)
    return run.scores[row], run.formulas(row)


def bend_position(data: Dataset, k: int) -> Any:
    return Threshold(DistanceOutliers(data, k)).bend.at + 1


def bend_value(data: Dataset, k: int) -> Any:
    cut = Threshold(DistanceOutliers(data, k))
    return cut.value, cut.run.formulas(cut.order()[cut.bend.at])


def outliers(data: Dataset, k: int) -> Any:
    return set(Threshold(DistanceOutliers(data, k)).outliers)


def density(data: Dataset, k: int, name: str) -> Any:
    run, row = DensityOutliers(data, k), data.row(name)
    return run.densities[row], run.groundwork(row)


def of2(data: Dataset, k: int, name: str) -> Any:
    run, row = DensityOutliers(data, k), data.row(name)
    return run.scores[row], run.formulas(row)


def top_by_of1(data: Dataset, k: int, top: int) -> Any:
    return set(DistanceOutliers(data, k).ranking[:top])


def top_by_of2(data: Dataset, k: int, top: int) -> Any:
    return set(DensityOutliers(data, k).ranking[:top])


def _region(run: DensityOutliers, name: str) -> list[int]:
    return [run.data.row(member) for member in (name, *run.neighbourhood(name))]


def density_ratio(data: Dataset, k: int, a: str, b: str) -> Any:
    run = DensityOutliers(data, k)
    return run.densities[_region(run, a)].mean() / run.densities[_region(run, b)].mean()


def regional_of2(data: Dataset, k: int, name: str) -> Any:
    run = DensityOutliers(data, k)
    return run.scores[_region(run, name)].mean()


def height(data: Dataset, linkage: str, merge: int) -> Any:
    return Agglomerative(data, linkage).heights[merge - 1]


def cophenetic(data: Dataset, linkage: str) -> Any:
    return measures.cophenetic_correlation(Agglomerative(data, linkage)).value


def of_counts(data: Dataset, measure: str, *cell: Any) -> Any:
    return getattr(measures, measure)(data, None, *cell).value


def of_labels(data: Dataset, measure: str) -> Any:
    return getattr(measures, measure)(*data.points.T).value


def correlation_of_all_cells(data: Dataset) -> Any:
    same_cluster, same_class = (column[:, None] == column for column in data.points.T)
    return np.corrcoef(same_cluster.ravel(), same_class.ravel())[0, 1]
