"""Running a pattern: the Universe protocol, three engines, and the choice between them."""

from lifeanim.engines.choice import ENGINES, launch
from lifeanim.engines.kernel import evolve
from lifeanim.engines.universe import Universe

__all__ = ["ENGINES", "Universe", "evolve", "launch"]
