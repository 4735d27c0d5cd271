import os
import subprocess
import sys

import numpy as np
import pytest

import clustutor as ct
from clustutor.teaching.answers import spelled
from clustutor.teaching.mistakes import MISTAKES
from clustutor.teaching.questions import question
from clustutor.teaching.topics import TOPICS
from clustutor.widgets.practice import PracticeBox


@pytest.mark.parametrize("topic", TOPICS)
def test_an_exercise_takes_its_answer_and_exposes_its_mistakes(topic):
    exercises = [ct.exercise(topic, seed) for seed in range(6)]
    assert len({each.question for each in exercises}) >= 5
    for each in exercises:
        assert each.check(each.answer).correct and each.check(spelled(each.answer)).correct
        assert not hasattr(each.run, "data") or not (each.run.data.points % 1).any()
        assert each.hints() and spelled(each.answer) in each.solution()
        asked = question(each.run, each.answer, each.at, each.problem.what)
        for mistake in (m for m in MISTAKES if m.name in each.problem.exposes):
            wrong = asked.read(mistake.made_in(each.run, 1)[0])
            if not isinstance(wrong, float) or np.isfinite(wrong):
                assert mistake.name in each.check(wrong).mistakes


def test_a_seed_gives_one_exercise_in_any_process():
    code = f"import clustutor as ct; print([ct.exercise(t, 7).question for t in {list(TOPICS)}])"
    other = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "5"}, text=True
    )
    assert other.strip() == str([ct.exercise(topic, 7).question for topic in TOPICS])


def test_the_practice_box():
    box = PracticeBox(ct.exercise("distance_outliers", 1))
    for typed, reply in [
        ("", "Type an answer"),
        ("<b>", "&lt;b&gt;"),
        ("99", "Not right"),
        (f"{box.exercise.answer:.2f}", "Right."),
    ]:
        box.entry.value = typed
        box.check()
        assert reply in box.feedback.value
    box.hint(), box.hint()
    assert "neighbourhood of" in box.feedback.value
    box.reveal()
    assert "Answer:" in box.feedback.value
    box.another()
    assert box.exercise.seed == 2 and "Answer:" not in box.feedback.value


@pytest.mark.parametrize(
    ("topic", "answer"),
    [
        ("agglomerative", "1 2 3 4 5"),
        ("kmeans", "0 0 0 1 1 1"),
        ("lof", "X1 X2"),
        ("kmedoids", "X1 X2"),
    ],
)
def test_an_answer_to_another_question_is_not_marked(topic, answer):
    with pytest.raises(ct.InputError, match="Give"):
        ct.exercise(topic, 1).check(answer)
