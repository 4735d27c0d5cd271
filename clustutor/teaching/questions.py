"""Which question an answer is to. That follows from the run, the answer's form, and `at`."""

from typing import Any

from ..clustering.dbscan import DBSCAN
from ..clustering.hierarchy import Hierarchy
from ..clustering.optics import OPTICS
from ..core.checks import InputError, listed, one_of
from ..measures.measure import Measure
from ..outliers.subspaces import SubspaceOutliers
from ..outliers.threshold import Threshold
from . import about_clusters, about_points, answers
from .asked import Answer, Question, numerical
from .typed import numbers

# What may be asked, and the attribute that a run must have for it.
WHATS = about_points.FIELDS | {"centres": "centres", "labels": "order"}
WHATS |= dict.fromkeys(answers.ROLES, "core")


def question(run: Any, raw: Any, at: Any, what: str | None) -> Question:
    answer, title = _read(run, raw, at, what), getattr(run, "title", type(run).__name__)
    at = answer.at
    if isinstance(run, Measure) and at is None:
        if len(answer.typed) != 1:
            raise answer.refused("one number")
        return numerical(run.title, lambda r: r.value, answer.typed)
    if isinstance(run, Hierarchy):
        return about_clusters.of_hierarchy(run, answer)
    if isinstance(run, DBSCAN):
        return about_points.of_roles(run, answer) or about_clusters.of_clusters(run, answer)
    if isinstance(run, OPTICS):
        return about_points.of_walk(run, answer) or about_clusters.of_clusters(run, answer)
    if isinstance(run, SubspaceOutliers):
        return about_points.of_kind(run, answer)
    if isinstance(run, Threshold) and len(answer.typed) == 1 and at is None:
        return numerical("the threshold", lambda r: r.value, answer.typed)
    if hasattr(run, "outliers") and at is None and not isinstance(answer.given, dict):
        return about_points.of_outliers(run, answer)
    if hasattr(run, "scores"):
        return about_points.of_scores(run, answer)
    if hasattr(run, "memberships") and at is not None:
        return about_points.of_memberships(run, answer)
    if not hasattr(run, "labels") or isinstance(run, Measure) or at is not None:
        raise InputError(f"check() has no questions for {title}{' at a point' * (at is not None)}.")
    return about_clusters.of_partition(run, answer)


def _is_scored(pair: Any) -> bool:
    """Such as X7 3.54"""
    return isinstance(pair, list) and [bool(numbers(item)) for item in pair] == [False, True]


def _read(run: Any, raw: Any, at: Any, what: str | None) -> Answer:
    data = getattr(run, "data", None)
    if what is not None:
        what = one_of("question", what, WHATS)
        if not hasattr(run, WHATS[what]) or (what == "labels" and hasattr(run, "scores")):
            offered = [each for each in WHATS if hasattr(run, WHATS[each]) and each != "labels"]
            also = f", or give {listed(offered)}".replace(" and ", " or ") * bool(offered)
            raise InputError(f"This run has no {what}. Leave what= out{also}.")
    if hasattr(raw, "predict") and hasattr(raw, "means_") and data is not None:
        raw = raw.predict(data.numbers())  # scikit-learn's mixtures keep no labels
    part = getattr(raw, "cluster_centers_", raw) if what == "centres" else raw
    given = answers.unpacked(part, data, isinstance(run, Measure | Threshold) or at is not None)
    if hasattr(run, "scores") and isinstance(given, list) and given and all(map(_is_scored, given)):
        given = dict(given)
    if (
        hasattr(run, "centres")
        and isinstance(given, dict)
        and all(key.isdigit() and key not in run.data for key in given)
    ):
        given = list(given.values())
    if isinstance(given, dict) and len(given) == 1 and data is not None:
        ((name, value),) = given.items()
        if (name in data or name.upper() in data) and not isinstance(run, Hierarchy):
            if at is not None and answers.row(data, at) != answers.row(data, name):
                raise InputError(f"That is an answer for {name}, and the question is about {at}.")
            at, given = name, value  # as in "OF1(X9) = 1.28"
    return Answer(raw, given, numbers(given) or [], at, what)
