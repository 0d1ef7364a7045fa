"""Opens a source as one of the two kinds of `Simulation`: a pattern under a rule, or a user's own model."""

import logging

from lifeanim import sources
from lifeanim.direction.simulation import Simulation
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.models.arrays import read_array_file
from lifeanim.models.files import read_model_file
from lifeanim.models.kinds import AnySource
from lifeanim.models.parameters import takes_rng
from lifeanim.options import Options
from lifeanim.simulations.model import ModelSimulation, record
from lifeanim.simulations.rule import RuleSimulation

log = logging.getLogger("lifeanim")


def open_simulation(source: AnySource, options: Options) -> Simulation:
    """Return the simulation of a source, which holds it as it is now, whatever changes afterwards."""
    source = sources.snapshot(source) if isinstance(source, str) and source == "-" else source  # read it once
    if recording := record(source, options):
        return ModelSimulation(options, None, source, recording)
    try:
        return RuleSimulation.of(source, options)
    except LifeanimError as error:
        is_array = hasattr(source, "__array__") or isinstance(source, list) or read_array_file(source)
        if not is_array or options.rule or (isinstance(error, UsageError) and not options.states):
            raise
        raise type(error)(
            f"{error} For your own model, give a step function as rule, an array [t, y, x], or time_axis=0 "
            "if each row is a generation."
        ) from None


def report_new_seed() -> int:
    """Draw a seed, say which, and return it."""
    seed = sources.draw_seed()
    log.warning("Drew seed %d. Give it as the seed to get this again.", seed)
    return seed


def uses_seed(source: AnySource) -> bool:
    """Return whether a source needs a seed: it is a soup, or a model that asks for random numbers."""
    if file := read_model_file(source):
        return takes_rng(file.function) or file.uses_random
    return sources.is_soup(source) or takes_rng(source)
