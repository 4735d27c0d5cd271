"""What a step wants drawn. Marks name points by their rows, and leave the look to the views."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .arrays import Array
from .metrics import Metric

Shape = Literal["dot", "faint", "hollow", "cross", "diamond", "ring", "focus", "centre", "start"]
Stroke = Literal["thin", "line", "strong", "dashed", "accent", "arrow"]
Numbers = Array | Sequence[float]


@dataclass(frozen=True)
class Points:
    rows: Array | Sequence[int]
    shape: Shape = "dot"
    legend: str = ""
    clusters: Array | None = None  # one for each of the rows, to colour them by
    numbered: bool = True  # the legend may list the clusters
    strengths: Array | None = None  # from 0 to 1: how surely each point is in its cluster


@dataclass(frozen=True)
class Scores:
    """Every point, larger and darker as its value rises. NaN is a value not yet known."""

    values: Array
    legend: str
    low: float
    high: float


@dataclass(frozen=True)
class Names:
    """Points to name even in a crowded picture."""

    rows: Array | Sequence[int]


@dataclass(frozen=True)
class Ball:
    """All that lies within a radius of a point: a circle, or what the metric makes of one."""

    row: int
    radius: float
    metric: Metric
    legend: str = ""
    filled: bool = True


@dataclass(frozen=True)
class Links:
    starts: Array | Sequence[int] | int
    ends: Array | Sequence[int]
    stroke: Stroke = "line"
    legend: str = ""
    stretch: Array | None = None  # each link is drawn this many times as long


@dataclass(frozen=True)
class Centres:
    """Positions that need not be points. Each is coloured as its cluster."""

    at: Array
    shape: Shape = "centre"
    legend: str = "centre"
    clusters: Array | None = None  # by default 0, 1, ...
    parameter: str = ""  # dragging one reruns the method with this set to them all


@dataclass(frozen=True)
class Trails:
    at: Array  # by time, then cluster, then column


@dataclass(frozen=True)
class Regions:
    """The part of the plane that is nearest to each centre."""

    centres: Array
    metric: Metric


@dataclass(frozen=True)
class Outline:
    """A line around some points. One of greater depth stands further off."""

    rows: Array
    depth: int = 0
    stroke: Stroke = "thin"
    legend: str = ""


@dataclass(frozen=True)
class Ellipses:
    centres: Array
    covariances: Array  # each is drawn at a Mahalanobis distance of 1
    clusters: Array | None = None
    legend: str = ""


@dataclass(frozen=True)
class Boxes:
    lows: Array
    highs: Array
    clusters: Array  # -1 leaves a box unfilled
    texts: Sequence[str] = ()


@dataclass(frozen=True)
class Curve:
    """A line, or markers, on a chart. NaN breaks the line."""

    x: Numbers
    y: Numbers
    stroke: Stroke | None = "line"
    shape: Shape | None = None
    legend: str = ""
    cluster: int | None = None


@dataclass(frozen=True)
class Bars:
    """One bar at each of 1, 2, ..., or between the given edges."""

    heights: Array
    clusters: Array
    edges: Array | None = None


@dataclass(frozen=True)
class Heat:
    """A matrix that fills the chart, darker where it is higher."""

    values: Array


@dataclass(frozen=True)
class Tag:
    """Words in a box on a chart."""

    x: float
    y: float
    text: str
    lit: bool = False


@dataclass(frozen=True)
class Chart:
    """A panel with axes of its own, beside the picture of the points."""

    x_label: str
    y_label: str
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    marks: Sequence[Curve | Bars | Heat | Tag]
    leads: bool = False  # it matters more than the points, if there is room for only one
    names: tuple[str, ...] | None = None  # in place of the numbers 1, 2, ... along x
    title: str = ""


@dataclass(frozen=True)
class View:
    """One of several pictures of the points."""

    title: str
    marks: Sequence["Mark"]


Mark = (
    Points | Scores | Names | Ball | Links | Centres | Trails | Regions | Outline | Ellipses | Boxes
    | Chart | View
)  # fmt: skip


def clustered(labels: Array, numbered: bool = True) -> list[Mark]:
    """The picture of a clustering."""
    inside, noise = np.flatnonzero(labels >= 0), np.flatnonzero(labels < 0)
    marks: list[Mark] = [Points(inside, "dot", "", labels[inside], numbered)]
    return [*marks, Points(noise, "cross", "noise")] if len(noise) else marks


def focused(row: int) -> list[Mark]:
    return [Points([row], "focus"), Names([row])]
