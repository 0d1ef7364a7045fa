import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from media import frames

import lifeanim as la

SUFFIXES = ["gif", "mp4", "webm", "webp", "apng"]
SOUP = ["render", "soup:100x100", "--seed", "1", "--cell", "3"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@posix_only
@pytest.mark.parametrize("suffix", [*SUFFIXES, "png", "rle"])
def test_a_full_disk_leaves_the_old_file_and_nothing_else(folder, suffix):
    Path(f"a.{suffix}").write_bytes(b"old")
    limited = (
        "import resource, sys; from lifeanim.cli import main; sys.dont_write_bytecode = True;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)); main()"
    )
    command = [sys.executable, "-c", limited, *SOUP, "--frames", "60", "-o", f"a.{suffix}"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr == f"lifeanim: Cannot write a.{suffix}: File too large. No file was changed.\n"
    assert contents(folder) == {f"a.{suffix}": b"old"}


@posix_only
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_an_interruption_leaves_the_old_files_and_nothing_else(folder, number, status):
    Path("a.gif").write_bytes(b"old")
    command = [sys.executable, "-m", "lifeanim", *SOUP, "--frames", "1000000", "-o", "a.gif", "-o", "a.mp4"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while len(list(folder.iterdir())) < 3 and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(number)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == status
    assert contents(folder) == {"a.gif": b"old"}


def test_an_error_halfway_leaves_no_part_of_any_output(folder):
    def fail(done, total):
        if done == 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        la.animate("acorn", frames=9).save(*(f"a.{suffix}" for suffix in SUFFIXES), "s%d.png", progress=fail)
    assert contents(folder) == {}


def test_an_encoder_error_is_a_clear_error(folder, monkeypatch):
    monkeypatch.setattr("lifeanim.export.video.Mp4Plugin.codec_options", lambda *_: {"preset": "none"})
    with pytest.raises(la.LifeanimError, match=r"Cannot write a\.mp4"):
        la.animate("glider").save("a.gif", "a.mp4")
    assert contents(folder) == {}


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("a.giff", "Did you mean .gif"),
        ("a", "format"),
        ("no/a.gif", "no folder no"),
        ("d.gif", "is a folder"),
        ("x" * 300 + ".gif", "too long"),
    ],
)
def test_a_bad_destination_is_reported_before_any_work(folder, name, reason):
    Path("d.gif").mkdir()
    with pytest.raises(la.LifeanimError, match=reason):
        la.animate("acorn", frames=10_000_000).save("fine.gif", name)
    assert [path.name for path in folder.iterdir()] == ["d.gif"]


@posix_only
def test_a_link_stays_a_link_and_a_file_keeps_its_mode(folder):
    Path("real.gif").touch(0o640)
    Path("link.gif").symlink_to("real.gif")
    la.animate("blinker").save("link.gif")
    assert Path("link.gif").is_symlink()
    assert Path("real.gif").stat().st_mode & 0o777 == 0o640
    assert len(frames("real.gif")) == 2
