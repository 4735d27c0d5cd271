"""The steps of DIANA."""

from collections.abc import Sequence

import numpy as np

from ...algorithms.clustering.diana import diana
from ...core import ties
from ...core.arrays import Floats
from ...core.formula import formula, joined, show
from ...core.marks import Links, Points
from ...core.steps import Loop, Step, once
from ...core.working import Block, Table, remark_if
from ..nearby import name_set
from .hierarchy import Hierarchy


class Diana(Hierarchy, explains=diana):
    outline = (
        ("until all are single points: take the widest cluster", '"widest"'),
        ("    split a splinter group off it", '"splinter group"'),
        ("    the group and the rest are two clusters", "for part"),
        ("report the splits as a tree", "return"),
    )

    @property
    def heights(self) -> Floats:
        return self.levels[::-1]

    def loops(self) -> Sequence[Loop]:
        return [Loop(range(1, len(self.data)), [self._take, self._split]), once(self.finished)]

    def _take(self, turn: int) -> Step:
        rows, height, count = self.noted("widest", turn), self.noted("height", turn), len(self.data)
        firsts, seconds = np.triu_indices(len(rows), 1)
        farthest = self.distances.between(rows, rows)[firsts, seconds].argmax()
        a, b = rows[firsts[farthest]], rows[seconds[farthest]]
        tie_rule = self.distances.tie_rule_for(terms=1)
        tied = turn + 1 < count and height <= tie_rule(self.noted("height", turn + 1))
        working = [
            formula("diameter = d(#, #) = #", *self.data.named([a, b]), height),
            *remark_if(tied, "A tie: the next split has the same diameter. Earlier rows go first."),
        ]
        sentence = f"Split {turn}: the widest cluster is {{{self.data.brief(rows)}}}."
        picture = self.picture(range(count - turn, count - 1), self.colours(count - turn))
        marks = [*picture, Links(a, [b], "dashed", "diameter")]
        return Step(1, sentence, working, marks, {"diameter": float(height)})

    def _passes(self, turn: int, name: str) -> list[int]:
        """Where in the trace the entries of this name are, during one split."""
        start, stop = (self.trace.positions(each, turn)[0] for each in ("height", "splinter group"))
        return [position for position in range(start, stop) if self.trace[position].name == name]

    def pulls_tie(self, turn: int) -> bool:
        """Whether two points tied to move, in the first passes of a split."""
        passes = self._passes(turn, "pulls")[: min(len(self._passes(turn, "moves")), 9)]
        return any(ties.lowest(-self.value_at(position)).sum() > 1 for position in passes)

    def _split(self, turn: int) -> Step:
        rows, group = self.noted("widest", turn), self.noted("splinter group", turn)
        rest, few = np.setdiff1d(rows, group), len(rows) <= 9
        movers = [self.value_at(position) for position in self._passes(turn, "moves")]
        shown = list(range(len(rows))) if few else movers[:6]
        passes = [self.value_at(at) for at in self._passes(turn, "pulls")[: len(shown)]]
        lines = [
            [f"pass {number}", *("" if pull == -np.inf else pull for pull in pulls[shown])]
            for number, pulls in enumerate(passes, 1)
        ]
        lit = [(line, shown.index(mover) + 1) for line, mover in enumerate(movers[: len(lines)])]
        first, pull = rows[movers[0]], passes[0][movers[0]]
        name, others = self.data.name(first), self.distances.around(first)[rows[rows != first]]
        working: list[Block] = [
            formula(r"pull(#) = \frac{#}{#} = #", name, joined("+", others, 6), len(others), pull),
            "A point's pull is its mean distance to the rest, less its mean distance to the group. "
            "The largest moves, while it is above 0.",
            Table(["pull", *self.data.named(rows[shown])], lines, lit),
            *remark_if(self.pulls_tie(turn), "A tie for the largest pull: the earlier row moves."),
            formula("# and #", name_set(self.data, group), name_set(self.data, rest)),
        ]
        sentence = (
            f"{name} starts a splinter group. The split is at {show(self.heights[turn - 1])}."
        )
        merge = len(self.data) - 1 - turn
        picture = self.picture(range(merge, len(self.data) - 1), self.colours(merge), merge)
        state = {"parts": (self.data.named(group), self.data.named(rest))}
        return Step(2, sentence, working, [*picture, Points(group[:40], "ring", "splinter")], state)
