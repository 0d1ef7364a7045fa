import oracle
import pytest
from media import cells_of, live_cells, normalised

import lifeanim as la


def generations(source="r-pentomino", **options):
    return [frame.generation for frame in la.animate(source, size="40x40", theme="mono", **options).frames()]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"frames": 3}, [0, 1, 2]),
        ({"frames": 3, "start": 10, "step": 5}, [10, 15, 20]),
        ({"frames": 5, "step": "1/2"}, [0, 0, 1, 1, 2]),
        ({"frames": 11, "step": 0.1}, [0] * 10 + [1]),
        ({"duration": 0.4, "fps": 10}, [0, 1, 2, 3]),
        ({"until": 3}, [0, 1, 2, 3]),
        ({"until": 10, "step": 4}, [0, 4, 8, 10]),
        ({"until": 1, "step": "1/2"}, [0, 0, 1, 1]),
        ({"until": 100, "start": 10, "frames": 4}, [10, 40, 70, 100]),
        ({"until": 2, "duration": 1, "fps": 5}, [0, 0, 1, 1, 2]),
        ({"until": "settled", "frames": 2}, [0, 1103]),
    ],
)
def test_the_generation_of_each_frame(options, expected):
    assert generations(**options) == expected


def test_with_no_length_what_repeats_gets_one_loop():
    assert generations("pulsar") == [0, 1, 2]
    assert generations("glider", start=7) == [7, 8, 9, 10]
    assert len(generations("gosper-gun")) == 30


def test_with_a_step_and_no_length_a_run_plays_until_it_settles_or_to_a_cap():
    assert generations("diehard", step=1) == list(range(150))
    assert generations("acorn", step=1) == list(range(300))


def test_a_puffer_that_is_not_to_loop_is_followed_from_its_start():
    assert generations("blinker-puffer", seamless=False) == list(range(300))


def test_a_pattern_that_never_settles_cannot_be_played_until_it_does(monkeypatch):
    monkeypatch.setattr("lifeanim.direction.pacing.DEFAULT_LIMIT", 200)
    with pytest.raises(la.LifeanimError, match="not seen to settle"):
        generations(until="settled")


def test_keyframes_set_the_length_and_the_pace():
    keys = [{"time": 0, "centre": [0, 0], "zoom": 4, "speed": 10}, {"time": 1}, {"time": 3, "speed": 200}]
    shown = generations(camera=keys, fps=10)
    assert len(shown) == 31
    assert shown[:11] == list(range(11))
    assert 18 <= shown[-1] - shown[-2] <= 20


def test_the_default_camera_holds_a_guns_whole_run_and_no_glider_comes_back():
    cells = cells_of(la.load("gosper-gun").to_array())
    for frame in la.animate("gosper-gun", theme="mono", cell=1, frames=300).frames():
        assert normalised(live_cells(frame.rgb())) == normalised(cells)
        cells = oracle.step(cells)


def test_frames_are_drawn_only_as_they_are_asked_for():
    endless = la.animate("soup:16x16", seed=1, frames=10_000_000).frames()
    assert [next(endless).generation for _ in range(3)] == [0, 1, 2]


@pytest.mark.parametrize("speed", [2, 2.7])
def test_a_speed_of_0_holds_still_on_a_whole_generation_under_smooth(speed):
    keys = [{"time": 0, "centre": [1.5, 0.5], "zoom": 12, "speed": speed}, {"time": 1}]
    keys += [{"time": 1.1, "speed": 0}, {"time": 3}, {"time": 3.1, "speed": 2}, {"time": 4}]
    film = la.animate("blinker", camera=keys, size="60x60", fps=10)
    smooth, plain = (list(film.replace(smooth=on).frames()) for on in (True, False))
    assert [frame.generation for frame in smooth[10:32]] == [2] * 22
    assert all((frame.indices == plain[20].indices).all() for frame in smooth[11:32])
    assert (smooth[2].indices != plain[2].indices).any()


def test_ten_million_frames_at_changing_speeds_are_planned_in_a_few_numbers():
    keys = [{"time": 0, "centre": [0, 0], "zoom": 4, "speed": 0}, {"time": 99_999, "speed": 200}]
    timeline = la.animate("block", camera=keys, fps=100)._clip.plan.timeline
    assert len(timeline.pace.frames) < 20_000
    assert timeline.generation(timeline.frames - 1) == pytest.approx(100 * 99_999, rel=1e-5)
