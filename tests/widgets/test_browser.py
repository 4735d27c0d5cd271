"""The lessons and the explorer, in real JupyterLab."""

import os
import re
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import lab
import pandas as pd
import pytest
from playwright.sync_api import expect

import clustutor as ct
from clustutor.teaching.course import lessons

if not lab.chromium():
    assert not os.environ.get("CLUSTUTOR_REQUIRE_BROWSER"), "Chromium is required, and not on PATH"
    pytest.skip("there is no Chromium on PATH or in CLUSTUTOR_CHROMIUM", allow_module_level=True)
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    with lab.started(tmp_path_factory.mktemp("lab")) as running:
        yield running


def test_lab_needs_its_token_and_opens_on_lesson_0(jupyter):
    with pytest.raises(HTTPError, match="403"):
        build_opener(ProxyHandler({})).open(f"{jupyter.url}/api/contents")
    page = jupyter.page()
    expect(page.locator(".jp-Notebook h1").first).to_contain_text("Start here")
    expect(page.locator(".jp-Notebook math").first).to_be_attached()
    expect(page.locator(".jp-RenderedImage img").first).to_be_attached()
    jupyter.leave(page)


@pytest.mark.parametrize(
    "lesson",
    [
        pytest.param(path.name, marks=[] if number in (1, 6) else pytest.mark.slow)
        for number, path in enumerate(lessons())
    ],
)
def test_each_slider_of_each_lesson_moves_its_explorer(jupyter, lesson):
    source = (jupyter.folder / lesson).read_text(encoding="utf-8")
    page = jupyter.run(lesson)
    explorers = page.locator(".ct-explorer")
    expect(explorers).to_have_count(len(re.findall(r'"Explorer of |ct.workbench', source)))
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    for explorer in explorers.all():
        board = explorer.locator(".ct-board")
        expect(board.locator(".ct-working")).not_to_be_empty()
        height = explorer.bounding_box()["height"]
        for handle in explorer.locator(".noUi-handle").all():
            before = board.get_attribute("data-heading")
            at_top = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
            handle.press("ArrowLeft" if at_top else "ArrowRight")
            expect(board).not_to_have_attribute("data-heading", before)
        assert explorer.bounding_box()["height"] == height < 640
    jupyter.leave(page)


def is_stacked(fraction):
    """Whether a fraction is typeset, in whatever font there is."""
    top, bottom = (part.bounding_box() for part in fraction.locator("> *").all())
    return top["y"] + top["height"] <= bottom["y"] + 1 and bottom["height"] > 5


def spot(explorer, x, y):
    """Where a point of Table 10-10 is on the screen, found from the ink in the picture."""
    left, right, top, bottom = explorer.locator(".ct-picture").evaluate(
        """image => {
          const {naturalWidth: w, naturalHeight: h} = image, box = image.getBoundingClientRect();
          const context = new OffscreenCanvas(w, h).getContext('2d');
          context.drawImage(image, 0, 0);
          const {data} = context.getImageData(0, 0, w, h - 70), xs = [], ys = [];
          for (let i = 0; i < data.length; i += 4) {
            const colour = data.slice(i, i + 3);
            if (Math.max(...colour) - Math.min(...colour) < 90) continue;
            xs.push(box.left + (i / 4) % w), ys.push(box.top + Math.floor(i / 4 / w));
          }
          const {min, max} = Math;  // less the radius of the outermost markers
          return [min(...xs) + 4, max(...xs) - 8, min(...ys) + 8, max(...ys) - 4];
        }"""
    )
    return left + (x - 1) / 5 * (right - left), bottom + (y - 1) / 7 * (top - bottom)


