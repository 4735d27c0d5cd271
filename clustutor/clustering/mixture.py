"""A mixture of Gaussians, fitted by expectation-maximisation (EM)."""

from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import ALL, Array
from ..core.checks import within_limit
from ..core.formula import formula, joined
from ..core.marks import Ellipses, Mark
from ..core.working import Block, Table
from .soft import Soft

FLOOR = 1e-6  # of the data's own variance: no Gaussian is narrower, so none collapses on a point


class Gaussians(NamedTuple):
    weights: Array
    means: Array
    covariances: Array


class GaussianMixture(Soft):
    """EM starts from equal weights, and round Gaussians of one width at the starting centres."""

    title, objective, share, tolerance = (
        "Gaussian mixture",
        "log-likelihood",
        "responsibility",
        1e-5,
    )
    pseudocode = (
        "start with k round Gaussians",
        "repeat",
        "    E: share each point out by weight * density",
        "    M: refit each weight, mean and covariance to its shares",
        "until they all but stop changing",
    )

    def __init__(
        self, data: Any, k: int, init: Any = "k-means++", seed: int = 0, max_rounds: int = 300,
        restarts: int | None = None,
    ) -> None:  # fmt: skip
        self.solve(data, k, init, seed, max_rounds, restarts)
        self.weights, self.means, self.covariances = self.trail[-1]
        self.log_likelihood = -self.cost

    def begin(self, centres: Array) -> Gaussians:
        width = centres.shape[1]
        within_limit(self.title, width, 100, "columns")
        variance = (self.distances(centres).min(axis=0) ** 2).mean() / width
        rounds = self._floored(np.array([np.eye(width) * variance] * self.k))
        return Gaussians(np.full(self.k, 1 / self.k), centres, rounds)

    def _floored(self, covariances: Array) -> Array:
        deviations = self.data.remembered("deviations", lambda: self.points.std(axis=0))
        scale = np.where(deviations > 1e-9 * self.spread, deviations, self.spread)
        variances, axes = np.linalg.eigh(covariances / np.outer(scale, scale))
        return (axes * np.maximum(variances, FLOOR)[:, None]) @ axes.mT * np.outer(scale, scale)

    def _logs(self, fitted: Gaussians, rows: Any = ALL) -> Array:
        """ln(weight * density), with a row for each Gaussian and a column for each point."""
        roots = np.linalg.cholesky(fitted.covariances)
        offsets = np.linalg.inv(roots) @ (self.points[rows].T - fitted.means[:, :, None])
        volumes = np.log(np.diagonal(roots, axis1=1, axis2=2) * (2 * np.pi) ** 0.5).sum(axis=1)
        return (np.log(fitted.weights) - volumes)[:, None] - (offsets**2).sum(axis=1) / 2

    def assign(self, fitted: Gaussians) -> Array:
        logs = self._logs(fitted)
        shares = np.exp(logs - logs.max(axis=0))
        return (shares / shares.sum(axis=0)).T

    def update(self, shares: Array, fitted: Gaussians) -> Gaussians:
        totals, means = (
            np.maximum(shares.sum(axis=0), 1e-300),
            self.weighted_means(shares, fitted.means),
        )
        offsets = self.points.T - means[:, :, None]
        covariances = (offsets * shares.T[:, None]) @ offsets.mT / totals[:, None, None]
        return Gaussians(totals / len(shares), means, self._floored(covariances))

    def settled(self, before: Gaussians, after: Gaussians) -> bool:
        widths = [
            np.sqrt(np.diagonal(each.covariances, axis1=1, axis2=2)) for each in (before, after)
        ]
        moves = np.abs(after.means - before.means) + np.abs(widths[1] - widths[0])
        return bool((moves <= 10 * self.tolerance * widths[1]).all())

    def cost_of(self, shares: Array, fitted: Gaussians) -> float:
        return -float(np.logaddexp.reduce(self._logs(fitted), axis=0).sum())

    def reported(self, cost: float) -> float:
        return -cost

    def positions(self, fitted: Gaussians) -> Array:
        return fitted.means

    def painted(self, shares: Array | None, fitted: Gaussians) -> list[Mark]:
        rings = Ellipses(fitted.means, 4 * fitted.covariances, np.arange(self.k), "2σ ellipse")
        return [rings, *super().painted(shares, fitted)]

    def shares_worked(self, row: int, fitted: Gaussians, shares: Array) -> list[Block]:
        logs, best = self._logs(fitted, [row])[:, 0] - np.log(fitted.weights), shares.argmax()
        terms = [
            formula("# × #", weight, np.exp(log))
            if abs(log) < 200
            else formula("# × e^#", weight, log)
            for weight, log in zip(fitted.weights, logs, strict=True)
        ]
        template = r"r_# = \frac{weight_# × density_#}{Σ weight × density} = \frac{#}{#} = #"
        return [
            formula(template, best, best, best, terms[best], joined("+", terms, 4), shares[best])
        ]

    def centre_worked(self, cluster: int, shares: Array, after: Gaussians) -> list[Block]:
        names, covariance = self.data.columns[:4], after.covariances[cluster]
        return [
            formula(
                r"weight_# = \frac{Σ r}{n} = \frac{#}{#} = #",
                cluster,
                shares.sum(),
                len(shares),
                after.weights[cluster],
            ),
            self.mean_worked(cluster, shares, after.means[cluster]),
            Table(
                ["covariance", *names],
                [[n, *line[:4]] for n, line in zip(names, covariance, strict=False)],
            ),
        ]
