"""The browser's half of the explorer. It shows what it is sent, and reports what the user does."""

from pathlib import Path

import anywidget
import traitlets

from ..views.html import STYLE

HERE = Path(__file__).parent


class Board(anywidget.AnyWidget):
    _esm = (HERE / "board.js").read_text(encoding="utf-8")
    _css = STYLE + (HERE.parent / "views" / "board.css").read_text(encoding="utf-8")

    # One trait, so that picture and working arrive in one message and never disagree.
    view = traitlets.Dict().tag(sync=True)
