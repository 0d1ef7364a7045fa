import base64
import random

import golly
import numpy as np
import pytest

from lifeanim.engines import launch
from lifeanim.errors import LifeanimError
from lifeanim.life.notation import parse_rule, rule_text
from lifeanim.life.rule import LIFE
from lifeanim.life.rule.names import NAMED_RULES
from lifeanim.life.topology import PLANE, Topology
from lifeanim.sources import load, rle


def map_rule(outcomes):
    return "MAP" + base64.b64encode(np.packbits(np.array(list(outcomes), np.uint8))).decode().rstrip("=")


@pytest.mark.parametrize(
    "text",
    [
        *["B3/S23", "b3/s23", "b3s23", "23/3", "S23/B3", "s23b3", "B3_S23", "B3/23", "3/S23", "B3/S32"],
        *[" B3 / S23 ", "Life", "LIFE", "Conway's Life", "23/3/2", "B3aceijknqry/S23"],
        map_rule(LIFE.table),
        map_rule(LIFE.table) + "==",
    ],
)
def test_every_spelling_of_life_is_one_rule(text):
    assert parse_rule(text) == (LIFE, None)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("B2/S", "B2/S"),
        ("/2", "B2/S"),
        ("B234", "B234/S"),
        ("S23", "B/S23"),
        ("B2a332e/S", "B2ae3/S"),
        ("LeapLife", "B2n3/S23-q"),
        ("Day & Night", "B3678/S34678"),
        ("day-and-night", "B3678/S34678"),
        ("highlife", "B36/S23"),
        ("b2/s013v", "B2/S013V"),
        ("B245/S3H", "B245/S3H"),
        ("B/S012345678", "B/S012345678"),
        ("B03/S23", "B03/S23"),
        ("B2nic/S", "B2cin/S"),
        ("B2ceikn/S", "B2-a/S"),
        ("B4-qjrtwz/S", "B4aceikny/S"),
        ("B2-3/S", "B23/S"),
        ("B2-aceikn3/S", "B3/S"),
        ("B3/S2-I34Q", "B3/S2-i34q"),
        ("345/2/4", "345/2/4"),
        ("B2/S/C3", "/2/3"),
        ("B2/S345/4", "345/2/4"),
        ("g4b2s345", "345/2/4"),
        ("Brian's Brain", "/2/3"),
        ("12/2/5h", "12/2/5H"),
        ("B2/S12V/C5", "12/2/5V"),
        ("w30", "W30"),
        ("Rule 110", "W110"),
        ("W0", "B/S012345678"),
        ("B3/S23History", "LifeHistory"),
        ("LifeSuper", "LifeHistory"),
        ("HighLife History", "B36/S23History"),
        ("B2/S34HSuper", "B2/S34HHistory"),
        ("wireworld", "WireWorld"),
        ("Langton's ant", "Langtons-Ant"),
        ("Bosco's rule", "R5,C0,M1,S34..58,B34..45,NM"),
        ("R5,C2,S33-57,B34-45", "R5,C0,M1,S34..58,B34..45,NM"),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("r8, c1, m0, s163..223, b74..252, nm", "R8,C0,M0,S163..223,B74..252,NM"),
        ("R2,C3,S7,2-4,5,B3,NN", "R2,C3,S2-5,7,B3,NN"),
        ("R2,C0,S,B3", "R2,C2,S,B3"),
    ],
)
def test_the_name_is_canonical_and_parses_back(text, name):
    rule, _ = parse_rule(text)
    assert rule.name == name
    assert parse_rule(name) == (rule, None)


def test_any_table_has_a_name_that_parses_back():
    generator = random.Random(1)
    for bits in [512, 128, 32] * 10:
        outcomes = [0, *generator.choices([0, 1], k=bits - 1)]
        rule, _ = parse_rule(map_rule(outcomes) + generator.choice(["", "/5"]))
        assert parse_rule(rule.name)[0] == rule


def test_named_rules_are_listed_in_canonical_form():
    assert {name: parse_rule(name)[0].name for name in NAMED_RULES} == NAMED_RULES


