"""Runs and steps as text, HTML and figures. Nothing here knows an algorithm."""

from collections.abc import Sequence

from ..core.dataset import Dataset
from ..core.marks import Mark
from ..core.run import Result
from ..core.working import Shown
from . import html, text


def _in_notebook(result: Result) -> None:
    marks = result.step(-1).marks if result.illustrated else ()
    _pictured(result, getattr(result, "data", None), marks)


def _pictured(shown: Shown, data: Dataset | None, marks: Sequence[Mark]) -> None:
    from IPython.display import display

    if data is not None and marks:
        from .figures import still_of_marks

        display({"image/png": still_of_marks(data, marks)}, raw=True)
    display({"text/html": shown._repr_html_(), "text/plain": repr(shown)}, raw=True)


Shown.renderers.update(
    text=text.render, html=html.render, notebook=_in_notebook, pictured=_pictured
)
