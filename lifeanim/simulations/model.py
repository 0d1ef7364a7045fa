"""The simulation of a user's own model, whose worlds are read from a recording."""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeanim import sources
from lifeanim.analysis import Ending, Progress
from lifeanim.analysis.action import Action
from lifeanim.analysis.ships import Velocity
from lifeanim.direction.lookahead import ACTION_SAMPLES
from lifeanim.direction.recorded import record_film, recorded_timeline
from lifeanim.direction.simulation import About, Series, Simulation
from lifeanim.direction.style import choose_theme
from lifeanim.direction.timeline import Timeline
from lifeanim.errors import LifeanimError, UsageError, suggestion
from lifeanim.life.box import Box
from lifeanim.life.cells import Cells
from lifeanim.life.pattern import BasePattern
from lifeanim.life.topology import Topology
from lifeanim.models.board import ONLY_FIELD
from lifeanim.models.ending import recorded_ending
from lifeanim.models.kinds import AnySource, open_model
from lifeanim.models.recording import MAX_BOARDS, Recording
from lifeanim.options import WORLD_OPTIONS, Options
from lifeanim.render.colours.run_scale import RunScale, RunStyle, RunValues, run_scale
from lifeanim.render.colours.scale import check_table, colours_in_table
from lifeanim.render.colours.theme import THEMES
from lifeanim.render.colours.values import ValueSet
from lifeanim.render.overlays.agents import agent_marks, gliding
from lifeanim.render.overlays.marks import Mark
from lifeanim.render.painter import Painter
from lifeanim.render.view import View
from lifeanim.simulations.model_series import ModelSeries, model_series
from lifeanim.simulations.playback import Playback

FEWEST_ROWS = 48  # of a space-time diagram that scrolls
GAPS_A_FIELD = 16  # the gap between two fields is their width over this


def record(source: AnySource, options: Options) -> Recording | None:
    """Start to record the model that a source is, or return None if it is a pattern."""

    def load_pattern(first_board: Any) -> BasePattern:
        keywords: dict[str, Any] = options.world() | {"rule": None}
        if not sources.is_soup(first_board):
            keywords["seed"] = None  # it is the model's
        return sources.load(first_board, **keywords)

    if not (model := open_model(source, _options_of_the_run(options), load_pattern)):
        return None
    recording = Recording(model)
    if model.patience == MAX_BOARDS:  # an array or a list, whose owner may change it afterwards
        recording.reach(MAX_BOARDS)
    return recording