def test_stepping_clicking_dragging_and_the_keyboard(jupyter):
    opening = "import clustutor as ct\nrun = ct.distance_outliers('table-10-10', 2)\n"
    page = jupyter.run_cells(opening + "ct.explore(run)", "ct.explore(run)")
    expect(page.locator(".ct-working")).to_have_count(2)
    explorer, other = page.locator(".ct-explorer").all()
    explorer.scroll_into_view_if_needed()
    working, lit = explorer.locator(".ct-working"), explorer.locator(".ct-lit")
    expect(page.locator(".jp-RenderedImage:visible")).to_have_count(0)

    def press(name):
        explorer.get_by_role("button", name=name, exact=True).press("Enter")

    x11, goal = spot(explorer, 5, 2), spot(explorer, 3, 7)
    page.mouse.click(*spot(explorer, 3, 2))
    expect(working).to_contain_text("X9 = (3, 2) has OF1 = 1.2761")
    assert is_stacked(working.locator("mfrac").last)
    picture = explorer.locator(".ct-picture").get_attribute("src")
    explorer.locator(".noUi-handle").press("ArrowLeft")
    expect(working).to_contain_text("X9 = (3, 2) has OF1 = 1.")
    expect(working).to_contain_text("It ranks 4 of 11, tied")
    assert explorer.locator(".ct-picture").get_attribute("src") != picture

    page.mouse.move(*x11)
    page.mouse.down()
    page.mouse.move(*goal, steps=40)
    page.mouse.up()
    expect(working).to_contain_text("X11 = (3, 7) has OF1 = 2.")
    explorer.locator(".ct-picture").press("ArrowUp")
    expect(working).to_contain_text("X11 = (3, 7.1)")

    explorer.get_by_label("Coordinates").fill("9, 8")
    press("Add")
    expect(working).to_contain_text("X12 = (9, 8) has OF1 = 3.")
    explorer.locator(".ct-name").fill("X7")
    explorer.locator(".ct-name").press("Enter")
    press("Remove")
    expect(working).to_contain_text("X12 (4.1231)")
    press("Remove")
    expect(explorer.get_by_role("alert")).to_contain_text("Choose a point")
    expect(other.locator(".ct-working")).to_contain_text("X7 (3.5355)")

    press("Reset")
    expect(working).to_contain_text("X7 (3.5355)")
    for button, line in [("First", "each"), ("Next", "find"), ("Back", "each"), ("Last", "report")]:
        press(button)
        expect(lit).to_contain_text(line)
    press("Play")
    expect(working).to_contain_text("X2")
    expect(explorer.locator(".ct-where")).to_contain_text("step 3 ")
    press("Pause")
    jupyter.leave(page)


def test_opening_an_explorer_leaves_its_settings_alone(jupyter):
    page = jupyter.run_cells(
        "import clustutor as ct",
        *(f"ct.explore(ct.dbscan('moons', {e}, 4))" for e in (0.25, 0.4469)),
    )
    expect(page.locator(".ct-board")).to_have_count(2)
    for explorer, eps in zip(page.locator(".ct-explorer").all(), (0.25, 0.4469), strict=True):
        explorer.locator(".noUi-handle").last.press("ArrowRight")
        heading = f"DBSCAN (eps = {eps}, min_pts = 5)"
        expect(explorer.locator(".ct-board")).to_have_attribute("data-heading", heading)
    jupyter.leave(page)


def test_the_practice_box(jupyter):
    opening = "import clustutor as ct\n"
    page = jupyter.run_cells(opening + "ct.exercise('hopkins', 1)")
    box, answer = page.locator(".ct-practice"), ct.exercise("hopkins", 1).answer
    for typed, reply in (1 - answer, "other direction"), (answer, "Right."):
        box.locator("input").fill(f"{typed:.2f}")
        box.locator("input").press("Enter")
        expect(box.get_by_role("status")).to_contain_text(reply)
    jupyter.leave(page)


