"""The steps of a method that merges the best pair of clusters until k are left."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import NOISE, Ints
from ...core.marks import Mark, Outline, Points, clustered
from ...core.steps import Loop, Step, once
from ...core.tree import Tree
from ...core.working import Block
from ..partition import Partition, members


class Merges(Partition):
    tree: Tree

    def opening(self) -> Step:
        raise NotImplementedError

    def merge_worked(self, turn: int, a: Ints, b: Ints) -> tuple[list[Block], list[Mark]]:
        raise NotImplementedError

    def extras(self) -> list[Mark]:
        return []

    def loops(self) -> Sequence[Loop]:
        merges = Loop(range(1, len(self.tree.pairs) + 1), [self._merge])
        return [once(self.opening), merges, once(self.finished)]

    def _merge(self, turn: int) -> Step:
        (a, b), owner = self.tree.sides(turn - 1), self.tree.owners(turn)
        working, marks = self.merge_worked(turn, a, b)
        colours = np.where(np.bincount(owner)[owner] > 1, owner, NOISE)
        points = Points(range(len(owner)), "dot", "", colours, numbered=False)
        sentence = f"Merge {turn}: A = {{{self.data.brief(a)}}} with B = {{{self.data.brief(b)}}}."
        state = {"proximity": float(self.tree.heights[turn - 1])}
        return Step(
            3, sentence, working, [points, Outline(np.r_[a, b], 0, "accent"), *marks], state
        )

    def finished(self) -> Step:
        marks, working = [*clustered(self.labels), *self.extras()], members(self.data, self.labels)
        return Step(len(self.pseudocode), self.summary(), working, marks, {"labels": self.labels})

    def ending(self, row: int) -> str:
        where = "is noise" if self.labels[row] == NOISE else f"ends in cluster {self.labels[row]}"
        return f"{self.data.name(row)} {where}."
