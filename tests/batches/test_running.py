import csv
import os
import pickle
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import oracle
import pandas
import psutil
import pytest
from media import GLIDER, cells_of, frames, live_cells
from random_rules import drift

import lifeanim as la
from lifeanim.batches.jobs import expand
from lifeanim.batches.reading.request import read_request
from lifeanim.batches.running.planning import film_task

pytestmark = pytest.mark.usefixtures("folder")
SMALL = {"frames": 4, "cell": 2, "theme": "mono"}
COMMAND = [sys.executable, "-m", "lifeanim", "batch"]
SLOW = [*COMMAND, *["soup:64x64", "--seeds", "0..11", "--frames", "60", "--cell", "6", "--jobs", "2"]]


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and ".lifeanim" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in files}


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def lifespan(seed):
    cells, seen = cells_of(la.load("soup:10x10", seed=seed).to_array()), {}
    while frozenset(cells) not in seen:
        seen[frozenset(cells)] = len(seen)
        cells = oracle.step(cells, board=(10, 10))
    return seen[frozenset(cells)]


def test_a_bad_file_fails_alone_and_paths_are_relative_to_the_manifest(cli):
    Path("work/in").mkdir(parents=True)
    Path("work/in/good.RLE").write_text("#N =cmd|x\nbo$2bo$3o!")
    Path("work/in/bad.rle").write_text("<html>Not found</html>")
    job = "source = 'in'\nframes = 5\ncell = 1\nview = [0, 0, 9, 9]\ntheme = 'paper'"
    Path("work/jobs.toml").write_text(f"out = 'out'\n[[job]]\n{job}")
    status, output, errors = cli("batch work/jobs.toml --theme mono")
    assert status == 1
    assert "1 done, 1 failed" in output
    assert "in/bad.rle" in errors
    assert live_cells(frames("work/out/good.gif")[4]) == oracle.run(GLIDER, 4)

    table = pandas.read_csv("work/out/results.csv").set_index("name")
    assert table.status.to_dict() == {"bad": "failed", "good": "done"}
    assert list(table.loc["good", ["kind", "period", "files", "title"]]) == [
        "spaceship",
        4,
        "good.gif",
        "'=cmd|x",
    ]
    os.chdir("work")
    assert cli(shlex.split(table.command["good"])[1:])[0] == 0
    assert Path("good.gif").read_bytes() == Path("out/good.gif").read_bytes()


def test_keep_surveys_all_and_renders_the_longest_lived():
    results = la.batch("soup:10x10", seeds=range(25), keep={"top": 3}, **SMALL)
    expected = [lifespan(seed) for seed in range(25)]
    assert [result.settles_at for result in results] == expected
    best = sorted(range(25), key=lambda seed: -expected[seed])[:3]
    assert {result.seed for result in results if result.status == "done"} == set(best)
    assert {result.status for result in results} == {"done", "surveyed"}
    assert len(list(Path("renders").glob("*.gif"))) == 3


def test_the_number_of_workers_changes_no_byte():
    for workers in (1, 3):
        la.batch(
            "soup:20x20", "pulsar", seeds="0..2", formats="gif,mp4", out=f"{workers}", jobs=workers, **SMALL
        )
    assert contents("1") == contents("3")


def test_only_what_has_changed_is_done_again():
    for name in "abcd":
        Path(f"{name}.rle").write_text("3o!")

    def redone(**more):
        return "".join(
            result.name for result in la.batch("*.rle", jobs=1, **SMALL | more) if not result.reused
        )

    assert redone() == "abcd"
    assert redone() == ""
    Path("a.rle").write_text("4o!")
    Path("renders/b.gif").unlink()
    Path("renders/thumbnails/c.png").unlink()
    assert redone() == "abc"
    assert redone(cell=3) == redone(cell=3, force=True) == "abcd"


def test_a_killed_batch_resumes_and_two_at_once_do_no_harm():
    with subprocess.Popen([*SLOW, "--out", "out"]) as first:
        wait_for(lambda: len(list(Path("out").glob("*.gif"))) >= 4)
        workers = psutil.Process(first.pid).children(recursive=True)
        first.kill()
    wait_for(lambda: all(not w.is_running() or w.status() == psutil.STATUS_ZOMBIE for w in workers))
    kept = min(Path("out").glob("*.gif"), key=lambda path: path.stat().st_mtime_ns)
    written = kept.stat().st_mtime_ns
    both = [subprocess.Popen([*SLOW, "--out", "out"]) for _ in range(2)]
    assert [process.wait() for process in both] == [0, 0]
    assert kept.stat().st_mtime_ns == written
    subprocess.run([*SLOW, "--out", "clean"], check=True)
    assert contents("out") == contents("clean")


def test_a_job_over_its_time_limit_fails_alone():
    jobs = "[[job]]\nsource = 'soup:99x99'\nframes = 9000000\ntimeout = 0.5\n[[job]]\nsource = 'blinker'"
    Path("jobs.toml").write_text(jobs)
    slow, quick = la.batch("jobs.toml", jobs=1)
    assert (slow.status, quick.status) == ("failed", "done")
    assert "time limit of 0.5 s" in slow.error
    assert not list(Path("renders").rglob("*.part"))


