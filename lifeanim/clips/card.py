"""The clip that shows only words: a title card."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Any

from lifeanim.clips.clip import Chapter, Clip, Contents, Info
from lifeanim.clips.timing import Timing
from lifeanim.direction.bar_maker import phone_margins
from lifeanim.direction.reduction import Reduction
from lifeanim.direction.style import text_palette
from lifeanim.direction.taste import DEFAULT_FPS
from lifeanim.errors import UsageError
from lifeanim.life.box import Box
from lifeanim.options import OUTPUT_OPTIONS, Options, merge, parsers, with_preset
from lifeanim.options.limits import MAX_FRAMES, MAX_TEXT
from lifeanim.options.merge import revise
from lifeanim.options.sizes import Aspect
from lifeanim.render.colours.palette import Palette
from lifeanim.render.drawing import draw_indexed
from lifeanim.render.frame import Frame
from lifeanim.render.overlays.marks import Mark, RoundedBox, centred_lines
from lifeanim.render.overlays.templates import as_plain_text, has_placeholders
from lifeanim.render.overlays.text import CARD_TYPE, SUBTITLE_TYPE, TextStyle, type_size
from lifeanim.render.picture import Picture
from lifeanim.render.view import Size

USUAL_SIZE = (800, 450)
USUAL_SECONDS = 3  # time to read two short lines
TEXT_WIDTH, HEADING_HEIGHT, SUBTITLE_HEIGHT = 0.84, 0.5, 0.25  # the most that they take of the card
RULE_WIDTH, RULE_HEIGHT, RULE_GAP = 1.3, 0.08, 0.45  # ems of the heading: the coloured line under it
# Every other option is about cells, and a card has none.
_OWN_OPTIONS = {
    *("frames", "duration", "fps", "pause", "hold", "plays", "order"),
    *("size", "theme", "font", "caption", "transparent"),
    *OUTPUT_OPTIONS,
}


@dataclass(frozen=True, eq=False)
class Card(Clip):
    """A heading in the middle of an empty picture, with any caption under it."""

    text: str
    given: Options
    own_files: tuple[Path, ...] = ()  # the file whose recipe this is, if any

    @classmethod
    def of(cls, text: object, options: Mapping[str, Any]) -> "Card":
        """Check a card's text and options."""
        return cls(_checked(text), Options()).with_options(options)

    @cached_property
    def options(self) -> Options:
        options = with_preset(self.given)
        if isinstance(options.size, Aspect):
            return replace(options, size=options.size.in_place_of(USUAL_SIZE))
        return options

    @property
    def size(self) -> Size:
        return self.options.size or USUAL_SIZE

    @property
    def contents(self) -> Contents:
        return Contents(self.text, self.own_files)

    @property
    def timing(self) -> Timing:
        fps = self.options.fps or DEFAULT_FPS
        return Timing.of(self.options, fps, self.options.frames or max(1, round(self._seconds * fps)))

    @cached_property
    def info(self) -> Info:
        chapters = (Chapter(0, as_plain_text(self.text), None),)
        return Info(Box(0, 0, *self.size), self._picture.palette.rgba, camera_moves=False, chapters=chapters)

    def frames(self, first: int = 0) -> Iterator[Frame]:
        frame = Frame(0, draw_indexed(self._picture), self._picture.palette.rgba)
        return repeat(frame, self.timing.frame_count - first)

    def pictures(self, numbers: Sequence[int]) -> list[Picture]:
        return [self._picture] * len(numbers)

    def with_options(self, options: Mapping[str, Any]) -> "Card":
        options = dict(options)
        title = options.pop("title", None)
        text = self.text if title is None else _checked(title)
        card = Card(text, revise(self.given, options), self.own_files)
        if unused := sorted(card.given.given().keys() - _OWN_OPTIONS):
            raise UsageError(f"{unused[0]} has no meaning for a card, which shows no cells. Leave it out.")
        if card.timing.frame_count > MAX_FRAMES:
            raise UsageError(f"That is more than the limit of {MAX_FRAMES:,} frames. Lower duration or fps.")
        return card

    def with_defaults(self, options: Mapping[str, Any]) -> "Card":
        return self.with_options(options_for_card(options))

    def fitted(self, size: Size) -> "Card":
        return replace(self, given=merge({"size": size}, base=self.given))

    def reduced(self, reduction: Reduction) -> "Card":
        if self.options.size or reduction.shrink == 1:
            return self
        width, height = (round(side * reduction.shrink) for side in USUAL_SIZE)
        return self.fitted((width, height))

    @property
    def choices(self) -> dict[str, Any]:
        """The options that were chosen for the card, for a recipe to store."""
        length = {} if self.options.frames else {"duration": self._seconds}
        return {"size": self.size, "fps": self.timing.fps, **length}

    @property
    def _seconds(self) -> Fraction:
        """The card's length."""
        return self.options.duration or Fraction(USUAL_SECONDS)

    @cached_property
    def _picture(self) -> Picture:
        """What every frame shows."""
        palette = text_palette(self.options)
        return Picture(self.size, palette, marks=tuple(self._marks(palette)))

    def _marks(self, palette: Palette) -> list[Mark]:
        """Return the heading, a short rule in the colour of live cells, and the caption, centred together."""
        (width, height), caption = self.size, self.options.caption or ""
        heading, heading_lines = self._typeset(self.text, CARD_TYPE, HEADING_HEIGHT, bold=True)
        subtitle, subtitle_lines = self._typeset(caption, SUBTITLE_TYPE, SUBTITLE_HEIGHT, bold=False)
        rule_width, rule_height, gap = (
            max(round(heading.size * ems), 2) for ems in (RULE_WIDTH, RULE_HEIGHT, RULE_GAP)
        )
        above_rule = len(heading_lines) * heading.line_height + gap * 2 // 3
        below_rule = gap + len(subtitle_lines) * subtitle.line_height if subtitle_lines else 0
        top = (height - above_rule - rule_height - below_rule) // 2
        left = (width - rule_width) // 2
        rule = RoundedBox(left, top + above_rule, rule_width, rule_height, 0, palette.ages)
        return [
            *centred_lines(heading_lines, heading, width / 2, top, palette.text),
            *([rule] if heading_lines else []),
            *centred_lines(subtitle_lines, subtitle, width / 2, rule.y + rule_height + gap, palette.text),
        ]

    def _typeset(self, text: str, usual_type: int, share: float, bold: bool) -> tuple[TextStyle, list[str]]:
        """Return the style and the lines in which a text fits its share of the card's height."""
        text = as_plain_text(text)
        width = self.size[0] - 2 * phone_margins(self.options).side
        room = min(round(self.size[0] * TEXT_WIDTH), width), round(self.size[1] * share)
        style = TextStyle(type_size(self.size, usual_type), self.options.font, bold).shrunk_to_fit(text, room)
        return style, style.wrap(text, room[0])


def options_for_card(options: Mapping[str, Any]) -> dict[str, Any]:
    """Return those of a whole film's options that a card can use. Placeholders need cells."""
    usable = {name: value for name, value in options.items() if name in _OWN_OPTIONS}
    if has_placeholders(str(usable.get("caption"))):
        del usable["caption"]
    return usable


def _checked(text: object) -> str:
    """Return a card's text. It has no values for placeholders, so they show as they are typed."""
    return parsers.parse("title", parsers.text(MAX_TEXT), text)
