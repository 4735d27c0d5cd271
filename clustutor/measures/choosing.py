"""choose_k(): k-means for each k, and what each criterion makes of the results."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import logsumexp

from ..clustering.kmeans import KMeans
from ..core import ties
from ..core.arrays import Array
from ..core.bend import Bend
from ..core.checks import InputError, listed, seeded, whole, within_limit
from ..core.formula import formula
from ..core.loading import load
from ..core.marks import Chart, Curve
from ..core.run import Result
from ..core.steps import Loop, Step, once
from ..core.working import Block, Heading, Table, Working
from .measure import progress
from .pairwise import Dunn, Silhouette
from .prototypes import CalinskiHarabasz, IIndex, XieBeni

if TYPE_CHECKING:
    import pandas as pd

MAX_POINTS, FOLDS = 20_000, 5
INDICES = {
    "silhouette": Silhouette, "calinski_harabasz": CalinskiHarabasz, "dunn": Dunn,
    "i_index": IIndex, "xie_beni": XieBeni,
}  # fmt: skip
RULES = {
    "elbow": "bend of the SSE", "silhouette": "highest", "calinski_harabasz": "highest",
    "dunn": "highest", "i_index": "highest", "xie_beni": "lowest",
    "cross_validation": "first within one standard error of the highest", "bic": "lowest",
    "rule_of_thumb": "sqrt(n / 2), under sqrt(n)",
}  # fmt: skip


class ChooseK(Result):
    """`curves` maps each criterion to its value at each of `ks`, and `picks` to its k."""

    illustrated = True

    def __init__(self, data: Any, k_max: int | None = None, seed: int = 0) -> None:
        self.data = load(data)
        points = self.data.numbers()
        count, distinct = len(points), len(self.data.space().first)
        within_limit("choose_k", count, MAX_POINTS)
        if distinct < 4:
            raise InputError(
                f"choose_k needs at least 4 distinct points, and there are {distinct}."
            )
        usual = min(10, distinct - 1)
        top = whole("k_max", usual if k_max is None else k_max, 3, min(distinct - 1, 50))
        self.ks = np.arange(1, top + 1)
        folds = np.array_split(seeded(seed).permutation(count), min(FOLDS, count))
        self.runs: dict[int, KMeans] = {}
        curves = {name: np.full(top, np.nan) for name in list(RULES)[:-1]}
        errors = np.zeros(top)
        for k in progress(range(1, top + 1), "Values of k"):
            self.runs[k] = run = KMeans(self.data, k, seed=seed)
            curves["elbow"][k - 1] = run.sse
            for name, index in INDICES.items() if k > 1 else ():
                curves[name][k - 1] = index(run).value
            free = k * points.shape[1] + k  # the centres, k - 1 weights and one variance
            curves["bic"][k - 1] = free * np.log(count) - 2 * _likelihoods(run, points).sum()
            held = _held_out(points, folds, k, seed)
            if held is not None:
                curves["cross_validation"][k - 1] = held.mean()
                errors[k - 1] = held.std() / count**0.5
        self.curves = curves
        picks = {"elbow": Bend(curves["elbow"]).at + 1}
        for name, values in list(curves.items())[1:]:
            costs = np.nan_to_num(values if RULES[name] == "lowest" else -values, nan=np.inf)
            allowed = errors[costs.argmin()] if name == "cross_validation" else 0
            picks[name] = int(ties.lowest(costs, allowed).argmax()) + 1
        self.picks = picks | {"rule_of_thumb": round((count / 2) ** 0.5)}

    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.curves, pd.Index(self.ks, name="k"))

    def blocks(self) -> Sequence[Block]:
        rows = [[name, pick, RULES[name]] for name, pick in self.picks.items()]
        return [self.data.summary(), Table(["criterion", "picks k", "by"], rows)]

    def explain(self) -> Working:
        count, best = len(self.data), self.picks["bic"]
        free = best * len(self.data.columns) + best
        likelihood = _likelihoods(self.runs[best], self.data.points).sum()
        marked = [(self.picks[name] - 1, at + 1) for at, name in enumerate(self.curves)]
        return Working(
            Heading("Choosing k"),
            *self.blocks(),
            Table(
                ["k", *self.curves], list(zip(self.ks, *self.curves.values(), strict=True)), marked
            ),
            formula(
                r"rule of thumb: k = \sqrt{# / 2} = #, and k < \sqrt{#} = #",
                count,
                (count / 2) ** 0.5,
                count,
                count**0.5,
            ),
            *Bend(self.curves["elbow"]).gap_worked(),
            "BIC and cross-validation read each clustering as round Gaussians of one width. L is "
            "their likelihood. Cross-validation gives the mean of ln L for points that were "
            "held out.",
            formula(
                "BIC(#) = parameters × ln n − 2 ln L = # × ln # − 2 × # = #",
                best,
                free,
                count,
                likelihood,
                self.curves["bic"][best - 1],
            ),
        )

    def loops(self) -> Sequence[Loop]:
        def chart(name: str, values: Array) -> Chart:
            pick = self.picks[name]
            marks = [
                Curve(self.ks, values, "line", "dot"),
                Curve([pick], [values[pick - 1]], None, "ring"),
            ]
            up = (
                (float(np.nanmin(values)), float(np.nanmax(values)))
                if np.isfinite(values).any()
                else (0, 1)
            )
            return Chart(
                "k",
                "SSE" if name == "elbow" else " ",
                (1, len(values)),
                up,
                marks,
                title=f"{name}: {pick}",
            )

        sentence = listed((f"{name} picks {k}" for name, k in self.picks.items()), most=9)
        return [
            once(lambda: Step(1, sentence, (), [chart(*curve) for curve in self.curves.items()]))
        ]


def _likelihoods(run: KMeans, points: Array) -> Array:
    """The log-density of some points, under round Gaussians at the centres of a run."""
    count, columns = run.points.shape
    variance = run.sse / (columns * (count - run.k))
    weights = np.log(np.bincount(run.labels) / count)
    exponents = weights - run.space.metric.between(points, run.centres) ** 2 / (2 * variance)
    return logsumexp(exponents, axis=1) - columns / 2 * np.log(2 * np.pi * variance)


def _held_out(points: Array, folds: list[Array], k: int, seed: int) -> Array | None:
    """Each point's log-density under a clustering of the other folds, if k is not too many."""
    parts = [(load(np.delete(points, fold, axis=0)), points[fold]) for fold in folds]
    if any(len(train.space().first) <= k for train, _ in parts):
        return None
    return np.concatenate(
        [_likelihoods(KMeans(train, k, seed=seed, restarts=3), test) for train, test in parts]
    )
