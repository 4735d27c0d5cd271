"""The steps of k-prototypes."""

from collections.abc import Sequence
from functools import cached_property

from ...algorithms.clustering.categories import coded
from ...algorithms.clustering.kprototypes import kprototypes
from ...core.arrays import Floats, Ints, read_only
from ...core.controls import Control, Slider
from ...core.formula import Formula, formula, joined, vector
from ...core.metrics import SQUARED
from ...core.working import Block, Table
from .nearest_centre import NearestCentre, outline_with

Prototype = tuple[float | str, ...]


class KPrototypes(NearestCentre, explains=kprototypes):
    objective = "cost"
    outline = outline_with("each centre takes its cluster's means and modes")
    alpha: float

    @property
    def prototypes(self) -> list[Prototype]:
        return [self.spelled(centre) for centre in self.centres_after(self.rounds)]

    @cached_property
    def points(self) -> Floats:
        return read_only(coded(self.data))

    def spelled(self, centre: Floats) -> Prototype:
        """A centre, with each code turned back into its category."""
        numeric, columns = len(self.data.columns), self.data.categories.values()
        codes = centre[numeric:].astype(int)
        modes = [str(values[code]) for (values, _), code in zip(columns, codes, strict=True)]
        return (*centre[:numeric].tolist(), *modes)

    def sliders(self) -> Sequence[Control]:
        if not (self.data.columns and self.data.text):
            return super().sliders()
        return [*super().sliders(), Slider("alpha", "alpha", 0.0, 1.0, 0.05)]

    def positions(self, centres: Floats) -> Floats:
        numeric = len(self.data.columns)
        return self.data.drawable(centres[:, :numeric], list(centres[:, numeric:].T))

    def mismatches(self, row: int, centre: Floats) -> Formula:
        differs = (self.points[row] != centre)[len(self.data.columns) :].astype(int)
        return joined("+", differs if len(differs) else [0], 16)

    def distance_worked(self, row: int, centre: Floats) -> Formula:
        numeric = len(self.data.columns)
        squares = SQUARED.worked(self.data.points[row], centre[:numeric]) if numeric else 0
        values = self.alpha, self.mismatches(row, centre), 1 - self.alpha, squares
        return formula("# × (#) + # × (#)", *values)

    def centre_worked(self, cluster: int, rows: Ints, centre: Floats) -> list[Block]:
        agreeing = (self.points[rows] == centre).sum(axis=0)[len(self.data.columns) :]
        how = ["mean" for _ in self.data.columns] + [f"{n} of {len(rows)}" for n in agreeing]
        titles = [*self.data.columns, *self.data.text]
        lines: list[list[object]]
        lines = [["value", *self.spelled(centre)[:6]], ["held by", *how[:6]]]
        return [Table([f"c{cluster}", *titles[:6]], lines)]

    def closing(self) -> list[Block]:
        centres = [formula("c_# = #", c, vector(p)) for c, p in enumerate(self.prototypes[:8])]
        return [*centres, *super().closing()]
