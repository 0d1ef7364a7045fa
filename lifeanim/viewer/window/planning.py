"""Lets a pattern play while its film is planned, which for a long-lived one takes many seconds."""

from lifeanim.clips import Clip, Shot
from lifeanim.viewer.window.background import Job

LONGEST_WAIT_SECONDS = 1.5  # for which a new window waits for the plan


def plan_or_stand_in(clip: Clip) -> tuple[Clip, Job[Clip] | None]:
    """Return the clip, planned. If that is slow, return a shot of its first frame and the planning job."""
    if not isinstance(clip, Shot) or needs_whole_plan(clip):
        return _planned(clip), None
    if not (pattern := clip.simulation.pattern):
        return clip, None  # a model is recorded as it plays
    if clip.options.has_length or clip.options.smooth or not pattern.population:
        return _planned(clip), None
    # This comes first, since in Python 3.11 a cached property waits for that of any other instance.
    stand_in = _planned(clip.with_options({"frames": 1}))
    job: Job[Clip] = Job("Planning", lambda _: _planned(clip))
    return (job.result(), None) if job.wait(LONGEST_WAIT_SECONDS) else (stand_in, job)


def needs_whole_plan(shot: Shot) -> bool:
    """Return whether a shot's first frame cannot be shown until its last is known."""
    options = shot.options
    is_told = options.camera or options.labels or options.cues or options.order or shot.stored
    return bool(is_told or options.seamless or options.until == "settled")


def _planned(clip: Clip) -> Clip:
    """Return a clip that has made all its choices, or raise the error that it finds in its options."""
    _ = clip.size
    return clip
