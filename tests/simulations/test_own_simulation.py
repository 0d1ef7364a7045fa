"""A user's own boards and step functions."""

import io
import itertools
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from matplotlib import colormaps
from media import cells_of, frames, frames_at, live_cells
from PIL import Image

import lifeanim as la

pytestmark = pytest.mark.usefixtures("folder")


def evolve(board):
    around = sum(np.roll(board, (dy, dx), (0, 1)) for dy in (-1, 0, 1) for dx in (-1, 0, 1)) - board
    return ((around == 3) | (board == 1) & (around == 2)).astype(board.dtype)


def endless(board):
    while True:
        yield board
        board = evolve(board)


SOUP = (np.random.default_rng(1).random((20, 30)) < 0.4).astype(int)
RUN = np.array(list(itertools.islice(endless(SOUP), 12)))


def one_buffer():
    buffer = np.empty_like(SOUP)
    for board in RUN:
        buffer[:] = board
        yield buffer


def in_place(board):
    board[:] = evolve(board)
    return board


def npy(boards):
    np.save("run.npy", boards)
    return "run.npy"


def pixels(film):
    return np.array([frame.rgb() for frame in film.frames()])


SOURCES = {
    "array": lambda: (RUN, {}),
    "floats of 0 and 1": lambda: (RUN.astype(float), {}),
    "booleans": lambda: (RUN == 1, {}),
    "list": lambda: (list(RUN), {}),
    "nested lists": lambda: (RUN.tolist(), {}),
    "generator": lambda: ((board for board in RUN), {}),
    "reused buffer": lambda: (one_buffer(), {}),
    "npy": lambda: (npy(RUN), {}),
    "big-endian Fortran npy": lambda: (npy(np.asfortranarray(RUN.astype(">i4"))), {}),
    "function": lambda: (SOUP, {"rule": evolve, "frames": 12}),
    "function in place": lambda: (SOUP, {"rule": in_place, "frames": 12}),
}


@pytest.mark.parametrize("kind", SOURCES)
def test_each_kind_of_run_gives_its_boards_and_can_be_saved_twice(kind):
    source, options = SOURCES[kind]()
    film = la.animate(source, theme="mono", cell=2, **options)
    for name in ("a.gif", "b.apng"):
        film.save(name)
        assert [live_cells(picture, 2) for picture in frames_at(name, 20)] == [cells_of(one) for one in RUN]
    assert np.array_equal(SOUP, RUN[0])
    with Image.open("a.gif") as saved:
        assert saved.info["comment"] == b'{"lifeanim":3,"omitted":{"reason":"code"}}'


@pytest.mark.parametrize("theme", ["mint", "aurora"])
@pytest.mark.parametrize("kind", ["array", "generator", "function"])
def test_zeros_and_ones_get_the_ages_and_trails_of_life(kind, theme):
    source, options = SOURCES[kind]()
    own = pixels(la.animate(source, theme=theme, **options))
    assert np.array_equal(own, pixels(la.animate(SOUP, theme=theme, frames=12)))


def test_a_generator_is_recorded_in_flat_memory():
    rng = np.random.default_rng(0)
    tracemalloc.start()
    for _ in la.animate((rng.random((64, 64)) for _ in range(600)), cell=1).frames():  # 20 MB of boards
        pass
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000


def test_a_random_function_is_called_once_a_generation_whatever_looks_ahead():
    rng, made = np.random.default_rng(0), [SOUP]

    def noise(board):
        made.append(rng.integers(0, 2, board.shape))
        return made[-1]

    film = la.animate(SOUP, rule=noise, frames=8, graph=True, caption="{population}", camera="fit")
    film.replace(max_size="20kB").save("a.gif")
    assert [frame.population for frame in list(film.frames())] == [board.sum() for board in made]


def test_whole_numbers_get_distinct_colours_even_if_they_come_late():
    late = np.array([[0, 1, 2, 3, 9, 200]])
    for boards in ([late], iter([late * 0, late * 0, late]), [late - 3]):
        assert len(np.unique(pixels(la.animate(boards, cell=1))[-1, 0], axis=0)) == 6


def test_your_own_colours_go_to_the_states_in_turn():
    row = pixels(la.animate([[[0, 1, 2]]], cell=1, theme="black,lime,red"))[0, 0]
    assert row.tolist() == [[0, 0, 0], [0, 255, 0], [255, 0, 0]]


@pytest.mark.parametrize(("scale", "options"), [(1, {}), (40, {"value_range": "0,40"})])
def test_floats_follow_the_colormap_and_come_back_as_they_were(scale, options):
    ramp = np.linspace(0, 1, 50)[None]
    (frame,) = la.animate([ramp * scale], theme="viridis", cell=1, **options).frames()
    assert np.abs(frame.rgb() - colormaps["viridis"](ramp)[..., :3] * 255).max() < 6
    assert np.array_equal(frame.cells, ramp * scale)


def test_floats_keep_their_colours_below_one_pixel_a_cell():
    board = np.kron([[0.2, 0.9]], np.ones((40, 40)))
    (frame,) = la.animate([board], theme="viridis", size="20x10", value_range=(0, 1)).frames()
    assert np.abs(frame.rgb()[5, [4, 15]] - colormaps["viridis"]([0.2, 0.9])[:, :3] * 255).max() < 10


def test_a_function_that_repeats_gives_a_loop():
    glider = la.load("glider", board="6x6").to_array()
    film = list(la.animate(glider, rule=evolve).frames())
    assert len(film) == 24
    assert np.array_equal(evolve(film[-1].cells), film[0].cells)
    assert la.identify(glider, rule=evolve) == la.Ending("oscillator", 24, (0, 0), 0)


