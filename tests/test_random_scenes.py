"""Random valid scenes, decoded and held to the oracle and to the frame stream."""

import random

import numpy as np
import oracle
import pytest
from media import cells_of, frames_at, live_cells

import lifeanim as la
from lifeanim.render.theme import THEMES

RULES = {
    "B3/S23": ((3,), (2, 3)),
    "B36/S23": ((3, 6), (2, 3)),
    "B2/S": ((2,), ()),
    "B34/S34": ((3, 4), (3, 4)),
}
SOURCES = ["glider", "acorn", "pulsar", "xq4_6frc", "text:Hi", "b!", "soup:17x9", "2o$b2o$bo!", "gosper-gun"]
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
