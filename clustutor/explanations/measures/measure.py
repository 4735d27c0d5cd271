"""What every measure shares: a value, its working, and the rule that noise is left out."""

from collections.abc import Sequence

from ...algorithms.measures.inputs import Clusters, Counts
from ...core.arrays import Floats, Ints
from ...core.checks import InputError
from ...core.formula import show
from ...core.marks import Mark, clustered
from ...core.run import Result
from ...core.steps import Loop, Step, once
from ...core.working import Block, Heading, Table, Working, left_out, remark_if

SHOWN = 12  # clusters in a table


class Measure(Result):
    reading = ""  # how to read the value
    higher_is_better = True

    @property
    def value(self) -> float:
        return float(self.results["value"])

    @property
    def covered(self) -> tuple[int, int]:
        """How many points were measured, and how many there are."""
        return 1, 1

    @property
    def coverage(self) -> float:
        """The share of the points that are in a cluster, and so were measured."""
        return self.covered[0] / self.covered[1]

    def working(self) -> list[Block]:
        raise NotImplementedError

    def marks(self) -> Sequence[Mark]:
        return ()

    def summary(self) -> str:
        return f"{self.title} = {show(self.value)}. {self.reading}".strip()

    def explain(self, name: object = None) -> Working:
        """The worked solution, or one point's part in it."""
        if name is None:
            return Working(Heading(self.title), *self._noise(), *self.working(), self.summary())
        if not hasattr(self, "data"):
            raise InputError(f"{self.title} is worked from counts. Call explain() alone.")
        return Working(*self.about(self.data.row(name)).blocks())

    def loops(self) -> Sequence[Loop]:
        return [once(lambda: Step(1, self.summary(), self.working(), self.marks()))]

    def blocks(self) -> Sequence[Block]:
        return [self.summary(), *self._noise()]

    def __float__(self) -> float:
        return self.value

    def _noise(self) -> list[Block]:
        share = "{:,} of {:,} points ({:.0%})".format(*self.covered, self.coverage)
        return remark_if(self.coverage < 1, f"Noise is left out, so this covers {share}.")


class Internal(Measure):
    """A measure of the data and its labels."""

    clusters: Clusters

    @property
    def covered(self) -> tuple[int, int]:
        return len(self.clusters.rows), len(self.data)

    def marks(self) -> Sequence[Mark]:
        return clustered(self.clusters.labels)

    def by_cluster(self, columns: dict[str, Sequence[object] | Floats]) -> list[Block]:
        clusters = self.clusters
        rows = list(zip(clusters.names[:SHOWN], clusters.sizes, *columns.values(), strict=False))
        table = Table(["cluster", "size", *columns], rows)
        return [table, *left_out(len(rows), clusters.k, "all are counted")]


class External(Measure):
    """A measure against known classes."""

    tally: Counts

    @property
    def counts(self) -> Floats:
        return self.noted("counts")

    @property
    def sizes(self) -> Floats:
        return self.counts.sum(axis=1)

    @property
    def covered(self) -> tuple[int, int]:
        return int(self.sizes.sum()), self.tally.total

    def tabled(
        self, marked: Sequence[tuple[int, int]] = (), rows: Ints | None = None, **extra: Floats
    ) -> list[Block]:
        """The table of counts, or some of its rows, with some cells marked."""
        every = range(len(self.sizes)) if rows is None else rows.tolist()
        shown, columns = every[:SHOWN], [*self.counts.T[:SHOWN], self.sizes, *extra.values()]
        lines = [[self.tally.clusters[r], *(column[r] for column in columns)] for r in shown]
        lit = [(shown.index(r), c + 1) for r, c in marked if r in shown and c < SHOWN]
        table = Table(["cluster", *self.tally.classes[:SHOWN], "size", *extra], lines, lit)
        return [table, *left_out(len(lines), len(every), "`counts` has them all")]
