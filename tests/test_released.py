"""What people hold from format version 1: copies of the lessons, and keys that name a seed."""

import json
from hashlib import sha256
from pathlib import Path

import pytest

import clustutor as ct

STORED = Path(__file__).parent / "released"
LESSONS = json.loads((STORED / "lessons.json").read_text(encoding="utf-8"))
QUESTIONS = json.loads((STORED / "questions.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("lesson", LESSONS)
def test_the_code_of_a_released_lesson_runs(lesson, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for cell in LESSONS[lesson]:
        exec(cell, names)
    assert names["ct"] is ct


@pytest.mark.parametrize("topic", QUESTIONS)
def test_a_seed_keeps_its_question(topic):
    for seed, fingerprint in QUESTIONS[topic].items():
        question = ct.exercise(topic, int(seed)).question
        assert sha256(question.encode()).hexdigest()[:8] == fingerprint, seed
