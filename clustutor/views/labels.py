"""Placing names beside points, so that no name covers a point or another name."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..core.arrays import Array
from .styles import FONT_SIZE

SIDES = np.array([(1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1), (0, -1), (1, 0), (-1, 0)])
LONGEST = 16


def placed(
    texts: Sequence[str], at: Array, crosses: Array, room: tuple[float, float]
) -> Iterator[tuple[str, Array]]:
    """Each text that fits, with its centre. Lengths are in points, from the bottom left corner.

    A text also keeps off the crosses that mark cluster centres, where it can.
    """
    centres = list(at)
    halves = [np.array([4.0, 4.0])] * len(at)
    for text, anchor in zip(texts, at, strict=True):
        text = text if len(text) <= LONGEST else text[: LONGEST - 1] + "…"
        letters = sum(1.0 if ord(letter) > 0x2E7F else 0.66 for letter in text)
        half = np.array([letters + 0.15, 1]) * FONT_SIZE / 2
        gaps = np.where(SIDES.all(axis=1), 4.5, 7.5)[:, None]
        options = anchor + SIDES * (half + gaps)
        free = ((options >= half) & (options <= room - half)).all(axis=1)
        clear = np.abs(options[:, None] - np.array(centres)) - half
        free &= (clear >= np.array(halves)).any(axis=2).all(axis=1)
        # A name that is nearer to another point would be read as that point's.
        reach = np.linalg.norm(np.maximum(clear[:, : len(at)], 0), axis=2)
        free &= reach.min(axis=1) > np.linalg.norm(SIDES * gaps, axis=1) - 0.01
        uncovered = (np.abs(options[:, None] - crosses) - half >= 7).any(axis=2).all(axis=1)
        if free.any():
            centres.append(options[(free * (1 + uncovered)).argmax()])
            halves.append(half)
            yield text, centres[-1]
