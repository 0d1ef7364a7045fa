import json
import shutil
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from media import frames
from PIL import Image
from PIL.PngImagePlugin import PngInfo

import lifeanim as la
from lifeanim.clips import shot
from lifeanim.direction.reduction import Reduction
from lifeanim.fonts import find_font
from lifeanim.simulations import rule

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


def test_a_large_pattern_is_compressed_and_a_huge_one_left_out(caplog):
    large, huge = (la.load(f"soup:{side}x{side}", seed=1) for side in (150, 900))
    la.animate(large, size="20x20").save("large.png")
    assert la.load("large.png").cells == large.cells
    assert "recipe" not in caplog.text
    assert la.animate(huge, size="20x20").save("huge.png")[0].bytes < 3000
    assert "No recipe was saved" in caplog.text
    with pytest.raises(la.LifeanimError, match="too large to embed"):
        la.load("huge.png")


@pytest.mark.parametrize(
    ("recipe", "reason"),
    [
        ({"lifeanim": 99}, "Upgrade"),
        ({"lifeanim": 1, "options": {}}, "damaged"),
        ({"lifeanim": 1, "soup": "ship.rle", "options": {}}, "damaged"),
        ({"lifeanim": 1, "rle": "ship.rle", "options": {}}, "its pattern"),
        ({"lifeanim": 1, "rle_zlib": "AAAA", "options": {}}, "damaged"),
        ({"lifeanim": 1, "rle": "o!", "options": 3}, "damaged"),
        ({"lifeanim": 1, "rle": "o!", "options": {"frames": 10**12}}, "frames must be"),
        ({"lifeanim": 1, "rle": "o!", "options": {"output": "x.gif"}}, "Unknown option"),
        ({"lifeanim": 2, "soup": "soup:9x9", "options": {"seed": 1, "rule": "Mine.rule"}}, "not open a file"),
        ({"lifeanim": 2, "soup": "soup:9x9", "options": {"seed": 1, "rule": "Mine"}}, "not open a file"),
        ({"lifeanim": 2, "rle": "x = 1, y = 1, rule = Mine\no!", "options": {}}, "not open a file"),
        ({"lifeanim": 2, "rle": "o!", "options": {"rules": "."}}, "not open a file"),
        ({"lifeanim": 2, "rle": "o!", "options": {"frames": 10**7, "size": "8192x8192"}}, "far more work"),
        ({"lifeanim": 2, "rle": "o!", "options": {"duration": 10**5, "size": "16x16"}}, "far more work"),
        ({"lifeanim": 2, "rle": "o!", "options": {"until": 9 * 10**6}}, "far more work"),
        ({"lifeanim": 2, "rle": "o!", "options": {"plays": 65535}}, "far more work"),
        ({"lifeanim": 2, "soup": "soup:8000x8000", "options": {"start": 10**6}}, "far more work"),
        (
            {"lifeanim": 2, "sequence": [{"card": "A", "options": {"frames": 10**6}}], "options": {}},
            "far more",
        ),
    ],
)
def test_a_recipe_is_checked_like_any_input(recipe, reason):
    Path("ship.rle").write_text("bo$2bo$3o!")
    Path("Mine.rule").write_text("@RULE Mine\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n")
    with pytest.raises(la.LifeanimError, match=reason):
        la.animate(with_recipe(recipe))


def test_a_recipe_that_asks_for_much_still_gives_its_cells_and_a_film_of_a_given_length():
    forged = with_recipe({"lifeanim": 2, "rle": "3o!", "options": {"frames": 10**7, "size": "2000x2000"}})
    assert la.load(forged).population == 3
    assert len(pixels(la.animate(forged, frames=1))) == 1


@pytest.mark.parametrize("absolute", [False, True])
def test_a_recipe_opens_no_font_file(absolute, caplog):
    font = Path(shutil.copy(find_font("DejaVu Sans Mono"), "mine"))
    options = {"title": "Hi", "frames": 1, "theme": "mint"}
    name = str(font.absolute() if absolute else font)
    forged = la.animate(with_recipe({"lifeanim": 2, "rle": "3o!", "options": options | {"font": name}}))
    assert np.array_equal(pixels(forged), pixels(la.animate("3o!", **options)))
    assert "not installed" in caplog.text


@pytest.mark.parametrize(
    "hiding",
    [
        lambda source: la.animate(source, view=(0, 0, 20, 20), frames=2),
        lambda source: la.animate(
            source, camera=[{"time": 0, "centre": [0, 0], "zoom": 8}], size="80x80", frames=2
        ),
        lambda source: la.animate(source, start=50, frames=2),
        lambda source: la.sequence(la.card("A"), la.animate(source, view=(0, 0, 20, 20), frames=2)),
    ],
)
def test_an_image_that_is_not_shown_whole_is_not_embedded_unless_that_is_asked_for(hiding, caplog):
    Image.fromarray(np.random.default_rng(1).random((40, 60)) < 0.7).save("scan.png")
    la.animate("scan.png", frames=2).save("whole.gif")
    assert "No recipe" not in caplog.text
    for source in ("scan.png", "whole.gif"):
        caplog.clear()
        assert b"lifeanim" not in hiding(source).to_bytes()
        assert "Give --recipe" in caplog.text
        assert b'"rle' in hiding(source).replace(recipe=True).to_bytes()


