"""What a batch does to an output folder that has been used before."""

import json
import os
import shutil
from pathlib import Path

import pandas
import pytest

import lifeanim as la

SOUPS = {"seeds": "0..3", "frames": 2, "cell": 1, "jobs": 1, "engine": "padded"}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    out = tmp_path_factory.mktemp("finished")
    return out, la.batch("soup:8x8", top=4, out=out, **SOUPS)


@pytest.fixture
def ranked(finished, folder):
    """The names of four rendered soups, best first, in a copy of their folder."""
    out, results = finished
    shutil.copytree(out, "renders")
    return [result.name for result in sorted(results, key=lambda result: -result.settles_at)]


def test_a_lower_top_removes_only_our_own_unaltered_files(ranked, caplog):
    best, altered, *rejected = ranked
    Path(f"renders/{altered}.gif").write_text("retouched")
    Path(f"renders/{rejected[0]}.mp4").write_text("mine")
    la.batch("soup:8x8", top=1, **SOUPS)
    left = {path.name for path in Path("renders").rglob("soup*")}
    assert left == {f"{best}.gif", f"{best}.png", f"{altered}.gif", f"{rejected[0]}.mp4"}
    assert "Removed 5 files" in caplog.text
    assert f"{altered}.gif" in caplog.text


def test_jobs_that_leave_the_table_are_named_and_their_files_stay(ranked, caplog):
    la.batch("soup:8x8", top=4, **SOUPS | {"seeds": "0..2"})
    assert "no longer list 1 job of an earlier batch: soup-8x8-seed3" in caplog.text
    assert Path("renders/soup-8x8-seed3.gif").exists()


def test_a_job_with_a_damaged_record_is_done_again(ranked, finished):
    records = Path("renders/.lifeanim/records.jsonl")
    entries = [json.loads(line) for line in records.read_text().splitlines()]
    films = {entry["media"][0]["file"][-5]: entry for entry in entries if "media" in entry}
    del films["0"]["media"]
    films["1"]["digests"]["../mine.gif"] = "0"
    next(e for e in entries if e.get("facts", {}).get("settles_at") == finished[1][2].settles_at)["facts"][
        "period"
    ] = "x"
    records.write_text("\n".join(map(json.dumps, [*entries, [], {"key": 1, "media": 2}])))
    results = la.batch("soup:8x8", top=4, **SOUPS)
    assert [result.reused for result in results] == [False, False, False, True]
    assert [result.period for result in results] == [result.period for result in finished[1]]


def test_a_table_that_is_held_open_does_not_hold_up_the_page(ranked, monkeypatch):
    def replace(staged, destination):
        if destination.name == "results.csv":
            raise PermissionError(13, "It is used by another process")
        return os.replace(staged, destination)  # noqa: PTH105

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(la.LifeanimError, match=r"results\.csv.*Close it.*All else is written"):
        la.batch("soup:8x8", top=1, **SOUPS)
    assert "1 rendered" in Path("renders/index.html").read_text("utf-8")


def test_a_table_with_accents_suits_excel_and_pandas(folder):
    la.batch("café.rle", jobs=1)
    assert Path("renders/results.csv").read_bytes().startswith(b"\xef\xbb\xbfname,")
    assert list(pandas.read_csv("renders/results.csv").name) == ["café"]


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_source_is_safe_under_any_of_its_names(folder, link):
    Path("renders").mkdir()
    Path("renders/ship.rle").write_text("3o!")
    link(folder / "renders/ship.rle", "ship.rle")
    with pytest.raises(la.LifeanimError, match="its own source"):
        la.batch("ship.rle", formats="rle", start=1)
    assert Path("ship.rle").read_text() == "3o!"
