"""Does tasks, in a worker process."""

import gc
import logging
import os
import pickle
import re
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from functools import cache
from logging.handlers import BufferingHandler
from pathlib import Path

from lifeanim.batches.names import FRAME_NAME, SEQUENCE, thumbnail_file
from lifeanim.batches.option_files import with_paths
from lifeanim.batches.reading.spreadsheet import TABLE_SUFFIXES
from lifeanim.batches.running.measuring import facts_of, numbers_of, quick_facts, run_without_boards
from lifeanim.batches.running.mosaic import mosaic_of
from lifeanim.batches.running.thumbnail import Moment, save_thumbnail
from lifeanim.batches.tasks import Media, Outcome, Task, TaskInput, digest
from lifeanim.clips import Clip, Shot
from lifeanim.engines import expect_much_work
from lifeanim.errors import LifeanimError
from lifeanim.export.saving import save
from lifeanim.models.files import built_in_model, split_name
from lifeanim.models.kinds import AnySource
from lifeanim.opening import open_shot
from lifeanim.sources.rule_files import DEFAULT_FOLDER
from lifeanim.viewer.axes import with_axes

_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp", ".pbm", ".pgm")


@cache
def prepare() -> None:
    """Make the worker import the package before any job is timed, and spare that from later collections."""
    gc.freeze()


def perform(tasks: list[Task], folder: Path, threads: int) -> list[Outcome]:
    """Do each task. Compressing on only `threads` threads leaves the other cores to the other workers."""
    outcomes = [_perform_one(task, folder, threads) for task in tasks]
    if tasks[0].inputs[0].model:
        gc.collect()  # a model's globals are in a cycle with its functions, and may be large
    return outcomes


def _perform_one(task: Task, folder: Path, threads: int) -> Outcome:
    """Do a task, and return its warnings or its failure as text."""
    try:
        # What a model prints must stay out of --json.
        with _warnings() as records, chdir(_working_folder(task)), redirect_stdout(sys.stderr):
            outcome = _render(task, folder, threads) if task.formats else _survey(task)
        notes = dict.fromkeys(_without_paths(record.getMessage(), task, folder) for record in records)
        return outcome._replace(notes=tuple(notes))
    except LifeanimError as error:
        reason = str(error)
    except OSError as error:
        reason = f"Cannot write {error.filename or 'its files'}: {error.strerror}."
    except MemoryError:
        reason = "Out of memory. Try a smaller size, board or run, or fewer jobs at once."
    except Exception as error:  # a bug of ours is no reason to lose the other jobs
        reason = f"Unexpected {type(error).__name__}: {error}"
    return Outcome(error=_without_paths(reason, task, folder))


def _working_folder(task: Task) -> str:
    """Return the folder that a model's relative paths start from, if this machine has it."""
    model = task.inputs[0].model
    return model.folder if model and model.folder and Path(model.folder).is_dir() else "."


def _without_paths(message: str, task: Task, folder: Path) -> str:
    """Return a message without this machine's paths, so that it is the same anywhere and fit to publish."""
    # A search for a rule names the folders that it tried. The worker's own stand for those of the batch.
    public = {f"{folder}{os.sep}": "", f" in {Path.cwd()} ": " in . "}
    for one in task.inputs:
        rules, public_rules = one.rules or ("", DEFAULT_FOLDER)
        public[f"or {Path(DEFAULT_FOLDER).absolute()} "] = f"or {public_rules} "
        if Path(rules).name:
            public[rules] = public_rules
        if one.model and Path(one.model.folder).name:
            public[f"{one.model.folder}{os.sep}"] = ""
        for name, path in reversed(one.files.items()):
            shown = Path(split_name(one.source)[0] if name == "source" else Path(path).name)
            public[path] = shown.as_posix()
            if Path(path).parent.name:
                public[str(Path(path).parent)] = shown.parent.as_posix()
    paths = "|".join(map(re.escape, sorted(public, key=len, reverse=True)))
    return re.sub(paths, lambda found: public[found[0]], message)


