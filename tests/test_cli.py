import subprocess
import sys

import pytest

from clustutor import cli


def test_solve(tmp_path, capsys):
    (tmp_path / "in.csv").write_text("Week 3\nid;x;kind\n7;0,5;u\n8;1,5;u\n9;5;v\n")
    command = ["solve", "distance_outliers", str(tmp_path / "in.csv"), "--k", "1"]
    assert cli.main(command) == 2
    assert "--columns 'x'" in capsys.readouterr().err
    command += ["--columns", "x", "--explain", "9", "--out", str(tmp_path / "in.csv")]
    assert cli.main(command) == 2
    assert capsys.readouterr().err.strip().endswith("--overwrite.")
    assert cli.main([*command, "--overwrite"]) == 0
    out = capsys.readouterr().out
    assert "= 3.5" in out and "Not used: kind" in out
    assert cli.main(["solve", "k-means", "table-10-10", "--k", "2", "--init", "1,1", "6,8"]) == 0


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("dbscan table-10-10 --eps 1", "needs --min-pts"),
        ("lof table-10-10 --k 2 --eps 1", "no setting --eps"),
        ("lof table-10-10 --k two", "whole number"),
        ("loff table-10-10", "Did you mean 'lof'"),
        ("kmeans table-10-10 --k 2 --incremental maybe", "True or False"),
        ("lof nowhere.csv --k 2", "no file"),
    ],
)
def test_solve_refuses_in_one_line(capsys, command, message):
    assert cli.main(["solve", *command.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_negative_centres(capsys):
    assert cli.main(["solve", "kmeans", "table-10-10", "--k", "2", "--init", "-3,-3", "5,5"]) == 0
    assert "2 clusters" in capsys.readouterr().out


def test_a_remedy_is_a_flag_and_it_works(tmp_path, capsys):
    (tmp_path / "d.csv").write_text(",Я,б,в\nЯ,0,2,6\nб,2,0,5\nв,6,5,0\n", encoding="cp1251")
    command = ["solve", "agglomerative", str(tmp_path / "d.csv"), "--encoding", "cp1251"]
    assert cli.main(command) == 2 and "pass --distances" in capsys.readouterr().err
    assert cli.main([*command, "--distances"]) == 0 and "Я" in capsys.readouterr().out


def test_a_closed_pipe_prints_nothing():
    command = [sys.executable, "-m", "clustutor", "verify"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
