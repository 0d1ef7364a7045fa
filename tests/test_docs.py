"""The manual and the examples say only what works."""

import re
import shutil
import subprocess
import sys

import golly
import numpy as np
import pytest
from make_pictures import PAGES, ROOT, SCREENSHOTS, pictures_of, run_page
from media import frames

import lifeanim as la
from lifeanim.batches.reading.settings import KEYS
from lifeanim.options import OPTIONS, PRESETS
from lifeanim.render.colours.theme import THEMES
from lifeanim.viewer.window.commands import BINDINGS

PROGRAMS = sorted(
    {*ROOT.glob("examples/*.py")} - {ROOT / "examples/mesa_schelling.py"}
)  # that has its own test


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def python(*arguments, **more):
    return subprocess.run([sys.executable, *arguments], check=True, text=True, **more)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_link_leads_somewhere(path):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        linked = path.parent / target if target else path
        assert linked.exists()
        if heading:
            titles = re.findall(r"^#+ (.+)", linked.read_text("utf-8").lower(), re.M)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_snippet_runs_and_makes_the_picture_beside_it(path, folder):
    run_page(path, folder)
    for name in pictures_of(path):
        for shown, made in zip(frames(ROOT / "docs/pictures" / name), frames(name), strict=True):
            assert shown.shape == made.shape, f"Run scripts/make_pictures.py for {name}"
            # Another release of FreeType may shade the edges of letters differently.
            changed = np.maximum(shown, made) - np.minimum(shown, made) > 60
            assert changed.mean() < 0.0005, f"Run scripts/make_pictures.py for {name}"


def test_every_picture_is_shown_and_together_they_are_small():
    stored = list(ROOT.glob("docs/pictures/*"))
    assert {path.name for path in stored} - SCREENSHOTS == {
        name for one in PAGES for name in pictures_of(one)
    }
    assert sum(path.stat().st_size for path in stored) < 6_000_000


def test_the_tables_match_the_code():
    rows = re.findall(r"^\| `(\w+)` \| .+? \| (.+) \|$", page("options.md").split("## Output")[0], re.M)
    assert rows == [(name, option.help) for name, option in OPTIONS.items()]
    assert all(name in page("options.md") for name in [*THEMES, *PRESETS])
    assert all(f"| `{key}` |" in page("batch.md") for key in KEYS if key not in OPTIONS)
    assert all(f"| {one.label} | {one.help} |" in page("window.md") for g in BINDINGS.values() for one in g)
    assert all(f"`{name}" in page("python.md") for name in la.__all__)


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.name)
def test_an_example_program_makes_a_film(path, folder):
    python(path)
    assert len(frames(f"{path.stem}.gif")) > 10


@pytest.mark.parametrize(
    ("name", "settings", "rendered"),
    [
        ("classics", {}, 9),
        ("pulsars", {"seeds": "159..161", "frames": 3}, 1),
        ("survey", {"seeds": "0..9", "frames": 9}, 20),
        pytest.param("galaxy-zoom", {"fps": 1}, 1, marks=golly.needs_golly),
    ],
)
def test_an_example_manifest_renders(name, settings, rendered, folder):
    results = la.batch(shutil.copy(ROOT / f"examples/{name}.toml", folder), **settings)
    assert [result.status for result in results if result.status != "surveyed"] == ["done"] * rendered


@pytest.mark.parametrize(
    ("script", "arguments"),
    [("render_seeds", "--seeds 3..4 --board 16x16"), ("render_patterns", "glider pulsar")],
)
def test_a_script_renders(script, arguments, folder):
    python(ROOT / f"scripts/{script}.py", *arguments.split(), "--frames", "3", "--out", "out")
    assert [len(frames(path)) for path in folder.glob("out/*.gif")] == [3, 3]
