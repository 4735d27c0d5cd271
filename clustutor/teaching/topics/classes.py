"""The measures against known classes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import RandomState

from ...algorithms.measures.classes import (
    entropy,
    error_rate,
    f_measure,
    nmi,
    precision,
    purity,
    recall,
)
from ...algorithms.measures.pairs import adjusted_rand, class_correlation, jaccard, rand
from ...algorithms.method import Method
from ...core.run import Result
from ..answers.numeric import Number, Numbers, Table
from ..mistakes import Mistake, replacing
from ..parts import Part, Slot, of_point
from ..rounding import places
from ..topic import At, Drill, Problem, Topic
from .measures import BASE, NOISE_AS_CLUSTER, OVER_ALL_POINTS, value_as
from .plain import value_part

NOISE_SLIPS = (NOISE_AS_CLUSTER.name, OVER_ALL_POINTS.name)
MOST_COUNTED = 100  # points. With more, nobody counts them by hand.


def counts_part(run: Any) -> Iterator[Part]:
    """The table of counts, unless it is given."""
    if run.classes is not None and run.tally.total <= MOST_COUNTED:
        rows = [f"cluster {name}" for name in run.tally.clusters]
        form = Table(rows, [f"class {name}" for name in run.tally.classes])
        slot = Slot("counts", put=lambda _, theirs, __: np.abs(theirs))
        yield Part(
            "counts", "the table of counts, with a row for each cluster", form, slot, run.tabled
        )


def by_cluster(entry: str) -> Callable[[Any, At], Iterator[Part]]:
    def parts(run: Any, at: At) -> Iterator[Part]:
        yield from counts_part(run)
        for row, name in enumerate(run.tally.clusters):
            what = f"the {entry} of cluster {name}"
            yield Part(f"{entry} {name}", what, Number(), of_point(entry, row), run.working)
        yield value_part(run, run.title.lower())

    return parts


def pair_parts(run: Any, at: At) -> Iterator[Part]:
    yield from counts_part(run)
    names = ["together in both", "same class only", "same cluster only", "apart in both"]
    form = Numbers(names, symbols=[("f11", "tp"), ("f10", "fn"), ("f01", "fp"), ("f00", "tn")])
    what = "the counts of pairs together in both, in class only, in cluster only, and in neither"
    yield Part("pairs", what, form, Slot("pairs"), run.working)
    yield value_part(run)


def _unweighted(entry: str) -> Mistake:
    slip = "you average the clusters without weighting them by size"
    return Mistake(
        f"unweighted {entry}", slip, "", replacing("value", lambda _, latest: latest[entry].mean())
    )


def _in_base(name: str, words: str, factor: float) -> Mistake:
    runs = replacing("terms", lambda terms, _: terms * factor)
    return Mistake(name, f"you use {words}", "Entropy is in bits, so it takes log2.", runs)


def _instead(other: Method) -> Callable[[Result], Result]:
    return lambda run: other(**run.call.given)


ENTROPY_MISTAKES = (
    _in_base("natural log", "the natural log", np.log(2)),
    _in_base("log10", "log10", np.log10(2)),
    _unweighted("entropy"),
    OVER_ALL_POINTS,
    NOISE_AS_CLUSTER,
)
PURITY_MISTAKES = (
    _unweighted("purity"),
    OVER_ALL_POINTS,
    NOISE_AS_CLUSTER,
    Mistake(
        "purity for error",
        "you have purity and error rate the wrong way round",
        "Each is 1 minus the other.",
        value_as(lambda value: 1 - value),
    ),
)
JACCARD_FOR_RAND = Mistake(
    "Jaccard for Rand",
    "you give the Jaccard coefficient",
    "That leaves out the pairs that are apart in both.",
    _instead(jaccard),
)
RAND_FOR_JACCARD = Mistake(
    "Rand for Jaccard",
    "you give the Rand statistic",
    "Jaccard leaves out the pairs that are apart in both.",
    _instead(rand),
)


def _swapped(other: Method) -> list[Mistake]:
    slip = "you have precision and recall the wrong way round"
    return [Mistake("precision for recall", slip, "", _instead(other)), NOISE_AS_CLUSTER]


def draw(measure: Method, exposes: Sequence[str], random: RandomState) -> Problem:
    count, clusters = random.randint(8, 12), random.randint(2, 4)
    labels = random.permutation(
        [*np.arange(4) % clusters, *random.randint(clusters, size=count - 5), -1]
    )
    classes = random.choice(list("abc"[: random.randint(2, 4)]), count)
    run = measure(labels, classes)
    name = run.title if measure is rand else run.title.lower()
    given = {"cluster": labels, "class": classes}
    problem = Problem(run, f"Find the {name}. Cluster -1 is noise.", "value", exposes, given=given)
    return replace(problem, fair=0.1 < run.value != 1 and run.sizes.min() > 1)


def _drill(measure: Method, exposes: Sequence[str], hint: str) -> dict[str, Drill]:
    return {measure.name: Drill(partial(draw, measure, exposes), hint)}


TOPICS: list[Topic] = [
    replace(
        BASE,
        methods=[entropy],
        parts=by_cluster("entropy"),
        mistakes=ENTROPY_MISTAKES,
        rounded=places("shares", "terms", "entropy"),
        drills=_drill(
            entropy,
            ("natural log", *NOISE_SLIPS),
            "Find each cluster's entropy from its classes' shares, then weight it by its size.",
        ),
    ),
    replace(
        BASE,
        methods=[purity, error_rate],
        parts=by_cluster("purity"),
        mistakes=PURITY_MISTAKES,
        rounded=places("purity"),
        drills=_drill(
            purity,
            ("purity for error", *NOISE_SLIPS),
            "In each cluster, count the points of its largest class. Leave the noise out.",
        ),
    ),
    replace(
        BASE,
        methods=[rand],
        parts=pair_parts,
        mistakes=[JACCARD_FOR_RAND, NOISE_AS_CLUSTER],
        drills=_drill(
            rand,
            (JACCARD_FOR_RAND.name, NOISE_AS_CLUSTER.name),
            "Count the pairs on which the clusters and the classes agree, together or apart.",
        ),
    ),
    replace(
        BASE, methods=[jaccard], parts=pair_parts, mistakes=[RAND_FOR_JACCARD, NOISE_AS_CLUSTER]
    ),
    replace(BASE, methods=[adjusted_rand, class_correlation], parts=pair_parts),
    replace(BASE, methods=[precision], mistakes=_swapped(recall)),
    replace(BASE, methods=[recall], mistakes=_swapped(precision)),
    replace(BASE, methods=[f_measure, nmi]),
]
