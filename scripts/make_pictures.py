"""Make the manual's pictures, by running the commands and the code that each page shows."""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SCREENSHOTS = {
    "window.png",
    "window-model.png",
    "gallery.png",
    "flow.png",
}  # no command of a page makes these
# With no screen, a window is built and drawn but not waited on.
HEADLESS = """
import sys
if "preview" in sys.argv or "-" in sys.argv:
    from lifeanim.viewer import showing
    showing.show = lambda clip, *rest, **more: showing.open_window(clip, *rest, **more).figure.canvas.draw()
"""


def pictures_of(page: Path) -> list[str]:
    """Return the names of the pictures that a page's own commands make."""
    names = re.findall(r"\]\((?:docs/)?pictures/(.+?)\)", page.read_text("utf-8"))
    return [name for name in names if name not in SCREENSHOTS]


def run_page(page: Path, folder: Path) -> None:
    """Run a page's code blocks in a folder, in order. A TOML block's first comment is its file's name."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    command = folder / "bin/lifeanim"
    command.parent.mkdir()
    program = shlex.quote(HEADLESS + "from lifeanim.cli import main; main()")
    command.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -c {program} "$@"\n')
    command.chmod(0o755)
    env = os.environ | {"PATH": f"{command.parent}{os.pathsep}{os.environ['PATH']}", "MPLBACKEND": "Agg"}
    for language, code in re.findall(r"```(\w*)\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        if language == "toml":
            (folder / code.split()[1]).write_text(code, "utf-8")
        elif language == "python":
            subprocess.run(
                [sys.executable, "-"], input=(HEADLESS + code).encode(), check=True, env=env, cwd=folder
            )
        elif language != "text" and "pytest" not in code:
            code = re.sub(r"^python3 -m venv .*/bin/lifeanim", "lifeanim", code)  # it is installed already
            subprocess.run(["bash", "-ec", code], check=True, env=env, cwd=folder)


def main() -> None:
    """Make the pictures of the pages that are named, or of all."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, default=PAGES, help="default: every page")
    for page in parser.parse_args().pages:
        if names := pictures_of(page):
            with TemporaryDirectory() as folder:
                run_page(page, Path(folder))
                for name in names:
                    shutil.copy(Path(folder, name), ROOT / "docs/pictures")


if __name__ == "__main__":
    main()
