"""Mosaics and thumbnails, decoded and compared with the oracle."""

from pathlib import Path

import numpy as np
import oracle
import pytest
from media import cells_of, frames, live_cells, normalised

import lifeanim as la

pytestmark = pytest.mark.usefixtures("folder")


def test_a_mosaic_is_its_jobs_as_labelled_panels_best_first():
    look = {"frames": 3, "cell": 10, "theme": "mono"}
    settings = {"seeds": [4, 3, 2], "top": 2, "mosaic": "all.gif", "jobs": 1, "engine": "padded", **look}
    results = la.batch("soup:10x10", **settings)
    seeds = [result.seed for result in sorted(results, key=lambda result: -result.settles_at)[:2]]
    assert seeds == [2, 4]
    shots = [la.animate("soup:10x10", seed=seed, title=f"seed {seed}", **look) for seed in seeds]
    assert np.array_equal(frames("renders/all.gif"), [frame.rgb() for frame in la.panels(*shots).frames()])
    assert 'src="all.gif"' in Path("renders/index.html").read_text("utf-8")

    written = Path("renders/all.gif").stat().st_mtime_ns
    la.batch("soup:10x10", **settings)
    assert Path("renders/all.gif").stat().st_mtime_ns == written
    la.batch("soup:10x10", **settings | {"top": 0}, prune=True)
    assert not list(Path("renders").glob("*.gif"))


def test_a_mosaic_leaves_out_failures_and_options_that_it_cannot_follow():
    jobs = [{"source": "glider", "name": "all"}, {"source": "text:{a}"}, {"source": "missing.rle"}]
    results = la.batch(jobs, mosaic="all.mp4", frames=2, cell=1, transparent=True, jobs=1)
    assert [(r.name, r.status) for r in results] == [
        ("all-2", "done"),
        ("text-_a", "done"),
        ("missing", "failed"),
    ]
    assert len(frames("renders/all.mp4")) == 2
    assert "2 films side by side" in Path("renders/index.html").read_text("utf-8")


def test_a_thumbnail_shows_the_telling_moment():
    plain = {"cell": 1, "theme": "mono", "view": [-20, -20, 50, 50], "step": 1}
    la.batch(
        {"source": "diehard", "frames": 140, **plain},
        {"source": "text:Hi", "frames": 9, "order": "reverse", **plain},
        {"source": "3o$bo!", "name": "lights", "frames": 20, "keep": {"where": {"period": 2}}, **plain},
        {"source": "block", "theme": "paper", "transparent": True},
        jobs=1,
    )

    def shown(name):
        return normalised(live_cells(frames(f"renders/thumbnails/{name}.png")[0]))

    def run(source, generations):
        return [normalised(oracle.run(cells_of(la.load(source).to_array()), n)) for n in generations]

    assert shown("diehard") in run("diehard", range(130))
    assert len(shown("diehard")) > 3 * 7
    assert [shown("text-Hi")] == run("text:Hi", [0])
    assert [shown("lights")] == run("3o$bo!", [19])
    assert "--backdrop: #f2f2f2" in Path("renders/index.html").read_text("utf-8")
