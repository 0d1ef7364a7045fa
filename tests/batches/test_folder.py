"""What a batch does to an output folder that has been used before, or that holds files of the user's."""

import contextlib
import csv
import os
import random
import re
import shutil
from pathlib import Path

import matplotlib
import pandas
import pytest
from random_rules import drift

import lifeanim as la
from lifeanim.batches.running import local, work

pytestmark = pytest.mark.usefixtures("folder", "in_process")
SMALL = {"frames": 2, "cell": 1, "jobs": 1, "limit": 200}
SOUPS = {"seeds": "0..3", **SMALL, "engine": "padded"}


@pytest.fixture
def in_process(monkeypatch):
    """Do tasks in this process, since starting a worker takes far longer than these jobs."""

    def run(workers, chunks):
        for number, tasks in enumerate(chunks):
            with contextlib.chdir(os.sep):  # as a worker does
                outcomes = work.perform(tasks, workers._folder, 1)
            yield number, outcomes

    monkeypatch.setattr(local.LocalWorkers, "run", run)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def contents(out="renders"):
    files = (path for path in Path(out).rglob("*") if path.is_file() and ".lifeanim" not in path.parts)
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in files}


def rows(out="renders"):
    with Path(out, "results.csv").open(encoding="utf-8-sig") as table:
        return {row["name"]: row for row in csv.DictReader(table)}


def cards(out="renders"):
    return re.findall(r'<article id="job-(.+?)" data-fields', Path(out, "index.html").read_text("utf-8"))


def names(*sources, **settings):
    return [result.name for result in la.batch(*sources, **SMALL | settings)]


def ranked_soups():
    """Render four soups, and return their names, best first."""
    return [r.name for r in sorted(la.batch("soup:8x8", top=4, **SOUPS), key=lambda r: -r.settles_at)]


@pytest.mark.parametrize("used", [False, True])
@pytest.mark.parametrize(
    "file",
    [
        "glider.gif",
        "glider.rle",
        "thumbnails/glider.png",
        "glider.sequence/00001.png",
        "all.gif",
        "index.html",
        "results.csv",
    ],
)
def test_a_file_that_is_the_users_or_was_edited_stops_the_batch_unless_forced(file, used):
    settings = {"formats": "gif,rle,sequence", "mosaic": "all.gif"}
    if used:
        names("block", "glider", **settings)
    write(f"renders/{file}", "mine")
    before = contents()
    for dry_run in (True, False):
        with pytest.raises(la.LifeanimError, match=f"{file}.*--force"):
            names("block", "glider", dry_run=dry_run, **settings)
    assert contents() == before
    assert Path("renders/.lifeanim").exists() == used
    names("block", "glider", force=True, **settings)
    assert contents()[file] != b"mine"


def test_a_file_that_turns_up_during_the_batch_stays():
    (result,) = la.batch("glider", progress=lambda done, _: done or write("renders/glider.gif", "mine"))
    assert "changed during the batch" in result.error
    assert contents()["glider.gif"] == b"mine"


def test_force_replaces_a_link_and_not_what_it_leads_to(folder):
    write("precious.gif", "mine")
    Path("renders").mkdir()
    Path("renders/glider.gif").symlink_to(folder / "precious.gif")
    names("glider", force=True)
    assert Path("precious.gif").read_text() == "mine"


def test_another_job_takes_the_next_number_and_keeps_it():
    write("p1/a.rle", "3o!")
    write("p2/A.rle", "4o!")
    assert names("p1") == ["a"]
    first = contents()["a.gif"]
    assert names("p2") == ["A-2"]
    assert names("p1", rule="B36/S23") == ["a-3"]
    assert contents()["a.gif"] == first
    write("p2/A.rle", "5o!")
    assert names("p2", Path("p1").absolute(), theme="paper") == ["A-2", "a"]
    assert names("p1", rule="23/36") == ["a-3"]
    assert sorted(rows()) == sorted(cards()) == ["A-2", "a", "a-3"]


def test_a_default_that_is_spelled_out_is_the_same_world():
    assert names("glider", "soup:4x4", seed=1) == names(
        "glider", "soup:4x4", seed=1, rule="b3/s23", density=0.35
    )


def test_a_name_from_a_manifest_is_its_job_whatever_its_source():
    for manifest, source, name in [("a", "glider", "hero"), ("a", "block", "hero"), ("b", "toad", "hero-2")]:
        write(f"{manifest}.toml", f"[[job]]\nsource = '{source}'\nname = 'hero'")
        assert names(f"{manifest}.toml") == [name]
    assert {name: row["source"] for name, row in rows().items()} == {"hero": "block", "hero-2": "toad"}


def test_jobs_keep_their_names_when_the_folder_moves_alone_or_with_its_sources():
    write("work/a.rle", "3o!")
    names("work/a.rle", out="work/out")
    shutil.copytree("work/out", "copy")
    assert names("work/a.rle", out="copy") == ["a"]
    Path("work").rename("moved")
    assert names("moved/a.rle", out="moved/out") == ["a"]


