"""What can be asked of any run: its scores, its clusters, or its value."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.checks import InputError
from ...core.dataset import Dataset
from ...core.distances import Distances
from ...core.run import Result
from ...core.working import Block, Table
from ..answers import numeric
from ..answers.clusters import CLUSTER_WORDS, Clusters
from ..answers.forms import Form, Names, points_in, rows_in, some_names
from ..answers.numeric import ByPoint, Given, Number, Triangle, numbers_in
from ..answers.statements import Reading
from ..answers.tokens import UnreadableError
from ..answers.typed import Typed
from ..mistakes import Mistake
from ..parts import Earlier, Part, Slot
from ..rounding import table_of
from ..topic import At, Topic

SCORE_WORDS = ("score", "scores", "of#", "rdsty", "lof", "ldof", "drop")
TABLED = 30  # points. With more, nobody writes out the distances.


def plain_topic(run: Result) -> Topic:
    if "value" in run.results and not hasattr(run, "table"):
        return MEASURE
    if "scores" in run.results:
        return SCORES
    return PARTITION if isinstance(run.results.get("labels"), np.ndarray) else NOTHING


# Distances.


def distance_table(run: Any, symbol: str = "d") -> Iterator[Part]:
    """The table of all the distances, unless it is given."""
    if run.data.matrix is None and 1 < len(run.data) <= TABLED:
        slot = Slot(
            "distances", None, lambda d, _: d.matrix(), lambda _, theirs, __: table_of(theirs)
        )
        yield Part("distances", "the table of distances", Triangle(run.data.names, symbol), slot)


def distances_from(run: Any, rows: Sequence[int] | None) -> Iterator[Part]:
    """The distances from each of some points, or with None the whole table."""
    if rows is None:
        yield from distance_table(run)
    elif run.data.matrix is None and len(run.data) <= TABLED:
        yield from (_row_of_distances(run.data, row) for row in rows)


def _row_of_distances(data: Dataset, row: int) -> Part:
    name, others = data.name(row), [other for other in range(len(data)) if other != row]

    def put(distances: Distances, theirs: Floats, earlier: Earlier) -> Distances:
        matrix = distances.matrix()
        matrix[row, others] = matrix[others, row] = theirs
        return table_of(matrix)

    slot = Slot("distances", None, lambda distances, _: distances.around(row)[others], put)
    form = ByPoint(data, others, f"d({name}, {{}})")
    return Part(f"distances {name}", f"the distances from {name}", form, slot)


# Scores.


@dataclass(frozen=True)
class Ranking(Form):
    """The first few points by score. Its value is each point's rank."""

    data: Dataset

    @property
    def example(self) -> str:  # type: ignore[override]
        return f"a ranking, such as {some_names(self.data)}"

    def read(self, reading: Reading) -> tuple[list[int], bool]:
        numbers = [leaf.value for leaf in reading.leaves if isinstance(leaf, Typed)]
        if sorted(numbers) == list(range(len(self.data))) and len(numbers) > 2:  # from np.argsort
            return [int(number) for number in numbers], False
        if any(isinstance(leaf, Typed) and leaf.text not in self.data for leaf in reading.leaves):
            raise UnreadableError("")
        (rows,) = rows_in(self.data, [points_in(self.data, reading.items)])
        if not rows:
            raise UnreadableError("")
        return rows, getattr(reading.items[0], "unordered", False)

    def fits(self, given: tuple[list[int], bool], value: Ints) -> bool:
        rows, unordered = given
        theirs = np.sort(value[rows]) if unordered else value[rows]
        return np.array_equal(theirs, np.sort(value)[: len(rows)])

    def astray(self, given: tuple[list[int], bool], value: Ints) -> str:
        return self.data.name(self.suspect(given, value))

    def suspect(self, given: tuple[list[int], bool], value: Ints) -> int:
        rows = sorted(given[0], key=value.item) if given[1] else given[0]
        return rows[int(np.argmax(value[rows] != np.sort(value)[: len(rows)]))]

    def show(self, value: Ints) -> str:
        names = self.data.named(np.argsort(value, kind="stable")[:13])
        return ", ".join(names if len(names) <= 12 else [*names[:8], "..."])


