"""Fields in text, such as {generation:03d}."""

from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest

import lifeanim as la
from lifeanim.errors import UsageError
from lifeanim.options import Options
from lifeanim.options.flags import as_flags
from lifeanim.render.overlays.templates import fill_template, placeholders_in

VALUES = {"generation": 7, "count": np.int64(12345), "flow": np.float32(0.123456), "name": "{flow}"}


@pytest.mark.parametrize(
    "template", ["{generation:03d}", "{flow:.2f} {flow:.0%}", "{{a}} {{{generation}}}", "{name:>8}", "}} {{"]
)
def test_fields_are_filled_as_python_fills_them(template):
    assert fill_template(template, VALUES) == template.format(**VALUES)


@pytest.mark.parametrize(
    ("value", "shown"),
    [(np.int64(12345), "12,345"), (0.123456, "0.123"), (0.3, "0.3"), (12345.6, "12,346"), (999.7, "1,000"),
     (Fraction(1, 3), "0.333"), (2e-7, "2e-07"), (float("nan"), "nan"), (True, "True")],
)  # fmt: skip
def test_a_number_with_no_spec_is_easy_to_read(value, shown):
    assert fill_template("{x}", {"x": value}) == shown


@pytest.mark.parametrize("text", [r"\frac{1}{x^{2}}", "{1, 2} {} { }", "{name.upper} {name[0]}", "} {"])
def test_braces_around_anything_but_a_name_are_text(text):
    assert (fill_template(text, VALUES), placeholders_in(text)) == (text, [])


def test_names_are_listed_once():
    assert placeholders_in("{b} {{c}} {a:.1f} {b}") == ["b", "a"]


@pytest.mark.parametrize(
    ("template", "message"),
    [("{flw}", r"\{count\}, \{flow\}.*Did you mean flow"), ("x_{i}", r"write \{\{i\}\}"),
     ("{flow:03d}", "format specs"), ("{count:999999999d}", "at most 99")],
)  # fmt: skip
def test_a_wrong_field_is_explained(template, message):
    with pytest.raises(UsageError, match=message):
        fill_template(template, VALUES)


def test_a_shot_fills_specs_and_refuses_names_that_it_lacks(tmp_path):
    def saved(caption):
        la.animate("glider", caption=caption, frames=1, recipe=False).save(path := tmp_path / "a.png")
        return path.read_bytes()

    assert saved("{population:03d}") == saved("005") != saved("5")
    with pytest.raises(UsageError, match=r"\{infected\} is not one of \{generation\}"):
        saved("{infected}")


def lines_of(film):
    return [text.text for text in ElementTree.fromstring(film.to_bytes("svg")).findall(".//{*}text")]


def test_text_is_literal_in_python():
    text, shown = r"$\nu$ {{a}}", [r"$\nu$ {a}"]
    assert lines_of(la.animate("block", title=text, size=(600, 400), frames=1)) == shown
    assert lines_of(la.card(text)) == shown
    assert lines_of(la.panels(*[la.animate("block")] * 2, title=text, size=(600, 400))) == shown


def test_only_the_command_line_has_escapes(cli):
    assert cli(["render", "block", "--title", r"C:\\new\n\alpha", "--size", "600x400", "-o", "a.svg"])[0] == 0
    assert lines_of(la.animate("a.svg")) == [r"C:\new", r"\alpha"]
    assert as_flags(Options(title="C:\\new\nb")) == ["--title", r"C:\\new\nb"]
