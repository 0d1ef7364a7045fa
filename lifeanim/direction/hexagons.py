"""Adapts a plan that was made for square cells to hexagons, whose rows lean."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction

from lifeanim.direction.plan import Plan
from lifeanim.direction.simulation import Simulation
from lifeanim.options import Options
from lifeanim.render.camera import Camera
from lifeanim.render.view import ROW_PITCH, HexView, Size


@dataclass(frozen=True)
class HexCamera:
    """Looks at the same place as a camera for square cells."""

    square: Camera
    size: Size
    scale: Fraction  # of the zoom

    @property
    def moves(self) -> bool:
        return self.square.moves

    @property
    def zooms(self) -> bool:
        return self.square.zooms

    def view_at(self, frame: int) -> HexView:
        view = self.square.view_at(frame)
        middle = view.cell_at(view.width / 2, view.height / 2)
        return HexView.around(*middle, view.zoom * self.scale, self.size)


def has_hexagons(simulation: Simulation) -> bool:
    """Return whether cells are drawn as hexagons: because that was asked for, or else for their rule."""
    lattice = simulation.pattern.rule.lattice if simulation.pattern else "square"
    return (simulation.options.shape or lattice) == "hex"


def on_hexagons(options: Options, plan: Plan) -> Plan:
    """Return a plan that shows all the cells that this one does: in a wider picture, or else smaller."""
    first, loop = plan.camera.view_at(0), plan.timeline.loop
    # The leaning picture sees more of the plane, and a gun or a puffer repeats only where it was framed.
    crop = plan.crop or (first.cells if loop and not loop.lead and not plan.camera.moves else None)
    if not (options.size or plan.camera.zooms):
        size = _leaning((first.width, first.height), first.zoom)
        return replace(plan, camera=HexCamera(plan.camera, size, Fraction(1)), room=size, crop=crop)
    size, scale = (first.width, first.height), Fraction(1)
    if not (options.cell or options.keyframes):
        whole: tuple[Fraction | int, Fraction | int] = size
        if plan.crop and not plan.camera.moves:
            whole = plan.crop.width * first.zoom, plan.crop.height * first.zoom
        scale = min(map(Fraction, size, _leaning(whole, first.zoom)))
    return replace(plan, camera=HexCamera(plan.camera, size, scale), crop=crop)


def _leaning(size: tuple[Fraction | int, Fraction | int], zoom: Fraction) -> Size:
    """Return the pixels that a rectangle of square cells takes as hexagons, with room for their points."""
    width, height = size
    return math.ceil(width + Fraction(height, 2)), math.ceil(height * ROW_PITCH + zoom / 2)
