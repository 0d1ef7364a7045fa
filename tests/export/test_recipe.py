import json
from pathlib import Path

import numpy as np
import pytest
from media import frames
from PIL import Image

import lifeanim as la

pytestmark = pytest.mark.usefixtures("folder")
KEYS = [{"time": 0, "centre": [1.5, 0], "zoom": 8, "speed": 4}, {"time": 0.5, "zoom": "1/3", "easing": "in"}]


def pixels(film):
    return [frame.rgb() for frame in film.frames()]


def with_recipe(recipe):
    Image.new("P", (4, 4)).save("forged.gif", comment=json.dumps(recipe, separators=(",", ":")))
    return "forged.gif"


@pytest.mark.parametrize("suffix", ["gif", "png", "apng", "webp", "mp4", "webm"])
@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("soup:20x10", {"density": 0.4, "rule": "HighLife", "frames": 5, "step": "1/3"}),
        ("glider", {"board": "9x8", "edges": "dead", "frames": 4, "caption": 'é <b>&"{name}'}),
        (
            "acorn",
            {"camera": KEYS, "size": "60x40", "theme": {"background": "navy", "alive": ["red", "tan"]}},
        ),
    ],
)
def test_media_makes_itself_again(suffix, source, options):
    film = la.animate(source, **options)
    film.save(f"old.{suffix}")
    assert np.array_equal(pixels(la.animate(f"old.{suffix}")), pixels(film))


def test_new_options_override_the_recipe(cli):
    la.animate("soup:20x10", seed=5, frames=6, cell=2).save("old.gif")
    assert cli("render old.gif -o new.mp4 --size 320x200 --duration 0.2")[0] == 0
    assert np.shape(frames("new.mp4")) == (4, 200, 320, 3)


def test_a_recipe_holds_the_cells_and_no_path(folder):
    secret = folder / "private-folder" / "ship.rle"
    secret.parent.mkdir()
    secret.write_text("bo$2bo$3o!")
    la.animate(secret, frames=2).save("a.gif", "a.mp4")
    secret.unlink()
    for name in ("a.gif", "a.mp4"):
        assert b"private-folder" not in Path(name).read_bytes()
        assert la.load(name).population == 5


def test_a_recipe_can_be_left_out():
    la.animate("glider", recipe=False).save("a.gif", "a.mp4")
    assert b"lifeanim" not in Path("a.gif").read_bytes()
    with pytest.raises(la.LifeanimError, match="no lifeanim recipe"):
        la.load("a.mp4")


def test_a_large_pattern_is_compressed_and_a_huge_one_left_out():
    large, huge = (la.load(f"soup:{side}x{side}", seed=1) for side in (150, 900))
    la.animate(large, size="20x20").save("large.png")
    assert la.load("large.png").cells == large.cells
    assert la.animate(huge, size="20x20").save("huge.png")[0].bytes < 3000
    with pytest.raises(la.LifeanimError, match="too large to embed"):
        la.load("huge.png")


@pytest.mark.parametrize(
    ("recipe", "reason"),
    [
        ({"lifeanim": 3}, "Upgrade"),
        ({"lifeanim": 1, "options": {}}, "damaged"),
        ({"lifeanim": 1, "soup": "ship.rle", "options": {}}, "damaged"),
        ({"lifeanim": 1, "rle": "ship.rle", "options": {}}, "its pattern"),
        ({"lifeanim": 1, "rle_zlib": "AAAA", "options": {}}, "damaged"),
        ({"lifeanim": 1, "rle": "o!", "options": 3}, "damaged"),
        ({"lifeanim": 1, "rle": "o!", "options": {"frames": 10**12}}, "frames must be"),
        ({"lifeanim": 1, "rle": "o!", "options": {"output": "x.gif"}}, "Unknown option"),
    ],
)
def test_a_recipe_is_checked_like_any_input(recipe, reason):
    Path("ship.rle").write_text("bo$2bo$3o!")
    with pytest.raises(la.LifeanimError, match=reason):
        la.animate(with_recipe(recipe))
