"""Saves a clip to several files at once: all of them, or none."""

import logging
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from lifeanim.clips import Clip
from lifeanim.clips.composites.sheet import Sheet
from lifeanim.clips.figures import on_paper
from lifeanim.clips.order import in_order
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.export.atomic import Staging, remove_abandoned, write_failure
from lifeanim.export.budget import changes, default_cap, first_that_fits, smaller_clips, suits_preset
from lifeanim.export.embedded import embedded_recipe, holds_same_film
from lifeanim.export.encoding import OverBudget, Progress, Saved, encode
from lifeanim.export.formats import FORMATS
from lifeanim.export.plugins.base import DEFAULT_THREADS
from lifeanim.export.series import series_as_csv
from lifeanim.export.target import Target
from lifeanim.options import parsers
from lifeanim.recipes.writing import write_recipe
from lifeanim.sources import rle

log = logging.getLogger("lifeanim")

SMALLEST_MP4_SIDE, LARGEST_MP4 = 48, (4096, 2304)  # what Windows' own H.264 decoder plays


def save(
    clip: Clip,
    paths: Iterable[str | os.PathLike[str]],
    progress: Progress | None = None,
    threads: int = DEFAULT_THREADS,
    remake: Callable[[Path], bytes] | None = None,
) -> list[Saved]:
    """Write a clip to each path, compressing on up to `threads` threads.

    A source is replaced only if it is as lifeanim wrote it: `remake` gives the file that its recipe makes.
    """
    targets = list(dict.fromkeys(map(Target.checked, paths)))
    _check(clip, targets)
    for target in targets:
        for source in target.files_among(clip.contents.files):
            _check_is_as_made(source, remake)
    for folder in {target.path.parent for target in targets}:
        remove_abandoned(folder)
    with Staging() as staging:
        exporter = Exporter(staging, progress, threads)
        saved = {one.path: one for run in _runs(clip, targets) for one in exporter.write(*run)}
        staging.publish()
    for reason in exporter.reasons_for_no_recipe:
        log.warning("No recipe was saved, so the film cannot be made again from its file: %s", reason)
    for target in targets:
        _warn_of_old_frames(target, saved[target.path].frames)
        _warn_if_unplayable(saved[target.path])
    return [saved[target.path] for target in targets]


def to_bytes(clip: Clip, format_name: str) -> bytes:
    """Return the content of the file that `save` would write."""
    name = format_name.removeprefix(".") if isinstance(format_name, str) else format_name
    suffix = parsers.parse("format", parsers.one_of([suffix[1:] for suffix in FORMATS]), name)
    with TemporaryDirectory() as folder:
        (saved,) = save(clip, [Path(folder, f"film.{suffix}")])
        return saved.path.read_bytes()


class Exporter:
    """Writes clips into one staging, making each smaller if it has a size budget."""

    def __init__(self, staging: Staging, progress: Progress | None, threads: int) -> None:
        self._staging, self._progress, self._threads = staging, progress, threads
        self._kept: dict[Target, list[Path]] = {}  # the files of each target's best attempt so far
        self.reasons_for_no_recipe: set[str] = set()

    def write(self, clip: Clip, targets: list[Target]) -> list[Saved]:
        """Write one run of a clip to these targets."""
        if targets[0].kind == "pattern":
            return [self._write_pattern(clip, target) for target in targets]
        saved = self._write_in_budget(clip, targets, clip.scene.max_size)
        # Only the GIF that turns out too large is made again, so that a video beside it stays as it is.
        for number, target in enumerate(targets):
            if (cap := default_cap(clip, target)) and saved[number].bytes > cap:
                (saved[number],) = self._write_smaller(clip, [target], cap) or [saved[number]]
        return saved

    def _write_in_budget(self, clip: Clip, targets: list[Target], limit: int | None) -> list[Saved]:
        """Write the clip if it meets its budget, and else the best smaller one that does."""
        saved = suits_preset(clip, targets) and self._attempt(clip, targets, limit)
        if saved := saved or self._write_smaller(clip, targets, limit):
            return saved
        smallest = [clip, *smaller_clips(clip, targets, has_size_limit=True)][-1]
        tried = ", ".join(changes(smallest, clip))
        raise LifeanimError(
            f"{targets[0].path.name} cannot be brought within max_size, {limit:,} bytes"
            f"{', even with ' + tried if tried else ''}. Allow more, or give a shorter run or a view."
        )

    def _write_smaller(self, clip: Clip, targets: list[Target], limit: int | None) -> list[Saved] | None:
        """Write the best reduction of a clip that fits, if any does, and say what it gave up."""
        results: dict[Clip, list[Saved] | None] = {}

        def fits(smaller: Clip) -> bool:
            """Write a clip, and return whether it was kept."""
            return bool(results.setdefault(smaller, self._attempt(smaller, targets, limit)))

        chosen = first_that_fits(smaller_clips(clip, targets, has_size_limit=bool(limit)), fits)
        if chosen is None:
            return None
        goal = f"stay under {limit // 10**6} MB" if limit and not clip.scene.max_size else "fit"
        log.warning("To make %s %s: %s.", targets[0].path.name, goal, ", ".join(changes(chosen, clip)))
        return results[chosen]

    def _attempt(self, clip: Clip, targets: list[Target], limit: int | None) -> list[Saved] | None:
        """Write a clip, and keep its files if none has more than `limit` bytes."""
        with suppress(OverBudget), Staging() as attempt:
            saved = encode(
                clip, targets, self._recipe_text(clip), attempt, self._progress, self._threads, limit
            )
            for target, one in zip(targets, saved, strict=True):
                for file in self._kept.get(target, ()):
                    self._staging.withdraw(file)
                self._kept[target] = target.files(one.frames)
            self._staging.take_over(attempt)
            return saved
        return None

    def _recipe_text(self, clip: Clip) -> str | None:
        """Return the recipe that a clip's files carry, and note why if one that is expected is left out."""
        text, why_not = write_recipe(clip)
        self.reasons_for_no_recipe |= {why_not} if why_not else set()
        return text

    def _write_pattern(self, clip: Clip, target: Target) -> Saved:
        """Write the clip's first cells as RLE, or its series as CSV."""
        if target.path.suffix.lower() == ".csv":
            data = series_as_csv(clip.contents.only_simulation("series to save").series())
        else:
            data = rle.dumps(clip.contents.only_simulation("cells to save").first_pattern()).encode()
        limit = clip.scene.max_size
        if limit and len(data) > limit:
            raise LifeanimError(
                f"{target.path.name} needs {len(data):,} bytes, more than max_size, and cannot shrink."
            )
        try:
            with self._staging.open(target.path) as file:
                file.write(data)
        except OSError as error:
            raise write_failure(target.path, error) from error
        return Saved(target.path, None, 1, None, len(data))


