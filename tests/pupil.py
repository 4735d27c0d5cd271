"""A simulated learner, who works from the definitions and carries on from what they wrote."""

from collections import Counter
from itertools import combinations, count
from math import dist, log2
from statistics import mean

import numpy as np


def name(row):
    return f"X{row + 1}"


def braces(rows):
    return "{" + " ".join(name(row) for row in sorted(rows)) + "}"


class Paper:
    """Keeps each line as text, and makes one slip at the given key."""

    def __init__(self, slip_at=None, seed=0):
        self.slip_at, self.random = slip_at, np.random.default_rng(seed)
        self.lines, self.slipped = {}, False

    def slips(self, key, possible=True):
        self.slipped |= key == self.slip_at and possible
        return key == self.slip_at and possible

    def pick(self, options):
        return list(options)[self.random.integers(len(options))]

    def number(self, key, value, decimals=2):
        value = round(value * 1.2 + 0.1 if self.slips(key) else value, decimals)
        self.lines[key] = f"{value:.{decimals}f}"
        return value

    def table(self, key, values, off=lambda value: value * 1.2 + 0.5):
        values = np.array(values, dtype=float)
        if self.slips(key):
            cell = self.random.integers(values.size)
            values.flat[cell] = off(values.flat[cell])
        values = values.round(2)
        rows = [" ".join(f"{value:.2f}" for value in row) for row in np.atleast_2d(values)]
        self.lines[key] = "; ".join(rows)
        return values

    def distances(self, points):
        below = np.tril_indices(len(points), -1)
        table = np.zeros((len(points), len(points)))
        pairs = zip(*below, strict=True)
        table[below] = self.table("distances", [dist(points[i], points[j]) for i, j in pairs])
        return table + table.T

    def rows(self, key, rows, every):
        """A slip takes in a point that does not belong."""
        rows, others = sorted(rows), sorted(set(every) - set(rows))
        if self.slips(key, bool(others)):
            rows = sorted([*rows, self.pick(others)])
        self.lines[key] = braces(rows)
        return rows

    def clusters(self, key, clusters, tied=()):
        """A slip moves a point to the next cluster. To move a tied point would be no slip."""
        clusters = [list(rows) for rows in clusters]
        large = [(at, rows) for at, rows in enumerate(clusters) if len(rows) > 2]
        moves = [(at, row) for at, rows in large for row in rows if row not in tied]
        if self.slips(key, len(clusters) > 1 and bool(moves)):
            at, row = self.pick(moves)
            clusters[at].remove(row)
            clusters[at - 1].append(row)
        self.lines[key] = " ".join(braces(rows) for rows in clusters if rows) or "none"
        return clusters


def neighbourhoods(paper, d, k):
    every = range(len(d))
    found = []
    for x in every:
        others = [y for y in every if y != x]
        kth = sorted(d[x, others])[k - 1]
        near = [y for y in others if d[x, y] <= kth]
        found.append(paper.rows(f"neighbourhood {name(x)}", near, others))
    return found


def of1(paper, points, k):
    d = paper.distances(points)
    for x, near in enumerate(neighbourhoods(paper, d, k)):
        paper.number(f"score {name(x)}", d[x, near].mean())


def relative_densities(paper, near, lengths):
    density = [
        paper.number(f"density {name(x)}", 1 / lengths[x, own].mean(), decimals=3)
        for x, own in enumerate(near)
    ]
    for x, own in enumerate(near):
        paper.number(f"score {name(x)}", mean(density[y] for y in own) / density[x])


def of2(paper, points, k):
    d = paper.distances(points)
    relative_densities(paper, neighbourhoods(paper, d, k), d)


def lof(paper, points, k):
    d = paper.distances(points)
    near = neighbourhoods(paper, d, k)
    kth = [paper.number(f"k-distance {name(x)}", d[x, own].max()) for x, own in enumerate(near)]
    relative_densities(paper, near, np.maximum(d, kth))


def ldof(paper, points, k):
    d = paper.distances(points)
    near = list(enumerate(neighbourhoods(paper, d, k)))
    outer = [paper.number(f"mean distance {name(x)}", d[x, own].mean()) for x, own in near]
    inner = [
        paper.number(f"inner distance {name(x)}", mean(d[pair] for pair in combinations(own, 2)))
        for x, own in near
    ]
    for x, _ in near:
        paper.number(f"score {name(x)}", outer[x] / inner[x])


def dbscan(paper, points, eps, min_pts):
    d, every = paper.distances(points), range(len(points))
    near = [
        paper.rows(f"neighbourhood {name(x)}", np.flatnonzero(d[x] <= eps), every) for x in every
    ]
    core = paper.rows("core", [x for x in every if len(near[x]) >= min_pts], every)
    clusters, taken = [], set()
    for seed in core:
        if seed not in taken:
            cluster = [seed]
            taken.add(seed)
            for x in cluster:
                reached = [y for y in near[x] if x in core and y not in taken]
                cluster += reached
                taken.update(reached)
            clusters.append(cluster)
    paper.clusters("clusters", clusters)


def assignment(paper, turn, distances):
    nearest = distances.argmin(axis=1)
    clusters = [np.flatnonzero(nearest == c) for c in range(distances.shape[1])]
    tied = np.flatnonzero(np.ptp(distances, axis=1) == 0)
    return paper.clusters(f"assignment {turn}", clusters, tied)


