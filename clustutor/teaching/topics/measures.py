"""What the measures share, and those that need little else."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.random import RandomState

from ...algorithms.measures.chance import hopkins, hopkins_ratio
from ...algorithms.measures.dunn import dunn
from ...algorithms.measures.inputs import coded
from ...algorithms.measures.prototypes import calinski_harabasz, i_index, ssb, sse, tss, xie_beni
from ...core.checks import listed
from ...core.run import Result
from ..answers.numeric import Number
from ..mistakes import WRONG_METRICS, Mistake, replacing
from ..parts import Part, Slot
from ..rounding import places
from ..topic import At, Drill, Problem, Topic, grid_points
from .kmeans import SAMPLE_DEVIATION
from .plain import labelling, value_asks, value_part


def value_as(change: Callable[[float], float]) -> Callable[[Result], Result]:
    return replacing("value", lambda value, _: change(value))


def _noise_as_a_cluster(run: Any) -> Result | None:
    if run.coverage == 1:
        return None
    return run.call.function(**run.call.given | {"labels": coded(run.labels, "labels")[0] + 1})


NOISE_AS_CLUSTER = Mistake(
    "noise as a cluster",
    "you treat the noise as a cluster, as scikit-learn does",
    "It is left out.",
    _noise_as_a_cluster,
)
OVER_ALL_POINTS = Mistake(
    "n for the clustered count",
    "you divide by n, all the points",
    "The denominator counts only the clustered ones.",
    lambda run: value_as(lambda value: value * run.coverage)(run),
)
UPSIDE_DOWN = Mistake(
    "index upside down",
    "your ratio is upside down",
    "",
    value_as(lambda value: np.divide(1, value)),
)


def numbers_then_value(**entries: str) -> Callable[[Any, At], Iterator[Part]]:
    """The parts of a measure whose working is a few numbers, each with its name in a sentence."""

    def parts(run: Any, at: At) -> Iterator[Part]:
        for entry, what in entries.items():
            yield Part(entry.lower(), what, Number(), Slot(entry), run.working)
        yield value_part(run)

    return parts


def draw_on_a_line(measure: Any, exposes: Sequence[str], random: RandomState) -> Problem:
    labels = [0, 0, 0, 1, 1, 1]
    run = measure(np.sort(grid_points(random, 6, 16, 1), axis=0), labels)
    task = f"Find the {run.title.removesuffix(' index')} index."
    return Problem(run, task, "value", exposes, abs(run.value) > 0.1, given={"cluster": labels})


def draw_hopkins(random: RandomState) -> Problem:
    w, u = random.randint(1, 10, (2, 3)).tolist()
    task = (
        f"Three sampled points are {listed(w)} from their nearest neighbours. Three random probes "
        f"are {listed(u)} from their nearest points. Find the Hopkins statistic."
    )
    return Problem(hopkins_ratio(w, u), task, "value", ["Hopkins' direction"])


def _hopkins_given(run: Any) -> list[Any]:
    return [f"{name} = {', '.join(map('{:g}'.format, run.noted(name)[:300]))}" for name in "wu"]


DEGREES = Mistake(
    "degrees of freedom",
    "you leave out the degrees of freedom, k - 1 and N - k",
    "",
    replacing("value", lambda _, latest: latest["SSB"] / latest["SSE"]),
)
HOPKINS_MISTAKES = (
    Mistake(
        "Hopkins' direction",
        "you give 1 - H, the other direction of the statistic",
        "Many tools report that.",
        value_as(lambda value: 1 - value),
    ),
    Mistake(
        "Hopkins with powers",
        "you take the other direction, and square the distances",
        "",
        replacing(
            "value",
            lambda _, latest: (
                (latest["u"] ** 2).sum() / (latest["u"] ** 2 + latest["w"] ** 2).sum()
            ),
        ),
    ),
)
CENTRES = places("centres", "middle", "errors")
BASE = Topic((), value_asks, value_asks, [NOISE_AS_CLUSTER], setting=labelling)
TOPICS = [
    replace(BASE, methods=[sse], mistakes=[NOISE_AS_CLUSTER, SAMPLE_DEVIATION], rounded=CENTRES),
    replace(BASE, methods=[ssb, tss], rounded=CENTRES),
    replace(BASE, methods=[i_index, xie_beni], mistakes=[NOISE_AS_CLUSTER, UPSIDE_DOWN]),
    replace(
        BASE,
        methods=[calinski_harabasz],
        parts=numbers_then_value(SSB="SSB", SSE="SSE"),
        mistakes=[NOISE_AS_CLUSTER, UPSIDE_DOWN, DEGREES],
        rounded=CENTRES | places("between", "within"),
        drills={
            "calinski_harabasz": Drill(
                partial(draw_on_a_line, calinski_harabasz, [DEGREES.name]),
                "Find the means, and then divide SSB / (k - 1) by SSE / (N - k).",
            )
        },
    ),
    replace(
        BASE,
        methods=[dunn],
        parts=numbers_then_value(
            gap="the smallest gap between clusters", diameter="the largest diameter"
        ),
        mistakes=[NOISE_AS_CLUSTER, UPSIDE_DOWN, *WRONG_METRICS],
        rounded=places("gap", "diameter"),
        drills={
            "dunn": Drill(
                partial(draw_on_a_line, dunn, [UPSIDE_DOWN.name, "squared distance"]),
                "Divide the smallest gap between two clusters by the largest distance within one.",
            )
        },
    ),
    Topic(
        [hopkins, hopkins_ratio],
        value_asks,
        numbers_then_value(**{"sum of w": "the sum of w", "sum of u": "the sum of u"}),
        HOPKINS_MISTAKES,
        drills={
            "hopkins": Drill(draw_hopkins, "It is the sampled points' share of all the distances.")
        },
        setting=_hopkins_given,
    ),
]
