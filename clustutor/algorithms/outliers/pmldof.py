"""PMLDOF: prune a point only if most of several DBSCANs put it in the same cluster."""

import numpy as np

from ...core.arrays import NOISE
from ...core.checks import one_of, whole
from ...core.dataset import Dataset
from ...core.metrics import Metric, MetricLike
from ...core.note import Note
from ...core.run import Values
from ..clustering.dbscan import dbscan
from ..method import method
from .ldof import ldof
from .matching import Matching
from .pldof import pruning_settings

SPREAD = 5 / 3  # the strictest and loosest members differ from the central pair by this factor
Pair = tuple[float, int]  # Eps and MinPts


@method(title="PMLDOF")
def pmldof(
    data: Dataset, k: int, pairs: list[Pair], reference: int, metric: Metric, note: Note
) -> Values:
    """Find the top outliers by LDOF, among the points that a committee of DBSCANs does not prune.

    Parameters
    ----------
    data, k, top, metric : as for pldof()
    eps, min_pts : optional
        The central pair, which the members vary. The defaults are those of pldof().
    members : int, default 4
        How many DBSCANs to run.
    vary : "both", "eps" or "min_pts", default "both"
        With "both", the central pair is a member, and the others vary Eps or MinPts. With one kind
        alone the runs are nested, so the vote is that of one DBSCAN.

    Returns
    -------
    A run with `outliers`, `candidates`, `pruned`, `scores` (NaN where pruned), the members'
    `runs`, and their `votes`.

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.pmldof("table-10-10", k=2, top=1).outliers
    ('X11',)
    """
    runs = note("runs", tuple(dbscan(data, eps, min_pts, metric) for eps, min_pts in pairs))
    matchings = note(
        "matchings", tuple(Matching(run.labels, runs[reference].labels) for run in runs)
    )
    votes = note("votes", np.array([matching.votes for matching in matchings]))
    agreeing = [((votes == vote) & (vote != NOISE)).sum(axis=0) for vote in votes]
    support = note("support", np.max(agreeing, axis=0))  # the votes for a point's likeliest cluster
    pruned = note("pruned", support > len(runs) / 2)
    scores = ldof.function(data, k, metric, np.flatnonzero(~pruned), note)["scores"]
    return {
        "scores": np.where(pruned, np.nan, scores),
        "pruned": pruned,
        "runs": runs,
        "votes": votes,
    }


def committee(eps: float, min_pts: int, members: int) -> list[Pair]:
    """The central pair, then pairs that change its Eps or its MinPts.

    A pruned outlier is lost for good, so the stricter pairs come first. One with a smaller Eps is
    not nested in one with a larger MinPts, so their vote is no single DBSCAN's.
    """

    def with_eps(power: float) -> Pair:
        return eps * SPREAD**power, min_pts

    def with_min_pts(power: float) -> Pair:
        return eps, max(1, round(min_pts * SPREAD**power))

    pairs = [(eps, min_pts)]
    for turn in range(members // 5 + 1):
        power = 1 / (2 * turn + 1)
        stricter = with_eps(-power), with_min_pts(power), with_eps(-power / 2)
        pairs += [*stricter, with_eps(power), with_min_pts(-power)]
    return pairs[:members]


def nested(eps: float, min_pts: int, members: int, vary: str) -> list[Pair]:
    """Pairs that vary one of the two, from the strictest to the loosest."""
    factors = SPREAD ** np.linspace(-1, 1, members) if members > 1 else np.ones(1)
    if vary == "eps":
        return [(eps * factor, min_pts) for factor in factors.tolist()]
    return [(eps, max(1, round(min_pts / factor))) for factor in factors.tolist()]


@pmldof.settings
def _settings(
    data: Dataset,
    k: int,
    top: int,
    eps: float | None = None,
    min_pts: int | None = None,
    members: int = 4,
    vary: str = "both",
    metric: MetricLike = "euclidean",
) -> Values:
    members = whole("members", members, 1, 25)
    vary = one_of("parameter to vary", vary, ("both", "eps", "min_pts"))
    values = pruning_settings(data, k, top, eps, min_pts, metric)
    central = values["eps"], values["min_pts"]
    if vary == "both":
        pairs, reference = committee(*central, members), 0
    else:
        pairs, reference = nested(*central, members, vary), (members - 1) // 2
    return values | {"members": members, "vary": vary, "pairs": pairs, "reference": reference}
