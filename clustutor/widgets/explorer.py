"""explore(): sliders, a step player, the picture and the working, for any run."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import display

from ..core.cells import value
from ..core.checks import InputError, quoted
from ..core.formula import show
from ..core.marks import Centres
from ..core.run import Run, Slider
from ..core.steps import Step
from ..core.working import Pseudocode
from ..views import html
from ..views.figures import still
from ..views.frames import data_url
from ..views.scene import Scene
from .board import Board
from .controls import control, setting


def explore(run: Run, at: int | str = -1) -> "Explorer":
    """An explorer that opens on the run's result, on a numbered step, or on a named point."""
    if not isinstance(run, Run):
        raise InputError(
            f"explore() takes a run, such as dbscan(data, 1, 3), not a {type(run).__name__}."
        )
    run.step(at)
    return Explorer(run, at)


class Explorer(ipywidgets.VBox):
    """`run` is the run on show, and `controls` has a slider for each of its parameters."""

    run: Run
    step: int
    point: str | None
    scene: Scene

    def __init__(self, run: Run, at: int | str) -> None:
        self._start = run, at
        self._declared = {slider.name: slider for slider in run.sliders()}
        self._quiet = False
        self._held: Callable[[Any], None] | None = None  # moves whatever the pointer holds
        self.controls = {name: control(s, run.params[name]) for name, s in self._declared.items()}
        self.board = Board()
        row = ipywidgets.HBox(list(self.controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([row, self.board])
        self.add_class("ct-explorer")
        for each in self.controls.values():
            each.observe(self._slid, "value")
        self.board.on_msg(self._asked)
        self.reset()

    # What a user can do. The browser calls these, and so can a notebook.

    def go(self, step: int) -> None:
        """Show a step."""
        self.point, self.step = None, int(np.clip(step, 0, len(self.run.steps) - 1))
        self._show()

    def select(self, name: str | None) -> None:
        """Show the working of one point, or with None go back to the steps."""
        self.point = None if name is None else self.run.data.name(self.run.data.row(name))
        self._show()

    def move(self, name: str, to: Any) -> None:
        self._adopt(self.run.rerun(data=self.run.data.moved(name, to)), name)

    def add(self, at: Any) -> None:
        data = self.run.data.added(at)
        self._adopt(self.run.rerun(data=data), data.names[-1])

    def remove(self, name: str) -> None:
        self._adopt(self.run.rerun(data=self.run.data.without(name)), None)

    def reset(self) -> None:
        """Go back to the data, the settings and the view that the explorer opened with."""
        self.run, at = self._start
        self.scene = Scene(self.run, self.scene.scale if hasattr(self, "scene") else 1)
        self.step = len(self.run.steps) - 1 if isinstance(at, str) else at % len(self.run.steps)
        self._adopt(self.run, at if isinstance(at, str) else None, fit=True)

    def close(self) -> None:
        """Release every widget that it is made of."""
        for part in [*self.controls.values(), *self.children, self]:
            for widget in filter(None, (part.layout, getattr(part, "style", None), part)):
                ipywidgets.Widget.close(widget)

    # From a change to the picture.

    def _slid(self, _: Any) -> None:
        if self._quiet:
            return
        with self._reporting():
            wanted = {
                name: setting(s, self.controls[name].value, self._start[0].params[name])
                for name, s in self._declared.items()
            }
            self._adopt(self.run.rerun(**wanted), self.point)

    def _adopt(self, run: Run, point: str | None, fit: bool = False) -> None:
        last = len(run.steps) - 1
        self.step = last if self.step == len(self.run.steps) - 1 else min(self.step, last)
        if fit or run.data is not self.run.data:
            self._fit_controls(run)
        self.run, self.point, self._result = run, point, run.steps[-1]
        self.scene.follow(run, self._result.marks)
        self._show()

    def _fit_controls(self, run: Run) -> None:
        self._quiet = True
        for declared in run.sliders():
            each, value = self.controls[declared.name], run.params[declared.name]
            if isinstance(declared, Slider) and isinstance(each, ipywidgets.IntSlider):
                each.max = declared.high
            each.value = each.min if value is None else value
        self._quiet = False

    @property
    def current(self) -> Step:
        """The step on show."""
        if self.point is None and self.step == len(self.run.steps) - 1:
            return self._result
        return self.run.step(self.step if self.point is None else self.point)

    def _show(self) -> None:
        run, step, data = self.run, self.current, self.run.data
        row = None if self.point is None else data.row(self.point)
        picture, chart, *_ = [*map(data_url, self.scene.paint(step.marks)), ""]
        count = len(run.steps)
        self.board.view = {
            "picture": picture,
            "chart": chart,
            "heading": run.heading(),
            "sentence": step.sentence,
            "listing": html.fragment([Pseudocode(run.pseudocode, step.line)]),
            "working": html.fragment(step.blocks()),
            "result": html.fragment(run.brief_table(16, row)),
            "step": self.step,
            "steps": count,
            "where": f"step {self.step} of {count - 1}" if row is None else "one point",
            "name": self.point or "",
            "at": "" if row is None else ", ".join(show(x, 10) for x in data.points[row]),
            "movable": data.matrix is None and not data.text,
            "message": "",
        }

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """JupyterLab hides an exception in a callback, so put it where it will be seen."""
        try:
            yield
        except Exception as error:
            expected = isinstance(error, InputError)
            words = str(error) if expected else f"A fault in clustutor: {error!r}"
            self.board.view = self.board.view | {"message": words}
            if not expected:
                raise

    # From the browser to a change.

    def _asked(self, _: Any, request: dict[str, Any], __: Any) -> None:
        try:
            with self._reporting():
                self._answer(request)
        finally:
            self.board.send("ready")

    def _answer(self, request: dict[str, Any]) -> None:
        scene, data = self.scene, self.run.data
        match request:
            case {"do": "first" | "back" | "next" | "last" as where}:
                goal = {"first": 0, "back": self.step - 1, "next": self.step + 1}
                self.go(goal.get(where, len(self.run.steps)))
            case {"do": "go", "step": step}:
                self.go(step)
            case {"do": "select", "text": text}:
                self.select(text.strip() or None)
            case {"do": "cycle", "by": by}:
                row = (-1 if by > 0 else 0) if self.point is None else data.row(self.point)
                self.select(data.name((row + by) % len(data)))
            case {"do": "move", "text": text}:
                self.move(self._chosen(), _coordinates(text))
            case {"do": "nudge", "by": by}:
                row = data.row(self._chosen())
                goal = scene.positions[row] + scene.grain * np.array(by)
                self.move(self._chosen(), scene.dropped(data.numbers()[row], goal))
            case {"do": "add", "text": text}:
                middle = scene.dropped(data.numbers().mean(axis=0), scene.under(0.55, 0.45))
                self.add(
                    middle if text.strip() in ("", self.board.view["at"]) else _coordinates(text)
                )
            case {"do": "remove"}:
                self.remove(self._chosen())
            case {"do": "reset"}:
                self.reset()
            case {"do": "press", "x": x, "y": y}:
                self._press(scene.under(x, y))
            case {"do": "drag", "x": x, "y": y} if self._held:
                self._held(scene.under(x, y))
            case {"do": "drop", "x": x, "y": y} if not self._held:
                self.add(scene.dropped(data.numbers().mean(axis=0), scene.under(x, y)))
            case {"do": "sharpen", "scale": scale}:
                scene.sharpen(scale)
                self._show()

    def _press(self, pointer: Any) -> None:
        """Take hold of the centre or the point under the pointer. A centre is drawn on top."""
        data, scene = self.run.data, self.scene
        self._held = None
        for mark in self.current.marks[::-1]:
            if isinstance(mark, Centres) and mark.parameter:
                which = scene.hit(scene.plane.project(mark.at), pointer, 45)
                if which is not None:
                    self._held = partial(self._drag_centre, mark, which)
                    break
        row = scene.hit(scene.positions, pointer, 28)
        if row is not None:
            name = data.name(row)
            self._held = self._held or (
                lambda to: self.move(name, scene.dropped(data.numbers()[row], to))
            )
            self.select(name)
        elif self.point:
            self.select(None)

    def _drag_centre(self, mark: Centres, which: int, to: Any) -> None:
        centres = mark.at.copy()
        centres[which] = self.scene.dropped(centres[which], to)
        self._adopt(self.run.rerun(**{mark.parameter: centres}), None)

    def _chosen(self) -> str:
        if self.point is None:
            raise InputError("Choose a point first: click it, or type its name and press Enter.")
        return self.point

    # How it is stored in a notebook.

    def __repr__(self) -> str:
        return f"Explorer of {self.run.heading()}. Run this cell to move its sliders."

    def _ipython_display_(self) -> None:
        # Two outputs, since JupyterLab shows nothing else of one that holds a dead widget.
        display(self._repr_mimebundle_() | {"text/plain": repr(self)}, raw=True)
        display({"image/png": still(self.run, self.current)}, raw=True)


def _coordinates(text: str) -> list[float]:
    numbers = [value(word) for word in re.findall(r"[^\s,;()\[\]]+", text)]
    if None in numbers:
        raise InputError(f"{quoted(text)} is not a position. Type numbers, such as 3, 4.5.")
    return [number for number in numbers if number is not None]
