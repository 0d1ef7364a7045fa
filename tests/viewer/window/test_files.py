"""What the window reads and writes: exports, saved patterns, opened files and reloads."""

import shlex
import threading
import tomllib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import oracle
import pytest
from media import GLIDER, cells_of, frames, frames_at, live_cells, normalised, timed_frames
from window_user import User, check_command, save_and_wait

import lifeanim as la
from lifeanim.viewer.window.saving import saver
from lifeanim.viewer.window.screen.floating import progress_panel
from lifeanim.viewer.window.screen.panel import Region


def watched(user, count):
    """The generations and the pictures of the marked range, as the window plays it."""
    user.player.jump(user.player.mark_in)
    user.look()
    for _ in range(count):
        yield user.generation, user.picture()
        user.play(1)


def in_view(user, frame):
    """The cells of an exported frame and of the window. The film also has the rest of cells that are cut."""
    view = user.player.view
    left, top = (int((edge % 1) * view.zoom) for edge in (view.left, view.top))
    return frame[top:, left:][: view.height, : view.width], user.picture()[: view.height]


def test_an_export_is_what_its_printed_command_makes_and_overwrites_nothing(cli):
    Path("lifeanim-1.gif").write_text("mine")
    user = User("soup:30x20", seed=1, frames=9, theme="mono", cell=4, caption="it's {rule}")
    user.keys("right", "s")
    user.export()
    assert Path("lifeanim-1.gif").read_text() == "mine"
    assert la.load("lifeanim-2.rle") == user.player.pattern()
    assert user.notice.startswith("Exported lifeanim-3.gif")
    cell = int(user.player.view.zoom)
    last = frames("lifeanim-3.gif")[7][: 20 * cell, : 30 * cell]
    assert live_cells(last, cell) == oracle.run(user.cells(), 7, board=(30, 20))
    check_command(user, cli, "lifeanim-3.gif")


@pytest.mark.parametrize("source", ["copperhead", "diehard"])
def test_with_no_marks_the_tracked_loop_or_the_planned_film_is_exported(source, cli):
    user = User(source, cell=3)
    user.play(33)
    user.export()
    la.animate(source, cell=3).save("plain.gif")
    assert np.array_equal(frames("lifeanim-1.gif"), frames("plain.gif"))
    check_command(user, cli)


def test_an_export_keeps_ages_and_generation_numbers(cli):
    user = User("r-pentomino", start=30, until=60, caption="{generation}", theme="aurora")
    user.play(99)
    user.keys(*["left"] * 10)
    user.export()
    film = la.animate("lifeanim-1.gif")
    assert [frame.generation for frame in film.frames()] == list(range(50, 61))
    for frame in frames("lifeanim-1.gif"):
        assert np.array_equal(*in_view(user, frame))
        user.keys("right")
    check_command(user, cli)


@pytest.mark.parametrize(
    ("source", "options", "keys", "marks"),
    [
        ("soup:100x50", {"seed": 1, "cell": 8, "frames": 99}, (), (20, 26)),
        ("soup:100x50", {"seed": 1, "cell": 8, "step": 3, "envelope": True}, ("t",), (20, 35)),
        (
            "acorn",
            {"size": "800x400", "cell": 8, "frames": 99, "theme": "ember"},
            ("shift+left",) * 4,
            (60, 66),
        ),
        ("soup:100x60", {"seed": 1, "cell": 8, "rule": "B2/S34H", "frames": 9}, (), (2, 4)),
    ],
)
def test_the_marked_range_is_exported_pixel_for_pixel(source, options, keys, marks, cli):
    user = User(source, **options)
    user.keys(*keys)
    user.mark(*marks)
    user.export()
    exported = frames_at("lifeanim-1.gif", 20)
    seen = []
    for frame, (generation, picture) in zip(exported, watched(user, len(exported)), strict=True):
        seen.append(generation)
        assert np.array_equal(*((frame, picture) if user.player.view.hexagonal else in_view(user, frame)))
    assert (seen[0], seen[-1]) == marks
    check_command(user, cli)


def test_a_rising_pace_and_a_moving_camera_are_exported_as_a_few_cues(cli):
    user = User("r-pentomino", size="800x400")
    timeline, camera = user.player.timeline, user.player.viewport.camera
    moving = next(n for n in range(9999) if camera.view_at(n).zoom != camera.view_at(0).zoom)
    steps = np.diff(list(timeline.generations()))
    for number, middle in enumerate((moving, np.flatnonzero(np.diff(steps) > 0)[0]), 1):
        user.mark(timeline.generation(middle - 3), timeline.generation(middle + 6))
        user.export()
        exported = list(la.animate(f"lifeanim-{number}.gif").frames())
        generations = [generation for generation, _ in watched(user, 10)]
        assert len(exported) == 10 and (exported[0].generation, exported[-1].generation) == (
            generations[0],
            generations[-1],
        )
        assert np.abs(np.subtract([frame.generation for frame in exported], generations)).max() <= 1
        user.go_to(generations[-1])
        assert np.abs(np.subtract(exported[-1].view, user.player.view.cells)).max() <= 4
    assert all("--cues" in line and len(line) < 300 for line in user.said if line.startswith("lifeanim"))
    check_command(user, cli)


