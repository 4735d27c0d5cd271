"""How marks look. Colours are Okabe and Ito's and Paul Tol's, which suit colour-blind readers."""

from functools import cache
from typing import Any

from matplotlib import colormaps, font_manager
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke

Style = dict[str, Any]

PALETTE = [
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9",
    "#d55e00", "#332288", "#999933", "#882255", "#44aa99",
]  # fmt: skip
INK, GREY, FAINT, ACCENT = "#222222", "#5f6b76", "#b8bfc6", "#d55e00"
CASED = [withStroke(linewidth=3.4, foreground=INK)]  # a line that shows over dots of its colour
FONT_SIZE = 9.5
SCORE_LEVELS = 10

STROKES: dict[str, Style] = {
    "thin": {"color": "#8d98a2", "linewidth": 0.8},
    "line": {"color": GREY, "linewidth": 1.3},
    "strong": {"color": INK, "linewidth": 2},
    "dashed": {"color": GREY, "linewidth": 1.2, "linestyle": "--"},
    "accent": {"color": ACCENT, "linewidth": 1.5},
    "arrow": {"color": INK, "linewidth": 1.7},
    "ball": {"color": "#4b8bbe", "linewidth": 1.3},
}


def marker(shape: str, size: float, colour: str | None = None) -> Style:
    """A Line2D style that draws markers alone."""
    fill = colour or GREY
    symbol, scale, face, edge, width = {
        "dot": ("o", 1, fill, "white", 0.5 * (size > 4)),
        "faint": ("o", 0.8, FAINT, FAINT, 0),
        "hollow": ("s", 0.75, "white", fill, min(size / 4, 1.7)),
        "cross": ("x", 0.85, "none", INK, min(size / 4, 1.6)),
        "diamond": ("D", max(1, 6 / size), colour or ACCENT, "white", 0.5),
        "ring": ("o", 1 + 7 / size, "none", colour or ACCENT, 1.8),
        "focus": ("o", 1 + 9 / size, "none", INK, 1.5),
        "centre": ("P", 13 / size, fill, INK, 1.1),
        "start": ("P", 10 / size, "white", fill, 1.2),
        "swatch": ("s", 1.1, fill, fill, 0),
    }[shape]
    return {
        "linestyle": "none", "marker": symbol, "markersize": size * scale,
        "markerfacecolor": face, "markeredgecolor": edge, "markeredgewidth": width,
        "zorder": 4 if shape in ("ring", "focus", "centre", "start") else 3,
    }  # fmt: skip


@cache
def score_colour(level: int) -> str:
    red, green, blue, _ = colormaps["plasma_r"](0.12 + 0.8 * level / (SCORE_LEVELS - 1), bytes=True)
    return f"#{red:02x}{green:02x}{blue:02x}"


def point_size(count: int) -> float:
    return 8 if count <= 40 else 5.5 if count <= 400 else 3.5 if count <= 2000 else 2.4


def line(x: Any, y: Any, style: Style) -> Line2D:
    return Line2D(x, y, **style)


@cache
def plain_text() -> Style:
    """Text that is never read as mathematics, in whichever fonts here cover most scripts."""
    wanted = [
        "DejaVu Sans",
        "Noto Sans CJK SC",
        "Noto Sans CJK JP",
        "Microsoft YaHei",
        "PingFang SC",
    ]
    present = set(font_manager.get_font_names())
    families = [family for family in wanted if family in present]
    return {"parse_math": False, "usetex": False, "fontsize": FONT_SIZE, "fontfamily": families}