def _check(clip: Clip, targets: list[Target]) -> None:
    """Refuse targets that cannot hold this clip."""
    if not targets:
        raise UsageError("Give at least one file to save to.")
    for target in targets:
        if clip.scene.transparent and not target.format.can_be_transparent:
            others = [suffix for suffix, one in FORMATS.items() if one.can_be_transparent and one.plugin]
            raise UsageError(
                f"{target.path.suffix[1:].upper()} cannot be transparent. Use one of {' '.join(others)}, "
                "or leave out transparent."
            )


def _check_is_as_made(source: Path, remake: Callable[[Path], bytes] | None) -> None:
    """Refuse to replace a source, unless its recipe holds all that is in it."""
    if not remake or not embedded_recipe(source):
        raise source_would_be_lost(source)
    if not holds_same_film(source, remake(source)):
        raise UsageError(
            f"Cannot write {source}: it is the source, and differs from what its recipe makes, so changes "
            "to it would be lost. Give another name."
        )


def source_would_be_lost(path: Path) -> UsageError:
    """Return the error for an output that is the source."""
    return UsageError(f"Cannot write {path}: it is the source, and would be lost. Give another name.")


def _runs(clip: Clip, targets: list[Target]) -> list[tuple[Clip, list[Target]]]:
    """Group the targets that can share one run of a clip.

    A still may need a clip of its own, and each file finds its own way to meet a size budget.
    """
    patterns = [target for target in targets if target.kind == "pattern"]
    beside_film = any(target.kind not in ("still", "pattern") for target in targets)
    film, stills = in_order(clip), {}
    for is_vector in {target.format.is_vector for target in targets if target.kind == "still"}:
        shown = on_paper(clip) if is_vector else clip
        stills[is_vector] = Sheet.of(shown) if clip.scene.sheet else shown.still(beside_film)
    if not stills and clip.scene.sheet and not isinstance(clip, Sheet):
        log.warning("sheet is only for a .png, .svg or .pdf file, and none is being saved.")
    runs: dict[tuple[Clip, object], list[Target]] = {}
    for target in targets:
        if target not in patterns:
            shown = stills[target.format.is_vector] if target.kind == "still" else film
            unlimited = clip.scene.preset == "wiki" and target.kind == "video"
            runs.setdefault((shown, target if clip.scene.max_size else unlimited), []).append(target)
    return [(shown, group) for (shown, _), group in runs.items()] + [(clip, patterns)] * bool(patterns)


def _warn_of_old_frames(target: Target, written: int) -> None:
    """Warn if a longer sequence was saved under this name before, since its last frames would play on."""
    old = [file.name for number, file in target.existing_files().items() if number >= written]
    if old:
        names = ", ".join(old) if len(old) <= 10 else f"{old[0]} to {old[-1]}"
        log.warning(
            "%d older frame%s no part of this film: %s.", len(old), "s are" if old[1:] else " is", names
        )


def _warn_if_unplayable(saved: Saved) -> None:
    """Warn of an MP4 whose size common players refuse. Such a size is always one that was asked for."""
    if saved.path.suffix.lower() != ".mp4" or not saved.size:
        return
    short, long = sorted(saved.size)
    if short < SMALLEST_MP4_SIDE or long > LARGEST_MP4[0] or short > LARGEST_MP4[1]:
        log.warning(
            "%s is %dx%d pixels, but Windows and many phones play an MP4 only from %dx%d to %dx%d. "
            "Change cell or size, or save a GIF or WebM.",
            saved.path.name, *saved.size, SMALLEST_MP4_SIDE, SMALLEST_MP4_SIDE, *LARGEST_MP4,
        )  # fmt: skip
