"""Lets a pattern play while its film is planned, which for a long-lived one takes many seconds."""

from lifeanim.clips import Clip, Shot
from lifeanim.viewer.window.background import Job

LONGEST_WAIT_SECONDS = 1.5  # for which a new window waits for the plan


def plan_or_stand_in(clip: Clip) -> tuple[Clip, Job[Clip] | None]:
    """Return the clip, planned. If that is slow, return a shot of its first frame and the planning job."""
    if not (isinstance(clip, Shot) and _looks_far_ahead(clip)):
        return _planned(clip), None
    # This comes first, since in Python 3.11 a cached property waits for that of any other instance.
    stand_in = _planned(clip.with_options({"frames": 1}))
    job: Job[Clip] = Job("Planning", lambda _: _planned(clip))
    return (job.result(), None) if job.wait(LONGEST_WAIT_SECONDS) else (stand_in, job)


def _looks_far_ahead(shot: Shot) -> bool:
    """Return whether planning has to find out how a pattern ends, and the pattern can be shown without."""
    scene, pattern = shot.scene, shot.simulation.pattern
    needs_plan = scene.seamless or scene.camera or scene.labels or scene.smooth or scene.order or shot.stored
    return bool(pattern and pattern.population) and not (scene.has_length or needs_plan)


def _planned(clip: Clip) -> Clip:
    """Return a clip that has made all its choices, or raise the error that it finds in its options."""
    _ = clip.size
    return clip
