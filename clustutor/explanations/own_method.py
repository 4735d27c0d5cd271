"""The steps of a learner's own method: one for each entry of its trace."""

from collections.abc import Sequence
from numbers import Integral, Real

import numpy as np

from ..algorithms.method import Method
from ..core.arrays import Array, Ints, numbered
from ..core.checks import InputError, counted, listed, quoted
from ..core.controls import Control, Slider, round_step
from ..core.dataset import Dataset
from ..core.formula import formula, vector
from ..core.marks import Centres, Mark, Points, clustered, focused
from ..core.note import Trace
from ..core.run import Call, Columns, Result, Run, Values
from ..core.steps import Loop, Step, once
from ..core.working import Block, Table, left_out
from .partition import members, sizes
from .scoring import Scoring, known

ROWS, COLUMNS = 12, 6


class OwnMethod(Run):
    """Its pseudocode is its source. Each value is shown and drawn by what its shape suggests."""

    def __init__(self, call: Call, results: Values, trace: Trace) -> None:
        data = next(iter(call.arguments.values()))
        super().__init__(call, _checked(results, data) | {"data": data}, trace)

    @property
    def pseudocode(self) -> tuple[str, ...]:
        return self.call.algorithm.source.lines

    def source_line(self, line: int) -> int:
        return line

    def sliders(self) -> Sequence[Control]:
        sliders = []
        for name, value in self.params.items():
            if isinstance(value, Integral) and not isinstance(value, bool):
                sliders.append(Slider(name, name, min(int(value), 1), max(10, 3 * int(value))))
            elif isinstance(value, float):
                step = round_step(abs(value), 10)
                low, high = (step, 3 * value) if value > 0 else (3 * value - step, 10 * step)
                sliders.append(Slider(name, name, low, step * round(high / step), step))
        return sliders

    def loops(self) -> Sequence[Loop]:
        return [Loop(range(len(self.trace)), [self._entry]), once(self.finished)]

    def finished(self) -> Step:
        raise NotImplementedError

    def _entry(self, position: int) -> Step:
        entry, value = self.trace[position], self.value_at(position)
        source = self.call.algorithm.source
        line = source.line_of(entry.line) or len(source.lines)
        sentence = (
            f"Note {entry.name}." if entry.at is None else f"Note {entry.name}, at {entry.at}."
        )
        marks = self._drawn(entry.name, _as_array(value))
        if entry.at in self.data:
            marks += focused(self.data.row(entry.at))
        return Step(line, sentence, self._written(entry.name, value), marks, {entry.name: value})

    def about(self, row: int) -> Step:
        """The last value of each quantity that has one for every point."""
        name, latest = self.data.name(row), {}
        for position, entry in enumerate(self.trace):
            latest[entry.name, entry.at == name] = position
        working: list[Block] = []
        for (quantity, is_its_own), position in latest.items():
            value = _as_array(self.value_at(position))
            if is_its_own or value.shape[:1] == (len(self.data),):
                working += self._written(f"{quantity}({name})", value if is_its_own else value[row])
        marks = [*self.finished().marks, *focused(row)]
        return Step(len(self.pseudocode), self.outcome(row), working, marks, {"point": name})

    def outcome(self, row: int) -> str:
        raise NotImplementedError

    def _written(self, name: str, value: object) -> list[Block]:
        array = _as_array(value)
        per_point = array.shape[:1] == (len(self.data),)
        if array.ndim in (1, 2) and array.size and (per_point or array.ndim == 2):
            return _tabled(name, array, self.data if per_point else None)
        if array.dtype.kind in "iuf" and array.ndim <= 1 and array.size:
            return [formula("# = #", name, vector(array.ravel()))]
        if array.ndim == 1:
            return [f"{name}: {listed(map(quoted, array)) or 'none'}"]
        shape = " by ".join(map(str, array.shape))
        return [f"{name}: {f'an array of {shape}' if array.ndim else _described(value)}"]

    def _drawn(self, name: str, array: Array) -> list[Mark]:
        count, kind = len(self.data), array.dtype.kind
        everything: list[Mark] = [Points(range(count))]
        if array.shape == (count,) and kind == "b":
            return [*everything, Points(np.flatnonzero(array), "ring", name)]
        if array.shape == (count,) and kind in "iu" and self._are_labels(array):
            return clustered(array)
        if array.shape == (count,) and kind in "iuf":
            return [known(np.where(np.isfinite(array), array, np.nan), name)]
        places = np.atleast_2d(array)
        located = places.shape[1:] == self.data.points.shape[1:] and not self.data.text
        if kind == "f" and array.ndim and located and places.size and np.isfinite(places).all():
            shape = "centre" if len(places) <= 20 else "start"
            shades = None if len(places) <= 20 else np.full(len(places), -1)
            return [*everything, Centres(places, shape, name, shades)]  # type: ignore[arg-type]
        return everything

    def _are_labels(self, array: Ints) -> bool:
        return "labels" in self.results and -1 <= array.min() <= array.max() < len(self.data)


