"""Rule files: how they are read, found and carried along."""

import pickle

import golly
import numpy as np
import pytest
import random_rules

import lifeanim as la
from lifeanim.life.rule.rule_file import parse_rule_file
from lifeanim.sources import portable_rule, rle, rule_file_for, rule_files

# A cell takes the state of its western neighbour, so everything drifts east.
DRIFT = """@RULE Drift
Written for these tests. # It has a remark,

@TABLE
n_states:3
neighborhood:oneDimensional
symmetries:none
var a={0,1,2}
var b={a}
var c={a}
a,b,c,b  # and so has this.

@COLORS
1 255 0 0   red
2 0 0 255
"""
CELLS = "x = 2, y = 1, rule = Drift\nAB!\n"


def drifts_east(pattern):
    later = pattern.after(3)
    return later.bounds == pattern.bounds.moved(3, 0) and later.to_array().tolist() == [[1, 2]]


@pytest.fixture(autouse=True)
def no_golly(monkeypatch):
    monkeypatch.setattr(rule_files, "_GOLLY_FOLDERS", ())


def test_a_rule_says_what_its_file_does():
    rule = la.load(CELLS + DRIFT).rule
    assert (rule.name, rule.states, rule.state_meaning, rule.lattice) == ("Drift", 3, "distinct", "square")
    assert rule.colours == {1: (255, 0, 0), 2: (0, 0, 255)}
    assert parse_rule_file(random_rules.table("hexagonal", "none", 3)).lattice == "hex"
    gradient = (
        DRIFT.replace("n_states:3", "n_states:4") + "0 0 0  100 200 50  dark to green\n0 9 9 9\n7 1 1 1\n"
    )
    assert parse_rule_file(gradient).colours == {
        0: (9, 9, 9),
        1: (0, 0, 0),
        2: (50, 100, 25),
        3: (100, 200, 50),
    }


@pytest.mark.parametrize(
    "text",
    [
        DRIFT.replace("\n", "\r\n"),
        DRIFT.replace("\n", "\r"),
        "\ufeff\n" + DRIFT.replace("\n", " \t\n  "),
        DRIFT.replace("Written", "Caf\xe9") + "@ICONS\nXPM\n@TABLE\nonly the first counts",
    ],
)
def test_a_file_as_people_save_it_is_the_same_rule(text, folder):
    (folder / "Drift.rule").write_bytes(text.encode())
    rule = la.load(CELLS, rule=folder / "Drift.rule").rule
    assert rule == parse_rule_file(DRIFT)
    assert hash(rule) == hash(parse_rule_file(DRIFT))


def test_a_rule_is_sought_in_the_pattern_then_beside_it_then_in_the_folder_then_in_golly(folder, monkeypatch):
    monkeypatch.setattr(rule_files, "_GOLLY_FOLDERS", (str(folder / "golly"),))
    places = ["golly", "rules", "patterns"]
    for place in places:
        (folder / place).mkdir()
    source = folder / "patterns" / "a.rle"
    source.write_text(CELLS)
    for red, place in enumerate(places):
        (folder / place / "Drift.rule").write_text(DRIFT.replace("1 255", f"1 {red}"))
        assert la.load(source).rule.colours[1] == (red, 0, 0)
        assert rule_file_for(source) == folder / place / "Drift.rule"
    assert la.load(CELLS, rules="golly").rule.colours[1] == (0, 0, 0)
    source.write_text(CELLS + DRIFT)
    assert la.load(source).rule.colours[1] == (255, 0, 0)
    assert rule_file_for(source) is None
    assert rule_file_for("soup:9x9", "Drift:T9,9") == folder / "rules" / "Drift.rule"


@pytest.mark.parametrize("name", ["Lava", "WireWorld"])
def test_a_file_beside_the_pattern_goes_before_a_built_in_name(name, folder, caplog):
    (folder / f"{name}.rule").write_text(DRIFT.replace("Drift", name))
    (folder / "a.rle").write_text(CELLS.replace("Drift", name))
    assert drifts_east(la.load("a.rle"))
    assert drifts_east(la.load("AB!", rule=name, rules="."))
    assert la.load("AB!", rule=name).rule.states > 3  # a recipe must not depend on the current folder
    assert f"give {name}.rule" in caplog.text


def test_no_file_replaces_life_or_a_notation(folder):
    for name in ("Life", "W30", "LifeHistory"):
        (folder / f"{name}.rule").write_text(DRIFT)
        assert la.load("glider", rule=name, rules=".").rule.definition is None


