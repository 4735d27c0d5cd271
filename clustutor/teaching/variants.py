"""Running a method again with one part swapped, and the other ways that it may rightly go."""

from collections.abc import Callable, Iterator
from copy import copy
from functools import cache
from itertools import islice, permutations
from typing import Any

import numpy as np

from ..clustering.agglomerative import Agglomerative, lance_williams
from ..clustering.fuzzy import FuzzyCMeans
from ..clustering.kmeans import KMeans
from ..clustering.optics import OPTICS
from ..core.arrays import ALL, Array
from ..core.checks import InputError, seeded
from ..core.neighbours import Neighbourhoods
from ..measures.measure import Measure

SMALL = 300  # points. Nobody works more by hand, so rounding and tie-breaking are not tried there.
TRIES = 200


@cache
def _mixed(part: type, method: type) -> type:
    return type(method.__name__, (part, method), {})


def varied(run: Any, part: type | None = None, method: type | None = None, **changes: Any) -> Any:
    """The run again, with the methods of `part` in place of its own. None if that is impossible."""
    method = method or type(run)
    method = method if part is None else _mixed(part, method)
    try:
        with np.errstate(all="ignore"):
            if isinstance(run, Measure):
                return method(**run.arguments | changes)
            started = (
                {"init": run.start.centres, "restarts": None}
                if isinstance(run, KMeans | FuzzyCMeans)
                else {}
            )
            return method(**{"data": run.data, **run.params, **started, **changes})
    except InputError:
        return None


def altered(near: Neighbourhoods, **changes: Array) -> Neighbourhoods:
    near = copy(near)
    vars(near).update(changes, plain=False)
    vars(near).pop("sizes", None)
    return near


def changed(run: Any, **values: Any) -> Any:
    """The finished run, with a slip in its last stage."""
    twin = object.__new__(type(run))
    kept = {k: v for k, v in vars(run).items() if k not in ("ranks", "_order", "steps")}
    vars(twin).update(kept, **values)
    return twin


def other_ties(run: Any) -> Iterator[Any]:
    """The run with its ties broken in other ways."""
    if len(run.data) > SMALL:
        return
    if isinstance(run, KMeans):
        yield from _other_assignments(run)
        return
    count, random = len(run.data), seeded(0)  # the rule goes by row order, so change the order
    shuffles = (random.permutation(count) for _ in range(TRIES if count <= 40 else 5))
    for order in permutations(range(count)) if count <= 5 else shuffles:
        start = [0] * isinstance(run, OPTICS)  # where a walk starts is no tie
        yield varied(run, data=run.data.only(list(dict.fromkeys([*start, *order]))))


def _other_assignments(run: KMeans) -> Iterator[Any]:
    scripts: list[list[int]] = [[]]  # which of the tied centres to take, at each tie in turn

    class Scripted:
        def nearest(self: Any, centres: Array, rows: Any = ALL) -> Array:
            tied = run.tying(run.distances(centres, rows), rows)
            labels = tied.argmax(axis=0)
            for at in np.flatnonzero(tied.sum(axis=0) > 1):
                options = np.flatnonzero(tied[:, at])
                if len(made) >= len(script):
                    scripts.extend([*made, other] for other in range(1, len(options)))
                made.append(script[len(made)] if len(made) < len(script) else 0)
                labels[at] = options[made[-1]]
            return labels

    method = type("KMeans", (Scripted, type(run)), {})
    for script in islice(scripts, TRIES):  # noqa: B007 (nearest() reads it, and extends the list)
        made: list[int] = []
        yield varied(run, method=method)


def some_merging(
    run: Agglomerative, merges: int, allowed: Callable[[int, int, int, float], bool]
) -> bool:
    """Whether ties can be broken so that allowed(turn, a, b, height) holds for the first merges."""
    count = len(run.data)
    if count > SMALL:
        return all(allowed(t, a, b, run.heights[t]) for t, (a, b) in enumerate(run.pairs[:merges]))
    seen: set[bytes] = set()

    def search(matrix: Array, sizes: Array, turn: int) -> bool:
        if turn == merges:
            return True
        if (key := hash(matrix.round(9).tobytes()).to_bytes(8, signed=True)) in seen or len(
            seen
        ) > 20_000:
            return False
        seen.add(key)
        least = matrix.min()
        height = abs(least) ** 0.5 if run.squared else least
        for a, b in np.argwhere(np.triu(matrix <= run.reach(least, run.space.blur.argmax()))):
            if allowed(turn, a, b, height):
                after, grown = matrix.copy(), sizes.copy()
                new = lance_williams(
                    run.linkage, sizes[a], sizes[b], sizes, matrix[a], matrix[b], matrix[a, b]
                )
                after[a] = after[:, a] = new
                after[b] = after[:, b] = after[a, a] = np.inf
                grown[a] += sizes[b]
                if search(after, grown, turn + 1):
                    return True
        return False

    return search(run.matrix(np.arange(count)) + np.diag([np.inf] * count), np.ones(count), 0)
