"""From scores to a verdict: cut the sorted scores at their bend, or after the top n."""

import numpy as np

from ...core.checks import InputError, whole
from ...core.note import Note
from ...core.run import Run, Values
from ..bend import find_bend
from ..method import method


@method(title="Threshold", loads=False)
def threshold(run: Run, note: Note) -> Values:
    """Say which points are outliers: those above the bend of the sorted scores, or the top n.

    Outliers are few, so the bend is sought among the top tenth of the scores, and at least 30.

    Parameters
    ----------
    run : a run with scores, such as distance_outliers(data, k)
    top : int, optional
        Take this many, in place of looking for the bend.

    Returns
    -------
    A run with `outliers`, and `value`: the highest score that is not an outlier's.

    Examples
    --------
    >>> import clustutor as ct
    >>> ct.threshold(ct.distance_outliers("table-10-10", k=2)).outliers
    ('X7', 'X10', 'X11')
    """
    order = run.with_scores()
    falling = note("sorted", run.scores[order])
    highest = falling[: max(30, len(falling) // 10)]
    bend = find_bend(highest, float(np.nanmax(run.blur())), note)
    above = note("outliers", int(np.count_nonzero(run.ranks < run.ranks[order[bend.at]])))
    return {"outliers": run.data.named(order[:above]), "value": bend.value, "bend": bend}


@method(title="Threshold", loads=False)
def top_n(run: Run, top: int, note: Note) -> Values:
    """What threshold(top=) runs."""
    order = run.with_scores()
    falling = note("sorted", run.scores[order])
    next_down = falling[min(top, len(falling) - 1)]
    return {"outliers": run.data.named(order[:top]), "value": float(next_down)}


@threshold.settings
def _settings(run: Run, top: int | None = None) -> Values:
    if not isinstance(run, Run) or "scores" not in run.results:
        raise InputError(
            "threshold() cuts the scores of a run, such as distance_outliers(data, k), "
            f"but it was given a {type(run).__name__}."
        )
    scored = len(run.with_scores())
    if not scored:
        raise InputError("Every point was pruned, so there are no scores to cut.")
    return {} if top is None else {"algorithm": top_n, "top": whole("top", top, 1, scored)}
