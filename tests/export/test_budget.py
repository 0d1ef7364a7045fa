import math
from pathlib import Path

import oracle
import pytest
from media import cells_of, frames, live_cells, timed_frames
from scenery import inside, start_of

import lifeanim as la

pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize("theme", ["aurora", "paper"])
def test_the_gun_loops_in_under_200_kb(theme):
    (saved,) = la.animate("gosper-gun", theme=theme, max_size="200kB").save("a.gif")
    assert saved.bytes <= 200_000
    assert len(frames("a.gif")) == 30


@pytest.mark.parametrize(("suffix", "limit"), [("gif", 60_000), ("gif", 12_000), ("mp4", 40_000)])
def test_a_budget_is_met_without_cutting_the_ending(suffix, limit, caplog):
    la.animate("soup:50x40", seed=1, until=100, cell=8, theme="mono", max_size=limit).save(f"a.{suffix}")
    assert Path(f"a.{suffix}").stat().st_size <= limit
    assert f"To make a.{suffix} fit: " in caplog.text
    last = frames(f"a.{suffix}")[-1]
    start = cells_of(la.load("soup:50x40", seed=1).to_array())
    assert live_cells(last, last.shape[1] // 50) == oracle.run(start, 100, board=(50, 40))
    assert [path.name for path in Path().iterdir()] == [f"a.{suffix}"]


def test_a_film_that_fits_is_left_alone(caplog):
    (saved,) = la.animate("glider", view="0,0,9,9", cell=10, frames=8, max_size="1MB").save("a.gif")
    assert saved.size == (90, 90)
    assert not caplog.text


def test_a_thinned_loop_is_still_a_loop():
    options = {"view": "0,0,40,25", "theme": "mono", "cell": 1, "recipe": False}
    (saved,) = la.animate("gosper-gun", max_size=1200, **options).save("a.gif")
    pictures = [live_cells(pixels) for pixels in frames("a.gif")]
    assert 1 < len(pictures) == saved.frames < 30
    cells = oracle.run(start_of("gosper-gun"), 300)
    for picture in [*pictures, pictures[0]]:
        assert picture == inside(cells, (0, 0, 40, 25))
        cells = oracle.run(cells, 30 // len(pictures))


@pytest.fixture
def low_cap(monkeypatch):
    monkeypatch.setattr("lifeanim.export.budget.DEFAULT_GIF_BYTES", 20_000)


def test_a_default_gif_on_the_plane_is_capped_and_the_video_beside_it_is_not(low_cap, caplog):
    animation = la.animate("gosper-gun")
    gif, video = animation.save("a.gif", "a.mp4")
    assert gif.bytes == Path("a.gif").stat().st_size <= 20_000 < video.bytes
    assert (video.frames, video.size[0] // 2) == (30, (animation._clip.size[0] + 1) // 2)
    assert "To make a.gif stay under" in caplog.text


@pytest.mark.parametrize(
    "options",
    [{"max_size": "1MB"}, {"frames": 30}, {"size": "500x300"}, {"cell": 12}, {"step": 1}, {"board": "40x40"}],
    ids=str,
)
def test_the_default_cap_leaves_a_given_size_length_or_board_alone(options, low_cap, caplog):
    (saved,) = la.animate("galaxy" if "board" in options else "gosper-gun", **options).save("a.gif")
    assert saved.bytes > 20_000
    assert not caplog.text


def test_the_wiki_preset_gives_up_frames_before_legibility_and_nothing_of_a_video():
    animation = la.animate("b-heptomino", preset="wiki")
    gif, video = animation.save("a.gif", "a.mp4")
    assert 12_500_000 / 2 < gif.size[0] * gif.size[1] * gif.frames <= 12_500_000
    *_, last = animation.frames()
    assert gif.size[0] >= 4 * last.view.width - 4
    assert video.size[0] >= animation._clip.size[0] > gif.size[0]
    assert video.frames == animation._clip.timing.frame_count


@pytest.mark.parametrize("frames", [100, 160, 300, 700])
def test_the_wiki_preset_takes_the_largest_cell_that_fits(frames):
    (saved,) = la.animate("blinker", board="24x24", frames=frames, preset="wiki").save("a.gif")
    assert saved.size == (24 * math.isqrt(12_500_000 // (24 * 24 * frames)),) * 2


def test_a_default_gif_of_a_sources_own_board_is_capped(low_cap):
    (saved,) = la.animate("x = 1, y = 1, rule = B3/S23:T16,16\nbo$2bo$3o!").save("a.gif")
    assert saved.bytes <= 20_000 < la.animate("glider", board="16x16").save("b.gif")[0].bytes


def test_an_exact_size_and_a_duration_are_not_traded():
    la.animate("soup:50x50", seed=1, size="100x100", duration=5, max_size="25kB").save("a.gif")
    pictures, delays = zip(*timed_frames("a.gif"), strict=True)
    assert len(pictures) < 100
    assert (pictures[0].shape, sum(delays)) == ((100, 100, 3), 5000)


def test_a_budget_out_of_reach_says_so_and_writes_nothing():
    with pytest.raises(
        la.LifeanimError, match=r"cannot be brought within max_size, 100 bytes, even with cell"
    ):
        la.animate("pulsar", max_size=100).save("a.gif")
    assert not list(Path().iterdir())


def test_the_wiki_preset_keeps_within_mediawikis_limit():
    (saved,) = la.animate("soup:60x60", seed=1, frames=400, preset="wiki").save("a.gif")
    assert saved.size[0] * saved.size[1] * saved.frames <= 12_500_000


def test_explicit_options_beat_a_preset_and_a_new_preset_beats_old_options():
    assert la.animate("block", preset="4k", size="64x32").save("a.png")[0].size == (64, 32)
    assert la.animate("block", size="64x32").replace(preset="slides").save("a.png")[0].size == (1280, 720)
