"""What panels and sequences share: their options, their clock, their colours and their recipe."""

import json
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

from lifeanim.clips.card import Card
from lifeanim.clips.clip import Clip, size_change
from lifeanim.clips.composites.letterbox import fit
from lifeanim.clips.composites.track import Track
from lifeanim.clips.order import count_in_order, in_order, pictures_in_order
from lifeanim.clips.recipe import (
    LONGEST_STORED_NAME,
    MADE_BY_USERS_CODE,
    MOST_COMPOSITE_BYTES,
    OPTIONS_THAT_KEEP_THE_PLAN,
    options_to_data,
)
from lifeanim.direction.layout import check_size
from lifeanim.direction.reduction import UNREDUCED, Reduction
from lifeanim.errors import UsageError, naming
from lifeanim.options import (
    OUTPUT_OPTIONS,
    Scene,
    check_options,
    merge,
    parsers,
    with_preset,
)
from lifeanim.options.limits import MAX_FRAMES, MAX_PARTS
from lifeanim.options.merge import preset_values, revise
from lifeanim.render.frame import Frame
from lifeanim.render.picture import Picture
from lifeanim.render.view import Size

# These belong to the film as a whole. Every other option is handed down to each part.
WHOLE_FILM_OPTIONS = {
    *("pause", "hold", "plays", "order", "size"),
    *OUTPUT_OPTIONS,
}
_SHARED_OPTIONS = {"fps", "theme", "font", "transparent"}  # the whole and its parts both need these


