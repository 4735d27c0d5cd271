"""The lessons as files, `clustutor lab`, and `clustutor verify`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

import clustutor as ct
from clustutor import cli
from clustutor.teaching import course

ROOT = Path(__file__).parents[2]


def test_lab_keeps_a_learners_edits_and_passes_options_on(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    monkeypatch.setattr(course, "open_lab", lambda *call: opened.append(call))
    monkeypatch.chdir(tmp_path)
    cli.main(["lab", "mine", "--no-browser"])
    edited, deleted, *_ = sorted(Path("mine").iterdir())
    edited.write_text("my work")
    deleted.unlink()
    cli.main(["lab", "mine"])
    cli.main(["lab", "--port", "9000"])
    assert edited.read_text() == "my work" and deleted.exists()
    assert opened[0] == (Path("mine"), ["--no-browser"])
    assert opened[2] == (Path("clustutor-lessons"), ["--port", "9000"])


@pytest.mark.parametrize("path", course.lessons(), ids=lambda path: path.stem)
def test_a_lesson_was_run_and_its_links_work(path):
    cells = nbformat.read(path, 4).cells
    counts = [cell.execution_count for cell in cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    links = re.findall(r"\]\((\S+\.ipynb)\)", "".join(cell.source for cell in cells))
    assert links and all((path.parent / link).exists() for link in links)


@pytest.mark.parametrize("path", course.lessons(), ids=lambda path: path.stem)
def test_each_long_decimal_in_the_prose_is_in_an_output(path):
    cells = nbformat.read(path, 4).cells
    outputs = [o for cell in cells for o in cell.get("outputs", [])]
    shown = " ".join(o.get("text") or o.data.get("text/plain", "") for o in outputs)
    prose = " ".join(cell.source for cell in cells if cell.cell_type == "markdown")
    prose = re.sub(r"<details.*?</details>", "", prose, flags=re.DOTALL)  # answers to sliders
    assert {n for n in re.findall(r"\d+\.\d{3,}", prose) if n not in shown} == set()


def test_a_changed_formula_fails_a_lesson(tmp_path):
    for folder in ("clustutor", "data"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    lesson = shutil.copy(course.lessons()[1], tmp_path)
    source = tmp_path / "clustutor" / "algorithms" / "outliers" / "distance_outliers.py"
    text = source.read_text(encoding="utf-8")
    source.write_text(text.replace("(near.distances)", "(near.distances**2)"), encoding="utf-8")
    result = subprocess.run(
        [sys.executable, "-m", "pytest", "-x", "--nbval", "--nbval-current-env", lesson],
        cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(tmp_path)}, capture_output=True,
    )  # fmt: skip
    assert result.returncode == 1 and b"Cell outputs differ" in result.stdout


def test_the_books_verify(capsys):
    assert cli.main(["verify"]) == 0
    text = capsys.readouterr().out
    assert "(1 + 1.41 + 1.41) / 3 = 1.2733" in text and "stand-in" in text
    rounded = {f.printed for f in ct.verify().findings if f.verdict == "agrees once rounded"}
    assert rounded >= {"1.27", "0.79"}


def test_a_wrong_formula_fails_verification(monkeypatch, capsys):
    right = ct.distance_outliers.function

    def doubled(data, k, metric, note):
        return {"scores": 2 * right(data, k, metric, note)["scores"]}

    monkeypatch.setattr(ct.distance_outliers, "function", doubled)
    assert cli.main(["verify", "10-12"]) == 1
    assert "DISAGREES" in capsys.readouterr().out


def test_a_readers_own_table_is_checked(table):
    assert not ct.verify("10-12", data=table.moved("X7", (6, 9))).ok


def test_an_unknown_example(capsys):
    assert cli.main(["verify", "10-99"]) == 2
    assert "Choose from 10-12" in capsys.readouterr().err
