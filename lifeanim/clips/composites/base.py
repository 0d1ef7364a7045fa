"""What panels and sequences share: their options, their clock, their colours and their chapters."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, ClassVar, Self

from lifeanim.clips.card import Card
from lifeanim.clips.clip import OPTIONS_THAT_KEEP_THE_PLAN, Clip, Contents, Cursor, Info, Subtitle
from lifeanim.clips.composites.letterbox import fit
from lifeanim.clips.order import in_order
from lifeanim.clips.shot import Shot
from lifeanim.clips.timing import Timing
from lifeanim.clips.wrapped import WrappedClip
from lifeanim.direction.layout import check_size
from lifeanim.direction.reduction import UNREDUCED, Reduction
from lifeanim.errors import UsageError, naming
from lifeanim.life.box import Box
from lifeanim.options import OUTPUT_OPTIONS, Options, check_options, merge, with_preset
from lifeanim.options.limits import MAX_FRAMES, MAX_NESTING, MAX_PARTS, MAX_SHOTS
from lifeanim.options.merge import preset_values, revise
from lifeanim.options.sizes import Aspect, is_aspect
from lifeanim.render.frame import Frame, Pixels
from lifeanim.render.view import Size

# These belong to the film as a whole. Every other option is handed down to each part.
WHOLE_FILM_OPTIONS = {"pause", "hold", "plays", "order", "size", *OUTPUT_OPTIONS}
_SHARED_OPTIONS = {"fps", "theme", "font", "transparent"}  # the whole and its parts both need these


@dataclass(frozen=True, eq=False)
class Composite(Clip):
    """Several clips as one. Each is drawn anew at the size of its place, so no cell is resampled."""

    part_name: ClassVar[str]  # what an error calls a part

    parts: tuple[Clip, ...]
    given: Options = Options()  # noqa: RUF009 (it is frozen)
    stored: Mapping[str, Any] | None = None  # what a recipe says was chosen, to be followed
    wanted_reduction: Reduction = UNREDUCED  # asked for by a size budget
    own_files: tuple[Path, ...] = ()  # the film file, if there is one

    def __post_init__(self) -> None:
        """Turn an aspect into pixels, and refuse parts that cannot be put together."""
        if isinstance(aspect := self.given.size, Aspect):
            unshaped = replace(self, given=replace(self.given, size=None))
            object.__setattr__(self, "given", replace(self.given, size=aspect.around(unshaped.size)))
        if not 1 <= len(self.parts) <= MAX_PARTS:
            raise UsageError(f"Give from 1 to {MAX_PARTS:,} {self.part_name}s, not {len(self.parts):,}.")
        if (shots := self.contents.shots) > MAX_SHOTS:
            raise UsageError(f"That is {shots:,} shots and panels in all, and the limit is {MAX_SHOTS:,}.")
        if self.contents.depth > MAX_NESTING + 1:  # which leaves room for a sheet of the deepest film
            raise UsageError(f"Films and panels are nested deeper than the limit of {MAX_NESTING}.")
        if any(part.options.axes for part in self.parts):
            raise UsageError(f"axes cannot be drawn around one {self.part_name} of several. Leave out axes.")

    @property
    @abstractmethod
    def _part_size(self) -> Size:
        """The pixels that each part gets."""

    @property
    @abstractmethod
    def _frame_count(self) -> int:
        """The number of frames."""

    @property
    def _palette(self) -> Pixels | None:
        """The colours of every frame, if they share any."""
        return None

    @property
    def _loops(self) -> bool:
        """Whether the first frame follows from the last without a seam."""
        return False

    @property
    @abstractmethod
    def _narrators(self) -> list[tuple[Clip, range]]:
        """The parts whose chapters and subtitles are those of the whole, each with its frames."""

    @cached_property
    def options(self) -> Options:
        first = self.parts[0].options
        transparent = all(part.options.transparent for part in self.parts) or None
        inherited = Options(theme=first.theme, font=first.font, transparent=transparent)
        return merge(with_preset(self.given).given(), base=inherited)

    @cached_property
    def _fps(self) -> Fraction:
        """The rate that was given, or else that of the fastest part, so that none loses a frame."""
        if self.stored:
            return Fraction(self.stored["fps"])
        fastest = self.options.fps or max(
            part.timing.fps for part in _without_cards(self.fitted_parts, "fps")
        )
        return fastest / self.wanted_reduction.frame_stride

    @cached_property
    def contents(self) -> Contents:
        parts = [part.contents for part in self.parts]
        return Contents(
            self.options.title or parts[0].name,
            tuple(dict.fromkeys([*self.own_files, *(path for part in parts for path in part.files)])),
            parts[0].simulation if len(parts) == 1 else None,
            shots=sum(part.shots for part in parts),
            depth=1 + max(part.depth for part in parts),
            piped=tuple(data for part in parts for data in part.piped),
        )

    @cached_property
    def timing(self) -> Timing:
        if (frames := self._frame_count) > MAX_FRAMES:
            raise UsageError(f"That is {frames:,} frames, and the limit is {MAX_FRAMES:,}. Shorten the film.")
        return Timing.of(self.options, self._fps, frames)

    @cached_property
    def info(self) -> Info:
        fps, chapters, subtitles = self.timing.fps, [], []
        for part, frames in self._narrators:
            for chapter in part.info.chapters:
                if own := frames[math.ceil(part.timing.start_of(chapter.frame) * fps) :]:
                    chapters.append(chapter._replace(frame=own[0]))
            for first, last, text in part.info.subtitles:
                start, end = part.timing.start_of(first), part.timing.end_of(last)
                if own := frames[math.ceil(start * fps) : math.ceil(end * fps)]:
                    subtitles.append(Subtitle(own[0], own[-1], text))
        return Info(
            Box(0, 0, *self.size),
            self._palette,
            self._loops,
            chapters=tuple(chapters),
            subtitles=tuple(subtitles),
            reduction=Reduction(extra_crf=self.stored["extra_crf"]) if self.stored else self.wanted_reduction,
            features=frozenset().union(*(part.info.features for part in self.fitted_parts)),
        )

    def with_options(self, options: Mapping[str, Any]) -> Self:
        check_options(options)  # so that a fault in these is not blamed on a part
        own, handed_down = self.split_options(options)
        parts = list(self.parts)
        for number, part in enumerate(parts if handed_down else ()):
            with self._naming(number):
                parts[number] = part.with_defaults(handed_down)
        stored = self.stored if options.keys() <= OPTIONS_THAT_KEEP_THE_PLAN.keys() else None
        return replace(self, parts=tuple(parts), given=revise(self.given, own), stored=stored)

    @classmethod
    def split_options(cls, options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the options that are the composite's own, and those that it hands down to its parts."""
        own = {name: options[name] for name in options.keys() & (WHOLE_FILM_OPTIONS | _SHARED_OPTIONS)}
        every = {**preset_values(options), **options}
        handed_down = {name: value for name, value in every.items() if name not in WHOLE_FILM_OPTIONS}
        if every.get("size") and not is_aspect(every["size"]):
            handed_down = {"cell": None} | handed_down  # size displaces it, as for one shot
        return own, handed_down

    def fitted(self, size: Size) -> Self:
        if self.stored and self.size == size:
            return self
        return replace(self, given=merge({"size": size}, base=self.given), stored=None)

    def reduced(self, reduction: Reduction) -> Self:
        return self if reduction == UNREDUCED else replace(self, wanted_reduction=reduction, stored=None)

    @property
    def choices(self) -> dict[str, Any]:
        """What was chosen, as `stored` takes it."""
        return {"fps": self._fps, "extra_crf": self.info.reduction.extra_crf, "tile": self._part_size}

    @property
    def _matched_parts(self) -> tuple[Clip, ...]:
        """The parts, with whatever they take from each other."""
        return self.parts

    @property
    def _natural_size(self) -> Size:
        """The smallest size that holds any of the parts as it would be by itself."""
        widths, heights = zip(*self._natural_sizes, strict=True)
        return max(widths), max(heights)

    @cached_property
    def _natural_sizes(self) -> set[Size]:
        """The sizes that the parts would have by themselves."""
        sizes = set()
        for part in _without_cards(self._matched_parts, "size"):
            with self._naming(self._matched_parts.index(part)):
                sizes.add(part.reduced(self._part_reduction).size)
        return sizes

    @cached_property
    def fitted_parts(self) -> list[Clip]:
        """The parts as they are shown: all of one size, and transparent only if the whole is."""
        size, fitted = self._part_size, []
        check_size(size)
        for number, part in enumerate(self._matched_parts):
            with self._naming(number):
                fitted.append(self._fit_part(part, size))
                fitted[-1].check()
        return fitted

    def _fit_part(self, part: Clip, size: Size) -> Clip:
        """Return one part at the size of its place. It is planned anew only if it has to be."""
        if part.options.transparent and not self.options.transparent:
            part = part.with_options({"transparent": None})
        reduced = part.reduced(self._part_reduction)
        # Type is sized in one way for a given size and in another for a chosen one. So that it matches
        # across parts, all are given the size if any has to be.
        has_text = part.options.title or part.options.caption
        needs_size = not self.stored and (self.options.size or (has_text and len(self._natural_sizes) > 1))
        may_stay = reduced.options.size or not needs_size
        if may_stay and reduced.size == size:
            return reduced
        if self.wanted_reduction.shrink < 1 and not self.options.size:
            part = part.with_defaults({"cell": None})
        return fit(part, size).reduced(self._part_reduction)

    @property
    def _part_reduction(self) -> Reduction:
        """What each part gives up. Frames are dropped from the whole, so that the parts stay in step."""
        return replace(self.wanted_reduction, frame_stride=1, extra_crf=0)

    @cached_property
    def _played_parts(self) -> list[Clip]:
        """The fitted parts, each in its own order."""
        return list(map(in_order, self.fitted_parts))

    def _frames_of(self, part: Clip, first: int, looping: bool = False) -> Iterator[Frame]:
        """Yield a part's frames at this clip's rate, for ever. They repeat or drop, and are never blended."""
        cursor, timing = Cursor(part), part.timing
        return (cursor.at(timing.frame_at(tick / self._fps, looping)) for tick in count(first))

    def _naming(self, number: int) -> AbstractContextManager[None]:
        """Return a context in which an error says which part it is about."""
        return naming(f"{self.part_name} {number + 1}: ")


def with_each_shot(clip: Clip, change: Callable[[Shot], Clip]) -> Clip:
    """Return a clip with each of its shots changed, or the very same clip if none is."""
    if isinstance(clip, Composite):
        parts = tuple(with_each_shot(part, change) for part in clip.parts)
        return clip if parts == clip.parts else replace(clip, parts=parts)
    if isinstance(clip, WrappedClip):
        return clip.rewrapped(with_each_shot(clip.inner, change))
    return change(clip) if isinstance(clip, Shot) else clip


def _without_cards(parts: tuple[Clip, ...] | list[Clip], option: str) -> list[Clip]:
    """Return the parts that have a say in the size or the rate. A card has one only if it was given it."""
    return [part for part in parts if not isinstance(part, Card) or getattr(part.options, option)] or [*parts]
