"""The clip that shows one run of one pattern."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from lifeanim import sources
from lifeanim.clips.clip import OPTIONS_THAT_KEEP_THE_PLAN, Chapter, Clip, Contents, Info
from lifeanim.clips.filming.frames import Filming
from lifeanim.clips.filming.overlays import Overlays
from lifeanim.clips.timing import Timing
from lifeanim.direction.hexagons import on_hexagons
from lifeanim.direction.labels import plan_labels
from lifeanim.direction.layout import Layout, close_to_board, filled, lay_out
from lifeanim.direction.pacing import choose_timeline
from lifeanim.direction.plan import Plan, plan_shot, warn_if_hard_to_see
from lifeanim.direction.recorded import recorded_timeline
from lifeanim.direction.reduction import UNREDUCED, Reduction
from lifeanim.direction.style import choose_style, draws_hexagons
from lifeanim.direction.survey import Survey
from lifeanim.direction.timeline import Timeline
from lifeanim.life.pattern import Pattern
from lifeanim.life.rule.recorded import Recorded
from lifeanim.options import Scene, merge, with_preset
from lifeanim.options.merge import revise
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.frame import Frame
from lifeanim.render.picture import Picture
from lifeanim.render.view import Size
from lifeanim.sources import images, simulations
from lifeanim.sources.simulations import AnySource

log = logging.getLogger("lifeanim")

SMOOTH_STEP = Fraction(1, 8)  # when `smooth` is given and nothing sets the pace


class StoredPlan(NamedTuple):
    """A recipe's plan, and whether it was made for a still alone."""

    plan: Plan
    is_still: bool


