"""Models as a batch's sources: their parameters, their numbers, their plots, and when their code may run."""

import base64
import json
import re
import shlex
import threading
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pandas
import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.support.ui import Select

import lifeanim as la
from lifeanim.batches.running.measuring import numbers_of, run_without_boards
from lifeanim.models.store import BoardStore
from lifeanim.opening import open_shot

pytestmark = pytest.mark.usefixtures("folder")

# `density` and `size` are options too, and `error` is a column of the table.
COINS = """\
import numpy as np
import lifeanim as la
import bias

runs = []

@la.model(states=["tails", "heads"])
def coins(rng, density=0.5, size=4):
    print("tossing")
    runs.append(1)
    while True:
        board = rng.random((size, size)) < density + bias.BIAS
        yield la.Board(board, values={"error": len(runs) / size, "heat": board[0].mean() + np.random.rand()})
"""
MARKING = "open('ran', 'w').close()\ndef model():\n    yield [[0, 1]]\n"


def write_coins(folder="."):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "coins.py").write_text(COINS)
    Path(folder, "bias.py").write_text("BIAS = 0")


def tosses(seed, density, size, last):
    rng, legacy = np.random.default_rng(seed), np.random.RandomState(seed)
    boards = np.array([rng.random((size, size)) < density for _ in range(last + 1)])
    return boards.sum(axis=(1, 2)), boards[:, 0].mean(axis=1) + legacy.rand(last + 1)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    write_coins(folder := tmp_path_factory.mktemp("study"))
    keep = {"where": {"heads_mean": "1.5..20.5"}, "top": 1, "by": "heat_mean"}
    sweep = {"size": [3, 6], "density": "0.1..0.7/4"}
    settings = {"sweep": sweep, "seeds": "0..2", "start": 2, "until": 9, "keep": keep, "cell": 2}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        la.batch("coins.py", out="out", jobs=2, **settings)
    return folder / "out"


def test_the_table_has_each_parameter_count_and_value(study):
    table = pandas.read_csv(study / "results.csv")
    assert sorted({*table.density}) == [0.1, 0.3, 0.5, 0.7]
    assert len(table) == 24
    for row in table.itertuples():
        heads, heat = tosses(row.seed, row.density, row.size, 9)
        assert (row.generation, row.heads, row.tails) == (9, heads[-1], row.size**2 - heads[-1])
        assert [row.heads_mean, row.heat, row.heat_mean] == pytest.approx(
            [heads[2:].mean(), heat[-1], heat[2:].mean()]
        )
        assert row.error_ == pytest.approx(1 / row.size)  # no job saw the globals of another
    assert table.error.isna().all()
    best = table[table.heads_mean.between(1.5, 20.5)].nlargest(1, "heat_mean")
    assert list(table[table.status == "done"].name) == list(best.name)
    assert [path.stem for path in study.glob("*.gif")] == list(best.name)


