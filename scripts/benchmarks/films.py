"""A film of several shots, and a film played backwards."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.export import STANDARD
from benchmarks.harness import LIFEANIM, Command, Row, check, in_turn, leaner, measure, no_slower

EXPLAINER = Path(__file__).parents[2] / "examples/explainer.toml"
EXPLAINER_FRAMES = 1477


def rows(folder: Path, repeats: int) -> Iterator[Row]:
    """Yield this group's rows."""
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
