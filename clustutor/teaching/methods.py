"""The methods that need only data and numbers, by name, for the command and the workbench."""

import pkgutil
from importlib import import_module
from types import ModuleType

from ..algorithms import clustering, outliers
from ..algorithms.clustering.k_distance_plot import k_distance_plot
from ..algorithms.method import Method
from ..core.dataset import Dataset
from ..core.run import Run, Values

NEEDS_MORE = ("threshold", "novelty_outliers", "incremental_kmeans")


def _methods_in(package: ModuleType) -> dict[str, Method]:
    """A method has the name of its file."""
    names = [module.name for module in pkgutil.iter_modules(package.__path__)]
    found = {
        name: getattr(import_module(f".{name}", package.__name__), name, None) for name in names
    }
    return {
        name: m for name, m in found.items() if isinstance(m, Method) and name not in NEEDS_MORE
    }


DETECTORS = _methods_in(outliers)
METHODS = DETECTORS | _methods_in(clustering)


def first_run(name: str, data: Dataset, **given: object) -> Run:
    """A run to start exploring from. What is not given is guessed from the data."""
    method, count = METHODS[name], len(data)
    counts_neighbours = name in DETECTORS and "metric" in method.parameters
    guess: Values = {
        "k": min(max(2, count // 5), 20)
        if counts_neighbours
        else min(3 if count > 9 else 2, count),
        "min_pts": min(4, count),
        "top": 3,
        "max_neighbours": 1,
    }
    if isinstance(start := given.get("init"), list):
        guess["k"] = len(start)
    guess |= given
    if {"eps", "radius"} & (set(method.required) - set(given)):
        plot = k_distance_plot(data, guess["min_pts"], guess.get("metric", "euclidean"))
        guess["eps"] = guess["radius"] = plot.suggested_eps
    return method(data, **{name: guess[name] for name in method.required[1:]} | given)
