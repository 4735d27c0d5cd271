"""What @method gives, to ours and to a learner's own."""

import pickle
import pydoc

import numpy as np
import pytest
from catalogue import MEASURES, METHODS

import clustutor as ct

PUBLIC = [getattr(ct, name) for name in ct.__all__] + list(vars(ct.measures).values())
BUILT_IN = {each.name: each for each in PUBLIC if isinstance(each, type(ct.dbscan))}


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_method_is_short_and_its_help_has_an_example(name):
    method = BUILT_IN[name]
    assert len([line for line in str(method.source).splitlines() if line.strip()]) <= 45
    text = pydoc.render_doc(method, renderer=pydoc.plaintext)
    assert f"{name}(" in text and ">>> " in text


@pytest.mark.parametrize("name", METHODS)
def test_each_line_of_pseudocode_has_its_line_of_python(name, table):
    run = METHODS[name](table)
    lines = run.source.splitlines()
    assert lines[0].startswith("def ") and '"""' not in run.source
    for line, (_, code) in enumerate(run.outline, 1):
        assert code in lines[run.source_line(line) - 1]


@pytest.mark.parametrize("name", METHODS | MEASURES)
def test_a_run_pickles_after_use_and_stays_read_only(name, table):
    run = (METHODS | MEASURES)[name](table)
    working = str(run.explain())
    copy = pickle.loads(pickle.dumps(run))
    assert str(copy.explain()) == working
    assert not any(v.flags.writeable for v in vars(copy).values() if isinstance(v, np.ndarray))


def test_scikit_learns_names_point_to_ours(table):
    run = ct.kmeans(table, 2)
    with pytest.raises(AttributeError, match="called labels"):
        run.labels_  # noqa: B018
    with pytest.raises(AttributeError, match="rerun"):
        run.fit(table)
    with pytest.raises(ct.InputError, match="called k="):
        ct.kmeans(table, n_clusters=2)


@ct.method
def leaders(data, radius, note):
    heads, labels = [], []
    for row, point in enumerate(data.points):
        gaps = note("gaps", np.linalg.norm(data.points[heads] - point, axis=1), at=data.name(row))
        if not heads or gaps.min() > radius:
            heads.append(row)
        labels.append(heads.index(row) if row in heads else int(gaps.argmin()))
    return {"labels": note("labels", np.array(labels)), "heads": heads}


@ct.method(title="From the <median>")
def from_median(data, note):
    median = note("median", np.median(data.points, axis=0))
    return {"scores": np.abs(data.points - median).sum(axis=1)}


def test_a_learners_clustering_has_everything(tmp_path):
    run = leaders([0, 1, 5, 6, 20], 2)
    assert (list(run.labels), run.heads) == ([0, 0, 1, 1, 2], [0, 2, 4])
    assert "gaps" in run.explain() and "X3" in run.explain("X3") and "def leaders" in run.source
    assert ct.measures.sse(run).value == 1 and ct.plot(run, 2).figure
    explorer = ct.explore(run)
    explorer.controls["radius"].value = 6
    assert list(explorer.run.labels) == [0, 0, 0, 0, 1]
    assert "gaps" in ct.export(run, tmp_path / "own.html").read_text(encoding="utf-8")


def test_a_learners_detector_has_a_threshold_and_is_checked(table):
    run = from_median(table)
    assert ct.threshold(run, top=1).outliers == ("X7",) and "&lt;median&gt;" in run._repr_html_()
    assert ct.check(run, 10, at="X7") and not ct.check(run, 9, at="X7")


@pytest.mark.parametrize(
    ("result", "message"),
    [([0, 1, 0], "dict"), ({"other": 1}, "labels"), ({"labels": [0, 1]}, "3")],
)
def test_a_wrong_result_is_explained(result, message):
    with pytest.raises(ct.InputError, match=message):
        ct.method(lambda data, note: result)([1, 2, 3])
