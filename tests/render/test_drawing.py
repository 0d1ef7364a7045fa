"""The default theme, many states, the envelope and hexagons."""

import numpy as np
import oracle
import pytest
from media import GLIDER, cells_of, frames

import lifeanim as la

pytestmark = pytest.mark.usefixtures("folder")
MINT, BLUE, NIGHT = (0x74, 0xF5, 0xC8), (0x54, 0x9D, 0xFA), (0x0B, 0x10, 0x21)


def where(frame, colour):
    return cells_of((frame.rgb() == colour).all(axis=2))


def contrast(one, other):
    """As the web's accessibility guidelines define it."""
    linear = np.array([one, other]) / 255
    linear = np.where(linear <= 0.04045, linear / 12.92, ((linear + 0.055) / 1.055) ** 2.4)
    darker, lighter = sorted(linear @ (0.2126, 0.7152, 0.0722) + 0.05)
    return lighter / darker


@pytest.mark.parametrize("ship", ["glider", "loafer", "pulsar"])
def test_what_moves_is_one_colour_and_what_is_still_another_from_the_first_frame(ship):
    both = la.load(ship) | la.load("beehive").moved(30, 30)
    for frame in la.animate(both, frames=8, cell=1, view="-10,-10,50,50").frames():
        still = {(x, y) for x, y in cells_of(frame.cells) if min(x, y) >= 40}
        assert len(still) == 6
        assert (where(frame, BLUE), where(frame, MINT)) == (still, cells_of(frame.cells) - still)


def test_a_cells_colour_does_not_depend_on_the_step_or_the_view():
    soup = la.animate("soup:60x60", seed=2, until=120, cell=1)
    *_, whole = soup.frames()
    *_, part = soup.replace(step=40, view="20,25,9,7").frames()
    assert np.array_equal(part.rgb(), whole.rgb()[25:32, 20:29])


def test_transparent_cells_read_on_a_white_page_and_a_black_one():
    la.animate("gosper-gun", transparent=True).save("a.gif")
    picture = frames("a.gif", "RGBA")[3]
    colours = np.unique(picture[picture[..., 3] > 0][:, :3], axis=0)
    assert len(colours) == 2
    assert min(contrast(colour, (page,) * 3) for colour in colours for page in (0, 255)) >= 3


def test_the_default_gif_is_at_most_twice_the_size_of_monos():
    soup = la.animate("soup:100x100", seed=1, frames=100, cell=4)
    assert len(soup.to_bytes()) <= 2 * len(soup.replace(theme="mono").to_bytes())


@pytest.mark.parametrize("time", [{"until": 60}, {"until": 60, "step": 30}, {"start": 60, "frames": 1}])
def test_the_envelope_is_every_cell_that_has_lived(time):
    start = cells_of(la.load("r-pentomino").to_array())
    ever = set().union(*(oracle.run(start, generation) for generation in range(61)))
    *_, last = la.animate("r-pentomino", envelope=True, cell=1, view="-40,-40,80,80", **time).frames()
    assert cells_of((last.rgb() != NIGHT).any(axis=2)) == {(x + 40, y + 40) for x, y in ever}


@pytest.mark.parametrize("source", ["glider", "pulsar", "gosper-gun"])
@pytest.mark.parametrize("envelope", [{"envelope": True}, {"rule": "LifeHistory"}])
def test_a_loop_with_an_envelope_is_seamless(source, envelope):
    film = la.animate(source, seamless=True, theme="mono", **envelope)
    once = sum(1 for _ in film.frames())
    twice = [frame.rgb() for frame in film.replace(frames=2 * once).frames()]
    assert np.array_equal(twice[:once], twice[once:])


@pytest.mark.parametrize("envelope", [{"envelope": True}, {"rule": "LifeHistory"}])
def test_the_envelope_shows_from_afar(envelope):
    *_, last = la.animate("glider", until=1600, frames=2, size="50x50", camera="fixed", **envelope).frames()
    assert (last.rgb() != NIGHT).any(axis=2).diagonal()[5:45].all()


def test_the_envelope_has_limits():
    for options in ({"start": "1e12"}, {"view": "0,0,9999,9999"}):
        with pytest.raises(la.LifeanimError, match=r"envelope.*limit"):
            la.animate("glider", envelope=True, frames=2, **options).save("a.gif")


def centres(frame):
    """The middle of each bright blob."""
    unseen, found = cells_of(frame.rgb()[..., 1] > 200), []
    while unseen:
        blob = [unseen.pop()]
        for x, y in blob:
            near = {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} & unseen
            unseen -= near
            blob += near
        found.append(np.mean(blob, axis=0))
    return np.array(found)


@pytest.mark.parametrize("options", [{"cell": 24}, {"size": "300x200"}, {"camera": "fit", "size": "600x600"}])
def test_the_six_neighbours_of_a_hexagon_lie_evenly_around_it(options):
    (frame,) = la.animate("2o$3o$b2o!", rule="B2/S34H", theme="mono", frames=1, **options).frames()
    offsets = (found := centres(frame)) - found.mean(axis=0)
    _, *distances = np.sort(np.hypot(*offsets.T))
    assert len(distances) == 6
    assert max(distances) / min(distances) < 1.04


@pytest.mark.parametrize("options", [{"cell": 9}, {"size": "200x300"}, {"size": "300x90"}])
def test_hexagons_show_the_whole_board(options):
    (frame,) = la.animate(np.ones((8, 11)), rule="B2/S34H", theme="mono", frames=1, **options).frames()
    assert len(centres(frame)) == 88


def test_square_gives_the_sheared_grid_and_hex_suits_any_rule():
    film = la.animate("glider", theme="mono", frames=1, view="0,0,3,3", cell=1)
    assert where(next(film.replace(rule="B2/S34H", shape="square").frames()), (255,) * 3) == GLIDER
    assert len(centres(next(film.replace(shape="hex", cell=12).frames()))) == 5


def test_history_marks_are_drawn_each_in_its_own_colour():
    (frame,) = la.animate("x=7,y=1,rule=LifeHistory\n.ABCDEF!", frames=1, cell=1, view="0,0,7,1").frames()
    assert len(np.unique(frame.rgb()[0], axis=0)) == 7
