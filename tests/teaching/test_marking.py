"""Questions in parts, marked against the working of a simulated learner."""

import numpy as np
import pandas as pd
import pupil
import pytest

import clustutor as ct
from clustutor import measures as m


def on_points(method, work, *settings):
    return lambda points: (method(points, *settings), lambda paper: work(paper, points, *settings))


def in_rounds(method, work):
    def both(points):
        run = method(points, 2, init=["X1", "X2"])
        turns = len([key for key in ct.question(run).parts if key.startswith("assignment")])
        return run, lambda paper: work(paper, points, turns)

    return both


def kmodes(points):
    rows = np.array(list("uvw"))[np.c_[points % 3, points // 5]]
    rows[1] = [{"u": "v", "v": "w", "w": "u"}[each] for each in rows[0]]
    run = ct.kmodes(pd.DataFrame(rows, columns=list("abcd")), 2, init=["X1", "X2"])
    return run, lambda paper: pupil.kmodes(paper, rows, run.rounds)


def silhouette(points):
    labels = 1 * (np.argsort(np.argsort(points[:, 0])) > 2)
    return m.silhouette(points, labels), lambda paper: pupil.silhouette(paper, points, labels)


def by_cluster(measure):
    def both(points):
        counts = points[:3] + 1
        clusters, classes = (np.repeat(each.ravel(), counts.ravel()) for each in np.indices((3, 2)))
        run = getattr(m, measure)(clusters, classes)
        return run, lambda paper: pupil.by_cluster(paper, counts, measure)

    return both


KINDS = {
    "OF1": on_points(ct.distance_outliers, pupil.of1, 2),
    "OF2": on_points(ct.density_outliers, pupil.of2, 2),
    "LOF": on_points(ct.lof, pupil.lof, 2),
    "LDOF": on_points(ct.ldof, pupil.ldof, 3),
    "DBSCAN": on_points(ct.dbscan, pupil.dbscan, 4, 3),
    "k-means": in_rounds(ct.kmeans, pupil.kmeans),
    "PAM": in_rounds(ct.kmedoids, pupil.pam),
    "k-modes": kmodes,
    "single": on_points(ct.agglomerative, pupil.agglomerative, "single"),
    "complete": on_points(ct.agglomerative, pupil.agglomerative, "complete"),
    "average": on_points(ct.agglomerative, pupil.agglomerative, "average"),
    "DIANA": on_points(ct.diana, pupil.diana),
    "silhouette": silhouette,
    "entropy": by_cluster("entropy"),
    "purity": by_cluster("purity"),
}


def seven_points(seed):
    cells = np.random.default_rng(seed).permutation(144)[:7]
    return np.c_[cells // 12, cells % 12]


def papers(kind, seed):
    """The question, with honest working and then working with a slip at each part in turn."""
    run, work = KINDS[kind](seven_points(seed))
    question = ct.question(run)
    for key in [None, *question.parts]:
        paper = pupil.Paper(key, seed)
        work(paper)
        if key is None or paper.slipped:
            yield question, paper


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_one_slip_is_located_and_no_other_line_is_blamed(kind, seed):
    for question, paper in papers(kind, seed):
        marked = question.mark(paper.lines)
        lost = [key for key, line in marked.parts.items() if not line.marks]
        assert marked.first_slip == paper.slip_at
        assert lost == ([paper.slip_at] if paper.slip_at else [])


LINE = ct.kmeans([0, 2, 3, 10], 2, [0, 2])


def statuses(marked):
    return {key: line.status for key, line in marked.parts.items()}


def test_parts_may_be_blank_and_later_ones_still_follow():
    marked = ct.question(LINE, at=1).mark(
        {"Centres  1": "0, 6", "sse": "16 + 9 + 16", "distances 1": ""}
    )
    assert list(statuses(marked).values()) == ["blank", "blank", "wrong", "follows"]
    assert (marked.score, marked.out_of) == (1, 4)


def test_the_teacher_chooses_parts_wording_and_marks():
    question = ct.question(LINE, parts={"centres": None, "sse": {"prompt": "<b>?", "marks": 3}})
    assert list(question.parts) == ["centres 1", "centres 2", "centres 3", "centres 4", "sse"]
    assert (question.parts["sse"].prompt, question.mark({"sse": 4.67}).score) == ("<b>?", 3)
    assert "&lt;b&gt;" in question._repr_html_()
    with pytest.raises(ct.InputError, match="no part 'see'.*sse"):
        question.mark({"see": 1})


def test_an_unreadable_line_is_not_marked_wrong():
    line = ct.question(LINE).mark({"sse": "about X1"}).parts["sse"]
    assert line.status == "blank" and line.doubtful and "such as" in line.comment


def test_a_known_mistake_is_named_at_its_line():
    question = ct.question(ct.distance_outliers("table-10-10", 2), at="X9")
    marked = question.mark({"neighbourhood X9": "X5 X6", "score X9": 1.21})
    assert marked.parts["neighbourhood X9"].mistakes == ("dropped tie",)
    assert marked.parts["score X9"].status == "follows"


def test_the_other_side_of_a_tie_is_right_all_the_way_down():
    answers = {"merge 1": "{X2} {X3}", "height 2": 4, "merge 2": "{X1} {X2 X3}", "height 3": 7}
    marked = ct.question(ct.agglomerative([0, 2, 4, 7], "complete")).mark(answers)
    assert {statuses(marked)[key] for key in answers} == {"right"}


def test_a_threshold_and_a_membership_are_followed_through():
    cut = ct.question(ct.threshold(ct.distance_outliers([1, 2, 4, 8, 20], 2)))
    assert statuses(cut.mark({"threshold": 3, "outliers": "X5, X4"}))["outliers"] == "follows"
    fuzzy = ct.question(ct.fuzzy_cmeans([1, 2, 4, 8, 9], 2, init=[2, 8], max_rounds=1))
    marked = fuzzy.mark({"membership X3": "0.67", "centres": "1.98, 8.25"})
    assert statuses(marked)["centres"] == "follows"