def kmeans(paper, points, rounds):
    centres = points[:2]
    for turn in range(1, rounds + 1):
        d = paper.table(f"distances {turn}", [[dist(p, c) for c in centres] for p in points])
        clusters = assignment(paper, turn, d)
        centres = paper.table(f"centres {turn}", [points[rows].mean(axis=0) for rows in clusters])
    errors = [
        dist(points[x], c) ** 2 for rows, c in zip(clusters, centres, strict=True) for x in rows
    ]
    paper.number("sse", sum(errors))


def kmodes(paper, rows, rounds):
    modes = rows[:2]
    for turn in range(1, rounds + 1):
        mismatches = [[(row != mode).sum() for mode in modes] for row in rows]
        clusters = assignment(
            paper, turn, paper.table(f"distances {turn}", mismatches, lambda n: n + 1)
        )
        modes = np.array(
            [[Counter(column).most_common(1)[0][0] for column in rows[own].T] for own in clusters]
        )
        least, times = Counter(rows[clusters[0], 0]).most_common()[-1]
        if paper.slips(f"centres {turn}", times < (rows[clusters[0], 0] == modes[0, 0]).sum()):
            modes[0, 0] = least
        paper.lines[f"centres {turn}"] = " ".join(f"({', '.join(mode)})" for mode in modes)
    cost = sum((rows[own] != mode).sum() for own, mode in zip(clusters, modes, strict=True))
    paper.number("cost", cost)


def pam(paper, points, rounds):
    d, medoids = paper.distances(points), [0, 1]
    for turn in range(1, rounds + 1):
        if turn > 1:
            others = [x for x in range(len(d)) if x not in medoids]
            swaps = [medoids, *(sorted([kept, x]) for kept in medoids for x in others)]
            swaps.sort(key=lambda swap: d[:, swap].min(axis=1).sum())
            medoids = swaps[-1] if paper.slips(f"medoids {turn}") else swaps[0]
            paper.lines[f"medoids {turn}"] = braces(medoids)
        clusters = assignment(paper, turn, d[:, medoids])
        cost = sum(d[rows, medoid].sum() for rows, medoid in zip(clusters, medoids, strict=True))
        paper.number(f"cost {turn}", cost)


def agglomerative(paper, points, linkage):
    d = paper.distances(points)
    members = {x: [x] for x in range(len(d))}
    for turn in range(1, len(d)):
        pairs = sorted(combinations(members, 2), key=lambda pair: d[pair])
        a, b = pairs[-1] if paper.slips(f"merge {turn}", d[pairs[-1]] > d[pairs[0]]) else pairs[0]
        paper.lines[f"merge {turn}"] = f"{braces(members[a])} {braces(members[b])}"
        paper.number(f"height {turn}", d[a, b])
        sizes = len(members[a]), len(members[b])
        members[a] += members.pop(b)
        if others := [x for x in members if x != a]:
            both = d[[a, b]][:, others]
            rules = {
                "single": both.min(0),
                "complete": both.max(0),
                "average": sizes @ both / sum(sizes),
            }
            d[a, others] = d[others, a] = paper.table(f"update {turn}", rules[linkage])


def diana(paper, points):
    d = paper.distances(points)
    clusters = [list(range(len(d)))]

    def mean_distance(x, rows):
        return mean([d[x, y] for y in rows if y != x] or [0])

    for turn in range(1, len(d)):
        clusters = sorted((c for c in clusters if len(c) > 1), key=lambda c: d[np.ix_(c, c)].max())
        widths = {d[np.ix_(c, c)].max() for c in clusters}
        rest = clusters.pop(0 if paper.slips(f"cluster {turn}", len(widths) > 1) else -1)
        if turn > 1:
            paper.lines[f"cluster {turn}"] = braces(rest)
        paper.number(f"height {turn}", d[np.ix_(rest, rest)].max())
        group = []
        for _ in count():
            pulls = [mean_distance(x, rest) - mean_distance(x, group) for x in rest]
            if len(rest) == 1 or (group and max(pulls) <= 0):
                break
            group.append(rest.pop(int(np.argmax(pulls))))
        clusters += paper.clusters(f"split {turn}", [group, rest])


def silhouette(paper, points, labels):
    d, every = paper.distances(points), range(len(points))

    def mean_distance(x, cluster):
        return mean(d[x, y] for y in every if y != x and labels[y] == cluster)

    a = [paper.number(f"a {name(x)}", mean_distance(x, labels[x])) for x in every]
    b = [paper.number(f"b {name(x)}", mean_distance(x, 1 - labels[x])) for x in every]
    s = [paper.number(f"score {name(x)}", (b[x] - a[x]) / max(a[x], b[x]), 3) for x in every]
    paper.number("silhouette", mean(s), decimals=3)


def by_cluster(paper, counts, measure):
    formulas = {
        "entropy": lambda shares: sum(-share * log2(share) for share in shares if share),
        "purity": max,
    }
    counts = paper.table("counts", counts, lambda n: n + 2)
    each = [
        paper.number(f"{measure} {cluster}", formulas[measure](row / row.sum()))
        for cluster, row in enumerate(counts)
    ]
    paper.number(measure, np.average(each, weights=counts.sum(axis=1)))
