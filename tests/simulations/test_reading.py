"""Legends, curves, numbers in text, series, and figures for a paper."""

import csv
import re
import runpy
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure
from media import frames

import lifeanim as la

pytestmark = pytest.mark.usefixtures("folder")

RED, BLUE = (255, 0, 0), (0, 0, 255)
# Of 100 cells, one more is recovered in each generation. The infected are 10, but for a spike of 60.
SICK = np.where(np.arange(31) == 7, 60, 10)
RUN = np.array(
    [np.repeat([0, 1, 2], [100 - n - sick, sick, n]).reshape(10, 10) for n, sick in enumerate(SICK)]
)
SIR = {"states": "susceptible,infected,recovered", "theme": "white,red,blue", "cell": 10}
WIRE = "x=12,y=3,rule=WireWorld\n.BA3C$C5.6C$.5C!"


def words(film):
    """Return the texts of a film's still, by way of its SVG."""
    root = ElementTree.fromstring(film.to_bytes("svg"))
    return [text.text for text in root.iter("{http://www.w3.org/2000/svg}text")]


def where(picture, colour):
    return (picture[..., :3] == colour).all(axis=2)


def test_series_count_every_generation_and_are_the_same_as_a_table():
    boards = [la.Board(board, values={"=flow": n / 4, "cars": n}) for n, board in enumerate(RUN)]
    film = la.animate(boards, start=2, step=4, until=30, **SIR)
    expected = {
        "generation": list(range(2, 31)),
        "population": (RUN[2:] != 0).sum(axis=(1, 2)).tolist(),
        **{name: (RUN[2:] == n).sum(axis=(1, 2)).tolist() for n, name in enumerate(SIR["states"].split(","))},
        "=flow": [n / 4 for n in range(2, 31)],
        "cars": list(range(2, 31)),
    }
    assert {name: column.tolist() for name, column in film.series().items()} == expected
    film.save("run.csv")
    headings, *rows = csv.reader(Path("run.csv").read_text("utf-8").splitlines())
    assert headings == [name.replace("=", "'=") for name in expected]
    assert rows == [list(map(str, row)) for row in zip(*expected.values(), strict=True)]


def test_the_population_of_floats_leaves_out_zero_or_else_the_lowest():
    noise = np.random.default_rng(0).random((3, 20, 20))
    for boards in (noise.clip(0.3), np.where(noise < 0.3, 0, noise - 0.5)):
        assert la.animate(boards).series()["population"].tolist() == (noise > 0.3).sum(axis=(1, 2)).tolist()


def test_a_rule_table_has_series_a_legend_and_curves():
    film = la.animate(WIRE, until=12, step=3, legend=True, curves="head", caption="{tail} tail")
    boards = [la.load(WIRE).after(n).to_array() for n in range(13)]
    assert film.series()["head"].tolist() == [np.sum(board == 1) for board in boards]
    assert {"head", "tail", "wire", "1 tail", "generation"} <= {*words(film)}


def test_the_peak_of_a_population_is_that_of_every_generation():
    assert "population, peak 1,057" in words(la.animate("acorn", until=5206, frames=20, graph=True))


def test_any_text_holds_counts_values_and_parameters():
    def model(rate=0.25):
        yield la.Board(RUN[7], values={"flow": 1 / 3})

    title, caption = "{generation:03d} at {rate}", "{infected} sick, {flow:.2f}"
    labels = [{"text": "{recovered} well", "at": [5, 5]}]
    found = words(la.animate(model, title=title, caption=caption, labels=labels, **SIR))
    assert {"000 at 0.25", "60 sick, 0.33", "7 well"} <= {*found}


def test_the_legend_has_each_states_colour_before_its_name():
    film = la.animate(RUN[:1] * 0, **SIR)
    (frame,) = film.frames()
    assert words(film) == ["susceptible", "infected", "recovered"]
    red, blue = (np.nonzero(where(frame.rgb(), colour))[1] for colour in (RED, BLUE))
    assert 50 < len(red) == len(blue) and red.max() < blue.min()
    assert words(film.replace(legend=False)) == []


