"""explore(): sliders, a step player, the picture and the working, for any run."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import display

from ..core.checks import InputError, quoted
from ..core.controls import Slider
from ..core.dataset import Dataset
from ..core.marks import Centres
from ..core.run import Run
from ..core.steps import Step
from ..reading.cells import value
from ..views.figures import still
from ..views.scene import Scene
from .board import Board
from .controls import control, setting
from .foresight import Foresight
from .showing import Showing

Settings = tuple[tuple[str, Any], ...]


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

    _showing: Showing

    def __init__(self, run: Run, at: int | str, editable: bool = True) -> None:
        self._start, self._editable = (run, at), editable
        self._declared = {slider.name: slider for slider in run.sliders()}
        self._quiet, self._foresight = False, Foresight()
        self._held: Callable[[Any], None] | None = None  # moves whatever the pointer holds
        self.controls = {name: control(s, run.params[name]) for name, s in self._declared.items()}
        self.board = Board()
        if not editable:
            self.board.add_class("ct-fixed")
        row = ipywidgets.HBox(list(self.controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([row, self.board])
        self.add_class("ct-explorer")
        for each in self.controls.values():
            each.observe(self._slid, "value")
        self.board.on_msg(self._asked)
        self._show(Showing.opening(run, at, 1))

    @property
    def run(self) -> Run:
        return self._showing.run

    @property
    def current(self) -> Step:
        """The step on show."""
        return self._showing.current

    @property
    def scene(self) -> Scene:
        return self._showing.scene

    # What a user can do. The browser calls these, and so can a notebook.

    def go(self, step: int) -> None:
        """Show a step."""
        then = step - 1 if 0 < step < self._showing.step else step + 1
        self._show(self._foresight.follow(self._showing, Showing.at_step, step, then))

    def select(self, name: str | None) -> None:
        """Show the working of one point, or with None go back to the steps."""
        self._show(self._showing.at_point(name))

    def move(self, name: str, to: Any) -> None:
        self._edit(self.run.data.moved(name, to), name)

    def add(self, at: Any) -> None:
        data = self.run.data.added(at)
        self._edit(data, data.names[-1])

    def remove(self, name: str) -> None:
        self._edit(self.run.data.without(name), None)

    def reset(self) -> None:
        """Go back to the data, the settings and the view that the explorer opened with."""
        self._show(Showing.opening(*self._start, self.scene.scale))
        self._fit_controls()

    def close(self) -> None:
        """Release every widget that it is made of."""
        self._foresight.forget()
        for part in [*self.controls.values(), *self.children, self]:
            for widget in filter(None, (part.layout, getattr(part, "style", None), part)):
                ipywidgets.Widget.close(widget)

    # From a change to the picture.

    def _show(self, showing: Showing) -> None:
        self.board.view = showing.view
        self._showing = showing

    def _slid(self, change: Any) -> None:
        if self._quiet:
            return
        moved, further = change.owner, change.new
        if not isinstance(moved, ipywidgets.Dropdown):
            further += moved.step if change.new > change.old else -moved.step
        with self._reporting():
            settings = self._settings(moved, change.new), self._settings(moved, further)
            self._show(self._foresight.follow(self._showing, _set, *settings))

    def _settings(self, moved: Any, to: Any) -> Settings:
        """The parameters, with one control at a given value and the rest where they are."""
        first = self._start[0].params
        return tuple(
            (name, setting(self._declared[name], to if each is moved else each.value, first[name]))
            for name, each in self.controls.items()
        )

    def _edit(self, data: Dataset, point: str | None) -> None:
        if self._editable:
            self._show(self._showing.rerun(point, data=data))
            self._fit_controls()

    def _fit_controls(self) -> None:
        self._quiet = True
        for declared in self.run.sliders():
            each, value = self.controls[declared.name], self.run.params[declared.name]
            if isinstance(declared, Slider) and isinstance(each, ipywidgets.IntSlider):
                each.max = declared.high
            each.value = each.min if value is None else value
        self._quiet = False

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
        scene, data, showing = self.scene, self.run.data, self._showing
        match request:
            case {"do": "first" | "back" | "next" | "last" as where}:
                goal = {"first": 0, "back": showing.step - 1, "next": showing.step + 1}
                self.go(goal.get(where, showing.last))
            case {"do": "go", "step": step}:
                self.go(step)
            case {"do": "select", "text": text}:
                self.select(text.strip() or None)
            case {"do": "cycle", "by": by}:
                row = (-1 if by > 0 else 0) if showing.point is None else data.row(showing.point)
                self.select(data.name((row + by) % len(data)))
            case {"do": "move", "text": text}:
                self.move(self._chosen(), _coordinates(text))
            case {"do": "nudge", "by": by}:
                row = data.row(self._chosen())
                goal = scene.positions[row] + scene.grain * np.array(by)
                self.move(self._chosen(), scene.dropped(data.numbers()[row], goal))
            case {"do": "add", "text": text}:
                middle = scene.dropped(data.numbers().mean(axis=0), scene.under(0.55, 0.45))
                self.add(_coordinates(text) if text.strip() else middle)
            case {"do": "remove"}:
                self.remove(request.get("name", "").strip() or self._chosen())
            case {"do": "reset"}:
                self.reset()
            case {"do": "press", "x": x, "y": y}:
                self._press(scene.under(x, y))
            case {"do": "drag", "x": x, "y": y} if self._held:
                self._held(scene.under(x, y))
            case {"do": "drop", "x": x, "y": y} if not self._held:
                self.add(scene.dropped(data.numbers().mean(axis=0), scene.under(x, y)))
            case {"do": "sharpen", "scale": scale}:
                self._show(showing.sharpened(scale))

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
        elif self._showing.point:
            self.select(None)

    def _drag_centre(self, mark: Centres, which: int, to: Any) -> None:
        centres = mark.at.copy()
        centres[which] = self.scene.dropped(centres[which], to)
        self._show(self._showing.rerun(None, **{mark.parameter: centres}))

    def _chosen(self) -> str:
        if self._showing.point is None:
            raise InputError("Choose a point first: click it, or type its name and press Enter.")
        return self._showing.point

    # How it is stored in a notebook.

    def __repr__(self) -> str:
        return f"Explorer of {self.run.heading()}. Run this cell to move its sliders."

    def _ipython_display_(self) -> None:
        # Two outputs, since JupyterLab shows nothing else of one that holds a dead widget.
        display(self._repr_mimebundle_() | {"text/plain": repr(self)}, raw=True)
        display({"image/png": still(self.run, self.current)}, raw=True)


def _set(showing: Showing, settings: Settings) -> Showing:
    return showing.rerun(showing.point, **dict(settings))


def _coordinates(text: str) -> list[float]:
    numbers = [value(word) for word in re.findall(r"[^\s,;()\[\]]+", text)]
    if None in numbers:
        raise InputError(f"{quoted(text)} is not a position. Type numbers, such as 3, 4.5.")
    return [number for number in numbers if number is not None]