@pytest.mark.parametrize(("source", "options"), [("acorn", {}), ("glider", {"board": "30x20"})])
def test_a_given_size_is_exported_however_small_the_window(source, options):
    options = options | {"size": "500x300", "frames": 9}
    user = User(source, **options)
    user.resize(200, 200)
    user.mark(4, 6)
    user.export()
    wanted = [frame.rgb() for frame in la.animate(source, **options).frames()][4:7]
    assert np.array_equal(frames("lifeanim-1.gif"), wanted)


def test_a_video_has_the_speed_on_screen(cli):
    user = User("pulsar", cell=2)
    user.resize(200, 200)
    user.keys(*"+" * 20)
    user.mark(0, 5000)
    user.export("E")
    assert sum(delay for _, delay in timed_frames("lifeanim-1.mp4")) == pytest.approx(500, abs=25)
    assert [frame.generation for frame in la.animate("lifeanim-1.mp4").frames()][-2:] == [4800, 5000]
    check_command(user, cli, "lifeanim-1.mp4")


def test_a_drawing_that_repeats_is_exported_as_a_loop():
    user = User(theme="mono")
    user.drag((205, 105), (225, 105))
    user.export()
    row = {(20, 10), (21, 10), (22, 10)}
    assert [live_cells(frame, 10) for frame in frames("lifeanim-1.gif")] == [row, oracle.step(row)]


def test_a_cancelled_export_leaves_no_film(monkeypatch):
    user, cancelled, save = User("acorn", frames=300), threading.Event(), saver.save
    monkeypatch.setattr(saver, "save", lambda *arguments: cancelled.wait() and save(*arguments))
    user.keys("e")
    user.click("cancel")
    cancelled.set()
    user.session.saver.finish()
    user.session.poll()
    assert "cancelled" in user.notice
    assert [path.name for path in Path().iterdir()] == ["lifeanim-1.rle"]


@pytest.mark.parametrize("looks_until_it_ends", [1, 2])
def test_an_export_may_end_while_its_progress_is_being_drawn(looks_until_it_ends):
    class Export:
        label, left = "Exporting", iter([0.5] * looks_until_it_ends)
        progress = property(lambda self: next(self.left, None))

    def drawn(job):
        return np.asarray(progress_panel(User().screen.skin, Region(0, 0, 800, 400), job, None).image)

    assert np.array_equal(drawn(Export()), drawn(SimpleNamespace(label="Exporting", progress=0.5)))


def test_the_marked_part_of_any_clip_is_exported():
    film = la.animate("glider", frames=12, theme="mono").map(lambda frame: 255 - frame.rgb())
    user = User(film)
    user.mark(3, 7)
    user.export()
    assert np.array_equal(frames("lifeanim-1.gif"), [frame.rgb() for frame in film.frames()][3:8])


def test_your_own_simulation_is_exported_and_saved_with_its_values(cli):
    np.save("run.npy", boards := np.random.default_rng(1).random((9, 40, 80)))
    for number, user in ((1, User("run.npy", watch=True, cell=10)), (3, User(iter(boards), cell=10))):
        user.mark(2, 4)
        user.export()
        user.keys("s")
        assert np.array_equal(np.load(f"lifeanim-{number + 1}.npy"), boards[4])
        assert np.array_equal(frames(f"lifeanim-{number}.gif"), [pixels for _, pixels in watched(user, 3)])
        if number == 1:
            check_command(user, cli)


def test_a_save_that_fails_is_a_notice(folder, monkeypatch):
    (folder / "gone").mkdir()
    monkeypatch.chdir("gone")
    (folder / "gone").rmdir()
    user = User()
    user.keys("s")
    assert "Cannot write" in user.notice


@pytest.mark.parametrize(
    ("keys", "files"), [(("right",), 1), (("s",), 1), (("z",), 0), (("r",), 0), (("n",), 0), (("b",), 1)]
)
def test_closing_saves_a_drawing_once(keys, files):
    user = User()
    user.drag((5, 5), (35, 5))
    user.keys(*keys)
    user.session.close()
    saved = [normalised(cells_of(la.load(path).to_array())) for path in Path().iterdir()]
    assert saved == [{(x, 0) for x in range(4)}] * files


def test_opening_a_file_is_undone_and_a_bad_one_changes_nothing():
    user = User()
    user.drag((5, 5))
    Path("bad.rle").write_text("Not a pattern at all.")
    Path("a glider.cells").write_text(".O.\n..O\nOOO\n")
    user.toolkit.file = "bad.rle"
    user.keys("ctrl+o")
    assert user.session.notices.current.is_error and user.cells() == {(0, 0)}
    user.toolkit.file = "a glider.cells"
    user.keys("ctrl+o")
    assert normalised(user.cells()) == GLIDER and "a glider" in user.toolkit.title
    user.keys("ctrl+z")
    assert user.cells() == {(0, 0)}


