"""Decides on which side of its cells each label lies, once for the whole shot."""

import logging
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.direction.bar_maker import longest_text, phone_margins
from lifeanim.direction.label_timing import PlannedLabel
from lifeanim.direction.layout import Layout
from lifeanim.direction.plan import Cue, Plan
from lifeanim.direction.simulation import Simulation
from lifeanim.errors import naming
from lifeanim.life.box import Box
from lifeanim.life.topology import Topology
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.colours.palette import BACKGROUND
from lifeanim.render.overlays.labels import Pointer, Side, Tag, moved_inside, spotlight_marks
from lifeanim.render.overlays.marks import Mark
from lifeanim.render.overlays.templates import fill_template
from lifeanim.render.painter import Painter
from lifeanim.render.view import View

log = logging.getLogger("lifeanim")

SAMPLES = 24  # frames in which the sides are compared, beside the middle one of each label
MOST_SAMPLES = 40  # of them all, that one label is tried in
COARSENESS = 8  # pixels of a frame to each one of a sample
# Each side, and what it costs before anything is in its way. Above reads best, and near is better than far.
SIDES = {
    Side(across, down, distance): cost + distance / 2
    for distance in (1.0, 2.4, 4.0, 6.0)
    for across, down, cost in (
        *((0, -1, 0), (0, 1, 0.2), (1, 0, 0.3), (-1, 0, 0.4)),
        *((1, -1, 0.5), (-1, -1, 0.6), (1, 1, 0.6), (-1, 1, 0.7)),
    )
}
# What it costs to be an em out of the picture, and to lie wholly on cells, on an outline or on another tag.
OFF_PICTURE_COST, ON_CELLS_COST, ON_TARGET_COST, ON_TAG_COST = 0.6, 60, 40, 200


class _Sample(NamedTuple):
    """One frame, as far as it matters to where labels lie."""

    targets: dict[int, Box]  # the outline or dot of each label that shows
    tags: list[Box]  # of the labels that have been placed so far, with room around them
    occupied: NDArray[np.bool_]  # whether there are cells, for each `COARSENESS` pixels


