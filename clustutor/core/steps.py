"""Steps, which are built from a run's trace only when they are asked for."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import overload

from .arrays import Ints
from .marks import Mark
from .working import Block, Shown


@dataclass(frozen=True, repr=False, eq=False)
class Step(Shown):
    line: int  # of the run's pseudocode, from 1
    sentence: str
    working: Sequence[Block] = ()  # formulas with their numbers, and tables
    marks: Sequence[Mark] = ()
    state: Mapping[str, object] = field(default_factory=dict)

    def blocks(self) -> Sequence[Block]:
        return [self.sentence, *self.working]


@dataclass(frozen=True)
class Loop:
    """Some lines of pseudocode, gone through once for each point, round or merge."""

    items: Sequence[int] | Ints
    lines: Sequence[Callable[[int], Step]]

    def __len__(self) -> int:
        return len(self.items) * len(self.lines)

    def step(self, index: int) -> Step:
        turn, line = divmod(index, len(self.lines))
        return self.lines[line](int(self.items[turn]))


def once(line: Callable[[], Step]) -> Loop:
    return Loop([0], [lambda _: line()])


class Steps(Sequence[Step]):
    def __init__(self, loops: Sequence[Loop]) -> None:
        self.loops = loops

    def __len__(self) -> int:
        return sum(map(len, self.loops))

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        count = len(self)
        if isinstance(index, slice):
            return [self[i] for i in range(count)[index]]
        if not -count <= operator.index(index) < count:
            raise IndexError(f"There is no step {index}: the steps run from 0 to {count - 1}.")
        index %= count
        for loop in self.loops:
            if index < len(loop):
                break
            index -= len(loop)
        return loop.step(index)

    def __repr__(self) -> str:
        return f"{len(self):,} steps, from steps[0] to steps[{len(self) - 1}]."
