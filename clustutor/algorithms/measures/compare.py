"""compare(): several clusterings of one data set, under the same measures."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...core.arrays import NOISE, Ints
from ...core.checks import InputError, within_limit
from ...core.dataset import Dataset
from ...core.note import Note
from ...core.run import Run, Values
from ...reading.loading import load
from ..method import Method, method
from .classes import entropy, purity
from .dunn import dunn
from .inputs import Labels, coded
from .pairs import rand
from .prototypes import calinski_harabasz
from .silhouette import silhouette

INTERNAL = {"silhouette": silhouette, "CH": calinski_harabasz, "Dunn": dunn}
EXTERNAL = {"purity": purity, "entropy": entropy, "Rand": rand}


@method(title="Comparison", loads=False)
def compare(data: Dataset, labels: dict[str, Ints], classes: Labels | None, note: Note) -> Values:
    """Set clusterings side by side, as pictures and a table of measures.

    Takes a list of runs, or a dict from names to runs or labels; labels alone need data=. With
    classes=, the table has external measures too.

    >>> import clustutor as ct
    >>> ct.compare({"two": ct.kmeans([0, 2, 7, 8], 2)}).table()["Dunn"].item()
    2.5
    """
    rows = {}
    reasons: dict[str, str] = {}
    for name, own in labels.items():
        row = {"clusters": int(own.max()) + 1, "covered": (own != NOISE).mean()}
        calls: list[tuple[str, Method, tuple[object, object]]]
        calls = [(title, measure, (data, own)) for title, measure in INTERNAL.items()]
        if classes is not None:
            calls += [(title, measure, (own, classes)) for title, measure in EXTERNAL.items()]
        for title, measure, given in calls:
            try:
                row[title] = measure(*given).value
            except InputError as error:
                row[title] = np.nan
                reasons.setdefault(name, str(error))
        rows[name] = note("measures", row, at=name)
    return {"rows": rows, "reasons": reasons}


@compare.settings
def _settings(
    runs: Sequence[Labels] | Mapping[str, Labels],
    classes: Labels | None = None,
    data: object = None,
) -> Values:
    if not isinstance(runs, Mapping | Sequence) or isinstance(runs, str) or not runs:
        raise InputError("compare() takes a list of runs, or a dict from names to runs.")
    within_limit("compare", len(runs), 16, "clusterings")
    if not isinstance(runs, Mapping):
        runs = {f"{n}. {getattr(run, 'title', 'labels')}": run for n, run in enumerate(runs, 1)}
    sets = [] if data is None else [load(data)]
    sets += [run.data for run in runs.values() if isinstance(run, Run)]
    if not sets or any(not np.array_equal(each.points, sets[0].points) for each in sets):
        raise InputError("compare() needs one data set: runs on the same points, or data=.")
    if classes is not None:
        coded(classes, "classes", len(sets[0]), noise=False)
    labels = {str(name): _labels(run, len(sets[0])) for name, run in runs.items()}
    return {"data": sets[0], "labels": labels}


def _labels(run: Labels, count: int) -> Ints:
    own = np.asarray(getattr(run, "labels", run), dtype=object)
    if own.shape == (count,) and (own == NOISE).all():
        return np.full(count, NOISE)
    return coded(run, "labels", count)[0]
