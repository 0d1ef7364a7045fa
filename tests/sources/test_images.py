"""Images and lettering as cells."""

import gzip
import io
import re

import numpy as np
import pytest
from PIL import Image
from reading import read_bytes

import lifeanim as la
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.life.topology import PLANE, Topology
from lifeanim.sources import load

GLIDER = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
FRAMED = np.pad(GLIDER, 2)
RAMP = Image.fromarray(np.tile(np.linspace(0, 255, 400).astype(np.uint8), (100, 1)))


def read(content, **options):
    return read_bytes(content, "my.file", **options)


def encoded(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


INK = Image.fromarray(np.where(GLIDER, 40, 220).astype(np.uint8))


@pytest.mark.parametrize(
    "content",
    [
        *(encoded(INK, kind) for kind in ("PNG", "GIF", "BMP", "TIFF", "PPM")),
        encoded(INK.convert("RGB"), "WEBP", lossless=True),
        encoded(INK, "JPEG", quality=100),
        encoded(Image.fromarray(np.asarray(INK).astype(np.uint16) * 257)),
        encoded(Image.fromarray(np.uint8(np.multiply.outer(GLIDER, [0, 0, 0, 255])))),
    ],
    ids=range(9),
)
def test_dark_pixels_are_alive_and_transparent_ones_dead(content):
    assert read(content) == load(GLIDER)


def test_an_image_is_scaled_to_the_board():
    assert read(encoded(INK.resize((30, 21), Image.Resampling.NEAREST)), board=(3, 3)) == load(GLIDER)
    assert read(encoded(INK), board=(6, 6)).population == 20
    assert read(encoded(INK), board="infinite") == load("bo$2bo$3o!")


def test_a_photograph_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert read(encoded(INK, exif=exif)) == load(GLIDER).rotated(90)


def test_an_image_with_nothing_dark_is_a_warning(caplog):
    assert read(encoded(Image.new("L", (4, 4), 200))).population == 0
    assert "No cell is alive" in caplog.text


def test_a_damaged_image_is_refused():
    with pytest.raises(LifeanimError, match="The image is damaged"):
        read(encoded(INK)[:45])


def painted(grid, dead, alive, cell=1, lines=None):
    pixels = np.array([dead, alive], np.uint8)[np.kron(grid, np.ones((cell, cell), int))]
    if lines is not None:
        pixels = np.pad(pixels, ((0, 1), (0, 1)))
        pixels[::cell], pixels[:, ::cell] = lines, lines
    return Image.fromarray(pixels)


@pytest.mark.parametrize(
    ("image", "kind"),
    [
        (painted(FRAMED, 0, 255), "PNG"),
        (painted(FRAMED, (0, 0, 0), (0, 0, 255)), "PNG"),
        (painted(FRAMED, (255, 153, 0), (255, 255, 255)), "PNG"),
        (painted(FRAMED, (0, 0, 0, 0), (255, 153, 0, 255)), "PNG"),
        (painted(FRAMED, 255, 0, 2), "PNG"),
        (painted(FRAMED, 255, 0, 16, lines=198), "PNG"),
        (painted(FRAMED, 255, 0, 4 + 2, lines=0), "PNG"),
        (painted(FRAMED, 0, 255, 20, lines=60), "PNG"),
        (painted(FRAMED, 255, 0, 20, lines=198).resize((300, 300), Image.Resampling.BILINEAR), "PNG"),
        (painted(FRAMED, 255, 0, 30), "JPEG"),
    ],
    ids=range(10),
)
def test_no_option_is_needed_and_a_line_names_those_that_were_chosen(image, kind, caplog):
    content = encoded(image, kind, quality=90)
    assert read(content) == load(FRAMED)
    options = dict(re.findall(r"--(alive|board) (\w+)", caplog.text))
    if "board" in options:
        options["board"] = tuple(map(int, options["board"].split("x")))
    caplog.clear()
    assert options
    assert read(content, **options) == load(FRAMED)
    assert caplog.text == ""


def test_an_option_overrules_what_would_be_chosen():
    assert read(encoded(painted(FRAMED, 0, 255)), alive="dark") == load(1 - FRAMED)
    assert read(encoded(painted(FRAMED, 255, 0, 2)), board=(14, 14)).population == 20
    halves = read(encoded(RAMP), board=(8, 1), dither=False)
    assert halves.to_array().tolist() == [[1, 1, 1, 1, 0, 0, 0, 0]]


def test_pale_ink_and_ink_on_a_card_with_clear_corners_are_alive():
    assert read(encoded(painted(FRAMED, (255, 255, 255), (255, 153, 0)))) == load(FRAMED)
    card = painted(FRAMED, (255, 255, 255, 255), (0, 0, 0, 255))
    card.putpixel((0, 0), (0, 0, 0, 0))
    assert read(encoded(card)) == load(FRAMED)


@pytest.mark.parametrize("name", ["glider", "gosper-gun", "pulsar", "block", "soup:90x60"])
def test_a_picture_with_one_pixel_a_cell_gets_no_advice(name, caplog):
    grid = np.pad(load(name, seed=1 if "soup" in name else None).to_array(), 2)
    assert read(encoded(painted(grid, 255, 0))) == load(grid)
    assert caplog.text == ""


def test_a_missing_side_follows_the_upright_aspect():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert read(encoded(RAMP), board=(160, None)).topology == Topology("T", 160, 40)
    assert read(encoded(RAMP, "JPEG", exif=exif), board=(None, 80), edges="dead").topology == Topology(
        "P", 20, 80
    )
    with pytest.raises(LifeanimError, match="limit"):
        read(encoded(RAMP), board=(None, 8000))
    with pytest.raises(UsageError, match="only for images and text"):
        load("glider", board=(160, None))


@pytest.mark.parametrize(
    ("options", "dark_is_alive"),
    [
        ({}, True),
        ({"alive": "light"}, False),
        ({"light_cells": True}, False),
        ({"light_cells": True, "alive": "dark"}, True),
    ],
)
def test_dither_makes_greys_densities_and_no_negative(options, dark_is_alive):
    densities = read(encoded(RAMP), dither=True, board=(200, None), **options).to_array().reshape(50, 5, 40)
    brightness = np.array([0.1, 0.3, 0.5, 0.7, 0.9])
    assert densities.mean(axis=(0, 2)) == pytest.approx(
        1 - brightness if dark_is_alive else brightness, abs=0.03
    )


def test_the_theme_does_not_turn_a_drawing_inside_out():
    assert read(encoded(painted(FRAMED, 255, 0)), dither=True, light_cells=True) == load(FRAMED)


def test_a_photo_needs_no_option(caplog):
    photo = read(encoded(RAMP), light_cells=True)
    assert "a photo, and is read with --alive light --board 160x40 --dither" in caplog.text
    assert photo == read(encoded(RAMP), board=(160, None), dither=True, light_cells=True)


@pytest.mark.parametrize("theme", ["mono", "wiki"])
def test_a_film_of_a_photo_is_no_negative_and_its_recipe_remakes_it(theme, tmp_path):
    RAMP.save(tmp_path / "ramp.png")
    film = la.animate(tmp_path / "ramp.png", board="80x", dither=True, theme=theme, cell=1)
    film.save(tmp_path / "film.png")
    pixels = np.asarray(Image.open(tmp_path / "film.png").convert("L"))
    assert pixels.shape == (20, 80)
    assert pixels[:, :20].mean() < 64 < 192 < pixels[:, -20:].mean()
    assert np.array_equal(la.load(tmp_path / "film.png").to_array(), next(film.frames()).cells)


@pytest.mark.parametrize(("alive", "is_negative"), [(None, False), ("light", True)])
def test_a_photo_stays_positive_from_film_to_film_unless_alive_was_given(alive, is_negative, folder):
    RAMP.save("ramp.png")
    la.animate("ramp.png", board="80x", theme="mono", alive=alive, cell=1).save("dark.png")
    la.animate("dark.png", theme="wiki").save("light.png")
    la.animate("light.png", theme="mono").save("again.png")
    dark, light, again = (np.asarray(Image.open(f"{n}.png").convert("L")) for n in ("dark", "light", "again"))
    assert (light[:, :20].mean() > light[:, -20:].mean()) == is_negative
    assert np.array_equal(dark, again)


def test_alive_is_a_shade_for_an_image():
    with pytest.raises(UsageError, match="dark, light or opaque"):
        read(encoded(INK), alive="#")


def test_an_accent_is_drawn_however_it_is_typed():
    plain, accented = load("text:e", font="DejaVu Sans").to_array(), load("text:\xe9").to_array()
    assert len(accented) > len(plain)
    assert np.array_equal(accented[-len(plain) :], plain)
    assert load("text:e\u0301") == load("text:\xe9")
    assert load("text:\u0416\u03a9").topology == PLANE


@pytest.mark.parametrize(
    "options", [{"board": (120, None)}, {"board": (None, 50)}, {"board": (120, 90), "font": "DejaVu Serif"}]
)
def test_lettering_fills_a_board_without_touching_its_edges(options):
    pattern = load("text:Life", **options)
    x, y, width, height = pattern.bounds
    board = pattern.topology
    assert all(
        side in (None, real) for side, real in zip(options["board"], (board.width, board.height), strict=True)
    )
    assert width > 0.85 * board.width
    assert 0 < x < board.width - width
    assert 0 < y < board.height - height


def test_ascii_keeps_the_pixel_font_on_a_board_with_both_sides():
    assert load("text:HI", board=(100, 50)).bounds[2:] == (9, 7)


def test_letters_too_small_to_read_are_a_warning(caplog):
    load("text:A rather long line of words", board=(40, None))
    assert "too small" in caplog.text


def test_lettering_fills_the_size_that_it_is_given_and_so_does_its_recipe(folder):
    la.animate("text:HELLO", size=(320, 180), frames=60, theme="mono", grid=False).save("a.gif")
    for film in (la.animate("a.gif"), la.animate("a.gif", size=(640, 200))):
        first = next(film.frames()).rgb()
        left, top, right, bottom = Image.fromarray(first[..., 0] > 127).getbbox()
        height, width = first.shape[:2]
        assert max((right - left) / width, (bottom - top) / height) > 0.5
        assert abs(left + right - width) < width / 20 and abs(top + bottom - height) < height / 10


def test_a_gzipped_image_that_is_cropped_leaves_no_recipe(folder, caplog):
    (folder / "scan.png.gz").write_bytes(gzip.compress(encoded(RAMP)))
    la.animate("scan.png.gz", view=(0, 0, 9, 9), frames=2).save("crop.gif")
    assert "it would hold the whole image" in caplog.text
    assert b'"rle' not in (folder / "crop.gif").read_bytes()
