"""A part: one quantity that a learner can be asked for, and where a run has it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..core.run import Result
from ..core.working import Block
from .answers.forms import Form

Earlier = Callable[[str], list[Any]]  # from a name to the values that were noted under it so far


class DeadEndError(Exception):
    """A way through the ties that cannot lead to the learner's answer."""


class Guide:
    """Steers one replay through its ties, toward an answer. This one does not steer."""

    def narrowed(self, tied: Iterable[Any]) -> Iterable[Any]:
        """Those of some tied options that are worth trying."""
        return tied

    def preferred(self) -> int | None:
        """The place that the answer needs next, where one is chosen among several."""
        return None

    def is_decided(self) -> bool:
        """Whether no later tie can bear on the answer."""
        return False

    def saw(self, name: str, at: Hashable, value: Any) -> Hashable:
        """Raises DeadEndError if a value rules the answer out.

        It may return the state that the run is now in, so that no state is explored twice.
        """
        return None


def _itself(value: Any, earlier: Earlier) -> Any:
    return value


def _instead(value: Any, theirs: Any, earlier: Earlier) -> Any:
    return theirs


@dataclass(frozen=True)
class Slot:
    """The entry of a trace that holds a part, and how to get it out and put a learner's in."""

    name: str
    at: Hashable = None
    get: Callable[[Any, Earlier], Any] = _itself
    put: Callable[[Any, Any, Earlier], Any] = _instead
    # From the value, what was given, and the ties just met: the value with their side of each.
    adopt: Callable[[Any, Any, list[Any], Earlier], Any] | None = None

    def value_in(self, run: Result) -> Any:
        """A run that ended before this round has the quantity as it last stood."""
        found = run.trace.positions(self.name, self.at)
        position = found[0] if found else run.trace.last(self.name)
        return self.get(run.value_at(position), lambda name: run.noted_before(position, name))


@dataclass(frozen=True, eq=False)
class Part:
    key: str  # the quantity, then where
    what: str  # its name in a sentence
    form: Form
    source: Slot | Callable[[Any], Any]  # or a function of the finished run
    working: Callable[[], Sequence[Block]] = list
    words: Sequence[str] = ()  # that may label it in an answer
    alone: bool = True  # false if its label marks a piece of a larger answer, as "noise:" does
    row: int | None = None  # the point that it is about
    guide: Callable[[Any], Guide] = field(default=lambda given: Guide())
    possible: Callable[[Any], bool] = field(default=lambda given: True)  # by any side of the ties

    def value_in(self, run: Result) -> Any:
        return self.source.value_in(run) if isinstance(self.source, Slot) else self.source(run)

    def stated(self, run: Result) -> str:
        shown = self.form.show(self.value_in(run))
        if self.what.startswith("the "):
            return f"T{self.what[1:]}: {shown}."
        return f"{self.what} = {shown}."


def of_point(name: str, row: int, at: Hashable = None) -> Slot:
    """One point's number, in an entry that has one for each point."""

    def put(values: Any, theirs: Any, earlier: Earlier) -> Any:
        changed = values.astype(float)
        changed[row] = theirs
        return changed

    return Slot(name, at, lambda values, _: values[row], put)