@dataclass(frozen=True, eq=False)
class ModelSimulation(Simulation):
    """A recorded run. Several fields lie side by side on one board, and a 1-D run is a diagram."""

    recording: Recording

    def __post_init__(self) -> None:
        """Refuse the options that this run cannot use."""
        options, known = self.options, [name for name in self.recording.shapes if name != ONLY_FIELD]
        if options.field is not None and options.field not in known:
            hint = suggestion(options.field, known)
            found = f"It has {', '.join(known)}.{hint}" if known else "It is one array."
            raise UsageError(f"field: the board has no field {options.field!r}. {found}")
        has_view = options.view or any(cue.get("view") for cue in options.cues or ())
        if len(self._field_names) > 1 and (has_view or options.camera not in (None, "fixed")):
            raise UsageError(f"A view or a camera shows one field. Give field, one of {', '.join(known)}.")
        if options.counts:
            raise UsageError(
                "counts needs a rule that counts neighbours, not your own simulation. Leave it out."
            )
        if options.camera == "track":
            raise UsageError("camera track cannot follow a ship in your own simulation. Try camera fit.")

    def under(self, options: Options, stored_timeline: Timeline | None = None) -> "ModelSimulation":
        before, after = map(_options_of_the_run, (self.options, options))
        changed = [name for name in WORLD_OPTIONS if not _are_same(before.get(name), after.get(name))]
        model, recording = self.recording.model, None if changed else self.recording
        if changed and (model.repeatable or model.step or model.patience == MAX_BOARDS):
            recording = record(self.source, options)
        if not recording:
            raise UsageError(f"{changed[0]} cannot change once this run has begun. Give it to a new animate.")
        return replace(self, options=options, stored_timeline=stored_timeline, recording=recording)

    @property
    def about(self) -> About:
        model = self.recording.model
        return About(model.name, model.rule_name, model.path, may_end=bool(model.patience))

    @cached_property
    def topology(self) -> Topology:
        boxes = self._boxes.values()
        return Topology("P", max(box.right for box in boxes), max(box.bottom for box in boxes))

    @property
    def field_boxes(self) -> dict[str, Box]:
        return self._boxes if len(self._field_names) > 1 else {}

    @cached_property
    def values(self) -> RunValues:
        """What values the film has, the rows above the first in a space-time diagram included."""
        recording, generations = self.recording, self._generations
        drawn = range(max(generations.start - self._row_count + 1, 0), generations.stop)
        values = RunValues(
            {name: recording.fields[name].value_set(drawn) for name in self._field_names},
            recording.agent_numbers.value_set(generations),
            tuple(recording.agent_names.present(generations)),
        )
        return values.with_agents_named(self.options.states or {})

    @cached_property
    def all_values(self) -> RunValues:
        """What values its scale has to hold: its own, and those of its group."""
        group = [one for one in self.group if isinstance(one, ModelSimulation)]
        return reduce(RunValues.union, (one.values for one in group), self.values)

    @cached_property
    def scale(self) -> RunScale:
        options, values = self.options, self.all_values
        theme = choose_theme(options, values.agent_names, self.on_paper)
        if names := values.agent_states:  # colours by value or in a list are then the agents' too
            given = dict(zip(sorted(names), theme.listed, strict=False)) | colours_in_table(theme, names)
            plain = choose_theme(replace(options, theme=None), (), self.on_paper) if theme.listed else theme
            check_table(theme, names.values())
            theme = replace(plain, table=tuple((names[n], one) for n, one in given.items() if n in names))
        style = RunStyle(
            theme,
            self._state_names,
            options.value_range and (float(options.value_range[0]), float(options.value_range[1])),
            may_age=not self._is_one_dimensional,
            has_margin=self.has_margin,
            on_paper=self.on_paper,
            transparent=bool(options.transparent),
        )
        return run_scale(values, style)

    @property
    def scale_group(self) -> Hashable:
        options, identity, fields = self.options, self.recording.model.identity, self.values.fields
        # Arrays do not say what made them, so they count as one model if they hold the same kind of number.
        kinds = tuple((name, one.are_colours, identity or one.are_whole) for name, one in fields.items())
        return kinds, repr((options.theme, options.states, options.value_range))

    def _choose_timeline(self) -> Timeline:
        theme = THEMES.get(str(self.options.theme or "mint").lower(), THEMES["aurora"])
        return recorded_timeline(self.options, self.recording, max(len(theme.alive) - 1, len(theme.trail)))

    def launcher(self, shift: tuple[int, int] = (0, 0)) -> Callable[[], Playback]:
        return partial(Playback, self.recording, self.scale, self._boxes, self._background)

    def ending(self, limit: int, progress: Progress | None = None) -> Ending:
        return recorded_ending(self.recording, limit)

    def actions(self) -> list[Action]:
        world, actions = self.launcher()(), []
        for frame in self.timeline.sample_frames(ACTION_SAMPLES):
            world.advance(self.timeline.generation(frame) - world.generation)
            actions.append(Action(None, world.bounds or self.topology.board))
        return actions

    def extent(self, velocity: Velocity) -> Box:
        return self.topology.extent(Box(0, 0, 0, 0))

    def first_pattern(self) -> BasePattern:
        start = self.options.start or 0
        if self.recording.reach(start) < start:
            raise UsageError(f"start is {start:,}, but the run ends at {self.recording.count - 1:,}.")
        fields = self.recording.board(start).fields
        field, *others = (fields[name] for name in self._field_names)
        is_binary = field.walls is None and np.isin(field.cells, (0, 1)).all()
        if others or field.cells.ndim != 2 or not is_binary:
            raise LifeanimError(
                "RLE cannot hold the values of your simulation. S in the window saves them as .npy, "
                "and `to_array` gives them in Python."
            )
        return BasePattern(Cells.from_grid(field.cells), name=self.about.name)

    @property
    def still_frame(self) -> int:
        return -1 if self._is_one_dimensional else 0  # its colours follow from the whole film

    @staticmethod
    def cells_in(world: Playback, box: Box) -> Any:
        return world.values(box)

    def marks(self, painter: Painter, view: View, ahead: Painter | None, phase: float) -> list[Mark]:
        if not self.scale.inks:
            return []
        recording, colour_of = self.recording, self.scale.colour_of_agent
        board = recording.board(recording.reach(painter.world.generation))
        places, marks = board.agents, []
        if not len(places):
            return []
        for box in self._boxes.values():
            if ahead:
                following = recording.board(recording.reach(ahead.world.generation))
                places = gliding(board.agents, following.agents, phase, box[2:])
            if shown := box.overlap(painter.crop or box):
                marks += agent_marks(
                    places + box[:2], board.agent_states, colour_of, view, painter.style, shown
                )
        return marks

    def own_colours(self, world: Playback, box: Box) -> NDArray[np.uint8] | None:
        return world.colours(box) if self.scale.has_own_colours else None

    def scrolls_after(self, generation: int) -> bool:
        return self._is_one_dimensional and generation + 1 >= self._row_count

    def text_values(self, world: Playback, generation: int) -> dict[str, object]:
        row = min(max(generation - self._generations.start, 0), len(self._generations) - 1)
        return self._text_values(self._series.row(row))

    def extreme_values(self, names: Collection[str]) -> list[dict[str, object]]:
        return list(map(self._text_values, self._series.extreme_rows()))

    def series(self) -> Series:
        columns, means = self._series.columns, self._series.means
        return {name: column.copy() for name, column in columns.items() if name not in means}

    def plotted_series(self) -> Series:
        return self._series.columns

    @property
    def _curves(self) -> tuple[Collection[str], Collection[str]]:
        series = self._series
        known = [name for name in series.columns if name != "generation"]
        return known, series.values or series.counts or series.means

    @cached_property
    def _series(self) -> ModelSeries:
        """Its numbers in every generation of the film."""
        return model_series(self.recording, self._generations, self.options, self.values, self._background)

    @property
    def _field_names(self) -> list[str]:
        """The fields that are shown."""
        return list(self.recording.shapes) if self.options.field is None else [self.options.field]

    @property
    def _is_one_dimensional(self) -> bool:
        """Whether any field is drawn as a space-time diagram."""
        return any(len(self.recording.shapes[name]) == 1 for name in self._field_names)

    @cached_property
    def _generations(self) -> range:
        """The generations of the film, shown or not, all of which have been recorded."""
        generations = self.timeline.generations_spanned
        if (last := record_film(self.recording, self.timeline)) < generations[-1]:
            raise UsageError(f"There is no generation {generations[-1]:,} to show: the run ends at {last:,}.")
        return generations

    @cached_property
    def _row_count(self) -> int:
        """The generations that a space-time diagram shows at once: all, unless that makes it too tall."""
        if not self._is_one_dimensional:
            return 1
        width = max(self.recording.shapes[name][0] for name in self._field_names)
        rows = self.timeline.generations_spanned.stop
        return rows if rows <= max(width, FEWEST_ROWS) else max(width * 2 // 3, FEWEST_ROWS)

    @cached_property
    def _boxes(self) -> dict[str, Box]:
        """Where each field lies on the board."""
        boxes, x = {}, 0
        for name in self._field_names:
            shape = self.recording.shapes[name]
            height, width = shape[:2] if len(shape) > 1 else (self._row_count, shape[0])
            boxes[name] = Box(x, 0, width, height)
            x += width + max(width // GAPS_A_FIELD, 1)
        return boxes

    @cached_property
    def _state_names(self) -> dict[str, Mapping[float, str]]:
        """The names of each field's values. Of several fields, `states` is for those that it fits."""
        names, fields = self._cell_states, self.values.fields
        fitting = [name for name, one in fields.items() if one.distinct and {*one.distinct} <= names.keys()]
        if names and not fitting:
            raise _unnamed(next(iter(fields.values())), names)
        return dict.fromkeys(fitting, names) if names else {}

    @property
    def _background(self) -> tuple[str, float]:
        """The field whose cells `population` counts, and the value that it leaves out."""
        name = next(iter(self._state_names or self._field_names))
        return name, self.all_values.fields[name].background(self._cell_states)

    @property
    def _cell_states(self) -> Mapping[float, str]:
        """The names in `states`, unless those are the agents'."""
        return {} if self.values.agent_states else self.options.states or {}

    def _text_values(self, numbers: Mapping[str, Any]) -> dict[str, object]:
        """Return the values for a text."""
        model = self.recording.model
        return {"rule": model.rule_name, "name": model.name or "", **model.params, **numbers}


def _options_of_the_run(options: Options) -> dict[str, Any]:
    """Return the options that were given of those that decide which boards there are."""
    return {
        name: value for name, value in options.given().items() if name in WORLD_OPTIONS and name != "font"
    }


def _are_same(before: Any, after: Any) -> bool:
    """Return whether two values of an option are equal. A parameter may be an array."""
    if isinstance(before, dict) and isinstance(after, dict):
        same_keys = before.keys() == after.keys()
        return same_keys and all(np.array_equal(before[key], after[key]) for key in before)
    return bool(before == after)


def _unnamed(values: ValueSet, names: Mapping[float, str]) -> UsageError:
    """Return the error for a value that has no name."""
    if values.distinct is None:
        return UsageError(
            f"states names {len(names)} values, but the boards have very many, from {values.lowest:g} to "
            f"{values.highest:g}. Leave out states, and give legend for a colour bar."
        )
    unnamed = next(value for value in values.distinct if value not in names)
    named = ", ".join(f"{value:g}={name}" for value, name in names.items())
    return UsageError(
        f"The boards have the value {unnamed:g}, which has no name in states ({named}). Add one: "
        "a list names 0, 1, 2 and so on, and a table such as -1=down,1=up names any values."
    )
