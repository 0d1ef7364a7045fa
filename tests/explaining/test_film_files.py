"""Film files, and the examples that are made of them."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import oracle
import pytest
from media import GLIDER, frames, live_cells, timed_frames

import lifeanim as la
from lifeanim.fonts import find_font

EXAMPLES = Path(__file__).parents[2] / "examples"
SHOT = '[[shot]]\nsource = "glider"\n'


def film(text, **options):
    Path("film.toml").write_text(text, "utf-8")
    return la.animate("film.toml", **options)


def pictures(animation):
    return np.array([frame.rgb() for frame in animation.frames()])


def test_a_shot_beats_the_top_and_the_command_line_beats_both(folder):
    text = 'theme = "paper"\nframes = 1\ngrid = false\nseed = 3\n'
    text += f'{SHOT}{SHOT}theme = "mono"\n[[shot]]\ntitle = "End"\n'

    def backgrounds(**options):
        return [frame.rgb()[-1, -1].tolist() for frame in film(text, **options).frames()]

    assert backgrounds() == [[251, 248, 241], [0, 0, 0], [251, 248, 241]]
    assert backgrounds(theme="frost") == [[255, 255, 255]] * 3


def test_a_film_file_is_the_same_as_its_python(folder):
    text = """\ufeffsize = "200x120"\r\nfps = 10\nfade = 0.1
        [[shot]]
        title = "Hi"
        duration = 0.3
        [[shot]]
        frames = 3
        columns = 2
        panel = [{ source = "soup:9x9", seed = 1, title = "{rule}" }, { source = "blinker" }]"""
    pair = la.panels(
        la.animate("soup:9x9", seed=1, title="{rule}"), la.animate("blinker"), columns=2, frames=3
    )
    same = la.sequence(la.card("Hi", duration=0.3), pair, fade=0.1, size=(200, 120), fps=10)
    assert np.array_equal(pictures(film(text)), pictures(same))


def test_files_are_found_beside_the_film_and_no_path_is_stored(folder):
    (home := folder / "private").mkdir()
    shutil.copy(find_font("DejaVu Sans Mono"), home / "secret.ttf")
    (home / "a.rle").write_text("x = 3, y = 1\n3o!")
    (home / "film.toml").write_text(
        'font = "secret.ttf"\nrules = "."\nframes = 2\n[[shot]]\ntitle = "Hi"\n[[shot]]\ntitle = "Both"\n'
        'panel = [{ source = "a.rle", caption = "x" }, { source = "soup:9x9", seed = 1 }]'
    )
    original = la.animate(home / "film.toml")
    original.save("a.gif")
    assert not any(word in Path("a.gif").read_bytes() for word in (b"private", b"secret"))
    shutil.rmtree(home)
    assert np.array_equal(pictures(la.animate("a.gif")), pictures(original))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "[[shot]]"),
        (f"version = 2\n{SHOT}", "version Upgrade"),
        ("[shot]\nsource = 'glider'", "double"),
        ("[[job]]\nsource = 'glider'", "batch"),
        ("fps = \n", "TOML line"),
        (f"fade = 'slow'\n{SHOT}", "fade"),
        (f"{SHOT}{SHOT}duraton = 2", "shot~2 duraton duration"),
        (f"{SHOT}{SHOT}fps = 0", "shot~2 fps"),
        (f"{SHOT}fade = 1", "shot~1 fade top"),
        (f"{SHOT}[[shot]]\nduration = 2", "shot~2 source"),
        (f"{SHOT}[[shot]]\nsource = 'missing.rle'", "shot~2 missing.rle"),
        (
            f"{SHOT}[[shot]]\npanel = [{{source = 'glider'}}, {{source = 'glider', cell = 0}}]",
            "shot~2 panel~2 cell",
        ),
        (f"{SHOT}{SHOT}labels = [{{text = 'a', at = [40, 0], follow = true}}]", "shot~2 label~1 follow"),
        (f"{SHOT}[[shot]]\nsource = 'blinker'\ncamera = 'track'", "shot~2 camera"),
        ("[[shot]]\nsource = 'film.toml'", "itself"),
    ],
)
def test_a_fault_is_named_before_any_frame_is_drawn(folder, text, words):
    drawn = []
    with pytest.raises(la.LifeanimError) as caught:
        film(text).save("a.gif", progress=lambda *done: drawn.append(done))
    assert all(word.replace("~", " ") in str(caught.value) for word in words.split())
    assert not drawn and not Path("a.gif").exists()


@pytest.mark.parametrize("size", [(480, 270), (270, 480)])
def test_the_explainer_is_true_to_the_rules_wide_or_upright(size, caplog):
    clip = la.animate(EXAMPLES / "explainer.toml", size=size)._clip
    assert (clip.size, clip.timing.seconds < 60) == (size, True)
    # What each sentence is about: whether the cell lives, its live neighbours, and whether it lives after.
    for words, fate in {
        "2 or 3": (1, 3, 1),
        "4 or more": (1, 4, 0),
        "born": (0, 3, 1),
        "none": (1, 1, 0),
    }.items():
        said = next(one for one in clip.info.subtitles if words in one.text)
        before, after = (oracle.run(GLIDER, next(clip.frames(at)).generation) for at in said[:2])
        neighbours = sum((1 + dx, 2 + dy) in before for dx, dy in oracle.AROUND)
        assert ((1, 2) in before, neighbours, (1, 2) in after) == fate
    assert not caplog.records


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs Poppler")
def test_the_strip_shows_generations_0_to_4(folder):
    la.animate(EXAMPLES / "glider-strip.toml").save("a.pdf")
    subprocess.run(["pdftoppm", "-r", "72", "-png", "-singlefile", "a.pdf", "a"], check=True)
    (page,) = frames("a.png")
    pitch = (page.shape[1] - 145) // 4
    for n in range(5):
        assert live_cells(255 - page[:144, n * pitch :][:, :144], 24, -1, -1) == oracle.run(GLIDER, n)
    words = subprocess.run(["pdftotext", "a.pdf", "-"], check=True, capture_output=True, text=True).stdout
    assert all(f"Generation {n}" in words for n in range(5))


def test_the_banner_holds_dissolves_and_returns_in_under_a_megabyte(folder, caplog):
    (saved,) = la.animate(EXAMPLES / "banner.toml").save("a.gif")
    shown, delays = zip(*timed_frames("a.gif", "L"), strict=True)
    assert saved.bytes < 1_000_000 and not caplog.records
    assert delays[0] > 2000
    assert np.array_equal(shown[1:], shown[:0:-1])
    assert not np.array_equal(shown[0], shown[len(shown) // 2])


@pytest.mark.parametrize(
    ("files", "shots", "limit"),
    [(1, 5000, "4,096"), (7, 10, "4,096"), (399, 1, "deeper than the limit of 16")],
)
def test_too_many_shots_are_counted_and_refused_before_any_is_opened(files, shots, limit, folder):
    for number in range(files):
        source = f"{number + 1}.toml" if number + 1 < files else "no-such-pattern"
        Path(f"{number}.toml").write_text(f'[[shot]]\nsource = "{source}"\n' * shots)
    with pytest.raises(la.LifeanimError, match=limit):
        la.animate("0.toml")


def test_the_deepest_nesting_is_filmed(folder):
    for number in range(16):
        source = f"{number + 1}.toml" if number < 15 else "glider"
        Path(f"{number}.toml").write_text(f'[[shot]]\nsource = "{source}"\ntitle = "Deep"\n')
    assert len(pictures(la.animate("0.toml", size="160x120"))) == 4
