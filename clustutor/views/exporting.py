"""export(): a run as a file, in the format that the file's extension names."""

import base64
import io
import os
import textwrap
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ..core.checks import InputError, one_of
from ..core.run import Result, Run
from ..core.steps import Step
from ..core.working import Heading, Listing, remark_if
from ..reading.cells import looks_numeric
from ..reading.files import write_new
from . import html, latex
from .figures import figure_of, still
from .frames import data_url
from .scene import HEIGHT, WIDTH, Scene
from .styles import plain_text

HERE = Path(__file__).parent
MOST_STEPS = {"html": 200, "gif": 80}  # a longer run is sampled evenly
CAPTION = 62  # pixels


def export(run: Result, path: str | os.PathLike[str], overwrite: bool = False) -> Path:
    """Write the working (.md, .tex), the table (.csv), the picture (.png, .svg, .pdf), or the
    steps (.gif, .html). A different file of that name is replaced only if overwrite is true.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(
            'export() takes a run and then a path, as in export(run, "solution.html").'
        )
    path = Path(path).expanduser()
    write_new({path: content(run, path.suffix)}, overwrite)
    return path


def content(run: Any, extension: str) -> bytes:
    if not isinstance(run, Result):
        raise InputError(f"export() takes a run or a measure, not a {type(run).__name__}.")
    return FORMATS[one_of("format", extension, FORMATS)](run)


def _picture(kind: str, run: Result) -> bytes:
    buffer = io.BytesIO()
    figure_of(run).savefig(buffer, format=kind, dpi=150)
    return buffer.getvalue()


def inert(cell: object) -> object:
    """A spreadsheet would run =1+1 as a formula."""
    runs = isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r"))
    return f"'{cell}" if runs and not looks_numeric(cell) else cell


def _csv(run: Any) -> bytes:
    if not hasattr(run, "table"):
        raise InputError("A measure is one number, and has no table. Export it as .md or .html.")
    table = run.table().map(inert).rename(index=inert, columns=inert)
    return table.to_csv(lineterminator="\n").encode("utf-8-sig")


def _frames(run: Run, most: int) -> Iterator[tuple[int, Step, list[Image.Image]]]:
    scene, count = Scene(run, 1), len(run.steps)
    for number in np.linspace(0, count - 1, min(count, most)).round().astype(int):
        step = run.steps[number]
        yield number, step, scene.paint(step.marks)


def _gif(run: Any) -> bytes:
    if not isinstance(run, Run):
        raise InputError("Only a method has steps to animate. Export this as .png.")
    figure = Figure((WIDTH / 100, CAPTION / 100), 100)
    canvas, caption = FigureCanvasAgg(figure), figure.text(0.02, 0.92, "", va="top", **plain_text())
    frames = []
    for number, step, images in _frames(run, MOST_STEPS["gif"]):
        caption.set_text(textwrap.fill(f"Step {number}. {step.sentence}", 62, max_lines=3))
        canvas.draw()
        frame, top = Image.new("RGB", (WIDTH, HEIGHT + CAPTION), "white"), 0
        for image in [*images, Image.fromarray(np.asarray(canvas.buffer_rgba()))]:
            frame.paste(image, (0, top))
            top += image.height
        frames.append(frame.quantize(256, Image.Quantize.FASTOCTREE))
    buffer, pauses = io.BytesIO(), [1200] * (len(frames) - 1) + [4000]
    frames[0].save(buffer, "GIF", save_all=True, append_images=frames[1:], duration=pauses, loop=0)
    return buffer.getvalue()


def _html(run: Any) -> bytes:
    if not isinstance(run, Run):
        picture = base64.b64encode(still(run)).decode() if run.steps[-1].marks else ""
        image = f'<img alt="The picture" src="data:image/png;base64,{picture}">' if picture else ""
        return html.page("clustutor", image + html.fragment(list(run.explain()))).encode()
    count, most = len(run.steps), MOST_STEPS["html"]
    sampled = remark_if(
        count > most, f"This page holds {most} of the {count:,} steps, evenly spaced."
    )
    stages = [
        f'<div class="ct-stage" data-where="step {number} of {count - 1}"><div class="ct-pictures">'
        + "".join(f'<img alt="Step {number}" src="{data_url(image)}">' for image in images)
        + f'</div><div class="ct-notes">{html.fragment([Listing(run.pseudocode, [step.line])])}'
        + f'<div class="ct-working">{html.fragment(step.blocks())}</div></div></div>'
        for number, step, images in _frames(run, most)
    ]
    body = [
        html.fragment([Heading(run.heading()), run.data.summary(), *sampled]),
        (HERE / "player.html").read_text(encoding="utf-8"),
        *stages,
        html.fragment([Heading("The result"), run.summary(), *run.brief_table(100)]),
    ]
    style = (HERE / "board.css").read_text(encoding="utf-8")
    return html.page(run.heading(), "\n".join(body), style).encode()


FORMATS: dict[str, Any] = {
    ".md": lambda run: latex.markdown(list(run.explain())).encode(),
    ".tex": lambda run: latex.document(list(run.explain())).encode(),
    ".csv": _csv,
    **{f".{kind}": partial(_picture, kind) for kind in ("png", "svg", "pdf")},
    ".gif": _gif,
    ".html": _html,
}
