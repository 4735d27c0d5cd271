"""Charts that go beside the points: curves, bars, matrices and trees."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from ..core.controls import round_step
from ..core.marks import Bars, Chart, Curve, Heat, Tag
from .panels import Limits, Panel, frame, room
from .styles import FONT_SIZE, GREY, INK, STROKES, line, marker, plain_text


class ChartPanel(Panel):
    def __init__(self, chart: Chart, colours: Mapping[int, int] | None = None) -> None:
        super().__init__(colours)
        self.chart = chart
        low, high = chart.y_range
        step = round_step(high - low, 3)  # round limits change seldom, so the axes are reused
        heights = _padded(np.floor(low / step) * step, np.ceil(high / step) * step)
        self.limits: Limits = (*_padded(*chart.x_range), *heights)
        self.matrix = any(isinstance(mark, Heat) for mark in chart.marks)
        if self.matrix:
            self.limits = (*chart.x_range, high, low)
        self.key = (self.limits, chart.x_label, chart.y_label, chart.names, chart.title)

    def dress(self, ax: Axes) -> None:
        chart = self.chart
        ax.set(xscale="linear", yscale="linear")  # forget the ticks of an earlier chart
        frame(ax, self.limits, chart.x_label, chart.y_label, chart.title)
        whole = all(float(2 * end).is_integer() for end in chart.x_range)
        ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=whole))
        ax.yaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], min_n_ticks=3))
        if chart.names is not None:
            names = [name[:7] for name in chart.names]
            tight = 6 * sum(len(name) + 0.5 for name in names) > room(ax)[0]
            look: Any = plain_text() | {
                "fontsize": FONT_SIZE - 1,
                "rotation": 90 * tight,
                "color": INK,
            }
            ax.set_xticks(range(1, len(names) + 1), names, **look)
            ax.grid(False, axis="x")
        if not chart.y_label:
            ax.set_yticks([])
        if self.matrix:
            ax.grid(False)
            ax.set_aspect("equal")

    def artists(self, ax: Axes) -> Iterator[Artist]:
        for mark in self.chart.marks:
            match mark:
                case Curve(x, y, stroke, shape, legend, cluster):
                    colour = None if cluster is None else self.colour(cluster)
                    style: Any = marker(shape, 6, colour) if shape else {}
                    if stroke:
                        style |= {"linestyle": "-"} | STROKES[stroke]
                        style["color"] = colour or style["color"]
                    yield line(x, y, self.styled(style, legend))
                case Bars():
                    yield from self._bars(mark)
                case Heat(values):
                    image = AxesImage(ax, cmap="Blues", extent=self.limits, interpolation="nearest")
                    image.set_data(values)
                    yield image
                case Tag(x, y, text, lit):
                    box = {"boxstyle": "round", "fc": "#fbe3a8" if lit else "white", "ec": GREY}
                    look: Any = plain_text() | {
                        "fontsize": FONT_SIZE - 1.5,
                        "ha": "center",
                        "va": "center",
                    }
                    yield Text(x, y, text, color=INK, bbox=box, zorder=5, **look)

    def _bars(self, mark: Bars) -> Iterator[Artist]:
        """All the bars of one colour are a single stepped outline."""
        edges = np.arange(len(mark.heights) + 1) + 0.5 if mark.edges is None else mark.edges
        gap = np.diff(edges) * 0.08 * (len(mark.heights) <= 40)
        x = np.column_stack([edges[:-1] + gap] * 2 + [edges[1:] - gap] * 2).ravel()
        present, back = np.unique(mark.clusters, return_inverse=True)
        colours = np.array([self.colour(cluster) for cluster in present])[back]
        for colour in dict.fromkeys(colours):
            y = np.outer(mark.heights * (colours == colour), [0, 1, 1, 0]).ravel()
            outline = np.column_stack([x, y])[np.repeat(colours == colour, 4)]
            yield Polygon(outline, facecolor=colour, linewidth=0, zorder=1.8)


def _padded(low: float, high: float) -> tuple[float, float]:
    margin = 0.05 * (high - low) or 0.5
    return low - margin, high + margin