def test_earlier_jobs_stay_in_the_table_and_the_gallery():
    names("glider", "block", sweep={"theme": ["mono"]})
    for _ in range(2):
        names("toad", "missing.rle")
    assert [(name, row["batch"], row["theme"]) for name, row in rows().items()] == [
        *[("glider-mono", "1", "mono"), ("block-mono", "1", "mono")],
        *[("toad", "2", ""), ("missing", "2", "")],
    ]
    Path("renders/block-mono.gif").unlink()
    write("missing.rle", "3o!")
    names("missing.rle")
    assert cards() == ["missing", "toad", "glider-mono"]
    assert b'id="failures"' not in contents()["index.html"]


def test_a_second_survey_takes_nothing_away():
    la.batch("soup:8x8", top=2, mosaic="best.gif", **SOUPS)
    films = {file: data for file, data in contents().items() if file.endswith(".gif")}
    done = {name: row["files"] for name, row in rows().items() if row["status"] == "done"}
    la.batch("soup:8x8", top=0, **SOUPS)
    la.batch("soup:8x8", top=1, mosaic="best.gif", rule="B36/S23", **SOUPS)
    assert films.items() < contents().items()
    assert (
        done.items() < {name: row["files"] for name, row in rows().items() if row["status"] == "done"}.items()
    )
    assert (len(rows()), len(cards()), "best-2.gif" in contents()) == (8, 3, True)


def test_prune_removes_only_our_own_unaltered_files_and_a_dry_run_lists_them(cli):
    names("glider")
    best, altered, *rejected = ranked_soups()
    write(f"renders/{altered}.gif", "retouched")
    write(f"renders/{rejected[0]}.mp4", "mine")
    before = contents()
    command = "batch soup:8x8 --seeds 0..3 --top 1 --frames 2 --cell 1 --limit 200 --prune"
    listed = re.findall(r"Would remove renders.(\S+)", cli(f"{command} --dry-run")[2])
    assert contents() == before
    errors = cli(command)[2]
    assert set(listed) == before.keys() - contents().keys()
    left = {path.name for path in Path("renders").rglob("[sg]*.*")}
    assert left == {f"{best}.gif", f"{best}.png", f"{altered}.gif", f"{rejected[0]}.mp4"}
    assert "Removed 7 files" in errors
    assert f"{altered}.gif" in errors
    assert (len(rows()), cards()) == (4, [best])


def test_prune_spares_a_source_and_does_nothing_after_a_mistyped_one():
    names("glider", formats="rle")
    names("glidr", prune=True)
    assert names("renders/glider.rle", prune=True) == ["glider-2"]
    assert "glider.rle" in contents()
    assert "thumbnails/glider.png" not in contents()


def test_a_sequence_that_is_redone_loses_its_surplus_frames():
    names("glider", formats="sequence", frames=4)
    write("renders/glider.sequence/notes.png", "mine")
    names("glider", formats="sequence", frames=2)
    assert sorted(os.listdir("renders/glider.sequence")) == ["00000.png", "00001.png", "notes.png"]  # noqa: PTH208


@pytest.mark.parametrize("out", ["../Pictures", "~/Pictures", "link"])
def test_a_manifest_writes_outside_its_folder_only_where_it_has_been_told_to(folder, monkeypatch, out):
    monkeypatch.setenv("HOME", str(folder))
    write("downloads/jobs.toml", f"out = '{out}'\n[[job]]\nsource = 'glider'")
    Path("downloads/link").symlink_to(folder / "Pictures")
    for _ in range(2):
        with pytest.raises(la.LifeanimError, match="give --out"):
            names("downloads/jobs.toml")
        assert not Path("Pictures/glider.gif").exists()
        names("block", out="Pictures")
    names("downloads/jobs.toml", out="Pictures")
    assert la.batch("downloads/jobs.toml", **SMALL)[0].reused


@pytest.mark.parametrize("given", ["{home}/acme/", "~/acme/", ""])
def test_no_path_above_what_was_given_is_published(folder, monkeypatch, given):
    home = folder / "secret"
    monkeypatch.setenv("HOME", str(home))
    for name, text in {
        "ships/good.rle": "3o!",
        "ships/bad.rle": "<html>",
        "ships/lost.rle": "x = 1, y = 1, rule = Lost\no!",
        "ships/broken.rle": "x = 1, y = 1, rule = Broken\no!",
        "tables/Broken.rule": "@RULE Broken\n@TABLE\n?",
        "tables/Drift.rule": drift("b"),
        "jobs.csv": "source,rule\nships/good.rle,tables/Drift.rule\no!,Drift",
    }.items():
        write(home / "acme" / name, text)
    shutil.copy(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), home / "acme/face.ttf")
    given = given.format(home=home)
    monkeypatch.chdir(folder if given else home / "acme")
    sources = [given + name for name in ("ships", "ships/*d.rle", "missing.rle", "jobs.csv")]
    sources.append({"source": "text:A", "font": f"{given}face.ttf", "rule": f"{given}tables/Drift.rule"})
    results = la.batch(sources, rules=f"{given}tables", out=folder / "site", top=20, census=True, **SMALL)
    results += la.batch(sources, rules=f"{given}tables", out=folder / "site", **SMALL)
    assert {result.status for result in results} >= {"done", "failed"}
    assert rows(folder / "site")["good"]["source"] == "ships/good.rle"
    assert [
        path.name
        for path in (folder / "site").rglob("*.*")
        if path.is_file() and re.search(b"secret|acme", path.read_bytes())
    ] == []


