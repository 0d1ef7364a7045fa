"""Worker processes, on systems and in settings that get in their way."""

import _thread
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import lifeanim as la

pytestmark = pytest.mark.usefixtures("folder")


def test_a_low_limit_on_open_files_gives_fewer_workers():
    command = f"ulimit -n 90 && exec {sys.executable} -m lifeanim batch soup:4x4 --seeds 0..29 --jobs 128"
    done = subprocess.run(["sh", "-c", f"{command} --formats png"], capture_output=True, text=True)
    assert "30 done" in done.stdout
    assert "ulimit -n" in done.stderr


def test_ctrl_c_is_answered_though_it_interrupts_no_wait():
    """As on Windows, `interrupt_main` is noticed only once Python code runs."""

    def interrupt_soon(done, total):
        threading.Timer(0.3, _thread.interrupt_main).start()

    time_limit = time.monotonic() + 60
    with pytest.raises(KeyboardInterrupt):
        la.batch("soup:99x99", seed=1, frames=9_000_000, timeout=60, progress=interrupt_soon)
    assert time.monotonic() < time_limit


def test_a_worker_imports_the_lifeanim_that_a_relative_path_found():
    shutil.copytree(Path(la.__file__).parent, "vendor/lifeanim", ignore=shutil.ignore_patterns("*.nb?"))
    catalogue = Path("vendor/lifeanim/sources/catalogue.toml")
    catalogue.write_text(catalogue.read_text("utf-8").replace("pentadecathlon", "vendored"), "utf-8")
    program = "import sys; sys.path.insert(0, 'vendor'); import lifeanim as la\n"
    program += "print(la.batch('vendored', formats='rle')[0].period)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "15\n"
