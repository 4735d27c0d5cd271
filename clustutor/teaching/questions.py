"""What an answer is an answer to, and whether a given run agrees with it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..clustering.agglomerative import Agglomerative
from ..clustering.dbscan import DBSCAN
from ..clustering.hierarchy import Hierarchy
from ..core.arrays import Array, numbered
from ..core.checks import InputError, counted, whole
from ..measures.measure import Measure
from ..outliers.scoring import Scoring
from ..outliers.threshold import Threshold
from . import answers
from .answers import ROLES, Typed, unreadable
from .variants import some_merging

Fits = Callable[[Typed, float], bool]


@dataclass(frozen=True)
class Question:
    what: str
    read: Callable[[Any], Any]  # a run's own answer
    agrees: Callable[[Any, Fits], Any]  # a Boolean, or one for each number in the answer
    row: int | None = None  # the point that it is about
    rows: Any = None  # or the point that each number is about
    typed: tuple[Typed, ...] = ()


def question(run: Any, answer: Any, at: Any, what: str | None) -> Question:
    """The question follows from the kind of run, the form of the answer, and `at`."""
    data = getattr(run, "data", None)
    single = isinstance(run, Measure | Threshold) or at is not None
    given = answers.unpacked(answer, data, single)
    typed = answers.numbers(given)
    if isinstance(run, Measure) and at is None:
        if not typed or len(typed) > 1:
            raise unreadable(answer, "one number")
        return _numbers(run.title, lambda r: r.value, typed)
    if isinstance(run, Hierarchy):
        return _of_hierarchy(run, answer, given, typed, at)
    if isinstance(run, DBSCAN):
        return _of_dbscan(run, answer, given, at, what)
    if isinstance(run, Threshold) and typed and len(typed) == 1:
        return _numbers("the threshold", lambda r: r.value, typed)
    if hasattr(run, "outliers") and at is None:
        return _top(run, answers.rows(run.data, given))
    if hasattr(run, "scores"):
        return _of_scores(run, answer, given, typed, at, what)
    if not hasattr(run, "labels") or isinstance(run, Measure):
        raise InputError(
            f"check() has no questions for {getattr(run, 'title', type(run).__name__)}."
        )
    if typed and len(typed) == 1 and not isinstance(given, list):
        return _numbers(
            getattr(run, "objective", "the cost"),
            lambda r: r.cost if hasattr(r, "cost") else r.sse,
            typed,
        )
    nested = isinstance(given, list) and any(isinstance(item, list) for item in given)
    if (
        typed
        and hasattr(run, "centres")
        and what != "labels"
        and (nested or len(typed) != len(run.data) or what)
    ):
        return _centres(run, answer, typed)
    return _partition(run, answer, given)


def _numbers(what: str, read: Callable[[Any], Any], typed: list[Typed], **about: Any) -> Question:
    def agrees(run: Any, fits: Fits) -> Array:
        return np.array([fits(a, b) for a, b in zip(typed, np.ravel(read(run)), strict=True)])

    return Question(what, read, agrees, typed=tuple(typed), **about)


def _exactly(what: str, read: Callable[[Any], Any], given: Any, row: int | None = None) -> Question:
    return Question(what, read, lambda run, _: read(run) == given, row)


def _of_scores(
    run: Any, answer: Any, given: Any, typed: Any, at: Any, what: str | None
) -> Question:
    data, symbol = run.data, what or getattr(run, "symbol", "s")
    field = {"density": "densities", "k-distance": "k_distances"}.get(what or "", "scores")
    if not hasattr(run, field):
        raise InputError(f"{run.title} has no {what}.")

    def values(r: Any) -> Array:
        return getattr(r, field, np.full(len(data), np.nan))

    if at is not None:
        row = answers.row(data, at)
        if typed and len(typed) == 1 and not isinstance(given, list):
            return _numbers(f"{symbol}({data.name(row)})", lambda r: values(r)[row], typed, row=row)
        if not hasattr(run, "near") or isinstance(given, dict) or _is_word(given, data):
            raise unreadable(answer, "a number such as 1.28, or the names in the neighbourhood")
        members = data.named(sorted(answers.rows(data, given)))
        return _exactly(f"D({data.name(row)}, {run.k})", lambda r: neighbours(r, row), members, row)
    rows = list(range(len(data)))
    if isinstance(given, dict):
        rows, typed = answers.rows(data, list(given)), answers.numbers(list(given.values()))
    if typed and len(typed) == len(rows):
        return _numbers(symbol, lambda r: values(r)[rows], typed, rows=rows)
    if typed or isinstance(given, dict) or not given or not isinstance(run, Scoring):
        raise unreadable(
            answer, f'one score and at="{data.name(0)}", all {len(data)} scores, or a ranking'
        )
    order = answers.rows(data, given)
    return Question(
        "the ranking",
        lambda r: list(r.ranking[: len(order)]),
        lambda r, _: np.array_equal(r.ranks[order], np.sort(r.ranks)[: len(order)]),
    )


def _is_word(given: Any, data: Any) -> bool:
    """Text that is neither a number nor like a name, such as a sum that was left unworked."""
    return isinstance(given, str) and given not in data and not given.isalnum()


def neighbours(run: Any, row: int) -> tuple[str, ...]:
    """D(X, k) as a run counted it, even a mistaken run."""
    near, place = run.near, run.space.place
    links = near.of(row)
    rows = np.flatnonzero(np.isin(place, near.others[links][near.weights[links] > 0]))
    itself = near.weights[links.start] >= run.space.copies[place[row]]
    return run.data.named(
        near.members(row) if near.piles[place[row]] else rows[(rows != row) | itself]
    )


def _top(run: Any, rows: list[int]) -> Question:
    def agrees(r: Any, _: Fits) -> bool:
        ranks = getattr(r, "run", r).ranks
        return np.array_equal(np.sort(ranks[rows]), np.sort(ranks)[: len(r.outliers)])

    return Question("the outliers", lambda r: r.outliers, agrees)


def _of_dbscan(run: DBSCAN, answer: Any, given: Any, at: Any, what: str | None) -> Question:
    data = run.data
    rows = list(range(len(data))) if at is None else [answers.row(data, at)]
    if isinstance(given, dict) and given and set(map(str.lower, given)) <= set(ROLES):
        given = {name: role for role, names in given.items() for name in np.ravel(names)}
    words = (
        list(given.values())
        if isinstance(given, dict)
        else given
        if isinstance(given, list)
        else [given]
    )
    if words and all(isinstance(word, str) and word.lower() in ROLES for word in words):
        rows = answers.rows(data, list(given)) if isinstance(given, dict) else rows
        if len(words) != len(rows):
            raise unreadable(answer, f"a role for each of the {len(data)} points, or one with at=")
        roles = [word.lower() for word in words]
        about = rows[0] if len(rows) == 1 else None
        return _exactly("the roles", lambda r: list(r.roles[rows]), roles, about)
    if at is not None:
        members = data.named(sorted(answers.rows(data, given)))
        return _exactly(
            f"N({data.name(rows[0])})",
            lambda r: r.neighbourhood(data.name(rows[0])),
            members,
            rows[0],
        )
    if (
        words
        and all(isinstance(word, bool | np.bool_) for word in words)
        and len(words) == len(data)
    ):
        given, what = list(data.named(np.flatnonzero(words))), what or "core"
    if what is None and not answers.numbers(words) and all(isinstance(word, str) for word in words):
        names = set(
            data.named(answers.rows(data, words))
        )  # bare names: whichever set they are nearest
        sets = {role: set(data.named(np.flatnonzero(run.roles == role))) for role in ROLES}
        sets["labels"] = sets["core"] | sets["border"]
        what = min(sets, key=lambda role: len(sets[role] ^ names))
    if what in ROLES:
        chosen = data.named(sorted(answers.rows(data, given)))
        return _exactly(
            f"the {what} points", lambda r: data.named(np.flatnonzero(r.roles == what)), chosen
        )
    return _partition(run, answer, given)


def _labels(run: Any, answer: Any, given: Any) -> Array:
    """Labels in any numbering, or sets of names. A point that is left out is noise."""
    data, labels = run.data, np.full(len(run.data), -1)
    if isinstance(given, dict):
        if all(isinstance(group, list) for group in given.values()):
            given = [group for key, group in given.items() if key.lower() not in ("noise", "-1")]
        else:
            by_row = dict(zip(answers.rows(data, list(given)), given.values(), strict=True))
            given = [by_row.get(row, -1) for row in range(len(data))]
    given = given if isinstance(given, list) else [given]
    if not any(isinstance(item, list) for item in given):
        words = [
            str(typed.value if (typed := answers.number(item)) else item).lower() for item in given
        ]
        if len(words) == len(data) and set(map(str, given)) != set(data.names):
            inside = ~np.isin(words, ["-1.0", "noise"])
            labels[inside] = numbered(np.array(words)[inside])[0]
            return labels
        if answers.numbers(given) and not set(map(str, given)) <= set(data.names):
            raise unreadable(
                answer, f"{counted(len(data), 'label')}, or sets such as {{X1 X2}} {{X3}}"
            )
        given = [given]
    groups = [group if isinstance(group, list) else [group] for group in given]
    answers.rows(data, [name for group in groups for name in group])
    for cluster, group in enumerate(filter(None, groups)):
        labels[answers.rows(data, group)] = cluster
    return labels


def clusters(run: Any, labels: Array) -> list[tuple[str, ...]]:
    return [run.data.named(np.flatnonzero(labels == c)) for c in range(min(labels.max() + 1, 13))]


def _same(a: Array, b: Array) -> bool:
    return np.array_equal(a < 0, b < 0) and np.array_equal(numbered(a)[0], numbered(b)[0])


def _partition(run: Any, answer: Any, given: Any) -> Question:
    labels = _labels(run, answer, given)
    k = int(labels.max()) + 1

    def agrees(r: Any, _: Fits) -> bool:
        if isinstance(r, Agglomerative):
            wanted = labels.min() >= 0 and r.k in (None, k)
            return wanted and some_merging(
                r, len(labels) - k, lambda _, a, b, __: labels[a] == labels[b]
            )
        if not isinstance(r, DBSCAN):
            return _same(labels, own(r)[[r.data.row(name) for name in run.data.names]])
        if not (
            np.array_equal(labels < 0, r.labels < 0) and _same(labels[r.core], r.labels[r.core])
        ):
            return False
        renamed = dict(zip(r.labels[r.core], labels[r.core], strict=True))
        moved = [
            row for row in np.flatnonzero(r.labels >= 0) if renamed[r.labels[row]] != labels[row]
        ]
        return all(
            labels[row] in labels[r.story.cores_near(row)] for row in moved
        )  # a shared border

    def own(r: Any) -> Array:
        return r.cut(r.k or max(k, 1)) if isinstance(r, Hierarchy) else r.labels

    return Question("the clusters", lambda r: clusters(r, own(r)), agrees, rows=labels)


def _centres(run: Any, answer: Any, typed: list[Typed]) -> Question:
    k, width = run.centres.shape
    if len(typed) != k * width:
        forms = f"{counted(k, 'centre')} of {counted(width, 'number')}, or {len(run.data)} labels"
        raise unreadable(answer, forms)

    def agrees(r: Any, fits: Fits) -> bool:
        spare = r.centres.tolist()
        for at in range(0, len(typed), width):
            fitting = [c for c in spare if all(map(fits, typed[at : at + width], c))]
            if not fitting:
                return False
            spare.remove(fitting[0])
        return True

    return Question("the centres", lambda r: r.centres, agrees, typed=tuple(typed))


def _of_hierarchy(run: Hierarchy, answer: Any, given: Any, typed: Any, at: Any) -> Question:
    count = len(run.heights)
    if typed and np.shape(answer) == (count, 4):  # SciPy's linkage matrix
        typed = typed[2::4]
    elif not typed or (at is None and len(typed) != count):
        return _partition(run, answer, given)
    turns = list(range(count)) if at is None else [whole("at, the merge", at, 1, count) - 1]
    if len(typed) != len(turns):
        raise unreadable(answer, "one height")
    wanted = dict(zip(turns, typed, strict=True))

    def agrees(r: Any, fits: Fits) -> bool:
        orders = [r.heights, r.heights[::-1]] if r.top_down and at is None else [r.heights]
        if any(all(fits(wanted[t], heights[t]) for t in turns) for heights in orders):
            return True
        as_run = isinstance(r, Agglomerative) and r.heights is r.levels
        return as_run and some_merging(
            r, turns[-1] + 1, lambda t, _, __, h: t not in wanted or fits(wanted[t], h)
        )

    return Question("the heights", lambda r: r.heights[turns], agrees, typed=tuple(typed))