def test_a_table_that_is_held_open_does_not_hold_up_the_page(monkeypatch):
    def replace(staged, destination):
        if Path(destination).name == "results.csv":
            raise PermissionError(13, "It is used by another process")
        return os.replace(staged, destination)  # noqa: PTH105

    names("glider")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        with pytest.raises(la.LifeanimError, match=r"results\.csv.*Close it.*All else is written"):
            names("block")
    assert cards() == ["block", "glider"]
    names("toad")
    assert list(rows()) == ["glider", "block", "toad"]


def test_damaged_records_lose_no_file():
    names("glider")
    write("renders/.lifeanim/records.sqlite", "damaged")
    before = contents()
    with pytest.raises(la.LifeanimError, match="Restore it, or delete it"):
        names("block", prune=True)
    assert contents() == before


def test_a_table_with_accents_suits_excel_and_pandas():
    la.batch("café.rle", jobs=1)
    assert Path("renders/results.csv").read_bytes().startswith(b"\xef\xbb\xbfname,")
    assert list(pandas.read_csv("renders/results.csv").name) == ["café"]


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_source_is_safe_under_any_of_its_names_even_from_force(folder, link):
    write("renders/ship.rle", "3o!")
    link(folder / "renders/ship.rle", "ship.rle")
    with pytest.raises(la.LifeanimError, match="its own source"):
        la.batch("ship.rle", formats="rle", start=1, force=True)
    assert Path("ship.rle").read_text() == "3o!"


@pytest.mark.parametrize("seed", range(4))
def test_random_batches_among_the_users_files_change_only_what_they_may(seed):
    """The model: `ours` is what batches wrote and nobody has touched, and `name_of` is who has which name."""
    draw = random.Random(seed)
    sources = {"p1/a.rle": "3o!", "p2/a.rle": "4o!", "p2/b.rle": "2o$2o!", "p3/A.rle": "5o!"}
    for path, text in sources.items():
        write(path, text)
    ours, name_of, listed, reports = {}, {}, set(), {"index.html", "results.csv"}

    def owner(file):
        return Path(file).stem

    for step in range(16):
        if draw.random() < 0.35:
            strangers = ["a.gif", "a-2.rle", "b.gif", "thumbnails/b.png", "notes.txt", "index.html"]
            file = draw.choice(strangers + sorted(ours))
            write(f"renders/{file}", f"mine {step}")
        chosen, rule = draw.sample(sorted(sources), draw.randint(1, 3)), draw.choice([None, None, "B36/S23"])
        flags = {flag: draw.random() < 0.2 for flag in ("force", "prune", "dry_run")}
        formats, top = draw.choice([["gif"], ["gif", "rle"]]), draw.choice([None, None, None, 0, 1])
        before = contents()
        theirs = {file for file, data in before.items() if ours.get(file) != data}
        try:
            results = la.batch(
                chosen,
                rule=rule,
                formats=formats,
                top=top,
                theme=draw.choice(["mono", "paper"]),
                **flags,
                **SMALL,
            )
        except la.LifeanimError as error:
            named = re.search(r"renders: (.*)\. Move", str(error))[1].replace(" and ", ", ").split(", ")
            assert set(named) <= theirs
            assert not flags["force"]
            assert contents() == before
            for file in named[: draw.randint(0, 3)]:  # the user moves some away
                Path("renders", file).unlink()
            continue
        after = contents()
        if flags["dry_run"]:
            assert after == before
            continue

        for source, result in zip(chosen, results, strict=True):
            assert result.status != "failed"
            assert name_of.setdefault((source, rule), result.name) == result.name
        assert len({name.casefold() for name in name_of.values()}) == len(name_of)
        kept = {result.name for result in results if result.status == "done"}
        outputs = reports | {f"{name}.{x}" for name in kept for x in formats}
        outputs |= {f"thumbnails/{name}.png" for name in kept}
        changed = {file for file in after if after[file] != before.get(file)}
        assert changed <= outputs <= after.keys()
        assert flags["force"] or not changed & theirs
        unwanted = {file for file in before.keys() - theirs - reports if owner(file) not in kept}
        assert before.keys() - after.keys() == (unwanted if flags["prune"] else set())

        ours |= {file: after[file] for file in outputs}
        if flags["prune"]:
            name_of, listed = {job: name_of[job] for job in ((source, rule) for source in chosen)}, set()
        listed |= kept
        assert set(rows()) == set(name_of.values())
        assert {name for name in listed if f"{name}.gif" in after} <= set(cards()) <= listed
