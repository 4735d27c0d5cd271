"""What every method returns: its results, its trace, and the steps that are made from that."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from .arrays import Array, Frozen, Ints, read_only
from .checks import InputError, suggestion, whole
from .controls import Control
from .dataset import Dataset
from .formula import show
from .metrics import Metric
from .note import Note, NotKept, Recorder, Trace, Value
from .source import Source
from .steps import Loop, Step, Steps
from .working import Block, Heading, Listing, Remark, Shown, Table, Working, left_out

if TYPE_CHECKING:
    import pandas as pd

Values = dict[str, Any]  # by name: a method's settings, or its results
Columns = dict[str, Array | Sequence[object]]

ROWS_SHOWN = 20
TURNS_SHOWN = 16  # a loop with more turns than this is shortened in explain()
UNREMARKABLE = {
    "metric": "euclidean", "seed": "0", "max_rounds": "300", "empty": "farthest",
    "incremental": "False", "init": "k-means++", "lance_williams": "False",
}  # fmt: skip
# What scikit-learn and PyOD call things, and what they are called here.
THEIR_NAMES = {
    "labels_": "labels", "cluster_centers_": "centres", "inertia_": "sse", "n_iter_": "rounds",
    "negative_outlier_factor_": "scores", "decision_scores_": "scores", "centers": "centres",
    "core_sample_indices_": "core", "children_": "linkage_matrix", "distances_": "heights",
    "predict_proba": "memberships", "medoid_indices_": "medoids", "get_params": "params",
    "set_params": "rerun", "neighborhood": "neighbourhood",
}  # fmt: skip
FITTING = ("fit", "predict", "fit_predict", "fit_transform", "transform")


@dataclass(frozen=True)
class Call:
    """How a run came about."""

    function: Callable[..., "Result"]  # the public one, such as kmeans
    given: Values  # what it was called with
    params: Values  # the same, checked, and with what was left to the data filled in
    algorithm: "Algorithm"
    arguments: Values  # what the algorithm was handed


class Algorithm:
    """A function that passes its working through `note`, and the kind of run that explains it."""

    title: str
    function: Callable[..., Values]
    explanation: type["Result"]

    @cached_property
    def source(self) -> Source:
        return Source(self.function)

    def explained(self, results: Values) -> type["Result"]:
        return self.explanation

    def perform(self, call: Call, note: Recorder) -> "Result":
        results = self.function(**call.arguments, note=note)
        return self.explained(results)(call, results, Trace(note.entries))


class Result(Frozen, Shown):
    """Anything with working and a picture: a run, a measure, a comparison.

    Its results and its parameters are its attributes.
    """

    data: Dataset
    illustrated: ClassVar[bool] = False  # a notebook shows its picture unasked

    def __init_subclass__(cls, explains: Algorithm | Sequence[Algorithm] = ()) -> None:
        for algorithm in [explains] if isinstance(explains, Algorithm) else explains:
            algorithm.explanation = cls

    def __init__(self, call: Call, results: Values, trace: Trace) -> None:
        self.call, self.results, self.trace = call, results, trace
        for name, value in (call.arguments | call.params | results).items():
            if not hasattr(type(self), name):
                vars(self)[name] = read_only(value) if isinstance(value, np.ndarray) else value

    def __reduce__(self) -> tuple[type[Self], tuple[Call, Values, Trace]]:
        return type(self), (self.call, self.results, self.trace)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "call":
            raise AttributeError(name)
        if name in FITTING:
            raise AttributeError(
                f"There is no {name}(): a run is finished as soon as it is made. Read its labels "
                "or scores, or call rerun(data=...) for other data."
            )
        ours = THEIR_NAMES.get(name, name.removesuffix("_"))
        if ours != name and (ours in vars(self) or hasattr(type(self), ours)):
            raise AttributeError(f"There is no {name}: here it is called {ours}.")
        raise AttributeError(f"{self.title} has no {name!r}. {suggestion(name, self.results)}")

    @property
    def title(self) -> str:
        return self.call.algorithm.title

    @property
    def params(self) -> Values:
        return dict(list(self.call.params.items())[1:])

    @property
    def source(self) -> str:
        """The text of the algorithm's function, without its docstring."""
        return str(self.call.algorithm.source)

    def replay(self, note: Recorder | None = None, **changes: object) -> Self:
        """The same algorithm again, with another note or with some of its arguments changed."""
        call = self.call
        params = {name: changes.get(name, value) for name, value in call.params.items()}
        again = Call(call.function, call.given, params, call.algorithm, call.arguments | changes)
        return call.algorithm.perform(again, note or Recorder())  # type: ignore[return-value]

    def noted(self, name: str, at: Hashable = None) -> Any:
        """The value that the algorithm last noted under this name, at this round or point."""
        return self.value_at(self.trace.positions(name, at)[-1])

    def noted_before(self, position: int, name: str) -> list[Any]:
        """Each value that was noted under this name before an entry of the trace."""
        return [self.value_at(at) for at in range(position) if self.trace[at].name == name]

    def value_at(self, position: int) -> Any:
        """The value of an entry of the trace. One that was too large to keep is got again."""
        value = self.trace[position].value
        if value is not NotKept:
            return value
        if position not in self._got_again:
            for stale in list(self._got_again)[:-2]:  # a step may come back for the last few
                del self._got_again[stale]
            self._got_again[position] = self.again(position)
        return self._got_again[position]

    @cached_property
    def _got_again(self) -> dict[int, object]:
        return {}

    def again(self, position: int) -> object:
        """Replay the algorithm as far as an entry of the trace, for its value."""
        try:
            self.call.algorithm.function(**self.call.arguments, note=_StopAt(position))
        except _Reached as reached:
            return reached.args[0]
        raise InputError(f"{self.title} did not go the same way twice. Give it a fixed seed.")

    def excerpts(self, name: str, excerpt: Callable[[Any], Value]) -> list[Value]:
        """A small part of each value noted under this name, taken during one replay."""
        note = _Excerpts(name, excerpt)
        self.call.algorithm.function(**self.call.arguments, note=note)
        return note.taken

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
    """One method on one data set: its answer, and how it got there."""

    # Each line of pseudocode, with some of the code that it stands for.
    outline: Sequence[tuple[str, str]] = ()

    @property
    def pseudocode(self) -> tuple[str, ...]:
        return tuple(words for words, _ in self.outline)

    def source_line(self, line: int) -> int:
        """The line of `source` that a line of the pseudocode stands for."""
        found = 1
        for _, code in self.outline[:line]:
            found = self.call.algorithm.source.find(code, after=found)
        return found

    def rerun(self, **changes: object) -> Self:
        """A new run with some parameters, or the data, changed. Searches made so far are reused."""
        return self.call.function(**self.call.params | changes)  # type: ignore[return-value]

    def explain(self, name: object = None, *, full: bool = False) -> Working:
        """The worked solution for one point, or for the whole run. full=True shortens no loop."""
        if name is not None:
            row = self.data.row(name)
            heading = Heading(f"{self.data.name(row)}: {self.heading()}")
            return Working(heading, *self.about(row).blocks())
        opening: list[Block] = [Heading(self.heading()), self.data.summary()]
        story = [block for loop in self.steps.loops for block in _told(loop, full)]
        return Working(*opening, Listing(self.pseudocode), *story, *self.brief_table())

    def table(self) -> "pd.DataFrame":
        """The result for every point, indexed by name."""
        import pandas as pd

        rows = self.order()
        return pd.DataFrame(self.columns(rows), pd.Index(self.data.named(rows), name="point"))

    # What an explanation supplies.

    def summary(self) -> str:
        """The result in a sentence."""
        raise NotImplementedError

    def columns(self, rows: Ints) -> Columns:
        """The columns of table(), for these rows only."""
        raise NotImplementedError

    def order(self) -> Ints:
        """The rows, in the order that table() lists them."""
        return np.arange(len(self.data))

    def sliders(self) -> Sequence[Control]:
        return ()

    # How a run displays.

    def heading(self) -> str:
        settings = [f"{name} = {text}" for name, text in _spelled(self.params)]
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


