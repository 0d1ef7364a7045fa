"""Predicts from their courses whether ships will ever come near enough to affect one another."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.analysis.ships import Ship, Velocity
from lifeanim.life.box import Box

Floats = NDArray[np.float64]
BARELY = 1e-30  # stands for a speed of 0: an overlap on that axis then lasts for ever, or never comes


class _Fleet(NamedTuple):
    """Ships of one velocity."""

    velocity: Floats
    boxes: Floats  # indexed [ship, top-left or bottom-right, x or y]


def will_meet(ships: list[Ship], radius: int) -> bool:
    """Return whether any two ships of different velocities are on a collision course."""
    return any(
        _heads_into(offsets, fleet.velocity - other.velocity)
        for fleet, other in combinations(_fleets(ships, ships, radius), 2)
        for offsets in _offsets(fleet, other)
    )


def will_cross(ships: list[Ship], streams: list[Ship], source: Velocity, radius: int) -> bool:
    """Return whether any of `ships` will come to a place that one of `streams` has passed.

    More ships follow those of `streams`, from a gun that moves with the velocity `source`. Seen from the
    gun, a stream fills its lane behind its leader. So the danger lies between two courses: the one that
    meets the leader, and the one that meets a ship which stays where the leader is now.
    """
    drift = np.array(source, float)
    for fleet, stream in product(_fleets(ships, ships, radius), _fleets(streams, ships, radius)):
        courses = fleet.velocity - drift, fleet.velocity - stream.velocity
        if courses[1].any() and any(
            _heads_into(offsets, courses[0])
            or _heads_into(offsets, courses[1])
            or _between(offsets, *courses)
            for offsets in _offsets(fleet, stream)
        ):
            return True
    return False


def _fleets(ships: list[Ship], near: list[Ship], radius: int) -> list[_Fleet]:
    """Group ships by velocity. Boxes are measured from the first of `near`, so that floats stay exact."""
    origin = near[0].swept if near else Box(0, 0, 0, 0)
    corners = defaultdict(list)
    for ship in ships:
        box = ship.swept.moved(-origin.x, -origin.y).grown(radius)
        corners[ship.cycle].append([(box.x, box.y), (box.right, box.bottom)])
    return [
        _Fleet(np.array(cycle.displacement) / cycle.period, np.array(boxes, float))
        for cycle, boxes in corners.items()
    ]


def _offsets(fleet: _Fleet, other: _Fleet) -> Iterator[Floats]:
    """Yield, for each ship of a fleet, the boxes of the moves that would bring it to each of the other's."""
    if (fleet.velocity != other.velocity).any():
        for box in fleet.boxes:
            yield other.boxes - box[::-1]


def _heads_into(boxes: Floats, course: Floats) -> bool:
    """Return whether a point that leaves (0, 0) on a course enters any box."""
    times = boxes / np.where(course == 0, BARELY, course)
    first, last = times.min(axis=1).max(axis=1), times.max(axis=1).min(axis=1)
    return bool((last >= np.maximum(first, 0)).any())


def _between(boxes: Floats, course: Floats, other: Floats) -> bool:
    """Return whether the centre of any box lies in the angle between two courses from (0, 0)."""
    if course[0] * other[1] == course[1] * other[0]:
        return False
    shares = np.linalg.solve(np.column_stack([course, other]), boxes.mean(axis=1).T)
    return bool((shares > 0).all(axis=0).any())
