"""The steps of agglomerative clustering."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from ...algorithms.clustering.agglomerative import LINKAGES, ON_SQUARES, agglomerative
from ...core.arrays import Floats, Ints
from ...core.controls import Choice, Control
from ...core.formula import Formula, formula, show, vector
from ...core.metrics import EUCLIDEAN, SQUARED
from ...core.proximities import Proximities
from ...core.steps import Loop, Step, once
from ...core.working import Block, Table, remark_if
from .hierarchy import Hierarchy

WHOLE_MATRIX = 10  # clusters; of more, a step shows the merging pair and two near neighbours

# alpha_A, alpha_B, beta and gamma, from the sizes of A, B and the other cluster Q.
LANCE_WILLIAMS: dict[str, Callable[[int, int, int], tuple[float, float, float, float]]] = {
    "single": lambda a, b, q: (0.5, 0.5, 0, -0.5),
    "complete": lambda a, b, q: (0.5, 0.5, 0, 0.5),
    "average": lambda a, b, q: (a / (a + b), b / (a + b), 0, 0),
    "weighted": lambda a, b, q: (0.5, 0.5, 0, 0),
    "centroid": lambda a, b, q: (a / (a + b), b / (a + b), -a * b / (a + b) ** 2, 0),
    "ward": lambda a, b, q: ((a + q) / (a + b + q), (b + q) / (a + b + q), -q / (a + b + q), 0),
}


@dataclass(frozen=True)
class Window:
    """A part of the proximity matrix, as it stood before a merge."""

    clusters: Ints
    matrix: Floats
    tied: bool  # another pair was as close

    @classmethod
    def of(cls, proximity: Proximities) -> "Window":
        pair, *rivals = islice(proximity.closest_pairs(), 2)
        clusters = proximity.left()
        if len(clusters) > WHOLE_MATRIX:
            clusters = np.union1d(pair, np.argpartition(proximity[pair[1]], 3)[:3])
        return cls(clusters, proximity.among(clusters), bool(rivals))


class Agglomerative(Hierarchy, explains=agglomerative):
    outline = (
        ("each point is a cluster; find the proximity matrix", "proximity ="),
        ("repeat until one cluster is left:", "for turn"),
        ("    merge the two closest clusters, A and B", '"merge"'),
        ("    update the proximity of A + B to each other Q", '"update"'),
        ("report the tree", "return"),
    )
    linkage: str
    lance_williams: bool

    @property
    def heights(self) -> Floats:
        return self.levels

    def sliders(self) -> Sequence[Control]:
        has_means = self.metric == EUCLIDEAN and self.data.top_similarity is None
        fitting = [name for name in LINKAGES if has_means or name not in ON_SQUARES]
        return [Choice("linkage", "linkage", fitting), *super().sliders()]

    def loops(self) -> Sequence[Loop]:
        merges = Loop(range(len(self.data) - 1), [self._merge, self._update])
        return [once(self._start), merges, once(self.finished)]

    def has_ties(self) -> bool:
        return any(window.tied for window in self._windows)

    @cached_property
    def _windows(self) -> list[Window]:
        return self.excerpts("proximities", Window.of)

    @cached_property
    def _new_rows(self) -> list[Floats]:
        """For each merge, the new cluster's proximities to the clusters of its window."""
        windows = iter(self._windows)
        return self.excerpts("update", lambda row: row[next(windows).clusters])

    def _before(self, merge: int) -> tuple[list[Ints], Floats, int, int]:
        """The points of each cluster on show, their matrix, and the places of A and B in it."""
        window, owner = self._windows[merge], self.tree.owners(merge)
        a, b = window.clusters.searchsorted(self.tree.pairs[merge]).tolist()
        clusters = [np.flatnonzero(owner == first) for first in window.clusters]
        return clusters, self.data.as_given(window.matrix), a, b

    def _start(self) -> Step:
        given = "distances" if self.scale == "height" else "similarities"
        sentence = f"Each point is a cluster, and their proximities are the {given}."
        if self.linkage in ON_SQUARES:
            sentence = f"Each point is a cluster. For {self.linkage} linkage, square the distances."
        working = self._table(*self._before(0)[:2], [], 0) if self._windows else []
        return Step(1, sentence, working, self.picture(range(0), self.colours(0)))

    def _merge(self, merge: int) -> Step:
        clusters, matrix, a, b = self._before(merge)
        height = self.heights[merge]
        working = self._table(clusters, matrix, [(a, b)], merge)
        if self.linkage in ON_SQUARES:
            working.append(formula(r"height = \sqrt{#} = #", abs(matrix[a, b]), height))
        if self.linkage == "ward":
            template = r"rise in SSE = \frac{height^2}{2} = \frac{#}{2} = #"
            working.append(formula(template, matrix[a, b], height**2 / 2))
        tie = "A tie: another pair is as close. Either is right; the earlier is taken."
        working += remark_if(self._windows[merge].tied, tie)
        pair = f"{{{self.data.brief(clusters[a])}}} and {{{self.data.brief(clusters[b])}}}"
        sentence = f"Merge {merge + 1}: {pair} are closest, at {self.scale} {show(height)}."
        merged = self.data.named(clusters[a]), self.data.named(clusters[b])
        marks = self.picture(range(merge + 1), self.colours(merge + 1), merge)
        return Step(3, sentence, working, marks, {"merged": merged, "height": float(height)})

    def _update(self, merge: int) -> Step:
        clusters, matrix, a, b = self._before(merge)
        marks = self.picture(range(merge + 1), self.colours(merge + 1), merge)
        others = [q for q in range(len(clusters)) if q not in (a, b)]
        if not others:
            return Step(4, "No other cluster is left, so there is nothing to update.", (), marks)
        both, new = np.union1d(clusters[a], clusters[b]), self.data.as_given(self._new_rows[merge])
        working = self._rule(both)
        for q in others:
            sides, given = (clusters[a], clusters[b], clusters[q]), matrix[[a, b, a], [q, q, b]]
            name, terms = self.data.brief(clusters[q]), self._terms(*sides, *given)
            working.append(formula(r"p(A + B, \{#\}) = # = #", name, terms, new[q]))
        after, kept = matrix.copy(), sorted([a, *others])
        after[a] = after[:, a] = new
        after = after[np.ix_(kept, kept)]
        np.fill_diagonal(after, self.data.as_given(0.0))
        lit = [(a, c) for c in range(len(kept)) if c != a]
        working += self._table(
            [both if c == a else clusters[c] for c in kept], after, lit, merge + 1
        )
        names = self.data.brief(clusters[a]), self.data.brief(clusters[b])
        sentence = "Update the matrix, with A = {{{}}} and B = {{{}}}.".format(*names)
        return Step(4, sentence, working, marks, {"matrix": after})

    @property
    def _form(self) -> str:
        """How an update is written. Without coordinates there are no centroids to measure."""
        no_means = self.linkage in ON_SQUARES and self.data.matrix is not None
        return "Lance-Williams" if self.lance_williams or no_means else self.linkage

    @property
    def _extreme(self) -> str:
        """The nearest pair has the least distance, but the greatest similarity."""
        return "min" if (self.linkage == "single") == (self.scale == "height") else "max"

    def _rule(self, both: Ints) -> list[Block]:
        right_sides = {
            "Lance-Williams": "α_A p(A, Q) + α_B p(B, Q) + β p(A, B) + γ |p(A, Q) − p(B, Q)|",
            "average": r"\frac{|A| × p(A, Q) + |B| × p(B, Q)}{|A| + |B|}",
            "weighted": r"\frac{p(A, Q) + p(B, Q)}{2}",
            "centroid": "d(c_{A + B}, c_Q)^2",
            "ward": r"\frac{2 × |A + B| × |Q|}{|A + B| + |Q|} × d(c_{A + B}, c_Q)^2",
        }
        right = right_sides.get(self._form, f"{self._extreme}(p(A, Q), p(B, Q))")
        rule: list[Block] = [formula(f"p(A + B, Q) = {right}")]
        if self._form in ON_SQUARES:
            rule.append(formula("c_{A + B} = #", vector(self.data.points[both].mean(axis=0))))
        return rule

    def _terms(self, a: Ints, b: Ints, q: Ints, to_a: float, to_b: float, apart: float) -> Formula:
        n_a, n_b, n_q = len(a), len(b), len(q)
        match self._form:
            case "single" | "complete":
                return formula(f"{self._extreme}(#, #)", to_a, to_b)
            case "average":
                return formula(r"\frac{# × # + # × #}{#}", n_a, to_a, n_b, to_b, n_a + n_b)
            case "weighted":
                return formula(r"\frac{# + #}{2}", to_a, to_b)
            case "centroid":
                return self._between_centroids(np.r_[a, b], q)
            case "ward":
                square, n = self._between_centroids(np.r_[a, b], q), n_a + n_b
                return formula(r"\frac{2 × # × #}{#} × (#)", n, n_q, n + n_q, square)
        alpha_a, alpha_b, beta, gamma = LANCE_WILLIAMS[self.linkage](n_a, n_b, n_q)
        terms = formula("# × # + # × #", alpha_a, to_a, alpha_b, to_b)
        if beta:
            return formula("# − # × #", terms, -beta, apart)
        if gamma:
            sign = "−" if self._extreme == "min" else "+"
            return formula(f"# {sign} # × |# − #|", terms, abs(gamma), to_a, to_b)
        return terms

    def _between_centroids(self, these: Ints, those: Ints) -> Formula:
        return SQUARED.worked(*(self.data.points[rows].mean(axis=0) for rows in (these, those)))

    def _table(
        self, clusters: list[Ints], matrix: Floats, lit: list[tuple[int, int]], merges: int
    ) -> list[Block]:
        """The lower triangle after so many merges, with some cells marked."""
        names, left = [self.data.brief(rows) for rows in clusters], len(self.data) - merges
        blank = [""] * len(names)
        lines = [[names[r], *matrix[r, :r], *blank[r + 1 :]] for r in range(1, len(names))]
        corner = "squared" if self.linkage in ON_SQUARES else ""
        table = Table([corner, *names[:-1]], lines, [(max(c) - 1, min(c) + 1) for c in lit])
        partial = f"These are {len(names)} of the {left:,} clusters."
        return [table, *remark_if(left > len(names), partial)]