def test_a_point_is_the_mean_of_its_seeds_and_leads_to_its_run(study, browser, cli, monkeypatch):
    def shown(selector):
        return [x for x in browser.find_elements("css selector", selector) if x.is_displayed()]

    table = pandas.read_csv(study / "results.csv", index_col="name")
    browser.get((study / "index.html").as_uri())
    Select(shown(".study select")[0]).select_by_visible_text("heads")
    marks = browser.execute_script(
        """return [...document.querySelectorAll('.study div:not([hidden]) a')].map(a => {
            const box = a.getBoundingClientRect();
            return [a, a.getAttribute('href').slice(5), box.x + box.width / 2, box.y + box.height / 2]})"""
    )
    dots, points = table.loc[[mark[1] for mark in marks[:24]]], table.loc[[mark[1] for mark in marks[24:]]]
    means = table.groupby(["size", "density"]).heads.mean()
    assert [*zip(points["size"], points.density, strict=True)] == list(means.index)
    for values, place in (([*dots.density, *points.density], 2), ([*dots.heads, *means], 3)):
        assert abs(np.corrcoef(values, [mark[place] for mark in marks])[0, 1]) > 0.9999

    svg, pdf = (link.get_attribute("href").partition(",")[2] for link in shown(".study .downloads a"))
    texts = list(ElementTree.fromstring(unquote(svg)).itertext())
    assert {"density", "size", "heads (at generation 9)"} <= {*texts}
    assert re.search(rb"^%PDF.*/FontFile2.*%%EOF", base64.b64decode(pdf), re.DOTALL)

    link, name = next(mark[:2] for mark in marks[:27:-1] if table.status[mark[1]] == "surveyed")
    ActionChains(browser).move_to_element(link).click().perform()
    assert f"-o {name}.gif" in shown("dialog pre")[0].text
    film = table.index[table.status == "done"][0]
    browser.get(f"{(study / 'index.html').as_uri()}#job-{film}")
    assert shown("#stage img")[0].get_attribute("src").endswith(f"{film}.gif")
    assert not browser.get_log("browser")

    made, command = (study / f"{film}.gif").read_bytes(), shown("dialog pre")[0].text
    monkeypatch.chdir(study.parent)
    assert cli([*shlex.split(command)[1:-1], "again.gif"])[0] == 0
    assert Path("again.gif").read_bytes() == made
    Path("again.gif").unlink()


def test_a_job_is_redone_only_if_its_file_an_import_or_a_parameter_changed():
    def statuses(density="0.50"):
        results = la.batch("coins.py", params={"density": density}, seed=1, until=3, top=0, dry_run=True)
        return results[0].status

    write_coins()
    la.batch("coins.py", params={"density": 0.5}, seed=1, until=3, top=0)
    assert (statuses(), statuses(0.6)) == ("surveyed", "pending")
    for file in ("coins.py", "bias.py"):
        Path(file).write_text(Path(file).read_text() + "\nBIAS = 0.1")
        assert statuses() == "pending"
        write_coins()
        assert statuses() == "surveyed"


def test_a_function_is_reused_until_what_it_holds_changes():
    def scaled_by(factor):
        def counter(step=1, seed=0):
            for number in range(4):
                values = {"total": number * step * factor + seed}
                yield la.Board([[number % 2]], [(0, 0)], ["fast" if step > 1 else "slow"], values)

        return counter

    settings = {"sweep": {"step": np.array([1, 2]), "seed": [7]}, "top": 0, "jobs": 1}
    results = la.batch(scaled_by(10), **settings)
    assert [(x.params["step"], x.numbers["total"], x.numbers["total_mean"]) for x in results] == [
        (1, 37, 22),
        (2, 67, 37),
    ]
    assert (
        "lifeanim.animate(counter, params={'step': 1, 'seed': 7}" in Path("renders/results.csv").read_text()
    )
    assert [(x.numbers["slow"], x.numbers["fast_mean"]) for x in results] == [(1, 0), (0, 1)]
    assert [la.batch(scaled_by(x), dry_run=True, **settings)[0].reused for x in (10, 11)] == [True, False]
    with pytest.raises(la.LifeanimError, match=r"counter .* cannot be sent"):
        la.batch(scaled_by(threading.Lock()))


def test_a_worker_frees_the_globals_of_earlier_jobs():
    Path("heavy.py").write_text(
        "import gc, lifeanim\nclass Table: ...\nTABLE = Table()\n"
        "def f():\n    tables = sum(type(x).__name__ == 'Table' for x in gc.get_objects())\n"
        "    yield lifeanim.Board([[0]], values={'tables': tables})"
    )
    results = la.batch("heavy.py", seeds=range(6), top=0, jobs=1)
    assert max(result.numbers["tables"] for result in results) <= 3


