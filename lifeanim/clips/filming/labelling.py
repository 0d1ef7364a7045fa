"""Decides when each label of a shot shows, and on which side of its cells, once for the whole shot."""

import logging
import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.clips.filming.following import Course, find_course
from lifeanim.direction.layout import Layout, longest_text
from lifeanim.direction.plan import Plan
from lifeanim.direction.survey import Survey
from lifeanim.errors import naming
from lifeanim.life.box import Box
from lifeanim.life.recording import RunEnded
from lifeanim.life.topology import Topology
from lifeanim.options import Scene
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.colours.palette import BACKGROUND, Palette
from lifeanim.render.overlays.labels import Label, Side, Tag, moved_inside
from lifeanim.render.overlays.marks import Mark
from lifeanim.render.painter import Painter
from lifeanim.render.view import View

log = logging.getLogger("lifeanim")

FADE_SECONDS = Fraction(3, 10)
SAMPLES = 24  # frames in which the sides are compared, beside the middle one of each label
STREAM_FRAMES = 300  # how far ahead a stream is looked at, since its end is not known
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


@dataclass(frozen=True)
class _PlannedLabel:
    """A label, and all that was decided for it."""

    tag: Tag
    course: Course
    frames: range  # the source frames that show it
    side: Side = Side(0, -1, 1)  # noqa: RUF009 (it is a tuple)


class _Sample(NamedTuple):
    """One frame, as far as it matters to where labels lie."""

    source_frame: int
    view: View
    generation: int
    occupied: NDArray[np.bool_]  # whether there are cells, for each `COARSENESS` pixels