class OwnClustering(OwnMethod):
    labels: Ints

    def summary(self) -> str:
        return sizes(self.labels)

    def columns(self, rows: Ints) -> Columns:
        return {"cluster": self.labels[rows]}

    def outcome(self, row: int) -> str:
        ending = "is noise" if self.labels[row] < 0 else f"ends in cluster {self.labels[row]}"
        return f"{self.data.name(row)} {ending}."

    def finished(self) -> Step:
        marks = clustered(self.labels)
        marks += self._drawn("centre", _as_array(self.results.get("centres")))[1:]
        working = members(self.data, self.labels)
        return Step(len(self.pseudocode), self.summary(), working, marks, {"labels": self.labels})


class OwnScoring(OwnMethod, Scoring):
    def outcome(self, row: int) -> str:
        return self.standing(row)

    def finished(self) -> Step:
        return self.ranked()

    def columns(self, rows: Ints) -> Columns:
        clusters: Columns = {"cluster": self.labels[rows]} if "labels" in self.results else {}
        return super().columns(rows) | clusters


def _kind_of_run(results: Values) -> type[Result]:
    if not isinstance(results, dict) or not {"labels", "scores"} & results.keys():
        raise InputError(
            'A method must return a dict with "labels" or "scores", such as {"scores": scores}, '
            f"but this returned {_described(results)}."
        )
    return OwnScoring if "scores" in results else OwnClustering


Method.plain_explanation = _kind_of_run


def _checked(results: Values, data: Dataset) -> Values:
    """The results, with their own copy of each array."""
    checked = {k: v.copy() if isinstance(v, np.ndarray) else v for k, v in results.items()}
    for name in {"labels", "scores"} & results.keys():
        values = _as_array(results[name])
        if values.shape != (len(data),) or values.dtype.kind not in "biuf":
            raise InputError(
                f'"{name}" needs a number for each of the {counted(len(data), "point")}, but it '
                f"is {_described(results[name])}."
            )
        if not np.isfinite(values).all():
            row = int(np.isfinite(values).argmin())
            raise InputError(
                f'"{name}" holds {values[row]} for {data.name(row)}. It must be finite.'
            )
        checked[name] = values.astype(float) if name == "scores" else _as_labels(values)
    return checked


def _as_labels(values: Array) -> Ints:
    if (values % 1).any() or values.min() < -1:
        raise InputError('"labels" must be whole numbers from 0, with -1 for noise.')
    labels = values.astype(int)
    inside = labels >= 0
    if len(np.unique(labels[inside])) <= labels.max():  # a number is skipped
        labels[inside] = numbered(labels[inside])[0]
    return labels


def _as_array(value: object) -> Array:
    """The value as an array of numbers or text; anything else as an array of no dimensions."""
    if isinstance(value, np.ndarray | np.generic | list | tuple | Real) or hasattr(value, "iloc"):
        try:
            return np.array(value)
        except ValueError:  # its rows differ in length
            pass
    return np.empty((), dtype=object)


def _described(value: object) -> str:
    if isinstance(value, np.ndarray) and value.ndim:
        return f"an array of shape {value.shape}"
    plain = isinstance(value, str | bool | np.generic | Real | dict | set | list | tuple | None)
    return quoted(value) if plain else f"a {type(value).__name__}"


def _tabled(name: str, array: Array, data: Dataset | None) -> list[Block]:
    rows = array[:ROWS].reshape(min(len(array), ROWS), -1)[:, :COLUMNS]
    names = data.named(range(len(rows))) if data else range(len(rows))
    header = ["point", name] if array.ndim == 1 else [name, *range(rows.shape[1])]
    table = Table(header, [[each, *row] for each, row in zip(names, rows, strict=True)])
    return [table, *left_out(len(rows), len(array), "the step's state has them all")]
