"""The steps of k-modes. They are those of k-prototypes, with no numbers."""

from ...algorithms.clustering.kmodes import kmodes
from ...core.arrays import Floats
from ...core.formula import Formula
from .kprototypes import KPrototypes
from .nearest_centre import outline_with


class KModes(KPrototypes, explains=kmodes):
    outline = outline_with("each centre takes its cluster's modes")

    def distance_worked(self, row: int, centre: Floats) -> Formula:
        return self.mismatches(row, centre)
