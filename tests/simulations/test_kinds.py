"""What a model may be, and what a board may be."""

import collections
import enum
import random

import numpy as np
import pytest

import lifeanim as la
from lifeanim.models import recording

pytestmark = pytest.mark.usefixtures("folder")

RUN = np.random.default_rng(0).integers(0, 3, (5, 6, 7))
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 128, 0), (0, 0, 255), (255, 255, 255)


def cells(source, **options):
    return [frame.cells for frame in la.animate(source, **options).frames()]


def pixels(source, **options):
    return np.array([frame.rgb() for frame in la.animate(source, legend=False, **options).frames()])


COUNTING = [np.full((2, 2), number) for number in range(4)]


def test_a_step_function_may_work_in_place_and_leaves_the_source_alone():
    def add_one(board):
        board += 1

    first = np.zeros((2, 2), int)
    assert np.array_equal(cells(first, rule=add_one, frames=4), COUNTING)
    assert not first.any()


@pytest.mark.parametrize("kind", [np.array, list])
def test_a_step_function_may_change_a_global(kind):
    grid = kind([[0, 0], [0, 0]])

    def evolve():
        for row in grid:
            row[:] = [value + 1 for value in row]

    assert np.array_equal(cells(grid, rule=evolve, frames=4), COUNTING)


def test_a_step_function_may_swap_its_globals():
    code = "def update():\n global now, later\n later[:] = now + 1\n now, later = later, now"
    exec(code, names := {"now": np.zeros((2, 2), int), "later": np.zeros((2, 2), int)})
    assert np.array_equal(cells(names["now"], rule=names["update"], frames=4), COUNTING)


def test_a_step_function_may_assign_to_its_closure_or_its_object():
    u, v = np.zeros((2, 2, 2))

    def react():
        nonlocal u, v
        u, v = u + 1, v - 1

    assert np.array_equal(cells({"u": u, "v": v}, rule=react, field="u", frames=4), COUNTING)

    class World:
        def update(self):
            self.grid = self.grid + 1

    (world := World()).grid = np.zeros((2, 2))
    assert np.array_equal(cells(world.grid, rule=world.update, frames=4), COUNTING)


def fall(rows):
    new = [row[:] for row in rows]
    for y, x in np.ndindex(6, 7):
        new[y][x] = rows[y - 1][x]
    return new


@pytest.mark.parametrize(
    "step", [fall, lambda rows: rows[-1:] + rows[:-1], lambda array: np.roll(array * (array != 9), 1, 0)]
)
def test_nested_lists_reach_a_step_function_as_it_expects_them(step):
    assert np.array_equal(
        cells(RUN[0].tolist(), rule=step, frames=3), [np.roll(RUN[0], n, 0) for n in range(3)]
    )


def test_cells_may_be_members_of_an_enum():
    health = enum.Enum("Health", "well ill immune", start=0)
    rows = [[health(value) for value in row] for row in RUN[0]]
    assert np.array_equal(cells(rows, rule=fall, states=health, frames=2)[1], np.roll(RUN[0], 1, 0))


@pytest.mark.parametrize("source", [list(RUN[0]), RUN[0] / 2, RUN[0, 0]])
def test_an_array_that_is_no_pattern_is_told_how_to_be_a_model(source):
    with pytest.raises(la.LifeanimError, match="time_axis=0 if each row is a generation"):
        la.animate(source)


def test_an_array_may_be_observed():
    assert np.array_equal(cells(RUN, observe=lambda board: board.T), RUN.swapaxes(1, 2))


class Clock:
    def __init__(self, stop=3):
        self.time, self.stop, self.running = 0, stop, True

    def step(self):
        self.time += 1
        self.running = self.time < self.stop


def face(clock):
    return np.full((2, 2), clock.time)


def test_an_object_steps_while_it_is_running():
    assert np.array_equal(cells(Clock(), observe=face), COUNTING)
    assert np.array_equal(cells(Clock, params={"stop": 2}, observe=face), COUNTING[:3])


