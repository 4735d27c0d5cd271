"""What measures are given: a labelling of some data, or a table of counts by cluster and class."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from ...core.arrays import NOISE, Array, Floats, Frozen, Ints
from ...core.checks import InputError, counted, quoted, suggestion, within_limit
from ...core.dataset import Dataset
from ...core.formula import show
from ...core.metrics import MetricLike
from ...core.run import Run, Values
from ...reading.loading import load

MAX_PAIRWISE = 50_000  # points, for a measure over all pairs
Labels = Run | Iterable[object]
Item = TypeVar("Item")


class Clusters(Frozen):
    """A label from 0 for each point. Measures leave out the noise, whose label is -1."""

    def __init__(self, labels: Ints, names: Sequence[str]) -> None:
        self.labels, self.names, self.k = labels, tuple(names), len(names)
        self.rows: Ints = np.flatnonzero(labels != NOISE)  # the clustered points
        self.own: Ints = labels[self.rows]  # their labels
        self.sizes: Ints = np.bincount(self.own)

    def number(self, name: object) -> int:
        return position("cluster", name, self.names)


class Counts(Frozen):
    """How many points each cluster (a row) has of each class (a column)."""

    def __init__(
        self, counts: Floats, clusters: Sequence[str], classes: Sequence[str], total: int
    ) -> None:
        self.counts, self.clusters, self.classes = counts, tuple(clusters), tuple(classes)
        self.total = total  # of points, noise included


def position(what: str, name: object, names: Sequence[str]) -> int:
    if str(name) not in names:
        raise InputError(f"There is no {what} {quoted(name)}. {suggestion(name, names)}")
    return names.index(str(name))


def undefined(measure: str, why: str) -> InputError:
    return InputError(f"{measure} is undefined here: {why}, so it would divide by zero.")


def clustered(data: object, labels: Labels | None, least: int) -> Values:
    """The data and its clusters, from a run, or from data and labels."""
    source = data if labels is None else labels
    if labels is None and not isinstance(data, Run):
        raise InputError("This measure needs the data and its labels, or a run.")
    points: Dataset = data.data if isinstance(data, Run) else load(data)
    clusters = Clusters(*coded(source, "labels", len(points)))
    if clusters.k < least:
        raise InputError(
            "This measure is undefined for one cluster: there is no other to compare it with."
        )
    return {"data": points, "labels": source, "clusters": clusters}


def any_clusters(data: object, labels: Labels | None = None) -> Values:
    return clustered(data, labels, least=1)


def several_clusters(data: object, labels: Labels | None = None) -> Values:
    return clustered(data, labels, least=2)


def pairwise(
    data: object, labels: Labels | None = None, metric: MetricLike = "euclidean"
) -> Values:
    values = clustered(data, labels, least=2)
    within_limit("A measure over all pairs", len(values["clusters"].rows), MAX_PAIRWISE)
    return values


def against_classes(labels: object, classes: Labels | None = None) -> Values:
    """The table of counts: from labels and classes, a run whose data has classes, or as given."""
    if isinstance(labels, Run) and isinstance(classes, str | None):
        title = classes or labels.data.classes
        classes = None if title is None else labels.data.column(title)
    if classes is None:
        return {"tally": _given_counts(labels)}
    rows, clusters = coded(labels, "labels")
    columns, names = coded(classes, "classes", len(rows), noise=False)
    present, columns = np.unique(columns[rows != NOISE], return_inverse=True)
    within_limit("The table of counts", len(clusters) * len(present), 25_000_000, "cells")
    counts = np.zeros((len(clusters), len(present)))
    np.add.at(counts, (rows[rows != NOISE], columns), 1)
    return {"tally": Counts(counts, clusters, [names[at] for at in present], len(rows))}


def _given_counts(table: object) -> Counts:
    if isinstance(table, Run) or len((data := load(table, as_points=True)).columns) < 2:
        raise InputError(
            "Give the labels and the classes, or a table with a column for each class."
        )
    counts, classes, clusters = data.numbers(), data.columns, data.names
    if classes[0].lower() == "cluster":
        counts, classes, clusters = counts[:, 1:], classes[1:], tuple(map(show, counts[:, 0]))
    elif clusters[0] == "X1":  # the rows had no names
        clusters = tuple(map(str, range(len(counts))))
    if classes[0] in ("x", "x1"):
        classes = tuple(map(str, range(len(classes))))
    if (counts < 0).any() or (counts % 1).any() or not counts.any():
        raise InputError("A table of counts holds whole numbers of 0 or more, and not only zeros.")
    rows, columns = np.flatnonzero(counts.any(axis=1)), np.flatnonzero(counts.any(axis=0))
    return Counts(
        counts[np.ix_(rows, columns)],
        [clusters[row] for row in rows],
        [classes[column] for column in columns],
        int(counts.sum()),
    )


def hierarchy(run: object, measure: str) -> Run:
    if not isinstance(run, Run) or not hasattr(type(run), "linkage_matrix"):
        raise InputError(f"{measure} needs a tree: a run of agglomerative() or diana().")
    return run


def coded(
    given: object, what: str, count: int | None = None, noise: bool = True
) -> tuple[Ints, list[str]]:
    """Labels or classes as 0, 1, ..., with noise as -1, and the name of each."""
    distinct, codes = np.unique(_values(given, what, count), return_inverse=True)
    names = [str(name) if isinstance(name, str) else show(float(name)) for name in distinct]
    if noise and "-1" in names:
        at = names.index("-1")
        codes = np.where(codes == at, NOISE, codes - (codes > at))
        del names[at]
    if not names:
        raise InputError("Every point is noise (-1), so there is no cluster to measure.")
    return codes, names


def _values(given: object, what: str, count: int | None) -> Array:
    if isinstance(given, Run):
        if not hasattr(given, "labels"):
            raise InputError(f"{given.title} makes no clusters, so it has no labels to measure.")
        given = given.labels
    if not isinstance(given, Iterable) or isinstance(given, str):
        raise InputError(
            f"The {what} must be a run, or a list with one for each point, not {quoted(given)}."
        )
    values = np.asarray(given) if hasattr(given, "dtype") else np.array(list(given), dtype=object)
    if values.ndim != 1 or not len(values) or len(values) != (count or len(values)):
        raise InputError(
            f"The {what} have the wrong length: their shape is {values.shape}, for "
            f"{counted(count, 'point') if count else 'the points'}. Give one for each point."
        )
    if values.dtype.kind in "iub" and not np.ma.is_masked(given):
        return values
    for row, value in enumerate(given if np.ma.is_masked(given) else values):
        if value is None or str(value).strip() in ("", "nan", "<NA>", "--"):
            raise InputError(f"Point {row + 1} is missing from the {what}. Give it one.")
    return values.astype(str if any(isinstance(value, str) for value in values) else float)


def progress(items: Sequence[Item], what: str) -> Iterable[Item]:
    """A progress bar, which appears only if the work turns out to be long."""
    from tqdm.auto import tqdm

    return tqdm(items, what, leave=False, delay=3)
