"""Questions about whole clusterings: partitions, centres, costs and heights."""

from typing import Any

import numpy as np

from ..clustering.agglomerative import Agglomerative
from ..clustering.dbscan import DBSCAN
from ..clustering.hierarchy import Hierarchy
from ..core.arrays import Array, numbered
from ..core.checks import counted, whole
from . import answers
from .answers import flattened, is_flat, name_set
from .asked import Answer, Fits, Question, exact, numerical
from .typed import number
from .variants import some_merging


def of_partition(run: Any, answer: Answer) -> Question:
    """The cost, the centres, the medoids or the clusters, by the form of the answer."""
    given, typed, count = answer.given, answer.typed, len(run.data)
    words, costed = flattened(given), hasattr(run, "cost") or hasattr(run, "sse")
    if costed and len(typed) == 1 and not isinstance(given, list) and not answer.what:
        return numerical(getattr(run, "objective", "the cost"), _cost, typed)
    labelling = len(words) == count and (is_flat(given) or set(words) == set(run.data.names))
    if (
        typed
        and hasattr(run, "centres")
        and (answer.what == "centres" or not (answer.what or labelling))
    ):
        return _centres(run, answer)
    if hasattr(run, "medoids") and is_flat(given) and len(words) == run.k < count:
        return exact(
            "the medoids", lambda r: name_set(run.data, list(r.medoids)), name_set(run.data, words)
        )
    return of_clusters(run, answer)


def _cost(run: Any) -> float:
    if not hasattr(run, "cost"):
        return float(run.sse)
    return run.reported(run.cost) if hasattr(run, "reported") else run.cost


def _labels(run: Any, answer: Answer) -> Array:
    """Labels in any numbering, or sets of names. A point that is left out is noise."""
    data, given, labels = run.data, answer.given, np.full(len(run.data), -1)
    noise: list[Any] = []
    if isinstance(given, dict):
        by_point = all(key.upper() in data or key in data for key in given)
        if by_point and not any(isinstance(label, list) for label in given.values()):
            by_row = dict(zip(answers.rows(data, list(given)), given.values(), strict=True))
            given = [by_row.get(row, -1) for row in range(len(data))]
        else:
            noise = [given[key] for key in given if key.lower() in ("noise", "-1")]
            kept = [group for key, group in given.items() if key.lower() not in ("noise", "-1")]
            given = [each for group in kept for each in _as_groups(group)]
    words = flattened(given)
    whole_numbers = not any(each.value % 1 for each in answer.typed)
    if (
        is_flat(given)
        and whole_numbers
        and len(words) == len(data)
        and set(map(str, words)) != set(data.names)
    ):
        words = [str(typed.value if (typed := number(word)) else word).lower() for word in words]
        inside = ~np.isin(words, ["-1.0", "noise"])
        labels[inside] = numbered(np.array(words)[inside])[0]
        return labels
    positions = not is_flat(given) and all(isinstance(word, np.integer) for word in words)
    if answer.typed and not positions and not set(map(str, words)) <= set(data.names):
        heights = f"{counted(len(data) - 1, 'height')}, " * isinstance(run, Hierarchy)
        raise answer.refused(f"{heights}{len(data)} labels, or sets such as {{X1 X2}} {{X3}}")
    answers.rows(data, [words, noise])  # none may come twice
    for cluster, group in enumerate(filter(None, _as_groups(given))):
        labels[answers.rows(data, group)] = cluster
    return labels


def _as_groups(given: Any) -> list[list[Any]]:
    return list(map(flattened, [given] if is_flat(given) else given))


def clusters(run: Any, labels: Array) -> list[tuple[str, ...]]:
    return [run.data.named(np.flatnonzero(labels == c)) for c in range(min(labels.max() + 1, 13))]


def _same(a: Array, b: Array) -> bool:
    return np.array_equal(a < 0, b < 0) and np.array_equal(numbered(a)[0], numbered(b)[0])


def is_valid(run: DBSCAN, labels: Array) -> bool:
    """Whether these are DBSCAN's clusters. A border point may be in any one that reaches it."""
    if ((labels < 0) != (run.labels < 0)).any() or not _same(
        labels[run.core], run.labels[run.core]
    ):
        return False
    renamed = dict(zip(run.labels[run.core], labels[run.core], strict=True))
    moved = (row for row in np.flatnonzero(labels >= 0) if renamed[run.labels[row]] != labels[row])
    return all(labels[row] in labels[run.story.cores_near(row)] for row in moved)


def of_clusters(run: Any, answer: Answer, k: int | None = None) -> Question:
    """k is the number of clusters that a hierarchy must be cut into, if that is settled."""
    labels = _labels(run, answer)
    count = int(labels.max()) + 1
    if isinstance(run, Hierarchy) and not k and count in (1, len(labels)) and len(labels) > 2:
        forms = f"the {len(labels) - 1} heights, or a cut into 2 to {len(labels) - 1} clusters"
        raise answer.refused(forms)

    def own(r: Any) -> Array:
        return r.cut(k or max(count, 1)) if isinstance(r, Hierarchy) else r.labels

    def agrees(r: Any, _: Fits) -> bool:
        if isinstance(r, DBSCAN):
            return is_valid(r, labels)
        if not isinstance(r, Agglomerative):
            return _same(labels, own(r)[[r.data.row(name) for name in run.data.names]])
        wanted = labels.min() >= 0 and k in (None, count)
        merges = len(labels) - count
        return wanted and some_merging(r, merges, lambda _, a, b, __: labels[a] == labels[b])

    return Question("the clusters", lambda r: clusters(r, own(r)), agrees, labels=labels)


def _centres(run: Any, answer: Answer) -> Question:
    (k, width), typed = run.centres.shape, answer.typed
    if len(typed) != k * width:
        forms = f"{counted(k, 'centre')} of {counted(width, 'number')}, or {len(run.data)} labels"
        raise answer.refused(forms)

    def agrees(r: Any, fits: Fits) -> bool:
        spare = r.centres.tolist()
        for at in range(0, len(typed), width):
            fitting = [c for c in spare if all(map(fits, typed[at : at + width], c))]
            if not fitting:
                return False
            spare.remove(fitting[0])
        return True

    return Question("the centres", lambda r: r.centres, agrees, typed=tuple(typed))


def of_hierarchy(run: Hierarchy, answer: Answer) -> Question:
    count, typed, at = len(run.heights), answer.typed, answer.at
    turns = list(range(count)) if at is None else [whole("at, the merge,", at, 1, count) - 1]
    if typed and [len(each) for each in _as_groups(answer.given)] == [4] * count:
        typed = [typed[4 * turn + 2] for turn in turns]  # SciPy's linkage matrix
    if len(typed) != len(turns):
        k = run.k if at is None else at + 1 if run.top_down else count + 1 - at
        return of_clusters(run, answer, k)
    wanted = dict(zip(turns, typed, strict=True))

    def agrees(r: Any, fits: Fits) -> bool:
        orders = [r.heights, r.heights[::-1]] if r.top_down and at is None else [r.heights]
        if any(all(fits(wanted[t], heights[t]) for t in turns) for heights in orders):
            return True
        as_run = isinstance(r, Agglomerative) and r.heights is r.levels
        return as_run and some_merging(
            r, turns[-1] + 1, lambda t, _, __, h: t not in wanted or fits(wanted[t], h)
        )

    return Question("the heights", lambda r: r.heights[turns], agrees, typed=tuple(typed))
