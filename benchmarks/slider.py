"""Key press to painted picture in real JupyterLab: the explorer against `interact`.

    python benchmarks/slider.py

Both sides get the same data, slider and key presses, and take turns in one page. In the pause after
a move the explorer makes the next picture along. "Onward" presses go on to new values, so they gain
from that. "Unforeseen" presses turn round each time, so like a drag or a jump they do not.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import lab  # noqa: E402

PRESSES = 16
SETUP = """
import ipywidgets, matplotlib.pyplot as plt, numpy as np, clustutor as ct
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_blobs
from sklearn.neighbors import LocalOutlierFactor
n = {n}
X = make_blobs(n, centers=4, cluster_std=0.8, random_state=3)[0] if n > 11 else None
X = ct.load("table-10-10").points if X is None else X
"""
METHODS = {
    "DBSCAN, Eps": (
        "ct.dbscan(X, {11: 1, 300: 0.4, 5000: 0.15}[n], 4)",
        "DBSCAN(eps=value, min_samples=4).fit_predict(X)",
    ),
    "OF2, k": (
        "ct.density_outliers(X, 1)",
        "LocalOutlierFactor(n_neighbors=value).fit(X).negative_outlier_factor_",
    ),
}
BASELINE = """
ours = next(iter(explorer.controls.values()))
slider = type(ours)(ours.value, min=ours.min, max=ours.max, step=ours.step)
@ipywidgets.interact(value=slider)
def baseline(value):
    plt.figure(figsize=(4.7, 4.7))
    plt.scatter(X[:, 0], X[:, 1], c={colours}, s=12)
    plt.show()
"""
# From the key going down until the frame that holds the new picture has been painted.
TIMER = """cell => { window.timing = new Promise(done => {
  const picture = () => cell.querySelector('.ct-picture, .widget-interact img');
  const images = () => [...cell.querySelectorAll('.ct-pictures img[src], .widget-interact img')];
  const state = () => images().map(each => each.src) + cell.querySelector('.ct-where')?.textContent;
  const before = picture(), was = state();
  let start;
  addEventListener('keydown', () => (start = performance.now()), {once: true, capture: true});
  const watch = new MutationObserver(async () => {
    if (!picture() || (picture() === before && state() === was)) return;
    watch.disconnect();
    await Promise.all(images().map(each => each.decode()));
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  });
  watch.observe(cell, {subtree: true, childList: true, attributes: true});
  setTimeout(() => { watch.disconnect(); done(null); }, 2000);
}); }"""


def press(page, cell, target, key):
    cell.evaluate("cell => cell.scrollIntoView({block: 'end'})")
    cell.locator(target).first.focus()
    page.wait_for_timeout(250)
    cell.evaluate(TIMER)
    page.keyboard.press(key)
    return page.evaluate("timing")


def measure(jupyter, n, run, colours):
    cells = (
        SETUP.format(n=n),
        f"explorer = ct.explore({run})\nexplorer",
        BASELINE.format(colours=colours),
    )
    page = jupyter.run_cells(*cells)
    page.wait_for_selector(".widget-interact img")
    _, ours, theirs = page.locator(".jp-CodeCell").all()[:3]
    count = 9 if n == 11 and "outliers" in run else PRESSES  # k ends at 10

    def medians(keys):
        times = [
            [press(page, cell, ".noUi-handle", key) for cell in (ours, theirs)] for key in keys
        ]
        return [median(filter(None, side)) for side in zip(*times, strict=True)]

    onward = medians(["ArrowRight"] * count)
    unforeseen = medians(["ArrowLeft", "ArrowRight"] * (PRESSES // 2))
    ours.get_by_role("button", name="First").click()
    stepped = [press(page, ours, "[data-do=next]", "Enter") for _ in range(PRESSES)]
    jupyter.leave(page)
    return onward, unforeseen, (median(filter(None, stepped)), onward[1])


if __name__ == "__main__":
    print("| Slider | Points | Onward | Unforeseen | Next step |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch, lab.started(Path(scratch)) as jupyter:
        for name, method in METHODS.items():
            for n in (11, 300, 5000):
                cells = [
                    f"{theirs:.0f} / {ours:.0f} = {theirs / ours:.1f}x"
                    for ours, theirs in measure(jupyter, n, *method)
                ]
                print(f"| {name} | {n:,} | {' | '.join(cells)} |", flush=True)
