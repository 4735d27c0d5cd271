"""The steps of fuzzy c-means."""

from collections.abc import Sequence

from ...algorithms.clustering.fuzzy_cmeans import fuzzy_cmeans
from ...core.controls import Control, Slider
from ...core.formula import formula, joined
from ...core.working import Block
from .soft import Soft


class FuzzyCMeans(Soft, explains=fuzzy_cmeans):
    objective = "weighted SSE"
    outline = (
        ("choose k starting centres", '"start"'),
        ("repeat", "for turn"),
        ("    membership u is in proportion to 1 / d^(2 / (m - 1))", 'note("memberships"'),
        ("    each centre is the mean of all points, weighted by u^m", '"centres"'),
        ("until the centres all but stop", "if converged"),
    )
    fuzzifier: float

    def sliders(self) -> Sequence[Control]:
        low, high = min(1.1, self.fuzzifier), max(6.0, self.fuzzifier)
        return [*super().sliders(), Slider("fuzzifier", "fuzzifier m", low, high, 0.1)]

    def shares_worked(self, row: int, turn: int) -> list[Block]:
        distances, shares = self.noted("distances", turn)[row], self.shares_in(turn)[row]
        if not distances.all():
            return ["It is exactly on a centre, so it belongs to that one alone."]
        best, power = shares.argmax(), 2 / (self.fuzzifier - 1)
        terms = [formula("1 / #^#", distance, power) for distance in distances]
        template = r"u_# = \frac{1 / d_#^#}{Σ 1 / d^#} = \frac{#}{#} = #"
        values = terms[best], joined("+", terms, 4), shares[best]
        return [formula(template, best, best, power, power, *values)]

    def centre_worked(self, cluster: int, turn: int) -> list[Block]:
        weights = self.noted("weights", turn)[:, cluster]
        return [self.mean_worked(cluster, weights, self.centres_after(turn)[cluster])]