@pytest.mark.parametrize(
    ("suffix", "world", "written"),
    [
        (":T30,20", Topology("T", 30, 20), ":T30,20"),
        (":t30", Topology("T", 30, 30), ":T30,30"),
        (":P30, 0", Topology("P", 30, 0), ":P30,0"),
        (":T0,0", PLANE, ""),
        (":T30+35,20", Topology("T", 30, 20, shift_x=5), ":T30+5,20"),
        (":T30,20-2", Topology("T", 30, 20, shift_y=-2), ":T30,20-2"),
        (":K30*+3,20", Topology("K", 30, 20, shift_x=1, twist_x=True), ":K30*+1,20"),
        (":K30,20", Topology("K", 30, 20, twist_y=True), ":K30,20*"),
        (":C30,20", Topology("C", 30, 20), ":C30,20"),
        (":S30", Topology("S", 30, 30), ":S30"),
    ],
)
def test_bounded_suffixes(suffix, world, written):
    assert parse_rule("Life" + suffix) == (LIFE, world)
    assert rule_text(LIFE, world) == "B3/S23" + written


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("B9/S23", "only 8 neighbours"),
        ("B1a/S", "1a is not"),
        ("B2-a2-e/S12", "2 comes twice"),
        ("B22a/S", "2 comes twice"),
        ("B5/S2V", "0 to 4"),
        ("B2a/S2H", "plain counts"),
        ("23/3/1", "2 to 256"),
        ("23/3/257", "2 to 256"),
        ("23/03/4", "B0"),
        ("B2S345C4", "/C"),
        ("MAPARY", "base64"),
        ("WireWord", "Did you mean WireWorld"),
        ("W23", "even numbers"),
        ("W256", "even numbers"),
        ("345/2/4History", "two states"),
        ("B03/S23History", "without B0"),
        ("23", "not a Life-like"),
        ("", "not a Life-like"),
        ("R501,C0,M1,S34..58,B34..45,NM", "1 to 500"),
        ("R5,C257,M1,S34..58,B34..45,NM", "256 states"),
        ("R5,C0,M1,S58..34,B34..45,NM", "upwards"),
        ("R2,C0,M1,S3..26,B3..4,NM", "25 cells"),
        ("R2,C2,S3-5,B3,NX", "von Neumann"),
        ("R2,C2,B3,S3-5", "written like"),
        ("HighLif", "Did you mean HighLife"),
        ("B3/S23:Q4", ":T30,20"),
        ("B3/S23:S4,5", "square"),
        ("B3/S23:K0,5*", "infinite"),
        ("B3/S23:T4*,5", "Klein"),
        ("B3/S23:T4+1,5+1", "one side"),
        ("B3/S23:T0,5+1", "finite torus"),
        ("B3/S23:K5*+1,4", "even"),
        ("B3/S23:T100000,100000", "limit"),
    ],
)
def test_other_rules_are_refused_by_name(text, cause):
    with pytest.raises(LifeanimError, match=cause) as error:
        parse_rule(text)
    assert repr(text) in str(error.value)


@golly.needs_golly
@pytest.mark.parametrize("letter", "aceijknqrtwyz")
def test_each_isotropic_letter_means_what_it_does_to_golly(letter):
    counts = (
        "1234567" if letter in "ce" else "23456" if letter in "aikn" else "345" if letter in "jqry" else "4"
    )
    conditions = "".join(count + letter for count in counts)
    soup = load("soup:90x90", seed=1, density=0.5, board="infinite")
    text = rle.dumps(soup).replace("B3/S23", f"B{conditions}/S{conditions}")
    assert next_generation(text) == golly.run(text, 1)


@golly.needs_golly
@pytest.mark.parametrize("bits", [512, 128, 32])
def test_a_map_rule_means_what_it_does_to_golly(bits):
    # In Golly 3.3 only the Generations algorithm takes a hexagonal map's cells in reading order.
    rule = map_rule([0, *random.Random(bits).choices([0, 1], k=bits - 1)]) + "/2"
    text = rle.dumps(load("soup:60x60", seed=1, density=0.5, board="infinite")).replace("B3/S23", rule)
    assert next_generation(text) == golly.run(text, 1, "Generations")


def next_generation(text):
    universe = launch(load(text))
    universe.advance(1)
    return golly.cropped(universe.snapshot().cells.expanded())
