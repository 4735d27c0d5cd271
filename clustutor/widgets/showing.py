"""What an explorer has on show. It never changes, so the next one can be made ahead of time."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from ..core.formula import show
from ..core.run import Run
from ..core.steps import Step
from ..core.working import Listing
from ..views import html
from ..views.frames import data_url
from ..views.scene import Scene


@dataclass(frozen=True, eq=False)
class Showing:
    run: Run
    result: Step  # the run's last step, which gives the clusters their colours
    scene: Scene
    step: int
    point: str | None  # whose working is shown in place of the step

    @classmethod
    def opening(cls, run: Run, at: int | str, scale: float) -> Self:
        step, point = (-1, at) if isinstance(at, str) else (at, None)
        scene, result = Scene(run, scale), run.steps[-1]
        scene.follow(run, result.marks)
        return cls(run, result, scene, step % len(run.steps), point)

    @property
    def last(self) -> int:
        return len(self.run.steps) - 1

    def at_step(self, step: int) -> Self:
        return replace(self, step=max(0, min(step, self.last)), point=None)

    def at_point(self, name: str | None) -> Self:
        data = self.run.data
        return replace(self, point=None if name is None else data.name(data.row(name)))

    def rerun(self, point: str | None, **changes: Any) -> Self:
        """The same step of a changed run; or its result, if the result was on show."""
        run, scene = self.run.rerun(**changes), copy(self.scene)
        result, last = run.steps[-1], len(run.steps) - 1
        scene.follow(run, result.marks)
        step = last if self.step == self.last else min(self.step, last)
        return replace(self, run=run, result=result, scene=scene, step=step, point=point)

    def sharpened(self, scale: float) -> Self:
        scene = copy(self.scene)
        scene.sharpen(scale)
        return replace(self, scene=scene)

    @cached_property
    def current(self) -> Step:
        if self.point is None and self.step == self.last:
            return self.result
        return self.run.step(self.step if self.point is None else self.point)

    @cached_property
    def view(self) -> dict[str, Any]:
        """Everything that the browser needs."""
        run, step, data = self.run, self.current, self.run.data
        row = None if self.point is None else data.row(self.point)
        picture, chart, *_ = [*map(data_url, self.scene.paint(step.marks)), ""]
        is_known = row is not None or self.step == self.last  # until then, a class can predict it
        return {
            "picture": picture,
            "chart": chart,
            "heading": run.heading(),
            "sentence": step.sentence,
            "listing": html.fragment([Listing(run.pseudocode, [step.line])]),
            "source": html.fragment(
                [Listing(run.source.splitlines(), [run.source_line(step.line)])]
            ),
            "working": html.fragment(step.blocks()),
            "result": html.fragment(run.brief_table(16, row) if is_known else []),
            "step": self.step,
            "steps": self.last + 1,
            "where": f"step {self.step} of {self.last}" if row is None else "one point",
            "name": self.point or "",
            "at": "" if row is None else ", ".join(show(x, 10) for x in data.points[row]),
            "movable": data.matrix is None and not data.text,
            "message": "",
        }