def test_an_old_table_file_is_a_rule(folder):
    table = DRIFT[DRIFT.index("n_states") : DRIFT.index("@COLORS")]
    (folder / "Drift.table").write_text(table)
    assert drifts_east(la.load(CELLS))
    assert drifts_east(la.load("AB!", rule="Drift.table:T0,0"))
    (folder / "Drift.table").write_text(table.replace("a,b,c,b", "a,b"))
    with pytest.raises(la.LifeanimError, match=r"Drift\.table, line 7"):
        la.load(CELLS)


@golly.needs_golly
@pytest.mark.parametrize(
    "lines",
    [
        "0,1,0,0,0,2\nsymmetries:rotate4\n0,2,1,0,0,1",
        "VAR a={1,2}\n0,a,0,0,0,a",
        "010002 the 1st\n020001 and 2nd",
        "var a={1,2}\n0,a,0,0,0,a a spreads\n1,0,0,0,0,2 1 ages",
    ],
)
def test_a_table_is_as_lenient_as_gollys(lines):
    text = f"@RULE Lax\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n{lines}\n"
    cells = "x = 9, y = 3, rule = Lax\nA4.B2$7.AB!\n"
    ours = la.load(cells + text).after(3).cells.expanded()
    assert golly.cropped(ours) == golly.run(cells, 3, "RuleLoader", text)


def test_states_keep_their_names_in_a_saved_pattern():
    pattern = la.load(CELLS + DRIFT + "@NAMES\n# by state\n1 red  cell\n2 blue\n9 none\n")
    assert la.load(rle.dumps(pattern)).rule.state_names == {1: "red cell", 2: "blue"}
    assert la.load("wireworld-xor").rule.state_names == {0: "empty", 1: "head", 2: "tail", 3: "wire"}


@pytest.mark.parametrize("rule", ["Drift", "Drift:T9,9", "Drift.rule:T9,9"])
def test_a_film_file_finds_a_rule_beside_it(rule, folder):
    (folder / "films").mkdir()
    (folder / "films/Drift.rule").write_text(DRIFT)
    (folder / "films/a.toml").write_text(f'rule = "{rule}"\nframes = 2\n[[shot]]\nsource = "AB!"')
    same = la.animate("AB!", rule="films/Drift.rule" + ":T9,9" * (":" in rule), frames=2)
    for found, given in zip(la.animate("films/a.toml").frames(), la.sequence(same).frames(), strict=True):
        assert np.array_equal(found.rgb(), given.rgb())


def test_a_path_may_start_from_home(folder, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder / "home"))
    (folder / "home").mkdir()
    (folder / "home/a.rle").write_text(CELLS)
    (folder / "home/Drift.rule").write_text(DRIFT)
    la.animate("~/a.rle", frames=1).save("home/a.png")
    assert drifts_east(la.load("~/a.rle"))
    assert drifts_east(la.load("~/a.png"))


def test_a_missing_rule_says_where_it_was_sought(folder):
    (folder / "a.rle").write_text(CELLS)
    (folder / "Drifts.rule").touch()
    with pytest.raises(la.LifeanimError) as error:
        la.load("a.rle")
    assert f"no Drift.rule in {folder} or {folder / 'rules'} (no such folder)" in str(error.value)
    assert "Did you mean Drifts?" in str(error.value)


def test_a_header_cannot_name_a_path(folder):
    (folder / "rules").mkdir()
    (folder / "Drift.rule").write_text(DRIFT)
    for name in ("../Drift", str(folder / "Drift"), "Drift.rule"):
        with pytest.raises(la.LifeanimError, match="Cannot run the rule"):
            la.load(CELLS.replace("Drift", name))


@pytest.mark.parametrize("text", [CELLS + DRIFT, DRIFT + CELLS, "AB!\n" + DRIFT])
def test_a_rule_may_come_with_the_cells(text, caplog):
    assert drifts_east(la.load(text))
    assert not caplog.text


def test_a_rule_that_the_header_does_not_name_is_mentioned(caplog):
    assert la.load("x = 1, y = 1, rule = B36/S23\no!\n" + DRIFT).rule.name == "B36/S23"
    assert "'Drift' in it is ignored" in caplog.text


