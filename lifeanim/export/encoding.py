"""Plays one clip into several staged files at once."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from lifeanim.clips import Clip
from lifeanim.export.atomic import Staging
from lifeanim.export.output import Output
from lifeanim.export.plugins.base import EncodeSettings
from lifeanim.export.target import Target

Progress = Callable[[int, int], None]  # frames done, and frames in all


@dataclass(frozen=True)
class Saved:
    """What was written. `size` is in pixels, and None for text; `seconds` is None for what does not play."""

    path: Path
    size: tuple[int, int] | None
    frames: int
    seconds: float | None
    bytes: int


class OverBudget(Exception):
    """A file has grown past its budget, so the rest of it need not be made."""


def encode(
    clip: Clip,
    targets: Sequence[Target],
    recipe: str | None,
    staging: Staging,
    progress: Progress | None,
    threads: int,
    limit: int | None,
) -> list[Saved]:
    """Write a clip to each target, from one run of its frames. No file may pass `limit` bytes."""
    settings = _settings(clip, recipe, threads)
    with ExitStack() as stack:
        outputs = [stack.enter_context(closing(Output(target, settings, staging))) for target in targets]
        vectors = [output for output in outputs if output.target.format.is_vector]
        if vectors:
            (picture,) = clip.pictures([0])
            for output in vectors:
                output.write(picture)
        if rasters := [output for output in outputs if output not in vectors]:
            _play(clip, rasters, settings, progress, limit)
        for output in outputs:
            output.finish()
        _check_budget(outputs, limit)
    return [_saved(output, settings) for output in outputs]


def _settings(clip: Clip, recipe: str | None, threads: int) -> EncodeSettings:
    """Return what the writers need to know of a clip."""
    options = clip.options
    return EncodeSettings(
        clip.timing,
        clip.info.palette,
        bool(options.transparent),
        plays=options.plays if isinstance(options.plays, int) else None,
        quality=options.quality or "standard",
        extra_crf=clip.info.reduction.extra_crf,
        cell=clip.info.cell,
        comment=recipe,
        threads=threads,
        title=clip.contents.name,
        chapters=clip.info.chapters,
        subtitles=clip.info.subtitles,
    )


def _play(
    clip: Clip, outputs: list[Output], settings: EncodeSettings, progress: Progress | None, limit: int | None
) -> None:
    """Hand each frame to the outputs. A video has no loop flag, so it is written once for each play."""
    videos = [output for output in outputs if output.target.kind == "video"]
    plays = (settings.plays or 1) if videos else 1
    count = 1 if all(output.target.kind == "still" for output in outputs) else settings.timing.frame_count
    for play in range(plays):
        for number, frame in enumerate(islice(clip.frames(), count)):
            for repeat in range(settings.timing.repeats(number) if videos else 1):
                for output in videos if play or repeat else outputs:
                    output.write(frame)
                _check_budget(outputs, limit)
            if progress:
                progress(play * count + number + 1, count * plays)


def _check_budget(outputs: list[Output], max_size: int | None) -> None:
    """Raise OverBudget if a file is too large."""
    if max_size and any(output.bytes > max_size for output in outputs):
        raise OverBudget


def _saved(output: Output, settings: EncodeSettings) -> Saved:
    """Return the facts of a finished output."""
    (width, height), seconds = output.size, None
    if output.target.kind == "video":
        width, height = width + width % 2, height + height % 2
        seconds = float(output.frames / settings.timing.fps)
    elif output.target.kind == "animation":
        seconds = float(settings.timing.seconds)
    return Saved(output.target.path, (width, height), output.frames - output.dropped, seconds, output.bytes)