def test_a_recorded_cycle_can_be_cut_out_as_a_loop():
    run = [np.full((2, 2), number) for number in (9, 8, 1, 2, 3, 1, 2, 3, 1)]
    assert [frame.cells[0, 0] for frame in la.animate(run, seamless=True).frames()] == [1, 2, 3]
    with pytest.raises(la.LifeanimError, match="not seen to repeat"):
        la.animate(RUN, seamless=True).save("a.gif")


def test_time_options_pick_boards_and_a_short_run_says_so(caplog):
    film = la.animate(iter(RUN), start=2, step=4, frames=10)
    assert [frame.generation for frame in film.frames()] == [2, 6, 10]
    assert "ends at generation 11" in caplog.text
    assert np.array_equal(la.load(RUN).after(7).to_array(), RUN[7])
    assert la.load(RUN).populations(11).tolist() == RUN.sum(axis=(1, 2)).tolist()


def test_a_generator_plays_in_a_funcanimation_and_a_video():
    la.animate(iter(RUN), cell=4).to_matplotlib().save("a.gif", writer="imageio")
    la.animate(iter(RUN), cell=4, hold=0.1, plays=2).save("a.mp4")
    assert (len(frames("a.gif")), len(frames("a.mp4"))) == (12, 28)


def failing():
    yield from RUN[:3]
    raise KeyError("mine")


@pytest.mark.parametrize(
    ("source", "options", "reason"),
    [
        (lambda: iter([]), {}, "used only once"),
        (lambda: iter([*RUN[:3], np.ones((2, 2))]), {}, r"generation 3: .* shape \(2, 2\)"),
        (lambda: iter([1, 2]), {}, "array of numbers"),
        (failing, {}, "KeyError while making generation 3"),
        (lambda: RUN, {"start": 12}, "ends at 11"),
        (lambda: RUN, {"rule": "HighLife"}, "rule has no meaning"),
        (lambda: SOUP, {"rule": lambda board: next(iter([]))}, "StopIteration"),
        (lambda: SOUP, {"rule": lambda board: board[1:]}, "shape"),
        (lambda: "glider", {"rule": evolve}, "Give board"),
        (lambda: "glider", {"value_range": (0, 2)}, "own simulation"),
    ],
)
def test_a_run_that_cannot_be_drawn_is_a_clear_error_and_leaves_no_file(folder, source, options, reason):
    with pytest.raises(la.LifeanimError, match=reason):
        la.animate(source(), **options).save("a.gif")
    assert not list(folder.iterdir())


def test_a_failed_run_fails_again_and_keeps_the_users_exception():
    film = la.animate(failing())
    for _ in range(2):
        with pytest.raises(la.LifeanimError) as caught:
            film.save("a.gif")
        assert isinstance(caught.value.__cause__, KeyError)


def test_a_run_from_the_command_line_a_pipe_and_a_batch(cli, monkeypatch):
    data = Path(npy(RUN)).read_bytes()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert cli("render - -o piped.gif --cell 2")[0] == cli("render run.npy -o named.gif --cell 2")[0] == 0
    (result,) = la.batch("run.npy", cell=2, jobs=1)
    assert len(frames("named.gif")) == 12
    assert np.array_equal(frames("piped.gif"), frames("named.gif"))
    assert np.array_equal(frames(result.files[0]), frames("named.gif"))


@pytest.mark.parametrize("run", [RUN, RUN * 2 - 1, RUN.astype(bool), RUN * np.linspace(0.1, 0.9, 30)])
def test_a_pattern_gives_back_the_users_own_values(run):
    later = la.load(run).after(3)
    assert later.to_array().dtype == run.dtype
    assert np.array_equal(later.to_array(), run[3])
    (first,) = la.animate(later, rule=lambda board: board, frames=1).frames()
    assert np.array_equal(first.cells, run[3])


@pytest.mark.parametrize("source", [{"source": RUN}, {"source": SOUP, "rule": evolve}])
def test_zeros_and_ones_are_saved_as_rle_that_reads_back(source):
    la.animate(**source, start=3).save("later.rle")
    later = la.load("later.rle")
    x, y, width, height = later.bounds
    assert later.population == RUN[3].sum()
    assert np.array_equal(later.to_array(), RUN[3][y : y + height, x : x + width])


@pytest.mark.parametrize("run", [RUN * 2, RUN * 0.5])
def test_other_values_are_not_saved_as_rle(run):
    with pytest.raises(la.LifeanimError, match="RLE cannot hold"):
        la.animate(run).save("first.rle")


def test_a_film_made_by_code_is_not_taken_for_a_picture_of_cells():
    own, glider = la.animate(RUN, cell=2), la.animate("glider", cell=2)
    for film in (own, glider.map(lambda frame: frame.rgb()), la.sequence(glider, own)):
        film.save("film.gif")
        with pytest.raises(la.LifeanimError, match="came from Python code"):
            la.animate("film.gif")


def test_a_step_function_is_not_given_the_marks_of_a_history_file():
    (first,) = la.animate("x=5,y=1,rule=LifeHistory:P5,1\nABCDE!", rule=evolve, frames=1).frames()
    assert first.cells.tolist() == [[1, 0, 1, 0, 1]]


def test_camera_track_says_that_it_cannot_follow_a_run():
    with pytest.raises(la.LifeanimError, match="camera track cannot follow"):
        la.animate(RUN, camera="track").to_bytes()


def test_a_sheet_says_once_that_the_run_is_too_short(cli):
    status, _, warnings = cli(f"render {npy(RUN)} --sheet 5x4 -o sheet.png")
    assert (status, warnings.count("The run ends at generation 11")) == (0, 1)
