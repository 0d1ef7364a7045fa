"""Cues, and the marks that labels make, read back from the frames."""

import json
import shutil
import subprocess
from itertools import groupby
from pathlib import Path

import numpy as np
import oracle
import pytest
from media import GLIDER, frames, live_cells

import lifeanim as la
from lifeanim.clips.composites.sheet import Sheet

pytestmark = pytest.mark.usefixtures("folder")

STORY = [
    {"seconds": 0.5, "say": "Still", "view": [0, 0, 3, 3]},
    {"to": 4, "seconds": "400ms", "labels": [{"box": [0, 0, 3, 3], "colour": "red"}]},
    {
        "to": 24,
        "speed": 20,
        "view": "fit",
        "say": "From {generation}, in so many words that they take two lines",
    },
]
SMALL = {"size": (200, 160), "fps": 10, "theme": "mono"}
BOARD = {"theme": "mono", "cell": 20, "view": (-1, -1, 5, 5), "frames": 1}


def generations(animation):
    return [frame.generation for frame in animation.frames()]


def pictures(animation):
    return np.array([frame.rgb() for frame in animation.frames()])


def holds(view, box):
    (x, y, width, height), (left, top, across, down) = view, box
    return x <= left and y <= top and x + width >= left + across and y + height >= top + down


def test_each_cue_ends_on_its_generation_and_shows_its_own_labels():
    film = la.animate("glider", cues=json.dumps(STORY), **SMALL)
    assert generations(film) == [0] * 5 + [1, 2, 3, 4] + list(range(6, 25, 2))
    reds = [(picture[..., 0] > picture[..., 2].astype(int) + 60).any() for picture in pictures(film)]
    assert reds == [False] * 5 + [True] * 4 + [False] * 10


def test_cells_are_exact_and_keep_their_place_as_words_come_and_go():
    cues = [{"seconds": 0.1, "say": say} for say in ("One", "", "Two\nlines")] + [{"to": 3, "seconds": 0.3}]
    film = pictures(la.animate("glider", cues=cues, fps=10, theme="mono", cell=20, view=(0, 0, 20, 6)))
    for picture, generation in zip(film, (0, 0, 0, 1, 2, 3), strict=True):
        assert live_cells(picture[:120], 20) == oracle.run(GLIDER, generation)
    assert [len(np.unique(picture[120:])) > 1 for picture in film] == [True, False, True, False, False, False]


@pytest.mark.parametrize("size", ["320x180", "181x321", "90x70"])
def test_a_view_is_shown_whole_and_large_at_any_size(size):
    cues = [{"seconds": 0.2, "view": [0, 0, 36, 9]}, {"to": 8, "seconds": 3, "view": [20, 2, 7, 9]}]
    shown = list(la.animate("gosper-gun", cues=cues, size=size, fps=10).frames())
    for frame, box in ((shown[0], cues[0]["view"]), (shown[-1], cues[1]["view"])):
        assert holds(frame.view, box)
        assert min(frame.view[2] / box[2], frame.view[3] / box[3]) < 1.3
    widths = [frame.view[2] for frame in shown]
    assert len(set(widths)) > 5 and max(np.diff(widths)) <= 1


def test_fit_holds_all_that_its_cue_shows():
    last = list(la.animate("glider", cues=STORY, **SMALL).frames())[-1]
    assert holds(last.view, (1, 1, 8, 8)) and last.cells.sum() == 5


def test_a_cue_with_no_length_leaves_time_to_read_and_to_follow():
    def seconds(**cue):
        return len(generations(la.animate("glider", cues=[cue], fps=2, cell=2, view=(0, 0, 99, 60)))) / 2

    assert seconds(say="Look") == 2
    assert 6 <= seconds(say="word " * 20) <= 10
    assert seconds(to=40) == pytest.approx(5, abs=0.5)
    assert seconds(to=10**6) <= 13


def test_cues_tell_a_model_too_and_stop_with_its_run(caplog):
    boards = [np.eye(6, k=k) for k in range(6)]
    cues = [{"seconds": 0.2, "say": "{population} cells"}, {"to": 3, "speed": 10, "view": "fit"}]
    assert generations(la.animate(iter(boards), cues=cues, **SMALL)) == [0, 0, 1, 2, 3]
    cues += [{"to": 9, "speed": 10}, {"say": "Never", "view": [0, 0, 2, 2]}]
    assert generations(la.animate(iter(boards), cues=cues, **SMALL)) == [0, 0, 1, 2, 3, 4, 5]
    assert "ends at generation 5" in caplog.text


