"""Each stated limit refuses its input by name, before that input takes much memory."""

import json
import subprocess
import sys

import pytest

LABEL = {"text": "a", "at": [0, 0]}
PAST_A_LIMIT = {  # what the error has to say: the arguments of render
    "16,777,216": "glider --envelope --view 0,0,8000,8000 --cell 1 --frames 2 -o a.gif",
    "10,000,000": "glider --envelope --start 1e9 --frames 2 -o a.gif",
    "pause": "glider --pause 3601 -o a.gif",
    "title": f"glider --title {'x' * 501} -o a.gif",
    "labels": f"glider --labels '{json.dumps([LABEL] * 101)}' -o a.gif",
    "512": """glider --labels '[{"text": "a", "box": [0, 0, 99999, 99999], "follow": true}]' -o a.gif""",
    "sheet": "glider --sheet 1000x1000 -o a.png",
    "1,024": "glider " * 1025 + "-o a.gif",
    "limit": "soup:64x64 " * 16 + "--seed 1 --cell 64 --frames 2 -o a.gif",
    "frames": "glider --frames 10000001 --order bounce -o a.gif",
    "board": "text:Hi --board 99999999x -o a.png",
    "500": "soup:8x8 --seed 1 --rule R501,C0,M1,S1..2,B1..2,NM -o a.png",
    "35,651,584": "soup:512x512 --seed 1 --cell 16 --frames 6 -o a.webm",
}
WITHIN_THE_LIMITS = [
    "glider --pause 3600 --hold 3600 -o a.gif",
    f"glider --title '{'word ' * 100}' --size 1280x720 --frames 1 -o a.png",
    f"glider --labels '{json.dumps([LABEL] * 100)}' --size 1280x720 --frames 1 -o a.png",
    "soup:8x8 --seed 1 --rule R500,C0,M1,S1..2,B1..2,NM --board 1001x1001 --start 1 -o a.png",
]
CAPPED = """
import contextlib, io, json, resource, shlex, sys
from lifeanim.cli import run
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
for line in json.load(sys.stdin):
    with contextlib.redirect_stderr(io.StringIO()) as error:
        print(json.dumps([run(["render", "--quiet", *shlex.split(line)]), error.getvalue()]))
"""


def capped(lines):
    given = json.dumps(list(lines))
    printed = subprocess.run(
        [sys.executable, "-c", CAPPED], input=given, text=True, capture_output=True, check=True
    )
    return [json.loads(line) for line in printed.stdout.splitlines()]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this cap")
def test_what_is_past_a_limit_is_refused_within_a_gigabyte(folder):
    for named, (status, error) in zip(PAST_A_LIMIT, capped(PAST_A_LIMIT.values()), strict=True):
        assert status and named in error and "Out of memory" not in error, (named, error)
    assert not list(folder.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this cap")
def test_what_is_at_a_limit_works_within_a_gigabyte(folder):
    results = capped(WITHIN_THE_LIMITS)
    assert [status for status, _ in results] == [0] * len(WITHIN_THE_LIMITS), results
