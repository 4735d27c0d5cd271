"""The steps of PMLDOF."""

from collections.abc import Sequence

import numpy as np

from ...algorithms.outliers.matching import Matching
from ...algorithms.outliers.pmldof import pmldof
from ...core.arrays import NOISE, Ints
from ...core.controls import Control, Slider
from ...core.formula import formula, show
from ...core.marks import clustered
from ...core.run import Columns, Run
from ...core.steps import Loop, Step, once
from ...core.working import Block, Table, left_out
from .pldof import PLDOF

SHOWN = 5  # reference clusters in a table


class PMLDOF(PLDOF, explains=pmldof):
    outline = (
        ("choose a central Eps and MinPts", "def "),
        ("for each member: run DBSCAN, with that pair or near it", '"runs"'),
        ("for each member: match its clusters with the reference's", '"matchings"'),
        ("each member votes for each point's matched cluster", '"votes"'),
        ("prune points with more than half the votes for one cluster", '"pruned"'),
        ("for each candidate: find its LDOF, among all the points", "ldof."),
        ("the top n are the outliers", "return"),
    )
    runs: Sequence[Run]
    votes: Ints
    members: int
    reference: int

    def sliders(self) -> Sequence[Control]:
        return [*super().sliders(), Slider("members", "members", 1, max(9, self.members))]

    def columns(self, rows: Ints) -> Columns:
        return super().columns(rows) | {"votes": self.noted("support")[rows]}

    def clusterings(self) -> Sequence[Loop]:
        members = range(self.members)
        others = [member for member in members if member != self.reference]
        return [Loop(members, [self._run]), Loop(others, [self._match]), once(self._vote)]

    def _run(self, member: int) -> Step:
        run = self.runs[member]
        sentence = (
            f"Member {member + 1}, with Eps = {show(run.eps)} and MinPts = {run.min_pts}, finds "
            f"{run.summary()}"
        )
        working = ["It is the reference for matching."] if member == self.reference else []
        return Step(2, sentence, working, clustered(run.labels), {"labels": run.labels})

    def _match(self, member: int) -> Step:
        matching = self.noted("matchings")[member]
        sentence = (
            f"Match member {member + 1} with the reference, member {self.reference + 1}, by "
            "Tanimoto similarity."
        )
        # The picture has the member's own numbers, as the table does.
        marks = clustered(self.runs[member].labels)
        state = {"cases": [matching.case(c) for c in range(min(len(matching.sizes), 100))]}
        return Step(3, sentence, _matching_worked(matching), marks, state)

    def _ballots(self, rows: Ints) -> Table:
        def vote(member: int, row: int) -> int | str:
            if self.votes[member, row] != NOISE:
                return self.votes[member, row]
            return "noise" if self.runs[member].labels[row] == NOISE else "unmatched"

        members, support = range(self.members), self.noted("support")
        lines = [[self.data.name(r), *(vote(m, r) for m in members), support[r]] for r in rows]
        lit = [(at, self.members + 1) for at, row in enumerate(rows) if self.pruned[row]]
        return Table(["member", *(member + 1 for member in members), "votes"], lines, lit)

    def _vote(self) -> Step:
        margins = np.abs(2 * self.noted("support") - self.members - 0.5)
        rows = np.sort(np.argsort(margins, kind="stable")[:12])
        shortened = left_out(len(rows), len(self.data), "these are the closest calls")
        sentence = f"Count the votes. Pruning takes {self.members // 2 + 1} of the {self.members}."
        majority = np.sort(self.votes, axis=0)[self.members // 2]
        marks = clustered(np.where(self.pruned, majority, NOISE))
        return Step(4, sentence, [self._ballots(rows), *shortened], marks, {"votes": self.votes})

    def why(self, row: int) -> list[Block]:
        sign = ">" if self.pruned[row] else "≤"
        count = formula(f"votes = # {sign} # / 2", self.noted("support")[row], self.members)
        return [self._ballots(np.array([row])), count]


def _matching_worked(matching: Matching) -> list[Block]:
    if not len(matching.sizes):
        return ["It has no clusters to match."]
    columns = range(min(len(matching.reference_sizes), SHOWN))
    pairs = list(zip(matching.own.tolist(), matching.other.tolist(), strict=True))
    similarity = dict(zip(pairs, matching.similarity, strict=True))
    rows = [
        [cluster, size, *(similarity.get((cluster, c), 0) for c in columns), matching.case(cluster)]
        for cluster, size in enumerate(matching.sizes[: 2 * SHOWN])
    ]
    lit = [(r, c + 2) for at, (r, c) in enumerate(pairs) if matching.matched[at] and c in columns]
    table = Table(["cluster", "size", *(f"ref {c}" for c in columns), "case"], rows, lit)
    working = [table, *left_out(len(rows), len(matching.sizes), "all are matched")]
    if pairs:
        (a, b), shared = pairs[0], matching.shared[0]
        sizes = matching.sizes[a], matching.reference_sizes[b]
        template = r"simi(#, ref #) = \frac{shared}{size + size − shared} = \frac{#}{# + # − #} = #"
        working.append(formula(template, a, b, shared, *sizes, shared, similarity[a, b]))
    return working
