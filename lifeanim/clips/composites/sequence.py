"""The clip that shows several clips one after another."""

from collections import abc
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count, islice
from typing import Any

import numpy as np
from PIL import Image

from lifeanim.clips.composites.base import Composite
from lifeanim.clips.composites.track import Track
from lifeanim.direction.layout import text_palette
from lifeanim.errors import UsageError
from lifeanim.options import parsers
from lifeanim.render.colours.shared_palette import indices_in, merged_palette
from lifeanim.render.frame import Frame, Pixels, RgbaFrame, rgba_of, subject_of
from lifeanim.render.picture import Picture
from lifeanim.render.view import Size

LONGEST_FADE = 3600  # seconds


def read_fade(fade: object) -> Fraction:
    """Parse the seconds of a fade."""
    return parsers.parse("fade", parsers.seconds(0, LONGEST_FADE), fade or 0)


@dataclass(frozen=True, eq=False)
class Sequence(Composite):
    """Clips one after another. A fade overlaps the end of one with the start of the next."""

    part_name = "shot"
    recipe_key = "sequence"

    fade: Fraction = Fraction(0)  # seconds

    @cached_property
    def size(self) -> Size:
        return self.stored["tile"] if self.stored else self.scene.size or self._natural_size

    @cached_property
    def palette(self) -> Pixels | None:
        """The shots' merged palette, or None if they fade. Frames outside a fade then keep their own."""
        return None if self._overlap else merged_palette(part.palette for part in self._fitted_parts)

    @property
    def loops(self) -> bool:
        return self.scene.order == "bounce" or (len(self.parts) == 1 and self._fitted_parts[0].loops)

    @property
    def _part_size(self) -> Size:
        return self.size

    @cached_property
    def _forward_count(self) -> int | None:
        lengths = [track.length for track in self._checked_tracks()]
        return None if None in lengths else sum(filter(None, lengths)) - self._overlap * (len(lengths) - 1)

    def _forward(self, first: int) -> Iterator[Frame]:
        tracks, overlap = self._checked_tracks(), self._overlap
        fading_out: Iterator[Frame] = iter(())  # the rest of the shot before
        for track in tracks:
            shared = 0 if track is tracks[-1] else overlap  # the frames that it shares with the next shot
            if track.length and first >= track.length - shared:
                first -= track.length - shared
                fading_out = islice(track.frames(track.length - shared + first), max(shared - first, 0))
                continue
            frames = track.frames(first)
            for tick in range(first, track.length - shared) if track.length else count(first):
                frame = next(frames)
                if track.has_ended(tick):
                    break
                old = next(fading_out, None)
                yield _mixed(old, frame, (tick + 1) / (overlap + 1)) if old else self._in_palette(frame)
            first, fading_out = 0, islice(frames, shared)

    def _forward_pictures(self, ticks: abc.Sequence[int]) -> list[Picture]:
        return list(map(self._picture_at, ticks))

    def _picture_at(self, tick: int) -> Picture:
        """Return the picture of the shot that is on screen, or in a fade, the pixels of the two."""
        tracks, own_tick = self._checked_tracks(), tick
        for track in tracks:
            if track is tracks[-1] or not track.length or own_tick < track.length - self._overlap:
                break
            own_tick -= track.length - self._overlap
        if track is not tracks[0] and own_tick < self._overlap:
            return Picture(self.size, text_palette(self.scene), rgba_of(next(self._forward(tick))))
        return track.clip.pictures([track.frame_at(own_tick, looping=False)])[0]

    def _arrangement(self) -> tuple[dict[str, Any], dict[str, Any]]:
        return {"fade": self.fade}, {"tile": self.size}

    @property
    def _overlap(self) -> int:
        """The frames of one fade."""
        return round(self.fade * self.fps) if len(self.parts) > 1 else 0

    def _checked_tracks(self) -> list[Track]:
        """Return the shots on this clip's clock, and refuse one that is too short for its fades."""
        tracks = self._tracks()
        for number, track in enumerate(tracks if self._overlap else ()):
            fades_out = track is not tracks[-1]
            with self._naming(number):
                if track.length is None and fades_out:
                    raise UsageError("It cannot fade out, as its end is not known. Give it a duration.")
                if track.length and track.length < self._overlap * ((number > 0) + fades_out):
                    raise UsageError(
                        f"It lasts {float(track.seconds or 0):.3g} s, which is too short for fades of "
                        f"{float(self.fade):g} s. Give it a longer duration, or lower fade."
                    )
        return tracks

    def _in_palette(self, frame: Frame) -> Frame:
        """Return a shot's frame in the palette of the whole, if there is one."""
        if self.palette is None:
            return frame
        return Frame(frame.generation, indices_in(self.palette, frame), self.palette, subject_of(frame))


def _mixed(old: Frame, new: Frame, share: float) -> Frame:
    """Return `share` of the new frame over the old. Colours are weighed by their alpha, so none leaks."""
    images = [Image.fromarray(rgba_of(frame)) for frame in (old, new)]
    if any(isinstance(frame, RgbaFrame) or frame.palette[:, 3].min() < 255 for frame in (old, new)):
        images = [image.convert("RGBa") for image in images]
    pixels = np.asarray(Image.blend(images[0], images[1], share).convert("RGBA"))
    return RgbaFrame(new.generation, pixels, subject_of(new))
