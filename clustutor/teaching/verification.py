"""verify(): each number that a book prints, beside the one that clustutor computes."""

import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from ..core.checks import listed, one_of
from ..core.dataset import Dataset
from ..core.formula import rounded, show
from ..core.working import Block, Heading, Remark, Shown, Table
from ..reading.distance_tables import from_distances
from ..reading.files import shipped
from ..reading.loading import load
from . import quantities

AGREES, ROUNDED, MISPRINT, DISAGREES = (
    "agrees",
    "agrees once rounded",
    "known misprint",
    "DISAGREES",
)


@dataclass(frozen=True)
class Finding:
    what: str
    printed: str
    computed: str
    verdict: str
    why: Sequence[Block] = ()


class Verification(Shown):
    """`findings` has a row for each printed value, and `ok` is false if any disagrees."""

    def __init__(self, examples: list[dict[str, Any]], data: Any = None) -> None:
        self.findings: list[Finding] = []
        self._blocks: list[Block] = []
        for example in examples:
            points = load(example["data"] if data is None else data)
            found = [_judge(claim, points, example.get("by_hand")) for claim in example["claims"]]
            rows = [(f.what, f.printed, f.computed, f.verdict) for f in found]
            marked = [(r, 3) for r, finding in enumerate(found) if finding.verdict != AGREES]
            self.findings += found
            self._blocks += [
                Heading(f"Example {example['name']}: {example['title']}"),
                *points.notes,
                Table(["quantity", "printed", "computed", "verdict"], rows, marked),
                *(block for finding in found for block in finding.why),
                *([Remark(example["note"])] if "note" in example else []),
            ]

    @property
    def ok(self) -> bool:
        return all(finding.verdict != DISAGREES for finding in self.findings)

    def blocks(self) -> Sequence[Block]:
        tally = Counter(finding.verdict for finding in self.findings)
        counts = "; ".join(f"{verdict}: {count}" for verdict, count in tally.items())
        return [*self._blocks, f"Checked {len(self.findings)} printed values ({counts})."]


def verify(example: str | None = None, data: Any = None) -> Verification:
    """Check one published example, or all. data stands in for the example's own table."""
    text = (shipped("data") / "printed.toml").read_text(encoding="utf-8")
    examples = {each["name"]: each for each in tomllib.loads(text)["example"]}
    if example is None and data is None:
        return Verification(list(examples.values()))
    return Verification([examples[one_of("example", example, examples)]], data)


def _judge(claim: dict[str, Any], data: Dataset, by_hand: int | None) -> Finding:
    what, printed = claim["what"], claim["printed"]
    computed, _ = _compute(claim, data)
    shown = (_spelled(printed, data), _spelled(computed, data))
    if "between" in claim:
        low, high = claim["between"]
        return Finding(what, *shown, AGREES if low <= computed <= high else DISAGREES)
    if _agrees(printed, computed):
        return Finding(what, *shown, AGREES)
    if "misprint" in claim and _agrees(claim["right"], computed):
        return Finding(what, *shown, MISPRINT, [Remark(f"{what}: {claim['misprint']}")])
    if by_hand:
        # The same code again, given the distances as the book writes them down.
        written = np.round(data.distances().matrix(), by_hand)
        value, working = _compute(claim, from_distances(written, data.names))
        if _agrees(printed, value):
            why = f"{what}: with each distance first rounded to {by_hand} decimals, as in the book,"
            return Finding(what, *shown, ROUNDED, [why, *working, f"which rounds to {printed}."])
    return Finding(what, *shown, DISAGREES)


def _compute(claim: dict[str, Any], data: Dataset) -> tuple[Any, Sequence[Block]]:
    name, *arguments = claim["of"]
    result = getattr(quantities, name)(data, *arguments)
    return result if isinstance(result, tuple) else (result, ())


def _agrees(printed: Any, computed: Any) -> bool:
    if isinstance(printed, list):
        return set(printed) == computed
    # A short number such as 1 or 2.5 is printed because it is exact, not because it is rough.
    decimals = max(len(printed.partition(".")[2]), 2)
    return rounded(computed, decimals) == Decimal(printed)


def _spelled(value: Any, data: Dataset) -> str:
    if isinstance(value, list | set):
        return listed(sorted(value, key=data.row))
    return value if isinstance(value, str) else show(value)
