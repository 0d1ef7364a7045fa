"""The spellings of Life-like, Generations and Wolfram rules: B3/S23, 345/2/4, MAP..., W30 and others."""

import base64
import re

import numpy as np

from lifeanim.errors import LifeanimError
from lifeanim.life.rule.base import MAX_STATES
from lifeanim.life.rule.isotropic import isotropic_conditions, isotropic_table
from lifeanim.life.rule.lifelike import CENTRE, HEXAGONAL, MOORE, VON_NEUMANN, LifeLike, counting_table

_NEIGHBOURS = {"V": VON_NEUMANN, "H": HEXAGONAL}
_MAP_NEIGHBOURS = {86: MOORE, 22: HEXAGONAL, 6: VON_NEUMANN}  # by the length of the base64

_CONDITIONS = r"(?:[0-9]-?[aceijknqrtwyz]*)*"
_B, _S = rf"(?P<births>{_CONDITIONS})", rf"(?P<survivals>{_CONDITIONS})"
_END = r"(?P<early_shape>[vh]?)(?:/[cg]?(?P<states>[0-9]+))?(?P<shape>[vh]?)"
_SPELLINGS = (
    rf"s?{_S}/b?{_B}{_END}",
    rf"b{_B}(?:/s?|s){_S}{_END}",
    rf"{_B}/s{_S}{_END}",
    rf"s{_S}b{_B}{_END}",
    rf"b{_B}(?P<shape>[vh]?)",
    rf"s{_S}(?P<shape>[vh]?)",
    rf"g(?P<states>[0-9]+)b{_B}s{_S}(?P<shape>[vh]?)",
)


def parse_lifelike(spelling: str) -> LifeLike | None:
    """Return the rule that a text without blanks spells, or None if it is in none of these notations."""
    if not (parsed := _table_and_states(spelling)):
        return None
    table, states = parsed
    if not 2 <= states <= MAX_STATES:
        raise LifeanimError(f"a Generations rule has 2 to {MAX_STATES} states")
    if states > 2 and table[0]:
        raise LifeanimError("a Generations rule cannot have B0")
    return LifeLike(_canonical_name(table, states), table, states)


def _table_and_states(spelling: str) -> tuple[bytes, int] | None:
    """Return a rule's table and its number of states."""
    if spelling[:3].upper() == "MAP":
        return _map_rule(spelling[3:])
    if wolfram := re.fullmatch("(?:w|rule)-?([0-9]+)", spelling.lower()):
        if int(wolfram[1]) not in range(0, 256, 2):
            raise LifeanimError("Wolfram's rules are the even numbers to 254. An odd one fills empty space")
        return _wolfram_table(int(wolfram[1])), 2
    slashed = spelling.replace("_", "/")
    if slashed.count("/") < 2 and re.search(r"[0-9Ss]C[0-9]+$", slashed):
        raise LifeanimError("write /C before a number of states, or a small c for corner neighbours")
    for form in _SPELLINGS:
        if match := re.fullmatch(form, slashed.lower()):
            parts = match.groupdict("")
            shape = (parts.get("early_shape", "") + parts["shape"]).upper()
            table = _table(parts.get("births", ""), parts.get("survivals", ""), shape)
            return table, int(parts.get("states") or 2)
    return None


def _wolfram_table(number: int) -> bytes:
    """Return the table in which live cells stay, and the three cells above a dead one decide its birth."""
    return bytes(1 if n & CENTRE else number >> (n >> 6) & 1 for n in range(512))


def _table(births: str, survivals: str, shape: str) -> bytes:
    """Return the table for the conditions after B and S, and V, H or no letter for the neighbours."""
    if not shape:
        return isotropic_table(births, survivals)
    if shape not in _NEIGHBOURS:
        raise LifeanimError("it can have one V or H")
    most = _NEIGHBOURS[shape].bit_count()
    if not re.fullmatch(f"[0-{most}]*", births + survivals):
        raise LifeanimError(f"with {shape} the conditions are plain counts from 0 to {most}")
    return counting_table(set(map(int, births)), set(map(int, survivals)), _NEIGHBOURS[shape])


def _map_rule(text: str) -> tuple[bytes, int]:
    """Return the table and the number of states that the text after MAP gives."""
    match = re.fullmatch(r"([A-Za-z0-9+/]{86}|[A-Za-z0-9+/]{22}|[A-Za-z0-9+/]{6})(?:==)?(?:/([0-9]+))?", text)
    if not match:
        raise LifeanimError("MAP must be followed by 86, 22 or 6 characters of base64")
    outcomes = np.unpackbits(np.frombuffer(base64.b64decode(match[1] + "=="), np.uint8))
    seen = _MAP_NEIGHBOURS[len(match[1])] | CENTRE
    # The outcomes are in the order of the neighbourhoods that use only the cells seen.
    _, ranks = np.unique(np.arange(512) & seen, return_inverse=True)
    return outcomes[ranks].tobytes(), int(match[2] or 2)


def _canonical_name(table: bytes, states: int) -> str:
    """Return the plainest spelling, so that rules that act alike are equal."""
    spellings = [(isotropic_conditions(table, 0), isotropic_conditions(table, CENTRE), "")]
    spellings += [(_counts(table, 0, shape), _counts(table, CENTRE, shape), shape) for shape in _NEIGHBOURS]
    fitting = [spelling for spelling in spellings if _table(*spelling) == table]
    wolfram = sum(table[above << 6] << above for above in range(8))
    if not fitting and states == 2 and wolfram % 2 == 0 and table == _wolfram_table(wolfram):
        return f"W{wolfram}"
    if not fitting:
        outcomes = base64.b64encode(np.packbits(np.frombuffer(table, np.uint8)).tobytes()).decode()
        return "MAP" + outcomes.rstrip("=") + (f"/{states}" if states > 2 else "")
    # Plain counts go before letters, and eight neighbours before fewer.
    births, survivals, shape = min(fitting, key=lambda spelling: (spelling[0] + spelling[1]).islower())
    return f"B{births}/S{survivals}{shape}" if states == 2 else f"{survivals}/{births}/{states}{shape}"


def _counts(table: bytes, centre: int, shape: str) -> str:
    """Return the digits of the counts at which a table gives life, for `centre` 0 or `CENTRE`."""
    counts = {(n & _NEIGHBOURS[shape]).bit_count() for n in range(512) if n & CENTRE == centre and table[n]}
    return "".join(map(str, sorted(counts)))
