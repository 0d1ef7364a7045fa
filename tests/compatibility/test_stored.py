"""What a release has stored opens in every later one. The samples are never to be changed."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from media import frames

import lifeanim as la
from lifeanim.batches.running.records import Records

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize("name", ["glider.gif", "glider.mp4", "soup.png", "packed.png"])
def test_a_recipe_gives_the_pictures_that_are_stored_with_it(name, folder):
    stored = STORED / f"recipe-v1-{name}"
    la.animate(stored).save(name)
    assert np.array_equal(np.array(frames(name)) > 127, np.array(frames(stored)) > 127)


def test_a_packed_recipe_holds_the_whole_pattern():
    assert la.load(STORED / "recipe-v1-packed.png") == la.load("soup:120x120", seed=1, edges="dead")


def test_a_saved_pattern():
    assert la.load(STORED / "saved.rle") == la.load(
        "glider", board="9x7", edges="dead", rule="B36/S23"
    ).moved(1, 1)


def test_a_saved_pattern_that_carries_its_rule_file():
    pattern = la.load(STORED / "saved-with-rule.rle")
    assert (pattern.rule.name, pattern.rule.colours[2]) == ("Forest", (255, 150, 40))
    assert pattern.after(1).to_array()[:2, :3].tolist() == [[3, 2, 1], [2, 0, 1]]


def test_a_manifest_and_its_records(folder):
    (folder / "batch/.lifeanim").mkdir(parents=True)
    shutil.copy(STORED / "records-v1.jsonl", "batch/.lifeanim/records.jsonl")
    assert (
        Records(folder / "batch", writable=False).find("3a5b6b42f58e354d9d0328b2eb4b41a4").facts.settles_at
        == 26
    )
    results = la.batch(shutil.copy(STORED / "manifest-v1.toml", folder))
    assert [(result.name, result.status, result.settles_at) for result in results] == [
        ("soup-B3_S23-0.2-0", "surveyed", 7),
        ("soup-B3_S23-0.2-1", "surveyed", 26),
        ("soup-B3_S23-0.35-0", "done", 51),
        ("soup-B3_S23-0.35-1", "surveyed", 15),
        ("soup-5x5-seed997665449", "done", 7),
    ]
