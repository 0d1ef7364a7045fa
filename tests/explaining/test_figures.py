"""Sheets, SVG and PDF. Poppler draws the PDF, and the SVG's paths are filled here by their winding."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import oracle
import pytest
from media import GLIDER, cells_of, frames, live_cells

import lifeanim as la

needs_poppler = pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs Poppler")


def drawn(animation, dpi=72):
    animation.save("a.pdf")
    subprocess.run(["pdftoppm", "-r", str(dpi), "-png", "-singlefile", "a.pdf", "pdf"], check=True)
    return frames("pdf.png")[0].astype(int)


def svg(animation):
    return ElementTree.fromstring(animation.to_bytes("svg"))


def winding(path, shape):
    """How often a path of level and upright steps winds round each pixel."""
    turns = np.zeros((shape[0], shape[1] + 1), int)
    for x, y, steps in re.findall(r"M(\d+) (\d+)([^z]*)z", path):
        x, y = start = int(x), int(y)
        for letter, length in [*re.findall(r"([hv])(-?\d+)", steps), ("z", 0)]:
            to = {"h": (x + int(length), y), "v": (x, y + int(length)), "z": start}[letter]
            turns[min(y, to[1]) : max(y, to[1]), x] += np.sign(to[1] - y)
            x, y = to
    return turns.cumsum(axis=1)[:, :-1]


@pytest.mark.parametrize("seed", range(5))
def test_an_svg_has_one_path_that_is_exactly_the_cells(seed):
    grid = np.random.default_rng(seed).random((20, 30)) < 0.2 + seed / 6
    root = svg(la.animate(grid, theme="mono", cell=1, frames=1))
    (cells,) = (path for path in root.findall(".//{*}path") if path.get("fill") == "#ffffff")
    assert cells_of(winding(cells.get("d"), grid.shape)) == cells_of(grid)
    assert not root.findall(".//{*}image")


def test_a_solid_patch_is_four_corners():
    assert (
        len(la.animate(np.ones((300, 300), int), theme="mono", recipe=False, frames=1).to_bytes("svg")) < 500
    )


@needs_poppler
@pytest.mark.parametrize(
    "look",
    [
        {"theme": "aurora", "grid": False},
        {"theme": "paper", "size": (400, 300), "title": "A title", "graph": True},
        {"shape": "round", "start": 0},
        {"rule": "B2/S34H"},
        {"theme": "frost", "transparent": True},
        {"smooth": True, "sheet": "2x2", "step": 0.5, "caption": "{generation}"},
        {"counts": True, "labels": [{"text": "Here", "box": [2, 2, 3, 3]}]},
    ],
)
def test_a_pdf_looks_like_the_png(folder, look):
    film = la.animate("soup:14x10", **{"seed": 1, "start": 5, "frames": 3} | look)
    film.save("a.png")
    (rgba,) = frames("a.png", "RGBA")
    on_white = 255 - (255 - rgba[..., :3]) * (rgba[..., 3:] / 255)
    fine = drawn(film, 288)
    page = fine.reshape(len(rgba), 4, -1, 4, 3).mean(axis=(1, 3))
    assert (np.abs(page - on_white).max(axis=2) > 64).mean() < 0.02
    assert b"/Subtype /Image" not in film.to_bytes("pdf")


@needs_poppler
def test_there_is_no_hairline_where_two_colours_meet(folder):
    states = np.random.default_rng(0).integers(1, 3, (1, 12, 12))
    page = drawn(la.animate(states, theme="black,#ff0000,#ff00ff", cell=7), dpi=97)
    assert page[3:-3, 3:-3, 0].min() >= 240  # a hairline takes a quarter of it
    assert np.ptp(page[3:-3, 3:-3, 2]) == 255


@needs_poppler
def test_text_stays_text(folder):
    text = r"$\alpha$ & <b> ]]> 'x'"
    card = la.card(text, size=(900, 200))
    assert [one.text for one in svg(card).findall(".//{*}text")] == [text]
    card.save("a.pdf")
    assert (
        text in subprocess.run(["pdftotext", "a.pdf", "-"], check=True, capture_output=True, text=True).stdout
    )
    assert svg(la.card("a\x01b")).find(".//{*}text").text == "a\ufffdb"


@pytest.mark.parametrize(
    ("timing", "expected"),
    [
        ({"start": 2, "step": 3, "duration": 9}, [2, 5, 8, 11, 14, 17]),
        ({"until": 10}, [0, 2, 4, 6, 8, 10]),
        ({"order": "reverse"}, [5, 4, 3, 2, 1, 0]),
    ],
)
def test_a_sheet_shows_frames_in_reading_order_with_their_captions(folder, timing, expected):
    options = {"theme": "mono", "cell": 8, "view": (0, 0, 10, 10), "sheet": "3x2"} | timing
    la.animate("bo$2bo$3o!", **options).save("a.png")
    (sheet,) = frames("a.png")
    pitch = len(sheet) - 80
    tiles = [sheet[row * pitch :, column * pitch :][:80, :80] for row in range(2) for column in range(3)]
    assert [live_cells(tile, 8) for tile in tiles] == [oracle.run(GLIDER, n) for n in expected]
    texts = svg(la.animate("bo$2bo$3o!", title="Once", caption="g{generation}", **options)).findall(
        ".//{*}text"
    )
    assert [one.text for one in texts] == ["Once", *(f"g{n}" for n in expected)]


@pytest.mark.parametrize("size", [None, (640, 200)])
def test_a_sheet_is_remade_and_can_be_changed(folder, size):
    (saved,) = la.animate("glider", sheet="4x1", caption="{generation}", size=size).save("a.png")
    assert saved.size == (size or saved.size)
    la.animate("a.png").save("b.png")
    assert np.array_equal(frames("a.png"), frames("b.png"))
    assert [one.text for one in svg(la.animate("a.png", sheet="2x1", start=7)).findall(".//{*}text")] == [
        "7",
        "8",
    ]


def test_a_sheet_of_several_shots_is_a_storyboard():
    film = la.sequence(la.card("One"), la.card("Two"), la.card("Three"), sheet="3x1")
    assert [one.text for one in svg(film).findall(".//{*}text")] == ["One", "Two", "Three"]


def test_a_sheet_leaves_a_film_beside_it_alone(folder, caplog):
    film = la.animate("glider", frames=3, sheet="2x1")
    gif, png = film.save("a.gif", "a.png")
    assert gif.frames == 3 and png.size[0] > 2 * gif.size[0] and not caplog.text
    film.save("a.gif")
    assert "sheet is only for" in caplog.text


def test_limits_of_figures():
    with pytest.raises(la.LifeanimError, match="1,024"):
        la.animate("glider", sheet="33x32")
    with pytest.raises(la.LifeanimError, match="2,000,000"):
        la.animate(np.ones((1, 1420, 1420), bool), cell=1).to_bytes("svg")


def test_pixels_from_map_are_embedded_with_a_warning(caplog):
    assert len(svg(la.animate("glider").map(lambda frame: frame.rgb())).findall(".//{*}image")) == 1
    assert "embedded" in caplog.text
