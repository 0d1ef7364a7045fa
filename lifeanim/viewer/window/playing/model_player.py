"""Plays a user's model while it is being recorded. A step function's board can be drawn on."""

import io
from dataclasses import replace
from functools import cache
from time import perf_counter
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from lifeanim.clips import Shot
from lifeanim.direction.pacing import given_timeline
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.life.cells import Cells
from lifeanim.life.notation import parse_rule
from lifeanim.life.pattern import BasePattern
from lifeanim.life.rule import LIFE, Rule
from lifeanim.models.board import ONLY_FIELD, CheckedBoard
from lifeanim.models.files import function_of
from lifeanim.models.parameters import default_options
from lifeanim.models.recording import Recording
from lifeanim.models.stepping import step_model
from lifeanim.options import Options, merge
from lifeanim.render.colours.run_scale import RunScale
from lifeanim.simulations.model import ModelSimulation
from lifeanim.simulations.watched import WatchedModel
from lifeanim.viewer.window.background import Job, Waiter
from lifeanim.viewer.window.planning import needs_whole_plan
from lifeanim.viewer.window.playing.branch import DELAY_SECONDS, ModelBranch
from lifeanim.viewer.window.playing.positions import Position, frames_up_to
from lifeanim.viewer.window.playing.world_player import Pen, WorldPlayer

# For recording ahead of the position: before the first picture, at each tick of a pause, and in play.
OPENING_SECONDS, PAUSED_SECONDS, SHARE_OF_PLAY = 0.3, 0.06, 0.2
SLOW_SECONDS = 0.15  # a frame: such a model is run only as far as the position, or input would wait for it
SHORTEST_STRETCH = 30  # frames
MOST_PENS = 255
_LENGTHS = ("frames", "duration", "until", "cues")


