"""The manual and the examples say only what works."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import golly
import pytest
from media import frames

import lifeanim as la
from lifeanim.batches.reading.settings import KEYS
from lifeanim.options import OPTIONS, PRESETS
from lifeanim.render.theme import THEMES
from lifeanim.viewer.controls import BINDINGS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# With no screen, a window is built and drawn but not waited on.
HEADLESS = """
import sys
if "preview" in sys.argv or "-" in sys.argv:
    from lifeanim.viewer import showing
    showing.show = lambda shot: showing.open_window(shot).figure.canvas.draw()
"""


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def python(*arguments, **more):
    return subprocess.run([sys.executable, *arguments], check=True, text=True, **more)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_snippet_runs_and_every_link_leads_somewhere(path, folder):
    text = path.read_text("utf-8")
    for target, heading in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", text):
        linked = path.parent / target
        assert linked.exists()
        assert not heading or f"# {heading.replace('-', ' ')}\n" in linked.read_text("utf-8").lower()

    shim = folder / "bin/lifeanim"
    shim.parent.mkdir()
    program = shlex.quote(HEADLESS + "from lifeanim.cli import main; main()")
    shim.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -c {program} "$@"\n')
    shim.chmod(0o755)
    env = os.environ | {"PATH": f"{shim.parent}{os.pathsep}{os.environ['PATH']}"}
    for language, code in re.findall(r"```(\w*)\n(.*?)```", text, re.DOTALL):
        if language == "toml":
            Path(code.split()[1]).write_text(code)
        elif language == "python":
            python("-", input=HEADLESS + code)
        elif language != "text" and not code.startswith("python3 -m venv"):  # .ci/run runs those
            subprocess.run(["bash", "-ec", code], check=True, env=env)


def test_the_tables_match_the_code():
    rows = re.findall(r"^\| `(\w+)` \| .+? \| (.+) \|$", page("options.md").split("## Output")[0], re.M)
    assert rows == [(name, option.help) for name, option in OPTIONS.items()]
    assert all(name in page("options.md") for name in [*THEMES, *PRESETS])
    assert all(f"| `{key}` |" in page("batch.md") for key in KEYS if key not in OPTIONS)
    assert all(f"| {one.label} | {one.help} |" in page("window.md") for g in BINDINGS.values() for one in g)
    assert all(f"`{name}" in page("python.md") for name in la.__all__)


def test_the_readmes_pictures_are_what_its_commands_make(folder):
    python(ROOT / "scripts/make_pictures.py", "--out", folder)
    stored = sorted(ROOT.glob("docs/pictures/*"))
    assert [path.name for path in stored] == sorted(path.name for path in folder.iterdir())
    assert sum(path.stat().st_size for path in stored) < 3_000_000
    for path in stored:
        assert [picture.shape for picture in frames(path)] == [picture.shape for picture in frames(path.name)]


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_an_example_program_makes_a_film(path, folder):
    python(path)
    assert len(frames(f"{path.stem}.gif")) > 10


@pytest.mark.parametrize(
    ("name", "settings", "rendered"),
    [
        ("classics", {}, 9),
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
