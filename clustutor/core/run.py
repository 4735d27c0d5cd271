"""What every method returns. A method is a subclass: its __init__ is the algorithm."""

import inspect
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from .arrays import Array, Frozen
from .checks import InputError, suggestion, whole
from .dataset import Dataset
from .formula import show
from .steps import Loop, Step, Steps
from .working import Block, Heading, Pseudocode, Remark, Shown, Table, Working, left_out

if TYPE_CHECKING:
    import pandas as pd

UNREMARKABLE = {
    ("metric", "euclidean"), ("seed", 0), ("max_rounds", 300), ("empty", "farthest"),
    ("incremental", False), ("init", "k-means++"),
}  # fmt: skip
ROWS_SHOWN = 20
TURNS_SHOWN = 16  # a loop with more turns than this is shortened in explain()


@dataclass(frozen=True)
class Slider:
    """A parameter that the explorer offers. Whole-number bounds make a whole-number slider."""

    name: str
    label: str
    low: float
    high: float
    step: float = 1
    optional: bool = False  # the low end stands for None


@dataclass(frozen=True)
class Choice:
    name: str
    label: str
    options: Sequence[str]


def round_step(span: float, count: int) -> float:
    """A step of 1, 2 or 5 times a power of ten that cuts the span into at least count parts."""
    rough = span / count if span > 0 else 1 / count
    power = math.floor(math.log10(rough))
    return max(step for m in (1, 2, 5) if (step := float(f"{m}e{power}")) <= rough * 1.001)


def parameters(method: Any) -> Mapping[str, inspect.Parameter]:
    """The parameters of a method or a measure, the data first."""
    return _parameters(method.__init__)


@cache
def _parameters(initialiser: Any) -> Mapping[str, inspect.Parameter]:
    return dict(list(inspect.signature(initialiser).parameters.items())[1:])


class Result(Frozen, Shown):
    """Anything with working and a picture: a run, a measure, a comparison."""

    data: Dataset
    illustrated: ClassVar[bool] = False  # a notebook shows its picture unasked

    @cached_property
    def steps(self) -> Steps:
        return Steps(self.loops())

    def step(self, which: int | str | Step) -> Step:
        """A step by its number, or the working of a point by its name."""
        if isinstance(which, Step):
            return which
        if isinstance(which, str):
            return self.about(self.data.row(which))
        count = len(self.steps)
        return self.steps[whole("step", which, -count, count - 1)]

    def loops(self) -> Sequence[Loop]:
        """The steps, as the loops of the pseudocode. The last step shows the result."""
        raise NotImplementedError

    def about(self, row: int) -> Step:
        """Everything about one point, as a single step."""
        raise InputError("This result has no working for a single point. Call explain() alone.")

    def _ipython_display_(self) -> None:
        self.renderers["notebook"](self)


class Run(Result):
    """One method on one data set: its answer, and the records to show how it got there."""

    title: ClassVar[str]
    pseudocode: ClassVar[tuple[str, ...]]

    @property
    def params(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in list(parameters(type(self)))[1:]}

    def rerun(self, **changes: Any) -> Self:
        """A new run with some parameters, or the data, changed. Searches made so far are reused."""
        arguments = {"data": self.data, **self.params}
        for name in changes.keys() - arguments.keys():
            raise InputError(f"There is no parameter {name!r}. {suggestion(name, arguments)}")
        return type(self)(**arguments | changes)

    def explain(self, name: Any = None, *, full: bool = False) -> Working:
        """The worked solution for one point, or for the whole run. full=True shortens no loop."""
        if name is not None:
            row = self.data.row(name)
            heading = Heading(f"{self.data.names[row]}: {self.heading()}")
            return Working(heading, *self.about(row).blocks())
        story = [block for loop in self.steps.loops for block in self._told(loop, full)]
        opening: list[Block] = [
            Heading(self.heading()),
            self.data.summary(),
            Pseudocode(self.pseudocode),
        ]
        return Working(*opening, *story, *self.brief_table())

    def table(self) -> "pd.DataFrame":
        """The result for every point, indexed by name."""
        import pandas as pd

        rows = self.order()
        return pd.DataFrame(self.columns(rows), pd.Index(self.data.named(rows), name="point"))

    # What a method supplies.

    def summary(self) -> str:
        """The result in a sentence."""
        raise NotImplementedError

    def columns(self, rows: Array) -> dict[str, Any]:
        """The columns of table(), for these rows only."""
        raise NotImplementedError

    def order(self) -> Array:
        """The rows, in the order that table() lists them."""
        return np.arange(len(self.data))

    def sliders(self) -> Sequence[Slider | Choice]:
        return ()

    # How a run displays.

    def heading(self) -> str:
        settings = [
            f"{name} = {show(value) if isinstance(value, float) else value}"
            for name, value in self.params.items()
            if isinstance(value, int | float | str) and (name, value) not in UNREMARKABLE
        ]
        return f"{self.title} ({', '.join(settings)})" if settings else self.title

    def brief_table(self, most: int = ROWS_SHOWN, marked: int | None = None) -> list[Block]:
        """The top of table(), and the marked row wherever it is."""
        rows = self.order()[:most]
        if marked is not None and marked not in rows:
            rows = np.append(rows[:-1], marked)
        columns = {"point": self.data.named(rows), **self.columns(rows)}
        lit = [(r, c) for r, row in enumerate(rows) if row == marked for c in range(len(columns))]
        table = Table(list(columns), list(zip(*columns.values(), strict=True)), lit)
        return [table, *left_out(len(rows), len(self.data), "table() has them all")]

    def blocks(self) -> Sequence[Block]:
        return [Heading(self.heading()), self.data.summary(), self.summary(), *self.brief_table()]

    def _told(self, loop: Loop, full: bool) -> Iterator[Block]:
        count = len(loop.items)
        shortened = count > TURNS_SHOWN and not full
        for turn in (0, 1, count - 1) if shortened else range(count):
            if shortened and turn == count - 1:
                yield Remark(
                    f"{count - 3:,} more turns of this loop go the same way. "
                    "explain(name) works one point, and explain(full=True) all of them."
                )
            for line in loop.lines:
                step = line(loop.items[turn])
                yield from (f"Line {step.line}. {step.sentence}", *step.working)
