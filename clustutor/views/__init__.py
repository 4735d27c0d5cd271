"""Runs and steps as text, HTML and figures. Nothing here knows an algorithm."""

from ..core.run import Result
from ..core.working import Shown
from . import html, text


def _in_notebook(result: Result) -> None:
    from IPython.display import display

    if result.illustrated:
        from .figures import still

        display({"image/png": still(result)}, raw=True)
    display({"text/html": result._repr_html_(), "text/plain": repr(result)}, raw=True)


Shown.renderers.update(text=text.render, html=html.render, notebook=_in_notebook)
