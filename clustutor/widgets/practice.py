"""The practice box: type an answer, read the diagnosis, take a hint, and try another."""

from collections.abc import Sequence

import ipywidgets

from ..core.checks import InputError
from ..core.working import Block, Remark
from ..teaching.exercises import Exercise
from ..views import html
from .form import Form


class PracticeBox(ipywidgets.VBox):
    def __init__(self, exercise: Exercise) -> None:
        self.question, self.feedback = ipywidgets.HTML(), ipywidgets.HTML()
        self.steps = ipywidgets.VBox()
        self.entry = ipywidgets.Text(description="Answer", continuous_update=False)
        self.entry.layout.width, self._has_verdict = "26em", False
        self.entry.observe(self._changed, "value")
        self.entry.style.description_width = "initial"
        self.entry.on_msg(lambda *_: self.check())  # its only message is that Enter was pressed
        actions = {
            "Check": self.check,
            "Hint": self.hint,
            "Work it in steps": self.work_in_steps,
            "Solution": self.reveal,
            "Another": self.another,
        }
        buttons = [
            ipywidgets.Button(description=name, layout={"width": "auto", "min_width": "6em"})
            for name in actions
        ]
        for button in buttons:
            button.on_click(lambda button: actions[button.description]())
        row = ipywidgets.HBox([self.entry, *buttons], layout={"flex_flow": "row wrap"})
        frame = {"border": "1px solid #8886", "padding": "6px 10px"}
        super().__init__([self.question, row, self.feedback, self.steps], layout=frame)
        self.add_class("ct-practice")
        self._pose(exercise)

    def _pose(self, exercise: Exercise) -> None:
        self.exercise, self.hints_given = exercise, 0
        self.question.value = html.render(exercise.blocks())
        self._say([])
        self.entry.value, self.entry.placeholder = "", exercise.problem.form
        self.steps.children = ()

    def _say(self, blocks: Sequence[Block]) -> None:
        self.feedback.value = f'<div role="status">{html.fragment(blocks)}</div>'
        self._has_verdict = False

    def _changed(self, _: object) -> None:
        """On a slow link, the text may arrive after the key that asked for its verdict."""
        if self._has_verdict:
            self.check()

    def check(self) -> None:
        try:
            self._say(self.exercise.check(self.entry.value).blocks())
        except InputError as error:
            self._say([Remark(str(error))])
        self._has_verdict = True

    def hint(self) -> None:
        self.hints_given += 1
        self._say([Remark(hint) for hint in self.exercise.hints()[: self.hints_given]])

    def work_in_steps(self) -> None:
        """Open the form. If it is open already, what has been typed in it stays."""
        if not self.steps.children:
            self.steps.children = [Form(self.exercise.in_steps(), stated=False)]

    def reveal(self) -> None:
        self._say(self.exercise.solution().blocks())

    def another(self) -> None:
        self._pose(Exercise(self.exercise.topic, self.exercise.seed + 1))


def show(exercise: Exercise) -> None:
    from IPython.display import display

    still = {"text/plain": exercise.question, "text/html": exercise._repr_html_()}
    display(PracticeBox(exercise)._repr_mimebundle_() | still, raw=True)
