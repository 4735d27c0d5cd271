"""Panels as PNG frames, fast enough to follow a slider.

Ticks and legends take most of matplotlib's time and seldom change, so they are drawn once and kept.
"""

import base64
import io
import threading
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from .panels import Panel

LEFT, BOTTOM = 62, 37  # room for ticks and axis labels, in CSS pixels
KEPT = 24


class Easel:
    def __init__(self, width: int, height: int, scale: float, titled: bool = False) -> None:
        self.figure = Figure((width / 96, height / 96), dpi=96 * scale, facecolor="white")
        self.canvas = FigureCanvasAgg(self.figure)
        self.beside = height < width  # the legend goes where there is room to spare
        right, under = (100, 0) if self.beside else (8, 42)
        across, up = width - LEFT - right, height - BOTTOM - under - (22 if titled else 7)
        self.box = (LEFT / width, (BOTTOM + under) / height, across / width, up / height)
        self.ax = self.figure.add_axes(self.box)
        self.shape = across / up
        strip = [LEFT + across + 9, 0, width, BOTTOM + up] if self.beside else [0, 0, width, under]
        self.strip = Bbox.from_extents(*(edge * scale for edge in strip))
        self.kept: dict[Hashable, Any] = {}
        self.busy = threading.Lock()  # a kernel may run a cell and a slider on two threads

    def paint(self, panel: Panel) -> Image.Image:
        with self.busy:
            return self._paint(panel)

    def _paint(self, panel: Panel) -> Image.Image:
        ax, canvas = self.ax, self.canvas

        def background() -> None:
            for stale in [*ax.texts, *ax.lines]:
                stale.remove()
            panel.dress(ax)
            canvas.draw()

        def legend() -> None:
            panel.legend(ax, self.beside).draw(renderer)

        self._reuse(panel.key, background, self.figure.bbox)
        left, right, bottom, top = panel.limits  # type: ignore[misc]
        ax.viewLim.set_points(np.array([[left, bottom], [right, top]]))
        renderer = canvas.get_renderer()
        for artist in sorted(panel.artists(ax), key=lambda artist: artist.zorder):
            artist.set_figure(self.figure)
            artist.set_transform(ax.transData)
            artist.set_clip_box(ax.bbox)
            artist.draw(renderer)
        if panel.entries:
            self._reuse(str(panel.entries), legend, self.strip)
        return Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba()).convert(
            "RGB"
        )

    def _reuse(self, key: Hashable, draw: Callable[[], None], region: Any) -> None:
        if key in self.kept:
            self.kept[key] = self.kept.pop(key)  # now the latest used
            self.canvas.restore_region(self.kept[key])
            return
        draw()
        self.kept[key] = self.canvas.copy_from_bbox(region)
        if len(self.kept) > KEPT:
            del self.kept[next(iter(self.kept))]


def png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    # With a palette a frame takes half the time to encode, and half the bytes to send.
    image.quantize(256, Image.Quantize.FASTOCTREE).save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def data_url(image: Image.Image) -> str:
    return "data:image/png;base64," + base64.b64encode(png(image)).decode()
