"""Rules that a worker has to be sent: files and Python functions."""

import re
import shlex
from html import unescape
from pathlib import Path

import numpy as np
import pandas
import pytest
from media import frames, live_cells
from random_rules import drift

import lifeanim as la

pytestmark = pytest.mark.usefixtures("folder")
LOOK = {"frames": 3, "cell": 1, "step": 1, "theme": "mono", "view": [-3, 0, 7, 1], "jobs": 1}


def test_a_rule_file_is_found_from_its_manifest_and_a_change_to_it_redoes_the_job(cli, monkeypatch):
    Path("work/rules").mkdir(parents=True)
    Path("work/jobs.toml").write_text("[[job]]\nsource = 'o!'\nrule = 'Drift'\nname = 'dot'")
    for neighbour, x in (("b", 2), ("c", -2)):
        Path("work/rules/Drift.rule").write_text(drift(neighbour))
        (result,) = la.batch("work/jobs.toml", limit=9, **LOOK)
        assert live_cells(frames(result.files[0])[2], left=-3) == {(x, 0)}
    monkeypatch.chdir("work")
    assert cli(shlex.split(pandas.read_csv("renders/results.csv").command[0])[1:])[0] == 0
    assert Path("dot.gif").read_bytes() == Path("renders/dot.gif").read_bytes()


@pytest.mark.parametrize("source", ["o!", "in/dot.rle"])
def test_a_rule_file_beside_a_manifest_is_found_by_its_name(cli, monkeypatch, source):
    Path("work/in").mkdir(parents=True)
    Path("work/in/dot.rle").write_text("o!")
    Path("work/Drift.rule").write_text(drift("b"))
    Path("Drift.rule").write_text(drift("c"))
    Path("work/jobs.toml").write_text(f"[[job]]\nsource = '{source}'\nrule = 'Drift'\nname = 'dot'")
    (result,) = la.batch("work/jobs.toml", limit=9, **LOOK)
    assert live_cells(frames(result.files[0])[2], left=-3) == {(2, 0)}
    monkeypatch.chdir("work")
    assert cli(shlex.split(pandas.read_csv("renders/results.csv").command[0])[1:])[0] == 0
    assert Path("dot.gif").read_bytes() == Path("renders/dot.gif").read_bytes()


def test_a_missing_rule_names_the_folders_as_they_were_given(folder):
    Path("my/tables").mkdir(parents=True)
    Path("my/tables/Drift.rule").write_text(drift("b"))
    Path("Here.rule").write_text(drift("b").replace("Drift", "Here"))
    jobs = [{"source": "o!", "rule": "Drft", "rules": rules} for rules in ("my/tables", None)]
    given, default, _ = la.batch(*jobs, {"source": "o!", "rule": "Here"}, limit=9, **LOOK)
    assert re.search(r"no Drft.rule in \. or my/tables[. ].*Drift", given.error)
    assert "no Drft.rule in . or rules (no such folder)" in default.error
    assert folder.name not in Path("renders/results.csv").read_text("utf-8")


def test_the_pages_command_works_where_the_batch_was_run(cli):
    Path("my rules").mkdir()
    Path("my rules/Drift.rule").write_text(drift("b"))
    Path("it's.rle").write_text("o!")
    (result,) = la.batch("it's.rle", rule="my rules/Drift.rule", limit=9, out="a/b", **LOOK)
    made = result.files[0].read_bytes()
    (command,) = re.findall("<pre>(.*)</pre>", Path("a/b/index.html").read_text("utf-8"))
    assert cli(shlex.split(unescape(command))[1:])[0] == 0
    assert Path(result.files[0].name).read_bytes() == made


def test_a_rule_that_is_a_function_is_run_afresh_each_time():
    for shift in (1, -1):
        (result,) = la.batch(
            "o!", board="7x1", rule=lambda board, by=shift: np.roll(board, by), **LOOK | {"view": None}
        )
        first, _, last = (live_cells(picture) for picture in frames(result.files[0]))
        assert last == {((x + 2 * shift) % 7, y) for x, y in first}


def test_what_cannot_be_counted_or_read_says_why():
    with pytest.raises(la.LifeanimError, match="not a Python function"):
        la.batch("soup:8x8", rule=np.flipud, keep={"where": {"contains": "block"}})
    np.save("run.npy", np.ones((2, 3, 3), bool))
    Path("jobs.csv").write_text("pattern,rule\nglider,B3/S23")
    Path("wide.csv").write_text("source\nglider", "utf-16")
    run, table, wide = la.batch("run.npy", "jobs.csv", "wide.csv", census=True, jobs=1)
    assert "CSV UTF-8" in wide.error
    assert "cannot have a census" in run.error
    assert "head one column `source`" in table.error
