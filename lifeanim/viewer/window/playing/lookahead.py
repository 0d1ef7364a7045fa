"""Runs ahead of the player to fill in the timeline's populations, and leaves checkpoints for scrubbing."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from lifeanim.engines import launch
from lifeanim.viewer.window.background import Job
from lifeanim.viewer.window.playing.run import Run
from lifeanim.viewer.window.playing.simulation import CHECKPOINT_EVERY

SAMPLES = 1200  # along the timeline: about one a pixel
DELAY_SECONDS = 0.15  # a stroke makes a new run with every frame, and only the last is worth running
SECONDS_WHILE_PLAYING = 0.25  # of processor time. Any more is spent only in a pause, so play stays smooth.
MOST_SECONDS = 20


def look_ahead(
    run: Run, generations: Sequence[int], engine: str | None, is_playing: Callable[[], bool]
) -> Job[None]:
    """Start a job that notes each of these generations in the run. It ends quietly at any error."""
    spacing = max(generations[-1] - generations[0], 1) * CHECKPOINT_EVERY // len(generations)

    def work(job: Job[Any]) -> None:
        time.sleep(DELAY_SECONDS)
        job.report(0, 1)
        universe = launch(run.pattern, engine)
        for generation in generations:
            while (left := generation - run.generation - universe.generation) > 0:
                while time.thread_time() > SECONDS_WHILE_PLAYING and is_playing() and not job.cancelled:
                    time.sleep(DELAY_SECONDS)
                if job.cancelled or time.thread_time() > MOST_SECONDS:
                    return
                # An advance cannot be stopped, so none is longer than all that went before it.
                universe.advance(min(left, max(universe.generation, CHECKPOINT_EVERY)))
            run.note(run.generation + universe.generation, universe, spacing)

    return Job("Looking ahead", work)