def test_generations_after_an_edit_keep_their_numbers(cli):
    user = User(caption="{generation}")
    user.go_to(700)
    user.drag((5, 5), (95, 5))
    user.mark(702, 703)
    user.export()
    exported = frames("lifeanim-1.gif")
    assert len(exported) == 2
    for frame, number in zip(exported, (702, 703), strict=True):
        (blank,) = la.animate(
            "b!", board="80x40", cell=10, caption="{generation}", start=number, frames=1
        ).frames()
        assert np.array_equal(frame[400:], blank.rgb()[400:])
    check_command(user, cli)


def test_a_saved_file_is_reloaded_at_the_same_generation_and_an_error_stays_until_it_is_mended():
    Path("mine.rle").write_text("3o!")
    user = User("mine.rle", watch=True, frames=9)
    user.go_to(3)
    before = user.cells()
    save_and_wait(user, "mine.rle", "x = 3, y = 1, rule = Nonsense\n3o!")
    user.keys("g")
    assert "Nonsense" in user.notice and user.cells() == before
    save_and_wait(user, "mine.rle", "bo$2bo$3o!")
    assert (user.notice, user.cells()) == ("Reloaded mine.rle.", oracle.run(GLIDER, 3))


def test_a_film_file_reloads_when_it_or_one_of_its_patterns_is_saved(cli):
    film = 'version = 1\nsize = "800x400"\n[[shot]]\nsource = "mine.rle"\nframes = {}\n'
    Path("mine.rle").write_text("3o!")
    Path("film.toml").write_text(film.format(4))
    user = User("film.toml", watch=True)
    user.go_to(3)
    save_and_wait(user, "film.toml", film.format("oops"))
    assert user.session.notices.current.is_error and "film.toml" in user.notice
    save_and_wait(user, "film.toml", film.format(6))
    save_and_wait(user, "mine.rle", "bo$2bo$3o!")
    assert (user.player.position.frame, user.player.end) == (3, 5)
    assert np.array_equal(user.picture(), list(la.animate("film.toml").frames())[3].rgb())
    user.export()
    check_command(user, cli)


def test_an_export_takes_a_folder_a_name_and_a_size_and_replaces_nothing(cli):
    user = User("glider", frames=3)
    for _ in range(2):
        user.keys("ctrl+e", *"my clips/a ship 320x180")
        user.export("enter")
    assert frames("my clips/a ship.gif")[0].shape[:2] == (180, 320) and "exists already" in user.notice
    assert cli([*shlex.split(user.said[0])[1:-1], "again.gif"])[0] == 0
    assert Path("again.gif").read_bytes() == Path("my clips/a ship.gif").read_bytes()
    user.keys("ctrl+u", *"my clips")
    user.export("enter")
    assert Path("my clips/lifeanim-1.gif").exists()


LESSON = """version = 1
size = "400x240"
[[shot]]
title = "Gliders"
duration = 0.25
[[shot]]
source = "glider"
title = "A glider"
cues = [{ seconds = 0.25, view = [-4, -2, 12, 6] }, { to = 4, seconds = 0.25, say = "It moves" },
]
"""


def test_a_film_shows_its_chapters_and_cells_and_a_copied_cue_can_be_pasted_into_it():
    Path("film.toml").write_text(LESSON)
    user = User("film.toml", watch=True)
    user.keys("C")
    assert "no single world" in user.notice
    stops = []
    for _ in range(2):
        user.keys("pagedown")
        stops.append(user.player.position.frame)
    assert stops == [5, 10]
    user.keys("end")
    (left, top), zoom = user.player.picture.corner, user.player.picture.view.zoom
    ys, xs = np.nonzero(user.screenshot()[user.screen.picture_box.y + top :, left:, 1][: 6 * int(zoom)] > 200)
    user.drag(
        *(
            (int(pick(xs)) + left + inset, int(pick(ys)) + top + inset)
            for pick, inset in ((min, 2), (max, -2))
        )
    )
    user.keys("C")
    (cue,) = tomllib.loads(f"cues = [{user.toolkit.text}]")["cues"]
    assert (cue["to"], cue["labels"][0]["box"]) == (4, [1, 1, 3, 3])
    save_and_wait(user, "film.toml", LESSON.replace("\n]", f"\n{user.toolkit.text}]"))
    assert user.notice == "Reloaded film.toml." and len(user.player.chapters) == 4


def test_a_shot_with_cues_can_be_reframed_and_a_part_of_it_keeps_its_words():
    options = {
        "size": "800x400",
        "cues": [{"seconds": 0.1, "say": "Still"}, {"to": 4, "seconds": 0.2, "say": "Go"}],
    }
    user, film = (
        User("glider", **options),
        [frame.rgb() for frame in la.animate("glider", **options).frames()],
    )
    for picture in film:
        assert np.array_equal(user.picture(), picture)
        user.play(1)
    user.mark(2, 4)
    user.export()
    assert np.array_equal(frames("lifeanim-1.gif"), film[3:])
    user.keys("]", "C")
    (cue,) = tomllib.loads(f"cues = [{user.toolkit.text}]")["cues"]
    assert np.abs(np.subtract(cue["view"], user.player.view.cells)).max() <= 2
