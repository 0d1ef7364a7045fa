"""Finds what the table says of a job: a pattern's ending, or a model's numbers."""

import math
from contextlib import suppress

import numpy as np

from lifeanim.analysis import examine, objects_in
from lifeanim.batches.tasks import Facts
from lifeanim.clips import Shot
from lifeanim.direction.lookahead import GLANCE_EFFORT
from lifeanim.direction.pacing import given_timeline
from lifeanim.errors import LifeanimError
from lifeanim.pattern import pattern_of
from lifeanim.simulations.model import ModelSimulation


def run_without_boards(shot: Shot) -> None:
    """Run a model as far as its film is sure to go, and drop each board once it is measured."""
    options, simulation = shot.options, shot.simulation
    assert isinstance(simulation, ModelSimulation)
    if options.seamless or options.until == "settled":  # those are found by comparing boards
        return
    last = (options.start or 0) + simulation.recording.model.patience
    simulation.recording.reach(
        given_timeline(options).generations_spanned[-1] if options.is_timed else last, ()
    )


def numbers_of(shot: Shot) -> Facts:
    """Return the last value and the mean of each series of a model. Its own values come first."""
    simulation = shot.simulation
    assert isinstance(simulation, ModelSimulation)
    series = simulation.series()
    if len(series) == 2:  # it names nothing, so the mean of each field has to do
        series = simulation.plotted_series()
    names = [
        *(shot.options.curves or ()),
        *simulation.recording.values.columns,
        *list(series)[2:],
        "population",
    ]
    numbers = {"generation": series["generation"][-1].item()}
    for name in filter(series.__contains__, names):
        known = (column := series[name])[np.isfinite(column)]
        numbers[name] = column[-1].item() if np.isfinite(column[-1]) else None
        numbers.setdefault(f"{name}_mean", float(known.mean()) if len(known) else None)
    first = int(series["generation"][0])
    facts = Facts(simulation.about.name, population=numbers["population"], numbers=numbers)
    return facts._replace(first_generation=first, agent_states=simulation.values.agent_names or None)


def quick_facts(shot: Shot, limit: int) -> Facts:
    """Return what can be told at a glance of a pattern that is only to be rendered."""
    if not shot.simulation.pattern:  # the user's own code may be slow, so it is run no further
        limit = min(limit, shot.simulation.timeline.generations_spanned[-1])
    with suppress(LifeanimError):  # it outgrows the engine, but only after the film's end
        return facts_of(shot, limit, effort=GLANCE_EFFORT)
    return Facts(shot.simulation.about.name, shot.simulation.about.rule_name, "unknown")


def facts_of(shot: Shot, limit: int, census: bool = False, effort: float = math.inf) -> Facts:
    """Return a pattern's ending, and with `census` its objects, from one run."""
    simulation, about, objects = shot.simulation, shot.simulation.about, None
    if simulation.pattern:
        findings = examine(simulation.pattern, limit, shot.options.engine, effort)
        ending, population, reached = findings.ending, findings.population, findings.universe.generation
        objects = objects_in(findings) if census else None
    elif census:
        raise LifeanimError("A run of your own cannot have a census. Leave out census and contains.")
    else:
        assert isinstance(simulation, ModelSimulation)
        ending = simulation.ending(limit)
        population = (
            None if ending.settles_at is None else pattern_of(shot).after(ending.settles_at).population
        )
        reached = min(limit, simulation.recording.count - 1)
    dx, dy = ending.displacement or (None, None)
    return Facts(
        *(about.name, about.rule_name, ending.kind, ending.period, dx, dy, ending.settles_at, population),
        gave_up_at=reached if ending.kind == "unknown" else None,
        objects=None if objects is None else dict(objects),
    )