def test_an_image_option_reads_the_pixels_of_a_file_that_has_a_recipe():
    la.animate("block", theme="white,black", cell=3, view=(-1, -1, 4, 4), grid=False).save("a.png")
    assert la.load("a.png").population == 4
    assert la.load("a.png", alive="dark", board="12x12").population == 36


@pytest.fixture
def later_release(monkeypatch):
    """Call it to get a lifeanim with another default theme, another pace and another framing."""
    plan, pace = shot.plan_shot, rule.choose_timeline

    def upgrade():
        tiny = Reduction(Fraction(1, 7))
        monkeypatch.setattr(shot, "plan_shot", lambda *given: plan(*(*given, tiny)[:2]))
        monkeypatch.setattr(rule, "choose_timeline", lambda *given: replace(pace(*given), fps=Fraction(7)))
        monkeypatch.setattr("lifeanim.render.colours.theme.DEFAULT_THEME", "paper")

    return upgrade


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("lwss", {}),
        ("gosper-gun", {"cell": 2}),
        ("diehard", {"caption": "{population}", "graph": True}),
        ("acorn", {"camera": "fit", "frames": 40, "step": 5}),
        ("acorn", {"camera": KEYS}),
        ("soup:30x30", {"seed": 1, "frames": 60, "max_size": "6kB"}),
        ("soup:9x9", {"seed": 1, "rule": "B2/S34H", "frames": 5}),
    ],
)
def test_a_file_is_remade_byte_for_byte_whatever_later_releases_would_choose(source, options, later_release):
    la.animate(source, **options).save("old.gif")
    later_release()
    la.animate("old.gif", engine="padded").save("new.gif")
    assert Path("new.gif").read_bytes() == Path("old.gif").read_bytes()
    assert la.animate(source, **options).to_bytes() != Path("old.gif").read_bytes()


def test_options_given_with_a_recipe_plan_anew_and_keep_its_theme():
    la.animate("r-pentomino", frames=5, theme="ember").save("old.gif")
    expected = pixels(la.animate("r-pentomino", frames=90, theme="ember"))
    assert np.array_equal(pixels(la.animate("old.gif", frames=90)), expected)
    assert np.array_equal(pixels(la.animate("old.gif").replace(frames=90)), expected)


@pytest.mark.parametrize("source", ["3o$o!", "gosper-gun"])
@pytest.mark.parametrize("beside", [["a.gif"], []])
def test_a_still_makes_the_same_still_again_and_can_make_the_film(source, beside):
    la.animate(source).save("a.png", *beside)
    la.animate("a.png").save("b.png")
    assert np.array_equal(frames("a.png"), frames("b.png"))
    assert np.array_equal(pixels(la.animate("a.png")), pixels(la.animate(source)))


@pytest.mark.parametrize(("options", "theme"), [({}, "aurora"), ({"preset": "wiki"}, "wiki")])
def test_a_version_1_recipe_keeps_the_theme_that_it_had(options, theme):
    old = la.animate(with_recipe({"lifeanim": 1, "rle": "3o!", "options": options}))
    assert np.array_equal(pixels(old), pixels(la.animate("3o!", theme=theme)))


@pytest.mark.parametrize("source", [("glider", {}), ("acorn", {"camera": "fit", "frames": 4})], ids=str)
def test_a_damaged_plan_is_an_error_or_a_film_and_never_a_traceback(source):
    la.animate(source[0], size="40x40", **source[1]).save("a.gif")
    recipe = json.loads(Image.open("a.gif").info["comment"])
    refused = 0
    for table in (recipe["resolved"], recipe["resolved"]["camera"]):
        for key, good in list(table.items()):
            for bad in (None, -1, 0, "x", 10**30, [], [0] * 5, [7, 7], {}, float("nan")):
                table[key] = bad
                try:
                    la.animate(with_recipe(recipe)).save("b.gif")
                except la.LifeanimError:
                    refused += 1
            table[key] = good
    assert refused > 50


def test_an_edited_png_is_told_from_one_that_was_only_saved_again(caplog):
    la.animate("glider").save("a.png")
    with Image.open("a.png") as image:
        (info := PngInfo()).add_text("Comment", image.info["Comment"])
        copy = image.convert("RGB")
    for is_edited in (False, True):
        copy.save("b.png", pnginfo=info)
        assert la.load("b.png").population == 5
        assert ("was edited" in caplog.text) == is_edited
        copy.putpixel((3, 3), (255, 0, 0))


def test_an_image_that_was_loaded_and_changed_is_not_hidden_in_a_crop_of_it():
    Image.fromarray(np.random.default_rng(0).random((40, 40)) < 0.3).save("scan.png")
    scan = la.load("scan.png", board="infinite")
    for pattern in (scan, scan.flipped().after(0), la.load("block") | scan):
        assert b'"lifeanim"' not in la.animate(pattern, view="0,0,9,9", frames=1).to_bytes()
    assert b'"lifeanim"' in la.animate(scan, frames=1).to_bytes()
