"""Running a pattern: the `Universe` base class, three engines, and the choice between them."""

from lifeanim.engines.auto import launch
from lifeanim.engines.choice import ENGINES, obstacle
from lifeanim.engines.loading import expect_much_work
from lifeanim.engines.universe import Universe
from lifeanim.life.kernel import evolve

__all__ = ["ENGINES", "Universe", "evolve", "expect_much_work", "launch", "obstacle"]
