"""What differs on other systems, as far as it can be imitated here."""

import json
import re
import subprocess
from pathlib import Path

import pytest

import lifeanim as la
from lifeanim import shell
from lifeanim.cli import options

WORDS = ["bo$2bo$3o!", "10^15", "a b", "50%", "%PATH%", 'say "a&b"', "C:\\a b\\", 'x\\"y', "", "{name}|<é>"]


@pytest.fixture
def windows(monkeypatch):
    for module in (shell, options):
        monkeypatch.setattr(module, "sys", type("sys", (), {"platform": "win32"}))


def as_cmd_passes_it(line):
    """Outside quotes, cmd.exe drops a caret and acts on & | < >. Anywhere, it expands %NAME%."""
    assert not re.search(r"%\w+%", line)
    parts = line.split('"')
    assert not any(re.search(r"(?<!\^)[&|<>]", part) for part in parts[::2])
    parts[::2] = [re.sub(r"\^(.)", r"\1", part) for part in parts[::2]]
    return '"'.join(parts)


def as_a_windows_program_splits_it(line):
    """Microsoft's "Parsing C command-line arguments"."""
    words, quoted = [""], False
    while line:
        slashes = re.match(r'(\\*)"', line)
        if slashes:
            count, line = len(slashes[1]), line[slashes.end() :]
            words[-1] += "\\" * (count // 2)
            if count % 2:
                words[-1] += '"'
            elif quoted and line.startswith('"'):
                words[-1], line = words[-1] + '"', line[1:]
            else:
                quoted = not quoted
        elif line[0] == " " and not quoted:
            words, line = [*words, ""], line[1:]
        else:
            words[-1], line = words[-1] + line[0], line[1:]
    return words


def test_a_printed_command_suits_cmd(windows):
    assert as_a_windows_program_splits_it(as_cmd_passes_it(shell.command_line(WORDS))) == WORDS


def test_a_printed_command_suits_sh():
    line = shell.command_line(["printf", "%s\\n", *WORDS])
    assert subprocess.run(["sh", "-c", line], capture_output=True).stdout.decode().splitlines() == WORDS


def test_on_windows_wildcards_expand_and_rle_text_stays(cli, windows, monkeypatch):
    monkeypatch.setenv("o", "expanded")
    for name in ("b[1].rle", "a.rle", "c.txt"):
        Path(name).write_text("3o!")
    printed = cli(["identify", "--json", "*.rle", "b[1].rl?", "o$o$o!"])[1]
    sources = [json.loads(line)["source"] for line in printed.splitlines()]
    assert sources == ["a.rle", "b[1].rle", "b[1].rle", "o$o$o!"]


def test_a_far_generation_can_be_written_without_a_caret(cli):
    assert json.loads(cli("info glider --start 1e18 --json")[1])["bbox"][0] == 10**18 // 4


@pytest.mark.parametrize(
    ("size", "warned"),
    [((10, 10), True), ((48, 48), False), ((4098, 48), True), ((48, 4096), False), ((2306, 2306), True)],
)
def test_an_mp4_that_windows_would_not_play_gets_a_warning(folder, caplog, size, warned):
    la.animate("blinker", size=size, frames=1, quality="draft").save("a.mp4")
    assert ("48x48 to 4096x2304" in caplog.text) == warned


def test_a_webm_too_large_to_encode_is_refused(folder):
    with pytest.raises(la.LifeanimError, match="at most 35,651,584 pixels"):
        la.animate("soup:512x512", seed=1, cell=16, frames=6).save("a.webm")
    assert not list(folder.iterdir())
