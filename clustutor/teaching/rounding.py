"""What a right answer becomes when its intermediate values are rounded by hand."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np

from ..core.arrays import Floats
from ..core.checks import InputError
from ..core.distances import Distances
from ..core.neighbours import Neighbourhoods
from ..core.run import Result, Values
from .answers.typed import EXACT, Typed
from .mistakes import Replacement, Replacing, may_fail

Rounder = Callable[[Floats], Floats]
# How one quantity is rounded: from its value, the rounder, and the latest values before it.
Rounding = Callable[[Any, Rounder, Values], Any]
BY_HAND = 40  # points. Nobody works more by hand, so there only the plainest rounding is tried.
SMALL = 300  # and past this, none is


@cache
def to_decimals(decimals: int, half: float = 1e-7) -> Rounder:
    """People round a half up, and programs may round it down."""
    return lambda values: np.rint(values * 10.0**decimals + half) / 10.0**decimals


@cache
def to_digits(digits: int) -> Rounder:
    def rounder(values: Floats) -> Floats:
        size = np.where(np.isfinite(values) & (values != 0), np.abs(values), 1)
        shift = 10.0 ** (digits - 1 - np.floor(np.log10(size)))
        return np.rint(values * shift + 1e-7) / shift

    return rounder


USUAL = tuple(to_decimals(decimals, half) for half in (1e-7, -1e-7) for decimals in (2, 3, 4))


def rounders_for(typed: Iterable[Typed]) -> list[Rounder]:
    """The usual ones, and those that the digits of an answer suggest."""
    written = [each for each in typed if each.decimals < EXACT - 3 and each.is_precise]
    decimals = {each.decimals + more for each in written[:20] for more in (0, 1) if each.digits > 2}
    unusual = [to_decimals(each) for each in sorted(decimals - {2, 3, 4})[:4]]
    return [*USUAL[:3], to_digits(3), to_digits(4), *unusual, *USUAL[3:]]


def plainly(value: Any, rounder: Rounder, latest: Values) -> Any:
    if isinstance(value, Distances):
        return table_of(rounder(value.matrix()))
    if isinstance(value, Neighbourhoods):
        return value.with_distances(rounder)
    return rounder(value)


def table_of(matrix: Floats) -> Distances:
    """A learner's own table of distances. A 0 in it need not mean that two points are the same."""
    matrix = np.abs(matrix)
    try:
        distances = Distances.of_matrix(matrix)
        distances.distinct  # noqa: B018 (it raises if a 0 disagrees with the rest of the table)
    except InputError:
        apart = np.where(np.eye(len(matrix)), 0, np.maximum(matrix, 1e-9 * matrix.max()))
        return Distances.of_matrix(apart)
    return distances


def places(*names: str) -> dict[str, Rounding]:
    return dict.fromkeys(names, plainly)


def ways(
    rounded: Mapping[str, Rounding], rounders: Sequence[Rounder], points: int
) -> Iterator[dict[str, Replacement]]:
    """Each choice of what to round, and how far. Rounding everything comes first.

    A quantity that may be rounded in two ways has a comma and a remark after its name.
    """
    if points > SMALL:
        return
    sizes = range(len(rounded), 0, -1)[: 1 if points > BY_HAND else None]
    for size in sizes:
        for names in combinations(rounded, size):
            for rounder in rounders[: 2 if points > BY_HAND else None]:
                yield {name.partition(",")[0]: _with(rounded[name], rounder) for name in names}


def _with(rounding: Rounding, rounder: Rounder) -> Replacement:
    return lambda value, latest: rounding(value, rounder, latest)


def by_hand(
    run: Result, rounded: Mapping[str, Rounding], rounders: Sequence[Rounder]
) -> Iterator[Result]:
    for replacements in ways(rounded, rounders, len(getattr(run, "data", ()))):
        again = None
        with may_fail():
            again = run.replay(Bounded(replacements, run))
        if again:
            yield again


class Bounded(Replacing):
    """Numbers that are not its own may keep an algorithm from ever settling, so stop it."""

    def __init__(self, replacements: dict[str, Replacement], run: Result) -> None:
        super().__init__(replacements)
        self.most_entries = 4 * len(run.trace) + 200