def _spelled(params: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    """The settings that are worth a place in a heading."""
    for name, value in params.items():
        if isinstance(value, int | float | str | Metric):
            text = show(value) if isinstance(value, float) else str(value)
            if UNREMARKABLE.get(name) != text:
                yield name, text


def _told(loop: Loop, full: bool) -> Iterator[Block]:
    count = len(loop.items)
    shortened = count > TURNS_SHOWN and not full
    for turn in (0, 1, count - 1) if shortened else range(count):
        if shortened and turn == count - 1:
            yield Remark(
                f"{count - 3:,} more turns of this loop go the same way. "
                "explain(name) works one point, and explain(full=True) all of them."
            )
        for line in loop.lines:
            step = line(int(loop.items[turn]))
            yield from (f"Line {step.line}. {step.sentence}", *step.working)


class _Reached(BaseException):
    """Ends a replay, and carries the value that it was for."""


class _StopAt(Note):
    def __init__(self, position: int) -> None:
        self.to_go = position

    def __call__(self, name: str, value: Value, at: Hashable = None) -> Value:
        if not self.to_go:
            raise _Reached(value)
        self.to_go -= 1
        return value


class _Excerpts(Note):
    def __init__(self, name: str, excerpt: Callable[[Any], Any]) -> None:
        self.name, self.excerpt = name, excerpt
        self.taken: list[Any] = []

    def __call__(self, name: str, value: Value, at: Hashable = None) -> Value:
        if name == self.name:
            self.taken.append(self.excerpt(value))
        return value
