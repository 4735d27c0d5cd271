"""Awkward but honest data gives a finite answer or an InputError, and is never changed."""

import gc
import re
import tracemalloc

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
import pytest
from catalogue import METHODS
from scipy.spatial import KDTree

import clustutor as ct
from clustutor import measures as m

CLOUD = np.random.default_rng(0).integers(0, 50, (14, 2))
HARD = {
    "one point": np.array([[1.0, 2.0]]),
    "two points": np.array([[1.0, 2.0], [3, 4]]),
    "identical": np.full((9, 2), 0.1),
    "collinear": np.outer(np.arange(9), [0.1, 0.2]),
    "huge": CLOUD * 1e90,
    "too huge": CLOUD * 1e300,
    "tiny": CLOUD * 1e-90,
    "float32": (CLOUD / 7).astype(np.float32),
    "int8": (CLOUD * 5 - 120).astype(np.int8),
    "int64": CLOUD * 2**56,
    "masked": np.ma.masked_greater(CLOUD, 45),
    "missing": np.where(CLOUD > 45, np.nan, CLOUD),
}
MEASURES = {
    f.__name__: lambda x, f=f: f(x, np.arange(len(x)) % 2)
    for f in (
        m.sse,
        m.tss,
        m.cohesion,
        m.separation,
        m.silhouette,
        m.calinski_harabasz,
        m.dunn,
        m.i_index,
        m.xie_beni,
        m.similarity_correlation,
    )
} | {
    "hopkins": m.hopkins,
    "cophenetic": lambda x: m.cophenetic_correlation(ct.agglomerative(x)),
    "choose_k": lambda x: ct.choose_k(x, 3),
}


@pytest.mark.parametrize("data", HARD)
@pytest.mark.parametrize("name", METHODS | MEASURES)
def test_a_finite_answer_or_a_clear_error(name, data):
    points = HARD[data].copy()
    try:
        result = (METHODS | MEASURES)[name](points)
    except ct.InputError:
        assert data not in ("float32", "int8"), "this data is fine"
    else:
        assert data not in ("too huge", "masked", "missing")
        fields = ["value", "heights", "centres", "memberships", "cost"] + ["scores"] * (
            "ldof" not in name[1:]
        )
        assert all(np.isfinite(getattr(result, field, 0)).all() for field in fields)
        assert not re.search(r"\b(nan|inf)\b", str(result.explain()))
        ct.plot(result)
    assert np.array_equal(points, HARD[data], equal_nan=True)


@pytest.mark.parametrize("scale", [1e-80, 1e80])
@pytest.mark.parametrize(
    "name",
    ["kmeans", "kmedoids", "cure", "fuzzy_cmeans", "gaussian_mixture", "rough_kmeans", "optics"],
)
def test_the_unit_changes_no_label(name, scale):
    points = np.random.default_rng(1).normal(size=(20, 2))
    assert (METHODS[name](points * scale).labels == METHODS[name](points).labels).all()


@pytest.mark.parametrize(
    "name",
    [
        "kmedoids",
        "single",
        "diana",
        "cure",
        "rock",
        "optics",
        "birch",
        "incremental",
        "depth_outliers",
        "kmodes",
        "fuzzy_cmeans",
    ],
)
def test_too_many_points_are_refused_before_anything_large_is_allocated(name):
    points = np.random.default_rng(0).random((120_000, 2))
    tracemalloc.start()
    with pytest.raises(ct.InputError, match="takes at most"):
        METHODS[name](points)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6


def test_too_many_neighbours_are_refused():
    with pytest.raises(ct.InputError, match="fewer neighbours"):
        ct.lof(np.random.default_rng(0).random((100_000, 2)), 50_000)


@pytest.mark.parametrize("kind", ["plain", "ties", "far point", "offset"])
def test_the_search_in_many_columns_is_exact(kind):
    random = np.random.default_rng(0)
    points = random.integers(0, 3, (700, 12)) * 1.0 if kind == "ties" else random.random((700, 12))
    points[0] += 1e9 * (kind == "far point")
    points += 1e9 * (kind == "offset")
    right = KDTree(points).query(points, 8)[0][:, -1]
    assert ct.distance_outliers(points, 7).k_distances == pytest.approx(right, rel=1e-12)


def test_a_thousand_slider_moves_leak_nothing(table):
    explorer = ct.explore(ct.dbscan(table, 1, 3))

    def held_after(moves):
        for move in range(moves):
            explorer.controls["eps"].value = 1 + move % 20 / 10
        gc.collect()
        return len(gc.get_objects()), len(ipywidgets.widgets.widget._instances)

    (objects, widgets), (objects_after, widgets_after) = held_after(40), held_after(1000)
    assert objects_after < objects + 500 and widgets_after == widgets and not plt.get_fignums()