@pytest.mark.parametrize("fps", [None, 5, 40])
def test_speed_is_generations_a_second_whatever_fps_is(fps):
    film = la.animate("r-pentomino", speed=10, until=40, fps=fps, cell=1)
    (saved,) = film.save("a.gif")
    assert saved.seconds == pytest.approx(4.1, abs=0.11)
    assert generations(film.replace(step=20)) == [0, 20, 40]


@pytest.mark.parametrize(
    ("cue", "options", "words"),
    [
        ({"to": 3}, {}, "cue 2 goes back to generation 3 from 5"),
        ({"seconds": 1}, {"start": 9}, "cue 1 goes back"),
        ({"to": 9, "seconds": 1, "speed": 4}, {}, "cue 2: seconds and speed"),
        ({"to": 10**9, "speed": 1}, {}, "cue 2 ends after.*limit"),
        ({"speed": 4}, {}, "cue 2 has a speed, but stands still"),
        ({"sey": "a"}, {}, "cue 2: unknown key 'sey'.*say"),
        ({"say": "{nope}"}, {}, "cue 2.*nope"),
        ({"view": "wide"}, {}, "cue 2: view"),
        ({"view": "fit"}, {"cell": 4}, "cue 2 has a view"),
        ({"labels": [{"text": "a"}]}, {}, "cue 2: label 1 needs one place"),
        ({"labels": [{"arrow": [[0, 0], [0, 0]]}]}, {}, "cue 2: label 1: arrow"),
        ({"labels": [{"cells": [1, 2]}]}, {}, "cue 2: label 1: cells"),
        ({"labels": [{"at": [40, 40], "follow": True}]}, {}, "cue 2: label 1: There is no live cell"),
        (
            {"seconds": 1},
            {"camera": [{"time": 0, "centre": [0, 0], "zoom": 4}]},
            "cue 1 cannot come with camera keyframes",
        ),
        ({"seconds": 1}, {"duration": 3}, "cue 1.*Leave out duration"),
    ],
)
def test_a_fault_names_its_cue(cue, options, words):
    with pytest.raises(la.LifeanimError, match=words):
        la.animate("glider", cues=[{"to": 5}, cue], **options).to_bytes()


def test_a_film_file_gives_chapters_and_subtitles_and_its_recipe_the_same_frames():
    Path("film.toml").write_text(
        'size = "200x160"\nfps = 10\nduration = 1\n[[shot]]\ntitle = "Card"\n[[shot]]\nsource = "glider"\n'
        'cues = [{ seconds = 0.5, say = "Still" }, { to = 4, seconds = 0.4, view = [0, 0, 9, 9] },\n'
        '  { to = 8, speed = 20, say = "At {generation}" }]'
    )
    film = la.animate("film.toml")
    info = film._clip.info
    assert [chapter[:2] for chapter in info.chapters] == [
        (0, "Card"), (10, "Still"), (15, "To generation 4"), (19, "At 8"),
    ]  # fmt: skip
    assert info.subtitles == ((10, 14, "Still"), (19, 20, "At 8"))
    film.save("a.gif")
    assert np.array_equal(pictures(la.animate("a.gif")), pictures(film))


def test_a_sheet_has_a_frame_for_each_cue():
    film = la.animate("glider", cues=STORY, sheet="3x1", theme="mono", fps=10)
    (sheet,) = Sheet.of(film._clip).pictures([0])
    assert [part.picture.text_values["generation"] for part in sheet.parts] == [0, 3, 16]


def test_subtitles_follow_the_order():
    shot = la.animate("glider", cues=STORY[:2], **SMALL)
    assert la.sequence(shot.replace(order="reverse"))._clip.info.subtitles == ((4, 8, "Still"),)
    assert la.sequence(shot.replace(order="bounce"))._clip.info.subtitles == (
        (0, 4, "Still"),
        (12, 15, "Still"),
    )


def test_a_label_that_two_cues_share_does_not_blink():
    cue = {"seconds": 1, "labels": [{"box": [0, 0, 2, 2], "fill": "red"}]}
    assert len(np.unique(pictures(la.animate("block", cues=[cue, cue], **SMALL)), axis=0)) == 1