def test_a_colour_bar_runs_through_the_colormap_over_its_ticks():
    film = la.animate([np.linspace(20, 100, 400).reshape(20, 20)], theme="gray", legend=True, cell=20)
    (frame,) = film.frames()
    assert {"20", "60", "100"} <= {*words(film)}
    ramps = [row for row in frame.rgb()[420:, :, 0].astype(int) if np.sum(np.diff(row) > 0) > 150]
    assert ramps and ramps[0].min() == 0 and ramps[0].max() == 255


def test_a_curve_has_its_states_colour_and_shows_a_spike_between_frames():
    film = la.animate(
        RUN, step=10, curves="infected", legend=False, states=SIR["states"], theme="white,red,blue", cell=30
    )
    first, *_, last = (where(frame.rgb()[370:], RED) for frame in film.frames())
    ys, xs = np.nonzero(last[np.flatnonzero(last.any(axis=1))[0] + 16 :])  # under the curve's name
    assert abs((xs[ys.argmin()] - xs.min()) / np.ptp(xs) - 7 / 30) < 0.03
    assert first.sum() < last.sum() / 3  # what is to come is dim
    assert {"0", "60", "30", "generation", "infected"} <= {*words(film)}


def test_a_graph_is_of_the_values_or_else_the_states_or_else_the_mean():
    valued = [la.Board(board, values={"flow": 1}) for board in RUN]
    options = {"graph": True, "legend": False}
    assert "flow" in (found := words(la.animate(valued, **SIR, **options))) and "infected" not in found
    assert "infected" in words(la.animate(RUN, **SIR, **options))
    assert "mean" in words(la.animate(RUN, **options))
    with pytest.raises(la.LifeanimError, match=r"no curve named 'infectd'.*Did you mean infected"):
        la.animate(RUN, curves="infectd", **SIR).to_bytes()


def test_under_a_wide_size_the_graph_lies_beside_a_large_board():
    film = la.animate(
        np.full((2, 10, 10), [[[1]], [[2]]]), **SIR | {"cell": None}, graph=True, size="640x360"
    )
    picture = next(film.frames()).rgb()
    board = np.nonzero(where(picture, RED)[:, :380])
    assert np.ptp(board[0]) > 300 and where(picture, BLUE)[:, 380:].any()
    animation = film.to_matplotlib()
    animation.save("a.gif", writer="imageio")
    assert np.array_equal(frames("a.gif")[0], picture)


def test_panels_of_one_scale_have_one_legend():
    found = words(la.panels(*(la.animate(RUN[n:], title=f"From {n}", **SIR) for n in (0, 7))))
    assert sorted(found) == ["From 0", "From 7", "infected", "recovered", "susceptible"]


@pytest.mark.parametrize("suffix", ["mp4", "webp", "apng"])
def test_every_format_has_the_legend_and_the_curves(suffix):
    film = la.animate(RUN[:3], graph=True, **SIR)
    film.save(f"a.{suffix}")
    assert np.abs(frames(f"a.{suffix}")[-1].astype(int) - list(film.frames())[-1].rgb()).mean() < 3


def test_on_the_users_axes_the_legend_and_the_curves_lie_under_the_cells():
    film, ax = la.animate(RUN[:3], graph=True, **SIR), Figure().add_subplot()
    film.to_matplotlib(ax).save("a.gif", writer="imageio")
    assert ax.get_ylim()[0] > 20  # cells, of which the board has 10


