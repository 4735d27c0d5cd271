"""Right answers to the coding exercises, as a learner might write them."""

from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist, pdist


def dbscan(points, eps, min_pts):
    near = [np.flatnonzero(row <= eps) for row in cdist(points, points)]
    core = [len(own) >= min_pts for own in near]
    labels, cluster = np.full(len(points), -1), 0
    for x in range(len(points)):
        if core[x] and labels[x] == -1:
            queue = list(near[x])
            for y in queue:
                if labels[y] == -1:
                    labels[y] = cluster
                    if core[y]:
                        queue.extend(near[y])
            cluster += 1
    return labels  # -1 is noise


def kmeans(points, centres):
    for _ in range(100):
        labels = cdist(points, centres).argmin(axis=1)
        moved = [
            np.mean(points[labels == c], axis=0) if c in labels else centre
            for c, centre in enumerate(centres)
        ]
        centres = np.array(moved)
    return labels


def neighbourhoods(points, k):
    d = cdist(points, points)
    np.fill_diagonal(d, np.inf)
    return d, [np.flatnonzero(row <= np.sort(row)[k - 1]) for row in d]


def distance_outliers(points, k):
    d, near = neighbourhoods(points, k)
    return [d[x, own].mean() for x, own in enumerate(near)]


def relative(near, lengths):
    density = np.array([1 / lengths[x, own].mean() for x, own in enumerate(near)])
    return [density[own].mean() / density[x] for x, own in enumerate(near)]


def density_outliers(points, k):
    d, near = neighbourhoods(points, k)
    return relative(near, d)


def lof(points, k):
    d, near = neighbourhoods(points, k)
    kth = np.sort(d)[:, k - 1]
    return relative(near, np.maximum(d, kth))


def ldof(points, k):
    d, near = neighbourhoods(points, k)
    return [np.mean(d[x, own]) / pdist(points[own]).mean() for x, own in enumerate(near)]


def agglomerative(points, linkage):
    rule = {"single": np.min, "complete": np.max, "average": np.mean}[linkage]
    clusters, heights = [[x] for x in range(len(points))], []

    def proximity(pair):
        return rule(cdist(points[pair[0]], points[pair[1]]))

    while len(clusters) > 1:
        a, b = min(combinations(clusters, 2), key=proximity)
        heights.append(proximity((a, b)))
        clusters.remove(b)
        a += b
    return heights


def silhouette(points, labels):
    scores = []
    for row, label in zip(cdist(points, points), labels, strict=True):
        own = row[labels == label]
        if len(own) == 1:
            scores.append(0)
            continue
        a = own.sum() / (len(own) - 1)
        b = min(row[labels == other].mean() for other in set(labels) - {label})
        scores.append((b - a) / max(a, b))
    return np.mean(scores)
