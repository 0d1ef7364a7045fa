"""Refuses a recipe that asks for far more work than the film in its file can have taken.

Work is counted in pixels drawn. It is estimated from the recipe alone, before any cell is loaded.
"""

import math
import re
from collections.abc import Mapping
from typing import Any

from lifeanim.direction.pacing import given_timeline, with_step
from lifeanim.errors import LifeanimError
from lifeanim.options import merge, parsers, with_preset
from lifeanim.options.limits import MAX_FRAMES
from lifeanim.recipes.format import shots_and_cards

FREE_WORK = 10**10  # for any file: some minutes of 1080p, since a still carries the recipe of its film
WORK_PER_BYTE = 10**7  # a video of nothing moving holds a few hundred times less
LEAST_PER_FRAME = 100_000  # a tiny frame takes as long as this many pixels
CELLS_PER_PIXEL = 10  # that are stepped in the time that a pixel is drawn
SETTLING_GENERATIONS = 100_000  # by then a board repeats, and the engines leap
USUAL_FRAMES, USUAL_FPS = 300, 20  # where the recipe says nothing


def check_workload(data: Mapping[str, Any], file_bytes: int) -> None:
    """Refuse a recipe that is out of all proportion to its file."""
    whole, parts = _Estimate(data), [_Estimate(part) for part in shots_and_cards(data)]
    frames = max(whole.frames, sum(part.frames for part in parts) if "sequence" in data else 0)
    drawn = max(whole.pixels * frames, sum(part.pixels * part.frames for part in parts))
    drawn += whole.pixels * whole.repeated_frames
    work = drawn * whole.plays + sum(part.stepping for part in parts)
    if work > FREE_WORK + WORK_PER_BYTE * file_bytes:
        raise LifeanimError(
            f"it asks for far more work than a file of {file_bytes:,} bytes can hold. "
            "To run it all the same, give its length as frames, duration or until."
        )


class _Estimate:
    """What one recipe asks for, apart from its parts."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        without_files = {**data["options"], "font": None, "rule": None, "rules": None}
        options, chosen = with_step(with_preset(merge(without_files))), data.get("resolved", {})
        number: parsers.Parser = parsers.number(0, 10**20)
        fps = number(chosen.get("fps", options.fps or USUAL_FPS))
        step = number(chosen.get("step", options.step or 1))
        seconds = options.duration or (options.keyframes[-1].time if options.keyframes else 0)
        until = options.until if isinstance(options.until, int) else 0
        asked = options.frames or seconds * fps or until / (options.step or 1)
        if options.cues:
            timeline = given_timeline(options)
            asked, until = timeline.source_frames, timeline.generations_spanned[-1]
        self.frames = min(max(number(chosen.get("frames", 0)), asked) or USUAL_FRAMES, MAX_FRAMES)
        self.repeated_frames = ((options.pause or 0) + (options.hold or 0)) * fps
        self.plays = options.plays if isinstance(options.plays, int) else 1

        board = re.search(r"(\d+)\D+(\d+)", data.get("soup", ""))
        area = int(board[1]) * int(board[2]) if board else 0
        if isinstance(options.board, tuple):
            area = max(area, math.prod(side or 0 for side in options.board))
        shown = (options.view.width * options.view.height if options.view else area) * (
            options.cell or 0
        ) ** 2
        sizes = options.size or (), chosen.get("room", ()), chosen.get("tile", ())
        self.pixels = max(LEAST_PER_FRAME, shown, *(math.prod(map(number, size)) for size in sizes))

        generations = number(chosen.get("start", options.start or 0)) + max(until, step * self.frames)
        self.stepping = area * min(generations, SETTLING_GENERATIONS) / CELLS_PER_PIXEL
        if "model" in data:
            # A model never leaps. Any large parameter may multiply its work, and `size` does so twice.
            factors = {name: max(abs(float(value)), 1) for name, value in (options.params or {}).items()}
            cells = math.prod(factors.values()) * factors.get("size", 1)
            self.stepping = max(LEAST_PER_FRAME, cells) * max(generations, USUAL_FRAMES)