def _open(given: TaskInput) -> Shot:
    """Open a task's source with its options."""
    paths = {name: Path(path) for name, path in given.files.items()}
    source: AnySource = paths.get("source", given.source)
    if (model := given.model) and model.pickled:  # anew, so that no job sees the globals that another left
        source = pickle.loads(model.pickled)
    elif model:
        source = f"{source}{model.member}" if model.folder else built_in_model(given.source) or source
    rules = {"rules": given.rules[0]} if given.rules and Path(given.rules[0]).is_dir() else {}
    try:
        return open_shot(source, rules | with_paths(given.options, paths))
    except LifeanimError as error:
        if not given.source.lower().endswith(TABLE_SUFFIXES):
            raise
        raise LifeanimError(
            f"{error} If it is a table of jobs, head one column `source`, and save it as CSV UTF-8."
        ) from None


def _survey(task: Task) -> Outcome:
    """Follow a pattern to its ending, or measure a model's run."""
    assert task.limit
    if task.inputs[0].model and not task.census:
        run_without_boards(shot := _open(task.inputs[0]))
        with _warnings():  # they would be of a film
            return Outcome(numbers_of(shot))
    if task.one_of_many:
        expect_much_work()
    return Outcome(facts_of(_open(task.inputs[0]), task.limit, task.census))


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
        whole_cells = shot.with_options({"smooth": None}) if shot.options.smooth else shot
        clip = whole_cells if frames > 1 else shot.still(beside_film=False)
        backdrop = save_thumbnail(clip, thumbnail, _thumbnail_moment(task, clip) if frames > 1 else "first")
    facts = None
    if task.limit:
        facts = numbers_of(shot) if task.inputs[0].model else quick_facts(shot, task.limit)
    return Outcome(facts, media, _digests(folder, [thumbnail, *written]), backdrop=backdrop)


def _save(clip: Clip, task: Task, folder: Path, threads: int) -> tuple[tuple[Media, ...], list[Path]]:
    """Save a clip in each of a task's formats. Return what was saved, and the path of every file."""
    places = [folder / f"{task.name}.{suffix}" for suffix in task.formats]
    sequence = folder / f"{task.name}.{SEQUENCE}"
    if sequence in places:
        sequence.mkdir(exist_ok=True)
    paths = [place / FRAME_NAME if place == sequence else place for place in places]
    media, written = [], []
    for place, one in zip(places, save(with_axes(clip), paths, threads=threads), strict=True):
        written += [place / (FRAME_NAME % n) for n in range(one.frames)] if place == sequence else [place]
        width, height = one.size or (None, None)
        media.append(Media(place.name, width, height, one.frames, one.seconds, one.bytes))
    return tuple(media), written


def _digests(folder: Path, paths: list[Path]) -> dict[str, str]:
    """Return the digest of each file, by its path within the folder."""
    return {path.relative_to(folder).as_posix(): digest(path) for path in paths}


def _thumbnail_moment(task: Task, clip: Clip) -> Moment:
    """Return which moment says most of a film. Words and pictures can be read only before they dissolve."""
    given = task.inputs[0]
    label = given.source.lower()
    if clip.info.loops or label.startswith("text:") or (label.endswith(_PICTURE_SUFFIXES) and given.files):
        return "first"
    return "last" if task.shows_ending else "fullest"


@contextmanager
def _warnings() -> Iterator[list[logging.LogRecord]]:
    """Give the list of the warnings that are logged in the block. No outer block hears of them."""
    log, handler = logging.getLogger("lifeanim"), BufferingHandler(sys.maxsize)
    handler.addFilter(lambda record: record.name != "lifeanim.compiling")  # that says nothing of the job
    outer, log.handlers = log.handlers, [handler]
    try:
        yield handler.buffer
    finally:
        log.handlers = outer