def test_an_observed_state_may_be_anything():
    found = cells(
        {"t": 0},
        rule=lambda state: {"t": state["t"] + 1},
        observe=lambda state: COUNTING[state["t"]],
        frames=4,
    )
    assert np.array_equal(found, COUNTING)


def test_time_may_be_any_axis(caplog):
    assert np.array_equal(cells(np.moveaxis(RUN, 0, -1), time_axis=-1), RUN)
    assert not caplog.text
    la.animate(np.random.default_rng(0).random((20, 20, 9)))
    assert "time_axis=-1" in caplog.text


def test_an_npz_gives_its_one_array_or_a_field_for_each():
    np.savez_compressed("one.npz", RUN)
    np.savez("two.npz", u=RUN, v=RUN / 2, energy=np.arange(5.0))
    assert np.array_equal(cells("one.npz"), RUN)
    assert np.array_equal(cells("two.npz", field="v"), RUN / 2)
    assert la.animate("two.npz").series()["energy"].tolist() == [0, 1, 2, 3, 4]
    np.savez("still.npz", RUN[0] == 1)
    assert la.load("still.npz").population == (RUN[0] == 1).sum()


def test_an_npz_may_hold_more_than_its_run():
    np.savez("more.npz", u=RUN, mask=RUN[0], dt=0.1, generation=range(5), phase=list("abcde"))
    assert np.array_equal(cells("more.npz", field="u"), RUN)
    assert np.array_equal(cells("more.npz", field="mask"), [RUN[0]] * 5)
    np.savez("each.npz", *RUN, *RUN)
    assert np.array_equal(cells("each.npz"), [*RUN, *RUN])
    assert np.array_equal(cells(dict(enumerate(RUN))), RUN)
    np.savez("pickled.npz", u=RUN, params={"dt": 0.1})
    with pytest.raises(la.LifeanimError, match="Save only numbers"):
        la.animate("pickled.npz")


def test_boards_may_be_appended_to_a_npy_and_a_folder_holds_both_kinds_of_file(folder):
    (folder / "runs").mkdir()
    with (folder / "runs/appended.npy").open("wb") as file:
        for board in RUN:
            np.save(file, board)
    assert np.array_equal(cells("runs/appended.npy"), RUN)
    np.savez("runs/zipped.npz", RUN)
    assert [job.name for job in la.batch("runs", out="out", dry_run=True)] == ["appended", "zipped"]


def test_a_spotlight_dims_a_board_of_colours_and_keeps_their_hues():
    board = np.array([[RED, (0, 255, 0), RED]])
    picture = pixels([board], cell=20, labels=[{"box": [0, 0, 1, 1], "spotlight": True}])[0]
    lit, green, red = picture[10, 10::20].tolist()
    assert (tuple(lit), 3 * green[0] < green[1] < 128, 3 * green[0] < red[0] < 128) == (RED, True, True)


def test_a_diagram_that_scrolls_is_not_blurred_by_smooth():
    rows = np.random.default_rng(0).integers(0, 2, (60, 4))
    whole, between, _ = pixels(rows, time_axis=0, start=55, frames=3, step=0.5, smooth=True, cell=8)
    assert np.array_equal(whole, between)


def test_the_view_of_a_cue_needs_one_field():
    with pytest.raises(la.LifeanimError, match="Give field, one of u, v"):
        la.animate({"u": RUN, "v": RUN}, cues=[{"view": [0, 0, 2, 2]}])


def test_a_title_stays_clear_of_a_graph_beside_the_board():
    def lettering(**options):
        film = la.animate([np.resize(RUN, (9, 12))] * 2, title="Wide words", size="400x320", **options)
        text = (next(film.frames()).rgb() == (207, 216, 242)).all(axis=2)
        return text[text.any(axis=1).argmax() :][:16]

    assert np.array_equal(
        lettering(graph=True, states="susceptible,infected,recovered"), lettering(legend=True)
    )