def test_a_rule_travels_by_content(folder):
    (folder / "Drift.rule").write_text(DRIFT)
    pattern = la.load(CELLS, rule="Drift.rule:T8,3")
    option = portable_rule("Drift.rule:T8,3", pattern.rule)
    (folder / "Drift.rule").unlink()
    assert la.load(rle.dumps(pattern)) == pickle.loads(pickle.dumps(pattern)) == la.load(pattern) == pattern
    assert la.load(CELLS, rule=option) == pattern
    assert drifts_east(la.load(pattern, rule="Drift:T0,0"))
    assert la.load(CELLS + DRIFT.replace("a,b,c,b", "a,b,c,c")).rule != pattern.rule


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("a.rle", {}),
        ("soup:9x9", {"seed": 1, "rule": "Drift"}),
        ("soup:9x9", {"seed": 1, "rule": "Drift", "rules": "."}),
        ("soup:9x9", {"seed": 1, "rule": "Drift.rule:P12,9"}),
        ("soup:9x9", {"seed": 1, "rule": "Long.rule"}),
    ],
)
def test_a_film_is_made_again_without_its_rule_file(source, options, folder):
    files = {"a.rle": CELLS, "Drift.rule": DRIFT, "Long.rule": DRIFT.replace("a,b,c,b", "0,1,0,1\n" * 7000)}
    for name, text in files.items():
        (folder / name).write_text(text)
    film = la.animate(source, frames=3, cell=2, **options)
    film.save("a.gif")
    changed = film.replace(edges="dead", board=(12, 9)).to_bytes()
    for name in files:
        (folder / name).unlink()
    assert la.animate("a.gif").to_bytes() == (folder / "a.gif").read_bytes()
    assert str(folder).encode() not in (folder / "a.gif").read_bytes()
    assert film.replace(edges="dead", board=(12, 9)).to_bytes() == changed


def test_a_rule_of_gollys_own_code_is_not_said_to_be_a_missing_file():
    with pytest.raises(la.LifeanimError, match="Golly's own code"):
        la.load("glider", rule="JvN29")


TREE = random_rules.tree(4, 2)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (DRIFT.replace("@RULE Drift", "Drift"), 1, "starts with @RULE"),
        (DRIFT.replace("@RULE Drift", "@RULE"), 1, "a name"),
        (DRIFT.replace("@TABLE", "@NOTES"), 1, "no @TABLE or @TREE"),
        (DRIFT.replace("n_states:3", "n_states:257"), 5, "2 to 256"),
        (DRIFT.replace("symmetries:none", ""), 4, "symmetries"),
        (DRIFT.replace("neighborhood", "neighbourhood"), 6, "Did you mean neighborhood"),
        (DRIFT.replace("oneDimensional", "Margolus"), 6, "one of vonNeumann"),
        (DRIFT.replace(":none", ":rotate4"), 7, "none, reflect, permute"),
        (DRIFT.replace("{0,1,2}", "{0,1,3}"), 8, "0 to 2"),
        (DRIFT.replace("b={a}", "b={}"), 9, "written like"),
        (DRIFT.replace("a,b,c,b", "a,b,d,b"), 11, "'d' is neither"),
        (DRIFT.replace("a,b,c,b", "a,b,c"), 11, "must list 4"),
        (DRIFT.replace("a,b,c,b", "a,b,0,c"), 11, "not among the inputs"),
        (DRIFT.replace("1 255", "1 256"), 14, "0 to 255"),
        (TREE.replace("num_neighbors=4", "num_neighbors=6"), 4, "4, 8"),
        (TREE + "5 9 9\n", 5, "14 nodes follow"),
        (TREE.replace("\n1 0 ", "\n1 2 ", 1), 6, "states below 2"),
        (TREE.replace("\n1 0 ", "\n1 ", 1), 6, "2 more numbers"),
        (TREE.replace("\n3 3 ", "\n3 0 ", 1), 12, "one level down"),
        (TREE.replace("\n3 3 ", "\n3 99 ", 1), 12, "earlier nodes"),
        (TREE.replace("=13", "=12").rpartition("5 ")[0], 17, "the root"),
    ],
)
def test_a_malformed_rule_names_its_line(text, line, cause, folder):
    (folder / "Drift.rule").write_text(text)
    with pytest.raises(la.LifeanimError, match=rf"Drift\.rule, line {line}: .*{cause}"):
        la.load("glider", rule="Drift.rule")


def test_a_fault_in_a_rule_after_the_cells_has_its_line_in_the_whole_file():
    with pytest.raises(la.LifeanimError, match="line 13: A transition"):
        la.load(CELLS + DRIFT.replace("a,b,c,b", "a,b,c"))


def test_a_table_that_would_expand_past_the_limit_is_refused_before_it_does():
    everything = ",".join(map(str, range(256)))
    variables = "".join(f"var {name}={{{everything}}}\n" for name in "abcde")
    text = f"@RULE Vast\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\n{variables}"
    with pytest.raises(la.LifeanimError, match=r"line 11: .*limit of 1,000,000 transitions"):
        la.load("glider", rule=text + "a,a,b,b,c,c,d,d,e,e\n")


def test_a_rule_that_fills_empty_space_needs_a_board():
    rule = DRIFT.replace("a,b,c,b", "0,0,0,2")
    with pytest.raises(la.LifeanimError, match="Give it a board"):
        la.load("o!", rule=rule)
    assert la.load(np.array([[0, 0, 0, 0, 1]]), rule=rule).after(1).to_array().tolist() == [[0, 2, 2, 0, 1]]
