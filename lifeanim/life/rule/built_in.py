"""The rule tables that need no file. Their names and the numbers of their states are Golly's."""

from collections.abc import Iterator

from lifeanim.life.rule.rule_file import FileRule, parse_rule_file

# Christopher Langton, 1984. A cell goes from the first state to the second if its four neighbours, read
# clockwise from any side, are in the list. State 2 is a loop's sheath, 1 its core, and the rest are signals.
_LOOP_CHANGES = {
    (0, 1): "3212 4212 4221 4321 4421 6212 6251 7000 7212 7214 7221 7252 7512 7521 7621 7721",
    (0, 2): "1000 1100 2001 2010 2100 3001 3202 5220 6002 6200 7002 7200",
    (0, 3): "6000",
    (0, 5): "2120 5200 5212 7251",
    (1, 0): "7102",
    (1, 2): "5211",
    (1, 3): "6022",
    (1, 4): "4002 4012 4022 4112 4122 4202 4212 4222 4232 4322 6402",
    (1, 5): "5242 7252",
    (1, 6): "2020 6202",
    (1, 7): "3202 5420 5422 6242 7000 7002 7012 7022 7026 7112 7122 7202 7212 7222 7232",
    (2, 0): "5002 5202",
    (2, 1): "3202 5520 6112 7000",
    (2, 3): "4200 7020",
    (2, 5): "7005 7205",
    (2, 6): "3200 3210 3220",
    (2, 7): "5100",
    (3, 0): "2201",
    (3, 1): "2010 4000 4200 5102",
    (3, 2): "2000 6200",
    (3, 6): "7000",
    (4, 0): "2011 2120 2201 5012 5202",
    (4, 1): "2220 3220",
    (4, 6): "3202",
    (5, 0): "2220 2221 5200",
    (5, 2): "2000 2020 2120 2121 3002 4212 5021 7002 7202 7212",
    (5, 4): "4022",
    (6, 0): "2120",
    (6, 1): "1000 2000 3121",
    (6, 5): "2121 2221",
    (7, 0): "2011 2120 2201 5012 7202",
    (7, 1): "2220 3202 5022",
    (7, 5): "5202",
}


def _wireworld() -> Iterator[str]:
    """Yield the lines of Brian Silverman's WireWorld: 1 is an electron's head, 2 its tail and 3 wire."""
    yield from ("n_states:4", "neighborhood:Moore", "symmetries:permute")
    yield from _variables("any", 8, "0,1,2,3")
    yield from _variables("quiet", 6, "0,2,3")
    anything = ",".join(f"any{n}" for n in range(8))
    yield from (f"1,{anything},2", f"2,{anything},3")
    yield "3,1,any0," + ",".join(f"quiet{n}" for n in range(6)) + ",1"  # one or two heads
    yield from ("@COLORS", "1 235 250 255", "2 60 150 255", "3 146 88 38")
    yield from ("@NAMES", "0 empty", "1 head", "2 tail", "3 wire")


def _langtons_ant() -> Iterator[str]:
    """Yield the lines of Langton's ant, which turns right on 0 and left on 1, flips the cell and moves on.

    An ant that faces north, east, south or west is 2 to 5 on a cell of colour 0, and 6 to 9 on colour 1.
    """
    yield from ("n_states:10", "neighborhood:vonNeumann", "symmetries:none")
    yield from ("var on0={2,3,4,5}", "var on1={6,7,8,9}", "var leaving0={0,on1}", "var leaving1={1,on0}")
    yield from _variables("any", 4, "0,1,on0,on1")
    for heading in range(4):
        arriving = {2 + (heading - 1) % 4, 6 + (heading + 1) % 4}
        yield f"var to{heading}={{{min(arriving)},{max(arriving)}}}"
        yield f"var not{heading}={{{','.join(str(state) for state in range(10) if state not in arriving)}}}"
    for colour in range(2):
        for heading in range(4):  # an ant arrives from the side opposite to its heading, unless two would
            sides = [f"{'to' if way == heading else 'not'}{way}" for way in (2, 3, 0, 1)]
            yield f"leaving{colour},{','.join(sides)},{2 + 4 * colour + heading}"
        yield f"leaving{colour},any0,any1,any2,any3,{colour}"
    yield from ("@COLORS", "1 70 150 200", *(f"{ant} 255 90 60" for ant in range(2, 10)))
    yield from ("@NAMES", "0 empty", "1 flipped", *(f"{ant} ant" for ant in range(2, 10)))


def _langtons_loops() -> Iterator[str]:
    """Yield the lines of Langton's self-reproducing loops."""
    yield from ("n_states:8", "neighborhood:vonNeumann", "symmetries:rotate4")
    for (old, new), neighbours in _LOOP_CHANGES.items():
        yield from (f"{old}{four}{new}" for four in neighbours.split())
    yield from ("@COLORS", "1 60 110 220", "2 200 70 80", "3 90 220 130", "4 255 205 70")
    yield from ("5 220 120 255", "6 255 150 60", "7 120 235 245")
    yield from ("@NAMES", "0 empty", "1 core", "2 sheath", *(f"{n} signal {n}" for n in range(3, 8)))


def _variables(name: str, count: int, states: str) -> Iterator[str]:
    """Yield the lines that define some variables with the same states, numbered from 0."""
    return (f"var {name}{n}={{{states}}}" for n in range(count))


BUILT_IN = {"WireWorld": _wireworld, "Langtons-Ant": _langtons_ant, "Langtons-Loops": _langtons_loops}


def built_in_rule(name: str) -> FileRule:
    """Return the rule with one of the names in `BUILT_IN`."""
    return parse_rule_file("\n".join([f"@RULE {name}", "@TABLE", *BUILT_IN[name]()]), built_in=True)