def test_fields_are_large_beside_their_graph():
    run = {"u": RUN * 0 + 1, "v": RUN / 2}
    film = la.animate(run, size="640x360", title="Two", legend=True, graph=True, theme={1: "red"}, frames=1)
    assert (next(film.frames()).rgb() == RED).all(axis=2).sum(axis=0).max() > 100


def test_a_one_dimensional_run_grows_downwards_and_then_scrolls():
    rows = np.random.default_rng(0).integers(1, 3, (80, 10))
    film = pixels(rows, time_axis=0, cell=1, theme={1: "red", 2: "blue"})
    expected = np.array([WHITE, RED, BLUE])[rows]
    assert film.shape == (80, 48, 10, 3)
    assert np.array_equal(film[9, :10], expected[:10])
    assert len(np.unique(film[9, 10:].reshape(-1, 3), axis=0)) == 1
    assert np.array_equal(film[-1], expected[-48:])
    assert np.array_equal(film, pixels(iter(rows), cell=1, theme={1: "red", 2: "blue"}))


def test_the_still_of_a_one_dimensional_run_is_its_whole_diagram():
    from PIL import Image

    rows = np.eye(9, dtype=int)
    la.animate(rows[0], rule=lambda row: np.roll(row, 1), until=8, theme="mono", cell=1).save("a.png")
    with Image.open("a.png") as still:
        assert np.array_equal(np.array(still.convert("L")) > 0, rows)


@pytest.mark.parametrize("as_floats", [False, True])
def test_a_board_of_colours_is_drawn_in_them(as_floats):
    boards = np.random.default_rng(0).integers(0, 256, (2, 20, 30, 3))
    given = boards / 255 + 1e-9 if as_floats else boards
    assert np.array_equal(pixels(given, cell=3), boards.repeat(3, axis=1).repeat(3, axis=2))
    assert np.array_equal(cells(given), given)
    assert np.array_equal(pixels(RUN[..., None]), pixels(RUN))


@pytest.mark.parametrize("walled", [np.ma.array, lambda data, mask: np.where(mask, np.nan, data)])
def test_walls_are_grey_and_outside_every_count_and_range(walled):
    board = walled([[0, 1, 2, 99]], mask=[[0, 0, 0, 1]])
    film = la.animate([board], theme="white,green,red", states="a,b,c", legend=False, cell=1)
    (frame,) = film.frames()
    *others, wall = map(tuple, frame.rgb()[0].tolist())
    assert others == [WHITE, GREEN, RED]
    assert 50 < min(wall) <= max(wall) < min(wall) + 15 < 220
    assert (frame.population, film.series()["a"][0]) == (2, 1)
    assert np.ma.masked_invalid(frame.cells).tolist() == [[0, 1, 2, None]]


def test_fields_lie_side_by_side_each_on_its_own_scale():
    u = np.linspace(0, 1, 400).reshape(20, 20)
    Fields = collections.namedtuple("Fields", "u v")
    for board in ({"u": u, "v": 100 * u}, Fields(u, 100 * u)):
        (picture,) = pixels([board], theme="viridis", cell=10)
        (alone,) = pixels([board], theme="viridis", cell=10, field="v")
        rows, columns = np.nonzero((picture == alone[0, 0]).all(axis=2))
        top, lefts = rows.min(), [columns.min(), columns[columns > columns.min() + 100].min()]
        for left in lefts:
            assert np.abs(picture[top : top + 200, left : left + 200].astype(int) - alone).max() <= 2
    assert cells([board])[0].keys() == {"u", "v"}


def test_a_tuple_is_a_run_unless_it_has_a_rule():
    assert len(cells(tuple(RUN))) == 5
    last = cells((RUN[0], RUN[1]), rule=lambda u, v: (v, u), frames=2, field=0)[-1]
    assert np.array_equal(last, RUN[1])


