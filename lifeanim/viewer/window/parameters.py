"""The values of a model that the window has controls for, and the options that change them."""

import math
from collections.abc import Mapping
from decimal import Context, Decimal
from numbers import Integral, Real
from typing import Any

from lifeanim.clips import Clip
from lifeanim.simulations.model import ModelSimulation
from lifeanim.sources import draw_seed

SEED = "seed"
_TWO_DIGITS = Context(prec=2)


def parameters_in(clip: Clip) -> dict[str, Any]:
    """Return the parameters of a model that can be started again, and then any seed."""
    simulation = clip.contents.simulation
    if not (isinstance(simulation, ModelSimulation) and (model := simulation.recording.model).repeatable):
        return {}
    return {**model.params, **({} if model.seed is None or SEED in model.params else {SEED: model.seed})}


def with_values(clip: Clip, values: Mapping[str, Any]) -> Clip:
    """Return a model's clip with other values, of which those that it does not have are left out."""
    simulation = clip.contents.simulation
    if not (isinstance(simulation, ModelSimulation) and values):
        return clip
    known = simulation.recording.model.params
    params = {name: values[name] for name in values if name in known}
    seed = values[SEED] if SEED in values and SEED not in known else clip.options.seed
    options = {SEED: draw_seed() if seed is None else seed}
    return clip.with_options(options | {"params": params} if params else options)


def is_number(value: object) -> bool:
    """Return whether a value can be raised and lowered."""
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def nudged(name: str, value: Any, up: bool) -> float:
    """Return the next number of two digits, such as 0.011 after 0.01, or for a seed the next whole one."""
    sign, number = 1 if up else -1, Decimal(str(value))
    if isinstance(value, Integral) and (abs(number) <= 10 or name == SEED):
        return int(value) + sign
    if not value:
        return sign / 100
    step = _TWO_DIGITS.next_plus if up else _TWO_DIGITS.next_minus
    return (int if isinstance(value, Integral) else float)(step(number))


def as_typed(value: object) -> str:
    """Return a value on one line."""
    return " ".join(str(value).split())