class Labels:
    """The labels of a shot. A frame's marks depend on no other frame, so the shot can start anywhere."""

    def __init__(self, simulation: Simulation, plan: Plan, layout: Layout, style: RasterStyle) -> None:
        self._plan, self._style, self._topology = plan, style, simulation.topology
        self._palette = style.palette
        self._picture, (above, below) = layout.cell_area[2:], layout.insets
        margin = phone_margins(simulation.options).side
        width, height = self._picture
        self._room = Box.between(margin, above, width - margin, height - below)  # for tags
        self._tags: list[Tag] = []
        for one in plan.labels:
            with naming(f"{one.name}: "):
                longest = longest_text(one.label.text, simulation)
            self._tags.append(Tag(one.label, longest, self._picture, layout.size, simulation.options.font))
        self._sides: list[Side] = []
        samples = list(self._samples(simulation))
        for number, (one, tag) in enumerate(zip(plan.labels, self._tags, strict=True)):
            shown = [sample for sample in samples if number in sample.targets]
            if not shown:
                self._warn_unseen(one)
            tried = shown[:: len(shown) // (MOST_SAMPLES + 1) + 1] if tag.has_words else []
            side = tag.arrow_side() or self._best_side(number, tried)
            self._sides.append(side)
            for sample in shown if tag.has_words else ():
                box = tag.kept_clear(tag.beside(sample.targets[number], side), self._room)
                sample.tags.append(box.grown(tag.em // 2))

    def marks(self, cue: Cue, values: Mapping[str, object]) -> tuple[list[Mark], list[Mark]]:
        """Return the fills of a cue's labels, which lie under any counts, and their other marks."""
        size, palette = (cue.view.width, cue.view.height), self._palette
        room = self._room if size == self._picture else Box(0, 0, *size)
        boxes, lit = list[Box](), list[tuple[Pointer, float]]()
        fills, pointers, words = list[Mark](), list[Mark](), list[Mark]()
        for number, opacity in cue.labels.items():
            tag, (pointer, nearness) = self._tags[number], self._pointer(number, cue.view, cue.generation)
            opacity *= nearness
            if not opacity:
                continue
            box = tag.beside(pointer.target, self._sides[number])
            if tag.has_words:
                box = tag.kept_clear(box, room, boxes)
                boxes.append(box)
                words += tag.tag_marks(fill_template(tag.label.text, values), box, palette, opacity)
            if tag.label.spotlight:
                lit.append((pointer, opacity))
            fills += tag.fill_marks(pointer, palette, opacity)
            pointers += tag.pointer_marks(pointer, box, palette, opacity)
        return fills, [*spotlight_marks(lit, size), *pointers, *words]

    def _pointer(self, number: int, view: View, time: Fraction) -> tuple[Pointer, float]:
        """Return where a label points, and an opacity that falls to 0 as that leaves the picture."""
        em, picture = self._tags[number].em, Box(0, 0, view.width, view.height)
        shift = _distance_moved(self._plan.labels[number], time, self._topology)
        line, margin = self._style.line_width(view.zoom), self._plan.outline_margin
        pointer = self._tags[number].pointer(view, shift, line, margin)
        target, shown = pointer.bounds, picture
        if self._plan.crop and not view.hexagonal:
            shown = Box.between(*view.edges_of(self._plan.crop)).overlap(picture) or picture
        away_across = max(shown.x - target.right, target.x - shown.right)
        away = max(away_across, shown.y - target.bottom, target.y - shown.bottom, 0)
        near = pointer.target.overlap(picture.grown(2 * em + pointer.line))
        return pointer._replace(target=near or pointer.target), max(em - away, 0) / em

    def _samples(self, simulation: Simulation) -> Iterator[_Sample]:
        """Yield frames from all through the shot, with at least one of each label."""
        plan, world = self._plan, simulation.launcher()()
        frames = set(plan.timeline.sample_frames(SAMPLES))
        frames |= {one.frames[at] for one in plan.labels if one.frames for at in (0, len(one.frames) // 2)}
        for frame in sorted(frames):
            view, generation = plan.camera.view_at(frame), plan.timeline.generation(frame)
            world.advance(generation - world.generation)
            width, height = (math.ceil(side / COARSENESS) for side in (view.width, view.height))
            coarse = replace(view, zoom=view.zoom / COARSENESS, width=width, height=height)
            pixels = Painter(world, RasterStyle(self._palette), plan.crop).paint(coarse)
            found = {
                number: self._pointer(number, view, Fraction(generation))
                for number, one in enumerate(plan.labels)
                if frame in one.frames
            }
            targets = {number: pointer.target for number, (pointer, nearness) in found.items() if nearness}
            yield _Sample(targets, [], ~np.isin(pixels, (BACKGROUND, self._palette.of_state[0])))

    def _best_side(self, number: int, samples: Sequence[_Sample]) -> Side:
        """Return the side on which a label hides least, given those that have been placed before it."""
        one, costs = self._tags[number], np.array(list(SIDES.values()), float)
        for sample in samples:
            own = sample.targets[number]
            wanted = [one.beside(own, side) for side in SIDES]
            tags = [one.kept_clear(box, self._room) for box in wanted]
            lines = [_box_of_pointer(own, tag) for tag in tags]
            roomy = [tag.grown(one.em // 2) for tag in tags]
            cost = np.array([
                OFF_PICTURE_COST * math.dist(tag[:2], box[:2]) / one.em
                + ON_CELLS_COST * _share_on_cells(tag.grown(one.em // 3), sample)
                + ON_CELLS_COST * _share_on_cells(line, sample) / 10
                for box, tag, line in zip(wanted, tags, lines, strict=True)
            ])  # fmt: skip
            targets = list(sample.targets.values())
            cost += ON_TARGET_COST * _overlaps(roomy, targets).sum(axis=1) / roomy[0].area
            cost += ON_TAG_COST * _overlaps(tags, sample.tags).sum(axis=1) / tags[0].area
            costs += (cost + np.count_nonzero(_overlaps(lines, sample.tags), axis=1)) / len(samples)
        return list(SIDES)[costs.argmin()]

    def _warn_unseen(self, one: PlannedLabel) -> None:
        """Warn of a label that no frame shows."""
        timeline, camera, name = self._plan.timeline, self._plan.camera, one.name.capitalize()
        if not one.frames:
            log.warning(
                "%s never shows: no frame is within its from and to. "
                "The frames run from generation %s to %s.",
                name, f"{timeline.start:,}", f"{timeline.generation(timeline.source_frames - 1):,}",
            )  # fmt: skip
        elif not camera.moves:
            log.warning("%s is outside the view, which is %d,%d,%d,%d.", name, *camera.view_at(0).cells)


def _distance_moved(one: PlannedLabel, time: Fraction, topology: Topology) -> tuple[Fraction, Fraction]:
    """Return how far a label's cells have moved. On a torus they come back over the opposite edge."""
    dx, dy = (pace * (time - one.course.origin) for pace in one.course.velocity)
    if topology.kind != "T" or not (dx or dy):
        return dx, dy
    x, y, width, height = one.label.box or (*(one.label.at or ()), 1, 1)
    x, y = x + Fraction(width, 2), y + Fraction(height, 2)
    if topology.width:
        dx = (x + dx) % topology.width - x
    if topology.height:
        dy = (y + dy) % topology.height - y
    return dx, dy


def _box_of_pointer(target: Box, tag: Box) -> Box:
    """Return a box around the line from a target to its tag."""
    middle = Box(target.x + target.width // 2, target.y + target.height // 2, 1, 1)
    start = moved_inside(middle, tag)
    return start.union(moved_inside(start, target))


def _overlaps(boxes: Sequence[Box], others: Sequence[Box]) -> NDArray[np.float64]:
    """Return the area that each box shares with each of the others."""
    rows, columns = np.array(boxes, float)[:, None], np.array(others, float).reshape(1, -1, 4)
    ends = np.minimum(rows[..., :2] + rows[..., 2:], columns[..., :2] + columns[..., 2:])
    starts = np.maximum(rows[..., :2], columns[..., :2])
    return np.maximum(ends - starts, 0).prod(axis=2)


def _share_on_cells(tag: Box, sample: _Sample) -> float:
    """Return the share of a tag that lies on cells."""
    left, top, right, bottom = (max(edge, 0) // COARSENESS for edge in (*tag[:2], tag.right, tag.bottom))
    under = sample.occupied[top : bottom + 1, left : right + 1]
    return np.count_nonzero(under) / under.size if under.size else 0
