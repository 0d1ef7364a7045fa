"""Turns the `cues` option into a timeline and a camera."""

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Any

from lifeanim.direction import taste
from lifeanim.direction.timeline import Timeline
from lifeanim.direction.track import Track
from lifeanim.direction.zoom import zoom_to_fill
from lifeanim.errors import UsageError
from lifeanim.life.box import Box
from lifeanim.options import Options
from lifeanim.options.limits import MAX_CELL, MAX_FRAMES
from lifeanim.render.camera import Camera, FixedCamera, Keyframe, KeyframeCamera
from lifeanim.render.view import Size, View

Table = Mapping[str, Any]

SHORTEST_SECONDS = 2  # of a cue that gives no length
CHARACTERS_A_SECOND, NOTICING_SECONDS = 15, 1  # the pace of subtitles, and the time to find the words
FOLLOWED_SPEED, COUNTED_SPEED = 8, Fraction(1, 2)  # generations a second: for cells, and for their counts
LONGEST_RUN_SECONDS = 12  # a cue that gives no length hurries rather than take longer
MOVE_SECONDS, SECONDS_A_DOUBLING = 1, 0.4  # of a move of the camera, and more for each doubling of its zoom


def cued_timeline(options: Options, fps: Fraction) -> Timeline:
    """Return the timeline in which each cue's last frame shows its generation."""
    start = generation = options.start or 0
    knots, ends, time = [(0, 0)], [0], Fraction(0)
    for number, cue in enumerate(options.cues or (), 1):
        run = cue.get("to", generation) - generation
        opening = int(not ends[-1] and run > 0)  # a frame for the start, before the first step
        time += _seconds(cue, run, options) + (0 if "seconds" in cue else opening / fps)
        generation += run
        ends.append(max(round(time * fps), ends[-1] + 1 + opening))
        if ends[-1] > MAX_FRAMES:
            raise UsageError(
                f"cues: cue {number} ends after {ends[-1]:,} frames, and the limit is {MAX_FRAMES:,}."
            )
        knots.append((ends[-1] - 1, generation - start))
    return Timeline(start, Fraction(1), ends[-1], fps, pace=Track.through(knots), cue_ends=tuple(ends[1:]))


def cued_camera(
    options: Options, timeline: Timeline, picture: Size, cells_in: Callable[[range], Box]
) -> Camera:
    """Return the camera that eases to each cue's view. `cells_in` gives the box that holds some frames."""
    views = [
        (frames, cells_in(frames) if cue["view"] == "fit" else cue["view"])
        for cue, frames in with_frames(options, timeline)
        if "view" in cue
    ]
    if opening := range(views[0][0].start):  # the frames before the first view
        views.insert(0, (opening, cells_in(opening)))
    held = [(frames, _holding(box, picture)) for frames, box in views]
    if len({view for _, view in held}) == 1:
        return FixedCamera(held[0][1])
    stops, fps = {0: held[0][1]}, timeline.fps
    for (_, before), (frames, view) in pairwise(held):
        seconds = MOVE_SECONDS + SECONDS_A_DOUBLING * abs(math.log2(view.zoom / before.zoom))
        stops[frames.start - 1] = before
        stops[min(frames.start + round(seconds * fps), frames[-1])] = view
    middle = picture[0] // 2, picture[1] // 2
    keys = [Keyframe(frame / fps, view.cell_at(*middle), view.zoom) for frame, view in stops.items()]
    return KeyframeCamera(keys, fps, picture)


def with_frames(options: Options, timeline: Timeline) -> Iterator[tuple[Table, range]]:
    """Yield each cue with its source frames. A model's run may end before the last."""
    for cue, first, end in zip(options.cues or (), (0, *timeline.cue_ends), timeline.cue_ends, strict=False):
        if frames := range(first, min(end, timeline.source_frames)):
            yield cue, frames


def _seconds(cue: Table, generations: int, options: Options) -> Fraction:
    """Return a cue's length: as given, or else long enough to read it and to follow the cells."""
    if "seconds" in cue:
        return Fraction(cue["seconds"])
    speed = cue.get("speed", options.speed)
    if generations and speed:
        return Fraction(generations / speed)
    characters = len(cue.get("say", "")) + sum(len(label["text"]) for label in cue.get("labels", ()))
    reading = NOTICING_SECONDS + Fraction(characters, CHARACTERS_A_SECOND)
    usual_speed = COUNTED_SPEED if options.counts else FOLLOWED_SPEED
    following = min(Fraction(generations, usual_speed), Fraction(LONGEST_RUN_SECONDS))
    return max(reading, following, Fraction(SHORTEST_SECONDS))


def _holding(box: Box, picture: Size) -> View:
    """Return the view that shows all of a box, as large as it can be with crisp cells."""
    zoom = zoom_to_fill(box, picture)
    if zoom < taste.WHOLE_ZOOM_FROM:  # here a whole zoom would waste up to half of the picture
        zoom = min(Fraction(picture[0], box.width), Fraction(picture[1], box.height))
    return View.holding(box, min(zoom, Fraction(MAX_CELL)), picture)
