"""A model with its legend and curves, a film of several shots, and a film played backwards."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor, ImageSequence

from benchmarks import forest, reaction
from benchmarks.export import STANDARD
from benchmarks.harness import (
    LIFEANIM,
    Command,
    Row,
    check,
    faster,
    in_turn,
    leaner,
    measure,
    no_slower,
    smaller,
)
from lifeanim.opening import open_shot
from lifeanim.simulations.model import ModelSimulation

EXPLAINER = Path(__file__).parents[2] / "examples/explainer.toml"
EXPLAINER_FRAMES = 1477


def rows(folder: Path, repeats: int) -> Iterator[Row]:
    """Yield this group's rows."""
    job, baseline, gif = (
        "A forest fire with legend and curves",
        "A FuncAnimation saved by Pillow",
        folder / "a.gif",
    )
    ours = measure([sys.executable, "-m", "benchmarks.forest", "ours", gif], repeats, warm=True)
    check_forest(gif)
    theirs = measure([sys.executable, "-m", "benchmarks.forest", "matplotlib", gif], 1)
    yield faster(job, baseline, ours, theirs, 15)
    yield leaner(f"{job}: memory", baseline, ours, theirs, 0.25)

    yield from _long_run(folder, repeats)

    job = "The 1080p explainer"
    explainer: Command = [*LIFEANIM, "render", EXPLAINER, "-o", folder / "a.mp4"]
    whole, length = measure(explainer, min(repeats, 3)), EXPLAINER_FRAMES / 30
    check(f"1920x1080, {EXPLAINER_FRAMES:,} frames" in whole.output, whole.output)
    yield Row(job, "Its own length", f"{whole.seconds:.1f} s", f"{length:.0f} s", length / whole.seconds, 2)
    yield leaner(
        f"{job}: memory", "A tenth of its frames", whole, measure([*explainer, "--fps", "3"], 1), 1.2
    )

    job = "3,000 frames in reverse"
    forward: Command = [*LIFEANIM, "render", *STANDARD, "--frames", "3000", "-o", folder / "a.gif"]
    ours, theirs = in_turn([*forward, "--order", "reverse"], forward, 1)
    check("3,000 frames" in ours.output, ours.output)
    yield no_slower(f"{job}: time", "Forward", ours, theirs, 2)
    yield leaner(f"{job}: memory", "Forward", ours, theirs, 1.5)


def _long_run(folder: Path, repeats: int) -> Iterator[Row]:
    """Compare the film of a model that shows few of its steps to the model alone."""
    job, gif = "Gray-Scott, 10,000 steps as 101 frames", folder / "a.gif"
    length = {"until": reaction.STEPS, "frames": reaction.FRAMES}
    film: Command = [
        *LIFEANIM,
        reaction.__file__,
        *(f"--{name}={n}" for name, n in length.items()),
        "-o",
        gif,
    ]
    ours, theirs = in_turn(film, [sys.executable, reaction.__file__], repeats)
    check(f"{reaction.FRAMES} frames" in ours.output, ours.output)
    simulation = open_shot(reaction.__file__, length).simulation
    assert isinstance(simulation, ModelSimulation)
    last = simulation.recording.board(simulation.timeline.generation(reaction.FRAMES - 1))
    check(last.fields["v"].cells.mean() == float(theirs.output), "the film ends on another board")
    yield no_slower(job, "The model alone", ours, theirs, 1.5)
    yield smaller(f"{job}: temporary file", "The limit", simulation.recording.stored_bytes, 100 * 10**6, 1)


def check_forest(path: Path) -> None:
    """Check every cell of every frame of the forest fire."""
    colours = np.array([ImageColor.getrgb(name) for name in forest.COLOURS])
    with Image.open(path) as film:
        check(getattr(film, "n_frames", 0) == forest.FRAMES, f"{path} has too few frames")
        margin = (film.width - forest.SIDE * forest.CELL) // 2
        cells = slice(margin, film.width - margin, forest.CELL)
        for frame, board in zip(ImageSequence.Iterator(film), forest.boards(), strict=False):
            check(
                np.array_equal(np.asarray(frame.convert("RGB"))[cells, cells], colours[board]),
                f"{path} is wrong",
            )
