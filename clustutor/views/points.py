"""The picture of the points, and the marks on it."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_hex, to_rgb
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.ticker import NullLocator

from ..core.arrays import Array
from ..core.controls import round_step
from ..core.dataset import Dataset
from ..core.formula import show
from ..core.marks import (
    Ball,
    Boxes,
    Centres,
    Ellipses,
    Links,
    Mark,
    Names,
    Outline,
    Points,
    Regions,
    Scores,
    Trails,
)
from . import areas, labels
from .panels import Limits, Panel, frame, room
from .plane import Plane, bounds
from .styles import (
    CASED,
    FAINT,
    GREY,
    INK,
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
        title: str = "",
    ) -> None:
        super().__init__(colours)
        self.data, self.plane, self.at, self.marks = data, plane, positions, marks
        self.limits, self.size = limits, point_size(len(data))
        self.title = title or plane.caption
        self.centres = _centres_in(plane, marks)
        # Names belong to the kept background, unless they must dodge centres that move.
        self.fixed_names = len(data) <= ALL_NAMED and not len(self.centres)
        self.key = (plane, limits, data if self.fixed_names else None)

    def dress(self, ax: Axes) -> None:
        width, height = room(ax)
        limits = self.limits or bounds(extent(self.plane, self.at, self.marks), width / height)
        frame(ax, limits, self.plane.labels[0], self.plane.labels[1], self.title)
        ax.set_aspect("equal")
        step = round_step(limits[1] - limits[0], max(3, int(width / 60)))
        for axis, low, high in (ax.xaxis, *limits[:2]), (ax.yaxis, *limits[2:]):
            axis.set_ticks(np.arange(np.ceil(low / step), high / step) * step)
        if self.plane.flat:
            ax.yaxis.set_major_locator(NullLocator())
            ax.axhline(0, color="#c3c9cf", linewidth=0.8, zorder=1)
        if self.fixed_names:
            for text in self._names(ax, np.arange(len(self.data))):
                ax.add_artist(text)

    def artists(self, ax: Axes) -> Iterator[Artist]:
        for mark in self.marks:
            match mark:
                case Points():
                    yield from self._points(mark)
                case Scores():
                    yield from self._scores(mark)
                case Ball() if self.plane.faithful and mark.metric.drawable:
                    yield self._ball(mark)
                case Links() if len(mark.ends):
                    yield from self._links(ax, mark)
                case Centres():
                    yield from self._centres(mark)
                case Trails(at):
                    for cluster, trail in enumerate(self.plane.project(at).swapaxes(0, 1)):
                        style = STROKES["strong"] | {"color": self.colour(cluster), "zorder": 3.5}
                        yield line(trail[:, 0], trail[:, 1], style | {"path_effects": CASED})
                case Regions() if self.plane.faithful:
                    yield from self._regions(ax, mark)
                case Outline(rows, depth, stroke, legend):
                    margin = (self.size + 4 * depth) * np.ptp(ax.get_xlim()) / room(ax)[0]
                    outline = areas.around(self.at[rows], margin)
                    yield self._area(outline, self.styled(STROKES[stroke], legend))
                case Ellipses():
                    yield from self._ellipses(mark)
                case Boxes() if self.plane.faithful:
                    yield from self._boxes(mark)
        named = [row for mark in self.marks if isinstance(mark, Names) for row in mark.rows]
        few = len(self.data) <= ALL_NAMED
        rows = np.arange(len(self.data)) if few else np.array(list(dict.fromkeys(named))[:8])
        if len(rows) and not self.fixed_names:
            yield from self._names(ax, rows)
        self._list_clusters()

    def _sole_colour(self, mark: Points | Centres) -> str | None:
        """For the legend: the colour of a mark that uses one to stand out, not to show clusters."""
        if (
            mark.clusters is None
            or getattr(mark, "numbered", False)
            or len(np.unique(mark.clusters)) != 1
        ):
            return None
        return self.colour(mark.clusters[0])

    def _points(self, mark: Points) -> Iterator[Artist]:
        at = self.at[np.asarray(mark.rows, dtype=int)]
        self.styled(marker(mark.shape, 7, self._sole_colour(mark)), mark.legend)
        if mark.clusters is None:
            if len(at):
                yield line(at[:, 0], at[:, 1], marker(mark.shape, self.size))
        elif mark.strengths is None:
            yield from self._markers(at, mark.shape, mark.clusters)
        else:
            tiers = np.ceil(np.clip(mark.strengths, 0.01, 1) * 4) / 4
            for tier in np.unique(tiers):
                some = tiers == tier
                yield from self._markers(at[some], mark.shape, mark.clusters[some], tier**1.3)
            self.styled(marker("dot", 7, _paler(GREY, 0.3)), "less sure")

    def _markers(
        self, at: Array, shape: str, clusters: Array, strength: float = 1
    ) -> Iterator[Artist]:
        """One artist for each colour, which is far quicker than a colour for each point."""
        present, back = np.unique(clusters, return_inverse=True)
        colours, shade = np.unique([self.colour(c) for c in present], return_inverse=True)
        for number, colour in enumerate(colours):
            group = at[shade[back] == number]
            yield line(group[:, 0], group[:, 1], marker(shape, self.size, _paler(colour, strength)))

    def _list_clusters(self) -> None:
        listed = [mark for mark in self.marks if isinstance(mark, Points) and mark.numbered]
        present = np.unique(clusters_in(listed, len(self.data)))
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

    def _area(self, outline: Array, style: Style, fill: str = "none") -> Artist:
        return Polygon(
            outline,
            facecolor=fill,
            linestyle=style.get("linestyle"),
            edgecolor=style["color"],
            linewidth=style["linewidth"],
            zorder=1,
        )

    def _ball(self, mark: Ball) -> Artist:
        unit = areas.CIRCLE / np.linalg.norm(areas.CIRCLE, mark.metric.p, axis=1, keepdims=True)
        style = self.styled(STROKES["ball" if mark.filled else "dashed"], mark.legend)
        outline = self.at[mark.row] + unit * mark.metric.length(mark.radius)
        return self._area(outline, style, style["color"] + "1c" if mark.filled else "none")

    def _centres(self, mark: Centres) -> Iterator[Artist]:
        self.styled(marker(mark.shape, 8, self._sole_colour(mark)) | {"markersize": 8}, mark.legend)
        clusters = np.arange(len(mark.at)) if mark.clusters is None else mark.clusters
        yield from self._markers(self.plane.project(mark.at), mark.shape, clusters)

    def _regions(self, ax: Axes, mark: Regions) -> Iterator[Artist]:
        centres = self.plane.project(mark.centres)
        for cluster, outline in areas.regions(centres, mark.metric.p, ax.get_xlim(), ax.get_ylim()):
            yield self._area(outline, STROKES["thin"], self.colour(cluster) + "16")

    def _ellipses(self, mark: Ellipses) -> Iterator[Artist]:
        self.styled(STROKES["line"], mark.legend)
        for at, centre in enumerate(self.plane.project(mark.centres)):
            colour = self.colour(-1 if mark.clusters is None else mark.clusters[at])
            outline = centre + areas.ellipse(
                self.plane.axes.T @ mark.covariances[at] @ self.plane.axes
            )
            yield self._area(outline, STROKES["line"] | {"color": colour}, colour + "14")

    def _boxes(self, mark: Boxes) -> Iterator[Artist]:
        lows, highs = self.plane.project(mark.lows), self.plane.project(mark.highs)
        if self.plane.flat:
            highs[:, 1] = (highs[:, 0] - lows[:, 0]) / 2
            lows[:, 1] = -highs[:, 1]
        upper = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], dtype=bool)
        corners = np.where(upper, highs[:, None], lows[:, None])
        fills = ["none" if c < 0 else self.colour(c) + "38" for c in mark.clusters]
        yield PolyCollection(
            list(corners), facecolors=fills, edgecolors=FAINT, linewidths=0.7, zorder=1
        )
        for (x, y), text in zip(corners[:, 3], mark.texts, strict=False):
            yield Text(x, y, f" {text}", verticalalignment="top", color=GREY, **plain_text())

    def _links(self, ax: Axes, mark: Links) -> Iterator[Artist]:
        ends = self.at[np.asarray(mark.ends)]
        starts = np.broadcast_to(self.at[np.asarray(mark.starts)], ends.shape)
        if mark.stretch is not None:
            ends = starts + (ends - starts) * mark.stretch[:, None]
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
        for text, at in labels.placed(texts, anchors, (self.centres - corner) * scale, room(ax)):
            x, y = corner + at / scale
            look = {"ha": "center", "va": "center", "color": INK, "zorder": 5, "bbox": backing}
            yield Text(x, y, text, **look, **plain_text())  # type: ignore[arg-type]


def _paler(colour: str, strength: float) -> str:
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return to_hex((red, green, blue))


def _arrows(starts: Array, ends: Array, per_point: float, size: float) -> tuple[Array, Array]:
    """Each link as a shaft and two barbs, stopping short of the markers at its ends."""
    length = np.linalg.norm(ends - starts, axis=1, keepdims=True)
    along = (ends - starts) / np.where(length > 0, length, 1)
    gap = np.minimum(length / 5, per_point * (size / 2 + 1.5))
    barb = np.minimum(length / 3, per_point * 6)
    tips, across = ends - along * gap, along[:, ::-1] * [0.5, -0.5]
    tails = [starts + along * gap, tips - (along + across) * barb, tips - (along - across) * barb]
    return np.vstack(tails), np.vstack([tips] * 3)


def _centres_in(plane: Plane, marks: Sequence[Mark]) -> Array:
    each = (plane.project(mark.at) for mark in marks if isinstance(mark, Centres))
    return np.vstack([np.empty((0, 2)), *each])


def extent(plane: Plane, positions: Array, marks: Sequence[Mark]) -> Array:
    """Everything that must be in view: the points, any centres, and room for outlines."""
    depth = max((mark.depth for mark in marks if isinstance(mark, Outline)), default=0)
    middle = (positions.min(axis=0) + positions.max(axis=0)) / 2
    return np.vstack(
        [middle + (positions - middle) * (1 + 0.05 * depth), _centres_in(plane, marks)]
    )


def clusters_in(marks: Sequence[Mark], count: int) -> Array:
    """The cluster that the marks give each point, or -1."""
    clusters = np.full(count, -1)
    for mark in marks:
        if isinstance(mark, Points) and mark.clusters is not None:
            clusters[np.asarray(mark.rows, dtype=int)] = mark.clusters
    return clusters
