"""DIANA, the divisive hierarchy: a splinter group breaks away from the widest cluster."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..core import ties
from ..core.arrays import ALL, Array
from ..core.checks import within_limit
from ..core.formula import formula, joined, show
from ..core.loading import load
from ..core.marks import Links, Points
from ..core.nearby import name_set
from ..core.steps import Loop, Step, once
from ..core.working import Block, Remark, Table
from .hierarchy import Hierarchy

MAX_POINTS = 2_000


class Diana(Hierarchy):
    """Split clusters until each is one point. `heights` are the diameters of those split."""

    title = "DIANA"
    top_down = True
    pseudocode = (
        "until all are single points: take the widest cluster",
        "    its most remote point starts a splinter group",
        "    move in points that are nearer, on average, to it",
        "    the group and the rest are two clusters",
        "the splits form the tree",
    )

    def __init__(self, data: Any, metric: str = "euclidean", k: int | None = None) -> None:
        self.data = load(data)
        within_limit("DIANA", len(self.data), MAX_POINTS)
        self.space, self.metric, self.k = self.data.space(metric), metric, self.checked_k(k)
        self.blurred = 2 * self.space.blur.max()
        splits = self.data.remembered((Diana, metric), self._divide)[::-1]
        self.pairs, self.levels = splits[:, :2].astype(int), splits[:, 2]
        self.heights = self.levels[::-1]

    def _divide(self) -> Array:
        matrix, count = self.space.between(ALL), len(self.data)
        clusters, splits = {0: np.arange(count)}, []
        diameters = np.full(count, -1.0)  # in the row of each cluster's first point
        diameters[0] = matrix.max()
        for _ in range(count - 1):
            first = int(ties.lowest(-diameters, self.blurred).argmax())
            rows, diameter = clusters[first], diameters[first]
            moved = [0]
            if diameter > 0:
                moved = [
                    best[0] for best, _ in self._passes(matrix[np.ix_(rows, rows)]) if len(best)
                ]
            parts = np.sort(rows[moved]), np.delete(rows, moved)
            for part in parts:
                widest = matrix[np.ix_(part, part)].max() if diameter > 0 else 0
                clusters[part[0]], diameters[part[0]] = part, widest if len(part) > 1 else -1
            splits.append((*sorted(part[0] for part in parts), diameter))
        return np.array(splits, dtype=float).reshape(-1, 3)

    def _passes(self, matrix: Array) -> Iterator[tuple[Array, Array]]:
        """For each pass: the points that tie to move next, if any, and every point's pull.

        The pull is the mean distance to the rest, less the mean distance to the splinter group.
        """
        count = len(matrix)
        to_rest, to_group, stays = matrix.sum(axis=1), np.zeros(count), np.ones(count, dtype=bool)
        allowed = ties.slack(matrix.max(), self.blurred)
        for moved in range(count - 1):
            pull = np.where(
                stays, to_rest / (count - moved - 1) - to_group / max(moved, 1), -np.inf
            )
            best = np.flatnonzero(ties.lowest(-pull, allowed))
            if moved and pull[best[0]] <= allowed:
                yield best[:0], pull
                return
            yield best, pull
            stays[best[0]] = False
            to_rest, to_group = to_rest - matrix[best[0]], to_group + matrix[best[0]]

    def loops(self) -> Sequence[Loop]:
        downward = range(len(self.pairs) - 1, -1, -1)
        return [Loop(downward, [self._take, self._split]), once(self.finished)]

    def _cluster(self, at: int) -> tuple[Array, Array]:
        rows = np.flatnonzero(self.owners(at + 1) == self.pairs[at, 0])
        return rows, self.space.between(rows, rows)

    def _take(self, at: int) -> Step:
        rows, matrix = self._cluster(at)
        a, b = rows[list(divmod(int(np.triu(matrix + 1, 1).argmax()), len(rows)))]
        sentence = (
            f"Split {len(self.pairs) - at}: the widest cluster is {{{self.data.brief(rows)}}}."
        )
        working: list[Block] = [
            formula("diameter = d(#, #) = #", *self.data.named([a, b]), self.levels[at])
        ]
        if at and self.levels[at] - self.levels[at - 1] <= ties.slack(
            self.levels[at], self.blurred
        ):
            working.append(
                Remark("A tie: the next split has the same diameter. Earlier rows go first.")
            )
        marks = [*self.picture(at + 1, len(self.pairs)), Links(a, [b], "dashed", "diameter")]
        return Step(1, sentence, working, marks, {"diameter": float(self.levels[at])})

    def _split(self, at: int) -> Step:
        rows, matrix = self._cluster(at)
        passes = list(self._passes(matrix))
        moved = [best[0] for best, _ in passes if len(best)]
        shown = np.arange(len(rows)) if len(rows) <= 9 else np.array(moved[:6])
        lines = [
            [f"pass {n + 1}", *(value if value > -np.inf else "" for value in pull[shown])]
            for n, (_, pull) in enumerate(passes[:9] if len(rows) <= 9 else passes[: len(shown)])
        ]
        lit = [(n, list(shown).index(row) + 1) for n, row in enumerate(moved[: len(lines)])]
        first, others = self.data.name(rows[moved[0]]), np.delete(matrix[moved[0]], moved[0])
        group, rest = np.sort(rows[moved]), np.delete(rows, moved)
        working: list[Block] = [
            formula(
                r"pull(#) = \frac{#}{#} = #",
                first,
                joined("+", others, 6),
                len(others),
                others.mean(),
            ),
            "A point's pull is its mean distance to the rest, less its mean distance to the group. "
            "The largest moves, while it is above 0.",
            Table(["pull", *self.data.named(rows[shown])], lines, lit),
            *[Remark("A tie for the largest pull: the earlier row moves.")]
            * any(len(b) > 1 for b, _ in passes),
            formula("# and #", name_set(self.data, group), name_set(self.data, rest)),
        ]
        sentence = f"{first} starts a splinter group. The split is at {show(self.levels[at])}."
        marks = [*self.picture(at, len(self.pairs), at), Points(group[:40], "ring", "splinter")]
        return Step(
            4, sentence, working, marks, {"parts": (self.data.named(group), self.data.named(rest))}
        )
