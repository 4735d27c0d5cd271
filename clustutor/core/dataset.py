"""A data set: named points with coordinates, or with only the distances between them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from . import ties
from .arrays import ALL, Array, Flags, Floats, Frozen, Ints, Rows, read_only
from .centres import Averages
from .checks import InputError, Remedy, counted, listed, one_of, quoted, suggestion, within_limit
from .distances import Distances
from .formula import show
from .metrics import (
    EUCLIDEAN,
    Hamming,
    Jaccard,
    Metric,
    MetricLike,
    OwnFunction,
    UnmeasurableError,
    metric_of,
)
from .searches import CoordinateSearch, MatrixSearch, Search
from .working import Block, Shown, Table, left_out, remark_if

if TYPE_CHECKING:
    import pandas as pd

MAX_POINTS = 1_000_000
MAX_IN_TABLE = 5_000  # points whose distances are all kept
MAX_BY_FUNCTION = 1_500  # points, where Python measures every pair
MISSING = "?"  # in a text column
LARGEST = 1e100  # the squares of larger numbers, or of their inverses, overflow when summed


class Dataset(Frozen, Shown):
    """Made by load() or from_distances(). It owns its numbers, and they never change."""

    def __init__(
        self,
        points: Array,
        columns: Sequence[str],
        names: Sequence[str] | None = None,
        *,
        matrix: Floats | None = None,
        top_similarity: float | None = None,
        text: Mapping[str, Array] | None = None,
        unused: Mapping[str, Array] | None = None,
        classes: str | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        within_limit("A data set", len(points), MAX_POINTS)
        self.points = np.array(points, dtype=float, order="C")
        self.columns = tuple(columns)
        self.matrix = matrix  # distances, where there are no coordinates
        self.top_similarity = top_similarity  # if similarities were given: this less a distance
        self.text = dict(text or {})  # chosen columns that hold categories
        self.unused = dict(unused or {})  # columns that were not chosen, such as a class
        self.classes = classes  # the title of the unused column that holds the true classes
        self.notes = tuple(notes)
        self._given_names = None if names is None else tuple(names)
        self._distances: dict[Metric, Distances] = {}
        self._embedded: dict[Metric, Floats] = {}
        self._check()

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_distances": {}, "_embedded": {}}

    def __len__(self) -> int:
        return len(self.points)

    def __contains__(self, name: object) -> bool:
        return str(name) in self._rows

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self._given_names or tuple(f"X{i}" for i in range(1, len(self) + 1))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def named(self, rows: Iterable[int]) -> tuple[str, ...]:
        given = self._given_names
        return tuple(given[row] if given else f"X{row + 1}" for row in rows)

    def name(self, row: int) -> str:
        return self.named([row])[0]

    def row(self, name: object) -> int:
        if str(name) not in self._rows:
            raise InputError(f"No point is named {quoted(name)}. {suggestion(name, self.names)}")
        return self._rows[str(name)]

    def brief(self, rows: Ints) -> str:
        """A short name for a group of points."""
        names = self.named(rows[:3])
        return ",".join(names) if len(rows) <= 3 else f"{names[0]} +{len(rows) - 1:,}"

    def located(self, row: int) -> str:
        """A point's name, with its coordinates if they are few."""
        short = 0 < len(self.columns) <= 4
        place = f" = ({', '.join(map(show, self.points[row]))})" if short else ""
        return self.name(row) + place

    def column(self, name: str) -> Array:
        """Any column of the source, chosen or not, with one value for each point."""
        every = dict(zip(self.columns, self.points.T, strict=True)) | self.text | self.unused
        if name not in every:
            raise InputError(f"There is no column {quoted(name)}. {suggestion(name, every)}")
        return every[name].copy()

    def distances(self, metric: MetricLike = EUCLIDEAN) -> Distances:
        """The distances between the points. Runs on one data set share them, searches and all."""
        metric = metric_of(metric)
        if metric not in self._distances:
            self._distances[metric] = Distances(self._search(metric))
        return self._distances[metric]

    def distances_to(
        self, centres: Floats, metric: MetricLike = EUCLIDEAN, rows: Rows = ALL
    ) -> Floats:
        """A table with a row for each point, or for some, and a column for each centre."""
        metric = metric_of(metric)
        try:
            centres = metric.embed(centres)
        except UnmeasurableError as error:
            raise InputError(error.message.format(f"centre {error.row}")) from None
        return metric.table(self.embedded(metric)[rows], centres)

    def tie_rule(self, metric: MetricLike = EUCLIDEAN, rows: Rows = ALL) -> ties.TieRule:
        """What ties with each point's distance to a centre, for note.least()."""
        metric = metric_of(metric)
        if not metric.searchable:
            return ties.ARITHMETIC_ONLY
        # A centre is a rounded mean, so it is blurred even where the points are whole numbers.
        size = self.averages.offset if metric.drawable else 1.0
        blur = 2 * self.distances(metric).search.blur[rows] + 4 * np.spacing(np.abs(size)).sum()
        return lambda least: metric.distance(metric.length(least) * (1 + ties.ARITHMETIC) + blur)

    @cached_property
    def averages(self) -> Averages:
        """The means and medians of the coordinates, by cluster."""
        return Averages(self.points)

    def embedded(self, metric: Metric) -> Floats:
        """The points, as the metric measures them."""
        if metric not in self._embedded:
            try:
                self._embedded[metric] = read_only(metric.embed(self.coordinates(metric)))
            except UnmeasurableError as error:
                raise InputError(error.message.format(self.name(error.row))) from None
        return self._embedded[metric]

    def coordinates(self, metric: Metric) -> Floats:
        """The points as numbers. Only metrics that count matches can take categories."""
        codes = [codes for _, codes in self.categories.values()]
        if codes and isinstance(metric, Hamming):
            return np.column_stack([self.points, *codes])
        if codes and isinstance(metric, Jaccard):
            return np.hstack([self.points, self.items])
        return self.numbers()

    @property
    def items(self) -> Flags:
        """A column for each value of each text column. A missing value is no item."""
        width = sum(len(values) for values, _ in self.categories.values())
        within_limit("A table of items", width * len(self), 50_000_000, "points times values")
        held = [
            codes[:, None] == np.flatnonzero(values != MISSING)
            for values, codes in self.categories.values()
        ]
        return np.hstack(held)

    def as_given(self, distances: ties.Values) -> ties.Values:
        """Distances as the data gave them: similarities, if that is what it holds."""
        return distances if self.top_similarity is None else self.top_similarity - distances

    def _search(self, metric: Metric) -> Search:
        if self.matrix is not None:
            if metric != EUCLIDEAN:
                raise InputError("These distances are given already, so leave metric= out.")
            return MatrixSearch(
                self.matrix, 4 * float(np.spacing(self.top_similarity or 0)), self.name
            )
        points = self.embedded(metric)
        if metric.searchable:
            # What is embedded on a sphere carries the rounding of the numbers it was made from.
            made_from = points if metric.drawable else np.full(points.shape, 0.5) + np.abs(points)
            return CoordinateSearch(points, metric, ties.blur(made_from))
        limit = MAX_BY_FUNCTION if isinstance(metric, OwnFunction) else MAX_IN_TABLE
        within_limit(f"The metric {metric}", len(self), limit)
        matrix = metric.between(points, points)
        if (
            not np.allclose(matrix, matrix.T, 1e-9, 0)
            or matrix.diagonal().max() > 1e-7 * matrix.max()
        ):
            raise InputError(
                f"The metric {metric} must give 0 from a point to itself, and the same both ways."
            )
        np.fill_diagonal(matrix, 0)
        blur = ties.blur(points).sum(axis=1).max() if isinstance(metric, OwnFunction) else 0
        return MatrixSearch(np.minimum(matrix, matrix.T), blur, self.name)

    def sorted_rows(self) -> Ints:
        """The rows in the order of their coordinates, which no shuffle of the data changes."""
        return np.lexsort(self.points.T[::-1])

    def scaled(self, how: str = "standard") -> "Dataset":
        """A copy with each column in deviations from its mean, or in the "range" 0 to 1."""
        points = self.points if self.text else self.numbers()
        if one_of("scaling", how, ("standard", "range")) == "standard":
            zero, unit, note = points.mean(axis=0), points.std(axis=0), "mean 0 and deviation 1"
        else:
            zero, unit, note = points.min(axis=0), np.ptp(points, axis=0), "the range 0 to 1"
        varies = np.ptp(points, axis=0) > ties.blur(points).max(axis=0)
        return Dataset(
            (points - zero) / np.where(varies, unit, np.inf),
            self.columns,
            self._given_names,
            text=self.text,
            unused=self.unused,
            classes=self.classes,
            notes=[*self.notes, f"Columns are scaled to {note}."],
        )

    def numbers(self) -> Floats:
        """The coordinates, for a method that cannot do without them."""
        self.require_numbers()
        return self.points

    def require_numbers(self) -> None:
        if self.matrix is not None:
            raise InputError("This needs coordinates, and the data has only distances.")
        for column, values in self.text.items():
            row = next((at for at, each in enumerate(values) if not str(each).isdigit()), 0)
            raise InputError(
                f"This needs numbers, but column {column!r} holds text, such as "
                f"{quoted(values[row])} for {self.name(row)}. The methods that take text are "
                "kmodes, kprototypes and rock.",
                Remedy("leave it out", "columns", list(self.columns) or None),
            )

    @cached_property
    def categories(self) -> dict[str, tuple[Array, Array]]:
        """For each text column: its distinct values, and which of them each point has."""
        return {c: np.unique(v.astype(str), return_inverse=True) for c, v in self.text.items()}

    def drawable(self, numbers: Array, codes: Sequence[Array]) -> Array:
        """Coordinates to draw by: the numbers, then a 0 or 1 for each value of each text column."""
        values = (range(min(len(values), 30)) for values, _ in self.categories.values())
        flags = [each[:, None] == np.array(v) for each, v in zip(codes, values, strict=True)]
        return np.hstack([numbers, *flags]) if flags else numbers

    @property
    def drawn(self) -> Array:
        return self.drawable(self.points, [codes for _, codes in self.categories.values()])

    def moved(self, name: str, to: ArrayLike) -> "Dataset":
        """A copy with one point somewhere else."""
        points = self.numbers().copy()
        points[self.row(name)] = self._position(to)
        return Dataset(points, self.columns, self._given_names, notes=self._edited())

    def added(self, at: ArrayLike, name: str | None = None) -> "Dataset":
        """A copy with one more point."""
        free = (f"X{i}" for i in range(len(self) + 1, 2 * len(self) + 2))
        name = next(n for n in free if n not in self._rows) if name is None else str(name)
        points = np.vstack([self.numbers(), self._position(at)])
        return Dataset(points, self.columns, (*self.names, name), notes=self._edited())

    def without(self, *names: str) -> "Dataset":
        """A copy with some points left out."""
        return self.only(np.delete(np.arange(len(self)), [self.row(name) for name in names]))

    def only(self, rows: Rows | Flags) -> "Dataset":
        """A copy with only some points, chosen by their positions or by a Boolean for each."""
        rows = np.atleast_1d(np.arange(len(self))[rows])
        return Dataset(
            self.points[rows],
            self.columns,
            self.named(rows),
            matrix=None if self.matrix is None else self.matrix[np.ix_(rows, rows)],
            top_similarity=self.top_similarity,
            text={column: values[rows] for column, values in self.text.items()},
            unused={column: values[rows] for column, values in self.unused.items()},
            classes=self.classes,
            notes=self.notes,
        )

    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self._shown(len(self)), pd.Index(self.names, name="point"))

    def summary(self) -> str:
        """Which columns count, and whatever else a reader must know about the data."""
        used = [*self.columns, *self.text]
        what = f"in {'columns' if len(used) > 1 else 'column'} {listed(used, most=12)}"
        if self.matrix is not None:
            kind = "distances" if self.top_similarity is None else "similarities"
            what = f"known only by their {kind}"
        sentences = [f"Data: {counted(len(self), 'point')}, {what}."]
        if self.columns and self.text:
            sentences.append(f"Categories: {listed(self.text)}.")
        if self.classes:
            sentences.append(f"Classes: {self.classes}.")
        if spare := [title for title in self.unused if title != self.classes]:
            sentences.append(f"Not used: {listed(spare)}.")
        return " ".join([*sentences, *self.notes])

    def blocks(self) -> Sequence[Block]:
        count = len(self) if len(self) <= 24 else 8
        every = self._shown(count)
        columns = dict(list(every.items())[:12])
        rows = list(zip(self.named(range(count)), *columns.values(), strict=True))
        narrowed = remark_if(len(every) > 12, "The first 12 columns are shown.")
        shortened = left_out(count, len(self), "table() has them all")
        return [self.summary(), Table(["point", *columns], rows), *shortened, *narrowed]

    def _shown(self, count: int) -> dict[str, Array]:
        if self.matrix is not None:
            return dict(zip(self.names, self.as_given(self.matrix[:count]).T, strict=True))
        numbers = dict(zip(self.columns, self.points[:count].T, strict=True))
        return numbers | {column: values[:count] for column, values in self.text.items()}

    def _edited(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.notes, "The points have since been edited."]))

    def _position(self, given: ArrayLike) -> Array:
        position = np.atleast_1d(given)
        if position.dtype.kind not in "iuf" or position.shape != (len(self.columns),):
            need = counted(len(self.columns), "number")
            raise InputError(f"A point needs {need} ({listed(self.columns)}), not {quoted(given)}.")
        return position

    def _check(self) -> None:
        if not len(self):
            raise InputError("The data has no rows. Give at least one point.")
        if self._given_names and len(self._rows) < len(self):
            name = Counter(self.names).most_common(1)[0][0]
            rows = listed(row + 1 for row, other in enumerate(self.names) if other == name)
            raise InputError(f"The name {name!r} is repeated, at points {rows}. Rename one.")
        size = np.abs(self.points)
        largest = size.max(initial=0)
        if not largest <= LARGEST:
            row, column = np.argwhere(~(size <= LARGEST))[0]
            raise InputError(
                f"Row {row + 1} ({self.name(row)}), column {self.columns[column]!r} holds "
                f"{self.points[row, column]}. Give a finite number of at most {LARGEST:g}."
            )
        if 0 < largest < 1 / LARGEST:
            raise InputError(f"Every number is below {1 / LARGEST:g}. Use a smaller unit.")
