"""The steps of ROCK."""

from collections.abc import Sequence

import numpy as np

from ...algorithms.clustering.rock import rock
from ...core.arrays import Flags, Ints
from ...core.controls import Control, Slider
from ...core.formula import formula
from ...core.marks import Links, Mark, Points, focused
from ...core.steps import Step
from ...core.working import Block, Table
from ..nearby import name_set
from .merges import Merges


class ROCK(Merges, explains=rock):
    outline = (
        ("neighbours: similarity >= theta; links: shared neighbours", "links ="),
        ("repeat while two clusters are linked:", "for turn"),
        ("    merge the two clusters of highest goodness", '"merge"'),
        ("stop at k clusters; any that stayed tiny are noise", "without_tiny"),
    )
    theta: float
    neighbours: Flags

    def link(self, a: str, b: str) -> int:
        """How many neighbours two points have in common."""
        return int((self.neighbours[self.data.row(a)] & self.neighbours[self.data.row(b)]).sum())

    def sliders(self) -> Sequence[Control]:
        low, high = min(0.01, self.theta), max(0.99, self.theta)
        return [*super().sliders(), Slider("theta", "theta", low, high, 0.01)]

    def summary(self) -> str:
        unlinked = " No two of them are linked." if self.labels.max() >= self.k else ""
        return super().summary() + unlinked

    def opening(self) -> Step:
        names = self.data.names[:8]
        lines = [
            [a, *(self.link(a, b) if column < row else "" for column, b in enumerate(names[:-1]))]
            for row, a in enumerate(names)
        ]
        template = r"e = 1 + 2 × \frac{1 − θ}{1 + θ} = 1 + 2 × \frac{1 − #}{1 + #} = #"
        working: list[Block] = [
            Table(["links", *names[:-1]], lines[1:]),
            formula(template, self.theta, self.theta, self.noted("exponent")),
        ]
        starts, ends = np.nonzero(np.triu(self.neighbours))
        links = Links(starts[:3000], ends[:3000], "thin", "neighbours")
        sentence = "The link between two points is the number of neighbours that they share."
        return Step(1, sentence, working, [links, Points(range(len(self.data)))])

    def merge_worked(self, turn: int, a: Ints, b: Ints) -> tuple[list[Block], list[Mark]]:
        e = self.noted("exponent")
        template = r"goodness = \frac{links}{(a + b)^e − a^e − b^e} = \frac{#}{#^# − #^# − #^#} = #"
        below = len(a) + len(b), e, len(a), e, len(b), e
        goodness = formula(
            template, self.noted("links", turn), *below, self.noted("goodness", turn)
        )
        return [goodness], self._shared(a, b)

    def _shared(self, a: Ints, b: Ints) -> list[Mark]:
        """Each neighbour that two small clusters share, with its lines to both."""
        if len(a) + len(b) > 30:
            return []
        shared = np.flatnonzero(self.neighbours[a].any(axis=0) & self.neighbours[b].any(axis=0))[
            :30
        ]
        both = np.r_[a, b]
        starts, ends = np.nonzero(self.neighbours[np.ix_(shared, both)])
        links = Links(shared[starts], both[ends], "thin")
        return [links, Points(shared, "ring", "shared neighbour")]

    def about(self, row: int) -> Step:
        name, rows = self.data.name(row), np.flatnonzero(self.neighbours[row])
        similar = self.noted("similarity")[row]
        top = [other for other in np.argsort(-similar, kind="stable")[:8] if other != row]
        links = [self.link(name, other) for other in self.data.named(top)]
        lines = [["similarity", *similar[top]], ["links", *links]]
        lit = [(0, at + 1) for at, other in enumerate(top) if self.neighbours[row, other]]
        working: list[Block] = [
            Table(["with", *self.data.named(top)], lines, lit),
            formula("neighbours = #", name_set(self.data, rows)),
        ]
        marks = [*self.finished().marks, Links(row, rows, legend="neighbour"), *focused(row)]
        return Step(1, self.ending(row), working, marks)
