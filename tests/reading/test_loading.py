from io import StringIO

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist, squareform

import clustutor as ct

POINTS = [[1.5, 2], [3, -4], [5, 6.25]]
CLEAN = "name,x,y\na,1.5,2\nb,3,-4\nc,5,6.25\n"
SAVED = {
    "clean": CLEAN.encode(),
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").encode(),
    "quoted commas": b'name,x,y\na,"1,5",2\nb,3,-4\nc,5,"6,25"\n',
    "hint": b"sep=;\n" + CLEAN.replace(",", ";").encode(),
    "title": b"My points\n\n" + CLEAN.encode(),
    "padded title": b"My points,,\n,,\n" + CLEAN.encode() + b",,\n",
    "title with a comma": b"Points, week 3\n" + CLEAN.encode(),
    "no header": CLEAN.split("\n", 1)[1].encode(),
    "spaces": CLEAN.replace(",", "   ").encode(),
    "typed": CLEAN.replace(",", ", ").replace("name", "Name").replace("\n", " \n\n").encode(),
    "empty column": CLEAN.replace("\n", ",\n").encode(),
    "doubled tab": b"name\tx\ty\na\t\t1.5\t2\nb\t3\t-4\nc\t5\t\t6.25\n",
    "comments": b"# mine, all mine, 2027\n" + CLEAN.replace("b,", "# checked\nb,").encode(),
    "header in a comment": b"# name x y\n" + CLEAN.split("\n", 1)[1].replace(",", " ").encode(),
    "markdown": b"```\n| name | x | y |\n|:--|--:|--:|\n|a|1.5|2|\n|b|3|-4|\n|c|5|6.25|\n```\n",
    "from R": CLEAN.replace("name,", "").replace(",", " ").encode(),
    "units": b"name,x,y\na,1.5 mm,$2\nb,3 mm,$-4\nc,5 mm,$6.25\n",
    "json": pd.read_csv(StringIO(CLEAN)).to_json(orient="records").encode(),
    "arff": b"% Mine\n@relation r\n@attribute name {a,b,c}\n@attribute x real\n@attribute y real\n"
    + CLEAN.replace("name,x,y", "@data").encode(),
    "named pairs": b"Cluster these 3 points: a(1.5,2), b = (3, -4) and c: (5, 6.25).",
    "pairs with decimal commas": b"a = (1,5; 2)\nb = (3; -4)\nc = (5; 6,25)",
    "labelled lines": b"a: 1.5, 2\nb: 3, -4\nc: 5, 6.25",
    "names set off by a space": b"a 1.5, 2\nb 3, -4\nc 5, 6.25",
    "spaces and decimal commas": b"name x y\na 1,5 2\nb 3,0 -4\nc 5,0 6,25",
    "en dash": "a(1.5,2), b(3,–4), c(5,6.25)".encode(),
    "across": b"   a  b  c\nx 1.5 3 5\ny 2 -4 6.25\n",
    "across, with a corner": b"point,a,b,c\nx,1.5,3,5\ny,2,-4,6.25\n",
    "index column": CLEAN.replace("name", "").encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it(tmp_path, how):
    (tmp_path / "points.csv").write_bytes(SAVED[how])
    data = ct.load(tmp_path / "points.csv")
    assert (data.points.tolist(), data.names, data.columns) == (POINTS, tuple("abc"), ("x", "y"))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ("Zoë", "Müller", "café")),
        ("gbk", ("点一", "点二", "点三")),
        ("gbk", ("李玥", "王芳", "张伟")),
        ("utf-8", ("点一", "é", "c")),
    ],
)
def test_names_survive_their_encoding(tmp_path, encoding, names):
    text = "name,x\n" + "".join(f"{name},{i}\n" for i, name in enumerate(names))
    (tmp_path / "points.csv").write_bytes(text.encode(encoding))
    assert ct.load(tmp_path / "points.csv").names == names


@pytest.mark.parametrize("cell", ["1,200.25", "1.200,25", "1\xa0200,25", "1 200.25"])
def test_thousands_marks_that_leave_no_doubt(tmp_path, cell):
    (tmp_path / "a.csv").write_text(f"name;x\nZoë;{cell}\nMüller;\u22124\n", encoding="utf-8")
    data = ct.load(tmp_path / "a.csv")
    assert (data.names, list(data.points[:, 0])) == (("Zoë", "Müller"), [1200.25, -4])


def test_a_workbook(tmp_path):
    frame = pd.DataFrame(POINTS, list("abc"), ["x", "y"])
    frame.to_excel(tmp_path / "one.xlsx", startrow=2, startcol=1)
    assert ct.load(tmp_path / "one.xlsx").table().equals(frame.rename_axis("point").astype(float))
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        frame.to_excel(book, sheet_name="A")
        (frame * 2).to_excel(book, sheet_name="B")
    with pytest.raises(ct.InputError, match="sheets A and B"):
        ct.load(tmp_path / "two.xlsx")
    assert ct.load(tmp_path / "two.xlsx", sheet="B").points[0, 0] == 3


