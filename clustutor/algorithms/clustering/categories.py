"""What k-modes and k-prototypes share: mismatches for distance, and modes for means.

A point is a row of numbers: its numeric columns, then a code for its value in each text column.
"""

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.dataset import Dataset
from ...core.note import Note

MAX_POINTS = 100_000


def coded(data: Dataset) -> Floats:
    return np.column_stack([data.points, *(codes for _, codes in data.categories.values())])


def mismatches(points: Floats, centres: Floats) -> Floats:
    """For each point and each centre, the number of columns in which they differ."""
    return np.column_stack([(points != centre).sum(axis=1) for centre in centres]).astype(float)


def modes(points: Floats, labels: Ints, before: Floats, note: Note) -> Floats:
    """Each cluster's commonest value in each column. On a tie, a mode stays as it was."""
    after = np.empty_like(before)
    for column, codes in enumerate(points.T.astype(int)):
        counts = np.zeros((len(before), codes.max() + 1), dtype=int)
        np.add.at(counts, (labels, codes), 1)
        commonest = counts == counts.max(axis=1, keepdims=True)
        after[:, column] = note.among(commonest, prefer=before[:, column].astype(int))
    return after
