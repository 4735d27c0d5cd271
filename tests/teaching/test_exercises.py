import os
import subprocess
import sys
from collections import Counter

import pytest

import clustutor as ct
from clustutor.teaching.topics import DRILLS

TOPICS = list(DRILLS)


def typed(exercise):
    """The answer, as the solution gives it."""
    return next(iter(exercise.solution())).removeprefix("Answer: ")


@pytest.mark.parametrize("topic", TOPICS)
def test_an_exercise_takes_its_answer_whole_or_in_steps_and_no_hint_gives_it(topic):
    exercises = [ct.exercise(topic, seed) for seed in range(6)]
    assert len({each.question for each in exercises}) >= 5
    for each in exercises:
        assert each.check(each.answer) and each.check(typed(each))
        assert not hasattr(each.run, "data") or not (each.run.data.points % 1).any()
        for hint in each.hints():
            assert not hint.endswith(f" {typed(each)}.") and "explain(" not in hint
        steps = each.in_steps()
        marked = steps.mark({key: part.answer for key, part in steps.parts.items()})
        assert marked.score == marked.out_of > 0


@pytest.mark.parametrize("topic", [t for t in TOPICS if isinstance(ct.exercise(t).answer, float)])
def test_no_number_serves_for_many_seeds(topic):
    answers = Counter(round(ct.exercise(topic, seed).answer, 2) for seed in range(100))
    assert max(answers.values()) <= 30


def test_every_kind_of_subspace_outlier_occurs():
    answers = {ct.exercise("subspace_outliers", seed).answer for seed in range(20)}
    assert answers == {"normal", "trivial", "weak", "strong"}


def test_a_seed_gives_one_exercise_in_any_process():
    code = f"import clustutor as ct; print([ct.exercise(t, 7).question for t in {list(TOPICS)}])"
    other = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "5"}, text=True
    )
    assert other.strip() == str([ct.exercise(topic, 7).question for topic in TOPICS])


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
