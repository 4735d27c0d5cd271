import asyncio
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import numpy as np
import pytest
from catalogue import CASES, DATA, METHODS

import clustutor as ct
from clustutor.views.points import clusters_in
from clustutor.widgets import foresight


def ask(explorer, do, **request):
    """A request as the browser sends it."""
    explorer.board._handle_custom_msg({"do": do, **request}, [])
    return explorer.board.view


def positions(control):
    if hasattr(control, "options"):
        return control.options
    count = round((control.max - control.min) / control.step)
    return [control.min + i * control.step for i in range(count + 1)]


@pytest.mark.parametrize(
    ("method", "data"),
    [pytest.param(*case, marks=[] if case[1] == "table" else pytest.mark.slow) for case in CASES],
)
def test_every_slider_position_and_step(method, data):
    run = METHODS[method](DATA[data])
    explorer = ct.explore(run)
    every = 1 if data == "table" else 5
    for step in range(0, len(run.steps), every):
        assert ask(explorer, "go", step=step)["sentence"] == run.steps[step].sentence
    for name in run.data.names[::every]:
        assert ask(explorer, "select", text=name)["sentence"] == run.step(name).sentence
    for name, control in explorer.controls.items():
        for value in positions(control)[:: every if len(positions(control)) < 100 else 7]:
            control.value = value
            if not explorer.board.view["message"]:
                assert (explorer.run.params[name] or 0) == pytest.approx(value)
                assert explorer.board.view["sentence"] == explorer.current.sentence
            else:
                assert data != "table" or method == "birch", explorer.board.view["message"]
        explorer.reset()
        assert explorer.run is run


def test_editing_points(table):
    explorer = ct.explore(ct.distance_outliers(table, 2))
    ask(explorer, "select", text="X11")
    ask(explorer, "move", text="(3, 1)")
    assert explorer.run.scores[10] == 1
    assert ask(explorer, "nudge", by=[1, 0])["at"] == "3.1, 1"
    assert ask(explorer, "add", text="20 20")["name"] == "X12"
    assert explorer.run.ranking[0] == "X12" and explorer.controls["k"].max == 11
    ask(explorer, "cycle", by=1)
    ask(explorer, "remove")
    assert explorer.run.data.names[0] == "X2"
    ask(explorer, "reset")
    assert explorer.run.data is table and explorer.controls["k"].max == 10


def test_a_mistake_shows_a_message_and_the_explorer_recovers():
    explorer = ct.explore(ct.distance_outliers([0, 1, 5], 2))
    assert "Choose a point" in ask(explorer, "remove")["message"]
    assert "No point is named" in ask(explorer, "select", text="Z")["message"]
    ask(explorer, "select", text="X1")
    assert "not a position" in ask(explorer, "move", text="here")["message"]
    assert "k must be" in ask(explorer, "remove")["message"]
    explorer.controls["k"].value = 1
    assert ask(explorer, "remove")["message"] == "" and len(explorer.run.data) == 2


def test_two_explorers_are_independent(table):
    run = ct.dbscan(table, 1, 3)
    one, other = ct.explore(run), ct.explore(run)
    before = dict(other.board.view)
    one.controls["eps"].value = 2
    one.move("X1", (0, 0))
    assert other.run is run and other.board.view == before and one.run.eps == 2


def test_a_cluster_keeps_its_colour_when_it_is_renumbered():
    explorer = ct.explore(ct.dbscan([0, 2, 4, 10, 11, 12], 2, 3))

    def colour_of_last():
        cluster = clusters_in(explorer.current.marks, 6)[-1]
        return cluster, explorer.scene.colours.get(cluster, cluster)

    assert colour_of_last() == (1, 1)
    explorer.controls["eps"].value = 1
    assert colour_of_last() == (0, 1)


def test_a_drag_in_a_flat_view_lands_under_the_pointer():
    explorer = ct.explore(ct.distance_outliers(DATA["three columns"], 2))
    explorer._press(explorer.scene.positions[3])
    ask(explorer, "drag", x=0.3, y=0.3)
    assert np.allclose(explorer.scene.positions[3], explorer.scene.under(0.3, 0.3), atol=0.01)


@pytest.mark.parametrize("moves", ["+ + + + - - + +", "0 n n n b b + + n", "+ + m + + s + +"])
def test_pictures_made_ahead_are_those_made_on_demand(moves):
    def make(explorer, move):
        eps = explorer.controls["eps"]
        if move in "+-":
            eps.value += eps.step * int(move + "1")
        elif move == "m":
            explorer.move("X11", (3, 1))
        else:
            ask(explorer, {"0": "first", "n": "next", "b": "back", "s": "select"}[move], text="X8")
        return explorer.board.view

    async def with_pauses(explorer):
        views, foreseen = [], 0
        for move in moves.split():
            ready = [showing.view for showing in explorer._foresight.ready.values()]
            views.append(make(explorer, move))
            foreseen += any(view is views[-1] for view in ready)
            await asyncio.sleep(2 * foresight.PAUSE)
        return views, foreseen

    eager, plain = (ct.explore(ct.dbscan("table-10-10", 1.3, 3)) for _ in range(2))
    with patch.object(foresight, "SLOW", 60), ThreadPoolExecutor() as fresh_thread:
        views, foreseen = fresh_thread.submit(asyncio.run, with_pauses(eager)).result()
    assert views == [make(plain, move) for move in moves.split()] and foreseen >= 3


def test_the_buttons_act_on_what_is_typed(table):
    explorer = ct.explore(ct.distance_outliers(table, 2), "X5")
    ask(explorer, "remove", name="X7")
    ask(explorer, "add", text="5, 8"), ask(explorer, "add", text="5, 8")
    assert "X5" in explorer.run.data and "X7" not in explorer.run.data
    assert explorer.run.data.points[-2:].tolist() == [[5, 8], [5, 8]]


def test_the_result_is_not_shown_before_its_step(table):
    explorer = ct.explore(ct.distance_outliers(table, 2))
    assert "3.5355" not in ask(explorer, "first")["result"]
    assert "3.5355" in ask(explorer, "last")["result"]