class ModelPlayer(WorldPlayer[ModelBranch]):
    """Records a little ahead with each picture. The scale and the graph take in a whole stretch at a time."""

    has_own_rule = True

    def __init__(self, shot: Shot, waiter: Waiter) -> None:
        film, options = shot.simulation, shot.options
        assert isinstance(film, ModelSimulation)
        recording, is_planned = film.recording, film.recording.has_ended or needs_whole_plan(shot)
        timeline = shot.plan.timeline if is_planned else given_timeline(options)
        start, self.model = timeline.start, recording.model
        recorded = timeline.generations_spanned if is_planned else range(start, start + 1)
        branch = ModelBranch(WatchedModel(options, timeline, film.source, recording, recorded))
        if not is_planned:
            _record_opening(branch)
        planned = shot if is_planned else replace(shot, simulation=branch.simulation)
        _ = planned.size  # which finds any error in a text
        super().__init__(shot, planned.plan, timeline, branch, waiter)
        board, own = recording.board(start), merge(default_options(function_of(film.source)))
        self._is_one_grid = len(board.shapes.get(ONLY_FIELD, ())) == 2
        self.is_editable = bool(self.model.step) and self._is_one_grid and not len(board.agents)
        if all(getattr(options, name) == getattr(own, name) for name in _LENGTHS):
            self.pause_at = None  # a length that the model has by itself is only for its films
        self._note_any_end()
        self._lay_out()

    @property
    def world(self) -> BasePattern:
        states = len(self._pen_values) if self._is_one_grid else 2
        return BasePattern(Cells.of(), _rule_with(states), self.branch.simulation.topology)

    @property
    def main_series(self) -> str:
        return self.branch.simulation.main_series

    @property
    def is_looking_ahead(self) -> bool:
        branch, wanted = self.branch, Position(max(self.end, 2 * self.position.frame))
        is_stopped = branch.has_failed or branch.simulation.recording.has_ended
        is_quick = branch.seconds_a_frame < SLOW_SECONDS
        return not is_stopped and is_quick and branch.last_recorded < self.number_at(wanted)

    def pattern(self) -> BasePattern:
        """Return the board at the position, with each value as the nearest that the pencil has."""
        if not self._is_one_grid:
            raise LifeanimError("This run is no plain grid, so its cells cannot be changed or copied.")
        self._look_ahead()
        field, values = self._board(self.generation).fields[ONLY_FIELD], self._pen_values
        order = np.argsort(values)
        states = order[np.searchsorted((values[order][:-1] + values[order][1:]) / 2, field.cells)]
        states = states if field.walls is None else states * ~field.walls
        return replace(self.world, cells=Cells.from_grid(states.astype(np.uint8)))

    def pen(self, state: int) -> Pen:
        value, scale = self._pen_values[state], cast(RunScale, self.drawer.simulation.scale)
        colour = self.drawer.colour_of(scale.states_of(ONLY_FIELD, np.array([value]), None)[0])
        return Pen(f"Value {value:.4g}", (self.options.states or {}).get(value, ""), colour)

    def as_file(self, generation: int) -> tuple[str, bytes]:
        buffer, fields = io.BytesIO(), self._board(generation).fields
        arrays: dict[str, Any] = {
            name: one._replace(was_masked=False).as_given() for name, one in fields.items()
        }
        if ONLY_FIELD in arrays:
            np.save(buffer, arrays[ONLY_FIELD])
        else:
            np.savez(buffer, **arrays)
        return ".npy" if ONLY_FIELD in arrays else ".npz", buffer.getvalue()

    @property
    def _layout_keys(self) -> tuple[object, object]:
        return self.branch.simulation.all_values, self.branch.simulation

    @property
    def _pen_values(self) -> NDArray[np.float64]:
        """The value of each state that edits are made in: first the background, then that of a live cell."""
        values, names = self.branch.simulation.all_values.fields[ONLY_FIELD], self.options.states or {}
        if names or (values.are_whole and not self.options.value_range):
            others = [*(names or values.distinct or ())]
        else:
            low, high = map(float, self.options.value_range or (values.lowest, values.highest))
            others = np.linspace(high, low, MOST_PENS).tolist()
        pens = list(dict.fromkeys([values.background(names), *others]))[: MOST_PENS + 1]
        return np.array(pens if len(pens) > 1 else [*pens, pens[0] + 1], float)

    def _board(self, generation: int) -> CheckedBoard:
        """Return a board of the branch."""
        recording, own = self.branch.simulation.recording, generation - self.branch.generation
        return recording.board(recording.reach(own))

    def _watched(self, options: Options) -> WatchedModel:
        return replace(self.branch.simulation, options=options, seen=self._plotted_series)

    def _branch_of(self, pattern: BasePattern, before: BasePattern | None, **fields: Any) -> ModelBranch:
        old, board, present = self.branch.simulation, pattern.topology.board, before or self.pattern()
        if not (self.is_editable and self.model.step and board):
            raise LifeanimError(
                "This run cannot be changed. To draw on a model, give its step function as the rule."
            )
        states = pattern.cells.expanded().window(board)
        field = self._board(self.generation).fields[ONLY_FIELD]
        is_kept = (states == present.cells.expanded().window(board)) & bool(before)
        first = field._replace(cells=np.where(is_kept, field.cells, self._pen_values[states])).as_given()
        model = step_model(first, self.model.step, self.model.name)
        recording = Recording(replace(model, seed=self.model.seed))
        simulation = replace(old, recording=recording, recorded=range(1), earlier_values=old.all_values)
        return ModelBranch(simulation, edited=True, **fields)

    def _look_ahead(self) -> None:
        branch = self.branch
        if branch.last_recorded < self._needed or self.is_looking_ahead:
            self._waiter.run(f"Going to generation {self.generation:,}", self._record)
            self._note_any_end()
        last, needed = self.number_at(Position(self.end)), min(self._needed, branch.last_recorded)
        is_beyond = needed - branch.generation not in branch.simulation.recorded
        if (is_beyond or branch.last_recorded >= last) and not branch.has_failed:
            try:
                branch.show_up_to(min(branch.last_recorded, last))
            except LifeanimError:  # a value with no name is reported when the position reaches it
                branch.has_failed = True
        branch.show_up_to(needed)

    @property
    def _needed(self) -> int:
        """The last generation that the picture at the position is made of."""
        return self.generation + bool(self.options.smooth and self._cue().generation % 1)

    def _record(self, job: Job[Any]) -> None:
        """Record as far as the position, frame by frame, and then ahead for as long as can be spared."""
        branch, needed = self.branch, self._needed
        first = frame = frames_up_to(self.timeline, branch.last_recorded)
        goal = self.position.frame
        while branch.last_recorded < needed and not branch.simulation.recording.has_ended:
            job.report(frame - first, goal - first)
            branch.record(min(self.number_at(Position(frame)), needed))
            frame += self.number_at(Position(frame)) <= needed
        if branch.edited and perf_counter() < branch.made_at + DELAY_SECONDS:
            return
        # Getting past the stretch that is shown costs a new layout, so the next must not be tiny.
        is_shown = needed - branch.generation in branch.simulation.recorded
        has_lead = is_shown or frame - goal >= SHORTEST_STRETCH
        played = max(goal - self.picture.position.frame, 1) / self.fps if self.picture else 0
        share = played * SHARE_OF_PLAY if self.running and has_lead else PAUSED_SECONDS
        deadline = perf_counter() + min(float(share), PAUSED_SECONDS)
        try:
            while self.is_looking_ahead and not job.cancelled:
                branch.record(self.number_at(Position(frame)))
                frame += 1
                if perf_counter() + branch.seconds_a_frame > deadline:
                    break
        except LifeanimError:  # it is raised again when the position reaches it
            branch.has_failed = True

    def _note_any_end(self) -> None:
        """End the timeline with the run, if that has ended."""
        if self.final is None and self.branch.simulation.recording.has_ended:
            last, end = self.branch.last_recorded, self.end
            if not self.options.is_timed:
                self.timeline = given_timeline(merge({"until": last}, base=self.options))
            self._end_at(frames_up_to(self.timeline, last) - 1)
            self.end = self.end if self.pause_at is None else min(end, self.end)
            self.pause_at = self.pause_at and min(self.pause_at, self.end)
        if self.final is not None and self.generation > self.branch.last_recorded:
            self.position = Position(self.final)


def _record_opening(branch: ModelBranch) -> None:
    """Record the first frames: two, and as many more as keep nobody waiting."""
    timeline, deadline = branch.simulation.timeline, None
    for frame in range(timeline.source_frames):
        branch.record(timeline.generation(frame))
        deadline = deadline or perf_counter() + OPENING_SECONDS
        if (frame and perf_counter() > deadline) or branch.simulation.recording.has_ended:
            break
    if branch.last_recorded < timeline.start:
        raise UsageError(f"start is {timeline.start:,}, but the run ends at {branch.last_recorded:,}.")
    branch.show_up_to(min(branch.last_recorded, timeline.generations_spanned[-1]))


@cache
def _rule_with(states: int) -> Rule:
    """Return a rule under which cells of so many states can be edited, copied and pasted. It is never run."""
    return LIFE if states == 2 else parse_rule(f"B/S/{states}")[0]
