import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from media import frames

from lifeanim.cli import lifeanim
from lifeanim.render.colours.theme import THEMES

LIFEANIM = [sys.executable, "-m", "lifeanim"]


def test_render_prints_one_line_for_each_file(cli):
    status, out, error = cli("render glider --view -5,-5,40,30 --cell 2 --frames 10 -o a.gif -o a.rle")
    assert (status, error) == (0, "")
    assert re.fullmatch(r"a\.gif: 80x60, 10 frames, 0\.5 s, [\d.]+ kB\na\.rle: \d+ bytes\n", out)


def test_render_is_the_default_command(cli):
    assert cli("render glider --cell 2 -o a.gif")[0] == cli("--cell 2 glider -o b.gif")[0] == 0
    assert Path("a.gif").read_bytes() == Path("b.gif").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "written"),
    [
        ("'Gosper glider gun'", "gosper-gun.gif"),
        ("in/my.ship.rle", "my-ship.gif"),
        ("soup:8x8", "soup.gif"),
        ("'text:Hi there!'", "Hi-there.gif"),
        ("'3o!'", "pattern.gif"),
        ("glider block", "glider-block.gif"),
        ("glider --sheet 2x1", "glider.png"),
    ],
)
def test_with_no_output_a_film_is_named_after_its_source(cli, folder, arguments, written):
    Path("in").mkdir()
    Path("in/my.ship.rle").write_text("bo$2bo$3o!")
    assert cli(f"{arguments} --frames 2")[1].startswith(f"{written}: ")
    assert {path.name for path in folder.iterdir()} == {"in", written}
    assert len(frames(written))


def test_with_no_output_nothing_is_replaced_and_a_failure_leaves_nothing(cli, folder):
    Path("glider.gif").write_text("mine")
    Path("glider-2.gif").mkdir()
    assert cli("glider --max-size 1B")[0] == 1
    assert cli("glider")[1].startswith("glider-3.gif: ")
    assert Path("glider.gif").read_text() == "mine"
    assert len(list(folder.iterdir())) == 3


def test_a_drawn_seed_is_reported_and_gives_the_same_soup(cli):
    seed = re.search(r"seed (\d+)", cli("render soup:20x20 --frames 2 -o a.gif")[2])[1]
    cli(f"render soup:20x20 --frames 2 --seed {seed} -o b.gif")
    assert Path("a.gif").read_bytes() == Path("b.gif").read_bytes()


def test_info_and_identify_as_json(cli):
    assert cli("info 'bo$2bo$3o!' --start 4 --json")[1] == (
        '{"source": "bo$2bo$3o!", "name": null, "rule": "B3/S23", "generation": 4, "population": 5, '
        '"bbox": [1, 1, 3, 3]}\n'
    )
    assert cli("identify 'bo$2bo$3o!' --json")[1] == (
        '{"source": "bo$2bo$3o!", "kind": "spaceship", "period": 4, "displacement": [1, 1], '
        '"settles_at": 0}\n'
    )


@pytest.mark.parametrize("command", ["info", "identify"])
def test_a_source_that_fails_does_not_stop_the_others(cli, command):
    status, out, _ = cli(f"{command} glidr block --json")
    bad, good = map(json.loads, out.splitlines())
    assert status == 1
    assert "glider" in bad["error"]
    assert good["source"] == "block"


def test_info_and_identify_for_people(cli):
    assert cli("info diehard --start 130")[1] == "diehard: rule B3/S23, generation 130, population 0\n"
    assert cli("identify pulsar")[1] == "pulsar: oscillator, period 3, from generation 0\n"


def test_a_name_cannot_steer_the_terminal(cli):
    Path("a.rle").write_text("#N red\x1b[31m\nx = 1, y = 1\no!")
    out = cli("info a.rle")[1]
    assert "red" in out
    assert "\x1b" not in out