@dataclass(frozen=True, eq=False)
class Shot(Clip):
    """A source, the options given for it, and what `direction` makes of them."""

    source: AnySource  # in a form that loads the same again, for options that change the world
    given: Scene
    survey: Survey  # shared with the shot's still and its reductions
    stored: StoredPlan | None = None  # from a recipe, to be followed instead of planning
    is_still: bool = False
    reduced_from: tuple["Shot", Reduction] | None = None  # the full shot, and what this one gives up of it
    own_files: tuple[Path, ...] = ()  # the file whose recipe this is, if any
    is_of_image: bool = False

    @classmethod
    def of(cls, source: AnySource, given: Scene) -> "Shot":
        """Load a source. A soup with no seed is given one, which is reported."""
        if sources.is_soup(source) and given.seed is None:
            given = merge({"seed": sources.draw_seed()}, base=given)
            log.warning("Drew seed %d. Give it as the seed to get this soup again.", given.seed)
        source = simulations.snapshot(source)
        survey = Survey(simulations.load(source, **with_preset(given).world()), given.engine)
        is_of_image = isinstance(source, sources.FileContent) and bool(images.SIGNATURE.match(source.data))
        return cls(source, given, survey, is_of_image=is_of_image)

    @property
    def pattern(self) -> Pattern:
        """The cells at generation 0."""
        return self.survey.pattern

    @cached_property
    def scene(self) -> Scene:
        scene = with_preset(merge({"frames": 1}, base=self.given) if self.is_still else self.given)
        step_follows = scene.until is not None and (scene.frames or scene.duration)
        has_pace = scene.step or step_follows or scene.has_speeds
        return replace(scene, step=SMOOTH_STEP) if scene.smooth and not has_pace else scene

    @cached_property
    def plan(self) -> Plan:
        """Every choice that the options left open."""
        plan = self.square_plan
        plan = replace(plan, labels=plan_labels(self.scene, self.survey, plan.timeline))
        return on_hexagons(self.scene, plan) if draws_hexagons(self.scene, self.pattern) else plan

    @cached_property
    def style(self) -> RasterStyle:
        """How the cells are drawn."""
        return choose_style(
            self.scene, self.pattern, self.plan.reduction.colour_reduction, self.plan.camera.zooms
        )

    @cached_property
    def layout(self) -> Layout:
        """Where the cells and the text lie in a frame."""
        scene, plan = self.scene, self.plan
        layout = lay_out(scene, self.survey, plan.timeline, self.style.palette, plan.room)
        if plan.crop and not plan.camera.moves:
            return close_to_board(layout, scene, plan.camera.view_at(0), plan.crop)
        return layout

    @cached_property
    def overlays(self) -> Overlays:
        """What is drawn over the cells."""
        return Overlays(self.scene, self.survey, self.plan, self.layout, self.style.palette)

    @property
    def size(self) -> Size:
        return self.layout.size

    @property
    def contents(self) -> Contents:
        is_file = isinstance(self.source, sources.FileContent | simulations.FileRecording)
        path = self.source.path if is_file else None  # type: ignore[union-attr]
        return Contents(self.pattern.name, (path,) if path else self.own_files, self.pattern)

    @property
    def timing(self) -> Timing:
        return Timing.of(self.scene, self.plan.timeline.fps, self.plan.timeline.frames)

    @cached_property
    def info(self) -> Info:
        plan, palette, view = self.plan, self.style.palette, self.plan.camera.view_at(0)
        if not self.reduced_from:
            self.overlays  # noqa: B018 (this checks them, and warns)
        has = {
            "trails": palette.theme.trail,
            "ages": palette.ages > 1,
            "grid": view.zoom >= self.style.grid_from,
        }
        title = filled(
            self.scene.title or "{name}",
            self.scene,
            self.pattern,
            plan.timeline.start,
            self.pattern.population,
        )
        return Info(
            self.layout.cell_area,
            palette.rgba,
            loops=plan.timeline.loop is not None,
            camera_moves=plan.camera.moves,
            block_size=self._block_size,
            chapters=(Chapter(0, title, self.scene.count_from or 0),),
            reduction=plan.reduction,
            cell=view.zoom if view.zoom >= 1 and not plan.camera.zooms else None,
            features=frozenset(name for name in has if has[name]),
        )

    def frames(self, first: int = 0) -> Iterator[Frame]:
        return self._filming.frames(first)

    def pictures(self, numbers: Sequence[int]) -> list[Picture]:
        rising = sorted(set(numbers))
        found = dict(zip(rising, self._filming.pictures(rising), strict=True))
        return [found[number] for number in numbers]

    def with_options(self, options: Mapping[str, Any]) -> "Shot":
        given = revise(self.given, options)
        if with_preset(given).world() != self.scene.world():
            same_rule = (given.rule, given.rules) == (self.given.rule, self.given.rules)
            shot = Shot.of(self.source, self.with_rule_text(given) if same_rule else given)
            return replace(shot, own_files=self.own_files, is_of_image=self.is_of_image)
        survey = self.survey if given.engine == self.given.engine else Survey(self.pattern, given.engine)
        stored = _unless_outdated(self.stored, self.given, given)
        return replace(self, given=given, survey=survey, stored=stored, is_still=False, reduced_from=None)

    def with_defaults(self, options: Mapping[str, Any]) -> "Shot":
        return self.with_options(options_for_source(self.source, options))

    def fitted(self, size: Size) -> "Shot":
        """Return the shot at this size. A given `cell` stays, unless the board or the view would not fit."""
        if self.scene.size == size:
            return self
        shot = self.with_options({"size": size})
        whole, cell = self.scene.view or self.pattern.topology.board, self.scene.cell
        if not cell:
            return shot
        room = shot.layout.cell_area
        fits = not whole or (whole.width * cell <= room.width and whole.height * cell <= room.height)
        return shot.with_options({"cell": cell}) if fits else shot

    def reduced(self, reduction: Reduction) -> "Shot":
        return self if reduction == UNREDUCED else replace(self, reduced_from=(self, reduction))

    def still(self, beside_film: bool) -> "Shot":
        scene = self.scene
        if scene.has_length or scene.seamless or scene.keyframes:
            return self
        film_is_planned = beside_film or self._stored_plan
        if film_is_planned and self.plan.timeline.start == (scene.start or 0):
            return self
        return replace(self, is_still=True)

    def with_rule_text(self, scene: Scene) -> Scene:
        """Return a scene that needs no rule file: it holds the text of the one that this shot has read."""
        if callable(scene.rule):
            return scene
        return replace(scene, rule=sources.portable_rule(scene.rule, self.pattern.rule), rules=None)

    @property
    def _block_size(self) -> int:
        """The pixels a cell, if a frame is nothing but whole, plain squares, and else 1."""
        view = self.plan.camera.view_at(0)
        whole_cells = view.zoom.denominator == view.left.denominator == view.top.denominator == 1
        whole_cells &= view.width % view.zoom == view.height % view.zoom == 0
        plain = self.style.draws_plain_squares(view.zoom) and self.layout.cell_area[2:] == self.size
        plain &= not (self.plan.labels or self.scene.counts or self.scene.smooth or self.plan.camera.moves)
        return int(view.zoom) if whole_cells and plain and not view.hexagonal else 1

    @property
    def _filming(self) -> Filming:
        """What draws the frames."""
        return Filming(self.scene, self.pattern, self.plan, self.style, self.layout, self.overlays)

    @cached_property
    def square_plan(self) -> Plan:
        """The plan as it would be for square cells."""
        if self.reduced_from:
            full, reduction = self.reduced_from
            return plan_shot(self.scene, self.survey, full._chosen_timeline, reduction)
        plan = self._stored_plan or plan_shot(self.scene, self.survey, self._chosen_timeline)
        warn_if_hard_to_see(self.scene, plan)
        return plan

    @property
    def _stored_plan(self) -> Plan | None:
        """The recipe's plan, unless that is of a still and this is a film, or the other way round."""
        return self.stored.plan if self.stored and self.stored.is_still == self.is_still else None

    @cached_property
    def _chosen_timeline(self) -> Timeline:
        """The timeline before any reduction."""
        history_length = choose_style(self.scene, self.pattern).palette.history_length
        if isinstance(rule := self.pattern.rule, Recorded):
            return recorded_timeline(self.scene, self.survey, rule, history_length)
        return choose_timeline(self.scene, self.survey, history_length)


def options_for_source(source: AnySource, options: Mapping[str, Any]) -> dict[str, Any]:
    """Return those of a whole film's options that one source can use: only a soup has a seed."""
    unusable = () if sources.is_soup(source) else sources.SOUP_OPTIONS
    return {name: value for name, value in options.items() if name not in unusable}


def _unless_outdated(stored: StoredPlan | None, before: Scene, after: Scene) -> StoredPlan | None:
    """Return a stored plan if new options leave it true, and None if the film must be planned anew."""
    return (
        stored
        if merge(OPTIONS_THAT_KEEP_THE_PLAN, base=before) == merge(OPTIONS_THAT_KEEP_THE_PLAN, base=after)
        else None
    )
