"""Plays a pattern, whose rule and board can be changed as well as its cells."""

import time
from dataclasses import replace
from typing import Any

from lifeanim.clips import Shot
from lifeanim.direction.lookahead import Lookahead
from lifeanim.direction.taste import DEFAULT_FPS
from lifeanim.life.pattern import BasePattern
from lifeanim.options import Options
from lifeanim.simulations.watched import WatchedRule
from lifeanim.sources import rle
from lifeanim.viewer.window.background import Job, Waiter
from lifeanim.viewer.window.playing.branch import DELAY_SECONDS, PatternBranch
from lifeanim.viewer.window.playing.player import SHORTEST_TIMELINE
from lifeanim.viewer.window.playing.positions import even_timeline, sampled_generations
from lifeanim.viewer.window.playing.runner import CHECKPOINT_EVERY
from lifeanim.viewer.window.playing.world_player import Pen, WorldPlayer

GRAPH_STAGES = 20  # times that a graph is drawn anew along the timeline, while its future is not known
SECONDS_WHILE_PLAYING = 0.25  # of processor time for looking ahead. Any more is spent only in a pause.
MOST_SECONDS = 20


class PatternPlayer(WorldPlayer[PatternBranch]):
    """A job runs ahead of it to fill in the timeline, and leaves checkpoints for scrubbing."""

    def __init__(self, shot: Shot, waiter: Waiter) -> None:
        pattern, options, timeline = shot.simulation.pattern, shot.options, shot.plan.timeline
        assert pattern
        if not (pattern.population or options.cues):
            timeline = even_timeline(options, timeline, timeline.start)
            timeline = replace(timeline, fps=options.fps or DEFAULT_FPS)
        elif timeline.loop and not (options.seamless or shot.plan.camera.zooms):
            timeline = replace(timeline, start=options.start or 0)  # a gun's loop begins late
        super().__init__(shot, shot.plan, timeline, PatternBranch(pattern), waiter)
        self.running = self._has_plan = bool(pattern.population or options.cues)
        self.end = self.end if self._has_plan or self.pause_at is not None else SHORTEST_TIMELINE
        self._job: Job[None] | None = None
        self._looked_ahead_for: object = None
        self._lay_out()

    @property
    def world(self) -> BasePattern:
        return self.branch.pattern

    @property
    def is_looking_ahead(self) -> bool:
        return bool(self._job and not self._job.wait(0))

    def pattern(self) -> BasePattern:
        return self._read_world(lambda world: world.snapshot())

    def pen(self, state: int) -> Pen:
        rule = self.world.rule
        usual = "" if rule.state_meaning == "distinct" else "alive" if state == 1 else "dying"
        meaning = (self.options.states or rule.state_names).get(state, usual)
        return Pen(f"State {state}", meaning, self.drawer.colour_of(state))

    def as_file(self, generation: int) -> tuple[str, bytes]:
        pattern = self.world if generation == self.branch.generation else self.pattern()
        return ".rle", rle.dumps(pattern).encode()

    def run_without_a_plan(self) -> None:
        """Treat the shot as a first frame only: run on without end, and on the plane keep fitting."""
        self.end, self.pause_at, self._has_plan = SHORTEST_TIMELINE, None, False
        self.fps = self.options.fps or DEFAULT_FPS
        if not (self.world.topology.board or self.options.view or self.options.cell):
            self.viewport.toggle_fitting()

    def close(self) -> None:
        """Stop looking ahead too."""
        super().close()
        if self._job:
            self._job.cancel()
        self._looked_ahead_for = None

    @property
    def _layout_keys(self) -> tuple[object, object]:
        stage = self.is_looking_ahead and 1 + GRAPH_STAGES * self.position.frame // max(self.end, 1)
        return (self.world.rule.name, self.world.topology), stage

    def _watched(self, options: Options, pattern: BasePattern | None = None) -> WatchedRule:
        lookahead = Lookahead(pattern or self.world, options.engine)
        sampled = sampled_generations(self.timeline, self.end)
        return WatchedRule(options, None, None, lookahead, self._plotted_series, sampled)

    def _branch_of(self, pattern: BasePattern, before: BasePattern | None, **fields: Any) -> PatternBranch:
        if not before or (pattern.rule, pattern.topology) != (before.rule, before.topology):
            self._watched(self.options, pattern).launcher()()  # which refuses what cannot be drawn or run
        self.branch.forget_after(self.generation)
        return PatternBranch(pattern, edited=True, **fields)

    def _look_ahead(self) -> None:
        if self._looked_ahead_for == (self.branch, self.end):
            return
        branch, simulation = self.branch, self._watched(self.options)
        generations = [at for at in (branch.generation, *simulation.sampled) if at >= branch.generation]
        spacing = max(generations[-1] - generations[0], 1) * CHECKPOINT_EVERY // len(generations)

        def work(job: Job[Any]) -> None:
            time.sleep(DELAY_SECONDS)
            job.report(0, 1)
            universe = simulation.launcher()()
            for generation in generations:
                while (left := generation - branch.generation - universe.generation) > 0:
                    while time.thread_time() > SECONDS_WHILE_PLAYING and self.running and not job.cancelled:
                        time.sleep(DELAY_SECONDS)
                    if job.cancelled or time.thread_time() > MOST_SECONDS:
                        return
                    # An advance cannot be stopped, so none is longer than all that went before it.
                    universe.advance(min(left, max(universe.generation, CHECKPOINT_EVERY)))
                branch.note(generation, universe, simulation, spacing)

        if self._job:
            self._job.cancel()
        self._job, self._looked_ahead_for = Job("Looking ahead", work), (branch, self.end)
