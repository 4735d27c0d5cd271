"""Placing names beside points, so that no name covers a point or another name."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..core.arrays import Array
from .styles import FONT_SIZE

SIDES = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1), (0, -1), (1, 0), (-1, 0)])
LONGEST = 16


def placed(
    texts: Sequence[str], at: Array, others: Array, room: tuple[float, float]
) -> Iterator[tuple[str, Array]]:
    """Each text that fits, with its centre. Lengths are in points, from the bottom left corner."""
    centres = list(others)
    halves = [np.array([5.0, 5.0])] * len(others)
    for text, anchor in zip(texts, at, strict=True):
        text = text if len(text) <= LONGEST else text[: LONGEST - 1] + "…"
        letters = sum(1.0 if ord(letter) > 0x2E7F else 0.66 for letter in text)
        half = np.array([letters, 1.05]) * FONT_SIZE / 2
        gaps = np.where(SIDES.all(axis=1), 5.5, 9)[:, None]
        options = anchor + np.vstack([SIDES * (half + gaps + extra) for extra in (0, 6)])
        free = ((options >= half) & (options <= room - half)).all(axis=1)
        if centres:
            apart = np.abs(options[:, None] - np.array(centres)) >= half + np.array(halves)
            free &= apart.any(axis=2).all(axis=1)
        if free.any():
            centres.append(options[free.argmax()])
            halves.append(half)
            yield text, centres[-1]
