"""Jobs from CSV files and dicts, and the files that `exclude` leaves out. No worker is started."""

from pathlib import Path

import pandas
import pytest

import lifeanim as la
from lifeanim.batches.reading.request import read_request

pytestmark = pytest.mark.usefixtures("folder")
HEADER, ROWS = "source,name,seed,density,grid", ["soup:8x8,café,1234,0.25,true", "glider,,,,"]
JOBS = [("café", "soup:8x8", 1234, 0.25), ("glider", "glider", None, None)]


def listed(*sources, **settings):
    return [(r.name, r.source, r.seed, r.density) for r in la.batch(*sources, dry_run=True, **settings)]


@pytest.mark.parametrize(
    "text",
    [
        "\n".join([HEADER, *ROWS]),
        "\ufeff" + "\r\n".join([HEADER, *ROWS, ",,,,", ""]),
        "\r".join([HEADER, *ROWS]),
        "sep=;\nSource;Name;Seed;Density;Grid\nsoup:8x8;café;1234;0,25;TRUE\nglider",
        "My soups,,\n,,\n" + "\n".join([HEADER + ",", *ROWS]),
        "\n".join([HEADER, *ROWS]).replace(",", "\t"),
        '"source", "name", "seed", "density"\n"soup:8x8", "café", "1,234", "25%"\n glider ,,,',
        "seed,source,density,name\n1234.0,soup:8x8,2.5E-01,café\n,glider,,",
    ],
)
def test_a_table_gives_the_same_jobs_however_it_was_saved(text):
    Path("jobs.csv").write_bytes(text.encode())
    assert listed("jobs.csv") == JOBS


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("source,them\nglider,paper", ["line 1", "'them'", "Did you mean theme?"]),
        ("source,fps,fps\nglider,1,2", ["two columns called fps"]),
        ("source,fps\nglider,1\npulsar,fast", ["line 3", "fps must be"]),
        ("source,fps\nglider,1\n,2", ["line 3", "source is empty"]),
        ("source,view\nglider,0,0,9,9", ["line 2", "under no heading"]),
        ('source,caption\nglider,"open\npulsar,', ["line 2", "quotation marks"]),
        ("source;frames\nglider;1.200", ["line 2", "thousands or a decimal"]),
        ("source,seed\nsoup:8x8,1.23457E+11", ["line 2", "rounded the seed"]),
        ("source,seed\nglider,1", ["line 2", "only for soups"]),
        ("```csv\nsource,fps\nglider,1\n```\nEnjoy", ["line 4", "Markdown fence"]),
        ("source,fps\n", ["no jobs"]),
        ("source,name\nglider,café".encode("cp1252"), ["CSV UTF-8"]),
    ],
)
def test_a_fault_in_a_table_is_named(content, words):
    Path("jobs.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(la.LifeanimError) as error:
        la.batch("jobs.csv")
    assert all(word in str(error.value) for word in ["jobs.csv", *words]), error.value
    assert not Path("renders").exists()


def test_a_cell_takes_a_line_break_as_the_command_line_does():
    Path("jobs.csv").write_text("source,title\nglider,a\\nb")
    (job_set,) = read_request(["jobs.csv"], None, {}).job_sets
    assert job_set.variants(job_set.sources[0])[0].options["title"] == "a\nb"


def test_a_csv_without_source_is_one_pattern():
    Path("grid.csv").write_text("0,1,0\n0,0,1\n1,1,1")
    assert listed("grid.csv") == [("grid", "grid.csv", None, None)]


def test_dicts_and_the_rows_of_a_data_frame_are_jobs():
    rows = [{"source": "soup:8x8", "name": "café", "seed": 1234, "density": 0.25}, {"source": "glider"}]
    assert listed(*rows) == listed(rows) == listed(pandas.DataFrame(rows).to_dict("records")) == JOBS
    assert listed(rows, density=0.5)[0] == ("café", "soup:8x8", 1234, 0.5)
    with pytest.raises(la.LifeanimError, match="job 2: It needs a source"):
        la.batch("glider", {"theme": "paper"})


def test_a_row_beats_its_manifest_and_its_paths_start_from_its_file():
    Path("tables/in").mkdir(parents=True)
    Path("tables/in/a.rle").write_text("3o!")
    Path("tables/jobs.csv").write_text("source,density\nsoup:8x8,0.1\nsoup:9x9,\nin,")
    Path("jobs.toml").write_text("[[job]]\nsource = 'tables/jobs.csv'\ndensity = 0.6\nseed = 1")
    assert [job[1:] for job in listed("jobs.toml")] == [
        ("soup:8x8", 1, 0.1),
        ("soup:9x9", 1, 0.6),
        ("in/a.rle", None, None),
    ]


@pytest.mark.parametrize("source", ["in", "in/**/*.rle"])
@pytest.mark.parametrize(
    ("globs", "left"),
    [
        (["*_synth.rle"], "a c"),
        (["old"], "a b_synth"),
        (["old/*", "a.*"], "b_synth"),
        (["in/a.rle"], "b_synth c"),
        (["**/a.rle"], "b_synth c"),
    ],
)
def test_exclude_leaves_files_out(cli, source, globs, left):
    Path("in/old").mkdir(parents=True)
    for name in ("a", "b_synth", "old/c"):
        Path(f"in/{name}.rle").write_text("3o!")
    _, output, _ = cli(["batch", source, "--dry-run", *(f"--exclude={glob}" for glob in globs)])
    assert [line.split()[0] for line in output.splitlines()] == left.split()
    with pytest.raises(la.LifeanimError, match="leaves out every file"):
        la.batch(source, exclude=[*globs, "*.rle"])
