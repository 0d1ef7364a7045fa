"""Makes the tasks that workers are given: a job's survey, its film, and a mosaic of several."""

import logging
import os
from typing import Any

from lifeanim.batches.jobs import BatchJob, Mosaic
from lifeanim.batches.option_files import without_paths
from lifeanim.batches.tasks import Task, TaskInput
from lifeanim.batches.wording import heading
from lifeanim.options import OPTIONS, WORLD_OPTIONS
from lifeanim.render.overlays.templates import has_placeholders

log = logging.getLogger("lifeanim")

MANY_SURVEYS = 100  # from here on the compiled engine is sure to repay its loading
MOST_PANELS = 64  # past eight by eight, neither cells nor labels can be read
LONGEST_LABEL = 80  # characters
# The options that a survey needs.
_RUNNING = {*WORLD_OPTIONS, "engine"}
_DITHERING = {*_RUNNING, "theme", "preset"}  # the theme decides which shades of a photograph are alive
_TIME = {name for name, option in OPTIONS.items() if option.group == "Time"}
_MEASURING = {*_RUNNING, *_TIME, "preset", "camera", "states", "field", "curves"}  # of a model
_NO_BRACES = str.maketrans("{}", "()")  # in a title they would make a field


def survey_task(job: BatchJob, surveys: int) -> Task:
    """Return the task of finding a job's ending or numbers. It leaves out looks, so jobs may share it."""
    needed = _MEASURING if job.source.model else _DITHERING if job.variant.options.get("dither") else _RUNNING
    given = _input(job, {name: value for name, value in job.options.items() if name in needed})
    job_set, is_one_of_many = job.job_set, surveys >= MANY_SURVEYS
    return Task(job.name, (given,), (), job_set.limit, job_set.timeout, job_set.census, is_one_of_many)


def film_task(job: BatchJob) -> Task:
    """Return the task of rendering a job, and of finding its ending in passing if no survey has."""
    given, job_set = _input(job, job.options), job.job_set
    limit = None if job_set.is_survey else job_set.limit
    shows_ending = bool(job_set.keep and job_set.keep.where)
    return Task(job.name, (given,), job_set.formats, limit, job_set.timeout, shows_ending=shows_ending)


def choose_panels(mosaic: Mosaic) -> bool:
    """Leave a mosaic the rendered jobs that it will show, best first, and return whether it has any."""
    rendered = sorted((job for job in mosaic.jobs if job.status == "done"), key=lambda job: job.rank)
    mosaic.jobs = rendered[:MOST_PANELS]
    if not rendered:
        log.warning("%s is not made, since none of its jobs was rendered.", mosaic.file)
    elif (count := len(rendered)) > MOST_PANELS:
        log.warning("%s shows the first %d of its %d jobs. Choose with top.", mosaic.file, MOST_PANELS, count)
    return bool(rendered)


def mosaic_task(mosaic: Mosaic) -> Task:
    """Return the task of making a mosaic. A job's heading labels its panel, unless titles tell them apart."""
    titles = {job.options.get("title") for job in mosaic.jobs}
    inputs = []
    for job in mosaic.jobs:
        title = job.options.get("title")
        if not title or (len(titles) == 1 and not has_placeholders(title)):
            title = ", ".join(heading(job)).translate(_NO_BRACES)[:LONGEST_LABEL]
        inputs.append(_input(job, job.options | {"title": title}))
    timeout = sum(job.job_set.timeout for job in mosaic.jobs)
    return Task(mosaic.name, tuple(inputs), (mosaic.format,), None, timeout, is_mosaic=True)


def _input(job: BatchJob, options: dict[str, Any]) -> TaskInput:
    """Return a job's source with some options, in the form that travels."""
    files, model = {name: str(path) for name, path in job.files.items()}, job.source.model
    if model:
        return TaskInput(job.source.public, without_paths(options), files | model.neighbours, model.code)
    folder = options.get("rules")
    rules = (folder, job.job_set.public_paths[os.path.realpath(folder)].as_posix()) if folder else None
    return TaskInput(job.source.public, without_paths(options), files, rules=rules)
