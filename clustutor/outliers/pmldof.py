"""PMLDOF: prune a point only if most of several DBSCANs put it in the same cluster."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.checks import one_of, whole
from ..core.formula import formula, show
from ..core.marks import clustered
from ..core.run import Slider
from ..core.steps import Loop, Step, once
from ..core.working import Block, Table, left_out
from .matching import Matching
from .pldof import PLDOF

SPREAD = 5 / 3  # the strictest and loosest members differ from the central pair by this factor


class PMLDOF(PLDOF):
    """As PLDOF, with `members` runs of DBSCAN that vary "eps" or "min_pts" around one pair."""

    title = "PMLDOF"
    pseudocode = (
        "choose a central Eps and MinPts",
        "for each member: run DBSCAN, stricter or looser than that",
        "for each member: match its clusters with the reference's",
        "each member votes for each point's matched cluster",
        "prune points with more than half the votes for one cluster",
        "for each candidate: find its LDOF, among all the points",
        "the top n are the outliers",
    )

    def __init__(
        self, data: Any, k: int, top: int, eps: float | None = None, min_pts: int | None = None,
        members: int = 4, vary: str = "eps", metric: str = "euclidean",
    ) -> None:  # fmt: skip
        self.members = whole("members", members, 1, 25)
        self.vary = one_of("parameter to vary", vary, ("eps", "min_pts"))
        super().__init__(data, k, top, eps, min_pts, metric)

    def prune(self) -> Array:
        looser = SPREAD ** np.linspace(-1, 1, self.members) if self.members > 1 else np.ones(1)
        values = self.eps * looser if self.vary == "eps" else np.rint(self.min_pts / looser).clip(1)
        self.runs = [self.dbscan.rerun(**{self.vary: float(value)}) for value in values]
        self.reference = (self.members - 1) // 2
        self.matchings = [
            Matching(run.labels, self.runs[self.reference].labels) for run in self.runs
        ]
        self.votes = votes = np.array([matching.votes for matching in self.matchings])
        self.support = np.max(
            [((votes == vote) & (vote >= 0)).sum(axis=0) for vote in votes], axis=0
        )
        return 2 * self.support > self.members

    def sliders(self) -> Sequence[Slider]:
        return [*super().sliders(), Slider("members", "members", 1, max(9, self.members))]

    def columns(self, rows: Array) -> dict[str, Any]:
        return super().columns(rows) | {"votes": self.support[rows]}

    def clusterings(self) -> Sequence[Loop]:
        others = [member for member in range(self.members) if member != self.reference]
        return [
            Loop(range(self.members), [self._run]),
            Loop(others, [self._match]),
            once(self._vote),
        ]

    def _run(self, member: int) -> Step:
        run = self.runs[member]
        sentence = (
            f"Member {member + 1}, with Eps = {show(run.eps)} and MinPts = {run.min_pts}, finds "
            f"{run.summary()}"
        )
        working = ["It is the reference for matching."] * (member == self.reference)
        return Step(2, sentence, working, clustered(run.labels), {"labels": run.labels})

    def _match(self, member: int) -> Step:
        matching = self.matchings[member]
        sentence = (
            f"Match member {member + 1} with the reference, member {self.reference + 1}, by "
            "Tanimoto similarity."
        )
        state = {"cases": [matching.case(c) for c in range(min(len(matching.sizes), 100))]}
        return Step(3, sentence, matching.worked(), clustered(matching.votes), state)

    def _ballots(self, rows: Array) -> Table:
        def vote(member: int, row: int) -> Any:
            if self.votes[member, row] >= 0:
                return self.votes[member, row]
            return "noise" if self.runs[member].labels[row] < 0 else "unmatched"

        members = range(self.members)
        lines = [[self.data.name(r), *(vote(m, r) for m in members), self.support[r]] for r in rows]
        lit = [(at, self.members + 1) for at, row in enumerate(rows) if self.pruned[row]]
        return Table(["member", *(m + 1 for m in members), "votes"], lines, lit)

    def _vote(self) -> Step:
        rows = np.sort(
            np.argsort(np.abs(2 * self.support - self.members - 0.5), kind="stable")[:12]
        )
        working = [
            self._ballots(rows),
            *left_out(len(rows), len(self.data), "these are the closest calls"),
        ]
        sentence = f"Count the votes. Pruning takes {self.members // 2 + 1} of the {self.members}."
        majority = np.sort(self.votes, axis=0)[self.members // 2]
        return Step(
            4,
            sentence,
            working,
            clustered(np.where(self.pruned, majority, -1)),
            {"votes": self.votes},
        )

    def why(self, row: int) -> list[Block]:
        sign = ">" if self.pruned[row] else "≤"
        return [
            self._ballots(np.array([row])),
            formula(f"votes = # {sign} # / 2", self.support[row], self.members),
        ]
