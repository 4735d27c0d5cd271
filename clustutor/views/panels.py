"""Marks as matplotlib artists. Still figures, exports and the explorer all draw through here."""

from collections.abc import Hashable, Iterator, Mapping

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.legend import Legend

from .styles import (
    FONT_SIZE,
    GREY,
    INK,
    PALETTE,
    Style,
    line,
    plain_text,
)  # fmt: skip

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


def frame(ax: Axes, limits: Limits, x_label: str, y_label: str, title: str = "") -> None:
    ax.set(xlim=limits[:2], ylim=limits[2:], facecolor="white", axisbelow=True)
    ax.set_xlabel(x_label, labelpad=2, color=INK, **plain_text())
    ax.set_ylabel(y_label, labelpad=3, color=INK, **plain_text())
    ax.set_title(title, pad=4, color=INK, **plain_text())
    ax.tick_params(labelsize=FONT_SIZE - 1, length=2, pad=2, colors=GREY)
    ax.ticklabel_format(scilimits=(-3, 5))
    ax.grid(True, color="#e9ecef", linewidth=0.7)
    ax.spines[:].set_color("#c3c9cf")