def centres(picture, colour):
    ys, xs = np.nonzero((picture == colour).all(axis=2))
    return (xs.mean() + 0.5, ys.mean() + 0.5) if len(xs) else None


def test_agents_are_discs_in_the_middle_of_their_cells():
    board = la.Board(np.zeros((5, 8)), [(3, 2), (5.5, 0.25), (np.nan, 0)], ["wolf", "sheep", "sheep"])
    options = {"theme": {"wolf": "red", "sheep": "blue"}, "cell": 20, "grid": False}
    (picture,) = pixels([board], **options)
    assert (centres(picture, RED), centres(picture, BLUE)) == ((70, 50), (120, 15))
    assert {name: column[0] for name, column in la.animate([board]).series().items()} == {
        "generation": 0, "population": 0, "sheep": 1, "wolf": 1,
    }  # fmt: skip


def test_agents_glide_but_not_across_a_wrapped_edge():
    boards = [la.Board(np.zeros((3, 10)), [(x, 0), (far, 2)], [1, 2]) for x, far in ((1, 9), (3, 0))]
    film = pixels(boards, theme={1: "red", 2: "blue"}, cell=20, grid=False, smooth=True, step="1/4")
    assert [centres(picture, RED)[0] for picture in film[:5]] == [30, 40, 50, 60, 70]
    assert {centres(picture, BLUE)[0] for picture in film} == {190, 10}


def test_agents_still_glide_when_one_has_left():
    boards = [
        la.Board(np.zeros((3, 10)), [(0, 0), (5, 2)], [1, 2]),
        la.Board(np.zeros((3, 10)), [(6, 2)], [2]),
    ]
    halfway = pixels(boards, theme={1: "red", 2: "blue"}, cell=20, grid=False, smooth=True, step="1/2")[1]
    assert (centres(halfway, RED), centres(halfway, BLUE)) == ((10, 10), (120, 50))


@la.model(states=["tails", "heads"], frames=3)
def coins(rng, size=4, bias=0.5):
    while True:
        yield rng.random((size, size)) < bias


def test_a_generator_function_takes_params_and_a_seed_and_stays_callable():
    own = coins(np.random.default_rng(7), 5, 0.25)
    expected = [next(own) for _ in range(3)]
    assert np.array_equal(cells(coins, seed=7, params="size=5,bias=0.25"), expected)
    film = la.animate(coins, seed=1).replace(seed=7, params={"size": 5, "bias": 0.25})
    assert np.array_equal([frame.cells for frame in film.frames()], expected)


def test_a_seed_holds_for_the_global_generators_and_leaves_them_as_they_were():
    def noise():
        for _ in range(3):
            yield np.random.random((2, 2)) + random.random()

    np.random.seed(5), random.seed(5)
    expected = list(noise())
    before = np.random.get_state()[1].tolist(), np.random.get_state()[2], random.getstate()
    assert np.array_equal(cells(noise, seed=5), expected)
    assert before == (np.random.get_state()[1].tolist(), np.random.get_state()[2], random.getstate())


def test_a_run_that_cannot_end_gets_a_length_and_one_that_can_is_shown_whole():
    def noise(rng, length=None):
        for _ in range(length):
            yield rng.random((2, 2))

    assert len(cells(coins(np.random.default_rng(0), 9))) == 300
    assert len(cells(noise, params={"length": 321}, seed=0)) == 321


def test_a_model_keeps_only_the_boards_that_are_shown_and_can_make_the_others_again(monkeypatch):
    monkeypatch.setattr(recording, "KEPT_ANYWAY", 0)
    starts = []

    def noise(rng):
        starts.append(1)
        while True:
            yield rng.random((8, 8))

    every = np.random.default_rng(0).random((101, 8, 8))
    film = la.animate(noise, seed=0, step=50, frames=3)
    assert np.array_equal([frame.cells for frame in film.frames()], every[::50])
    assert (len(starts), film._clip.simulation.recording._store.distinct_count) == (1, 3)
    assert np.array_equal([frame.cells for frame in film.replace(step=7).frames()], every[:15:7])
    assert len(starts) == 2


