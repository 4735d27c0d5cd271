"""What the methods that share each point among the clusters have in common."""

import numpy as np

from ...core.checks import whole, within_limit
from ...core.dataset import Dataset
from ...core.run import Values
from ..settings import cluster_count
from .starts import Init, Starts

MAX_POINTS = 100_000


def spread(data: Dataset) -> float:
    """The range of the widest column, against which a move counts as large or small."""
    return float(np.ptp(data.points, axis=0).max()) or 1.0


def soft_count(title: str, data: Dataset, k: int) -> int:
    within_limit(title, len(data.numbers()), MAX_POINTS)
    k = cluster_count(k, data)
    within_limit(title, k * data.points.size, 100_000_000, "numbers times k")
    return k


def with_start(
    arguments: Values, k: int, init: Init, seed: int, max_rounds: int, restarts: int | None
) -> Values:
    """An algorithm's arguments, with k, max_rounds and the best start added."""
    data = arguments["data"]
    k = soft_count(arguments["algorithm"].title, data, k)
    arguments = arguments | {"k": k, "max_rounds": whole("max_rounds", max_rounds, 1)}
    start = Starts.among_points(data, k).best(init, seed, restarts, arguments, usual=3)
    return arguments | {"start": start}