@dataclass(frozen=True)
class Outliers(Names):
    """Each point's rank, and how many are outliers. A tie at the cut may go either way."""

    def _ours(self, value: Any) -> Ints:
        ranks, count = value
        return np.sort(np.argsort(ranks, kind="stable")[:count])

    def fits(self, given: Ints, value: Any) -> bool:
        return np.array_equal(np.sort(value[0][given]), np.sort(value[0][self._ours(value)]))

    def show(self, value: Any) -> str:
        return super().show(self._ours(value))

    def answer(self, value: Any) -> object:
        return self.data.named(np.argsort(value[0], kind="stable")[: value[1]])

    def suspect(self, given: Ints, value: Any) -> int | None:
        return super().suspect(given, self._ours(value))


class Ranks(ByPoint):
    def read(self, reading: Reading) -> Given:
        """Unless it is said that they are ranks, the numbers must look like them."""
        given = super().read(reading)
        ranks = np.sort([typed.value if typed else np.nan for typed in given[0]])
        if not (
            reading.named or ((ranks == ranks.searchsorted(ranks) + 1).all() and ranks[-1] > 1)
        ):
            raise UnreadableError("")
        return given


def outliers_part(run: Any) -> Part:
    def ranked(each: Any) -> tuple[Ints, int]:
        return getattr(each, "run", each).ranks, len(each.outliers)

    return Part(
        "outliers", "the outliers", Outliers(run.data), ranked, words=("outliers", "outlier")
    )


def numbers_by_point(
    run: Any, at: At, field: str, key: str, symbol: str, words: Sequence[str]
) -> Part:
    """A quantity that each point has: for the point that is asked about, or for all."""
    if at is None:
        form = ByPoint(run.data, range(len(run.data)), f"{symbol}({{}})")
        return Part(key, f"the {symbol} values", form, attrgetter(field), words=words)
    row = run.data.row(at)
    if np.isnan(getattr(run, field)[row]):
        raise InputError(f"{run.about(row).sentence} There is no number to check.")
    return Part(
        f"{key} {at}",
        f"{symbol}({at})",
        Number(),
        lambda each: getattr(each, field)[row],
        lambda: run.about(row).working,
        words,
        row=row,
    )


def score_asks(run: Any, at: At) -> Iterator[Part]:
    scores = numbers_by_point(
        run, at, "scores", "score", run.symbol, (*SCORE_WORDS, run.symbol.lower())
    )
    if at is not None:
        yield from (scores, numbers_by_point(run, at, "ranks", "rank", "rank", ["rank"]))
        return
    if hasattr(run, "outliers"):
        yield outliers_part(run)
    form = Ranking(run.data)
    ranking = Part("ranking", "the ranking", form, lambda each: each.ranks, words=["ranking"])
    ranks = Part(
        "rank", "the ranks", Ranks(run.data, range(len(run.data))), ranking.source, words=["rank"]
    )
    # Whole numbers are a ranking or ranks, unless the scores are whole numbers too.
    yield from (ranking, ranks, scores) if (run.scores % 1).any() else (scores, ranking, ranks)


def score_parts(run: Any, at: At) -> Iterator[Part]:
    names = [at] if at is not None else run.data.named(np.flatnonzero(~np.isnan(run.scores)))
    yield from (next(score_asks(run, name)) for name in names)
    if at is None and hasattr(run, "outliers"):
        yield outliers_part(run)


def sorted_upward(run: Any, part: Part, given: Any) -> Iterator[Mistake]:
    if part.key == "ranking" and len(given[0]) > 2 and part.form.fits(given, -run.ranks):
        yield Mistake(
            "sorted upward", "you sort upward", "The highest score comes first.", lambda _: None
        )


