import io
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from media import frames
from PIL import Image
from PIL.PngImagePlugin import PngInfo

import lifeanim as la

SUFFIXES = ["gif", "mp4", "webm", "webp", "apng"]
SOUP = ["render", "soup:100x100", "--seed", "1", "--cell", "3"]
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@posix_only
@pytest.mark.parametrize("suffix", [*SUFFIXES, "png", "rle", "pdf"])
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
@pytest.mark.parametrize(("name", "status"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGHUP", 129)])
def test_an_interruption_leaves_the_old_files_and_nothing_else(folder, name, status):
    number = signal.Signals[name]
    Path("a.gif").write_bytes(b"old")
    command = [sys.executable, "-m", "lifeanim", *SOUP, "--frames", "1000000", "-o", "a.gif", "-o", "a.mp4"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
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
    monkeypatch.setattr(
        "lifeanim.export.plugins.video.Mp4Plugin.codec_options", lambda *_: {"preset": "none"}
    )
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


@pytest.mark.parametrize(
    "arguments",
    [
        "s-1.png -o s-1.png",
        "s-1.png -o ./other-name.png",
        "s-1.png --frames 3 -o s-%d.png",
        "a.rle --start 100 -o b.gif -o a.rle",
    ],
)
def test_a_source_is_never_replaced_under_any_of_its_names(cli, folder, arguments):
    Image.new("L", (8, 8)).save("s-1.png")
    os.link("s-1.png", "other-name.png")
    Path("a.rle").write_text("bo$2bo$3o!")
    before = contents(folder)
    status, _, error = cli(f"render {arguments}")
    assert (status, "it is the source" in error, contents(folder)) == (2, True, before)


def test_lifeanims_own_media_can_be_remade_in_place(cli):
    assert cli("render glider -o a.gif")[0] == cli("render a.gif --size 64x64 -o a.gif")[0] == 0
    assert frames("a.gif")[0].shape == (64, 64, 3)


@pytest.mark.parametrize("suffix", ["png", "mp4", "svg"])
@pytest.mark.parametrize("film", [lambda: la.animate("glider", frames=3), lambda: la.card("A", duration=0.1)])
def test_own_media_is_replaced_only_while_it_is_unchanged(folder, suffix, film):
    path = Path(f"a.{suffix}")
    film().save(path)
    la.animate(path, size="64x64").save(path)
    if suffix == "png":
        with Image.open(path) as image:
            (info := PngInfo()).add_text("Comment", image.info["Comment"])
            edited = image.convert("RGB")
        edited.putpixel((0, 0), (255, 0, 0))
        edited.save(path, pnginfo=info)
    else:
        path.write_bytes(path.read_bytes() + b"\0\0\0\x08free")
    before = contents(folder)
    with pytest.raises(la.LifeanimError, match="changes to it would be lost"):
        la.animate(path).replace(theme="paper").save(path)
    assert contents(folder) == before


def test_the_file_on_standard_input_is_not_replaced(cli, monkeypatch):
    Path("m.rle").write_bytes(text := b"#C my notes\nbo$2bo$3o!")
    for name, status in (("m.rle", 2), ("other.rle", 0)):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text)))
        assert cli(f"render - -o {name}")[0] == status
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text)))
    with pytest.raises(la.LifeanimError, match="it is the source"):
        la.animate("-").save("m.rle")
    assert Path("m.rle").read_bytes() == text


def test_the_next_save_clears_the_hidden_files_of_a_killed_process_and_no_others(folder):
    command = [sys.executable, "-m", "lifeanim", *SOUP, "--frames", "1000000", "-o", "a.gif"]
    with subprocess.Popen(command) as process:
        try:
            while process.poll() is None:
                time.sleep(0.02)
                with suppress(FileNotFoundError):  # the file that tries the folder out
                    if any(contents(folder).values()):
                        break
            la.animate("glider").save("b.png")
            assert len(list(folder.glob(".*.part"))) == 1
        finally:
            process.kill()
    la.animate("glider").save("b.png")
    assert list(contents(folder)) == ["b.png"]


@pytest.mark.parametrize("protected", ["a.gif", "t-2.png"])
def test_a_write_protected_file_is_refused(folder, protected):
    Path(protected).touch(0o444)
    with pytest.raises(la.LifeanimError, match=f"{protected}: it is write-protected"):
        la.animate("glider", frames=4).save("a.gif", "t-%d.png")
    assert contents(folder) == {protected: b""}


def test_a_folder_in_the_way_of_one_frame_changes_no_file(folder):
    Path("keep.gif").write_bytes(b"old")
    Path("t-2.png").mkdir()
    with pytest.raises(la.LifeanimError, match="is a folder"):
        la.animate("glider", frames=4).save("keep.gif", "t-%d.png")
    Path("t-2.png").rmdir()
    assert contents(folder) == {"keep.gif": b"old"}


@pytest.mark.parametrize("held", ["a.gif", "c.webp"])
def test_a_file_that_is_held_open_leaves_every_file_as_it_was(folder, monkeypatch, held):
    """Windows will neither replace nor rename such a file."""
    Path("a.gif").write_bytes(b"old a")
    Path("c.webp").write_bytes(b"old c")
    before, move = contents(folder), Path.replace

    def refusing(source, destination):
        if held in (source.name, destination.name):
            raise PermissionError(13, "Access is denied")
        return move(source, destination)

    monkeypatch.setattr(Path, "replace", refusing)
    with pytest.raises(la.LifeanimError, match=f"{held}: Access is denied. No file was changed"):
        la.animate("glider").save("a.gif", "b.apng", "c.webp")
    assert contents(folder) == before


@pytest.mark.parametrize("other", ["f-1.png", "f-0.png", "f-%01d.png"])
def test_two_outputs_cannot_be_one_file(cli, folder, other):
    status, _, error = cli(f"render glider --frames 4 -o f-%d.png -o {other}")
    assert (status, "Two outputs" in error, contents(folder)) == (2, True, {})


def test_frames_left_from_a_longer_sequence_are_named_and_kept(folder, caplog):
    la.animate("glider", frames=10).save("s-%02d.png")
    assert not caplog.text
    la.animate("glider", frames=3).save("s-%02d.png")
    assert "7 older frames" in caplog.text
    assert [f"s-{number:02}.png" in caplog.text for number in range(10)] == [False] * 3 + [True] * 7
    assert len(contents(folder)) == 10


def test_saving_needs_no_room_in_the_temporary_folder(folder, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(folder / "missing"))
    la.animate("glider").save(*(f"a.{suffix}" for suffix in SUFFIXES))
    assert len(contents(folder)) == len(SUFFIXES)


def test_a_name_that_begins_with_a_tilde_and_a_file_object(folder):
    la.animate("glider").save("~tmp.gif")
    assert list(contents(folder)) == ["~tmp.gif"]
    with pytest.raises(la.LifeanimError, match="to_bytes"):
        la.animate("glider").save(io.BytesIO())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_standard_output_is_a_clear_error():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "lifeanim", "identify", "glider", "--json"]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (
        1,
        "lifeanim: Cannot write to standard output: No space left on device.\n",
    )
