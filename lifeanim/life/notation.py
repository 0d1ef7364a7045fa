"""Rules as text: every spelling in, one canonical spelling out."""

import base64
import re
from functools import lru_cache

import numpy as np

from lifeanim.errors import LifeanimError, suggestion
from lifeanim.life.bounded import parse_suffix, suffix_text
from lifeanim.life.rule import MAX_STATES, Rule
from lifeanim.life.rule.isotropic import isotropic_conditions, isotropic_table
from lifeanim.life.rule.lifelike import CENTRE, LifeLike, counting_table
from lifeanim.life.rule_names import NAMED_RULES, plain_name
from lifeanim.life.topology import Topology

_LONGEST_RULE = 300

_NEIGHBOURS = {"V": 0o252, "H": 0o653}
_MAP_NEIGHBOURS = {86: 0o757, 22: _NEIGHBOURS["H"], 6: _NEIGHBOURS["V"]}  # by the length of the base64
_BY_NAME = {plain_name(name): spelling for name, spelling in NAMED_RULES.items()}

_CONDITIONS = r"(?:[0-9]-?[aceijknqrtwyz]*)*"
_B, _S = rf"(?P<births>{_CONDITIONS})", rf"(?P<survivals>{_CONDITIONS})"
_END = r"(?P<early_shape>[vh]?)(?:/[cg]?(?P<states>[0-9]+))?(?P<shape>[vh]?)"
_SPELLINGS = (
    rf"s?{_S}/b?{_B}{_END}",
    rf"b{_B}(?:/s?|s){_S}{_END}",
    rf"{_B}/s{_S}{_END}",
    rf"s{_S}b{_B}{_END}",
    rf"b{_B}(?P<shape>[vh]?)",
    rf"g(?P<states>[0-9]+)b{_B}s{_S}(?P<shape>[vh]?)",
)


@lru_cache(maxsize=256)
def parse_rule(text: str) -> tuple[Rule, Topology | None]:
    """The rule, and the world that its suffix asks for, if it has one."""
    spelling, colon, suffix = text.strip().partition(":")
    try:
        if len(text) > _LONGEST_RULE:
            raise LifeanimError(f"no rule is longer than {_LONGEST_RULE} characters")
        table, states = _table_and_states(spelling)
        if not 2 <= states <= MAX_STATES:
            raise LifeanimError(f"a Generations rule has 2 to {MAX_STATES} states")
        if states > 2 and table[0]:
            raise LifeanimError("a Generations rule cannot have B0")
        rule = LifeLike(_canonical_name(table, states), table, states)
        return rule, parse_suffix(suffix) if colon else None
    except LifeanimError as error:
        ending = "" if str(error).endswith((".", "?")) else "."
        raise LifeanimError(f"Cannot run the rule {text.strip()[:120]!r}: {error}{ending}") from None


def rule_text(rule: Rule, topology: Topology) -> str:
    """The rule with the suffix for its world, as Golly reads it."""
    return rule.name + suffix_text(topology)


def is_life_history(text: str) -> bool:
    """Whether cells under this rule carry marks, with the odd states alive."""
    return plain_name(text.partition(":")[0]) == "lifehistory"


def _table_and_states(spelling: str) -> tuple[bytes, int]:
    spelling = "".join(_BY_NAME.get(plain_name(spelling), spelling).split())
    if spelling[:3].upper() == "MAP":
        return _map_rule(spelling[3:])
    slashed = spelling.replace("_", "/")
    if slashed.count("/") < 2 and re.search(r"[0-9Ss]C[0-9]+$", slashed):
        raise LifeanimError("write /C before a number of states, or a small c for corner neighbours")
    for form in _SPELLINGS:
        if match := re.fullmatch(form, slashed.lower()):
            parts = match.groupdict("")
            shape = (parts.get("early_shape", "") + parts["shape"]).upper()
            return _table(parts["births"], parts.get("survivals", ""), shape), int(parts.get("states") or 2)
    raise LifeanimError(
        "it is not a Life-like (B3/S23), isotropic (B2-a/S12), MAP or Generations (345/2/4) rule."
        + suggestion(spelling.title(), NAMED_RULES)
    )


def _table(births: str, survivals: str, shape: str) -> bytes:
    if not shape:
        return isotropic_table(births, survivals)
    if shape not in _NEIGHBOURS:
        raise LifeanimError("it can have one V or H")
    most = _NEIGHBOURS[shape].bit_count()
    if not re.fullmatch(f"[0-{most}]*", births + survivals):
        raise LifeanimError(f"with {shape} the conditions are plain counts from 0 to {most}")
    return counting_table(set(map(int, births)), set(map(int, survivals)), _NEIGHBOURS[shape])


def _map_rule(text: str) -> tuple[bytes, int]:
    match = re.fullmatch(r"([A-Za-z0-9+/]{86}|[A-Za-z0-9+/]{22}|[A-Za-z0-9+/]{6})(?:==)?(?:/([0-9]+))?", text)
    if not match:
        raise LifeanimError("MAP must be followed by 86, 22 or 6 characters of base64")
    outcomes = np.unpackbits(np.frombuffer(base64.b64decode(match[1] + "=="), np.uint8))
    seen = _MAP_NEIGHBOURS[len(match[1])] | CENTRE
    # The outcomes are in the order of the neighbourhoods that use only the cells seen.
    _, ranks = np.unique(np.arange(512) & seen, return_inverse=True)
    return outcomes[ranks].tobytes(), int(match[2] or 2)


def _canonical_name(table: bytes, states: int) -> str:
    """The plainest spelling, so that rules that act alike are equal."""
    spellings = [(isotropic_conditions(table, 0), isotropic_conditions(table, CENTRE), "")]
    spellings += [(_counts(table, 0, shape), _counts(table, CENTRE, shape), shape) for shape in _NEIGHBOURS]
    fitting = [spelling for spelling in spellings if _table(*spelling) == table]
    if not fitting:
        outcomes = base64.b64encode(np.packbits(np.frombuffer(table, np.uint8)).tobytes()).decode()
        return "MAP" + outcomes.rstrip("=") + (f"/{states}" if states > 2 else "")
    # Plain counts go before letters, and eight neighbours before fewer.
    births, survivals, shape = min(fitting, key=lambda spelling: (spelling[0] + spelling[1]).islower())
    return f"B{births}/S{survivals}{shape}" if states == 2 else f"{survivals}/{births}/{states}{shape}"


def _counts(table: bytes, centre: int, shape: str) -> str:
    counts = {(n & _NEIGHBOURS[shape]).bit_count() for n in range(512) if n & CENTRE == centre and table[n]}
    return "".join(map(str, sorted(counts)))
