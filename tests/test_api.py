"""The Python API: typed options, and data coming out."""

import doctest
import inspect
import io
import json
import os
import pickle
import pydoc
import subprocess
import sys
from pathlib import Path

import numpy as np
import oracle
import pytest
from media import cells_of, frames, normalised
from PIL import Image

import lifeanim as la
from lifeanim.batches import JobSettings
from lifeanim.batches.reading.settings import KEYS
from lifeanim.options import OPTIONS
from lifeanim.options.keywords import Keywords, WorldKeywords

pytestmark = pytest.mark.usefixtures("folder")
ACORN = cells_of(la.load("acorn").to_array())


def test_the_typed_keywords_are_the_declared_options():
    assert set(Keywords.__annotations__) == set(OPTIONS)
    assert set(JobSettings.__annotations__) == set(KEYS)
    assert set(WorldKeywords.__annotations__) == {
        n for n, option in OPTIONS.items() if option.group == "World"
    }


def test_help_lists_every_option_with_an_example():
    text = " ".join(pydoc.render_doc(la.animate).split())
    assert ">>> lifeanim.animate(" in text
    assert [name for name, option in OPTIONS.items() if option.help not in text] == []
    assert set(OPTIONS) < set(inspect.signature(la.Animation.replace).parameters)


def test_mypy_rejects_a_misspelt_option():
    calls = ["animate('glider', ", "animate('glider').replace(", "batch('glider', "]
    lines = [f"la.{call}{name}='paper')" for name in ("theme", "them") for call in calls]
    lines += [
        f"la.{call}('glider', {name}='B3/S23')" for name in ("rule", "rool") for call in ("load", "identify")
    ]
    Path("use.py").write_text("\n".join(["import lifeanim as la", *lines]))
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "--no-site-packages"]
    env = os.environ | {"MYPYPATH": str(Path(la.__file__).parents[1])}
    report = subprocess.run([*command, "use.py"], capture_output=True, text=True, env=env).stdout
    refused = [lines[int(line.split(":")[1]) - 2] for line in report.splitlines() if "error:" in line]
    assert refused == [line for line in lines if "them=" in line or "rool=" in line]


@pytest.mark.parametrize("name", [name for name in la.__all__ if name != "__version__"])
def test_the_examples_in_docstrings_are_true(name):
    """An example with no result shown has only to run."""
    public = getattr(la, name)
    for test in doctest.DocTestFinder().find(
        public, name, module=False, globs={"lifeanim": la, name: public}
    ):
        for example in test.examples:
            if example.want:
                assert repr(eval(example.source, test.globs)) == example.want.strip()
            else:
                exec(example.source, test.globs)
    assert inspect.getdoc(public)


@pytest.mark.parametrize(
    ("guess", "option"), [("generations", "until"), ("cmap", "theme"), ("interval", "fps")]
)
def test_a_tutorials_keyword_points_to_the_option(guess, option):
    with pytest.raises(la.LifeanimError, match=f"Use {option}"):
        la.animate("glider", **{guess: 50})


def test_after_and_populations():
    acorn = la.load("acorn")
    assert normalised(cells_of(acorn.after(40).to_array())) == normalised(oracle.run(ACORN, 40))
    assert acorn.after(0) == acorn
    assert acorn.populations(20).tolist() == [len(oracle.run(ACORN, n)) for n in range(21)]
    for bad in (-1, 1.5, "3", None, float("nan"), 10**19):
        for method in (acorn.after, acorn.populations):
            with pytest.raises(la.LifeanimError, match="generations"):
                method(bad)


@pytest.mark.parametrize("keep", [iter, list, lambda stream: pickle.loads(pickle.dumps(list(stream)))[::-1]])
def test_a_frame_knows_its_cells_whenever_it_is_asked(keep):
    for frame in keep(la.animate("acorn", step=9, frames=5, view="-2,-1,6,4").frames()):
        world = oracle.run(ACORN, frame.generation)
        seen = {(x + 2, y + 1) for x, y in world if -2 <= x < 4 and -1 <= y < 3}
        assert (frame.view, frame.cells.shape) == ((-2, -1, 6, 4), (4, 6))
        assert (cells_of(frame.cells), frame.population) == (seen, len(world))


