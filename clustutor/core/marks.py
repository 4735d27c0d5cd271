"""What a step wants drawn. Marks name points by their rows, and leave the look to the views."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from .arrays import Array
from .metrics import Metric

Shape = Literal["dot", "faint", "hollow", "cross", "diamond", "ring", "focus"]
Stroke = Literal["thin", "line", "strong", "dashed", "accent", "arrow"]
Numbers = Array | Sequence[Any]


@dataclass(frozen=True)
class Points:
    rows: Array | Sequence[int]
    shape: Shape = "dot"
    legend: str = ""
    clusters: Array | None = None  # one for each of the rows, to colour them by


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


@dataclass(frozen=True)
class Links:
    starts: Array | Sequence[int] | int
    ends: Array | Sequence[int]
    stroke: Stroke = "line"
    legend: str = ""


@dataclass(frozen=True)
class Curve:
    """A line, or markers, on a chart. NaN breaks the line."""

    x: Numbers
    y: Numbers
    stroke: Stroke | None = "line"
    shape: Shape | None = None
    legend: str = ""


@dataclass(frozen=True)
class Chart:
    """A panel with axes of its own, beside the picture of the points."""

    x_label: str
    y_label: str
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    marks: Sequence[Curve]
    leads: bool = False  # it matters more than the points, if there is room for only one


Mark = Points | Scores | Names | Ball | Links | Chart
