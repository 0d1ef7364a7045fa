"""Arithmetic on cells: lines, turns, mirrors, and laying some over others."""

import numpy as np

from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.rule.base import Lattice

Cell = tuple[int, int]


def line(start: Cell, end: Cell, state: int, hexagonal: bool) -> Cells:
    """Return a line of cells that touch. They may have state 0, which erases in `overlaid`."""
    across, down = end[0] - start[0], end[1] - start[1]
    steps = max(abs(across), abs(down), abs(across - down) if hexagonal else 0)
    xs, ys = np.rint(np.linspace((0, 0), (across, down), steps + 1)).astype(np.int64).T
    if steps > max(abs(across), abs(down)):  # hexagons do not touch along this diagonal, so go round it
        ys = xs - np.arange(steps + 1) * np.sign(across)
    return Cells(xs + start[0], ys + start[1], np.full(len(xs), state, np.uint8))


def turned(cells: Cells, lattice: Lattice) -> Cells:
    """Return cells turned clockwise about the origin: squares by 90 degrees, and hexagons by 60."""
    return Cells.of(cells.xs - cells.ys if lattice == "hex" else -cells.ys, cells.xs, cells.states)


def mirrored(cells: Cells, lattice: Lattice) -> Cells:
    """Return cells with left and right swapped about the origin."""
    return Cells.of(cells.ys - cells.xs if lattice == "hex" else -cells.xs, cells.ys, cells.states)


def corners(box: Box) -> Cells:
    """Return the cells in the corners of a box."""
    return Cells.of([box.x, box.right - 1] * 2, [box.y] * 2 + [box.bottom - 1] * 2)


def box_between(one: Cell, other: Cell) -> Box:
    """Return the box that has these cells in opposite corners."""
    return Box(*one, 1, 1).union(Box(*other, 1, 1))