def test_a_worker_that_dies_fails_its_job_alone():
    Path("jobs.toml").write_text(
        "[[job]]\nsource = 'soup:99x99'\nframes = 9000000\n[[job]]\nsource = 'blinker'"
    )
    with subprocess.Popen([*COMMAND, "jobs.toml", "--jobs", "1"]) as batch:
        busy = []

        def at_work():
            children = psutil.Process(batch.pid).children()
            busy[:] = [c for c in children if any(file.path.endswith(".part") for file in c.open_files())]
            return busy

        wait_for(at_work)
        busy[0].kill()
    assert batch.returncode == 1
    with Path("renders/results.csv").open() as table:
        first, second = csv.DictReader(table)
    assert (first["status"], second["status"]) == ("failed", "done")
    assert "died" in first["error"]


def test_ctrl_c_stops_a_batch_cleanly():
    with subprocess.Popen(SLOW, stderr=subprocess.PIPE, text=True, start_new_session=True) as batch:
        try:
            wait_for(lambda: list(Path("renders").glob("*.gif")))
            os.killpg(batch.pid, signal.SIGINT)
            assert "Traceback" not in batch.communicate(timeout=60)[1]
        finally:
            batch.kill()
    assert batch.returncode == 130
    assert not list(Path("renders").rglob("*.part"))


def test_a_plain_script_needs_no_main_guard():
    Path("script.py").write_text("import lifeanim\nprint(lifeanim.batch('blinker', 'block')[1].kind)")
    assert subprocess.check_output([sys.executable, "script.py"], text=True) == "still life\n"


def test_a_task_holds_no_path_object_that_another_system_could_not_unpickle():
    Path("rules").mkdir()
    Path("rules/Drift.rule").write_text(drift("b"))
    Path("dot.rle").write_text("x = 1, y = 1, rule = Drift\no!")
    request = read_request([Path("dot.rle"), {"source": "o!", "rule": Path("rules/Drift.rule")}], None, {})
    tasks = [film_task(job) for job in expand(request.job_sets, int)]
    assert [len(task.inputs[0].files) for task in tasks] == [2, 1]
    assert b"pathlib" not in pickle.dumps(tasks)


def test_a_dask_cluster_gives_the_same_bytes_though_a_worker_is_killed(folder):
    def dask(*arguments):
        place = folder / f"node{len(started)}"
        place.mkdir()
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", folder / "scheduler.json"]
        started.append(subprocess.Popen(command, cwd=place, stderr=subprocess.DEVNULL))

    from distributed import Client

    started = []
    Path("ship.rle").write_text("bo$2bo$3o!")
    for place, neighbour in (("rules", "b"), ("other", "c")):
        Path(place).mkdir()
        Path(place, "Drift.rule").write_text(drift(neighbour))
    Path("dot.rle").write_text("x = 1, y = 1, rule = Drift\no!")
    ruled = [{"source": "dot.rle"}, {"source": "o!", "rule": "other/Drift.rule"}]
    sources = ["ship.rle", {"source": "soup:48x48", "seeds": "0..9"}]
    sources += (job | {"mosaic": "all.gif", "limit": 99} for job in ruled)
    sources.append({"source": "pulsar", "keep": {"where": {"contains": "pulsar"}}})
    Path("parts").mkdir()
    Path("parts/side.py").write_text("SIDE = 5")
    Path("noise.py").write_text(
        "from parts.side import SIDE\ndef f(rng): yield from rng.random((3, SIDE, SIDE))"
    )

    def ramp(rng):
        yield from rng.random((3, 4, 4))

    sources += [{"source": source, "seeds": [1]} for source in ("noise.py", ramp)]
    settings = {"frames": 60, "cell": 4}
    try:
        dask("scheduler", "--port", "0")
        for _ in range(2):
            dask(
                "worker", "--nthreads", "1", "--no-nanny", "--local-directory", folder / f"node{len(started)}"
            )
        with Client(scheduler_file=folder / "scheduler.json", timeout=90) as client:
            client.wait_for_workers(2, timeout=90)
            address = client.scheduler.address

        def kill_midway(done, total):
            if done == 3:
                started[1].kill()

        results = la.batch(sources, out="far", scheduler=address, progress=kill_midway, **settings)
        assert started[1].wait(10) == -signal.SIGKILL

        with Client(address) as client:  # a scratch folder is made again, or else fails only the job
            (scratch,) = client.run(lambda dask_worker: dask_worker.local_directory).values()
        shutil.rmtree(scratch)
        assert la.batch("ship.rle", out="removed", scheduler=address)[0].status == "done"
        shutil.rmtree(scratch)
        Path(scratch).touch()
        assert "scratch folder" in la.batch("ship.rle", out="blocked", scheduler=address)[0].error
    finally:
        for process in started:
            process.kill()
            process.wait()
    assert {result.status for result in results} == {"done"}
    la.batch(sources, out="near", **settings)
    assert contents("far") == contents("near")