def test_a_model_that_does_not_repeat_itself_is_not_shown_as_if_it_did(monkeypatch):
    monkeypatch.setattr(recording, "KEPT_ANYWAY", 0)

    def unseeded():
        while True:
            yield np.random.default_rng().random((8, 8))

    film = la.animate(unseeded, step=5, frames=3)
    film.to_bytes()
    with pytest.raises(la.LifeanimError, match="parameter named rng"):
        film.replace(step=2).to_bytes()


def test_a_random_epidemic_is_settled_only_when_it_is_over():
    rng = np.random.default_rng(0)

    def recover(board):
        return np.where((board == 1) & (rng.random(board.shape) < 0.005), 2, board)

    series = la.animate(np.ones((3, 3), int), rule=recover, until="settled", states="s,i,r").series()
    assert (series["i"][-2:].tolist(), len(series["i"]) > 200) == ([1, 0], True)


def test_one_buffer_listed_many_times_is_mentioned(caplog):
    la.animate([RUN[0]] * 5).to_bytes()
    assert "never changes" in caplog.text and "copy()" in caplog.text


def broken(size=3):
    yield np.zeros((size, size))
    raise KeyError("mine")


@pytest.mark.parametrize(
    ("source", "options", "reason"),
    [
        (
            broken,
            {},
            r'(?s)KeyError while making generation 1.*test_kinds.py, line \d+: raise KeyError\("mine"\)',
        ),
        (
            broken,
            {"params": "sise=4"},
            r"broken \(test_kinds.py, line \d+\) has no parameter 'sise'.*mean size",
        ),
        (broken, {"params": "size=1.5"}, "size must be of type int"),
        (face, {}, "needs clock.*give it as rule"),
        (Clock, {}, "observe can make one"),
        ([np.zeros((2, 5, 6))], {}, r"shape \(2, 5, 6\).*tuple or a dict"),
        ([la.Board(RUN[0], [1, 2, 3])], {}, r"shape \(n, 2\)"),
        ([la.Board(RUN[0], [(1, 2)], [1, 2])], {}, "1 agents, but agent_states"),
        ([la.Board(RUN[0], values={"flow": [1, 2]})], {}, "flow must be one number"),
        ([np.full((2, 2), np.nan)], {}, "Every cell is masked or NaN"),
        ([np.array([[0, np.inf]])], {}, r"\[0, 1\] is infinite"),
        ([{"u": RUN[0], "v": RUN[1]}], {"field": "w"}, "no field 'w'. It has u, v"),
        ([{"u": RUN[0], "v": RUN[1]}], {"view": "0,0,2,2"}, "Give field"),
        (RUN, {"time_axis": 3}, "has 3 axes"),
        (RUN, {"seed": 1}, "seed has no meaning"),
        ("glider", {"params": "a=1"}, "only for your own"),
    ],
)
def test_what_cannot_be_drawn_is_a_clear_error(source, options, reason):
    with pytest.raises(la.LifeanimError, match=reason):
        la.animate(source, **options).to_bytes()


def test_a_step_function_gets_a_seeded_rng_after_its_board():
    def scatter(board, rng, most=9):
        return rng.integers(0, most, board.shape)

    rng = np.random.default_rng(4)
    expected = [RUN[0], *(rng.integers(0, 9, RUN[0].shape) for _ in range(2))]
    assert np.array_equal(cells(RUN[0], rule=scatter, seed=4, frames=3), expected)


def test_a_step_function_that_needs_more_than_the_board_is_refused_with_the_remedy():
    def update(frame, image, grid):
        return grid

    with pytest.raises(la.LifeanimError, match=r"update \(test_kinds.py, line \d+\) needs 3 .* lambda"):
        la.animate(RUN[0], rule=update)
