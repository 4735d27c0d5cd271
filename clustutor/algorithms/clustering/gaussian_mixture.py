"""A mixture of Gaussians, fitted by expectation-maximisation (EM)."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...core.arrays import Floats
from ...core.checks import InputError, one_of, within_limit
from ...core.dataset import Dataset
from ...core.note import Note
from ...core.run import Values
from ..method import method
from .soft import soft_count, spread, with_start
from .starts import Init, Start

FLOOR = 1e-6  # of the data's own variance: no Gaussian is narrower, so none collapses on a point


class Gaussians(NamedTuple):
    weights: Floats
    means: Floats
    covariances: Floats

    def log_densities(self, points: Floats) -> Floats:
        """ln(density), with a row for each point and a column for each Gaussian."""
        roots = np.linalg.cholesky(self.covariances)
        offsets = np.linalg.inv(roots) @ (points.T - self.means[:, :, None])
        volumes = np.log(np.diagonal(roots, axis1=1, axis2=2) * (2 * np.pi) ** 0.5).sum(axis=1)
        return -(offsets**2).sum(axis=1).T / 2 - volumes

    @property
    def widths(self) -> Floats:
        return np.sqrt(np.diagonal(self.covariances, axis1=1, axis2=2))


@method(title="Gaussian mixture")
def gaussian_mixture(
    data: Dataset, start: Start, given: Values, held: Collection[str], max_rounds: int, note: Note
) -> Values:
    """Fit k Gaussians to the data, and share each point among them.

    Parameters
    ----------
    data : anything that load() takes
    k : int
        The number of Gaussians.
    init, seed, max_rounds, restarts : as for kmeans(). They settle the first means.
    variances : a number, k numbers, or k covariance matrices, optional
        The first variances. By default the Gaussians start round, and of one width.
    weights : k numbers that add up to 1, optional
        The first weights. By default they are equal.
    fixed : any of "weights", "means" and "variances", optional
        What EM is to leave as it started.

    Returns
    -------
    A run with `memberships`, `labels`, `weights`, `means`, `covariances` and `log_likelihood`.

    Examples
    --------
    >>> import clustutor as ct
    >>> run = ct.gaussian_mixture([0, 1, 2], k=2, init=[0, 2], variances=1, max_rounds=1)
    >>> run.memberships[0].round(4)
    array([0.8808, 0.1192])
    """
    fit = note("start", first_gaussians(data, start.centres, given))
    for turn in range(1, max_rounds + 1):
        logs = np.log(fit.weights) + note("log densities", fit.log_densities(data.points), at=turn)
        pulls = np.exp(logs - logs.max(axis=1, keepdims=True))  # weight * density, rescaled
        shares = note("memberships", pulls / pulls.sum(axis=1, keepdims=True), at=turn)

        before, (weights, means, covariances) = fit, fit
        if "weights" not in held:
            weights = np.maximum(shares.mean(axis=0), 1e-300)
        if "means" not in held:
            means = data.averages.weighted_means(shares, otherwise=means)
        if "variances" not in held:
            covariances = floored(data, weighted_covariances(data.points, shares, means))
        fit = note("centres", Gaussians(weights, means, covariances), at=turn)

        moves = np.abs(fit.means - before.means) + np.abs(fit.widths - before.widths)
        converged = (moves <= 1e-4 * fit.widths).all() and np.allclose(
            weights, before.weights, 0, 1e-4
        )
        if converged:
            break
    logs = np.log(fit.weights) + fit.log_densities(data.points)
    likelihood = note("log-likelihood", float(np.logaddexp.reduce(logs, axis=1).sum()))
    return {
        **fit._asdict(),
        "labels": shares.argmax(axis=1),
        "memberships": shares,
        "log_likelihood": likelihood,
        "cost": -likelihood,
        "converged": converged,
    }


def first_gaussians(data: Dataset, means: Floats, given: Values) -> Gaussians:
    k, columns = means.shape
    variance = (data.distances_to(means).min(axis=1) ** 2).mean() / columns
    rounds = floored(data, np.tile(variance * np.eye(columns), (k, 1, 1)))
    return Gaussians(np.full(k, 1 / k), means, rounds)._replace(**given)


def weighted_covariances(points: Floats, shares: Floats, means: Floats) -> Floats:
    offsets = points.T - means[:, :, None]
    totals = np.maximum(shares.sum(axis=0), 1e-300)
    return (offsets * shares.T[:, None]) @ offsets.mT / totals[:, None, None]


def floored(data: Dataset, covariances: Floats) -> Floats:
    deviations, widest = data.points.std(axis=0), spread(data)
    scale = np.where(deviations > 1e-9 * widest, deviations, widest)
    variances, axes = np.linalg.eigh(covariances / np.outer(scale, scale))
    return (axes * np.maximum(variances, FLOOR)[:, None]) @ axes.mT * np.outer(scale, scale)


@gaussian_mixture.settings
def _settings(
    data: Dataset,
    k: int,
    init: Init = "k-means++",
    seed: int = 0,
    max_rounds: int = 300,
    restarts: int | None = None,
    variances: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    fixed: str | Collection[str] = (),
) -> Values:
    k, columns = soft_count("Gaussian mixture", data, k), len(data.columns)
    within_limit("Gaussian mixture", columns, 100, "columns")
    given = {}
    if variances is not None:
        given["covariances"] = _covariances(variances, k, columns)
    if weights is not None:
        given["weights"] = _weights(weights, k)
    names = fixed.replace(",", " ").split() if isinstance(fixed, str) else np.ravel(list(fixed))
    held = [one_of("quantity to fix", name, ("weights", "means", "variances")) for name in names]
    arguments = {"algorithm": gaussian_mixture, "data": data, "given": given, "held": held}
    return with_start(arguments, k, init, seed, max_rounds, restarts)


def _covariances(variances: ArrayLike, k: int, columns: int) -> Floats:
    values = _numbers(variances)
    if values.shape in ((), (k,)):
        values = np.broadcast_to(values, (k,))[:, None, None] * np.eye(columns)
    square = values.shape == (k, columns, columns) and np.allclose(values, values.mT, atol=0)
    if not square or np.linalg.eigvalsh(values).min() <= 0:
        raise InputError(
            f"variances must be a positive number, k = {k} of them, or {k} covariance matrices of "
            f"{columns} by {columns}."
        )
    return values


def _weights(weights: ArrayLike, k: int) -> Floats:
    values = _numbers(weights)
    if values.shape != (k,) or values.min() <= 0 or abs(values.sum() - 1) > 0.011:
        raise InputError(f"weights must be k = {k} positive numbers that add up to 1.")
    return values / values.sum()


def _numbers(given: ArrayLike) -> Floats:
    """The numbers, or none at all if anything else is among them."""
    try:
        values = np.array(given, dtype=float)
    except (TypeError, ValueError):
        return np.empty(0)
    return values if np.isfinite(values).all() else np.empty(0)
