"""Does tasks, in a worker process."""

import logging
import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lifeanim.analysis import Ending, examine, objects_in
from lifeanim.batches.names import FRAME_NAME, SEQUENCE, thumbnail_file
from lifeanim.batches.option_files import with_paths
from lifeanim.batches.reading.spreadsheet import TABLE_SUFFIXES
from lifeanim.batches.running.mosaic import mosaic_of
from lifeanim.batches.running.thumbnail import Moment, save_thumbnail
from lifeanim.batches.tasks import Facts, Media, Outcome, Task, TaskInput, digest
from lifeanim.clips import Clip, Shot
from lifeanim.direction.survey import GLANCE_EFFORT
from lifeanim.engines import expect_much_work
from lifeanim.errors import LifeanimError
from lifeanim.export.saving import save
from lifeanim.opening import open_shot
from lifeanim.pattern import pattern_of
from lifeanim.viewer.axes import as_saved

_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp", ".pbm", ".pgm")


def prepare() -> None:
    """Do nothing, but make the worker import the package before any job is timed."""


def perform(tasks: list[Task], folder: Path, threads: int) -> list[Outcome]:
    """Do each task. Compressing on only `threads` threads leaves the other cores to the other workers."""
    return [_perform_one(task, folder, threads) for task in tasks]


def _perform_one(task: Task, folder: Path, threads: int) -> Outcome:
    """Do a task, and return its warnings or its failure as text."""
    try:
        with _warnings() as notes:
            outcome = _render(task, folder, threads) if task.formats else _survey(task)
        return outcome._replace(
            notes=tuple(_without_paths(note, task, folder) for note in dict.fromkeys(notes))
        )
    except LifeanimError as error:
        reason = str(error)
    except OSError as error:
        reason = f"Cannot write {error.filename or 'its files'}: {error.strerror}."
    except MemoryError:
        reason = "Out of memory. Try a smaller size, board or run, or fewer jobs at once."
    except Exception as error:  # a bug of ours is no reason to lose the other jobs
        reason = f"Unexpected {type(error).__name__}: {error}"
    return Outcome(error=_without_paths(reason, task, folder))


def _without_paths(message: str, task: Task, folder: Path) -> str:
    """Return a message without this machine's paths, so that it is the same anywhere and fit to publish."""
    public = {f"{folder}{os.sep}": ""}
    for one in task.inputs:
        for name, path in one.files.items():
            shown = Path(one.source if name == "source" else Path(path).name)
            public[path] = shown.as_posix()
            if Path(path).parent.name:  # a search for a rule names the folders that it tried
                public[str(Path(path).parent)] = shown.parent.as_posix()
    paths = "|".join(map(re.escape, sorted(public, key=len, reverse=True)))
    return re.sub(paths, lambda found: public[found[0]], message)


def _open(film: TaskInput) -> Shot:
    """Open a film's source with its options."""
    paths = {name: Path(path) for name, path in film.files.items()}
    try:
        return open_shot(paths.get("source", film.source), with_paths(film.options, paths))
    except LifeanimError as error:
        if not film.source.lower().endswith(TABLE_SUFFIXES):
            raise
        raise LifeanimError(
            f"{error} If it is a table of jobs, head one column `source`, and save it as CSV UTF-8."
        ) from None


def _survey(task: Task) -> Outcome:
    """Follow a pattern to its ending."""
    assert task.limit
    if task.one_of_many:
        expect_much_work()
    return Outcome(_facts(_open(task.inputs[0]), task.limit, task.census))


def _render(task: Task, folder: Path, threads: int) -> Outcome:
    """Write a job's files and its thumbnail, or a mosaic."""
    if task.is_mosaic:
        media, written = _save(mosaic_of([*map(_open, task.inputs)], *task.formats), task, folder, threads)
        return Outcome(media=media, digests=_digests(folder, written))
    shot = _open(task.inputs[0])
    media, written = _save(shot, task, folder, threads)
    frames = max(one.frames for one in media)
    thumbnail = folder / thumbnail_file(task.name)
    thumbnail.parent.mkdir(exist_ok=True)
    with _warnings():  # they are not about the user's files
        whole_cells = shot.with_options({"smooth": None}) if shot.scene.smooth else shot
        clip = whole_cells if frames > 1 else shot.still(beside_film=False)
        backdrop = save_thumbnail(clip, thumbnail, _thumbnail_moment(task, clip) if frames > 1 else "first")
    facts = _quick_facts(shot, task.limit) if task.limit else None
    return Outcome(facts, media, _digests(folder, [thumbnail, *written]), backdrop=backdrop)