def test_each_fault_costs_one_job_and_names_the_line_but_no_private_folder(folder, cli):
    write_coins("private")
    Path("private/none.py").write_text("x = 1")
    Path("private/typo.py").write_text("def f(:\n")
    Path("private/reads.py").write_text("def f():\n    yield open(__file__ + '.npy')")
    Path("data.txt").write_text("0 1")
    Path("local.py").write_text("import numpy\ndef f():\n    yield numpy.loadtxt('data.txt')")
    rows = {
        "private/coins.py,sise=3": r"coins \(coins.py, line 7\) has no parameter 'sise'.*Did you mean size",
        "private/coins.py,size=big": "size must be of type int",
        "private/coins.py,size=-1": r"ValueError.*\n  coins.py, line 12: board = ",
        "private/coins.py:dice,": "no function dice",
        "private/none.py,": "has no model",
        "private/typo.py,": "typo.py, line 1",
        "private/reads.py,": r"FileNotFoundError.*\n  reads.py, line 2",
        "private/lost.py,": "Cannot read",
        "private/coins.py:coins,size=3": None,
        "local.py,": None,
    }
    Path("jobs.csv").write_text("\n".join(["source,params", *(f"{folder}/{row}" for row in rows)]))
    status, out, _ = cli("batch jobs.csv --trust --until 2 --top 0 --jobs 1 --json")
    assert status == 1
    for line, error in zip(out.splitlines(), rows.values(), strict=True):
        result = json.loads(line)
        assert re.search(error, result["error"]) if error else result["status"] == "surveyed"
    for file in ("results.csv", "index.html"):
        assert not re.search(f"private|{folder.name}", Path("renders", file).read_text("utf-8"))


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("jobs.toml", "--trust"),
        ("jobs.csv", "--trust"),
        ("through.toml", "--trust"),
        ("self.toml", "give it as --trust"),
        ("models", "no pattern files"),
        ("'models/*.py' --trust", "never runs Python"),
        ("'models/*' --trust", "never runs Python"),
    ],
)
def test_python_runs_only_if_the_user_names_or_trusts_it(source, words, cli):
    Path("models").mkdir()
    Path("models/m.py").write_text(MARKING)
    Path("jobs.toml").write_text('[[job]]\nsource = ["glider", "models/m.py:model"]')
    Path("self.toml").write_text('[[job]]\nsource = "models/m.py"\ntrust = true')
    Path("jobs.csv").write_text("source\nmodels/m.py/")
    Path("through.toml").write_text('[[job]]\nsource = "jobs.csv"')
    status, _, error = cli(f"batch {source}")
    assert status and words in error
    assert not Path("ran").exists()
    la.batch("jobs.toml", trust=True, dry_run=True)
    assert Path("ran").exists()


def test_a_swept_name_means_what_each_source_has():
    results = la.batch("traffic", "soup:8x8", "glider", sweep="density=0.2,0.4,vmax=3", seed=1, dry_run=True)
    assert [(result.name, result.params) for result in results] == [
        ("traffic-density0.2-vmax3-seed1", {"density": 0.2, "vmax": 3}),
        ("traffic-density0.4-vmax3-seed1", {"density": 0.4, "vmax": 3}),
        ("soup-8x8-density0.2-seed1", None),
        ("soup-8x8-density0.4-seed1", None),
        ("glider", None),
    ]
    for source, settings, words in (
        ("glider", {"sweep": "vmax=1,2"}, "Unknown option 'vmax'"),
        ("trafic", {"sweep": "vmax=1,2"}, "Did you mean traffic"),
        ("traffic", {"density": 0.2}, "give params density="),
        ("traffic", {"params": "vmax=1", "sweep": "vmax=1,2"}, "vmax is both set and swept"),
    ):
        with pytest.raises(la.LifeanimError, match=words):
            la.batch(source, dry_run=True, **settings)


@pytest.mark.parametrize(
    ("source", "options"), [("ising", {"until": 40}), ("traffic", {"start": 9, "frames": 5})]
)
def test_a_survey_keeps_no_board_but_the_first(source, options, monkeypatch):
    with_boards = numbers_of(open_shot(source, options | {"seed": 1}))
    shot = open_shot(source, options | {"seed": 1})
    monkeypatch.delattr(BoardStore, "put")
    run_without_boards(shot)
    assert numbers_of(shot) == with_boards