def test_a_figure_has_its_generations_one_legend_and_one_graph_on_a_white_page():
    film = la.animate(
        RUN, states=SIR["states"], graph=True, sheet="0,7,30", caption="{generation}: {infected}"
    )
    root, found = ElementTree.fromstring(film.to_bytes("svg")), words(film)
    assert root.get("width") == "160mm"
    assert [found.count(text) for text in ("0: 10", "7: 60", "30: 10", "infected", "generation")] == [1] * 5
    assert next(shape.get("fill") for shape in root.iter() if shape.get("fill")) == "#ffffff"
    assert ElementTree.fromstring(film.replace(size="600x400").to_bytes("svg")).get("width") == "600"
    with pytest.raises(la.LifeanimError, match="run ends at 30"):
        film.replace(sheet=[0, 5, 31]).to_bytes("pdf")


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_a_figure_as_a_pdf_has_real_text_and_the_width_of_a_text_column():
    la.animate(np.random.default_rng(0).random((3, 30, 30)), legend=True, sheet=[0, 2]).save("a.pdf")
    text, facts = (
        subprocess.check_output(line.split(), text=True) for line in ("pdftotext a.pdf -", "pdfinfo a.pdf")
    )
    assert "generation 2" in text and "0.4" in text
    assert round(float(re.search(r"Page size: +([\d.]+)", facts)[1]) / 72 * 25.4) == 160


def test_a_sheet_of_a_patterns_generations_can_be_made_again():
    options = {"view": "-10,-10,30,30", "cell": 4, "theme": "mono", "caption": ""}
    la.animate("r-pentomino", sheet="0,3,200", **options).save("a.png")
    (sheet,) = frames("a.png")
    (alone,) = la.animate("r-pentomino", start=200, frames=1, **options).frames()
    assert np.array_equal(sheet[:120, -120:], alone.rgb())
    la.animate("a.png").save("b.png")
    assert np.array_equal(frames("b.png"), [sheet])


def test_a_real_mesa_model_is_filmed_until_it_stops_running():
    pytest.importorskip("mesa")
    example = runpy.run_path(Path(__file__).parents[2] / "examples/mesa_schelling.py")
    happy = example["model"].datacollector.get_model_vars_dataframe()["happy"].tolist()
    assert not example["model"].running
    assert example["film"].series()["happy"].tolist() == happy
    assert len(frames("mesa_schelling.gif")) == len(happy)


@pytest.mark.parametrize(
    ("low", "high", "tick"),
    [(0.5, 0.5, "0.5"), (-3e-7, 3e-7, "0"), (-4000, 0, "\N{MINUS SIGN}2,000"), (1, 1.0004, "1.0002")],
)
def test_ticks_can_be_read_at_any_scale(low, high, tick):
    assert tick in words(la.animate([np.linspace(low, high, 900).reshape(30, 30)], legend=True))


@pytest.mark.parametrize("states", [[0, 1, 1], ["susceptible", "infected", "infected"]])
@pytest.mark.parametrize("theme", ["blue,red,white", {0: "blue", "infected": "red"}])
def test_states_name_the_agents_of_a_blank_board(states, theme):
    board = la.Board(np.zeros((3, 3)), [(0, 0), (1, 0), (2, 2)], states)
    film = la.animate(board, **SIR | {"theme": theme})
    assert [film.series()[name][0] for name in SIR["states"].split(",")] == [1, 2, 0]
    assert words(film) == SIR["states"].split(",")
    picture = next(film.replace(legend=False).frames()).rgb()
    assert (tuple(picture[4, 4]), tuple(picture[4, 14])) == (BLUE, RED)
    assert not {BLUE, RED} & {tuple(picture[14, 4])}


def test_a_board_of_colours_may_have_its_graph_beside_it(caplog):
    film = la.animate([np.full((4, 4, 3), (255.0, 0, 0))], graph=True, size="640x240")
    assert where(next(film.frames()).rgb(), RED)[:, :320].mean() > 0.4
    assert "colours up to 255, which are clipped" in caplog.text


def test_the_still_of_diagrams_in_panels_has_all_their_rows():
    diagram = la.animate(np.arange(16).reshape(4, 4) // 12, time_axis=0, theme="white,red", cell=10)
    la.panels(diagram, diagram).save("both.png")
    assert where(frames("both.png")[0], RED).sum() == 2 * 4 * 10 * 10


def test_a_figure_of_panels_is_on_one_white_page():
    film = la.animate(RUN, theme="viridis", cell=2)
    svg = la.panels(film, film, sheet="2x1").to_bytes("svg").decode()
    assert re.search(r'fill="(#\w+)"', svg)[1] == "#ffffff"
