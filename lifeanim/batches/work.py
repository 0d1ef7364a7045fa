"""Does one task, in a worker process."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lifeanim.analysis import find_ending
from lifeanim.animation import Animation, resolve
from lifeanim.batches.names import FRAME_NAME, SEQUENCE, thumbnail_file
from lifeanim.batches.tasks import Facts, Media, Outcome, Task, digest
from lifeanim.batches.thumbnail import save_thumbnail
from lifeanim.errors import LifeanimError
from lifeanim.export import patches
from lifeanim.life.pattern import Pattern

# Populations, summed over generations, spent on identifying a pattern that is only to be rendered.
PASSING_EFFORT = 3e7


def prepare(threads: int) -> None:
    """Leaves the other cores to the other workers."""
    patches.THREADS = min(patches.THREADS, threads)


def perform(tasks: list[Task], folder: Path) -> list[Outcome]:
    return [_guarded(task, folder) for task in tasks]


def _guarded(task: Task, folder: Path) -> Outcome:
    def portable(message: str) -> str:
        """The same on any machine, and fit to publish."""
        parts = message.split(str(task.path)) if task.path else [message]
        return task.source.join(part.replace(f"{folder}{os.sep}", "") for part in parts)

    try:
        with _warnings() as notes:
            outcome = _rendered(task, folder, notes) if task.formats else _surveyed(task)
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
    _, scene, pattern = resolve(task.path or task.source, task.options)
    return Outcome(_facts(pattern, task.limit, scene.engine))


class _Film(Animation):
    """Shares the pattern and the plan between the files, the thumbnail and the facts."""

    def save_thumbnail(self, path: Path, moving: bool) -> None:
        save_thumbnail(self._director, path, moving)

    def facts(self, limit: int) -> Facts:
        with suppress(LifeanimError):  # it outgrows the engine, but only after the film's end
            return _facts(self._pattern, limit, self._scene.engine, PASSING_EFFORT)
        return Facts(self._pattern.name, self._pattern.rule.name, "unknown")


def _rendered(task: Task, folder: Path, notes: list[str]) -> Outcome:
    film = _Film(task.path or task.source, **task.options)
    files = [f"{task.name}.{suffix}" for suffix in task.formats]
    reel, thumbnail = folder / f"{task.name}.{SEQUENCE}", folder / thumbnail_file(task.name)
    thumbnail.parent.mkdir(exist_ok=True)
    if SEQUENCE in task.formats:
        reel.mkdir(exist_ok=True)
    saved = film.save(*(reel / FRAME_NAME if file == reel.name else folder / file for file in files))
    warned = len(notes)
    film.save_thumbnail(thumbnail, any(one.frames > 1 for one in saved))
    del notes[warned:]  # they are not about the user's files

    written, media = [thumbnail], []
    for file, one in zip(files, saved, strict=True):
        written += [reel / (FRAME_NAME % n) for n in range(one.frames)] if file == reel.name else [one.path]
        width, height = one.size or (None, None)
        media.append(Media(file, width, height, one.frames, one.seconds, one.bytes))
    digests = {path.relative_to(folder).as_posix(): digest(path) for path in written}
    return Outcome(film.facts(task.limit) if task.limit else None, tuple(media), digests)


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
        if record.module != "jit":  # that an engine is being compiled says nothing of the job
            self.notes.append(record.getMessage())


@contextmanager
def _warnings() -> Iterator[list[str]]:
    log, collector = logging.getLogger("lifeanim"), _Collector()
    log.addHandler(collector)
    try:
        yield collector.notes
    finally:
        log.removeHandler(collector)
