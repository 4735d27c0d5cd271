"""The steps of EM for a mixture of Gaussians."""

from typing import Self

import numpy as np

from ...algorithms.clustering.gaussian_mixture import Gaussians, gaussian_mixture
from ...algorithms.clustering.starts import Start
from ...core.arrays import Floats
from ...core.checks import listed
from ...core.formula import formula, joined
from ...core.marks import Ellipses, Mark
from ...core.working import Block, Table, remark_if
from .soft import Soft


class GaussianMixture(Soft, explains=gaussian_mixture):
    objective, share = "log-likelihood", "responsibility"
    outline = (
        ("start with k Gaussians", '"start"'),
        ("repeat", "for turn"),
        ("    E: share each point out by weight * density", 'note("memberships"'),
        ("    M: refit each weight, mean and covariance to its shares", '"centres"'),
        ("until they all but stop changing", "if converged"),
    )
    means: Floats
    log_likelihood: float
    held: list[str]

    @property
    def centres(self) -> Floats:
        return self.means

    @property
    def final(self) -> float:
        return self.log_likelihood

    def one_round(self, turn: int) -> Self:
        fit = self.centres_after(turn - 1)
        return self.replay(start=Start(fit.means), given=fit._asdict(), max_rounds=1)

    def positions(self, fit: Gaussians) -> Floats:
        return fit.means

    def around(self, fit: Gaussians) -> list[Mark]:
        return [Ellipses(fit.means, 4 * fit.covariances, np.arange(self.k), "2σ ellipse")]

    def shares_worked(self, row: int, turn: int) -> list[Block]:
        logs, shares = self.noted("log densities", turn)[row], self.shares_in(turn)[row]
        terms = [
            formula("# × #", weight, np.exp(log))
            if abs(log) < 200
            else formula("# × e^#", weight, log)
            for weight, log in zip(self.centres_after(turn - 1).weights, logs, strict=True)
        ]
        best = shares.argmax()
        template = r"r_# = \frac{weight_# × density_#}{Σ weight × density} = \frac{#}{#} = #"
        values = terms[best], joined("+", terms, 4), shares[best]
        return [formula(template, best, best, best, *values)]

    def centre_worked(self, cluster: int, turn: int) -> list[Block]:
        shares, fit = self.shares_in(turn)[:, cluster], self.centres_after(turn)
        working = remark_if(self.held and not cluster, f"Held fixed: the {listed(self.held)}.")
        if "weights" not in self.held:
            template = r"weight_# = \frac{Σ r}{n} = \frac{#}{#} = #"
            working.append(
                formula(template, cluster, shares.sum(), len(shares), fit.weights[cluster])
            )
        if "means" not in self.held:
            working.append(self.mean_worked(cluster, shares, fit.means[cluster]))
        if "variances" not in self.held:
            names = self.data.columns[:4]
            lines = [[name, *fit.covariances[cluster, at, :4]] for at, name in enumerate(names)]
            working.append(Table(["covariance", *names], lines))
        return working
