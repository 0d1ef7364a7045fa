"""The strip under the cells that holds the caption and the population graph."""

import re
import textwrap
from collections.abc import Mapping
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from lifeanim.errors import UsageError, suggestion
from lifeanim.render.palette import BACKGROUND, LEVELS, Indices, Palette
from lifeanim.render.view import Size

FIELDS = ("generation", "population", "rule", "name")
SMALLEST_TYPE = 11
FEWEST_COLUMNS = 6
_FIELD = re.compile(r"\{(\w+)([:!][^{}]*)?\}")


def check_caption(template: str) -> None:
    for match in _FIELD.finditer(template):
        if match[1] not in FIELDS or match[2]:
            known = ", ".join(f"{{{name}}}" for name in FIELDS)
            raise UsageError(f"caption: {match[0]} is not one of {known}.{suggestion(match[1], FIELDS)}")


def fill_caption(template: str, values: Mapping[str, str]) -> str:
    return _FIELD.sub(lambda match: values[match[1]], template)


@lru_cache(maxsize=8)
def font(size: int) -> ImageFont.FreeTypeFont:
    """matplotlib's fixed-width font, so that digits do not dance, found without importing matplotlib."""
    package = find_spec("matplotlib")
    assert package and package.origin
    with (Path(package.origin).parent / "mpl-data/fonts/ttf/DejaVuSansMono.ttf").open("rb") as file:
        return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)


class CaptionBar:
    """Laid out once, for the longest caption of the film, so that nothing moves."""

    def __init__(
        self, picture: Size, palette: Palette, longest_caption: str, populations: NDArray[np.float64] | None
    ) -> None:
        """`populations` has one value for each frame, if there is to be a graph."""
        self.width, self._palette = picture[0], palette
        size = max(SMALLEST_TYPE + 2, min(picture[0] // 24, max(picture[0] // 64, picture[1] // 36)))
        longest_line = max(map(len, longest_caption.splitlines()), default=0)
        while size > SMALLEST_TYPE and self._columns_at(size) < longest_line:
            size -= 1
        self._size, self._columns, self._pad = size, self._columns_at(size), size * 2 // 3
        if self._columns < FEWEST_COLUMNS:
            raise UsageError(
                f"A picture {self.width} pixels wide has no room for a caption or graph. Raise cell or size."
            )
        self._leading = size * 4 // 3
        self._text_height = len(self._lines(longest_caption)) * self._leading
        self._graph = None if populations is None else self._plot(populations)
        graph_height = 0 if self._graph is None else len(self._graph[0]) + self._pad // 2
        self.height = 2 * self._pad + self._text_height + graph_height
        self.height += self.height % 2

    def draw(self, caption: str, progress: float) -> Indices:
        """The graph is lit as far as `progress`, from 0 to 1."""
        band = np.zeros((self.height, self.width), np.uint8)
        band[0] = self._palette.grid
        if caption:
            text = self._lettered(self._lines(caption), self._text_height)
            band[self._pad : self._pad + len(text), self._pad : -self._pad] = text
        if self._graph is not None:
            future, past = self._graph
            plot = band[-self._pad - len(past) : -self._pad, self._pad : -self._pad]
            now = round(progress * (plot.shape[1] - 1))
            plot[:, now:], plot[:, : now + 1] = future[:, now:], past[:, : now + 1]
            plot[self._leading :, now] = self._palette.text
        return band

    def _columns_at(self, size: int) -> int:
        return int((self.width - 2 * (size * 2 // 3)) // font(size).getlength("0"))

    def _lines(self, caption: str) -> list[str]:
        return [part for line in caption.splitlines() for part in textwrap.wrap(line, self._columns) or [""]]

    def _lettered(self, lines: list[str], height: int, strength: float = 1) -> Indices:
        ink = Image.new("L", (self.width - 2 * self._pad, height))
        for row, line in enumerate(lines):
            ImageDraw.Draw(ink).text((0, row * self._leading), line, 255, font(self._size))
        return self._inked(ink, self._palette.text, strength)

    def _inked(self, ink: Image.Image, index: int, strength: float) -> Indices:
        levels = np.rint(np.linspace(0, LEVELS * strength, 256)).astype(np.intp)
        return np.array(ink.point(self._palette.blend(BACKGROUND, index, levels).tolist()))

    def _plot(self, populations: NDArray[np.float64]) -> tuple[Indices, Indices]:
        """The whole curve under its label, dim and lit."""
        fine = 3
        width, height = self.width - 2 * self._pad, self._size * 5 // 2
        peak = populations.max()
        places = np.linspace(0, len(populations) - 1, width)
        sampled = np.interp(places, np.arange(len(populations)), populations)
        if len(populations) > width:
            sampled = np.maximum.reduceat(populations, places.astype(np.intp))
        stroke = max(fine, fine * self._size // 10)
        ys = stroke + (height * fine - 2 * stroke) * (1 - sampled / max(peak, 1))
        curve = list(zip(np.linspace(0, width * fine, width).tolist(), ys.tolist(), strict=True))
        ink = Image.new("L", (width * fine, height * fine))
        ImageDraw.Draw(ink).polygon([*curve, ink.size, (0, ink.height)], 70)
        ImageDraw.Draw(ink).line(curve, 255, stroke, joint="curve")
        ink = ink.reduce(fine)
        labels = (f"population, peak {peak:,.0f}", f"peak {peak:,.0f}", "")
        label = self._lettered(
            [next(text for text in labels if len(text) <= self._columns)], self._leading, 0.65
        )
        future, past = (np.vstack([label, self._inked(ink, self._palette.ages, share)]) for share in (0.3, 1))
        return future, past
