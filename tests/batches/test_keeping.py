"""Which jobs `keep` renders. One survey is run, and dry runs then choose from its records."""

import json
from pathlib import Path

import numpy as np
import pandas
import pytest

import lifeanim as la

PATTERNS = [
    "block",
    "blinker",
    "pulsar",
    "pentadecathlon",
    "glider",
    "diehard",
    "gosper-gun",
    "2o3b2o$2o3b2o!",
]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    out = tmp_path_factory.mktemp("survey")
    for census in (False, True):
        la.batch(PATTERNS, top=0, census=census, limit=400, out=out, jobs=1)
    return out


def kept(out, **settings):
    results = la.batch(PATTERNS, limit=400, out=out, dry_run=True, **settings)
    return " ".join(result.name for result in results if result.status == "pending")


@pytest.mark.parametrize(
    ("where", "names"),
    [
        ({"kind": "oscillator", "period": ">2", "contains": "pulsar"}, "pulsar"),
        ({"kind": "oscillator", "period": "> 2"}, "pulsar pentadecathlon"),
        ({"kind": ["gun", "empty"]}, "diehard gosper-gun"),
        ({"period": 2}, "blinker"),
        ({"period": "3..15"}, "pulsar pentadecathlon glider"),
        ({"period": [2, ">=30"]}, "blinker gosper-gun"),
        ({"settles_at": "!=0"}, "diehard"),
        ({"population": "<=4"}, "block blinker diehard"),
        ({"dx": 1, "dy": 1}, "glider"),
        ({"contains": "Block"}, "block pattern"),
        ({"contains": "xs4_33"}, "block pattern"),
        ({"contains": {"block": 2}}, "pattern"),
        ({"contains": ["block", "blinker"]}, ""),
    ],
)
def test_where_keeps_the_jobs_that_meet_every_condition(out, where, names):
    assert kept(out, keep={"where": where}) == names


def test_top_ranks_what_where_admits(out):
    assert kept(out, top=1) == "diehard"
    assert kept(out, top=2, by="period") == "pentadecathlon gosper-gun"
    assert kept(out, keep={"where": {"kind": "oscillator"}, "top": 3}, top=1, by="population") == "pulsar"


def test_json_gives_a_line_for_each_job_and_quiet_gives_nothing(out, cli):
    command = ["batch", *PATTERNS, "--out", str(out), "--limit", "400", "--top", "0", "--census"]
    assert cli([*command, "--quiet"]) == (0, "", "")
    lines = [json.loads(line) for line in cli([*command, "--json"])[1].splitlines()]
    assert [list(line) for line in lines] == [list(la.JobResult.__annotations__)] * len(PATTERNS)
    assert (lines[2]["period"], lines[2]["reused"]) == (3, True)
    censuses = [{"block": 1}, {"blinker": 1}, {"pulsar": 1}, {"pentadecathlon": 1}, {"glider": 1}, {}, None]
    assert [line["objects"] for line in lines] == [*censuses, {"block": 2}]
    assert json.loads(pandas.read_csv(out / "results.csv").objects.iloc[-1]) == {"block": 2}


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"keep": {"where": {"period": "open('ran', 'w')"}}}, "keep.where.period must be"),
        ({"keep": {"where": "period > 2"}}, "a table of conditions"),
        ({"keep": {"where": {"perod": 2}}}, "Did you mean period"),
        ({"keep": {"where": {"kind": "oscilator"}}}, "oscillator"),
        ({"keep": {"where": {"period": "9..3"}}}, "a range such as"),
        ({"keep": {"where": {"contains": "pulsr"}}}, "Did you mean pulsar"),
        ({"keep": {"where": {"contains": "gosper-gun"}}}, "counts only still lifes"),
        ({"keep": {"period": 2}}, "Put it in where"),
        ({"keep": {}}, "needs top"),
        ({"by": "period"}, "by needs top"),
        ({"top": -1}, "top must be"),
        ({"mosaic": "all.rle"}, "mosaic must end in"),
        ({"mosaic": "../all.gif"}, "such as all.gif"),
    ],
)
def test_a_wrong_setting_is_refused_before_any_work(folder, settings, words):
    with pytest.raises(la.LifeanimError, match=words):
        la.batch("glider", **settings)
    assert not list(Path().iterdir())


def test_a_run_that_ends_is_not_said_to_outlast_the_limit(folder, caplog):
    np.save("run.npy", np.random.default_rng(0).random((5, 4, 4)) > 0.5)
    la.batch("run.npy", "acorn", "diehard", top=1, limit=50, jobs=1)
    assert caplog.messages == [
        "1 of 3 jobs ended or grew too large before settling, and cannot be kept.",
        "2 of 3 jobs did not settle within 50 generations, and cannot be kept. Try a higher limit.",
    ]
