"""plot(): a step as an ordinary matplotlib figure."""

import io
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..core.checks import InputError
from ..core.dataset import Dataset
from ..core.marks import Chart, Curve, Mark, Points, View
from ..core.run import Result
from ..core.steps import Step
from ..reading.loading import load
from .charts import ChartPanel
from .panels import Panel
from .plane import Plane
from .points import PointsPanel

PANEL = (5.2, 4.3)  # inches


def plot(run: object, step: int | str | Step = -1, ax: Axes | Sequence[Axes] | None = None) -> Axes:
    """Draw a data set, or a run: its result, a numbered step, or the working of a named point.

    Some pictures have a chart beside the points. One ax takes the panel that matters more, and a
    list of axes takes them in turn. The axes of that first panel are returned.
    """
    import matplotlib.pyplot as plt

    panels = [panel for panel in panels_of(run, step) if not _is_blank(panel)]
    drawn = draw(panels, lay_out(plt.figure(), panels) if ax is None else ax)
    drawn._ipython_display_ = _silence  # type: ignore[attr-defined]
    return drawn


def _is_blank(panel: Panel) -> bool:
    """A curve of progress that has yet to start."""
    return isinstance(panel, ChartPanel) and all(
        isinstance(mark, Curve) and not len(mark.x) for mark in panel.chart.marks
    )


def _silence() -> None:
    """A notebook shows the figure, so it need not print <Axes: ...> above it."""


def figure_of(run: object, step: int | str | Step = -1) -> Figure:
    """As plot(), on a figure that pyplot does not keep."""
    return _figure(panels_of(run, step))


def _figure(panels: Sequence[Panel]) -> Figure:
    figure = Figure()
    draw(panels, lay_out(figure, panels))
    return figure


def still(run: object, step: int | str | Step = -1) -> bytes:
    return _png(figure_of(run, step))


def _png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=84)
    return buffer.getvalue()


def panels_of(run: object, step: int | str | Step = -1) -> list[Panel]:
    if isinstance(run, Result):
        data, marks = getattr(run, "data", None), run.step(step).marks
    else:
        data = load(run)
        marks = [Points(range(len(data)))]
    if not marks:
        raise InputError("This result has no picture. Its explain() has the working.")
    return _panels(data, marks)


def still_of_marks(data: Dataset, marks: Sequence[Mark]) -> bytes:
    """As still(), for marks that belong to no step."""
    return _png(_figure(_panels(data, marks)))


def _panels(data: Dataset | None, marks: Sequence[Mark]) -> list[Panel]:
    charts = [mark for mark in marks if isinstance(mark, Chart)]
    views = [mark for mark in marks if isinstance(mark, View)]
    if rest := [mark for mark in marks if not isinstance(mark, Chart | View)]:
        views.append(View("", rest))
    panels: list[Panel] = [ChartPanel(chart) for chart in charts]
    if views and data is not None:
        plane = Plane(data)
        positions, leading = plane.place(data), sum(chart.leads for chart in charts)
        panels[leading:leading] = [
            PointsPanel(data, plane, positions, view.marks, title=view.title) for view in views
        ]
    return panels


def lay_out(figure: Figure, panels: Sequence[Panel]) -> list[Axes]:
    """Fixed margins, so that every step of a run has its axes in the same place."""
    across = min(len(panels), 4 if len(panels) in (4, 7, 8) else 3)
    down = -(-len(panels) // across)
    flat = len(panels) == 1 and isinstance(panels[0], PointsPanel) and panels[0].plane.flat
    width, height = (6.5, 2.6) if flat else PANEL if across < 3 else (11 / across, 3.3)
    figure.set_size_inches(width * across, height * down)
    figure.set_facecolor("white")
    return [
        figure.add_axes((
            (at % across + 0.7 / width) / across, (down - 1 - at // across + 0.9 / height) / down,
            (1 - 0.85 / width) / across, (1 - 1.2 / height) / down,
        ))
        for at in range(len(panels))
    ]  # fmt: skip


def draw(panels: Sequence[Panel], ax: Axes | Sequence[Axes]) -> Axes:
    axes = [ax] if isinstance(ax, Axes) else list(ax)
    for panel, each in zip(panels, axes, strict=False):
        panel.dress(each)
        for artist in panel.artists(each):
            each.add_artist(artist)
        if panel.entries:
            each.legend_ = panel.legend(each)
    return axes[0]
