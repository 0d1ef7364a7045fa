"""Meets a size budget by trying smaller and smaller clips."""

import logging
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from lifeanim.clips import Clip
from lifeanim.direction.reduction import EVERY_CELL, LADDER, Reduction
from lifeanim.direction.taste import DEFAULT_GIF_BYTES
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.export.atomic import Staging
from lifeanim.export.encoding import OverBudget, Progress, Saved, encode
from lifeanim.export.formats import Kind
from lifeanim.export.target import Target
from lifeanim.recipes.writing import write_recipe

log = logging.getLogger("lifeanim")

_WITHOUT = {"trails": "no trails", "ages": "one colour of cell", "grid": "no grid", "shades": "fewer shades"}
WIKI_PIXELS = 12_500_000  # width x height x frames: above it, MediaWiki shows a still thumbnail


class BudgetedWriter:
    """Writes clips into one staging, and makes each smaller until its files meet their budget."""

    def __init__(self, staging: Staging, progress: Progress | None, threads: int) -> None:
        self._staging, self._progress, self._threads = staging, progress, threads
        self._kept: dict[Target, list[Path]] = {}  # the files of each target's best attempt so far
        self.reasons_for_no_recipe: set[str] = set()

    def write(self, clip: Clip, targets: list[Target]) -> list[Saved]:
        """Write one run of a clip to these targets."""
        limit = clip.options.max_size
        saved = self._attempt(clip, targets, limit) if suits_preset(clip, targets) else None
        saved = saved or self._write_smaller(clip, targets, limit)
        if not saved:
            smallest = [clip, *smaller_clips(clip, targets, has_size_limit=True)][-1]
            tried = ", ".join(changes(smallest, clip))
            raise LifeanimError(
                f"{targets[0].path.name} cannot be brought within max_size, {limit:,} bytes"
                f"{', even with ' + tried if tried else ''}. Allow more, or give a shorter run or a view."
            )
        # Only the GIF that turns out too large is made again, so that a video beside it stays as it is.
        for number, target in enumerate(targets):
            if (cap := default_cap(clip, target)) and saved[number].bytes > cap:
                (saved[number],) = self._write_smaller(clip, [target], cap) or [saved[number]]
        return saved

    def _write_smaller(self, clip: Clip, targets: list[Target], limit: int | None) -> list[Saved] | None:
        """Write the best reduction of a clip that fits, if any does, and say what it gave up."""
        clips = smaller_clips(clip, targets, has_size_limit=bool(limit))
        best, low, high = None, 0, len(clips)
        while low < high:  # a bisection, off centre since a film is seldom far too large
            middle = low + (high - low) // 3
            if saved := self._attempt(clips[middle], targets, limit):
                best, high = saved, middle
            else:
                low = middle + 1
        if best:
            goal = f"stay under {limit // 10**6} MB" if limit and not clip.options.max_size else "fit"
            log.warning(
                "To make %s %s: %s.", targets[0].path.name, goal, ", ".join(changes(clips[high], clip))
            )
        return best

    def _attempt(self, clip: Clip, targets: list[Target], limit: int | None) -> list[Saved] | None:
        """Write a clip, and keep its files in place of any earlier ones if none is over `limit` bytes."""
        recipe, why_not = write_recipe(clip)
        self.reasons_for_no_recipe |= {why_not} if why_not else set()
        with suppress(OverBudget), Staging() as attempt:
            saved = encode(clip, targets, recipe, attempt, self._progress, self._threads, limit)
            for target, one in zip(targets, saved, strict=True):
                for file in self._kept.get(target, ()):
                    self._staging.withdraw(file)
                self._kept[target] = target.files(one.frames)
            self._staging.take_over(attempt)
            return saved
        return None


def default_cap(clip: Clip, target: Target) -> int | None:
    """Return the bytes that a pattern's GIF may take, if no option says how large or long it is to be."""
    options, simulation = clip.options, clip.contents.simulation
    is_sized = options.max_size or options.size or options.cell or options.board not in (None, "infinite")
    is_timed = options.is_timed or options.step
    is_capped = target.path.suffix.lower() == ".gif" and simulation and not simulation.about.may_end
    return DEFAULT_GIF_BYTES if is_capped and not (is_sized or is_timed) else None


def suits_preset(clip: Clip, targets: Sequence[Target]) -> bool:
    """Return whether a clip is within the wiki preset's limit, which a video does not have."""
    kinds = {target.kind for target in targets}
    if clip.options.preset != "wiki" or kinds == {"video"}:
        return True
    frames = 1 if kinds == {"still"} else clip.timing.frame_count
    return clip.size[0] * clip.size[1] * frames <= WIKI_PIXELS


def smaller_clips(clip: Clip, targets: Sequence[Target], has_size_limit: bool) -> list[Clip]:
    """Return the distinct reductions of a clip that suit its preset, best first.

    Without a limit on bytes, the first is good enough.
    """
    found: dict[tuple[object, ...], Clip] = {}
    kinds = {target.kind for target in targets}
    candidates = _reductions(clip, LADDER, has_size_limit, kinds)
    if not (suits_preset(clip, targets) or clip.options.size):  # look for the largest cell that fits

        def is_small_enough(step: Reduction) -> bool:
            return all(suits_preset(one, targets) for one in _reductions(clip, [step], has_size_limit, kinds))

        first = bisect_left(EVERY_CELL, True, key=is_small_enough)
        candidates = chain(_reductions(clip, EVERY_CELL[first:][:1], has_size_limit, kinds), candidates)
    for smaller in candidates:
        if changes(smaller, clip) and suits_preset(smaller, targets):
            found.setdefault((*changes(smaller, clip), smaller.info.reduction.extra_crf), smaller)
            if not has_size_limit:
                break
    if not found and not suits_preset(clip, targets):
        raise LifeanimError(
            f"The film cannot be brought within the wiki preset's {WIKI_PIXELS:,} pixels over all frames. "
            "Shorten it, or give a smaller size or view."
        )
    return list(found.values())


def changes(smaller: Clip, full: Clip) -> list[str]:
    """Return, in words, what was given up."""
    was, now, said = full.info, smaller.info, []
    if smaller.size != full.size:
        sizes = "size {}x{} to {}x{}".format(*full.size, *smaller.size)
        said.append(f"cell {was.cell} to {now.cell}" if was.cell and now.cell else sizes)
    said += [words for feature, words in _WITHOUT.items() if feature in was.features - now.features]
    if (frames := smaller.timing.frame_count) != full.timing.frame_count:
        said.append(f"a longer step, with {frames:,} of {full.timing.frame_count:,} frames")
    return said + ["stronger compression"] * (now.reduction.extra_crf > was.reduction.extra_crf)


def _reductions(
    clip: Clip, steps: Iterable[Reduction], has_size_limit: bool, kinds: set[Kind]
) -> Iterator[Clip]:
    """Yield the clip under each reduction, without the parts of a step that would gain nothing."""
    for step in steps:
        useful = replace(
            step,
            colour_reduction=step.colour_reduction if has_size_limit else 0,
            frame_stride=1 if kinds == {"still"} else step.frame_stride,
            extra_crf=step.extra_crf if has_size_limit and "video" in kinds else 0,
        )
        smaller = clip.reduced(useful)
        try:
            smaller.check()
        except UsageError:
            continue  # too narrow for its caption
        yield smaller
