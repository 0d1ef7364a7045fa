from itertools import islice

import numpy as np
import pytest

import lifeanim as la

LOOPS = [
    ("blinker", {}),
    ("pulsar", {"theme": "age"}),
    ("pentadecathlon", {"theme": "phosphor"}),
    ("glider", {"cell": 7}),
    ("copperhead", {"shape": "round", "cell": 8}),
    ("sir-robin", {"cell": 5}),
    ("lwss", {"size": "333x101", "start": 3}),
    ("gosper-gun", {"cell": 5}),
    ("gosper-gun", {"size": "300x400", "caption": "{rule}"}),
    ("gosper-gun", {"view": "40,30,30,30", "cell": 2}),
    ("gosper-gun", {"cell": 1, "caption": "{rule}"}),
    ("glider", {"cell": 2, "caption": "{rule}"}),
    ("simkin-gun", {"cell": 2}),
    ("blinker-puffer", {"cell": 3}),
    ("space-rake", {"size": "150x200", "caption": "{rule}", "start": 3}),
    ("r-pentomino", {"cell": 2}),
    ("soup:24x24", {"seed": 3, "cell": 3}),
    ("glider", {"board": "8x8", "cell": 3}),
    ("soup:6x6", {"seed": 1, "rule": "B03/S23", "cell": 3}),
]


@pytest.mark.parametrize("step", [1, 2, 7, "1/3", "3/2"])
@pytest.mark.parametrize(("source", "options"), LOOPS, ids=str)
def test_the_frames_after_the_last_are_the_first_again(source, options, step):
    once = la.animate(source, seamless=True, step=step, **options)
    length = sum(1 for _ in once.frames())
    frames = list(islice(once.replace(frames=2 * length).frames(), length + min(length, 12)))
    assert frames[0].indices.any()
    for early, late in zip(frames, frames[length:], strict=False):
        assert np.array_equal(early.indices, late.indices)


@pytest.mark.parametrize("source", ["p22-gun", "blinker-puffer"])
def test_a_loop_has_no_seam_where_a_title_makes_its_cells_smaller(source):
    once = la.animate(source, seamless=True, size="1600x130", title="One\nTwo", theme="mono")
    length = sum(1 for _ in once.frames())
    first, after_the_last = islice(once.replace(frames=2 * length).frames(), 0, length + 1, length)
    assert np.array_equal(first.indices, after_the_last.indices)


def test_a_loop_begins_with_the_cells_of_its_start():
    looped = next(la.animate("pulsar", theme="teaching", cell=1, view="-2,-2,17,17").frames())
    alive = np.isin(looped.indices, (1, 2))
    assert looped.generation == 0
    assert np.array_equal(alive[2:-2, 2:-2], la.load("pulsar").to_array())


def test_the_grid_slides_under_a_ship_by_whole_pixels():
    frames = list(la.animate("bo$2bo$3o!", theme="wiki", cell=8).frames())
    first_line = [
        int(np.argmax(frame.rgb()[1 if k != 3 else 0, :, 0] == 0xC6)) for k, frame in enumerate(frames)
    ]
    assert first_line == [0, 6, 4, 2]
    assert {value for frame in frames for value in np.unique(frame.rgb())} == {0, 0xC6, 255}


def test_a_guns_stream_crosses_the_edge_of_the_picture():
    frames = [frame.rgb() for frame in la.animate("gosper-gun", theme="mono").frames()]
    assert any(pixels[-1].any() for pixels in frames)
    assert not any(pixels[0].any() or pixels[:, 0].any() for pixels in frames)


def test_a_duration_is_rounded_to_whole_loops():
    assert len(list(la.animate("pulsar", seamless=True, duration=1, fps=20).frames())) == 21


@pytest.mark.parametrize(
    ("source", "options", "reason"),
    [
        ("pulsar", {"frames": 10}, "multiple of 3"),
        ("glider", {"camera": "fixed"}, "tracks"),
        ("r-pentomino", {"start": 5}, "repeats from"),
    ],
)
def test_where_there_is_no_loop_the_error_says_why(source, options, reason):
    with pytest.raises(la.LifeanimError, match=reason):
        la.animate(source, seamless=True, **options).frames()
