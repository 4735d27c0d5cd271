"""Files that clustutor writes, from the library and from the command."""

import csv
import shutil
import subprocess

import pandas as pd
import pytest
from catalogue import AWKWARD, METHODS
from PIL import Image

import clustutor as ct
from clustutor import cli
from clustutor.views import latex

NAMES = [*AWKWARD, "点一", "Zoë", "[a]~^|", "-1"]


@pytest.fixture
def awkward(table):
    return pd.DataFrame(table.points, NAMES, ["a_b", "50%"])


def compiled(path, engine):
    if not (shutil.which(engine) and shutil.which("pdftotext")):
        pytest.skip(f"needs {engine} and pdftotext")
    done = subprocess.run(
        [engine, "-halt-on-error", "-interaction=nonstopmode", path.name],
        cwd=path.parent,
        capture_output=True,
    )
    assert done.returncode == 0, done.stdout[-1500:]
    return subprocess.check_output(["pdftotext", path.with_suffix(".pdf"), "-"], encoding="utf-8")


@pytest.mark.parametrize(("engine", "wide"), [("pdflatex", "[U+70B9]"), ("xelatex", "点一")])
def test_latex_compiles_and_names_stay_text(tmp_path, awkward, engine, wide):
    text = compiled(ct.export(ct.density_outliers(awkward, 2), tmp_path / "run.tex"), engine)
    assert all(name in text for name in ["<b>", "& 50%", "$x$", "=1+1", "2.2295", wide])


def test_the_working_of_every_method_compiles(tmp_path, awkward):
    run = ct.kmeans(awkward, 2)
    measured = [
        ct.measures.silhouette(run),
        ct.measures.i_index(run),
        ct.measures.entropy("tan-la-times"),
    ]
    blocks = [
        b
        for each in [*(make(awkward) for make in METHODS.values()), *measured]
        for b in each.explain()
    ]
    (tmp_path / "all.tex").write_text(latex.document(blocks), encoding="utf-8")
    assert "Local outlier factor" in compiled(tmp_path / "all.tex", "pdflatex")


@pytest.mark.filterwarnings("ignore:Glyph")
def test_each_format(tmp_path, awkward):
    run = ct.distance_outliers(awkward, 2)
    files = {
        e: ct.export(run, tmp_path / f"run.{e}")
        for e in ["md", "csv", "PNG", "svg", "pdf", "gif", "html"]
    }
    rows = list(csv.reader(files["csv"].read_text(encoding="utf-8-sig").splitlines()))
    assert {row[0] for row in rows} >= {"'=1+1", "点一", "<b>"} and float(
        rows[1][2]
    ) == pytest.approx(50**0.5 / 2)
    for page in files["md"], files["html"]:
        assert "&lt;b" in page.read_text(encoding="utf-8") and "<b>" not in page.read_text(
            encoding="utf-8"
        )
    assert "$x$" not in files["md"].read_text(encoding="utf-8")
    assert (
        Image.open(files["gif"]).n_frames == len(run.steps) and Image.open(files["PNG"]).width > 500
    )
    assert files["pdf"].read_bytes().startswith(b"%PDF") and b"<svg" in files["svg"].read_bytes()


@pytest.mark.parametrize("method", METHODS)
def test_every_method_exports_its_steps(tmp_path, method, table):
    run = METHODS[method](table.only(slice(4, None)))
    page = ct.export(run, tmp_path / "run.html").read_text(encoding="utf-8")
    assert page.count('class="ct-stage"') == min(len(run.steps), 200)
    assert len(pd.read_csv(ct.export(run, tmp_path / "run.csv"))) == 7


def test_nothing_is_overwritten_or_left_half_written(tmp_path, table, monkeypatch):
    run, path = ct.dbscan(table, 1, 3), tmp_path / "mine.md"
    path.write_text("my work")
    with pytest.raises(ct.InputError, match="exists already"):
        ct.export(run, path)
    with pytest.raises(ct.InputError, match="no format '.doc'"):
        ct.export(run, tmp_path / "run.doc")

    def interrupted(self, content):
        self.write_text("half")
        raise KeyboardInterrupt

    monkeypatch.setattr(type(path), "write_bytes", interrupted)
    with pytest.raises(KeyboardInterrupt):
        ct.export(run, path, overwrite=True)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "my work"


def test_worksheets(tmp_path):
    (tmp_path / "class.txt").write_text("<b>\nB & C\nD\n")
    command = ["worksheet", "--names", str(tmp_path / "class.txt"), "--out", str(tmp_path)]
    assert cli.main(command) == cli.main([*command, "--format", "tex"]) == 0
    sheets = [path.read_text(encoding="utf-8") for path in sorted(tmp_path.glob("sheet-*.html"))]
    assert len({sheet.split("Question 1")[1] for sheet in sheets}) == 3
    assert "&lt;b&gt;" in sheets[0] and not any("Answer" in sheet for sheet in sheets)
    assert cli.main([*command, "--seed", "1"]) == 2
    assert compiled(tmp_path / "key.tex", "pdflatex").count("Answer:") == 12
