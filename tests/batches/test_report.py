"""The numbers and shapes of the survey's figure, read back from the page."""

import math
import re
import statistics
from html import unescape
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import matplotlib
import pytest

import lifeanim as la

pytestmark = pytest.mark.usefixtures("folder")
SVG = "{http://www.w3.org/2000/svg}"


def figures():
    page = Path("renders/index.html").read_text("utf-8")
    return [
        ElementTree.fromstring(unquote(unescape(data)))
        for data in re.findall(r'<a href="data:image/svg\+xml,([^"]*)"', page)
    ]


def test_medians_count_the_runs_that_outlast_the_limit():
    sweep = {"rule": ["B3/S23", "B34/S34"], "density": [0.3, 0.4, 0.5], "theme": ["mono", "paper"]}
    results = la.batch("soup:14x14", seeds="0..8", sweep=sweep, keep={"top": 0}, limit=250, jobs=1)
    expected = []
    for rule in sweep["rule"]:
        expected.append(f"rule {rule}")
        for density in sweep["density"]:
            runs = {r.seed: r.settles_at for r in results if (r.rule, r.density) == (rule, density)}.values()
            settled = [run for run in runs if run is not None]
            median = statistics.median([*settled, *[math.inf] * (9 - len(settled))])
            expected += [density, 9]
            expected += ["> 250" if median == math.inf else median, max(settled, default="\u2013")]
            expected.append(9 - len(settled))
    assert "> 250" in expected
    assert any(r.settles_at is None for r in results if r.rule == "B3/S23")
    (figure,) = figures()
    printed = "|".join(text.text or "" for text in figure.iter(f"{SVG}text"))
    assert "|".join(map(str, expected)) in printed


def test_a_sweep_of_looks_has_no_figure():
    la.batch("diehard", "glider", sweep={"theme": ["mono", "paper"]}, formats="png", jobs=1)
    assert figures() == []


def test_many_numbers_are_pooled_into_ranges():
    la.batch("soup:6x6", seed=1, sweep={"density": [n / 40 for n in range(24)]}, keep={"top": 0}, jobs=1)
    printed = [text.text for text in figures()[0].iter(f"{SVG}text")]
    assert [text for text in printed if " to " in (text or "")][:2] == ["0 to 0.025", "0.05 to 0.075"]


def test_a_label_stays_text_and_the_users_matplotlib_style_is_ignored():
    sources = ["text:$a$ <b>", "text:&"]
    with matplotlib.rc_context({"text.usetex": True}):
        la.batch(sources, sweep={"rule": ["B3/S23", "B36/S23"]}, top=0, limit=9, jobs=1)
    printed = {text.text for text in figures()[0].iter(f"{SVG}text")}
    assert {f"source {source}" for source in sources} <= printed
