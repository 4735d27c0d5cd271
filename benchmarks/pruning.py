"""Does pruning pay? PLDOF and PMLDOF against plain LDOF, with their default Eps and MinPts.

python benchmarks/pruning.py
"""

import timeit

import numpy as np

import clustutor as ct

K = 20


def cases():
    for shape, n in (
        ("blobs", 5_000),
        ("moons", 5_000),
        ("unequal-densities", 5_000),
        ("blobs", 100_000),
    ):
        sets = [ct.generate(shape, n, seed, scatter=n // 100) for seed in range(3)]
        yield f"{shape}, {n:,} + 1%", [(s.points, s.column("group") < 0) for s in sets], 20
    cancer = ct.load("breast-cancer")
    malignant = cancer.column("diagnosis") == "malignant"
    rare = cancer.only(~malignant | (malignant.cumsum() <= 10))
    yield (
        "breast cancer, 357 + 10",
        [(rare.scaled().points, rare.column("diagnosis") == "malignant")],
        10,
    )


def figures(method, points, truth, top):
    arguments = (points, K) if method is ct.ldof else (points, K, top)
    seconds = min(timeit.repeat(lambda: method(*arguments).ranking, number=1, repeat=3))
    run = method(*arguments)
    found, scored = run.with_scores()[:top], len(run.with_scores())
    kept = np.isin(found, ct.ldof(points, K).order()[:top]).sum()
    return 1 - scored / len(points), scored, truth[found].sum() / top, kept, seconds * 1000


if __name__ == "__main__":
    print(
        "| Data | Method | Pruned | Scores computed | Precision at n | Of LDOF's top n | "
        "Time (ms) |"
    )
    print("|---|---|--:|--:|--:|--:|--:|")
    for name, sets, top in cases():
        for method in ct.ldof, ct.pldof, ct.pmldof:
            share, scored, precision, kept, ms = np.mean(
                [figures(method, *each, top) for each in sets], axis=0
            )
            print(
                f"| {name} | {method.__name__.upper()} | {share:.0%} | {scored:,.0f} "
                f"| {precision:.2f} | {kept:.1f} of {top} | {ms:.0f} |"
            )
