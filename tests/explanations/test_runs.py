"""What holds for every method."""

import re
import subprocess
import sys
from html.parser import HTMLParser

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from catalogue import AWKWARD, CASES, DATA, METHODS

import clustutor as ct


@pytest.mark.parametrize(("method", "data"), CASES)
def test_every_step_and_point_is_explained(method, data):
    run = METHODS[method](DATA[data])
    assert all(1 <= step.line <= len(run.pseudocode) for step in run.steps)
    for shown in [run, run.explain(), *run.steps, *map(run.explain, run.data.names)]:
        assert str(shown).isascii() and not re.search(r"\b(nan|inf|None)\b|np\.", str(shown))
        assert "<p" in shown._repr_html_()
    assert sorted(run.table().index) == sorted(run.data.names)
    assert [step.sentence for step in run.steps[-2:]][-1] == run.steps[len(run.steps) - 1].sentence
    assert run.rerun().table().equals(run.table())


@pytest.mark.parametrize("method", METHODS)
def test_a_run_owns_its_data_and_never_changes(method, table):
    points = table.points.copy()
    run = METHODS[method](points)
    before = str(run.explain())
    points[0] = 99
    run.params.clear()
    assert str(run.explain()) == before
    assert not any(v.flags.writeable for v in vars(run).values() if isinstance(v, np.ndarray))
    with pytest.raises(AttributeError):
        run.data = None


@pytest.mark.parametrize("method", METHODS)
def test_long_output_is_shortened(method):
    run = METHODS[method](np.random.default_rng(0).normal(size=(400, 2)))
    assert len(str(run.explain())) < 25_000
    assert len(str(run.explain("X9"))) < 5_000 and len(str(run)) < 4_000


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, _):
        self.tags.add(tag)

    def handle_data(self, text):
        self.text += text


@pytest.mark.parametrize("method", METHODS)
def test_names_stay_text(method, table):
    run = METHODS[method](pd.DataFrame(table.points[4:], AWKWARD, ["$\\a$", "<i>"]))
    page = Page(run.explain()._repr_html_())
    assert not {"b", "i"} & page.tags and all(name in page.text for name in AWKWARD)
    figure = ct.plot(run, "$x$").figure
    figure.canvas.draw()
    assert "$\\bad{" in [text.get_text() for ax in figure.axes for text in ax.texts]


def test_formulas_read_rightly_with_their_tags_stripped(table):
    assert (
        "(1.4142+5.6569)/(2)"
        in Page(ct.distance_outliers(table, 2).explain("X7")._repr_html_()).text
    )


def test_plot_draws_a_true_circle_and_names_that_do_not_collide(table):
    _, ax = plt.subplots()
    assert ct.plot(ct.distance_outliers(table, 2), step="X11", ax=ax) is ax
    ax.figure.canvas.draw()
    assert ax.get_aspect() == 1
    assert np.linalg.norm(ax.patches[0].get_xy() - (5, 2), axis=1) == pytest.approx(3)
    boxes = [text.get_window_extent() for text in ax.texts]
    assert len(boxes) == 11 and all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_no_centre_covers_a_name(table):
    run = ct.kmeans(table, 2)
    ax = ct.plot(run, ax=plt.subplots()[1])
    ax.figure.canvas.draw()
    boxes = [text.get_window_extent().padded(4) for text in ax.texts]
    assert len(boxes) == 11
    assert not any(box.contains(*at) for at in ax.transData.transform(run.centres) for box in boxes)


@pytest.mark.parametrize(
    ("data", "caption"),
    [("one column", "One column"), ("three columns", "3 columns"), ("distances", "Only distances")],
)
def test_a_picture_says_what_it_shows(data, caption):
    assert caption in ct.plot(ct.distance_outliers(DATA[data], 2)).get_title()


def test_import_is_light():
    code = (
        "import sys, clustutor; print(*{'matplotlib', 'ipywidgets', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
