"""From what was asked for to what will be drawn."""

from lifeanim.plan.director import Director, Thrift, look_of
from lifeanim.plan.plan import Plan

__all__ = ["Director", "Plan", "Thrift", "look_of"]
