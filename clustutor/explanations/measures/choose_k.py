"""What each criterion makes of each k."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...algorithms.measures.choose_k import LOWEST_WINS, choose_k
from ...core.arrays import Floats, Ints
from ...core.checks import listed
from ...core.formula import formula
from ...core.marks import Chart, Curve
from ...core.run import Result
from ...core.steps import Loop, Step, once
from ...core.working import Block, Heading, Table, Working
from ..bend import gap_worked

if TYPE_CHECKING:
    import pandas as pd

RULES = dict.fromkeys(LOWEST_WINS, "lowest") | {
    "elbow": "bend of the SSE",
    "cross_validation": "first within one standard error of the highest",
    "rule_of_thumb": "sqrt(n / 2), from 2 to n - 1",
}


class ChooseK(Result, explains=choose_k):
    illustrated = True
    ks: Ints
    curves: dict[str, Floats]
    picks: dict[str, int]

    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.curves, pd.Index(self.ks, name="k"))

    def blocks(self) -> Sequence[Block]:
        rows = [[name, pick, RULES.get(name, "highest")] for name, pick in self.picks.items()]
        return [self.data.summary(), Table(["criterion", "picks k", "by"], rows)]

    def explain(self) -> Working:
        n, best = len(self.data), self.picks["bic"]
        lines = list(zip(self.ks, *self.curves.values(), strict=True))
        marked = [(self.picks[name] - 1, at + 1) for at, name in enumerate(self.curves)]
        thumb = r"rule of thumb: k = \sqrt{# / 2} = #, and k < \sqrt{#} = #"
        bic = (
            self.noted("parameters", best),
            n,
            self.noted("ln L", best),
            self.curves["bic"][best - 1],
        )
        return Working(
            Heading(self.title),
            *self.blocks(),
            Table(["k", *self.curves], lines, marked),
            formula(thumb, n, (n / 2) ** 0.5, n, n**0.5),
            formula("in any case, 2 ≤ k ≤ n − 1 = #", n - 1),
            *gap_worked(self.noted("bend")),
            "BIC and cross-validation read each clustering as round Gaussians of one width. L is "
            "their likelihood. Cross-validation gives the mean of ln L for points that were "
            "held out.",
            formula("BIC(#) = parameters × ln n − 2 ln L = # × ln # − 2 × # = #", best, *bic),
        )

    def loops(self) -> Sequence[Loop]:
        sentence = listed((f"{name} picks {k}" for name, k in self.picks.items()), most=9)
        return [once(lambda: Step(1, sentence, (), [self._chart(name) for name in self.curves]))]

    def _chart(self, name: str) -> Chart:
        values, pick = self.curves[name], self.picks[name]
        marks = [
            Curve(self.ks, values, "line", "dot"),
            Curve([pick], [values[pick - 1]], None, "ring"),
        ]
        known = values[np.isfinite(values)]
        up = (known.min(), known.max()) if len(known) else (0, 1)
        y_label = "SSE" if name == "elbow" else " "
        return Chart("k", y_label, (1, len(values)), up, marks, title=f"{name}: {pick}")
