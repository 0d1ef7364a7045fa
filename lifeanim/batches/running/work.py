"""Does one task, in a worker process."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lifeanim.analysis import find_ending
from lifeanim.batches.names import FRAME_NAME, SEQUENCE, thumbnail_file
from lifeanim.batches.running.thumbnail import save_thumbnail
from lifeanim.batches.tasks import Facts, Media, Outcome, Task, digest
from lifeanim.clips import Shot
from lifeanim.direction.survey import GLANCE_EFFORT
from lifeanim.errors import LifeanimError
from lifeanim.export.saving import save
from lifeanim.life.pattern import Pattern
from lifeanim.opening import open_shot
from lifeanim.viewer.axes import as_saved


def prepare(threads: int) -> None:
    """Do nothing, but make the worker import the package before any job is timed."""


def perform(tasks: list[Task], folder: Path, threads: int = 1) -> list[Outcome]:
    """Do each task. Compressing on only `threads` threads leaves the other cores to the other workers."""
    return [_guarded(task, folder, threads) for task in tasks]


def _guarded(task: Task, folder: Path, threads: int) -> Outcome:
    def portable(message: str) -> str:
        """The same on any machine, and fit to publish."""
        parts = message.split(str(task.path)) if task.path else [message]
        return task.source.join(part.replace(f"{folder}{os.sep}", "") for part in parts)

    try:
        with _warnings() as notes:
            outcome = _rendered(task, folder, notes, threads) if task.formats else _surveyed(task)
        return outcome._replace(notes=tuple(map(portable, dict.fromkeys(notes))))
    except LifeanimError as error:
        reason = str(error)
    except OSError as error:
        reason = f"Cannot write {error.filename or 'its files'}: {error.strerror}."
    except MemoryError:
        reason = "Out of memory. Try a smaller size, board or run, or fewer jobs at once."
    except Exception as error:  # a bug of ours is no reason to lose the other jobs
        reason = f"Unexpected {type(error).__name__}: {error}"
    return Outcome(error=portable(reason))


def _surveyed(task: Task) -> Outcome:
    assert task.limit
    shot = open_shot(task.path or task.source, task.options)
    return Outcome(_facts(shot.pattern, task.limit, shot.scene.engine))


def _passing_facts(shot: Shot, limit: int) -> Facts:
    """Return what can be told at a glance of a pattern that is only to be rendered."""
    with suppress(LifeanimError):  # it outgrows the engine, but only after the film's end
        return _facts(shot.pattern, limit, shot.scene.engine, GLANCE_EFFORT)
    return Facts(shot.pattern.name, shot.pattern.rule.name, "unknown")


def _rendered(task: Task, folder: Path, notes: list[str], threads: int) -> Outcome:
    shot = open_shot(task.path or task.source, task.options)
    files = [f"{task.name}.{suffix}" for suffix in task.formats]
    reel, thumbnail = folder / f"{task.name}.{SEQUENCE}", folder / thumbnail_file(task.name)
    thumbnail.parent.mkdir(exist_ok=True)
    if SEQUENCE in task.formats:
        reel.mkdir(exist_ok=True)
    paths = [reel / FRAME_NAME if file == reel.name else folder / file for file in files]
    saved = save(as_saved(shot), paths, threads=threads)
    warned = len(notes)
    save_thumbnail(shot, thumbnail, any(one.frames > 1 for one in saved))
    del notes[warned:]  # they are not about the user's files

    written, media = [thumbnail], []
    for file, one in zip(files, saved, strict=True):
        written += [reel / (FRAME_NAME % n) for n in range(one.frames)] if file == reel.name else [one.path]
        width, height = one.size or (None, None)
        media.append(Media(file, width, height, one.frames, one.seconds, one.bytes))
    digests = {path.relative_to(folder).as_posix(): digest(path) for path in written}
    return Outcome(_passing_facts(shot, task.limit) if task.limit else None, tuple(media), digests)


def _facts(pattern: Pattern, limit: int, engine: str | None, effort: float = float("inf")) -> Facts:
    ending, population = find_ending(pattern, limit, engine, effort)
    dx, dy = ending.displacement or (None, None)
    return Facts(
        pattern.name, pattern.rule.name, ending.kind, ending.period, dx, dy, ending.settles_at, population
    )


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.notes: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.name != "lifeanim.compiling":  # that an engine is being compiled says nothing of the job
            self.notes.append(record.getMessage())


@contextmanager
def _warnings() -> Iterator[list[str]]:
    log, collector = logging.getLogger("lifeanim"), _Collector()
    log.addHandler(collector)
    try:
        yield collector.notes
    finally:
        log.removeHandler(collector)
