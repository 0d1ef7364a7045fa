"""Random valid scenes, decoded and held to the oracle and to the frame stream."""

import random
from pathlib import Path

import numpy as np
import oracle
import pytest
from media import cells_of, frames_at, live_cells

import lifeanim as la
from lifeanim.render.colours.theme import THEMES

RULES = {
    "B3/S23": ((3,), (2, 3)),
    "B36/S23": ((3, 6), (2, 3)),
    "B2/S": ((2,), ()),
    "B34/S34": ((3, 4), (3, 4)),
}
SOURCES = ["glider", "acorn", "pulsar", "xq4_6frc", "text:Hi", "b!", "soup:17x9", "2o$b2o$bo!", "gosper-gun"]
NEW_RULES = ["LifeHistory", "B2/S34H", "R2,C3,S5-9,B6-8", "WireWorld", "Star Wars"]
KEYS = [{"time": 0, "centre": [2, 2], "zoom": 7}, {"time": 0.4, "centre": [-9.5, 30], "zoom": 0.3}]


def timing(draw):
    return {
        "start": draw.choice([0, 0, 3, 20]),
        "step": draw.choice([1, 1, 3, "1/2", "5/3"]),
        "frames": draw.randint(1, 9),
        "fps": 10,
    }


@pytest.mark.parametrize("seed", range(40))
def test_the_decoded_cells_are_the_oracles(folder, seed):
    draw = random.Random(seed)
    size = draw.randint(3, 70), draw.randint(3, 20)
    grid = np.random.default_rng(seed).random(size[::-1]) < 0.4
    rule, edges, cell = (
        draw.choice(list(RULES)),
        draw.choice(["wrap", "dead", None]),
        draw.choice([2, 3, 4, 7]),
    )
    world = {"edges": edges} if edges else {"board": "infinite", "view": (-6, -4, 40, 22)}
    grid[0, 0] = True  # so that the pattern's own box starts at the array's corner
    name = f"a.{draw.choice(['gif', 'webp', 'apng', 'mp4', 'webm'])}"
    film = la.animate(grid, rule=rule, cell=cell, theme="mono", quality="high", **world, **timing(draw))
    film.save(name)

    left, top, width, height = world.get("view", (0, 0, *size))
    for pixels, frame in zip(frames_at(name, 10), film.frames(), strict=True):
        births, survivals = RULES[rule]
        cells = oracle.run(
            cells_of(grid),
            frame.generation,
            births=births,
            survivals=survivals,
            board=edges and size,
            wrap=edges == "wrap",
        )
        seen = {(x, y) for x, y in cells if 0 <= x - left < width and 0 <= y - top < height}
        assert live_cells(pixels, cell, left, top) == seen


@pytest.mark.parametrize("seed", range(80))
def test_any_look_and_camera_decodes_to_its_frames(folder, seed):
    draw = random.Random(seed)
    source = draw.choice(SOURCES)
    options = timing(draw) | {
        "seed": seed if source.startswith("soup") else None,
        "rule": draw.choice([None, None, "B2/S/C3", "B3/S2-i34q", "B0124/S013", "B2/S34H"]),
        "camera": draw.choice([None, "fixed", "fit", KEYS]),
        "size": draw.choice([None, (161, 240), (320, 233)]),
        "theme": draw.choice([*THEMES, "magma", "white,black,red"]),
        "shape": draw.choice([None, "round"]),
        "grid": draw.choice([None, True, False]),
        "caption": draw.choice([None, "{generation}/{population}"]),
        "graph": draw.random() < 0.3,
    }
    suffix = draw.choice(["gif", "webp", "apng", "mp4"])
    film = la.animate(source, **options)
    (saved,) = film.save(f"a.{suffix}")
    assert saved.frames == options["frames"]
    for pixels, frame in zip(frames_at(f"a.{suffix}", 10), film.frames(), strict=True):
        expected = frame.rgb()
        assert expected.shape[1::-1] == (options["size"] or expected.shape[1::-1])
        error = np.abs(pixels[: len(expected), : expected.shape[1]].astype(int) - expected)
        assert error.mean() <= (12 if suffix == "mp4" else 0)


def own_step(board):
    return np.roll(board, 1, axis=1)