@pytest.mark.parametrize(
    "source",
    [
        POINTS, np.array(POINTS), np.float32(POINTS), pd.DataFrame(POINTS), CLEAN, iter(POINTS),
        csr_array(POINTS), "(1.5,2)\n(3,-4)\n(5,6.25)", "[(1.5,2),(3,-4),(5,6.25)]", str(POINTS),
        "x: 1.5 3 5\ny: 2 -4 6.25", "Subject A B\n1 1.5 2\n2 3 -4\n3 5 6.25",
        "1. 1.5 2\n2. 3 -4\n3. 5 6.25", "The points (1.5, 2), (3, -4) and (5, 6.25)",
    ],
)  # fmt: skip
def test_sources_in_memory(source):
    assert ct.load(source).points.tolist() == POINTS


def test_names_and_columns():
    assert ct.load([3, 1]).points.tolist() == [[3], [1]]
    assert ct.load([3, 1]).names == ("X1", "X2")
    frame = pd.DataFrame({"ID": [7, 9], "kind": ["u", "u"], "h": [1, 2], "w": [3, 4]})
    data = ct.load(frame, columns=["W", "h"])
    assert (data.names, data.points.tolist()) == (("7", "9"), [[3, 1], [4, 2]])
    assert "in columns w and h. Not used: kind." in data.summary()
    assert list(data.column("kind")) == ["u", "u"]
    with pytest.raises(ct.InputError, match=r"'kind' holds text.*columns=\['h', 'w'\]"):
        ct.dbscan(frame, 1, 2)


def test_dropping_is_asked_for_and_reported():
    data = ct.load([[1, 2], [None, 3], [4, 5]], missing="drop")
    assert data.names == ("X1", "X3") and "missing value: X2" in data.summary()


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ([], "no rows"),
        (np.empty((0, 2)), "no rows"),
        ("x,y\n", "no rows"),
        ([[1, 2], [3]], "Row 2 has 1 value, but row 1 has 2"),
        ("x,y\n1,2\n3\n4,5\n", "Row 3 has 1 value"),
        ("x,y\n1,2\n3,4,5\n", "Row 3 has 3 values"),
        ([[1, 2], [3, float("nan")]], "Row 2, column 'y' is missing"),
        (np.array([[1, 2], [3, np.nan]]), "Row 2, column 'y' is missing"),
        (np.ma.masked_equal([[1, 2], [3, 9]], 9), "Row 2, column 'y' is missing"),
        (pd.DataFrame({"a": pd.array([1, None])}), "Row 2, column 'a' is missing"),
        ([1, float("inf")], "Row 2.*holds inf"),
        ([1e200, 1], "at most 1e\\+100"),
        ([1e-200, 0], "smaller unit"),
        (np.array([2**62, 2**62 + 1]), "more digits"),
        ([[1, 2], ["oops", 3]], "Row 2, column 'x' holds the text 'oops'"),
        ("name,x\n\na,1\nb,2 cm\n", r"Row 4 \(b\), column 'x' holds the text '2 cm'"),
        ("x,y\n1 mm,1\n2 cm,2\n", "mixes the units mm and cm"),
        ("A(1,2), B(3,4), C(5,6", "cannot be read as a point"),
        ("A(1/2, 2), B(3,4), C(5,6)", "cannot be read as a point"),
        ("1,2 3,4 5,6 7,8", "not a plain list"),
        ("u,v\nw,z\n", "header or a point"),
        ([[0, 2, 6], [2, 0, 5], [6, 5, 0]], r"from_distances.*as_points=True"),
        ("1 .5 .2\n.5 1 .3\n.2 .3 1", "from_similarities"),
        ("0\n2 0\n6 5 0\n", "from_distances"),
        ('{"x": 1}\n', "JSON"),
        ("A(1,2), B(3,4). Then start from the centre A(1,2)", "among the points"),
        ("name,x\na,1\nb,2\nTotal,3\n", "Row 4 .Total. looks like a summary"),
        (",a,b,c\na,0,2,6\nb,2,0,5\nc,6,5,0\n", "looks like a table of distances"),
        ("x,x\n1,2\n", "2 columns are called 'x'"),
        ("x\ty\n1,234\t2\n", "decimals or thousands"),
        ("x\n1,5\n2,5\n", "decimal comma"),
        ("town,2019,2020\na,1,2\nb,3,4\n", "header or a point"),
        ("1,abc\n2,3\n", "header or a point"),
        ("table-10-1O", "Did you mean 'table-10-10'"),
        (np.zeros((2, 2, 2)), "3 dimensions"),
        (None, "not a data set"),
    ],
)
def test_bad_data(source, message):
    with pytest.raises(ct.InputError, match=message):
        ct.load(source)


SQUARE = [[0, 2, 6], [2, 0, 5], [6, 5, 0]]


@pytest.mark.parametrize(
    "matrix",
    [
        SQUARE, np.array(SQUARE), np.tril(SQUARE), np.triu(SQUARE),
        [[0], [2, 0], [6, 5, 0]], [[2], [6, 5]], [[], [2], [6, 5]], [[2, 6], [5]],
        [[0, 2, 6], [0, 5], [0]],
    ],
)  # fmt: skip
def test_square_and_triangular_distances(matrix):
    assert ct.from_distances(matrix, "abc").matrix.tolist() == SQUARE


