"""The quantities that books print, each computed by the library. data/printed.toml names them.

A function gives the value, and may add the working that led to it.
"""

import numpy as np

from ..algorithms.clustering.agglomerative import agglomerative
from ..algorithms.measures import classes, pairs
from ..algorithms.measures.correlations import cophenetic_correlation
from ..algorithms.outliers.density_outliers import density_outliers
from ..algorithms.outliers.distance_outliers import distance_outliers
from ..algorithms.outliers.threshold import threshold
from ..core.dataset import Dataset
from ..core.run import Run
from ..core.working import Block

Worked = tuple[float, list[Block]]


def distance(data: Dataset, a: str, b: str) -> float:
    return data.distances().around(data.row(a))[data.row(b)]


def squared_distance(data: Dataset, a: str, b: str) -> float:
    return distance(data, a, b) ** 2


def k_distance(data: Dataset, k: int, name: str) -> float:
    return distance_outliers(data, k).k_distances[data.row(name)]


def neighbourhood(data: Dataset, k: int, name: str) -> set[str]:
    return set(distance_outliers(data, k).neighbourhood(name))


def of1(data: Dataset, k: int, name: str) -> Worked:
    run, row = distance_outliers(data, k), data.row(name)
    return run.scores[row], run.formulas(row)


def bend_position(data: Dataset, k: int) -> float:
    return threshold(distance_outliers(data, k)).bend.at + 1


def bend_value(data: Dataset, k: int) -> Worked:
    cut = threshold(distance_outliers(data, k))
    return cut.value, cut.run.formulas(cut.order()[cut.bend.at])


def outliers(data: Dataset, k: int) -> set[str]:
    return set(threshold(distance_outliers(data, k)).outliers)


def density(data: Dataset, k: int, name: str) -> Worked:
    run, row = density_outliers(data, k), data.row(name)
    return run.densities[row], run.groundwork(row)


def of2(data: Dataset, k: int, name: str) -> Worked:
    run, row = density_outliers(data, k), data.row(name)
    return run.scores[row], run.formulas(row)


def top_by_of1(data: Dataset, k: int, top: int) -> set[str]:
    return set(distance_outliers(data, k).ranking[:top])


def top_by_of2(data: Dataset, k: int, top: int) -> set[str]:
    return set(density_outliers(data, k).ranking[:top])


def _region(run: Run, name: str) -> list[int]:
    return [run.data.row(member) for member in (name, *run.neighbourhood(name))]


def density_ratio(data: Dataset, k: int, a: str, b: str) -> float:
    run = density_outliers(data, k)
    return run.densities[_region(run, a)].mean() / run.densities[_region(run, b)].mean()


def regional_of2(data: Dataset, k: int, name: str) -> float:
    run = density_outliers(data, k)
    return run.scores[_region(run, name)].mean()


def height(data: Dataset, linkage: str, merge: int) -> float:
    return agglomerative(data, linkage).heights[merge - 1]


def cophenetic(data: Dataset, linkage: str) -> float:
    return cophenetic_correlation(agglomerative(data, linkage)).value


def of_counts(data: Dataset, measure: str, *cell: int | str) -> float:
    return getattr(classes, measure)(data, None, *cell).value


def of_labels(data: Dataset, measure: str) -> float:
    return getattr(pairs, measure)(*data.points.T).value


def correlation_of_all_cells(data: Dataset) -> float:
    same_cluster, same_class = (column[:, None] == column for column in data.points.T)
    return np.corrcoef(same_cluster.ravel(), same_class.ravel())[0, 1]
