"""Writes the page: its head, the groups of patches as they fill, and then the player."""

import base64
import html
import json
import zlib
from bisect import bisect_right
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from importlib import resources
from string import Template
from typing import Any

import numpy as np
from imageio.core.request import Request

from lifeanim.export.plugins.base import EncodeSettings, WriterPlugin, stored_form
from lifeanim.export.plugins.page import packing
from lifeanim.export.plugins.patches import changed_box, plane_of
from lifeanim.life.box import Box
from lifeanim.render.colours.palette import BACKGROUND
from lifeanim.render.colours.quantise import quantise
from lifeanim.render.frame import Frame, Pixels

# A group ends at either of these, which bound the time that a seek takes.
MOST_PAINTED = 10_000_000  # pixels
MOST_GROUP_BYTES = 1_000_000  # before they are deflated
DEFLATE_LEVEL = 4  # higher ones take several times as long on a soup, to save a few per cent
LUMA = np.array([0.2126, 0.7152, 0.0722])
LEAST_ACCENT_CONTRAST = 90  # of 255, between its luma and the page's


class PagePlugin(WriterPlugin):
    """Writes one HTML file that needs no other."""

    def __init__(self, request: Request, settings: EncodeSettings) -> None:
        super().__init__(request, settings)
        self._threads = ThreadPoolExecutor(settings.threads)
        self._queue: deque[tuple[int, Future[bytes]]] = deque()  # groups, each with its first frame
        self._group: list[bytes] = []  # its colour table, and then its patches
        self._frames = self._first = self._painted = self._bytes = 0
        self._shown: packing.Plane | None = None
        self._generation: int | None = None

    def write_frame(self, frame: Frame) -> None:
        chapters = self.settings.chapters
        begun = bisect_right(chapters, self._frames, key=lambda chapter: chapter.frame)
        count_from = chapters[begun - 1].count_from if begun else 0
        self.write(*stored_form(frame), None if count_from is None else frame.generation + count_from)

    def write(self, ndimage: Any, palette: Pixels | None = None, generation: int | None = None) -> None:
        """Add RGBA pixels, or indices into a palette, with the generation to show beside them."""
        number, pixels, beneath = self._frames, plane_of(ndimage), self._shown
        whole, table = Box(0, 0, pixels.shape[1], pixels.shape[0]), packing.colour_table(palette)
        self._frames += 1
        if beneath is None:
            self._begin(ndimage, palette)
        box = changed_box(pixels, beneath) if beneath is not None and table == self._group[0] else whole
        if not box and generation == self._generation:
            return
        is_full = self._painted > max(MOST_PAINTED, 4 * whole.area) or self._bytes > MOST_GROUP_BYTES
        if beneath is None or is_full or table != self._group[0]:
            self._end_group()
            self._first, self._group, box = number, [table], whole
            patch = packing.packed(number, generation, whole, pixels, None)
        elif box:
            part = box.slices_in(whole)
            patch = packing.packed(number, generation, box, pixels[part], beneath[part])
        else:
            patch = packing.unchanged(number, generation)
        self._group.append(patch)
        self._painted += box.area if box else 0
        self._bytes += len(patch)
        self._shown, self._generation = pixels, generation

    def finish(self) -> None:
        self._end_group()
        while self._queue:
            self._put_oldest()
        settings = self.settings
        film = {
            "frames": self._frames,
            "fps": float(settings.timing.fps),
            "pause": float(settings.timing.pause),
            "hold": float(settings.timing.hold),
            "plays": settings.plays,
            "chapters": [(chapter.frame, chapter.title) for chapter in settings.chapters],
            "subtitles": settings.subtitles,
        }
        self._put(f'<script type="application/json" id="film">{_in_script(json.dumps(film))}</script>\n')
        self._put(f"<script>\n{_resource('film.js')}{_resource('player.js')}</script>\n</body>\n</html>\n")

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        super().close()

    def _begin(self, first: Pixels, palette: Pixels | None) -> None:
        """Write all that comes before the frames."""
        settings = self.settings
        self._put(
            Template(_resource("page.html")).substitute(
                recipe=_in_script(settings.comment or "null"),
                title=html.escape(settings.title or "Cellular automaton"),
                width=first.shape[1],
                height=first.shape[0],
                colours=_colours(first, palette),
                style=_resource("page.css"),
            )
        )

    def _end_group(self) -> None:
        """Deflate the patches so far, on another thread."""
        if self._group:
            deflating = self._threads.submit(zlib.compress, b"".join(self._group), DEFLATE_LEVEL)
            self._queue.append((self._first, deflating))
        self._painted = self._bytes = 0
        if len(self._queue) > self.settings.threads:
            self._put_oldest()

    def _put_oldest(self) -> None:
        """Write the oldest group in the queue."""
        first, deflating = self._queue.popleft()
        text = base64.b64encode(deflating.result()).decode()
        self._put(f'<script type="text/plain" data-first="{first}">{text}</script>\n')

    def _put(self, text: str) -> None:
        """Write part of the page."""
        self.file.write(text.encode(errors="replace"))


def _resource(name: str) -> str:
    """Return the text of a file beside this one."""
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def _in_script(json_text: str) -> str:
    """Return JSON in which no text can end the element that holds it."""
    return json_text.replace("<", "\\u003c")


def _colours(first: Pixels, palette: Pixels | None) -> str:
    """Return the CSS that suits the page to the film: dark or light, with its strongest colour as accent."""
    if palette is None:  # make one of a sample, whose commonest colour stands for the background
        palette = quantise(first[:: len(first) // 64 + 1, :: first.shape[1] // 64 + 1])[1]
    background, choices = palette[BACKGROUND, :3], palette[:, :3].astype(int)
    is_dark = background @ LUMA < 128
    choices = choices[np.abs(choices @ LUMA - (15 if is_dark else 245)) >= LEAST_ACCENT_CONTRAST]
    accent = choices[np.ptp(choices, axis=1).argmax()] if len(choices) else np.full(3, 235 if is_dark else 30)
    return (
        f"color-scheme: {'dark' if is_dark else 'light'}; --ink: {'#e8ebf0' if is_dark else '#1c2028'}; "
        f"--paper: {'#0b0c0f' if is_dark else '#f1f1ef'}; "
        f"--film: #{bytes(background.tolist()).hex()}; --accent: #{bytes(accent.tolist()).hex()};"
    )