@pytest.mark.parametrize(
    "matrix",
    [
        pd.DataFrame(SQUARE, list("abc"), list("abc"))[["c", "a", "b"]],
        ",a,b,c\na,0,2,6\nb,2,0,5\nc,6,5,0",
        "Distances\n,a,b,c\na,-,2,6\nb,,-,5\nc,,,-",
        "a 0\nb 2 0\nc 6 5 0",
        "  a b\nb 2\nc 6 5",
        "  b c\na 2 6\nb 5",
        "| | a | b | c |\n|-|-|-|-|\n| a | 0 | 2 | 6 |\n| b | 2 | 0 | 5 |\n| c | 6 | 5 | 0 |",
    ],
)
def test_labelled_distances(matrix):
    data = ct.from_distances(matrix)
    assert (data.names, data.matrix.tolist()) == (tuple("abc"), SQUARE)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[0, 1], [2, 0]], "symmetric"),
        ([[1, 2], [2, 1]], "diagonal"),
        ([[0, -1], [-1, 0]], "0 or more"),
        ([[0, None], [None, 0]], "missing"),
        ([[0, 1, 2], [1, 0, 3]], "neither a square nor a triangle"),
        ([[0, "far"], [1, 0]], "text 'far'"),
        ([1, 2, 3], "as rows"),
        ([[1], [0.1, 1], [0.41, 0.64, 1]], "from_similarities"),
    ],
)
def test_bad_distances(matrix, message):
    with pytest.raises(ct.InputError, match=message):
        ct.from_distances(matrix)


@pytest.mark.parametrize(
    "text",
    [",0,1,2\n0,0,2,6\n1,2,0,5\n2,6,5,0", "1 2 3\n1 0\n2 2 0\n3 6 5 0", "0 2 6\n2 0 5\n6 5 0"],
)
def test_points_that_are_numbered_in_a_table_of_distances(text):
    assert list(ct.agglomerative(ct.from_distances(text)).heights) == [2, 5]


def test_distances_as_numpy_and_scipy_make_them():
    points = np.random.default_rng(0).normal(size=(30, 5))
    right = squareform(pdist(points, "correlation"))
    for matrix in 1 - np.corrcoef(points), pdist(points, "correlation"):
        assert np.allclose(ct.from_distances(matrix).matrix, right)
    assert ct.load(right, as_points=True).points.shape == (30, 30)


@pytest.mark.parametrize(
    "text",
    [
        "2, 4, 10, 12, 3",
        "D = {2,4,10,12,3}",
        "2 4 10 12 3\n",
        "Given {2, 4, 10, 12, 3}, k = 2",
        "Cluster the data 2, 4, 10, 12 and 3.",
    ],
)
def test_a_list_of_numbers_is_of_points(text):
    assert ct.load(text).points.tolist() == [[2], [4], [10], [12], [3]]


@pytest.mark.parametrize("topic", ["lof", "kmodes", "birch"])
def test_our_own_exercises_paste_back_in(topic):
    exercise = ct.exercise(topic)
    table = exercise.question[exercise.question.rindex("\n", 0, exercise.question.rindex("X1")) :]
    assert ct.load(table).table().equals(exercise.run.data.table())


def test_the_whole_file_settles_the_marks():
    text = "Name;Size;Income\na;1,9;120.000\nb;1,75;950\n"
    assert list(ct.load(text, "Income").points[:, 0]) == [120_000, 950]
    assert list(ct.load("x\ty\n45,000\t1\n1,200,000\t2\n").points[:, 0]) == [45_000, 1_200_000]


def test_a_named_encoding(tmp_path):
    for encoding in "utf-8-sig", "cp1251":
        (tmp_path / "a.csv").write_text("name,x\nЯ,1\nб,2\n", encoding=encoding)
        assert ct.load(tmp_path / "a.csv", encoding=encoding).names == ("Я", "б")


def test_far_formatting_hidden_sheets_and_formulas(tmp_path):
    book, path = Workbook(), tmp_path / "a.xlsx"
    for row in ["x", "y"], [1, 2], [3, 4]:
        book.active.append(row)
    book.active["XFD300"].number_format = "0.00"
    book.create_sheet("lists").append([1])
    book["lists"].sheet_state = "hidden"
    book.save(path)
    assert ct.load(path).points.tolist() == [[1, 2], [3, 4]]
    book.active["B3"] = "=A3+1"
    book.save(path)
    with pytest.raises(ct.InputError, match="Row 3, column 2 is a formula with no stored value"):
        ct.load(path)


def test_brackets_in_a_header_are_not_points():
    assert ct.load("Size (1),Size (2)\n1,2\n3,5\n").columns == ("Size (1)", "Size (2)")


def test_a_list_that_wraps():
    assert ct.load("2, 4, 10, 12, 3,\n20, 30, 11, 25, 7").points.shape == (10, 1)