@dataclass(frozen=True, eq=False)
class Composite(Clip):
    """Several clips as one. Each is drawn anew at the size of its place, so no cell is resampled."""

    part_name: ClassVar[str]  # what an error calls a part
    recipe_key: ClassVar[str]

    parts: tuple[Clip, ...]
    given: Scene = Scene()  # noqa: RUF009 (it is frozen)
    stored: Mapping[str, Any] | None = None  # what a recipe says was chosen, to be followed
    wanted_reduction: Reduction = UNREDUCED  # asked for by a size budget
    own_files: tuple[Path, ...] = ()  # the film file, if there is one

    def __post_init__(self) -> None:
        """Refuse parts that cannot be put together."""
        if not 1 <= len(self.parts) <= MAX_PARTS:
            raise UsageError(f"Give from 1 to {MAX_PARTS:,} {self.part_name}s, not {len(self.parts):,}.")
        if any(part.scene.axes for part in self.parts):
            raise UsageError(f"axes cannot be drawn around one {self.part_name} of several. Leave out axes.")

    @property
    @abstractmethod
    def _part_size(self) -> Size:
        """The pixels that each part gets."""

    @property
    @abstractmethod
    def _forward_count(self) -> int | None:
        """The number of frames, before `order`."""

    @abstractmethod
    def _forward(self, first: int) -> Iterator[Frame]:
        """Yield the frames from `first`, before `order`."""

    @abstractmethod
    def _forward_pictures(self, ticks: Sequence[int]) -> list[Picture]:
        """Return the pictures of these frames, before `order`."""

    @abstractmethod
    def _arrangement(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return, for the recipe, the arguments of this kind of composite, and what it chose."""

    @cached_property
    def scene(self) -> Scene:
        first = self.parts[0].scene
        transparent = all(part.scene.transparent for part in self.parts) or None
        inherited = Scene(theme=first.theme, font=first.font, transparent=transparent)
        return merge(with_preset(self.given).given(), base=inherited)

    @cached_property
    def fps(self) -> Fraction:
        """The rate that was given, or else that of the fastest part, so that none loses a frame."""
        if self.stored:
            return Fraction(self.stored["fps"])
        fastest = self.scene.fps or max(part.fps for part in _without_cards(self._fitted_parts, "fps"))
        return fastest / self.wanted_reduction.frame_stride

    @cached_property
    def frame_count(self) -> int | None:
        count = count_in_order(self._forward_count, self.scene.order)
        if count and count > MAX_FRAMES:
            raise UsageError(f"That is {count:,} frames, and the limit is {MAX_FRAMES:,}. Shorten the film.")
        return count

    @property
    def name(self) -> str | None:
        return self.scene.title or self.parts[0].name

    @property
    def source_files(self) -> tuple[Path, ...]:
        return (*self.own_files, *(path for part in self.parts for path in part.source_files))

    @property
    def reduction(self) -> Reduction:
        return Reduction(extra_crf=self.stored["extra_crf"]) if self.stored else self.wanted_reduction

    def frames(self) -> Iterator[Frame]:
        return self.frames_from(0)

    def frames_from(self, first: int) -> Iterator[Frame]:
        return in_order(self._forward, self.scene.order, first)

    def pictures(self, numbers: Sequence[int]) -> list[Picture]:
        return pictures_in_order(self._forward_pictures, self.scene.order, self._forward_count, numbers)

    def check(self) -> None:
        self.size, self.frame_count, self._fitted_parts  # noqa: B018 (these plan it)

    def with_options(self, options: Mapping[str, Any]) -> Self:
        check_options(options)  # so that a fault in these is not blamed on a part
        own, handed_down = self.split_options(options)
        parts = list(self.parts)
        for number, part in enumerate(parts if handed_down else ()):
            with self._naming(number):
                parts[number] = part.inheriting(handed_down)
        stored = self.stored if options.keys() <= OPTIONS_THAT_KEEP_THE_PLAN.keys() else None
        return replace(self, parts=tuple(parts), given=revise(self.given, own), stored=stored)

    @classmethod
    def split_options(cls, options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the options that are the composite's own, and those that it hands down to its parts."""
        own = {name: options[name] for name in options.keys() & (WHOLE_FILM_OPTIONS | _SHARED_OPTIONS)}
        every = {**preset_values(options), **options}
        dropped = {"cell": None} if every.get("size") else {}  # as size does for one shot
        return own, dropped | {name: value for name, value in every.items() if name not in WHOLE_FILM_OPTIONS}

    def fitted(self, size: Size) -> Self:
        if self.stored and self.size == size:
            return self
        return replace(self, given=merge({"size": size}, base=self.given), stored=None)

    def reduced(self, reduction: Reduction) -> Self:
        return self if reduction == UNREDUCED else replace(self, wanted_reduction=reduction, stored=None)

    def changes_from(self, full: Clip) -> list[str]:
        changes = {
            size_change(full, self): self.size != full.size,
            "no trails": self.wanted_reduction.colour_reduction >= 1,
            "one colour of cell": self.wanted_reduction.colour_reduction >= 2,
            f"{float(self.fps):.3g} frames a second": self.fps != full.fps,
        }
        return [change for change, made in changes.items() if made]

    def still(self, beside_film: bool) -> Clip:
        return self.with_options({"order": None}) if self.scene.order == "reverse" else self

    def recipe(self) -> dict[str, Any] | None:
        parts = [part.recipe() for part in self._fitted_parts]
        if None in parts:
            return None
        if MADE_BY_USERS_CODE in parts:
            return MADE_BY_USERS_CODE
        if len(json.dumps(parts)) > MOST_COMPOSITE_BYTES or any("omitted" in (part or ()) for part in parts):
            return {"omitted": {"name": (self.name or "")[:LONGEST_STORED_NAME]}}
        arguments, chosen = self._arrangement()
        resolved = {"fps": self.fps, "extra_crf": self.reduction.extra_crf, **chosen}
        options = options_to_data(merge({"theme": self.scene.theme}, base=self.given))
        arrangement = parsers.plain({**arguments, "resolved": resolved})
        return {self.recipe_key: parts, "options": options, **arrangement}

    @property
    def _natural_size(self) -> Size:
        """The smallest size that holds any of the parts as it would be by itself."""
        widths, heights = zip(*self._natural_sizes, strict=True)
        return max(widths), max(heights)

    @cached_property
    def _natural_sizes(self) -> set[Size]:
        """The sizes that the parts would have by themselves."""
        sizes = set()
        for part in _without_cards(self.parts, "size"):
            with self._naming(self.parts.index(part)):
                sizes.add(part.reduced(self._part_reduction).size)
        return sizes

    @cached_property
    def _fitted_parts(self) -> list[Clip]:
        """The parts as they are shown: all of one size, and transparent only if the whole is."""
        size, fitted = self._part_size, []
        check_size(size)
        for number, part in enumerate(self.parts):
            with self._naming(number):
                fitted.append(self._fit_part(part, size))
                fitted[-1].check()
        return fitted

    def _fit_part(self, part: Clip, size: Size) -> Clip:
        """Return one part at the size of its place. It is planned anew only if it has to be."""
        if part.scene.transparent and not self.scene.transparent:
            part = part.with_options({"transparent": None})
        reduced = part.reduced(self._part_reduction)
        # Type is sized in one way for a given size and in another for a chosen one. So that it matches
        # across parts, all are given the size if any has to be.
        has_text = part.scene.title or part.scene.caption
        needs_size = not self.stored and (self.scene.size or (has_text and len(self._natural_sizes) > 1))
        may_stay = reduced.scene.size or not needs_size
        if may_stay and reduced.size == size:
            return reduced
        if self.wanted_reduction.shrink < 1 and not self.scene.size:
            part = part.inheriting({"cell": None})
        return fit(part, size).reduced(self._part_reduction)

    @property
    def _part_reduction(self) -> Reduction:
        """What each part gives up. Frames are dropped from the whole, so that the parts stay in step."""
        return replace(self.wanted_reduction, frame_stride=1, extra_crf=0)

    def _tracks(self) -> list[Track]:
        """Return the parts on this clip's clock."""
        return [Track(part, self.fps) for part in self._fitted_parts]

    def _naming(self, number: int) -> AbstractContextManager[None]:
        """Return a context in which an error says which part it is about."""
        return naming(f"{self.part_name} {number + 1}: ")


def _without_cards(parts: tuple[Clip, ...] | list[Clip], option: str) -> list[Clip]:
    """Return the parts that have a say in the size or the rate. A card has one only if it was given it."""
    return [part for part in parts if not isinstance(part, Card) or getattr(part.scene, option)] or [*parts]