def random_shot(draw, seed, own_code):
    """One run of any kind of source under any family of rules, with random overlays."""
    noise = np.random.default_rng(seed).random((6, 9, 14))
    patterns = [
        ("soup:17x12", {"seed": seed, "rule": draw.choice(NEW_RULES)}),
        ("soup:17x12", {"seed": seed, "rule": draw.choice(NEW_RULES), "board": "infinite"}),
        (draw.choice(["langtons-loop", "wireworld-xor", "bosco-bug", "rule-30", "blinker-puffer"]), {}),
        (draw.choice(["glider", "# . #\n. # #\n. # .", {(0, 0), (1, 0), (2, 0)}]), {}),
    ]
    simulations = [
        (draw.choice([noise, noise < 0.4, (noise * 5).astype(int)]), {"step": 1, "start": 0, "frames": 6}),
        (iter(noise < 0.4), {"step": 1, "start": 0, "frames": None}),
        (noise[0] < 0.4, {"rule": own_step}),
    ]
    source, options = draw.choice(patterns + simulations * own_code)
    label = {"text": "a <b> $c$", **draw.choice([{"at": [2, 1]}, {"box": [0, 0, 3, 3], "colour": "red"}])}
    return la.animate(
        source,
        **timing(draw)
        | {
            "size": draw.choice([(200, 240), (320, 234)]),
            "theme": draw.choice([None, *THEMES]),
            "camera": draw.choice([None, None, "fixed", "fit"]),
            "envelope": draw.random() < 0.2,
            "title": draw.choice([None, "{rule}\n{generation}"]),
            "labels": draw.choice([None, [label]]),
            "order": draw.choice([None, None, "reverse", "bounce"]),
            "pause": draw.choice([None, 0.2]),
        }
        | options,
    )


def random_film(seed, own_code=True):
    draw = random.Random(seed)
    first, second = random_shot(draw, seed, own_code), random_shot(draw, seed + 1, own_code)
    card = la.card("A card", duration=0.3, fps=10)
    return draw.choice(
        [
            first,
            first,
            first.map(lambda frame: frame.rgb()[::-1]) if own_code else first,
            la.panels(first, second, columns=draw.randint(1, 2)),
            la.sequence(first, card, second),
            la.sequence(card, la.panels(first, second, frames=4), card, fade=0.1),
        ]
    )


@pytest.mark.parametrize("seed", range(48))
def test_any_source_rule_overlay_and_composite_decodes_to_its_frames(folder, seed):
    film, name = random_film(seed), ["a.gif", "a.webp", "a.apng", "a.mp4"][seed % 4]
    film.save(name)
    expected = [frame.rgb() for frame in film.frames()]
    shown = frames_at(name, 10)
    paused = len(shown) - len(expected)  # a pause is a longer first frame
    assert paused in (0, 2)
    for pixels, frame in zip(shown[paused:], expected, strict=True):
        error = np.abs(pixels[: len(frame), : frame.shape[1]].astype(int) - frame).mean()
        fits_a_gif = len(np.unique(frame.reshape(-1, 3) @ [1, 256, 65536])) < 256
        assert error <= (14 if name == "a.mp4" else 0 if name != "a.gif" or fits_a_gif else 2)


@pytest.mark.parametrize("seed", range(24))
def test_any_film_without_code_is_made_again_from_its_recipe(folder, seed):
    random_film(seed, own_code=False).save("a.apng")
    la.animate("a.apng").save("b.apng")
    assert Path("a.apng").read_bytes() == Path("b.apng").read_bytes()


@pytest.mark.parametrize("seed", range(12))
def test_smooth_cells_in_any_order_are_the_oracles_on_whole_generations(folder, seed):
    draw = random.Random(seed)
    grid = np.random.default_rng(seed).random((draw.randint(4, 12), draw.randint(4, 20))) < 0.4
    order, last, parts = draw.choice(["forward", "reverse", "bounce"]), draw.randint(1, 4), draw.randint(2, 4)
    film = la.animate(grid, smooth=True, step=f"1/{parts}", frames=last * parts + 1, order=order, fps=10)
    film.replace(theme="mono", cell=8).save("a.gif")
    there = list(range(last + 1))
    generations = {"forward": there, "reverse": there[::-1], "bounce": there + there[-2:0:-1]}[order]
    for pixels, generation in zip(frames_at("a.gif", 10)[::parts], generations, strict=True):
        assert live_cells(pixels, 8) == oracle.run(cells_of(grid), generation, board=grid.shape[::-1])
        assert np.array_equal(pixels, pixels[4::8, 4::8].repeat(8, 0).repeat(8, 1))
