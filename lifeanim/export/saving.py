"""Saves a clip to several files at once: all of them, or none."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from lifeanim.clips import Clip
from lifeanim.clips.order import in_order
from lifeanim.clips.stills import still_of, warn_if_sheet_is_unused
from lifeanim.errors import UsageError
from lifeanim.export.atomic import Staging, remove_abandoned
from lifeanim.export.budget import BudgetedWriter
from lifeanim.export.data import write_data
from lifeanim.export.encoding import Progress, Saved
from lifeanim.export.formats import FORMATS
from lifeanim.export.plugins.base import DEFAULT_THREADS
from lifeanim.export.source_guard import Remake, check_is_as_made, check_none_holds
from lifeanim.export.target import Target
from lifeanim.options import parsers

log = logging.getLogger("lifeanim")

SMALLEST_MP4_SIDE, LARGEST_MP4 = 48, (4096, 2304)  # what Windows' own H.264 decoder plays


def save(
    clip: Clip,
    paths: Iterable[str | os.PathLike[str]],
    progress: Progress | None = None,
    threads: int = DEFAULT_THREADS,
    remake: Remake | None = None,
) -> list[Saved]:
    """Write a clip to each path, compressing on up to `threads` threads.

    A source is replaced only if it is as lifeanim wrote it: `remake` gives the file that its recipe makes.
    """
    targets = list(dict.fromkeys(map(Target.checked, paths)))
    _check(clip, targets, remake)
    for folder in {target.path.parent for target in targets}:
        remove_abandoned(folder)
    with Staging() as staging:
        # Data comes first, since it is quick and may be refused.
        saved = {one.path: write_data(clip, one, staging) for one in targets if one.kind == "data"}
        writer = BudgetedWriter(staging, progress, threads)
        drawn = [one for one in targets if one.kind != "data"]
        saved |= {one.path: one for run in _runs(clip, drawn) for one in writer.write(*run)}
        staging.publish()
    for reason in writer.reasons_for_no_recipe:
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


def _check(clip: Clip, targets: list[Target], remake: Remake | None) -> None:
    """Refuse targets that cannot hold this clip, or that would lose its source."""
    if not targets:
        raise UsageError("Give at least one file to save to.")
    for target in targets:
        for source in target.files_among(clip.contents.files):
            check_is_as_made(source, remake)
        for data in clip.contents.piped:
            check_none_holds(data, target.existing_files().values())
        if clip.options.transparent and not target.format.can_be_transparent:
            others = [suffix for suffix, one in FORMATS.items() if one.can_be_transparent and one.plugin]
            raise UsageError(
                f"{target.path.suffix[1:].upper()} cannot be transparent. Use one of {' '.join(others)}, "
                "or leave out transparent."
            )


def _runs(clip: Clip, targets: list[Target]) -> list[tuple[Clip, list[Target]]]:
    """Group the targets that can share one run of a clip.

    A still may need a clip of its own, and each file finds its own way to meet a size budget.
    """
    stills = [target for target in targets if target.kind == "still"]
    still_for = {
        is_vector: still_of(clip, is_vector, beside_film=len(stills) < len(targets))
        for is_vector in {target.format.is_vector for target in stills}
    }
    if not stills:
        warn_if_sheet_is_unused(clip)
    film = in_order(clip)
    runs: dict[tuple[Clip, object], list[Target]] = {}
    for target in targets:
        shown = still_for[target.format.is_vector] if target in stills else film
        is_exempt = clip.options.preset == "wiki" and target.kind == "video"
        runs.setdefault((shown, target if clip.options.max_size else is_exempt), []).append(target)
    return [(shown, group) for (shown, _), group in runs.items()]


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
