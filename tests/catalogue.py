"""One way to call each method, for the tests that every method must pass."""

import numpy as np
from scipy.spatial.distance import cdist

import clustutor as ct

FROM_DISTANCES = {
    "distance_outliers": lambda data: ct.distance_outliers(data, 2),
    "density_outliers": lambda data: ct.density_outliers(data, 2),
    "threshold": lambda data: ct.threshold(ct.distance_outliers(data, 2)),
    "dbscan": lambda data: ct.dbscan(data, 1.5, 3),
    "k_distance_plot": lambda data: ct.k_distance_plot(data, 3),
}
FROM_POINTS = {}
METHODS = FROM_DISTANCES | FROM_POINTS

_table = ct.load("table-10-10").points
DATA = {
    "table": "table-10-10",
    "one column": [0, 1, 2, 5, 8, 9, 10],
    "four columns": np.random.default_rng(0).normal(size=(9, 4)),
    "piles": [[0, 0]] * 4 + [[1, 0], [1, 0], [0, 2], [4, 4]],
    "distances": ct.from_distances(cdist(_table[3:], _table[3:])),
}
CASES = [(m, d) for m in METHODS for d in DATA if d != "distances" or m in FROM_DISTANCES]
