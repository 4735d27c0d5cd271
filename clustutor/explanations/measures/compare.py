"""Several clusterings, as pictures and a table of measures."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...algorithms.measures.compare import compare
from ...core.arrays import Ints
from ...core.marks import View, clustered
from ...core.run import Result
from ...core.steps import Loop, Step, once
from ...core.working import Block, Remark, Table, Working

if TYPE_CHECKING:
    import pandas as pd


class Compare(Result, explains=compare):
    illustrated = True
    labels: dict[str, Ints]
    rows: dict[str, dict[str, float]]
    reasons: dict[str, str]

    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame.from_dict(self.rows, orient="index")

    def blocks(self) -> Sequence[Block]:
        header = ["", *next(iter(self.rows.values()))]
        table = Table(header, [[name, *row.values()] for name, row in self.rows.items()])
        return [table, *(Remark(f"{name}: {why}") for name, why in self.reasons.items())]

    def explain(self) -> Working:
        advice = "Higher is better, except for entropy. Noise is not measured."
        return Working(*self.blocks(), advice)

    def loops(self) -> Sequence[Loop]:
        views = [View(name, clustered(own, numbered=False)) for name, own in self.labels.items()]
        return [once(lambda: Step(1, "The clusterings, side by side.", self.blocks(), views))]
