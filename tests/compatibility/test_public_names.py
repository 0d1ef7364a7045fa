"""The names that the user docs show are the public ones.

A name leaves these lists only where users gain by it, and with its upgrade step in CHANGELOG.md.
"""

import inspect
import re
from pathlib import Path

import pytest

import lifeanim as la

WORLD = "rule rules board edges seed density symmetry alive dither font engine"
FILM = f"""{WORLD} start step frames duration until fps seamless hold plays count-from order pause smooth
    cell size view camera theme shape grid title caption labels counts graph transparent axes"""
OUTPUT = "sheet quality max-size preset recipe"
BATCH = "exclude top by limit census mosaic"
ROOT = Path(__file__).parents[2]
PAGES = {*ROOT.glob("docs/*.md"), ROOT / "README.md"} - {ROOT / "docs/architecture.md"}
DOCS = "".join(page.read_text("utf-8") for page in PAGES)


def documented(names):
    """Return some names as a set, once it is sure that the user docs show them all."""
    names = set(names.split())
    assert [name for name in names if not re.search(rf"\b{re.sub('[-_]', '[-_]', name)}\b", DOCS)] == []
    return names


def test_the_package():
    names = "Animation Ending Frame JobResult LifeanimError Pattern Saved __version__ animate batch evolve"
    assert documented(f"{names} identify census load card panels sequence") <= set(la.__all__) <= set(dir(la))
    assert set(re.findall(r"\bla\.(\w+)", DOCS)) <= documented(" ".join(la.__all__))


def test_the_themes(cli):
    listed = {line.split()[0] for line in cli("themes")[1].splitlines()}
    assert documented("aurora paper ember age phosphor frost colourblind teaching wiki mono") <= listed


@pytest.mark.parametrize(
    ("kind", "members"),
    [
        (la.Animation, "frames replace save show to_matplotlib to_bytes map"),
        (la.Ending, "kind period displacement settles_at"),
        (la.Frame, "generation indices palette rgb rgba cells view population"),
        (la.Saved, "path size frames seconds bytes"),
        (la.Pattern, "name population bounds moved rotated flipped to_array after populations"),
        (
            la.JobResult,
            "name source status rule seed density kind period settles_at population files error reused "
            "objects",
        ),
    ],
)
def test_the_classes(kind, members):
    assert documented(members) <= {*dir(kind), *inspect.get_annotations(kind)}


@pytest.mark.parametrize(
    ("function", "positional", "keywords"),
    [
        (la.animate, "source", f"{FILM} {OUTPUT}"),
        (la.load, "source", WORLD),
        (la.identify, "source", f"limit {WORLD}"),
        (la.card, "text", ""),
        (la.panels, "animations", "columns"),
        (la.sequence, "animations", "fade"),
        (la.evolve, "board", ""),
        (la.batch, "sources", "out jobs scheduler force prune dry_run progress"),
        (la.batch, "sources", f"formats name sweep seeds keep timeout {BATCH} {FILM} {OUTPUT}"),
        (la.Animation.save, "self paths", "progress"),
        (la.Animation.to_matplotlib, "self ax", ""),
        (la.Animation.to_bytes, "self format", ""),
        (la.Animation.map, "self draw", ""),
    ],
)
def test_the_parameters(function, positional, keywords):
    names = list(inspect.signature(function).parameters)
    assert names[: len(positional.split())] == positional.split()
    assert documented(keywords.replace("-", "_")) <= set(names)


@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("render", f"output columns json quiet {FILM} {OUTPUT}"),
        ("preview", FILM),
        ("info", f"start json {WORLD}"),
        ("identify", f"limit json {WORLD}"),
        ("batch", f"out formats seeds jobs timeout scheduler force prune dry-run {FILM} {OUTPUT}"),
        ("batch", f"json quiet {BATCH}"),
        ("patterns", "help"),
        ("themes", "output"),
    ],
)
def test_the_commands(cli, command, flags):
    status, help_text, _ = cli(f"{command} --help")
    assert status == 0
    assert documented(flags) <= set(re.findall(r"^  (?:-\w, )?--([\w-]+)", help_text, re.M))
