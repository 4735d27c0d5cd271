"""k-modes and k-prototypes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import RandomState

from ...algorithms.clustering.kmodes import kmodes
from ...algorithms.clustering.kprototypes import kprototypes
from ...core.arrays import Flags, Floats
from ...core.dataset import Dataset
from ..answers.clusters import matching_order
from ..answers.forms import Form
from ..answers.statements import Reading
from ..answers.tokens import UnreadableError
from ..parts import Earlier, Part, Slot
from ..topic import SETS, At, Drill, Problem, Topic
from .rounds import (
    STOPPED_EARLY,
    assignment_part,
    cost_part,
    distances_part,
    is_untied,
    last_clusters,
    start_given,
    upto,
)

HINT = (
    "A distance is the number of columns that differ. A centre has each column's commonest value."
)


@dataclass(frozen=True)
class Modes(Form):
    """A category in each column, for each cluster. Its value has them as codes."""

    data: Dataset
    k: int

    @property
    def example(self) -> str:  # type: ignore[override]
        sample = self.show(np.zeros((1, len(self.data.text))))
        return f"{self.k} modes, such as {sample} ..."

    def read(self, reading: Reading) -> Floats:
        columns = [values.tolist() for values, _ in self.data.categories.values()]
        cells = list(_cells(reading.raw, columns))
        if len(cells) != self.k * len(columns):
            raise UnreadableError("")
        codes = []
        for cell, values in zip(cells, columns * self.k, strict=True):
            spelled = values if cell in values else [value.lower() for value in values]
            if cell not in values and cell.lower() not in spelled:
                raise UnreadableError(f"No point has the value {cell!r} in that column.")
            codes.append(spelled.index(cell if cell in values else cell.lower()))
        return np.reshape(codes, (self.k, -1)).astype(float)

    def carried(self, given: Floats, value: Floats) -> Floats:
        return given[matching_order((value[:, None] != given).sum(axis=2))]

    def fits(self, given: Floats, value: Floats) -> bool:
        return np.array_equal(self.carried(given, value), value)

    def astray(self, given: Floats, value: Floats) -> str:
        cluster, column = np.argwhere(self.carried(given, value) != value)[0]
        return f"{list(self.data.text)[column]} of c{cluster}"

    def answer(self, value: Floats) -> list[tuple[str, ...]]:
        columns = [values for values, _ in self.data.categories.values()]
        return [
            tuple(str(v[int(code)]) for v, code in zip(columns, row, strict=True)) for row in value
        ]

    def show(self, value: Floats) -> str:
        return " ".join(f"({', '.join(mode)})" for mode in self.answer(value))

    def grid(self) -> tuple[list[str], list[str]]:
        return [f"c{cluster}" for cluster in range(self.k)], list(self.data.text)


def _cells(answer: object, columns: list[list[str]]) -> Iterator[str]:
    """The categories in an answer. They are the data's own words, so are read as they stand."""
    if isinstance(answer, Mapping):
        answer = list(answer.values())
    if not isinstance(answer, str):
        if np.iterable(answer):
            yield from (cell for each in answer for cell in _cells(each, columns))
        elif answer is not None:
            yield f"{answer:.15g}" if isinstance(answer, float) else str(answer)
    elif any(answer.strip().lower() == value.lower() for values in columns for value in values):
        yield answer.strip()
    else:
        unlabelled = re.sub(r"\w+ ?\d*\s*[:=]", ",", answer)
        known = {value.lower() for values in columns for value in values}
        for piece in filter(None, map(str.strip, re.split(r"[,;|()\[\]{}\n]", unlabelled))):
            yield from [piece] if piece.lower() in known else piece.split()


def _their_modes(modes: Floats, given: Floats, just_tied: list[Flags], earlier: Earlier) -> Floats:
    """The modes, with the learner's wherever that ties for the commonest."""
    tied, theirs = just_tied[-modes.shape[1] :], given.astype(int)
    allowed = np.stack([column[:, theirs[:, at]] for at, column in enumerate(tied)], axis=2)
    order = matching_order((~allowed).sum(axis=2))
    return np.where(allowed[np.arange(len(modes)), order], given[order], modes)


def modes_part(run: Any, turn: int) -> Part:
    slot, working = Slot("centres", turn, adopt=_their_modes), lambda: run.updated(turn).working
    return Part(
        f"centres {turn}", f"the modes after round {turn}", Modes(run.data, run.k), slot, working
    )


def asks(run: Any, at: At) -> Iterator[Part]:
    yield from (cost_part(run, "cost"), last_clusters(run, at))
    if not run.data.columns:
        words = ("centres", "centre", "modes", "mode")
        yield Part(
            "centres",
            "the modes",
            Modes(run.data, run.k),
            lambda each: each.centres_after(each.rounds),
            words=words,
        )


def parts(run: Any, at: At) -> Iterator[Part]:
    for turn in range(1, run.rounds + 1):
        yield from distances_part(run, turn)
        yield assignment_part(run, turn)
        if not run.data.columns:
            yield modes_part(run, turn)
    yield cost_part(run, "cost")


def draw(random: RandomState) -> Problem:
    menu = {
        "drink": ["tea", "milk"],
        "food": ["egg", "bun", "rice"],
        "time": ["early", "late"],
        "seat": ["in", "out"],
    }
    text = {column: random.choice(values, 6) for column, values in menu.items()}
    run = kmodes(Dataset(np.empty((6, 0)), (), text=text), 2, ["X1", "X2"])
    task = "Run k-modes with k = 2, from X1 and X2, until it settles. Give the two clusters."
    turns, modes = range(1, run.rounds + 1), run.centres_after(run.rounds)
    threes = all((np.bincount(run.labels_in(turn)) == 3).all() for turn in turns)
    clear = all((run.points[run.labels == c] == modes[c]).sum(axis=0).min() > 1 for c in (0, 1))
    fair = run.rounds > 1 and threes and clear and is_untied(run)
    return Problem(run, task, "clusters", (), fair, form=SETS, last_step=f"assignment {run.rounds}")


TOPICS = [
    Topic(
        [kmodes, kprototypes],
        asks,
        parts,
        [STOPPED_EARLY],
        drills={"kmodes": Drill(draw, HINT)},
        counts="round",
        upto=upto,
        setting=start_given,
        effort=6_000,
    )
]
