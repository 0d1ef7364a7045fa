import pytest

import lifeanim as la

JOB = '[[job]]\nsource = "soup:8x8"\n'


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (JOB + "frams = 3", ["job 1", "'frams'", "Did you mean frames?"]),
        ("version = 2\nnovelty = 1\n" + JOB, ["version is 2", "Upgrade"]),
        (JOB + JOB + "fps = 0", ["job 2", "fps must be"]),
        ("[defaults]\ntheme = 'nope'\n" + JOB, ["[defaults]", "theme"]),
        ("frames = 3\n" + JOB, ["'frames'", "[defaults]"]),
        (JOB + "sweep = { density = [0.2, 7] }", ["sweep.density"]),
        (JOB + "sweep = { rule = ['B3/S23', 'B9/S23'] }", ["rule", "B9"]),
        (JOB + "sweep = { seed = '9..0' }", ["sweep.seed"]),
        (JOB + "sweep = { seed = '0..99999999999' }", ["limit of 1,000,000"]),
        (JOB + "sweep = { seed = '0..9999', cell = '1..1000' }", ["1,000,000 jobs"]),
        (JOB + "keep = { top = 2, by = 'beauty' }", ["job 1: by must be"]),
        (JOB + "name = '{seed.__class__}'", ["name"]),
        (JOB + "formats = ['avi']", ["formats"]),
        (JOB + "frames = 3\nduration = 2", ["frames and duration"]),
        ('[[job]]\nsource = "*.nothing"', ["source", "No file matches"]),
        ("prune = true\n" + JOB, ["'prune'", "give it as --prune"]),
        ('[job]\nsource = "glider"', ["[[job]]"]),
        ("[[job]]\nsource = glider", ["not valid TOML", "line 2"]),
    ],
)
def test_a_fault_is_named_before_any_work(folder, text, words):
    (folder / "jobs.toml").write_text(text)
    with pytest.raises(la.LifeanimError) as error:
        la.batch("jobs.toml")
    assert all(word in str(error.value) for word in ["jobs.toml", *words]), error.value
    assert [path.name for path in folder.iterdir()] == ["jobs.toml"]


@pytest.mark.parametrize(("opening", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_dry_run_lists_the_sweep_and_writes_nothing(cli, folder, opening, newline):
    text = JOB + 'name = "{rule}-{density}-{seed}"\nsweep = { seed = "4..5", rule = ["B3/S23", "B2/S"] }'
    (folder / "jobs.toml").write_text(opening + text, "utf-8", newline=newline)
    status, output, _ = cli("batch jobs.toml --dry-run")
    assert status == 0
    assert [line.split()[0] for line in output.splitlines()] == [
        f"{rule}-0.35-{seed}" for rule in ("B3_S23", "B2_S") for seed in (4, 5)
    ]
    assert len(list(folder.iterdir())) == 1


@pytest.mark.parametrize("name", ["../../up", "/etc/x", "C:\\x", "con", "", ".", "a" * 200, "Same"])
def test_names_are_distinct_and_stay_in_the_folder(folder, name):
    names = [result.name for result in la.batch("glider", "block", "glider", name=name, dry_run=True)]
    assert len({one.casefold() for one in names}) == 3
    assert all((folder / f"{one}.gif").resolve().parent == folder and one[0] != "." for one in names)