def test_the_listings(cli):
    assert re.search(r"gosper-gun .*Gosper", cli("patterns")[1])
    guns = cli("patterns Guns")[1]
    assert "gosper-gun" in guns and "pulsar" not in guns
    assert [line.split()[0] for line in cli("themes")[1].splitlines()[:-1]] == list(THEMES)
    cli("themes -o sheet.png")
    colours = {tuple(colour) for colour in np.unique(frames("sheet.png")[0].reshape(-1, 3), axis=0).tolist()}
    assert all(theme.alive[-1] in colours for theme in THEMES.values())


@pytest.mark.parametrize(
    "line", ["", "rendr", "render", "render glider -o a.gif --frame 3", "identify block --limit 0"]
)
def test_wrong_usage_exits_2(cli, line):
    status, out, error = cli(line)
    assert (status, out) == (2, "")
    assert error


def test_help_is_grouped_and_has_examples(cli):
    out = cli("render --help")[1]
    assert re.findall(r"^\s*(\w+):$", out, re.M) == [
        "Options",
        "World",
        "Time",
        "Picture",
        "Output",
        "Examples",
    ]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ren", "render"),
        ("render gosper-g", "gosper-gun"),
        ("render x --theme em", "ember"),
        ("render x --max", "--max-size"),
        ("glider --max", "--max-size"),
    ],
)
def test_shell_completion(folder, typed, offered):
    words = f"lifeanim {typed}"
    asking = {"_LIFEANIM_COMPLETE": "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    result = CliRunner().invoke(lifeanim, env=asking, prog_name="lifeanim")
    assert f"plain,{offered}\n" in result.stdout


def test_stdin_and_any_name_work_in_an_ascii_locale_with_no_programs_on_path(folder):
    bare = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PATH": ""}
    pattern = "#N Schön\nx = 3, y = 1\n3o!".encode()
    assert b"Sch" in subprocess.check_output([*LIFEANIM, "info", "-"], input=pattern, env=bare)
    command = [*LIFEANIM, "render", "-", "--caption", "{name}", "-o", "é.mp4"]
    subprocess.run(command, input=pattern, env=bare, check=True)
    assert len(frames("é.mp4")) == 2


def test_a_small_gif_loads_nothing_heavy(folder):
    program = (
        "import sys, lifeanim.cli as c; c.run('render gosper-gun -o a.gif'.split()); print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "imageio" in loaded
    assert loaded.isdisjoint({"matplotlib", "numba", "av", "distributed", "rich", "jinja2", "loky"})
    assert "lifeanim.sources.pasted" not in loaded


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(folder):
    ours, theirs = os.openpty()
    terminal = os.environ | {"TERM": "xterm", "COLUMNS": "80"}
    subprocess.run([*LIFEANIM, "render", "pulsar", "-o", "a.gif"], stderr=theirs, env=terminal, check=True)
    shown = os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    assert b"Rendering" in shown


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("info --start 1e12", rb"Generations.* [1-9]\d*/\d{12,13}\D.*\d:\d\d:\d\d"),
        ("render --until 1e6 --board infinite", rb"Planning.*at generation [1-9]"),
    ],
    ids=["jump", "planning"],
)
def test_a_terminal_is_told_how_far_a_long_run_has_got(command, told, folder):
    ours, theirs = os.openpty()
    endless = "soup:99x99 --seed 1 --rule B34/S34 --engine padded"
    terminal, shown = os.environ | {"TERM": "xterm", "COLUMNS": "99"}, b""
    with subprocess.Popen(
        [*LIFEANIM, *command.split(), *endless.split()], stderr=theirs, env=terminal
    ) as job:
        os.close(theirs)  # so that reading fails if the job ends
        try:
            while not re.search(told, shown):
                assert len(shown) < 50_000  # a minute of redrawing
                shown += re.sub(rb"\x1b\[[\d;]*m", b"", os.read(ours, 65536))  # without colours
        finally:
            job.kill()
            os.close(ours)
