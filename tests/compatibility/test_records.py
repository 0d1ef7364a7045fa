"""A batch's folder, as each release left it, opens whole. The samples are never to be changed."""

import csv
import re
import shutil
from pathlib import Path

import pytest
from media import frames

import lifeanim as la

STORED = Path(__file__).with_name("stored")
RENDERED = {"block", "glider", "row", "soup-8x8-seed2"}
LISTED = RENDERED | {"soup-8x8-seed0", "soup-8x8-seed1"}
SMALL = {"frames": 2, "cell": 2, "out": "batch", "jobs": 1}


def stored_batch(manifest, version):
    """Lay out a folder as a release left it, and return its manifest."""
    Path("batch/.lifeanim").mkdir(parents=True)
    shutil.copy(STORED / f"records-v{version}.jsonl", "batch/.lifeanim/records.jsonl")
    return shutil.copy(STORED / manifest, ".")


def test_a_manifest_and_its_records(folder):
    results = la.batch(stored_batch("manifest-v1.toml", 1))
    assert [(result.name, result.status, result.settles_at) for result in results] == [
        ("soup-B3_S23-0.2-0", "surveyed", 7),
        ("soup-B3_S23-0.2-1", "surveyed", 26),
        ("soup-B3_S23-0.35-0", "done", 51),
        ("soup-B3_S23-0.35-1", "surveyed", 15),
        ("soup-5x5-seed997665449", "done", 7),
    ]


def test_a_manifest_with_conditions_and_its_records(folder):
    results = la.batch(stored_batch("manifest-v1-where.toml", 2))
    assert [(result.name, result.status, result.objects) for result in results] == [
        ("soup-8x8-seed0", "surveyed", {"boat": 1}),
        ("soup-8x8-seed1", "done", {"block": 1}),
        ("soup-5x5-seed625483776", "surveyed", {}),
    ]
    assert len(frames("batch/all.gif")) == 2


@pytest.mark.parametrize(
    ("manifest", "version", "film"),
    [("manifest-v1.toml", 1, "soup-B3_S23-0.35-0.gif"), ("manifest-v1-where.toml", 2, "soup-8x8-seed1.gif")],
)
def test_records_still_say_which_files_a_batch_wrote(manifest, version, film, folder):
    """Only a file that the records know is removed."""
    manifest = stored_batch(manifest, version)
    shutil.copy(STORED / f"records-v{version}-film.gif", f"batch/{film}")
    la.batch(manifest, top=0, jobs=1, prune=True)
    assert not Path("batch", film).exists()


@pytest.fixture(params=[2, 3])
def films(request, folder):
    """Lay out a folder in which `block` was rendered and then jobs.toml, and give its films' bytes."""
    shutil.copytree(STORED / f"folder-v{request.param}", folder, dirs_exist_ok=True)
    if request.param == 2:
        Path("batch/index.html").write_text("Whatever page lies beside these records counts as ours.")
    return {path: path.read_bytes() for path in Path("batch").glob("*.gif")}


def listed():
    """Return the rows of the table by name, and the names of the gallery's cards."""
    with Path("batch/results.csv").open(encoding="utf-8-sig") as table:
        rows = {row["name"]: row for row in csv.DictReader(table)}
    return rows, set(re.findall('id="job-(.+?)" data-fields', Path("batch/index.html").read_text("utf-8")))


def test_other_jobs_join_those_of_a_stored_folder(films):
    Path("other").mkdir()
    Path("other/row.rle").write_text("4o!")
    jobs = ["other/row.rle", {"source": "glider", "rule": "B36/S23"}]
    assert [result.name for result in la.batch(jobs, mosaic="all.gif", **SMALL)] == ["row-2", "glider-2"]
    assert {path: path.read_bytes() for path in films} == films
    rows, cards = listed()
    assert (set(rows), cards) == (LISTED | {"row-2", "glider-2"}, RENDERED | {"row-2", "glider-2"})
    assert (rows["soup-8x8-seed0"]["settles_at"], rows["block"]["kind"]) == ("51", "still life")
    assert 'src="all.gif"' in Path("batch/index.html").read_text("utf-8")


def test_the_jobs_of_a_stored_folder_keep_their_names(films):
    before = sorted(Path("batch").rglob("*"))
    la.batch("jobs.toml", dry_run=True)
    assert sorted(Path("batch").rglob("*")) == before
    la.batch("jobs.toml", jobs=1)
    la.batch("glider", theme="paper", **SMALL)
    rows, cards = listed()
    assert (set(rows), cards, set(Path("batch").glob("*.gif"))) == (LISTED, RENDERED, set(films))


def test_damaged_lines_and_private_paths_of_an_old_folder_are_left_behind(folder):
    shutil.copytree(STORED / "folder-v2", folder, dirs_exist_ok=True)
    table = Path("batch/results.csv")
    table.write_text(table.read_text().replace("patterns/", "/home/someone/patterns/"))
    with Path("batch/.lifeanim/records.jsonl").open("a") as records:
        records.write('[]\n{"key": 1, "media": 2}\n{"key": "cut sho')
    la.batch("toad", **SMALL)
    assert listed()[1] == RENDERED | {"toad"}
    assert "someone" not in table.read_text() + Path("batch/index.html").read_text("utf-8")


def test_records_of_a_later_version_are_refused(folder):
    Path("batch/.lifeanim").mkdir(parents=True)
    Path("batch/.lifeanim/records.jsonl").write_text('{"lifeanim_records": 4}\n')
    with pytest.raises(la.LifeanimError, match=r"version 4\. Upgrade"):
        la.batch("glider", **SMALL)
