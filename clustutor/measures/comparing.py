"""compare(): several clusterings of one data set, as pictures and a table of measures."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.checks import InputError, within_limit
from ..core.loading import load
from ..core.marks import View, clustered
from ..core.run import Result, Run
from ..core.steps import Loop, Step, once
from ..core.working import Block, Remark, Table, Working
from .classes import Entropy, Purity
from .measure import coded
from .pairs import Rand
from .pairwise import Dunn, Silhouette
from .prototypes import CalinskiHarabasz

if TYPE_CHECKING:
    import pandas as pd

INTERNAL = {"silhouette": Silhouette, "CH": CalinskiHarabasz, "Dunn": Dunn}
EXTERNAL = {"purity": Purity, "entropy": Entropy, "Rand": Rand}


class Compare(Result):
    """Takes a list of runs, or a dict from names to runs or labels. Labels alone need data=."""

    illustrated = True

    def __init__(self, runs: Any, classes: Any = None, data: Any = None) -> None:
        if not isinstance(runs, Mapping | Sequence) or isinstance(runs, str) or not runs:
            raise InputError("compare() takes a list of runs, or a dict from names to runs.")
        within_limit("compare", len(runs), 16, "clusterings")
        if not isinstance(runs, Mapping):
            runs = {f"{n}. {getattr(run, 'title', 'labels')}": run for n, run in enumerate(runs, 1)}
        sets = [load(data)] if data is not None else []
        sets += [run.data for run in runs.values() if isinstance(run, Run)]
        if not sets or any(not np.array_equal(each.points, sets[0].points) for each in sets):
            raise InputError("compare() needs one data set: runs on the same points, or data=.")
        self.data = sets[0]
        self.labels = {str(name): self._labels(run) for name, run in runs.items()}
        if classes is not None:
            coded(classes, "classes", len(self.data), noise=False)
        self.rows: dict[str, dict[str, Any]] = {}
        self.remarks: dict[str, None] = {}
        for name, labels in self.labels.items():
            row = {"clusters": int(labels.max()) + 1, "covered": (labels >= 0).mean()}
            row |= {title: self._value(name, m, self.data, labels) for title, m in INTERNAL.items()}
            if classes is not None:
                row |= {
                    title: self._value(name, m, labels, classes) for title, m in EXTERNAL.items()
                }
            self.rows[name] = row

    def _labels(self, run: Any) -> Any:
        own = getattr(run, "labels", run)
        if np.shape(own) == (len(self.data),) and all(label == -1 for label in own):
            return np.full(len(self.data), -1)
        return coded(run, "labels", len(self.data))[0]

    def _value(self, name: str, measure: Any, *given: Any) -> float:
        try:
            return measure(*given).value
        except InputError as error:
            if not any(remark.startswith(f"{name}: ") for remark in self.remarks):
                self.remarks[f"{name}: {error}"] = None
            return np.nan

    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame.from_dict(self.rows, orient="index")

    def blocks(self) -> Sequence[Block]:
        header = ["", *next(iter(self.rows.values()))]
        table = Table(header, [[name, *row.values()] for name, row in self.rows.items()])
        return [table, *map(Remark, self.remarks)]

    def explain(self) -> Working:
        return Working(
            *self.blocks(), "Higher is better, except for entropy. Noise is not measured."
        )

    def loops(self) -> Sequence[Loop]:
        views = [
            View(name, clustered(labels, numbered=False)) for name, labels in self.labels.items()
        ]
        return [once(lambda: Step(1, "The clusterings, side by side.", self.blocks(), views))]
