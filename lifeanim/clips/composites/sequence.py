"""The clip that shows several clips one after another."""

from collections import abc
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from PIL import Image

from lifeanim.clips.clip import Clip
from lifeanim.clips.composites.base import Composite
from lifeanim.direction.style import text_palette
from lifeanim.errors import UsageError
from lifeanim.options import merge, parsers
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

    fade: Fraction = Fraction(0)  # seconds

    @classmethod
    def split_options(cls, options: abc.Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """Split the options. Each shot fills the picture, so it has to know of a phone's margins."""
        own, handed_down = super().split_options(options)
        is_short = merge({"preset": options.get("preset")}).preset == "short"
        return own, handed_down | ({"preset": "short"} if is_short else {})

    @cached_property
    def size(self) -> Size:
        return self.stored["tile"] if self.stored else self.options.size or self._natural_size

    def frames(self, first: int = 0) -> Iterator[Frame]:
        fading_out: Iterator[Frame] = iter(())  # the rest of the shot before
        for shot, own in self._narrators:
            if first < own.stop + self._overlap:
                frames = self._frames_of(shot, max(first - own.start, 0))
                for tick, frame in zip(range(max(first, own.start), own.stop), frames, strict=False):
                    old, share = next(fading_out, None), (tick - own.start + 1) / (self._overlap + 1)
                    yield _mixed(old, frame, share) if old else self._in_palette(frame)
                fading_out = islice(frames, self._overlap - max(first - own.stop, 0))

    def pictures(self, numbers: abc.Sequence[int]) -> list[Picture]:
        return list(map(self._picture_at, numbers))

    def _picture_at(self, tick: int) -> Picture:
        """Return the picture of the shot that is on screen, or in a fade, the pixels of the two."""
        shot, own = next((shot, own) for shot, own in self._narrators if tick in own)
        if shot is not self._played_parts[0] and tick - own.start < self._overlap:
            return Picture(self.size, text_palette(self.options), rgba_of(next(self.frames(tick))))
        return shot.pictures([shot.timing.frame_at((tick - own.start) / self._fps)])[0]

    @cached_property
    def _palette(self) -> Pixels | None:
        """The shots' merged palette, or None if they fade. Frames outside a fade then keep their own."""
        return None if self._overlap else merged_palette(part.info.palette for part in self.fitted_parts)

    @property
    def _loops(self) -> bool:
        return len(self.parts) == 1 and self._played_parts[0].info.loops

    @property
    def _part_size(self) -> Size:
        return self.size

    @property
    def _frame_count(self) -> int:
        return self._narrators[-1][1].stop

    @cached_property
    def _narrators(self) -> list[tuple[Clip, range]]:
        """Each shot, and its frames until the next begins to fade in. One too short for that is refused."""
        shots, start, overlap = list[tuple[Clip, range]](), 0, self._overlap
        for number, shot in enumerate(self._played_parts):
            length = shot.timing.length_at(self._fps)
            fade_in = overlap if number > 0 else 0
            fade_out = overlap if number < len(self.parts) - 1 else 0
            if length < fade_in + fade_out:
                with self._naming(number):
                    raise UsageError(
                        f"It lasts {float(shot.timing.seconds):.3g} s, which is too short for fades of "
                        f"{float(self.fade):g} s. Give it a longer duration, or lower fade."
                    )
            shots.append((shot, range(start, start + length - fade_out)))
            start += length - fade_out
        return shots

    @cached_property
    def _overlap(self) -> int:
        """The frames of one fade."""
        return round(self.fade * self._fps) if len(self.parts) > 1 else 0

    def _in_palette(self, frame: Frame) -> Frame:
        """Return a shot's frame in the palette of the whole, if there is one."""
        if self._palette is None:
            return frame
        return Frame(frame.generation, indices_in(self._palette, frame), self._palette, subject_of(frame))


def _mixed(old: Frame, new: Frame, share: float) -> Frame:
    """Return `share` of the new frame over the old. Colours are weighed by their alpha, so none leaks."""
    images = [Image.fromarray(rgba_of(frame)) for frame in (old, new)]
    if any(isinstance(frame, RgbaFrame) or frame.palette[:, 3].min() < 255 for frame in (old, new)):
        images = [image.convert("RGBa") for image in images]
    pixels = np.asarray(Image.blend(images[0], images[1], share).convert("RGBA"))
    return RgbaFrame(new.generation, pixels, subject_of(new))
