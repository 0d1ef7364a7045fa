"""Decides in which frames each label of a shot shows, and how it moves."""

from bisect import bisect_left, bisect_right
from fractions import Fraction
from typing import NamedTuple

from lifeanim.direction.cues import with_frames
from lifeanim.direction.following import Course, find_course
from lifeanim.direction.simulation import Simulation
from lifeanim.direction.timeline import Timeline
from lifeanim.direction.track import Track
from lifeanim.errors import naming
from lifeanim.life.limits import MAX_GENERATION
from lifeanim.render.overlays.labels import Label

FADE_SECONDS = Fraction(3, 10)


class PlannedLabel(NamedTuple):
    """A label, and when and where it shows."""

    name: str  # for messages
    label: Label
    course: Course
    frames: range  # the source frames that show it
    opacity: Track

    def shows_in(self, generation: int) -> bool:
        """Return whether a generation is among the label's own."""
        return (self.label.first or 0) <= generation <= _last_generation(self.label, self.course)


def plan_labels(simulation: Simulation, timeline: Timeline) -> tuple[PlannedLabel, ...]:
    """Return a shot's labels, and then its cues'. One that the next cue has too stays on."""
    options, whole = simulation.options, range(timeline.source_frames)
    spans = [(f"label {number}", Label.of(one), whole) for number, one in enumerate(options.labels or (), 1)]
    showing: dict[Label, int] = {}  # the labels of the cue before, by their places in `spans`
    for cue_number, (cue, frames) in enumerate(with_frames(options, timeline), 1):
        before, showing = showing, {}
        for number, label in enumerate(map(Label.of, cue.get("labels", ())), 1):
            if (place := before.get(label)) is None:
                place = len(spans)
                spans.append((f"cue {cue_number}: label {number}", label, frames))
            spans[place] = (spans[place][0], label, range(spans[place][2].start, frames.stop))
            showing[label] = place
    return tuple(_planned(*span, simulation, timeline) for span in spans)


def _planned(
    name: str, label: Label, frames: range, simulation: Simulation, timeline: Timeline
) -> PlannedLabel:
    """Plan a label that shows in those of `frames` that are within its own generations."""
    course = Course()
    if label.follow:
        first, last = (timeline.generation(frame) for frame in (max(frames.start - 1, 0), frames[-1]))
        world = simulation.launcher()()
        world.advance(first if label.first is None else label.first)
        with naming(f"{name}: "):
            course = find_course(label, world, simulation, min(last, _last_generation(label, course)))
    begin = bisect_left(frames, label.first or 0, key=timeline.generation)
    frames = frames[begin : bisect_right(frames, _last_generation(label, course), key=timeline.generation)]
    return PlannedLabel(name, label, course, frames, _fading(frames, timeline))


def _fading(frames: range, timeline: Timeline) -> Track:
    """Return a label's opacity. It fades within its own frames, but not at either end of the shot."""
    usual = round(FADE_SECONDS * timeline.fps * timeline.source_frames / timeline.frames)
    steps = min(usual, len(frames) // 3) + 1
    rise = [(frames.start - 1, 0), (frames.start + steps - 1, 1)] if frames.start else [(-1, 1)]
    fall = [(frames.stop - steps, 1), (frames.stop, 0)] if frames.stop < timeline.source_frames else []
    return Track.through(rise + fall)


def _last_generation(label: Label, course: Course) -> int:
    """Return the generation in which a label ends: its own last, or that of the object that it follows."""
    return min(last for last in (label.last, course.last, MAX_GENERATION) if last is not None)
