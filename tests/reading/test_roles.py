import numpy as np
import pandas as pd
import pytest

import clustutor as ct

RANDOM = np.random.default_rng(0)
TWO = pd.DataFrame(RANDOM.normal(size=(40, 2)).round(2), columns=["a", "b"])


@pytest.mark.parametrize(
    "title",
    [
        "rownames",
        "CustomerID",
        "CUSTOMERID",
        "customer_id",
        "ID#",
        "No.",
        "Index",
        "编号",
        "Sl. No",
        "",
    ],
)
def test_an_identifier_names_the_points(title):
    data = ct.load(f"{title},a,b\n7,1,2\n3,4,5\n9,7,7\n")
    assert (data.names, data.columns) == (("7", "3", "9"), ("a", "b"))
    assert "named by" in data.summary()


@pytest.mark.parametrize("title", ["acid", "NO", "refractive index", "x"])
def test_a_measurement_is_no_identifier(title):
    assert ct.load(f"{title},a\n1.5,1\n2.5,4\n3.5,2\n").columns == (title, "a")


def test_a_first_column_that_counts_the_rows():
    counted = TWO.assign(obs=range(1, 41))[["obs", "a", "b"]]
    assert ct.load(counted).columns == ("a", "b") and ct.load(counted).names[-1] == "40"
    assert ct.load(counted.to_csv(index=False, header=False)).columns == ("x", "y")
    assert len(ct.load(counted[:4].rename(columns={"obs": "t"})).columns) == 3
    assert len(ct.load(counted.to_numpy()).columns) == 3
    assert len(ct.load(counted.rename(columns={"obs": "x"})).columns) == 3
    assert ct.load(counted, ["obs", "a"]).columns == ("obs", "a")


@pytest.mark.parametrize("title", ["Class", "target", "label", "Species"])
def test_classes_are_set_aside_for_the_external_measures(title):
    data = ct.load(f"x,{title}\n0,1\n1,1\n8,2\n9,1\n")
    assert data.columns == ("x",) and f"Classes: {title}." in data.summary()
    run = ct.kmeans(data.scaled(), 2)
    assert ct.measures.purity(run).value == ct.measures.purity(run, title).value == 3 / 4


def test_a_file_that_is_listed_class_by_class_with_no_header():
    rows = np.c_[np.repeat([1, 2, 3], 12), RANDOM.normal(size=(36, 4)).round(2)]
    data = ct.load("\n".join(",".join(f"{cell:g}" for cell in row) for row in rows))
    assert (data.points == rows[:, 1:]).all() and data.classes == "column 1"


def test_roles_are_overruled():
    text = "a,b,class\n1,5,0\n2,5,1\n"
    assert ct.load(text, ["a", "class"]).columns == ("a", "class")
    assert ct.load(text, classes="B").classes == "b"
    assert list(ct.load(text, categorical="b").text) == ["b"]


def test_missing_or_repeated_names_block_nothing():
    names = ct.load("name,x\na,1\na,2\n,3\na (2),4\n").names
    assert names == ("a", "a (3)", "X3", "a (2)")


def test_categories_that_look_like_numbers():
    frame = pd.DataFrame({"x": [0, 1, 2], "kind": pd.Categorical([1, 1, 9])})
    assert ct.kprototypes(frame, 1).prototypes[0][-1] == "1"
    cars = ct.load("doors,safety\n2,low\n4,low\n5more,high\n4,low\n")
    assert ct.kmodes(cars, 1).prototypes[0] == ("4", "low")


def test_text_with_no_header_keeps_its_first_row():
    rows = "sunny,hot\nsunny,mild\nrain,hot\nrain,mild\n" * 3
    assert len(ct.load(rows)) == len(ct.load("outlook,temperature\n" + rows)) == 12


def test_what_a_frame_knows():
    assert ct.load(TWO.sort_values("a")).names == tuple(map(str, TWO.a.argsort()))
    assert list(ct.load(pd.to_timedelta(pd.Series([1, 2]), "m")).points[:, 0]) == [60, 120]


def test_long_serial_numbers_with_no_header():
    rows = np.c_[RANDOM.integers(10**6, 10**7, 12), RANDOM.integers(1, 11, (12, 5))]
    data = ct.load("\n".join(",".join(map(str, row)) for row in rows))
    assert (data.points == rows[:, 1:]).all() and data.names[0] == str(rows[0, 0])
