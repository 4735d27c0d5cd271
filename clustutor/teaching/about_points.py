"""Questions about single points: scores, neighbourhoods, rankings, roles and outliers."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.checks import InputError, counted
from . import answers
from .answers import ROLES, flattened, is_flat, name_set
from .asked import Answer, Fits, Question, exact, numerical
from .typed import numbers
from .variants import varied

FIELDS = {
    "density": "densities", "k-distance": "k_distances", "rank": "ranks",
    "reachability": "reachability", "core distance": "core_distances",
}  # fmt: skip
KINDS = ("trivial", "weak", "strong", "normal")


def values(run: Any, answer: Answer, field: str, symbol: str) -> Question | None:
    """One number for the point `at`, one for each point, or a dict of some."""
    data, given, typed = run.data, answer.given, answer.typed
    field, symbol = FIELDS.get(answer.what or "", field), answer.what or symbol
    rows = list(range(len(data)))
    if isinstance(given, dict):
        rows, typed = answers.rows(data, list(given)), numbers(list(given.values())) or []
    if answer.at is not None:
        rows = [answers.row(data, answer.at)]
        typed = typed[rows[0] :][:1] if len(typed) == len(data) else typed
        if isinstance(given, list) and set(flattened(given)) <= set(data.names):
            return None  # a neighbourhood, of points that have numbers for names
    if len(typed) != len(rows):
        return None
    if np.isnan(getattr(run, field)[rows]).all():
        raise InputError(" ".join([run.about(rows[0]).sentence, "There is no number to check."]))

    def read(r: Any) -> Array:
        own = rows if r.data is data else [r.data.row(name) for name in data.named(rows)]
        return getattr(r, field, np.full(len(data), np.nan))[own]

    if len(rows) > 1:
        return numerical(symbol, read, typed, rows=rows)
    return numerical(f"{symbol}({data.name(rows[0])})", lambda r: read(r)[0], typed, row=rows[0])


def of_scores(run: Any, answer: Answer) -> Question:
    data, given = run.data, answer.given
    counts = [each.value for each in answer.typed if not each.decimals]
    if len(counts) == len(data) > 2 and hasattr(run, "ranks") and (run.scores % 1).any():
        if sorted(counts) == list(range(len(data))):  # as np.argsort gives
            return _ranking(run, list(map(int, counts)))
        ranks = np.sort(counts)
        if (ranks == ranks.searchsorted(ranks) + 1).all() and ranks[-1] > 1:
            answer = replace(answer, what=answer.what or "rank")
    if asked := values(run, answer, "scores", getattr(run, "symbol", "s")):
        return asked
    names = _are_names(data, given)
    if answer.at is not None:
        if not hasattr(run, "near") or not names:
            also = ", or the names in the neighbourhood" * hasattr(run, "near")
            raise answer.refused(f"a number such as 1.28{also}")
        row = answers.row(data, answer.at)
        what = f"D({data.name(row)}, {run.k})"
        return exact(what, lambda r: neighbours(r, row), name_set(data, given), row)
    if not names or not given or not hasattr(run, "ranks"):
        forms = f'one score and at="{data.name(0)}", all {len(data)} scores, or a ranking'
        raise answer.refused(forms)
    order = answers.rows(data, given)
    unordered = isinstance(answer.raw, set | frozenset) or str(answer.raw).startswith("{")
    return _ranking(run, sorted(order, key=run.ranks.item) if unordered else order)


def _are_names(data: Any, given: Any) -> bool:
    """Or misspelt ones, which get a better message further on."""
    return all(w in data or (isinstance(w, str) and w[:1].isalpha()) for w in flattened(given))


def _ranking(run: Any, order: list[int]) -> Question:
    return Question(
        "the ranking",
        lambda r: list(r.ranking[: len(order)]),
        lambda r, _: np.array_equal(r.ranks[order], np.sort(r.ranks)[: len(order)]),
    )


def neighbours(run: Any, row: int) -> tuple[str, ...]:
    """D(X, k) as a run counted it, even a mistaken run."""
    near, place = run.near, run.space.place
    links = near.of(row)
    rows = np.flatnonzero(np.isin(place, near.others[links][near.weights[links] > 0]))
    itself = near.weights[links.start] >= run.space.copies[place[row]]
    return run.data.named(
        near.members(row) if near.piles[place[row]] else rows[(rows != row) | itself]
    )


def flagged(run: Any, given: Any) -> list[str] | None:
    """The points that a flag for each one marks: True, PyOD's 1, or scikit-learn's -1."""
    flags = flattened(given)
    if len(flags) == len(run.data) and not any(isinstance(flag, str | dict) for flag in flags):
        for no, yes in (0, 1), (1, -1):
            if set(flags) <= {no, yes}:
                return list(run.data.named(np.flatnonzero(np.equal(flags, yes))))
    return None


def of_outliers(run: Any, answer: Answer) -> Question:
    marked = flagged(run, list(getattr(answer.raw, "labels_", ())) or answer.given)
    if marked is None and answer.typed and not set(flattened(answer.given)) <= set(run.data.names):
        raise answer.refused("the names of the outliers, or True or False for each point")
    rows = answers.rows(run.data, answer.given if marked is None else marked)

    def agrees(r: Any, _: Fits) -> bool:
        ranks = getattr(r, "run", r).ranks
        return np.array_equal(np.sort(ranks[rows]), np.sort(ranks)[: len(r.outliers)])

    return Question("the outliers", lambda r: r.outliers, agrees)


def of_kind(run: Any, answer: Answer) -> Question:
    if answer.at is None or str(answer.given).lower() not in KINDS:
        raise answer.refused("trivial, weak, strong or normal, for the point at= in all columns")
    row = answers.row(run.data, answer.at)
    key = run.data.name(row), run.data.columns
    what = f"the kind of {key[0]}"
    return exact(what, lambda r: r.kinds.get(key, "normal"), answer.given.lower(), row)


def of_roles(run: Any, answer: Answer) -> Question | None:
    """Any question about DBSCAN but its clusters."""
    data, given, what = run.data, answer.given, answer.what
    rows = list(range(len(data))) if answer.at is None else [answers.row(data, answer.at)]
    words = flattened(list(given.values()) if isinstance(given, dict) else given)
    if words and all(str(word).lower() in ROLES for word in words) and what != "labels":
        rows = answers.rows(data, list(given)) if isinstance(given, dict) else rows
        if len(words) != len(rows):
            raise answer.refused(f"a role for each of the {len(data)} points, or one with at=")
        roles, about = [word.lower() for word in words], rows[0] if len(rows) == 1 else None
        return exact("the roles", lambda r: list(r.roles[rows]), roles, about)
    if answer.at is not None:
        if not _are_names(data, given):
            raise answer.refused("core, border or noise, or the names in the neighbourhood")
        name = data.name(rows[0])
        return exact(f"N({name})", lambda r: r.neighbourhood(name), name_set(data, given), rows[0])

    def having(r: Any, role: str) -> tuple[str, ...]:
        return data.named(np.flatnonzero(r.roles == role))

    flags = what in ROLES and len(words) == len(data) > 2 and answer.typed
    if flags or (words and all(isinstance(word, bool | np.bool_) for word in words)):
        given, what = (
            marked if (marked := flagged(run, given)) is not None else given,
            what or "core",
        )
    bare = is_flat(given) and all(isinstance(word, str) for word in words)
    if what is None and bare and all(word in data or word.upper() in data for word in words):
        sets = {role: set(having(run, role)) for role in ROLES}
        sets["labels"] = sets["core"] | sets["border"]
        if len(set(words)) == len(words):  # bare names: whichever set they are nearest
            names = set(name_set(data, words))
            what = min(sets, key=lambda role: len(sets[role] ^ names))
    given = {what: given} if what in ROLES and not isinstance(given, dict) else given
    if not isinstance(given, dict) or not given or not set(map(str.lower, given)) <= set(ROLES):
        return None
    chosen = {role.lower(): name_set(data, names) for role, names in given.items()}

    def read(r: Any) -> Any:
        found = [having(r, role) for role in chosen]
        return found if len(found) > 1 else found[0]

    sought = list(chosen.values()) if len(chosen) > 1 else next(iter(chosen.values()))
    astray = [name for role in chosen for name in set(chosen[role]) ^ set(having(run, role))]
    first = min(map(data.row, astray), default=None)
    return exact(f"the {' / '.join(chosen)} points", read, sought, first)


def of_walk(run: Any, answer: Answer) -> Question | None:
    """OPTICS's reachabilities, core distances, or order."""
    data, words = run.data, flattened(answer.given)
    if answer.at is not None or answer.what in FIELDS:
        if asked := values(run, answer, "reachability", "reach"):
            return asked
        raise answer.refused(f"one number with at=, or {len(data)} numbers")
    if answer.what or not is_flat(answer.given) or len(set(words)) != len(data):
        return None
    if answer.typed and not all(isinstance(w, np.integer) or w in data for w in words):
        raise answer.refused(
            'the order as names, or say what the numbers are: what="core distance"'
        )
    order = answers.rows(data, words)

    def agrees(
        r: Any, _: Fits
    ) -> bool:  # ties go to the earlier row, so a true walk repeats itself
        return np.array_equal(varied(r, data=data.only(order)).ordering, np.arange(len(order)))

    return Question("the order", lambda r: list(data.named(r.ordering)), agrees)


def of_memberships(run: Any, answer: Answer) -> Question:
    """A point's largest share, or all of its shares in any order."""
    row, count = answers.row(run.data, answer.at), len(answer.typed)
    if count not in (1, run.k):
        raise answer.refused(f"the point's largest membership, or {counted(run.k, 'membership')}")
    typed = sorted(answer.typed, key=lambda each: -each.value)

    def read(r: Any) -> Any:
        shares = np.sort(r.memberships[row])[::-1]
        return shares if count > 1 else shares[0]

    return numerical(f"membership({run.data.name(row)})", read, typed, row=row)
