"""Aspects, and the `short` preset."""

import numpy as np
import pytest
from media import frames

import lifeanim as la


def size_of(animation):
    return next(animation.frames()).rgb().shape[1::-1]


@pytest.mark.parametrize(("across", "down"), [(9, 16), (1, 1), (21, 9)])
@pytest.mark.parametrize(
    "make",
    [
        lambda **size: la.animate("glider", **size),
        lambda **size: la.animate("glider", cell=3).replace(**size),
        lambda **size: la.panels(la.animate("glider"), la.animate("block"), **size),
        lambda **size: la.sequence(la.card("A"), la.animate("glider"), **size),
    ],
    ids=["shot", "cell", "panels", "sequence"],
)
def test_an_aspect_only_adds_room_to_the_size_that_would_have_been_chosen(make, across, down):
    natural, (width, height) = size_of(make()), size_of(make(size=f"{across}:{down}"))
    assert width * down == height * across
    assert 0 <= min(width - natural[0], height - natural[1]) < 32


def test_an_aspect_keeps_the_shorter_side_of_a_size_that_it_replaces():
    assert size_of(la.animate("block", preset="slides", size="9:16")) == (720, 1280)
    assert size_of(la.animate("block", size="200x100").replace(size="1:1")) == (100, 100)
    assert size_of(la.card("A", size="1:1")) == (450, 450)


def test_a_film_of_an_aspect_is_made_again_at_its_size(cli):
    assert cli("glider block --cell 4 --size 9:16 -o a.gif")[0] == cli("a.gif -o b.gif")[0] == 0
    assert np.array_equal(frames("a.gif"), frames("b.gif"))


LONG = "Words enough to fill a whole line of the picture, and another"
RED_TEXT = {"background": "black", "alive": ["blue"], "text": "red"}


@pytest.mark.parametrize(
    "make",
    [
        lambda: la.animate("glider", title=LONG, caption=LONG, graph=True),
        lambda: la.panels(*[la.animate("glider", title=LONG)] * 2, caption=LONG),
        lambda: la.sequence(la.animate("glider", title=LONG, caption=LONG), la.card("A")),
        lambda: la.card(LONG, caption=LONG),
    ],
    ids=["bars", "panels", "sequence", "card"],
)
def test_a_short_keeps_its_text_clear_of_a_phones_controls(make):
    pixels = next(make().replace(theme=RED_TEXT, preset="short").frames()).rgb()
    ys, xs = np.nonzero(pixels[..., 0] > 128)
    assert pixels.shape[:2] == (1920, 1080)
    assert 240 <= ys.min() < ys.max() < 1536
    assert 135 <= xs.min() < xs.max() < 945


def test_so_does_the_tag_of_a_label_that_points_at_the_edge():
    labels = [{"text": "At the very edge", "at": [3, 0], "colour": "red"}]
    film = la.animate("blinker", view="-40,-2,45,5", labels=labels, theme=RED_TEXT, preset="short")
    is_red = next(film.frames()).rgb()[..., 0] > 128
    tag = np.flatnonzero(is_red.sum(axis=0) > 40)  # the pointer is thinner
    assert 500 < tag.max() < 945


def test_a_preset_that_is_given_to_a_film_file_beats_its_size(folder):
    (folder / "film.toml").write_text('size = "64x48"\n[[shot]]\nsource = "glider"')
    assert size_of(la.animate("film.toml", preset="short")) == (1080, 1920)
    assert size_of(la.animate("film.toml", size="1:1")) == (48, 48)
