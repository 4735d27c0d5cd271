"""Marks as matplotlib artists. Still figures, exports and the explorer all draw through here."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, NullLocator

from ..core.arrays import Array
from ..core.dataset import Dataset
from ..core.formula import show
from ..core.marks import Ball, Chart, Curve, Links, Mark, Names, Points, Scores
from ..core.run import round_step
from . import labels
from .plane import Plane, bounds
from .styles import (
    FONT_SIZE,
    GREY,
    INK,
    PALETTE,
    SCORE_LEVELS,
    STROKES,
    Style,
    line,
    marker,
    plain_text,
    point_size,
    score_colour,
)  # fmt: skip

ALL_NAMED = 30  # with more points than this, only those that a step singles out are named
Limits = tuple[float, float, float, float]


class Panel:
    """One pair of axes. What dress() draws depends only on `key`, so it can be drawn just once."""

    key: Hashable
    limits: Limits | None

    def __init__(self, colours: Mapping[int, int] | None = None) -> None:
        self.entries: dict[str, Style] = {}  # of the legend, filled in by artists()
        self.colours = colours or {}

    def dress(self, ax: Axes) -> None:
        raise NotImplementedError

    def artists(self, ax: Axes) -> Iterator[Artist]:
        raise NotImplementedError

    def colour(self, cluster: int) -> str:
        return GREY if cluster < 0 else PALETTE[self.colours.get(cluster, cluster) % len(PALETTE)]

    def styled(self, style: Style, legend: str) -> Style:
        if legend:
            self.entries.setdefault(legend, style)
        return style

    def legend(self, ax: Axes, beside: bool = False) -> Legend:
        """A legend under the axes, or to their right."""
        width, height = room(ax)
        names = list(self.entries)
        rows = 1 + int(sum(5.2 * len(name) + 27 for name in names) // (width + 30))
        across = 1 if beside else -(-len(names) // rows)
        names = [name for column in range(across) for name in names[column::across]]
        return Legend(
            ax, [line([], [], self.entries[name]) for name in names], names, ncols=across,
            loc="upper left" if beside else "upper center",
            bbox_to_anchor=(1 + 8 / width, 1) if beside else (0.48, -30 / height),
            fontsize=FONT_SIZE - 1, frameon=False, labelcolor=INK, borderaxespad=0, borderpad=0.2,
            columnspacing=1.1, handlelength=1.3, handletextpad=0.5, labelspacing=0.45,
        )  # fmt: skip


def room(ax: Axes) -> tuple[float, float]:
    """The width and height of the axes, in points."""
    return ax.bbox.width * 72 / ax.figure.dpi, ax.bbox.height * 72 / ax.figure.dpi


def _frame(ax: Axes, limits: Limits, x_label: str, y_label: str, title: str = "") -> None:
    ax.set(xlim=limits[:2], ylim=limits[2:], facecolor="white", axisbelow=True)
    ax.set_xlabel(x_label, labelpad=2, color=INK, **plain_text())
    ax.set_ylabel(y_label, labelpad=3, color=INK, **plain_text())
    ax.set_title(title, pad=4, color=INK, **plain_text())
    ax.tick_params(labelsize=FONT_SIZE - 1, length=2, pad=2, colors=GREY)
    ax.ticklabel_format(scilimits=(-3, 5))
    ax.grid(True, color="#e9ecef", linewidth=0.7)
    ax.spines[:].set_color("#c3c9cf")


class PointsPanel(Panel):
    """The points themselves, on axes of equal scale."""

    def __init__(
        self,
        data: Dataset,
        plane: Plane,
        positions: Array,
        marks: Sequence[Mark],
        colours: Mapping[int, int] | None = None,
        limits: Limits | None = None,
    ) -> None:
        super().__init__(colours)
        self.data, self.plane, self.at, self.marks = data, plane, positions, marks
        self.limits, self.size = limits, point_size(len(data))
        self.key = (plane, limits, data if len(data) <= ALL_NAMED else None)

    def dress(self, ax: Axes) -> None:
        width, height = room(ax)
        limits = self.limits or bounds(self.at, width / height)
        _frame(ax, limits, self.plane.labels[0], self.plane.labels[1], self.plane.caption)
        ax.set_aspect("equal")
        step = round_step(limits[1] - limits[0], max(3, int(width / 60)))
        for axis, low, high in (ax.xaxis, *limits[:2]), (ax.yaxis, *limits[2:]):
            axis.set_ticks(np.arange(np.ceil(low / step), high / step) * step)
        if self.plane.flat:
            ax.yaxis.set_major_locator(NullLocator())
            ax.axhline(0, color="#c3c9cf", linewidth=0.8, zorder=1)
        if len(self.data) <= ALL_NAMED:
            for text in self._names(ax, np.arange(len(self.data))):
                ax.add_artist(text)

    def artists(self, ax: Axes) -> Iterator[Artist]:
        for mark in self.marks:
            match mark:
                case Points():
                    yield from self._points(mark)
                case Scores():
                    yield from self._scores(mark)
                case Ball() if self.plane.faithful and not mark.metric.by_angle:
                    yield self._ball(mark)
                case Links() if len(mark.ends):
                    yield from self._links(ax, mark)
        named = [row for mark in self.marks if isinstance(mark, Names) for row in mark.rows]
        if named and len(self.data) > ALL_NAMED:
            yield from self._names(ax, np.array(list(dict.fromkeys(named))[:8]))
        self._list_clusters()

    def _points(self, mark: Points) -> Iterator[Artist]:
        at = self.at[np.asarray(mark.rows, dtype=int)]
        self.styled(marker(mark.shape, 7), mark.legend)
        if mark.clusters is None:
            groups = [(None, at)] * (len(at) > 0)
        else:
            clusters, back = np.unique(mark.clusters, return_inverse=True)
            colours, shade = np.unique([self.colour(c) for c in clusters], return_inverse=True)
            groups = [(colour, at[shade[back] == i]) for i, colour in enumerate(colours)]
        for colour, group in groups:
            yield line(group[:, 0], group[:, 1], marker(mark.shape, self.size, colour))

    def _list_clusters(self) -> None:
        present = np.unique(clusters_in(self.marks, len(self.data)))
        present = present[present >= 0]
        for cluster in present if len(present) <= 5 else []:
            self.styled(marker("swatch", 7, self.colour(cluster)), f"cluster {cluster}")

    def _scores(self, mark: Scores) -> Iterator[Artist]:
        def style(level: int, size: float) -> Style:
            return marker("dot", size * 0.85 + 7 * level / SCORE_LEVELS, score_colour(level))

        span, top = mark.high - mark.low, SCORE_LEVELS - 1
        varies = show(mark.low) != show(mark.high)
        levels = np.rint((mark.values - mark.low) / (span if varies else np.inf) * top)
        self.styled(style(0, 7), f"{'low' if varies else 'equal'} {mark.legend}")
        if varies:
            self.styled(style(top, 5), f"high {mark.legend}")
        yield from self._points(Points(np.flatnonzero(np.isnan(levels)), "faint"))
        for level in np.unique(levels[~np.isnan(levels)]):
            at = self.at[levels == level]
            yield line(at[:, 0], at[:, 1], style(int(level), self.size))

    def _ball(self, mark: Ball) -> Artist:
        turn = np.linspace(0, 2 * np.pi, 97)
        outline = np.column_stack([np.cos(turn), np.sin(turn)])
        outline /= np.linalg.norm(outline, mark.metric.p, axis=1, keepdims=True)
        outline = self.at[mark.row] + outline * mark.metric.length(mark.radius)
        style = self.styled(STROKES["ball"], mark.legend)
        edge, width = style["color"], style["linewidth"]
        return Polygon(outline, facecolor=edge + "1c", edgecolor=edge, linewidth=width, zorder=1)

    def _links(self, ax: Axes, mark: Links) -> Iterator[Artist]:
        ends = self.at[np.asarray(mark.ends)]
        starts = np.broadcast_to(self.at[np.asarray(mark.starts)], ends.shape)
        if np.ndim(mark.starts) == 0:  # a fan looks no different with more than a few hundred rays
            starts, ends = (side[:: len(ends) // 300 + 1] for side in (starts, ends))
        style = self.styled(STROKES[mark.stroke], mark.legend)
        if mark.stroke == "arrow":
            starts, ends = _arrows(starts, ends, np.ptp(ax.get_xlim()) / room(ax)[0], self.size)
        path = np.stack([starts, ends, np.full(ends.shape, np.nan)], axis=1).reshape(-1, 2)
        yield line(path[:, 0], path[:, 1], style | {"zorder": 3.5 if mark.stroke == "arrow" else 2})

    def _names(self, ax: Axes, rows: Array) -> Iterator[Text]:
        corner = np.array([ax.get_xlim()[0], ax.get_ylim()[0]])
        scale = room(ax)[0] / np.ptp(ax.get_xlim())
        spots: dict[tuple[float, ...], list[str]] = {}
        for name, at in zip(self.data.named(rows), (self.at[rows] - corner) * scale, strict=True):
            spots.setdefault(tuple(at.round()), []).append(name)
        texts = [", ".join(n) if len(n) <= 2 else f"{n[0]} +{len(n) - 1}" for n in spots.values()]
        anchors = np.array(list(spots))
        crowded = len(self.data) > ALL_NAMED
        backing = {"facecolor": "#ffffffcc", "linewidth": 0, "pad": 0.8} if crowded else None
        for text, at in labels.placed(texts, anchors, anchors, room(ax)):
            x, y = corner + at / scale
            look = {"ha": "center", "va": "center", "color": INK, "zorder": 5, "bbox": backing}
            yield Text(x, y, text, **look, **plain_text())  # type: ignore[arg-type]


def _arrows(starts: Array, ends: Array, per_point: float, size: float) -> tuple[Array, Array]:
    """Each link as a shaft and two barbs, stopping short of the markers at its ends."""
    length = np.linalg.norm(ends - starts, axis=1, keepdims=True)
    along = (ends - starts) / np.where(length > 0, length, 1)
    gap = np.minimum(length / 5, per_point * (size / 2 + 1.5))
    barb = np.minimum(length / 3, per_point * 6)
    tips, across = ends - along * gap, along[:, ::-1] * [0.5, -0.5]
    tails = [starts + along * gap, tips - (along + across) * barb, tips - (along - across) * barb]
    return np.vstack(tails), np.vstack([tips] * 3)


def clusters_in(marks: Sequence[Mark], count: int) -> Array:
    """The cluster that the marks give each point, or -1."""
    clusters = np.full(count, -1)
    for mark in marks:
        if isinstance(mark, Points) and mark.clusters is not None:
            clusters[np.asarray(mark.rows, dtype=int)] = mark.clusters
    return clusters


class ChartPanel(Panel):
    def __init__(self, chart: Chart, colours: Mapping[int, int] | None = None) -> None:
        super().__init__(colours)
        self.chart = chart
        low, high = chart.y_range
        step = round_step(high - low, 3)  # round limits change seldom, so the axes are reused
        heights = _padded(np.floor(low / step) * step, np.ceil(high / step) * step)
        self.limits: Limits = (*_padded(*chart.x_range), *heights)
        self.key = (self.limits, chart.x_label, chart.y_label)

    def dress(self, ax: Axes) -> None:
        _frame(ax, self.limits, self.chart.x_label, self.chart.y_label)
        whole = all(float(end).is_integer() for end in self.chart.x_range)
        ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=whole))
        ax.yaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], min_n_ticks=3))

    def artists(self, ax: Axes) -> Iterator[Artist]:
        for mark in self.chart.marks:
            match mark:
                case Curve(x, y, stroke, shape, legend):
                    style: Any = marker(shape, 6) if shape else {}
                    style = style | {"linestyle": "-"} | STROKES[stroke] if stroke else style
                    yield line(x, y, self.styled(style, legend))


def _padded(low: float, high: float) -> tuple[float, float]:
    margin = 0.05 * (high - low) or 0.5
    return low - margin, high + margin
