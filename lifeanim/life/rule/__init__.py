"""Rules: the `Rule` base class, and one module for each family. `life.notation` reads their names."""

from lifeanim.life.rule.base import MAX_STATES, Colour, Rule
from lifeanim.life.rule.lifelike import LIFE

__all__ = ["LIFE", "MAX_STATES", "Colour", "Rule"]