def drawn(label, suffix):
    """The colour in the middle of each cell of a glider's board."""
    la.animate("glider", labels=[label] if label else None, **BOARD).save(f"a.{suffix}")
    if suffix == "pdf":
        subprocess.run(["pdftoppm", "-png", "-singlefile", "-scale-to", "100", "a.pdf", "a"], check=True)
    return frames("a.png")[0][10::20, 10::20, :3].astype(int)


@pytest.mark.parametrize("suffix", ["png", "pdf"])
def test_fills_spotlights_and_arrows_change_the_right_cells(suffix):
    if suffix == "pdf" and not shutil.which("pdftoppm"):
        pytest.skip("needs Poppler")
    plain = drawn(None, suffix)

    def changed(label):
        ys, xs = np.nonzero(np.abs(drawn(label, suffix) - plain).max(axis=2) > 40)
        return set(zip((xs - 1).tolist(), (ys - 1).tolist(), strict=True))

    assert changed({"cells": [[0, 0], [1, 0], [3, 3]], "fill": "red"}) == {(0, 0), (1, 0), (3, 3)}
    assert changed({"box": [1, 1, 2, 1], "fill": "red"}) == {(1, 1), (2, 1)}
    assert changed({"box": [1, 0, 2, 2], "spotlight": True}) == {(0, 2), (1, 2), (2, 2)}
    assert changed({"arrow": [[-1, 3], [3, 3]], "colour": "red"}) >= {(0, 3), (1, 3), (2, 3)}


@pytest.mark.parametrize("cell", [12, 40, 150])
@pytest.mark.parametrize("place", [{"box": [1, 1, 1, 1]}, {"cells": [[1, 1]]}])
def test_an_outline_hugs_its_cell(cell, place):
    film = la.animate("block", labels=[{**place, "colour": "red"}], cell=cell, view=(0, 0, 3, 3), counts=True)
    ys, xs = np.nonzero((next(film.frames()).rgb() == (255, 0, 0)).all(axis=2))
    for along in (xs, ys):
        assert [along.min() / cell, along.max() / cell] == pytest.approx([1, 2], abs=0.1)


@pytest.mark.parametrize("theme", ["mint", "paper", "mono"])
def test_the_grid_of_counts_shows_in_an_mp4(theme):
    la.animate("block", counts=True, theme=theme, cell=24, view=(3, 3, 4, 4), frames=2).save("a.mp4")
    row = frames("a.mp4")[0][28].mean(axis=1)
    assert all(abs(row[x] - row[x + 3]) > 25 for x in (24, 48, 72))


KEYS = [{"time": 0, "centre": [18, 5], "zoom": 4}, {"time": 0.2, "centre": [30, 20], "zoom": 2}]


def views(animation):
    return [frame.view for frame in animation.frames()]


def test_keyframes_keep_their_framing_at_another_size():
    film = la.animate("gosper-gun", camera=KEYS, size="160x96", fps=10)
    film.save("a.gif")
    Path("film.toml").write_text(
        f'size = "160x96"\nfps = 10\n[[shot]]\nsource = "gosper-gun"\ncamera = \'{json.dumps(KEYS)}\''
    )
    assert views(la.animate("film.toml")) == views(film)
    for resized in (
        film.replace(size="80x48"),
        *(la.animate(one, size="320x192") for one in ("a.gif", "film.toml")),
    ):
        assert views(resized) == views(film)
    assert all(map(holds, views(la.animate("film.toml", size="96x160")), views(film)))


def test_a_sheet_keeps_the_framing_of_keyframes():
    film = la.animate("gosper-gun", camera=KEYS[:1], size="160x96", theme="mono", grid=False)
    film.replace(sheet="2x1", size="200x80").save("a.png")

    def parts(picture):
        return sum(lit for lit, _ in groupby((picture[..., 0] > 127).any(axis=0)))

    assert parts(frames("a.png")[0][:, :100]) == parts(pictures(film)[0]) == 5


def test_a_hundred_labels_keep_off_each_other():
    labels = [{"text": str(n), "at": [n % 36, n % 9], "colour": "red"} for n in range(100)]
    film = la.animate("gosper-gun", labels=labels, size="960x540", frames=1)
    (picture,) = film._clip.pictures([0])
    tags = [mark for mark in picture.parts[0].picture.marks if getattr(mark, "height", 0) > 20]
    covered = np.zeros((540, 960), int)
    for tag in tags:
        covered[tag.y : tag.y + tag.height, tag.x : tag.x + tag.width] += 1
    assert (len(tags), covered.max()) == (100, 1)
