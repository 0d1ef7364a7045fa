"""What a release has stored opens in every later one. The samples are never to be changed."""

import io
from pathlib import Path

import numpy as np
import pytest
from media import frames, frames_at, timed_frames
from PIL import Image

import lifeanim as la

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize("name", ["glider.gif", "glider.mp4", "soup.png", "packed.png"])
def test_a_recipe_gives_the_pictures_that_are_stored_with_it(name, folder):
    stored = STORED / f"recipe-v1-{name}"
    la.animate(stored).save(name)
    assert np.array_equal(np.array(frames(name)) > 127, np.array(frames(stored)) > 127)


EXACT_RECIPES = """loop.gif puffer.apng fit.gif paced.gif rule.webp still.png keyframes.gif speeds.gif
    speeds-smooth.gif labels.gif smooth.gif reverse.gif bounce.gif reduced.gif colour-list.gif
    colour-list-states.gif colormap.gif count-twice.gif"""
EXACT_RECIPES_3 = "cues.gif loop.gif reduced.gif speeds.gif fit.gif"


@pytest.mark.parametrize(
    "name",
    [*(f"v2-{one}" for one in EXACT_RECIPES.split()), *(f"v3-{one}" for one in EXACT_RECIPES_3.split())],
)
def test_a_recipe_with_its_plan_gives_the_very_same_frames(name, folder):
    stored = STORED / f"recipe-{name}"
    la.animate(stored).save(name)
    for (made, delay), (kept, kept_delay) in zip(timed_frames(name), timed_frames(stored), strict=True):
        assert np.array_equal(made, kept)
        assert delay == kept_delay


@pytest.mark.parametrize("name", ["film-v1.toml", "recipe-v2-film.gif"])
def test_a_film_file_and_the_recipe_of_its_film(name, folder):
    la.animate(STORED / name).save("a.gif")
    made, stored = (
        np.array(frames_at(path, 10, "L")) > 127 for path in ("a.gif", STORED / "recipe-v2-film.gif")
    )
    assert made.shape == stored.shape
    assert (made != stored).mean(axis=(1, 2)).max() < 0.01  # the edges of letters depend on FreeType


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("recipe-v2-label-text.gif", "recipe-v2-label-text.gif"),
        ("recipe-v2-counts.gif", "recipe-v2-counts.gif"),
        ("recipe-v2-escapes.gif", "recipe-v2-escapes.gif"),
        ("film-v1-escapes.toml", "recipe-v2-escapes.gif"),
        ("recipe-v2-film-keyframes.gif", "recipe-v2-film-keyframes.gif"),
        ("film-v1-keyframes.toml", "recipe-v2-film-keyframes.gif"),
        ("recipe-v3-counts.gif", "recipe-v3-counts.gif"),
        ("recipe-v3-film-cues.gif", "recipe-v3-film-cues.gif"),
        ("film-v1-cues.toml", "recipe-v3-film-cues.gif"),
    ],
)
def test_a_film_with_letters_gives_its_frames_but_for_their_edges(source, expected, folder):
    la.animate(STORED / source).save("a.gif")
    made, stored = (np.array(frames_at(path, 100), int) for path in ("a.gif", STORED / expected))
    assert made.shape == stored.shape
    assert (np.abs(made - stored).max(axis=-1) > 64).mean(axis=(1, 2)).max() < 0.01


@pytest.mark.parametrize("name", ["recipe-v2-sheet.svg", "recipe-v2-sheet.pdf"])
def test_the_recipe_of_a_sheet(name):
    same = la.animate("glider", sheet="3x1", view=(0, 0, 4, 4), cell=8, theme="mono").to_bytes("png")
    assert np.array_equal(
        *(Image.open(io.BytesIO(png)) for png in (same, la.animate(STORED / name).to_bytes("png")))
    )


def test_the_recipe_of_a_page():
    same = la.animate("glider", view=(0, 0, 6, 6), cell=4, theme="mono", frames=6)
    films = (same, la.animate(STORED / "recipe-v3-page.html"))
    assert np.array_equal(*([frame.rgb() for frame in film.frames()] for film in films))


def test_a_packed_recipe_holds_the_whole_pattern():
    assert la.load(STORED / "recipe-v1-packed.png") == la.load("soup:120x120", seed=1, edges="dead")


def test_a_saved_pattern():
    assert la.load(STORED / "saved.rle") == la.load(
        "glider", board="9x7", edges="dead", rule="B36/S23"
    ).moved(1, 1)


def test_a_saved_pattern_that_carries_its_rule_file():
    pattern = la.load(STORED / "saved-with-rule.rle")
    assert (pattern.rule.name, pattern.rule.colours[2]) == ("Forest", (255, 150, 40))
    assert pattern.after(1).to_array()[:2, :3].tolist() == [[3, 2, 1], [2, 0, 1]]


def test_the_recipe_of_each_built_in_model_gives_the_run_that_it_gave(folder):
    stored = STORED / "recipe-v3-models.gif"
    la.animate(stored).save("a.gif")
    made, kept = (np.array(frames_at(path, 10), int) for path in ("a.gif", stored))
    assert made.shape == kept.shape and len(made) == 18
    assert np.abs(made - kept).max() <= 16  # another processor may round a float to the next shade
