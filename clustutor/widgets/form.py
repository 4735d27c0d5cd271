"""A question in parts, as a form that marks each line as it is filled in."""

from collections.abc import Callable, Sequence
from html import escape

import ipywidgets

from ..core.formula import show
from ..teaching.answers.numeric import Triangle
from ..teaching.marking import Line
from ..teaching.questions import Asked, Question
from ..views import html

MOST_CELLS = 150  # in a grid. A larger table is typed into one box.
MARKS = {
    "right": ("✓ right", "#009e73"),
    "follows": ("✓ follows", "#56a0d3"),
    "wrong": ("✗ wrong", "#d55e00"),
    "blank": ("", "inherit"),
}


def text(words: str, **layout: str) -> ipywidgets.HTML:
    """Words that stay words: neither markup nor LaTeX."""
    return ipywidgets.HTML(f'<span class="mathjax_ignore">{escape(words)}</span>', layout=layout)


class Field(ipywidgets.VBox):
    """One part: its prompt, a box or a grid of boxes, and its mark."""

    def __init__(self, asked: Asked, changed: Callable[[object], None]) -> None:
        self.mark, self.comment = ipywidgets.HTML(), ipywidgets.HTML()
        self.cells: list[list[ipywidgets.Text | None]] = []
        names = asked.part.form.grid()
        self._is_grid = names is not None and len(names[0]) * len(names[1]) <= MOST_CELLS
        if names and self._is_grid:
            entry = self._grid(*names, triangle=isinstance(asked.part.form, Triangle))
        else:
            entry = self._box(asked.example, "26em")
            self.cells = [[entry]]
        for cell in filter(None, (cell for row in self.cells for cell in row)):
            cell.observe(changed, "value")
        prompt = text(f"{asked.prompt} [{show(asked.marks)}]", flex="0 1 24em")
        row = ipywidgets.HBox([prompt, entry, self.mark], layout={"flex_flow": "row wrap"})
        super().__init__([row, self.comment], layout={"border_top": "1px solid #8883"})
        self.add_class("ct-part")

    @property
    def answer(self) -> object:
        typed = [[cell and cell.value.strip() or None for cell in row] for row in self.cells]
        return typed if self._is_grid else typed[0][0]

    def show(self, line: Line) -> None:
        words, colour = MARKS[line.status]
        self.mark.value = f'<b role="status" style="color:{colour}">{words}</b>'
        self.comment.value = html.fragment([line.comment]) if line.comment else ""

    def _box(self, example: str, width: str) -> ipywidgets.Text:
        # It sends its text on Enter or on leaving the box, so half an answer is never marked.
        layout = {"width": width, "max_width": "100%"}
        return ipywidgets.Text(placeholder=example, continuous_update=False, layout=layout)

    def _grid(
        self, rows: Sequence[str], columns: Sequence[str], triangle: bool
    ) -> ipywidgets.GridBox:
        self.cells = [
            [None if triangle and c >= r else self._box("", "auto") for c in range(len(columns))]
            for r in range(len(rows))
        ]
        width = len(columns) - 1 if triangle else len(columns)
        children = [text(""), *map(text, columns[:width])]
        for name, cells in list(zip(rows, self.cells, strict=True))[1 if triangle else 0 :]:
            children += [text(name), *(cell or text("") for cell in cells[:width])]
        layout = {
            "grid_template_columns": f"max-content repeat({width}, 5.6em)",
            "overflow": "auto",
        }
        return ipywidgets.GridBox(children, layout=layout)


class Form(ipywidgets.VBox):
    """`fields` has one for each key, and `marked` is the latest marking."""

    def __init__(self, question: Question, stated: bool = True) -> None:
        self.question, self.total = question, ipywidgets.HTML()
        self.fields = {key: Field(asked, self._mark) for key, asked in question.parts.items()}
        advice = "Each line is marked when you press Enter or leave its box. Any may be left blank."
        top = ipywidgets.HTML(html.render([*(question.statement() if stated else []), advice]))
        super().__init__([top, *self.fields.values(), self.total])
        self.add_class("ct-form")
        self._mark()

    def _mark(self, _: object = None) -> None:
        self.marked = self.question.mark({key: field.answer for key, field in self.fields.items()})
        for key, line in self.marked.parts.items():
            self.fields[key].show(line)
        self.total.value = f'<b class="ct-total">{escape(self.marked.summary())}</b>'


def show_form(question: Question) -> None:
    from IPython.display import display

    still = {"text/plain": repr(question), "text/html": question._repr_html_()}
    display(Form(question)._repr_mimebundle_() | still, raw=True)