def test_a_tracked_ships_frames_hold_it_where_it_is():
    for frame in la.animate("glider").frames():
        x, y, _, _ = frame.view
        expected = oracle.run(cells_of(la.load("glider").to_array()), frame.generation)
        assert {(x + column, y + row) for column, row in cells_of(frame.cells)} == expected


def test_a_pattern_and_a_frame_show_as_pictures():
    frame = next(la.animate("glider", frames=1).frames())
    for shown in (frame, la.load("glider")):
        assert np.array_equal(Image.open(io.BytesIO(shown._repr_png_())).convert("RGB"), frame.rgb())


@pytest.mark.parametrize("suffix", ["gif", "mp4", "png", "webp", "rle"])
def test_to_bytes_gives_the_file(suffix):
    film = la.animate("glider")
    assert film.to_bytes(suffix) == film.to_bytes(f".{suffix.upper()}")
    assert film.to_bytes(suffix) == film.save(f"a.{suffix}")[0].path.read_bytes()
    with pytest.raises(la.LifeanimError, match="format must be"):
        film.to_bytes("../a.gif")


@pytest.mark.parametrize(
    "draw",
    [
        lambda frame: 255 - frame.rgb()[:30],
        lambda frame: 1 - frame.rgb()[:30] / 255,
        lambda frame: Image.fromarray(255 - frame.rgb()[:30]),
        lambda frame: frame.rgba()[:30] ^ np.array([255, 255, 255, 0]),
    ],
)
def test_map_redraws_every_frame_in_every_output(draw):
    film = la.animate("soup:20x20", seed=1, frames=4, cell=3)
    expected = [255 - frame.rgb()[:30] for frame in film.frames()]
    mapped = film.replace(frames=9).map(draw).replace(frames=4)
    assert mapped.save("a.gif", "a.mp4")[1].size == (60, 30)
    mapped.to_matplotlib().save("b.gif", writer="imageio")
    assert np.array_equal(frames("a.gif"), expected)
    assert np.array_equal(frames("b.gif"), expected)
    assert np.array_equal([frame.palette[frame.indices][..., :3] for frame in mapped.frames()], expected)
    assert "image/gif" in mapped._repr_html_()


@pytest.mark.parametrize(
    ("draw", "reason"),
    [
        (lambda frame: None, "must return"),
        (lambda frame: frame.rgb()[frame.generation :], "one size"),
        (lambda frame: frame.rgb() * 1.0, "from 0 to 1 as floats"),
    ],
)
def test_map_refuses_what_is_no_picture(draw, reason):
    with pytest.raises(la.LifeanimError, match=reason):
        la.animate("glider").map(draw).save("a.gif")


@pytest.mark.parametrize("options", [{"theme": "paper"}, {"rule": "HighLife"}, {"board": "9x9"}])
def test_replace_keeps_the_pattern_whatever_becomes_of_its_file(options):
    path = Path("a.rle")
    path.write_text("bo$2bo$3o!")
    film, expected = la.animate(path), la.animate(path, **options).to_bytes()
    path.write_text("3o!")
    assert film.replace(**options).to_bytes() == expected
    path.unlink()
    assert film.replace(**options).to_bytes() == expected


def test_render_prints_json_or_nothing(cli):
    _, output, _ = cli("render blinker --size 40x30 --fps 2 -o a.gif -o a.rle --json")
    gif, rle = map(json.loads, output.splitlines())
    size = Path("a.gif").stat().st_size
    assert gif == {"path": "a.gif", "size": [40, 30], "frames": 2, "seconds": 1, "bytes": size}
    assert rle["size"] is None
    assert cli("render blinker -o b.gif --quiet") == (0, "", "")
