"""Which generation each frame shows."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

import numpy as np

from lifeanim.direction.track import Track
from lifeanim.life.box import Box

Genre = Literal["loop", "reaction", "methuselah", "growth", "endless"]  # see genre.py


@dataclass(frozen=True)
class Loop:
    """A stretch of generations after which the picture is the same again."""

    start: int
    period: int
    displacement: tuple[int, int] = (0, 0)
    lead: int = 0  # generations run unseen, in whole periods, so that the first frame has its trails
    subject: Box | None = None  # what to frame at the start, where streams leave the picture


@dataclass(frozen=True)
class Timeline:
    """The generation of each frame, and the rate at which frames play.

    Source frame k is `k * step` generations after the start, or `pace.at(k)` if the pace changes. A film
    shows all of its source frames, unless a size budget has thinned it.
    """

    start: int
    step: Fraction
    source_frames: int
    fps: Fraction
    last: int | None = None  # a generation that is not to be passed
    loop: Loop | None = None
    pace: Track | None = None
    frames_kept: int | None = None  # the number of source frames shown, if not all
    genre: Genre | None = None  # what it was timed as, if no length or step was given
    cue_ends: tuple[int, ...] = ()  # the source frame after each cue of the `cues` option

    @classmethod
    def through(cls, generations: Sequence[int]) -> "Timeline":
        """Return the timeline that has a frame for each of these generations."""
        pace = Track.through(enumerate(generation - generations[0] for generation in generations))
        return cls(generations[0], Fraction(1), len(generations), Fraction(1), pace=pace)

    @property
    def frames(self) -> int:
        """The number of frames shown."""
        return self.frames_kept or self.source_frames

    @property
    def generations_spanned(self) -> range:
        """Every generation from the first frame's to the last one's, shown or not."""
        return range(self.start, self.generation(self.source_frames - 1) + 1)

    def source_frame(self, frame: int) -> int:
        """Return which source frame a frame of the film shows."""
        if not self.frames_kept:
            return frame
        if self.loop:
            return frame * self.source_frames // self.frames_kept
        return frame * (self.source_frames - 1) // (self.frames_kept - 1)

    def frames_among(self, source_frames: range) -> range:
        """Return the frames of the film that show any of some source frames."""
        frames = range(self.frames)
        first = bisect_left(frames, source_frames.start, key=self.source_frame)
        return frames[first : bisect_left(frames, source_frames.stop, key=self.source_frame)]

    def generation(self, source_frame: int) -> int:
        """Return the generation of a source frame."""
        elapsed = math.floor(self._offset(source_frame))
        return self.start + elapsed if self.last is None else min(self.start + elapsed, self.last)

    def fractional_generation(self, source_frame: int) -> Fraction:
        """Return the generation of a source frame, and in slow motion, how far it is on to the next."""
        generation, offset = self.generation(source_frame), self._offset(source_frame)
        is_on_the_way = self._offset(source_frame + 1) - offset < 1 and generation != self.last
        return Fraction(generation + offset % 1 if is_on_the_way else generation)

    def elapsed(self, source_frame: int) -> int:
        """Return the generations since the start, also for a source frame past the film's end."""
        if source_frame < self.source_frames:
            return self.generation(source_frame) - self.start
        if self.pace is None and self.step:
            return math.floor(source_frame * self.step)
        last = self.elapsed(self.source_frames - 1)
        last_step = max(last - self.elapsed(max(self.source_frames - 2, 0)), 1)
        return last + (source_frame + 1 - self.source_frames) * last_step

    def generations(self) -> Iterator[int]:
        """Yield the generation of each source frame."""
        return map(self.generation, range(self.source_frames))

    def sample_frames(self, most: int) -> list[int]:
        """Return at most so many source frames, evenly spread from the first to the last."""
        places = np.linspace(0, self.source_frames - 1, min(self.source_frames, most))
        return [round(place) for place in places.tolist()]

    def thinned(self, factor: int, slowest: Fraction) -> "Timeline":
        """Return about one frame in `factor`, with the same first and last frame, or the same loop.

        It keeps its duration as far as it can without falling below `slowest` frames a second.
        """
        kept = max(math.ceil(self.source_frames / factor), 2)
        while self.loop and kept < self.source_frames and self.source_frames % kept:
            kept += 1
        if kept >= self.source_frames:
            return self
        fps = max(self.fps * kept / self.source_frames, min(self.fps, slowest))
        return replace(self, frames_kept=kept, fps=fps)

    def _offset(self, source_frame: int) -> Fraction | int:
        """Return the generations since the start, with their fraction."""
        return self.pace.at(source_frame) if self.pace else source_frame * self.step