SCORES = Topic((), score_asks, score_parts, causes=sorted_upward)


# Partitions.


class Cost(Number):
    def read(self, reading: Reading) -> Given:
        """One number in a list is the one centre of a run in one column."""
        if reading.names or (isinstance(reading.raw, list | np.ndarray) and not reading.named):
            raise UnreadableError("")
        return super().read(reading)


@dataclass(frozen=True)
class Partition(Clusters):
    """Clusters that hold every point."""

    def read(self, reading: Reading) -> Ints:
        labels = super().read(reading)
        if (labels < 0).any() and len(numbers_in(reading.items)) != len(labels):
            raise self.left_out(labels)
        return labels


def clusters_part(run: Any) -> Part:
    form = (Clusters if (run.labels < 0).any() else Partition)(run.data)
    return Part(
        "clusters", "the clusters", form, lambda each: each.labels, words=CLUSTER_WORDS, alone=False
    )


def centres_form(run: Any) -> numeric.Table:
    rows = [f"c{cluster}" for cluster in range(run.k)]
    points = [("1", "2.5", "7"), ("4", "3.33", "0")][: run.k]
    width = len(run.data.columns)
    sample = " ".join(f"({', '.join([*point, '...'][: min(width, 4)])})" for point in points)
    example = f"{run.k} centres, such as {sample}" if run.k > 1 else f"a centre, such as {sample}"
    return numeric.Table(rows, run.data.columns, clusters=0, sample=example)


def centres_part(run: Any) -> Part:
    words = ("centres", "centre", "centers", "center", "centroid", "centroids", "mean", "means")
    return Part("centres", "the centres", centres_form(run), lambda each: each.centres, words=words)


def partition_asks(run: Any, at: At) -> Iterator[Part]:
    if at is not None:
        return
    for field in ("final", "sse"):
        if hasattr(run, field):
            what = getattr(run, "objective", "SSE")
            words = ("cost", "sse", "likelihood")
            yield Part("cost", f"the {what}", Cost(), attrgetter(field), words=words)
            break
    yield clusters_part(run)
    if np.ndim(getattr(run, "centres", 0)) == 2 and hasattr(run, "k"):
        yield centres_part(run)


PARTITION = Topic((), partition_asks, lambda run, at: [clusters_part(run)])


# Measures.


def value_part(run: Any, key: str = "value", source: Slot | None = None) -> Part:
    title = (
        run.title if run.title.isupper() or "-" in run.title else f"the {_in_sentence(run.title)}"
    )
    return Part(
        key, title, Number(), source or (lambda each: each.value), run.working, [key.lower()]
    )


def _in_sentence(title: str) -> str:
    proper = title.split()[0] in ("Rand", "Jaccard", "Dunn", "Hopkins", "I")
    return title if proper else title[0].lower() + title[1:]


def value_asks(run: Any, at: At) -> list[Part]:
    return [value_part(run)] if at is None else []


def labelling(run: Any) -> list[Block]:
    """What a measure was given besides the data."""
    if hasattr(run, "clusters"):
        names = [*run.clusters.names, "noise"]
        return [_by_point(run.data.names, cluster=[names[label] for label in run.clusters.labels])]
    if not hasattr(run, "tally"):
        return []
    if run.classes is None or hasattr(run, "run") or run.tally.total > TABLED:
        return run.tabled()
    labels = list(getattr(run.labels, "labels", run.labels))
    names = [f"X{row + 1}" for row in range(len(labels))]
    return [_by_point(names, **{"cluster": labels, "class": list(run.classes)})]


def _by_point(names: Sequence[str], **lines: Sequence[object]) -> Table:
    return Table(["", *names], [[title, *values] for title, values in lines.items()])


MEASURE = Topic((), value_asks, value_asks, setting=labelling)
NOTHING = Topic((), lambda run, at: (), lambda run, at: ())
