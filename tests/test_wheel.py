import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from media import frames

PROGRAM = """
import lifeanim as la
assert "unpacked" in la.__file__
la.batch("gosper-gun", formats="gif,mp4", caption="{name}", cell=4)
"""


def test_the_wheel_alone_runs_a_batch_in_an_ascii_locale(folder):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=Path(__file__).parents[1], check=True)
    with ZipFile(next(folder.glob("*.whl"))) as wheel:
        wheel.extractall("unpacked")
    assert Path("unpacked/lifeanim/py.typed").exists()
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    env = os.environ | ascii_only | {"PYTHONPATH": str(folder / "unpacked")}
    subprocess.run([sys.executable, "-c", PROGRAM], env=env, check=True)
    assert len(frames("renders/gosper-gun.gif")) == len(frames("renders/gosper-gun.mp4")) == 30
    assert Path("renders/index.html").exists()