def test_the_workbench_from_upload_to_download(jupyter, tmp_path):
    page = jupyter.run_cells("import clustutor as ct", "ct.workbench()")
    bench = page.locator(".ct-workbench")

    def upload(name):
        with page.expect_file_chooser() as chooser:
            bench.get_by_role("button", name="Upload a file").click()
        chooser.value.set_files(tmp_path / name)

    def downloaded():
        with page.expect_download() as download:
            bench.get_by_role("button", name="Download").click()
        return pd.read_csv(download.value.path(), sep=";", encoding="utf-8-sig")

    rows = "".join(f"<b>{i};{i * i},5;2\n" for i in range(12))
    (tmp_path / "mine.csv").write_text("name;a;b\n" + rows, encoding="utf-16")
    upload("mine.csv")
    expect(bench.locator(".ct-result")).to_contain_text("<b>0")
    for _ in range(3):
        bench.locator(".noUi-handle").first.press("ArrowRight")
    table = downloaded()
    assert table.cluster.nunique() == 6 and list(table.a[:2]) == ["0,5", "1,5"]
    bench.get_by_label("k", exact=True).fill("2")
    assert downloaded().cluster.nunique() == 2

    bench.get_by_label("Pasted table").fill("A1(2,10), A2(2,5), A3(8,4)")
    bench.get_by_label("Pasted table").blur()
    expect(bench).to_contain_text("The pasted text. Data: 3 points")
    bench.locator(".ct-preview select").last.select_option("unused")
    expect(bench).to_contain_text("Not used: y")
    upload("mine.csv")
    expect(bench).to_contain_text("mine.csv. Data: 12 points")

    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(101_000_000)
    upload("huge.csv")
    expect(bench).to_contain_text("over the limit of 100 MB")
    expect(bench.locator(".ct-board")).to_have_count(0)
    (tmp_path / "big.csv").write_text(
        "x,note\n" + "".join(f"{i}.5,{'w' * 6000}\n" for i in range(2000))
    )
    upload("big.csv")
    expect(bench).to_contain_text("big.csv. Data: 2,000 points")
    jupyter.leave(page)


def test_an_exported_page_steps_with_no_network(jupyter, tmp_path):
    path = ct.export(ct.distance_outliers("table-10-10", 2), tmp_path / "run.html")
    page, asked = jupyter.chrome.new_page(offline=True), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(path.as_uri())
    stage = page.locator(".ct-stage:visible")
    expect(stage).to_contain_text("Take X1")
    page.get_by_role("button", name="Next").click()
    page.keyboard.press("ArrowRight")
    expect(stage).to_contain_text("Average the distances from X1")
    assert is_stacked(stage.locator("mfrac").first)
    assert stage.locator("img").evaluate("image => image.naturalWidth") > 400
    page.get_by_role("button", name="Last").click()
    expect(stage).to_contain_text("X7 (3.5355)")
    assert [url for url in asked if not url.startswith("data:")] == [path.as_uri()]
    page.close()


def test_the_explorer_switches_to_the_python_with_the_current_line_lit(jupyter):
    page = jupyter.run_cells(
        "import clustutor as ct", "ct.explore(ct.dbscan('table-10-10', 1, 4), 1)"
    )
    expect(page.locator(".ct-lit")).to_contain_text("core")
    page.get_by_role("checkbox", name="Python").check()
    expect(page.locator(".ct-lit:visible")).to_contain_text("near.at_least(min_pts)")
    page.get_by_role("button", name="Back", exact=True).click()
    expect(page.locator(".ct-lit:visible")).to_contain_text("distances.within(eps)")
    jupyter.leave(page)


def test_a_form_marks_each_line_as_it_is_filled_in(jupyter):
    question = "ct.question(ct.kmeans([0, 2, 3, 10], 2, [0, 2]), at=1)"
    page = jupyter.run_cells("import clustutor as ct", question, "ct.exercise('kmeans', 1)")
    _, clusters, centres, sse = (page.locator(".ct-part").nth(at) for at in range(4))
    clusters.locator("input").fill("{x1} {x2, x3, x4}")
    for box, typed in enumerate(["0", "6"]):
        centres.locator("input").nth(box).fill(typed)
    sse.locator("input").fill("16 + 9 + 16")
    sse.locator("input").press("Enter")
    for part, status in (clusters, "right"), (centres, "wrong"), (sse, "follows"):
        expect(part.get_by_role("status")).to_contain_text(status)
    page.get_by_role("button", name="Work it in steps").click()
    expect(page.locator(".ct-practice .ct-part input").first).to_be_visible()
    jupyter.leave(page)
