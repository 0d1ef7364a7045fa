"""Whatever is listed here is promised. Add to it, and take nothing away."""

import inspect

import pytest

import lifeanim as la
from lifeanim.cli import lifeanim
from lifeanim.render.theme import THEMES

WORLD = "rule board edges seed density symmetry engine"
FILM = f"""{WORLD} start step frames duration until fps seamless hold plays
    cell size view camera theme shape grid caption graph transparent axes"""
OUTPUT = "quality max-size preset recipe"


def test_the_package():
    names = "Animation Ending Frame JobResult LifeanimError Pattern Saved __version__ animate batch evolve"
    assert la.__all__ == [*names.split(), "identify", "load"]
    assert " ".join(THEMES) == "aurora paper ember age phosphor frost colourblind teaching wiki mono"


@pytest.mark.parametrize(
    ("kind", "members"),
    [
        (la.Animation, "frames replace save show to_matplotlib"),
        (la.Ending, "kind period displacement settles_at"),
        (la.Frame, "generation indices palette rgb rgba"),
        (la.Saved, "path size frames seconds bytes"),
        (la.Pattern, "name population bounds moved rotated flipped to_array"),
        (
            la.JobResult,
            "name source status rule seed density kind period settles_at population files error reused",
        ),
    ],
)
def test_the_classes(kind, members):
    assert set(members.split()) <= {*dir(kind), *inspect.get_annotations(kind)}


@pytest.mark.parametrize(
    ("function", "parameters"),
    [
        (la.animate, "source options"),
        (la.load, "source world_options"),
        (la.identify, "source limit world_options"),
        (la.evolve, "board"),
        (la.batch, "sources out jobs scheduler force dry_run progress settings"),
        (la.Animation.save, "self paths progress"),
        (la.Animation.to_matplotlib, "self ax"),
    ],
)
def test_the_parameters(function, parameters):
    assert list(inspect.signature(function).parameters) == parameters.split()


def test_the_commands():
    promised = {
        "render": f"output {FILM} {OUTPUT}",
        "preview": FILM,
        "info": f"start json {WORLD}",
        "identify": f"limit json {WORLD}",
        "batch": f"out formats seeds jobs timeout scheduler force dry-run {FILM} {OUTPUT}",
        "patterns": "",
        "themes": "output",
    }
    assert {
        name: {flag[2:] for parameter in command.params for flag in parameter.opts if flag.startswith("--")}
        for name, command in lifeanim.commands.items()
    } == {name: set(flags.split()) for name, flags in promised.items()}
