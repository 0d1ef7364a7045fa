"""Models in Python files: what runs, what does not, and what an error says."""

import pickle
import sys
from pathlib import Path

import numpy as np
import pytest

import lifeanim as la
from lifeanim.cli import run
from lifeanim.models.files import read_model_file

COUNTER = """\
import numpy as np
def counter(start=1, label="a"):
    while True:
        yield np.array([[0, start]])
        start += 1
"""


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)
    return name


def boards(source, **options):
    return [frame.cells.tolist() for frame in la.animate(source, frames=2, **options).frames()]


def test_a_file_runs_once_and_without_its_main_part(capsys):
    write("m.py", COUNTER + "print('loaded')\nif __name__ == '__main__':\n    raise SystemExit\n")
    assert boards("m.py", params="start=5") == [[[0, 5]], [[0, 6]]]
    assert capsys.readouterr().out == "loaded\n"


def test_a_name_or_the_decorator_picks_one_of_several():
    other = "def other():\n    while True:\n        yield [[7, 8]]\n"
    write("m.py", COUNTER + other)
    assert boards("m.py:other")[0] == [[7, 8]]
    assert boards(Path(write("n.py", COUNTER + "import lifeanim\n@lifeanim.model\n" + other)))[0] == [[7, 8]]
    with pytest.raises(la.LifeanimError, match=r"several models: counter, other.*m\.py:counter"):
        la.animate("m.py")
    with pytest.raises(la.LifeanimError, match=r"no function otter\. Did you mean other"):
        la.animate("m.py:otter")


def test_each_folder_has_its_own_neighbours_and_is_left_clean(monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    path = list(sys.path)
    for folder, value in (("a", 3), ("b", 4)):
        write(f"{folder}/beside.py", f"VALUE = {value}")
        write(f"{folder}/m.py", "from beside import VALUE\n" + COUNTER.replace("start=1", "start=VALUE"))
        assert boards(f"{folder}/m.py")[0] == [[0, value]]
    assert not list(Path().rglob("__pycache__")) and sys.path == path


def test_a_seed_holds_while_the_file_loads_and_runs_share_no_globals():
    text = (
        "import numpy as np\nboard = np.random.rand(2, 2)\ndef m():\n    while True:\n        yield board\n"
    )
    film = la.animate(write("m.py", text + "        board[:] += np.random.rand(2, 2)\n"), frames=2, seed=1)
    for seed in (2, 1):
        expected = np.random.RandomState(seed).rand(2, 2, 2).cumsum(axis=0)
        assert np.array_equal([frame.cells for frame in film.replace(seed=seed).frames()], expected)


def test_a_saved_file_has_no_path_and_cannot_replace_the_model(tmp_path):
    film = la.animate(tmp_path / write("m.py", COUNTER), frames=2)
    assert all(tmp_path.name.encode() not in film.to_bytes(format) for format in ("gif", "svg", "html"))
    film.save("m.gif")
    with pytest.raises(la.LifeanimError, match="came from Python"):
        la.animate("m.gif")
    Path("link.gif").symlink_to("m.py")
    with pytest.raises(la.LifeanimError):
        film.save("link.gif")
    assert Path("m.py").read_text() == COUNTER


def test_a_film_file_needs_trust_and_cannot_give_it_itself():
    write("films/m.py", "open('ran', 'w').close()\n" + COUNTER)
    write("films/inner.toml", '[[shot]]\nsource = "m.py:counter"\nframes = 2\n')
    write("outer.toml", '[[shot]]\nsource = "films/inner.toml"\n')
    write("sly.toml", 'trust = true\n[[shot]]\nsource = "films/m.py"\n')
    for film in ("films/inner.toml", "outer.toml", "sly.toml"):
        with pytest.raises(la.LifeanimError, match="trust"):
            la.animate(film)
    assert run(["render", "outer.toml", "glider", "-o", "a.gif"]) == 2
    assert not Path("ran").exists()
    assert run(["render", "outer.toml", "--trust", "-o", "a.gif"]) == 0
    assert Path("ran").exists()


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("x = 1", {}, "m.py has no model"),
        ("x = 1\ndef f(:\n", {}, r"SyntaxError.*\n  m.py, line 2: def f\(:"),
        ("import nowhere", {}, "ModuleNotFoundError while it loaded.*\n  m.py, line 1: import nowhere"),
        ("import lifeanim\n@lifeanim.model(fps='x')\ndef f(): yield", {}, "fps must be.*\n  m.py, line 2"),
        (COUNTER + "        1 / 0", {}, "ZeroDivisionError.*generation 1.*\n  m.py, line 6: 1 / 0"),
        (COUNTER, {"params": "strat=2"}, r"\(m.py, line 2\) has no parameter 'strat'.*Did you mean start"),
        (COUNTER, {"params": "start=x"}, r"start must be of type int.*m.py, line 2"),
    ],
)
def test_an_error_has_the_users_own_line(text, options, message):
    with pytest.raises(la.LifeanimError, match=message):
        boards(write("m.py", text), **options)


def test_a_file_that_was_read_can_be_sent_elsewhere():
    file = read_model_file(write("m.py", COUNTER))
    assert boards(file)
    Path("m.py").unlink()
    assert boards(pickle.loads(pickle.dumps(file))) == [[[0, 1]], [[0, 2]]]


@pytest.mark.parametrize(
    ("line", "draws"),
    [
        ("from random import choice", True),
        ("np.random.rand()", True),
        ("np.random.default_rng(1).random()", False),
    ],
)
def test_a_seed_is_drawn_only_for_a_file_that_needs_one(line, draws, caplog):
    la.animate(write("m.py", COUNTER + line))
    assert ("Drew seed" in caplog.text) == draws
