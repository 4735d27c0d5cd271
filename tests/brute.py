"""The definitions, written out slowly and with no use of clustutor. Ties are settled exactly."""

import math
from fractions import Fraction
from itertools import combinations
from statistics import fmean

import numpy as np

METRICS = ["euclidean", "manhattan", "chebyshev", "sqeuclidean", "cosine"]


def grid_points(seed, most=14, side=5):
    """Whole-number points that are full of ties and duplicates, and never at the origin."""
    random = np.random.default_rng(seed)
    return random.integers(1, side + 1, (random.integers(4, most), random.integers(1, 4)))


def exact(a, b, metric):
    """A fraction that orders pairs as the metric does, and the distance itself."""
    a, b = [Fraction(int(x)) for x in a], [Fraction(int(x)) for x in b]
    gaps = [abs(x - y) for x, y in zip(a, b, strict=True)]
    if metric == "cosine":  # coordinates are positive, so the squared cosine will do
        dot = sum(x * y for x, y in zip(a, b, strict=True))
        squared = dot * dot / (sum(x * x for x in a) * sum(y * y for y in b))
        return 1 - squared, 1 - math.sqrt(squared)
    key = {"manhattan": sum(gaps), "chebyshev": max(gaps)}.get(metric, sum(g * g for g in gaps))
    return key, math.sqrt(key) if metric == "euclidean" else float(key)


class Definitions:
    def __init__(self, points, k, metric="euclidean", rows=None):
        self.points, self.metric = points, metric
        self.rows = list(range(len(points))) if rows is None else rows
        self.k = min(k, len(self.rows) - 1)
        self.pairs = {
            (i, j): exact(points[i], points[j], metric) for i in self.rows for j in self.rows
        }

    def d(self, i, j):
        return self.pairs[i, j][1]

    def kth(self, i):
        return sorted(self.pairs[i, j] for j in self.rows if j != i)[self.k - 1]

    def neighbours(self, i):
        return [j for j in self.rows if j != i and self.pairs[i, j][0] <= self.kth(i)[0]]

    def copies(self, i):
        return [j for j in self.rows if self.pairs[i, j][0] == 0]

    def of1(self, i):
        return fmean(self.d(i, j) for j in self.neighbours(i))

    def of2(self, i):
        return fmean(1 / self.of1(j) for j in self.neighbours(i)) * self.of1(i)

    def lrd(self, i):
        return 1 / fmean(max(self.kth(j)[1], self.d(i, j)) for j in self.neighbours(i))

    def lof(self, i):
        return fmean(self.lrd(j) for j in self.neighbours(i)) / self.lrd(i)

    def inner(self, i):
        return fmean([self.d(a, b) for a, b in combinations(self.neighbours(i), 2)] or [0])

    def ldof(self, i):
        return self.of1(i) / self.inner(i) if self.inner(i) else 1

    def ratios(self, score):
        """A ratio score under the pile rule."""
        if score == "ldof":
            zero = [self.neighbours(i)[0] for i in self.rows if self.inner(i) == 0]
        else:
            zero = [i for i in self.rows if self.of1(i) == 0]
        piled = {j for i in zero for j in self.copies(i)}
        kept = [i for i in self.rows if i not in piled or i == self.copies(i)[0]]
        rest = Definitions(self.points, self.k, self.metric, kept)
        return [1 if i in piled else getattr(rest, score)(i) for i in self.rows]


def dbscan(points, eps_key, min_pts, metric="euclidean"):
    """The core rows, the clusters of core rows, and each border row's nearest core rows."""
    rows = range(len(points))
    key = {(i, j): exact(points[i], points[j], metric)[0] for i in rows for j in rows}
    near = {i: {j for j in rows if key[i, j] <= eps_key} for i in rows}
    core = {i for i in rows if len(near[i]) >= min_pts}
    clusters = []
    for i in sorted(core):
        touching = [cluster for cluster in clusters if cluster & near[i]]
        clusters = [c for c in clusters if c not in touching] + [{i}.union(*touching)]
    border = {
        i: [j for j in sorted(near[i] & core) if key[i, j] == min(key[i, c] for c in core)]
        for i in rows
        if i not in core and near[i] & core
    }
    return core, sorted(clusters, key=min), border


def disguises(points):
    """The same points in other units, at other offsets and in other types, each with its unit."""
    yield points * 0.1, 0.1
    yield points / 3 - 7, 1 / 3
    yield points * 0.1 + 1e6, 0.1
    yield points * 1e-30, 1e-30
    yield points * 1e30, 1e30
    yield points + 10**15, 1
    yield (points / 10).astype(np.float32), 0.1
    yield points.astype(np.float32) * np.float32(0.1), 0.1
    yield (points / 10 + 1000).astype(np.float32), 0.1
    yield (points * 20).astype(np.uint8), 20
