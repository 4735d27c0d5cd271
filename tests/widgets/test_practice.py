import clustutor as ct
from clustutor.widgets.practice import PracticeBox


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
    assert "The distances from" in box.feedback.value
    box.reveal()
    assert "Answer:" in box.feedback.value
    box.another()
    assert box.exercise.seed == 2 and "Answer:" not in box.feedback.value


def test_working_in_steps_keeps_what_was_typed():
    box = PracticeBox(ct.exercise("distance_outliers", 1))
    box.work_in_steps()
    (form,) = box.steps.children
    *_, score = form.fields.values()
    score.cells[0][0].value = f"{box.exercise.answer:.2f}"
    box.work_in_steps()
    assert box.steps.children == (form,) and "right" in score.mark.value


def test_text_that_arrives_after_enter_is_what_gets_marked():
    box = PracticeBox(ct.exercise("distance_outliers", 1))
    box.entry.value = f"{box.exercise.answer:.2f}"
    box.check()
    box.entry.value += "99"
    assert "Not right" in box.feedback.value
