"""The bend of a falling curve: the point that lies farthest below the chord between its ends."""

from dataclasses import dataclass

import numpy as np

from ..core import ties
from ..core.arrays import Floats
from ..core.note import Note


@dataclass(frozen=True, eq=False)
class Bend:
    values: Floats
    chord: Floats
    gaps: Floats
    at: int  # 0 where no point is below the chord
    tied: bool  # another point has the same gap

    @property
    def value(self) -> float:
        return float(self.values[self.at])


def find_bend(values: Floats, blur: float, note: Note) -> Bend:
    chord = note("chord", np.linspace(values[0], values[-1], len(values)))
    allowed = ties.slack(np.abs(values).max(), blur)
    gaps = note("gaps", np.where(np.abs(chord - values) <= allowed, 0, chord - values))
    widest = ties.lowest(-gaps, ties.rule(allowed))
    at = int(note.among(widest)) if gaps.max() > 0 else 0
    return Bend(values, chord, gaps, at, tied=widest.sum() > 1)
