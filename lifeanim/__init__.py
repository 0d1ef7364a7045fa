"""Conway's Game of Life as animations. These names are the whole public API."""

from lifeanim.analysis import Ending
from lifeanim.animation import Animation, animate, card, census, identify, load, model, panels, sequence
from lifeanim.batches import JobResult, batch
from lifeanim.engines import evolve
from lifeanim.errors import LifeanimError
from lifeanim.export.encoding import Saved
from lifeanim.export.registration import register_writer as _register_writer
from lifeanim.models.board import Board
from lifeanim.pattern import Pattern
from lifeanim.render.frame import Frame
from lifeanim.version import __version__

__all__ = [
    "Animation",
    "Board",
    "Ending",
    "Frame",
    "JobResult",
    "LifeanimError",
    "Pattern",
    "Saved",
    "__version__",
    "animate",
    "batch",
    "card",
    "census",
    "evolve",
    "identify",
    "load",
    "model",
    "panels",
    "sequence",
]

_register_writer()