def _save(clip: Clip, task: Task, folder: Path, threads: int) -> tuple[tuple[Media, ...], list[Path]]:
    """Save a clip in each of a task's formats. Return what was saved, and the path of every file."""
    places = [folder / f"{task.name}.{suffix}" for suffix in task.formats]
    sequence = folder / f"{task.name}.{SEQUENCE}"
    if sequence in places:
        sequence.mkdir(exist_ok=True)
    paths = [place / FRAME_NAME if place == sequence else place for place in places]
    media, written = [], []
    for place, one in zip(places, save(as_saved(clip), paths, threads=threads), strict=True):
        written += [place / (FRAME_NAME % n) for n in range(one.frames)] if place == sequence else [place]
        width, height = one.size or (None, None)
        media.append(Media(place.name, width, height, one.frames, one.seconds, one.bytes))
    return tuple(media), written


def _digests(folder: Path, paths: list[Path]) -> dict[str, str]:
    """Return the digest of each file, by its path within the folder."""
    return {path.relative_to(folder).as_posix(): digest(path) for path in paths}


def _thumbnail_moment(task: Task, clip: Clip) -> Moment:
    """Return which moment says most of a film. Words and pictures can be read only before they dissolve."""
    film = task.inputs[0]
    label = film.source.lower()
    if clip.info.loops or label.startswith("text:") or (label.endswith(_PICTURE_SUFFIXES) and film.files):
        return "first"
    return "last" if task.shows_ending else "fullest"


def _quick_facts(shot: Shot, limit: int) -> Facts:
    """Return what can be told at a glance of a pattern that is only to be rendered."""
    if not shot.simulation.pattern:  # the user's own code may be slow, so it is run no further
        limit = min(limit, shot.simulation.timeline.generations_spanned[-1])
    with suppress(LifeanimError):  # it outgrows the engine, but only after the film's end
        return _facts(shot, limit, effort=GLANCE_EFFORT)
    return Facts(shot.simulation.name, shot.simulation.rule_name, "unknown")


def _facts(shot: Shot, limit: int, census: bool = False, effort: float = math.inf) -> Facts:
    """Return a pattern's ending, and with `census` its objects, from one run."""
    if not (pattern := shot.simulation.pattern):
        if census:
            raise LifeanimError("A run of your own cannot have a census. Leave out census and contains.")
        ending = shot.simulation.ending(limit)
        settled = None if ending.settles_at is None else pattern_of(shot).after(ending.settles_at)
        return _ending_facts(shot, ending)._replace(population=settled.population if settled else None)
    findings = examine(pattern, limit, shot.scene.engine, effort)
    objects = objects_in(findings) if census else None
    return _ending_facts(shot, findings.ending)._replace(
        population=findings.population,
        gave_up_at=findings.universe.generation if findings.ending.kind == "unknown" else None,
        objects=None if objects is None else dict(objects),
    )


def _ending_facts(shot: Shot, ending: Ending) -> Facts:
    """Return the facts that a pattern and its ending give."""
    dx, dy = ending.displacement or (None, None)
    return Facts(
        shot.simulation.name, shot.simulation.rule_name, ending.kind, ending.period, dx, dy, ending.settles_at
    )


class _Collector(logging.Handler):
    """Keeps what the package logs about a job."""

    def __init__(self) -> None:
        super().__init__()
        self.notes: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.name != "lifeanim.compiling":  # that an engine is being compiled says nothing of the job
            self.notes.append(record.getMessage())


@contextmanager
def _warnings() -> Iterator[list[str]]:
    """Give the list of the warnings that are logged in the block. No outer block hears of them."""
    log, collector = logging.getLogger("lifeanim"), _Collector()
    outer, log.handlers = log.handlers, [collector]
    try:
        yield collector.notes
    finally:
        log.handlers = outer
