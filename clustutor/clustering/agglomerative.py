"""Agglomerative clustering. One Lance-Williams update gives all six linkages."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from ..core import ties
from ..core.arrays import Array
from ..core.checks import InputError, one_of, within_limit
from ..core.formula import Formula, formula, show
from ..core.loading import load
from ..core.run import Choice, Slider
from ..core.steps import Loop, Step, once
from ..core.working import Block, Remark, Table
from .hierarchy import Hierarchy
from .merging import closest_pairs
from .mutual_pairs import merge_mutual_pairs
from .spanning_tree import spanning_merges

MAX_POINTS = 8_000
WHOLE_MATRIX = 10  # clusters; of more, a step shows the merging pair and their near neighbours

# alpha_A, alpha_B, beta and gamma, from the sizes of A, B and the other cluster Q.
LINKAGES: dict[str, Callable[[Any, Any, Any], tuple[Any, Any, Any, Any]]] = {
    "single": lambda a, b, q: (0.5, 0.5, 0, -0.5),
    "complete": lambda a, b, q: (0.5, 0.5, 0, 0.5),
    "average": lambda a, b, q: (a / (a + b), b / (a + b), 0, 0),
    "weighted": lambda a, b, q: (0.5, 0.5, 0, 0),
    "centroid": lambda a, b, q: (a / (a + b), b / (a + b), -a * b / (a + b) ** 2, 0),
    "ward": lambda a, b, q: ((a + q) * (share := 1 / (a + b + q)), (b + q) * share, -q * share, 0),
}
SQUARED = ("centroid", "ward")


def lance_williams(
    linkage: str, a: Any, b: Any, q: Any, to_a: Array, to_b: Array, between: Any
) -> Array:
    """p(A + B, Q) = alpha_A p(A, Q) + alpha_B p(B, Q) + beta p(A, B) + gamma |p(A, Q) - p(B, Q)|"""
    alpha_a, alpha_b, beta, gamma = LINKAGES[linkage](a, b, q)
    if gamma:  # half the sum, with half the gap added or taken: the larger or the smaller, exactly
        return np.maximum(to_a, to_b) if gamma > 0 else np.minimum(to_a, to_b)
    new = alpha_a * to_a
    new += alpha_b * to_b
    if linkage in SQUARED:  # elsewhere beta is 0
        new += beta * between
    return new


def merger(linkage: str, matrix: Array, sizes: Array) -> Callable[[int, int], Array]:
    """The update that closest_pairs() calls. It keeps the sizes up to date."""

    def merged_row(a: int, b: int) -> Array:
        new = lance_williams(linkage, sizes[a], sizes[b], sizes, matrix[a], matrix[b], matrix[a, b])
        sizes[a] += sizes[b]
        return new

    return merged_row


class Agglomerative(Hierarchy):
    """Merge the two closest clusters until one is left. k cuts the tree, and gives `labels`."""

    title = "Agglomerative clustering"
    pseudocode = (
        "each point is a cluster; find the proximity matrix",
        "repeat",
        "    merge the two closest clusters, A and B",
        "    update the proximity of A + B to each other Q",
        "until one cluster is left",
    )

    def __init__(
        self, data: Any, linkage: str = "single", metric: str = "euclidean", k: int | None = None
    ) -> None:
        self.data = load(data)
        within_limit("Agglomerative clustering", len(self.data), MAX_POINTS)
        self.space, self.metric = self.data.space(metric), metric
        self.linkage, self.k = one_of("linkage", linkage, LINKAGES), self.checked_k(k)
        self.squared = self.linkage in SQUARED
        if self.squared and metric.lower() != "euclidean":
            raise InputError(
                f"{self.linkage} linkage works with means, so it needs metric='euclidean'."
            )
        merges = self.data.remembered((type(self), self.linkage, metric), self.merges)
        self.pairs, self.proximities = merges[:, :2].astype(int), merges[:, 2]
        self.levels = np.sqrt(np.maximum(self.proximities, 0)) if self.squared else self.proximities
        self.heights = self.levels

    def matrix(self, rows: Array) -> Array:
        matrix, power = np.empty((len(rows), len(rows))), np.square if self.squared else np.positive
        self.space.in_blocks(lambda part, distances: power(distances, out=matrix[part]), rows)
        return matrix

    def reach(self, proximity: Any, row: Any) -> Any:
        if self.squared:
            return self.space.reach(abs(proximity) ** 0.5, row) ** 2
        return self.space.reach(proximity, row)

    def merges(self) -> Array:
        """A row for each merge: the first points of its two clusters, and their proximity."""
        firsts, sizes = np.arange(len(self.data)), np.ones(len(self.data))
        matrix = self.matrix(firsts)
        if self.linkage == "single" and (tree := spanning_merges(matrix, self.reach)) is not None:
            return tree
        early: list[Array] = []
        if self.linkage != "centroid":
            update = partial(lance_williams, self.linkage)
            early, matrix, firsts, sizes = merge_mutual_pairs(matrix, update, self.reach)
        pairs = closest_pairs(
            matrix, merger(self.linkage, matrix, sizes), lambda p, a: self.reach(p, firsts[a])
        )
        merges = np.vstack(
            [np.empty((0, 3)), *early, *((firsts[a], firsts[b], p) for a, b, p in pairs)]
        )
        if not early:
            return merges
        rows, proximities = merges[:, 0].astype(int), merges[:, 2]
        level = ties.levels(proximities, self.reach(proximities, rows) - proximities)
        return merges[np.lexsort((rows, level))]

    def sliders(self) -> Sequence[Slider | Choice]:
        fitting = [name for name in LINKAGES if self.metric == "euclidean" or name not in SQUARED]
        return [Choice("linkage", "linkage", fitting), *super().sliders()]

    def loops(self) -> Sequence[Loop]:
        return [
            once(self._start),
            Loop(range(len(self.pairs)), [self._merge, self._update]),
            once(self.finished),
        ]

    def window(self, turn: int) -> tuple[list[Array], Array]:
        """Some clusters before a merge, and their proximities, by replaying the earlier updates."""
        return self.data.remembered(
            (type(self), self.linkage, self.metric, turn), lambda: self._replay(turn)
        )

    def _replay(self, turn: int) -> tuple[list[Array], Array]:
        owner = self.owners(turn)
        shown = np.unique(owner)
        if len(shown) > WHOLE_MATRIX:
            near = owner[np.argsort(self.space.around(self.pairs[turn, 1]), kind="stable")]
            shown = np.sort(list(dict.fromkeys([*self.pairs[turn], *near.tolist()]))[:4])
        inside = np.isin(owner, shown)
        matrix, local = self.matrix(np.flatnonzero(inside)), inside.cumsum() - 1
        merged_row = merger(self.linkage, matrix, np.ones(len(matrix)))
        for a, b in local[self.pairs[:turn][inside[self.pairs[:turn, 0]]]].tolist():
            matrix[a] = matrix[:, a] = merged_row(a, b)
        return [np.flatnonzero(owner == c) for c in shown], matrix[
            np.ix_(local[shown], local[shown])
        ]

    def _table(self, clusters: list[Array], matrix: Array, lit: Any, left: int) -> list[Block]:
        """The lower triangle, with some cells marked."""
        if len(clusters) < 2:
            return []
        names = [self.data.brief(rows) for rows in clusters]
        lines = [
            [names[r], *matrix[r, :r], *[""] * (len(names) - 1 - r)] for r in range(1, len(names))
        ]
        marked = [(max(cell) - 1, min(cell) + 1) for cell in lit]
        table = Table(["squared" if self.squared else "", *names[:-1]], lines, marked)
        return [
            table,
            *[Remark(f"These are {len(names)} of the {left:,} clusters.")] * (left > len(names)),
        ]

    def _pair(self, turn: int, clusters: list[Array]) -> tuple[int, int]:
        firsts = [rows[0] for rows in clusters]
        return firsts.index(self.pairs[turn, 0]), firsts.index(self.pairs[turn, 1])

    def _start(self) -> Step:
        sentence = "Each point is a cluster, and their proximities are the distances."
        if self.squared:
            sentence = f"Each point is a cluster. For {self.linkage} linkage, square the distances."
        working = self._table(*self.window(0), [], len(self.data))
        return Step(1, sentence, working, self.picture(0, 0))

    def _merge(self, turn: int) -> Step:
        clusters, matrix = self.window(turn)
        a, b = self._pair(turn, clusters)
        proximity, height = self.proximities[turn], self.levels[turn]
        names = [self.data.brief(clusters[side]) for side in (a, b)]
        working = self._table(clusters, matrix, [(a, b)], len(self.data) - turn)
        if self.squared:
            working.append(formula(r"height = \sqrt{#} = #", proximity, height))
        if self.linkage == "ward":
            working.append(formula(r"rise in SSE = \frac{height^2}{2} = #", proximity / 2))
        bound = self.reach(proximity, self.pairs[turn, 0])
        later = turn + 1 < len(self.pairs) and self.pairs[turn, 0] not in self.pairs[turn + 1]
        if np.tril(matrix <= bound, -1).sum() > 1 or (
            later and self.proximities[turn + 1] <= bound
        ):
            working.append(
                Remark("A tie: another pair is as close. Either is right; the earlier is taken.")
            )
        pair = f"{{{names[0]}}} and {{{names[1]}}}"
        sentence = f"Merge {turn + 1}: {pair} are closest, at height {show(height)}."
        state = {
            "merged": tuple(self.data.named(clusters[side]) for side in (a, b)),
            "height": float(height),
        }
        return Step(3, sentence, working, self.picture(0, turn + 1, turn), state)

    def _update(self, turn: int) -> Step:
        clusters, matrix = self.window(turn)
        a, b = self._pair(turn, clusters)
        sizes, others = (
            [len(rows) for rows in clusters],
            [q for q in range(len(clusters)) if q not in (a, b)],
        )
        marks = self.picture(0, turn + 1, turn)
        if not others:
            return Step(4, "No other cluster is left, so there is nothing to update.", (), marks)
        after = matrix.copy()
        working: list[Block] = [
            formula("p(A + B, Q) = α_A p(A, Q) + α_B p(B, Q) + β p(A, B) + γ |p(A, Q) − p(B, Q)|")
        ]
        for q in others:
            weights = LINKAGES[self.linkage](sizes[a], sizes[b], sizes[q])
            given = matrix[a, q], matrix[b, q], matrix[a, b]
            new = lance_williams(self.linkage, sizes[a], sizes[b], sizes[q], *given)
            after[a, q] = after[q, a] = new
            terms = _terms(weights, *given)
            working.append(
                formula(r"p(A + B, \{#\}) = # = #", self.data.brief(clusters[q]), terms, new)
            )
        kept = sorted([a, *others])
        merged = [np.sort(np.r_[clusters[a], clusters[b]]) if c == a else clusters[c] for c in kept]
        lit = [(a, c) for c in range(len(kept)) if c != a]
        working += self._table(merged, after[np.ix_(kept, kept)], lit, len(self.data) - turn - 1)
        names = [self.data.brief(clusters[side]) for side in (a, b)]
        sentence = f"Update the matrix, with A = {{{names[0]}}} and B = {{{names[1]}}}."
        return Step(4, sentence, working, marks, {"matrix": after[np.ix_(kept, kept)]})


def _terms(weights: Any, to_a: float, to_b: float, between: float) -> Formula:
    alpha_a, alpha_b, beta, gamma = weights
    terms = formula("# × # + # × #", alpha_a, to_a, alpha_b, to_b)
    if beta:
        terms = formula("# − # × #", terms, -beta, between)
    if gamma:
        terms = formula(f"# {'+' if gamma > 0 else '−'} # × |# − #|", terms, abs(gamma), to_a, to_b)
    return terms
