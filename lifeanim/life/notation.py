"""Rules as text: every spelling in, one canonical spelling out. Rule files are `sources`' to find."""

import re
from collections.abc import Iterable
from functools import lru_cache

from lifeanim.errors import LifeanimError, suggestion
from lifeanim.life.bounded import parse_suffix, suffix_text
from lifeanim.life.rule import Rule
from lifeanim.life.rule.built_in import BUILT_IN, built_in_rule
from lifeanim.life.rule.history import History
from lifeanim.life.rule.larger import parse_larger
from lifeanim.life.rule.lifelike import LifeLike
from lifeanim.life.rule.lifelike_notation import parse_lifelike
from lifeanim.life.rule.names import NAMED_RULES, plain_name
from lifeanim.life.topology import Topology

_LONGEST_RULE = 2000  # HROT notation can list many counts
_BY_NAME = {plain_name(name): spelling for name, spelling in NAMED_RULES.items()}
_TABLES_BY_NAME = {plain_name(name): name for name in BUILT_IN}


class UnknownRule(LifeanimError):
    """A rule in no notation and with no name that we know. It may be the name of a rule file."""


@lru_cache(maxsize=256)
def parse_rule(text: str) -> tuple[Rule, Topology | None]:
    """Return the rule, and the world that its suffix asks for, if it has one."""
    spelling, colon, suffix = text.strip().partition(":")
    try:
        if len(text) > _LONGEST_RULE:
            raise LifeanimError(f"no rule is longer than {_LONGEST_RULE:,} characters")
        if not (rule := _history(spelling) or _plain_rule(spelling)):
            raise UnknownRule(
                "it is not a Life-like (B3/S23), isotropic (B2-a/S12), MAP, Generations (345/2/4), "
                "Larger than Life (R5,C2,S33-57,B34-45) or Wolfram (W30) rule, nor a built-in name."
                + name_suggestion(spelling)
            )
        return rule, parse_suffix(suffix) if colon else None
    except LifeanimError as error:
        ending = "" if str(error).endswith((".", "?")) else "."
        raise type(error)(f"Cannot run the rule {text.strip()[:120]!r}: {error}{ending}") from None


def is_built_in(text: str) -> bool:
    """Return whether a text is a rule that needs no file."""
    try:
        return bool(parse_rule(text))
    except LifeanimError:
        return False


def is_nickname(text: str) -> bool:
    """Return whether a text is one of our names for a rule other than Life, and not a notation."""
    name = plain_name(text)
    return name != "life" and (name in _BY_NAME or name in _TABLES_BY_NAME)


def rule_text(rule: Rule, topology: Topology) -> str:
    """Return the rule's name with the suffix for its world, as Golly reads it."""
    return rule.name + suffix_text(topology)


def name_suggestion(name: str, others: Iterable[str] = ()) -> str:
    """Return a sentence to append to an error, if a name is near a built-in rule's or one of `others`."""
    return suggestion(name.title(), [*NAMED_RULES, *BUILT_IN, "LifeHistory", *others])


def _plain_rule(spelling: str) -> Rule | None:
    """Return the rule with this name or notation, of any family but History."""
    if table := _TABLES_BY_NAME.get(plain_name(spelling)):
        return built_in_rule(table)
    spelling = "".join(_BY_NAME.get(plain_name(spelling), spelling).split())
    return parse_larger(spelling) or parse_lifelike(spelling)


def _history(spelling: str) -> History | None:
    """Return the rule that a name ending in History or Super gives."""
    ending = re.search(r"[\s_-]*(?:history|super)\s*$", spelling, re.IGNORECASE)
    if not ending or not (base := _plain_rule(spelling[: ending.start()])):
        return None
    if not isinstance(base, LifeLike) or base.states > 2 or base.table[0]:
        raise LifeanimError("only a Life-like rule of two states and without B0 has a History")
    return History(base)
