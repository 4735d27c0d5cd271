"""Seeded data in the classic shapes. The column "group" says where each point was drawn from."""

from collections.abc import Callable

import numpy as np
from numpy.random import RandomState

from ..core.arrays import Array
from ..core.checks import one_of, seeded, whole
from ..core.dataset import MAX_POINTS, Dataset

Draw = Callable[[RandomState, int], Array]


def _blob(x: float, y: float, across: float, up: float | None = None) -> Draw:
    return lambda random, n: random.normal((x, y), (across, up or across), (n, 2))


def _disc(x: float, y: float, radius: float) -> Draw:
    def draw(random: RandomState, n: int) -> Array:
        out = radius * np.sqrt(random.uniform(size=(n, 1)))
        return (x, y) + out * _directions(random.uniform(0, 2, n))

    return draw


def _arc(x: float, y: float, radius: float, start: float, end: float) -> Draw:
    def draw(random: RandomState, n: int) -> Array:
        even = radius * _directions(np.linspace(start, end, n, endpoint=False))
        return random.normal((x, y) + even, 0.18)

    return draw


def _path(start: tuple[float, float], end: tuple[float, float]) -> Draw:
    return lambda random, n: random.normal(np.linspace(start, end, n), 0.03)


def _box(low: float, high: float) -> Draw:
    return lambda random, n: random.uniform(low, high, (n, 2))


def _directions(half_turns: Array) -> Array:
    return np.column_stack([np.cos(np.pi * half_turns), np.sin(np.pi * half_turns)])


# Each part of a shape, with its share of the points.
SHAPES: dict[str, list[tuple[float, Draw]]] = {
    "blobs": [(1, _blob(2, 2, 0.6)), (1, _blob(8, 3, 0.6)), (1, _blob(5, 8, 0.6))],
    "moons": [(1, _arc(3, 3, 3, 0, 1)), (1, _arc(6, 4.3, 3, 1, 2))],
    "rings": [(1, _arc(5, 5, 1.8, 0, 2)), (2, _arc(5, 5, 4.5, 0, 2))],
    "stripes": [(1, _blob(5, 3.5, 2.5, 0.3)), (1, _blob(5, 6, 2.5, 0.3))],
    "unequal-sizes": [(8, _disc(4, 5, 4)), (1, _disc(10, 7, 0.7)), (1, _disc(10, 3, 0.7))],
    "unequal-densities": [
        (1, _disc(3.5, 5, 3.5)),
        (1, _disc(9, 5.7, 0.5)),
        (1, _disc(9, 4.3, 0.5)),
    ],
    "bridge": [(10, _disc(2, 5, 2)), (10, _disc(9, 5, 2)), (1, _path((4, 5), (7, 5)))],
    "uniform": [(1, _box(0, 10))],
}


def generate(shape: str, n: int = 300, seed: int = 0, scatter: int = 0) -> Dataset:
    """n points in a shape, and `scatter` more strewn around them, in group -1."""
    parts = SHAPES[one_of("shape", shape, SHAPES)]
    n, scatter = whole("n", n, 1, MAX_POINTS), whole("scatter", scatter, 0, MAX_POINTS)
    shares = np.cumsum([0, *(share for share, _ in parts)])
    counts = np.diff(np.rint(n * shares / shares[-1]).astype(int))
    random = seeded(seed)
    points = np.vstack(
        [draw(random, count) for (_, draw), count in zip(parts, counts, strict=True)]
    )
    strewn = random.uniform(points.min(axis=0) - 1.5, points.max(axis=0) + 1.5, (scatter, 2))
    groups = np.repeat([*range(len(parts)), -1], [*counts, scatter])
    decimals = 2 if n <= 1000 else 6  # short numbers for the working, but no piles in a crowd
    return Dataset(
        np.vstack([points, strewn]).round(decimals), ("x", "y"), unused={"group": groups}
    )
