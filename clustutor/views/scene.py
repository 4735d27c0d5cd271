"""The explorer's pictures: what stays put from frame to frame, and where a pointer is."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from ..core.arrays import Array
from ..core.controls import round_step
from ..core.marks import Chart, Mark
from ..core.run import Run
from .charts import ChartPanel
from .frames import Easel
from .plane import Plane, bounds
from .points import PointsPanel, clusters_in, extent
from .styles import PALETTE

WIDTH, HEIGHT, CHART_HEIGHT = 450, 500, 160


class Scene:
    def __init__(self, run: Run, scale: float) -> None:
        self.data, self.plane = run.data, Plane(run.data)
        self.positions = self.plane.place(run.data)
        self.colours: dict[int, int] = {}
        self.shades = np.full(len(run.data), -1)  # each point's colour in the last result
        result = run.steps[-1].marks
        charts = [mark for mark in result if isinstance(mark, Chart)]
        self.chart = charts[0] if charts else None  # stays up through steps that bring none
        self.chart_height = 0 if not charts else 230 if charts[0].leads else CHART_HEIGHT
        self.sharpen(scale)
        self.limits = bounds(extent(self.plane, self.positions, result), self.easel.shape)

    def sharpen(self, scale: float) -> None:
        """Draw this many dots for each CSS pixel."""
        self.scale = scale
        self.easel = Easel(WIDTH, HEIGHT - self.chart_height, scale, bool(self.plane.caption))
        self.chart_easel = Easel(WIDTH, self.chart_height or HEIGHT, scale)

    def follow(self, run: Run, result: Sequence[Mark]) -> None:
        """Move on to a new run, whose clusters take the colours that their points had."""
        if run.data is not self.data:
            shade = dict(zip(self.data.names, self.shades, strict=True))
            self.shades = np.array([shade.get(name, -1) for name in run.data.names])
            self.plane = Plane(run.data) if run.data.text else self.plane  # a value may be gone
            self.data, self.positions = run.data, self.plane.place(run.data)
            left, right, bottom, top = self.limits
            if ((self.positions < (left, bottom)) | (self.positions > (right, top))).any():
                self.limits = bounds(self.positions, self.easel.shape)
        clusters = clusters_in(result, len(run.data))
        self.colours = _matched(clusters, self.shades)
        lookup = np.array([*(self.colours.get(c, c) for c in range(clusters.max() + 1)), -1])
        self.shades = np.where(clusters < 0, self.shades, lookup[clusters] % len(PALETTE))
        self.chart = next((mark for mark in result if isinstance(mark, Chart)), self.chart)

    def paint(self, marks: Sequence[Mark]) -> list[Image.Image]:
        panel = PointsPanel(self.data, self.plane, self.positions, marks, self.colours, self.limits)
        images = [self.easel.paint(panel)]
        if self.chart:
            chart = next((mark for mark in marks if isinstance(mark, Chart)), self.chart)
            images.append(self.chart_easel.paint(ChartPanel(chart, self.colours)))
        return images

    def under(self, x: float, y: float) -> Array:
        """The position under a pointer, given as shares of the picture from its top left."""
        left, bottom, across, up = self.easel.box
        share = np.clip([(x - left) / across, (1 - y - bottom) / up], 0.01, 0.99)
        low, high = np.reshape(self.limits, (2, 2)).T
        return low + share * (high - low)

    def hit(self, positions: Array, pointer: Array, parts: int) -> int | None:
        """Which of the positions the pointer is on, to within one part of the view."""
        apart = np.linalg.norm(positions - pointer, axis=1)
        close = len(apart) and apart.min() <= (self.limits[1] - self.limits[0]) / parts
        return int(apart.argmin()) if close else None

    @property
    def grain(self) -> float:
        """Moves go in round steps, so that the working has numbers fit for pencil and paper."""
        return round_step(self.limits[1] - self.limits[0], 50)

    def dropped(self, point: Array, position: Any) -> Array:
        """The coordinates of a point that is let go at a position."""
        moved = self.plane.shifted(point, position)
        grain = self.grain if self.plane.faithful else self.grain / 100
        return np.array([float(f"{value:.12g}") for value in np.rint(moved / grain) * grain])


def _matched(clusters: Array, shades: Array) -> dict[int, int]:
    """A colour for each cluster: the one that most of its points had, or else a spare one."""
    count = len(PALETTE)
    both = (clusters >= 0) & (shades >= 0)
    pairs, overlap = np.unique(clusters[both] * count + shades[both], return_counts=True)
    colours: dict[int, int] = {}
    spare = list(range(count))
    for cluster, shade in zip(
        *divmod(pairs[np.argsort(-overlap, kind="stable")], count), strict=True
    ):
        if cluster not in colours and shade in spare:
            colours[int(cluster)] = int(shade)
            spare.remove(shade)
    if not colours:
        return {}
    unmatched = (int(c) for c in np.unique(clusters[clusters >= 0]) if c not in colours)
    return colours | dict(zip(unmatched, spare, strict=False))