class Labels:
    """The labels of a shot. A frame's marks depend on no other frame, so the shot can start anywhere."""

    def __init__(self, scene: Scene, survey: Survey, plan: Plan, layout: Layout, palette: Palette) -> None:
        self._plan, self._palette, self._topology = plan, palette, survey.pattern.topology
        above, below = layout.insets
        self._room = Box.between(
            0, above, layout.cell_area.width, layout.cell_area.height - below
        )  # for tags
        self._labels: list[_PlannedLabel] = []
        unplaced = []
        for number, table in enumerate(scene.labels or (), 1):
            label = Label.of(table)
            longest = longest_text(label.text, scene, survey, plan.timeline)
            with naming(f"label {number}: "):
                course = self._course(label, survey)
            tag = Tag(label, longest, layout.cell_area[2:], layout.size, scene.font)
            unplaced.append(_PlannedLabel(tag, course, self._frames_of(label, course)))
        samples = list(self._samples(unplaced, survey))
        for number, one in enumerate(unplaced, 1):
            shown = [sample for sample in samples if self._target_in(one, sample)]
            if not shown:
                self._warn_unseen(number, one)
            self._labels.append(replace(one, side=self._best_side(one, shown, unplaced)))

    def marks(
        self, view: View, time: Fraction, fill: Callable[[str], str], source_frame: int | None = None
    ) -> list[Mark]:
        """Return the labels at a time, in generations. In a frame of the film, they also fade in and out."""
        picture = Box(0, 0, view.width, view.height) if source_frame is None else self._room
        tags, pointers, words = list[Box](), list[Mark](), list[Mark]()
        for one in self._labels:
            opacity = _shows_at(one, time) if source_frame is None else self._fade(one, source_frame)
            target, nearness = self._target(one, view, time)
            if opacity := opacity * nearness:
                tags.append(tag := one.tag.kept_clear(one.tag.beside(target, one.side), picture, tags))
                pointers += one.tag.pointer_marks(target, tag, self._palette, opacity)
                words += one.tag.tag_marks(fill(one.tag.label.text), tag, self._palette, opacity)
        return pointers + words

    @property
    def _known_frames(self) -> int:
        """The source frames that may be looked at beforehand."""
        timeline = self._plan.timeline
        return STREAM_FRAMES if timeline.is_stream else timeline.source_frames

    def _course(self, label: Label, survey: Survey) -> Course:
        """Return how a label moves."""
        if not label.follow:
            return Course()
        timeline, world = self._plan.timeline, survey.launch()
        world.advance(timeline.start if label.first is None else label.first)
        end = timeline.generation(self._known_frames - 1)
        return find_course(label, world, survey.pattern, end if label.last is None else min(label.last, end))

    def _frames_of(self, label: Label, course: Course) -> range:
        """Return the source frames whose generations are a label's."""
        timeline = self._plan.timeline
        frames, last = range(timeline.source_frames), _last_generation(label, course)
        first = bisect_left(frames, label.first or 0, key=timeline.generation)
        return frames[first : bisect_right(frames, last, key=timeline.generation)]

    def _fade(self, one: _PlannedLabel, source_frame: int) -> float:
        """Return a label's opacity. It fades within its own frames, but not at either end of the shot."""
        timeline, frames = self._plan.timeline, one.frames
        if source_frame not in frames:
            return 0
        usual = round(FADE_SECONDS * timeline.fps * timeline.source_frames / timeline.frames)
        steps = min(usual, len(frames) // 3) + 1
        since = source_frame - frames.start + 1 if frames.start else steps
        left = frames.stop - source_frame if frames.stop < timeline.source_frames else steps
        return min(since, left, steps) / steps

    def _target(self, one: _PlannedLabel, view: View, time: Fraction) -> tuple[Box, float]:
        """Return a label's outline or dot, and an opacity that falls to 0 as that leaves the picture."""
        em, picture = one.tag.em, Box(0, 0, view.width, view.height)
        target = one.tag.target(view, _distance_moved(one, time, self._topology))
        shown = picture
        if (crop := self._plan.crop) and not view.hexagonal:
            corners = (
                *view.pixel_at(*map(Fraction, crop[:2])),
                *view.pixel_at(Fraction(crop.right), Fraction(crop.bottom)),
            )
            shown = Box.between(*map(round, corners)).overlap(picture) or picture
        away = max(
            shown.x - target.right,
            target.x - shown.right,
            shown.y - target.bottom,
            target.y - shown.bottom,
            0,
        )
        return target.overlap(picture.grown(2 * em)) or target, max(em - away, 0) / em

    def _target_in(self, one: _PlannedLabel, sample: _Sample) -> Box | None:
        """Return a label's outline or dot in a sample, if it shows there."""
        if sample.source_frame not in one.frames:
            return None
        target, nearness = self._target(one, sample.view, Fraction(sample.generation))
        return target if nearness else None

    def _samples(self, labels: Sequence[_PlannedLabel], survey: Survey) -> Iterator[_Sample]:
        """Yield frames from all through the shot, with at least one of each label."""
        known = self._known_frames
        numbers = {round(place) for place in np.linspace(0, known - 1, SAMPLES).tolist()}
        numbers |= {
            number
            for one in labels
            if one.frames
            for number in (one.frames[0], one.frames[len(one.frames) // 2])
            if number < known
        }
        world = survey.launch()
        with suppress(RunEnded):
            for number in sorted(numbers):
                view, generation = self._plan.camera.view_at(number), self._plan.timeline.generation(number)
                world.advance(generation - world.generation)
                width, height = (math.ceil(side / COARSENESS) for side in (view.width, view.height))
                coarse = replace(view, zoom=view.zoom / COARSENESS, width=width, height=height)
                pixels = Painter(world, RasterStyle(self._palette), self._plan.crop).paint(coarse)
                yield _Sample(number, view, generation, pixels != BACKGROUND)

    def _best_side(
        self, one: _PlannedLabel, samples: Sequence[_Sample], labels: Sequence[_PlannedLabel]
    ) -> Side:
        """Return the side on which a label hides least, given those that have been placed before it."""
        costs = dict(SIDES)
        for sample in samples:
            picture, own = self._room, self._target_in(one, sample)
            assert own
            targets = [target for other in labels if (target := self._target_in(other, sample))]
            tags = [
                other.tag.kept_clear(other.tag.beside(target, other.side), picture).grown(other.tag.em // 2)
                for other in self._labels
                if (target := self._target_in(other, sample))
            ]
            for side in costs:
                tag = one.tag.kept_clear(wanted := one.tag.beside(own, side), picture)
                pointer = _box_of_pointer(own, tag)
                cost = OFF_PICTURE_COST * math.dist(tag[:2], wanted[:2]) / one.tag.em
                cost += ON_CELLS_COST * _share_on_cells(tag.grown(one.tag.em // 3), sample)
                cost += ON_CELLS_COST * _share_on_cells(pointer, sample) / 10
                on_targets = _share_on(tag.grown(one.tag.em // 2), targets)
                cost += ON_TARGET_COST * on_targets + ON_TAG_COST * _share_on(tag, tags)
                tags_crossed = sum(map(bool, map(pointer.overlap, tags)))
                costs[side] += (cost + tags_crossed) / len(samples)
        return min(costs, key=costs.__getitem__)

    def _warn_unseen(self, number: int, one: _PlannedLabel) -> None:
        """Warn of a label that no frame shows."""
        timeline = self._plan.timeline
        if not one.frames:
            log.warning(
                "Label %d never shows: no frame is within its from and to. "
                "The frames run from generation %s to %s.",
                number, f"{timeline.start:,}", f"{timeline.generation(timeline.source_frames - 1):,}",
            )  # fmt: skip
        elif one.frames[0] < self._known_frames and not self._plan.camera.moves:
            log.warning(
                "Label %d is outside the view, which is %d,%d,%d,%d.",
                number,
                *self._plan.camera.view_at(0).cells,
            )


def _last_generation(label: Label, course: Course) -> float:
    """Return the generation in which a label ends: its own last, or that of the object that it follows."""
    return min((last for last in (label.last, course.last) if last is not None), default=math.inf)


def _shows_at(one: _PlannedLabel, time: Fraction) -> float:
    """Return 1 if a time is within a label's generations, and else 0."""
    return float(
        (one.tag.label.first or 0) <= math.floor(time) <= _last_generation(one.tag.label, one.course)
    )


def _distance_moved(one: _PlannedLabel, time: Fraction, topology: Topology) -> tuple[Fraction, Fraction]:
    """Return how far a label's cells have moved. On a torus they come back over the opposite edge."""
    dx, dy = (pace * (time - one.course.origin) for pace in one.course.velocity)
    if topology.kind != "T" or not (dx or dy):
        return dx, dy
    x, y, width, height = one.tag.label.box or (*(one.tag.label.at or ()), 1, 1)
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


def _share_on(tag: Box, others: Sequence[Box]) -> float:
    """Return the share of a tag that lies on other boxes."""
    return sum(common.area for other in others if (common := tag.overlap(other))) / tag.area


def _share_on_cells(tag: Box, sample: _Sample) -> float:
    """Return the share of a tag that lies on cells."""
    left, top, right, bottom = (max(edge, 0) // COARSENESS for edge in (*tag[:2], tag.right, tag.bottom))
    under = sample.occupied[top : bottom + 1, left : right + 1]
    return float(under.mean()) if under.size else 0
