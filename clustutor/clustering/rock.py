"""ROCK: two points belong together if they have many neighbours in common."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ..core import ties
from ..core.arrays import ALL, Array
from ..core.checks import between, whole, within_limit
from ..core.formula import formula
from ..core.loading import load
from ..core.marks import Links, Mark, Points, focused
from ..core.nearby import name_set
from ..core.run import Slider
from ..core.steps import Step
from ..core.working import Block, Table
from .merged import Merged
from .merging import closest_pairs
from .partition import MAX_K

MAX_POINTS = 4_000


class ROCK(Merged):
    """Similarity is Jaccard's: of the items, for sets or 0/1 columns, or of the (column, value)
    pairs, for categories. For other numbers it is 1 - distance / largest distance.

    Left out, theta makes a share 1 / 2k of all pairs neighbours. A point with no links is noise,
    and so is a cluster of under 2% of the points.
    """

    title = "ROCK"
    pseudocode = (
        "neighbours: similarity >= theta; links: shared neighbours",
        "repeat",
        "    merge the two clusters of highest goodness",
        "until k clusters are left, or no two are linked",
    )

    def __init__(self, data: Any, k: int, theta: float | None = None) -> None:
        self.data = load(data)
        count = len(self.data)
        within_limit("ROCK", count, MAX_POINTS)
        self.k, similarity = whole("k", k, 1, min(count, MAX_K)), self.similarities()
        usual = theta is None and np.clip(
            np.quantile(similarity[:: count // 200 + 1], 1 - 0.5 / k), 0.01, 0.99
        )
        self.theta = between(
            "theta", np.floor(usual * 100) / 100 if theta is None else theta, 0, 1, ends=False
        )
        self.neighbours = (similarity >= self.theta - ties.slack(1)) & ~np.eye(count, dtype=bool)
        self.exponent = 1 + 2 * (1 - self.theta) / (1 + self.theta)
        links = self.neighbours.astype(np.float32)
        links = links @ links
        group = connected_components(csr_array(links > 0), directed=False)[1]
        inside = np.bincount(group)[group] >= max(2, count / 50)
        links, sizes = (links * inside).astype(float), np.ones(count)

        def merged_row(a: int, b: int) -> Array:
            links[a] = links[:, a] = links[a] + links[b]
            sizes[a] += sizes[b]
            return np.where(links[a] > 0, -links[a] / self.expected(sizes[a], sizes), np.inf)

        badness = np.where(links > 0, -links / self.expected(1, 1), np.inf)
        self.record(
            closest_pairs(badness, merged_row, lambda value, _: value + ties.slack(value)),
            inside,
            count / 50,
        )

    def expected(self, a: Any, b: Any) -> Any:
        """The links that clusters of these sizes would have between them, were they one."""
        return (a + b) ** self.exponent - a**self.exponent - b**self.exponent

    def similarities(self, rows: Any = ALL) -> Array:
        data = self.data
        if data.text:
            columns = [*data.points.T, *(codes for _, codes in data.categories.values())]
            shared: Any = np.zeros((len(data.points[rows]), len(data)), dtype=np.int16)
            for column in columns:
                shared += column[rows, None] == column
            return shared / (2 * len(columns) - shared)
        if data.matrix is None and np.isin(data.points, (0, 1)).all():
            shared, sizes = data.points[rows] @ data.points.T, data.points.sum(axis=1)
            either = sizes[rows, None] + sizes - shared
            return np.divide(shared, either, out=np.ones(either.shape), where=either > 0)
        distances = data.space().between(ALL)
        return 1 - distances[rows] / (distances.max() or 1)

    def link(self, a: str, b: str) -> int:
        """How many neighbours two points have in common."""
        return int((self.neighbours[self.data.row(a)] & self.neighbours[self.data.row(b)]).sum())

    def sliders(self) -> Sequence[Any]:
        return [
            *super().sliders(),
            Slider("theta", "theta", min(0.01, self.theta), max(0.99, self.theta), 0.01),
        ]

    def summary(self) -> str:
        unlinked = " No two of them are linked." * bool(self.labels.max() >= self.k)
        return super().summary() + unlinked

    def opening(self) -> Step:
        shown = self.neighbours[:8].astype(int)
        links, names = shown @ shown.T, self.data.named(range(len(shown)))
        lines = [
            [name, *links[r, :r], *[""] * (len(names) - 1 - r)] for r, name in enumerate(names)
        ]
        exponent = formula(
            r"e = 1 + 2 × \frac{1 − θ}{1 + θ} = 1 + 2 × \frac{1 − #}{1 + #} = #",
            self.theta,
            self.theta,
            self.exponent,
        )
        a, b = np.nonzero(np.triu(self.neighbours))
        marks: list[Mark] = [
            Links(a[:3000], b[:3000], "thin", "neighbours"),
            Points(range(len(self.data))),
        ]
        sentence = "The link between two points is the number of neighbours that they share."
        return Step(1, sentence, [Table(["links", *names[:-1]], lines[1:]), exponent], marks)

    def merge_worked(self, turn: int, a: Array, b: Array) -> tuple[list[Block], list[Mark]]:
        links, e = self.neighbours[a].sum(axis=0) @ self.neighbours[b].sum(axis=0), self.exponent
        template = r"goodness = \frac{links}{(a + b)^e − a^e − b^e} = \frac{#}{#^# − #^# − #^#} = #"
        return [
            formula(
                template, links, len(a) + len(b), e, len(a), e, len(b), e, -self.proximities[turn]
            )
        ], []

    def about(self, row: int) -> Step:
        name, rows, similar = (
            self.data.name(row),
            np.flatnonzero(self.neighbours[row]),
            self.similarities([row])[0],
        )
        top = [other for other in np.argsort(-similar, kind="stable")[:8] if other != row]
        lines = [
            ["similarity", *similar[top]],
            ["links", *(self.link(name, o) for o in self.data.named(top))],
        ]
        lit = [(0, at + 1) for at, other in enumerate(top) if self.neighbours[row, other]]
        working: list[Block] = [
            Table(["with", *self.data.named(top)], lines, lit),
            formula("neighbours = #", name_set(self.data, rows)),
        ]
        ending = f"ends in cluster {self.labels[row]}" if self.labels[row] >= 0 else "is noise"
        marks = [*self.finished().marks, Links(row, rows, legend="neighbour"), *focused(row)]
        return Step(1, f"{name} {ending}.", working, marks)
