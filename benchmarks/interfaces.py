"""How long each way into clustutor takes, in milliseconds.

python benchmarks/interfaces.py
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import matplotlib
import nbformat
import numpy as np
from nbclient import NotebookClient

import clustutor as ct
from clustutor.teaching import course
from clustutor.teaching.methods import METHODS, first_run

matplotlib.use("Agg")
LARGE = [
    "distance_outliers",
    "density_outliers",
    "lof",
    "ldof",
    "pmldof",
    "dbscan",
    "kmeans",
    "fuzzy_cmeans",
    "gaussian_mixture",
    "grid_clusters",
]


def ms(work, *arguments):
    start = time.perf_counter()
    try:
        work(*arguments)
    except ct.InputError:  # check() has no question for this method
        return "-"
    return f"{(time.perf_counter() - start) * 1000:.0f}"


def wrong_answer(run):
    if hasattr(run, "scores"):
        return ct.check(run, 987.65, at=run.ranking[0])
    return ct.check(run, np.arange(len(run.data)) % 2)


def slowest_step(run):
    """Of twelve steps spread over a run, each built for the first time."""
    numbers = np.linspace(0, len(run.steps) - 1, 12).astype(int)
    return max(int(ms(run.step, number)) for number in numbers)


def methods(folder):
    print(
        "| Method, 3,000 points | Run | `explain()` | Slowest step | `plot` | `check` | "
        "Export `.md` | Export `.html` |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for name in METHODS:
        data = ct.generate("blobs", 2_000 if name == "diana" else 3_000)
        times, run = [ms(first_run, name, ct.load(data.points))], first_run(name, data)
        times += [
            ms(run.explain),
            slowest_step(run),
            ms(lambda r: ct.plot(r).figure.canvas.draw(), run),
        ]
        times += [
            ms(wrong_answer, run),
            *(ms(ct.export, run, folder / f"{name}.{e}") for e in ("md", "html")),
        ]
        print(f"| {name} | {' | '.join(map(str, times))} |", flush=True)
        matplotlib.pyplot.close("all")


def large():
    print("\n| Method, 100,000 points | Run | Slowest step |\n|---|--:|--:|")
    points = ct.generate("blobs", 100_000).points
    for name in LARGE:
        start, run = time.perf_counter(), first_run(name, ct.load(points))
        print(
            f"| {name} | {(time.perf_counter() - start) * 1000:.0f} | {slowest_step(run)} |",
            flush=True,
        )


def commands(folder):
    print("\n| Command | Time |\n|---|--:|")
    for words in "--help", "verify", "solve lof table-10-10 --k 2", "worksheet --students 30":
        command = [sys.executable, "-m", "clustutor", *words.split()]
        print(
            f"| `clustutor {words}` | "
            f"{ms(lambda c: subprocess.check_output(c, cwd=folder), command)} |"
        )


def lessons(folder):
    """Each in a new kernel, whose start is timed too. Peak memory is read as Linux gives it."""
    print("\n| Lesson | Time | Peak memory (MB) |\n|---|--:|--:|")
    peak = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    for path in course.lessons():
        notebook = nbformat.read(path, 4)
        notebook.cells.append(nbformat.v4.new_code_cell(peak))
        client = NotebookClient(notebook, resources={"metadata": {"path": folder}})
        taken = ms(client.execute)
        print(f"| {path.stem} | {taken} | {int(notebook.cells[-1].outputs[0].text) // 1024} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        ct.plot("blobs")  # load matplotlib before the clock starts
        large()
        commands(Path(scratch))
        print()
        methods(Path(scratch))
        lessons(scratch)
