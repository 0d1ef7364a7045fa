"""Finds the cells of an object that a census has named."""

from lifeanim.life.pattern import Pattern
from lifeanim.sources import catalogue, load


def load_object(name: str) -> Pattern:
    """Return the object of a catalogue name or an apgcode, even if there is a file called `block`."""
    entry = catalogue.find(name)
    return load(entry.rle, rule=entry.rule) if entry else load(name)
