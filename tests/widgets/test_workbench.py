import io

import pandas as pd

import clustutor as ct
from clustutor.reading.files import File
from clustutor.teaching.methods import METHODS

NINE = "name,a,b,kind\n" + "".join(f"p{i},{i},{i * i % 7},u\n" for i in range(9))


def test_every_method_runs_and_downloads():
    bench = ct.workbench(NINE)
    for name, method in METHODS.items():
        bench.method.value = name
        assert bench.explorer.run.title == method.title, bench.status.value
        assert bench.result().content.decode("utf-8-sig").startswith("name,a,b,kind,")


def test_typed_and_slid_settings_are_exact_and_outlast_a_change_of_columns():
    bench = ct.workbench(NINE)
    bench.fields["init"].value = "(0, 0) (8, 1)"
    assert bench.explorer.run.noted("start").tolist() == [[0, 0], [8, 1]]
    bench.explorer.controls["k"].value = 4
    bench.preview.menus["b"].value = "unused"
    assert (bench.explorer.run.k, bench.explorer.run.data.columns) == (4, ("a",))
    bench.method.value, bench.metric.value = "dbscan", "manhattan"
    bench.fields["eps"].value = "1,4142"
    bench.scaling.value = "range"
    assert (bench.explorer.run.eps, str(bench.explorer.run.metric)) == (1.4142, "manhattan")
    bench.preview.menus["a"].value = bench.preview.menus["kind"].value = "unused"
    assert bench.explorer is None and bench.result() is None and "No column" in bench.status.value


def test_the_download_is_the_whole_table_with_the_result():
    bench = ct.workbench("id;x;note\n7;0,5;=1+1\n8;;b\n9;-1,5;c\n9;20;d\n")
    assert "gaps&quot; to &quot;leave the row out" in bench.status.value
    bench.reading["missing"].value, bench.method.value = "leave the row out", "distance_outliers"
    bench.fields["k"].value = "1"
    bench.explorer.add([3])
    lines = bench.result().content.decode("utf-8-sig").splitlines()
    assert [";".join(line.split(";")[:5]) for line in lines] == [
        "id;x;note;rank;OF1", "7;0,5;'=1+1;2;2,0", "8;;b;;", "9;-1,5;c;2;2,0", "9;20;d;1;19,5",
    ]  # fmt: skip


def test_sheets_and_tables_of_distances():
    content = io.BytesIO()
    with pd.ExcelWriter(content) as book:
        pd.DataFrame({"x": [1, 2, 9]}).to_excel(book, sheet_name="points", index=False)
        pd.DataFrame([[0, 2, 6], [2, 0, 5], [6, 5, 0]], [*"abc"], [*"abc"]).to_excel(book)
    bench = ct.workbench()
    bench.take(File(content.getvalue(), "mine.xlsx"))
    assert "mine.xlsx" in bench.status.value and len(bench.explorer.run.data) == 3
    bench.reading["sheet"].value, bench.method.value = "Sheet1", "agglomerative"
    assert bench.explorer is None and "&quot;distances&quot;" in bench.status.value
    bench.reading["holds"].value = "distances"
    assert list(bench.explorer.run.heights) == [2, 5]
