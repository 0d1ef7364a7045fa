"""The clip that shows one run of one pattern or model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from lifeanim import sources
from lifeanim.clips.clip import OPTIONS_THAT_KEEP_THE_PLAN, Clip, Contents, Info
from lifeanim.clips.filming.drawing import Drawer
from lifeanim.clips.filming.frames import Filming
from lifeanim.clips.filming.labelling import Labels
from lifeanim.clips.narration import narration
from lifeanim.clips.timing import Timing
from lifeanim.clips.wrapped import LastFrame
from lifeanim.direction.curves import curve_colours
from lifeanim.direction.hexagons import has_hexagons, on_hexagons
from lifeanim.direction.label_timing import plan_labels
from lifeanim.direction.layout import Layout, lay_out, with_margins
from lifeanim.direction.pacing import with_step
from lifeanim.direction.plan import Plan, plan_shot, warn_if_hard_to_see
from lifeanim.direction.reduction import UNREDUCED, Reduction
from lifeanim.direction.simulation import Simulation
from lifeanim.direction.style import choose_style
from lifeanim.life.pattern import BasePattern
from lifeanim.models.files import function_of, names_model
from lifeanim.models.kinds import AnySource
from lifeanim.models.parameters import default_options
from lifeanim.options import Options, merge, with_preset
from lifeanim.options.limits import MAX_CELL
from lifeanim.options.merge import preset_values, revise
from lifeanim.options.sizes import Aspect
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.frame import Frame
from lifeanim.render.picture import Picture
from lifeanim.render.view import Size
from lifeanim.simulations import open_simulation, report_new_seed, uses_seed
from lifeanim.sources import images


class StoredPlan(NamedTuple):
    """A recipe's plan, and whether it was made for a still alone."""

    plan: Plan
    is_still: bool


@dataclass(frozen=True, eq=False)
class Shot(Clip):
    """A simulation, the options given for it, and what `direction` makes of them."""

    given: Options
    simulation: Simulation
    stored: StoredPlan | None = None  # from a recipe, to be followed instead of planning
    is_still: bool = False
    reduction: Reduction = UNREDUCED  # what it gives up for a size budget
    own_files: tuple[Path, ...] = ()  # the file whose recipe this is, if any
    is_of_image: bool = False

    @classmethod
    def of(cls, source: AnySource, given: Options, stored: StoredPlan | None = None) -> "Shot":
        """Open a source, under any options that it has as a model. A seed that is drawn is reported."""
        given = given if stored else with_model_defaults(source, given)  # a recipe has them already
        if uses_seed(source) and given.seed is None:
            given = merge({"seed": report_new_seed()}, base=given)
        simulation = open_simulation(source, with_step(with_preset(given)))
        file = simulation.source
        is_of_image = isinstance(file, sources.FileContent) and images.is_image(file.data)
        is_of_image |= isinstance(source, BasePattern) and source.is_of_image
        return cls(given, simulation, is_of_image=is_of_image)._with(given, stored)

    @property
    def options(self) -> Options:
        return self.simulation.options

    @cached_property
    def square_plan(self) -> Plan:
        """The plan as it would be for square cells."""
        if self.reduction != UNREDUCED:
            return plan_shot(self.simulation, self.reduction)
        follows_recipe = self.stored and self.stored.is_still == self.is_still
        plan = self.stored.plan if self.stored and follows_recipe else plan_shot(self.simulation)
        warn_if_hard_to_see(self.simulation, plan)
        return plan

    @cached_property
    def plan(self) -> Plan:
        """Every choice that the options left open."""
        labels, cues = plan_labels(self.simulation, self.square_plan.timeline), self.options.cues or ()
        plan = replace(self.square_plan, labels=labels, sayings=tuple(cue.get("say", "") for cue in cues))
        return on_hexagons(self.options, plan) if has_hexagons(self.simulation) else plan

    @cached_property
    def style(self) -> RasterStyle:
        """How the cells are drawn."""
        simulation, plan = self.simulation, self.plan
        scale, inks = simulation.scale, list(curve_colours(simulation).values())
        if simulation.group:
            inks.append(scale.theme.text)  # for the bars that its panels share
        colour_reduction = plan.reduction.colour_reduction
        return choose_style(
            self.options, scale, colour_reduction, plan.camera.zooms, inks, plan.grid_contrast
        )

    @cached_property
    def layout(self) -> Layout:
        """Where the cells and the bars lie in a frame."""
        camera = self.plan.camera
        view = None if camera.moves else camera.view_at(0)
        return lay_out(self.simulation, self.style.palette, self.plan.room, view)

    @cached_property
    def drawer(self) -> Drawer:
        """What draws each frame."""
        simulation, plan, layout = self.simulation, self.plan, self.layout
        labels = Labels(simulation, plan, layout, self.style) if plan.labels else None
        return Drawer(simulation, layout, labels)

    @property
    def size(self) -> Size:
        return self.layout.size

    @property
    def contents(self) -> Contents:
        about, source = self.simulation.about, self.simulation.source
        files = (about.path,) if about.path else self.own_files
        piped = (source.data,) if isinstance(source, sources.FileContent) and not source.path else ()
        return Contents(about.name, files, self.simulation, piped=piped)

    @property
    def timing(self) -> Timing:
        return Timing.of(self.options, self.plan.timeline.fps, self.plan.timeline.frames)

    @cached_property
    def info(self) -> Info:
        plan, palette, view = self.plan, self.style.palette, self.plan.camera.view_at(0)
        layout = self.drawer.layout if self.reduction == UNREDUCED else self.layout  # the drawer warns
        has = {
            "trails": palette.theme.trail,
            "ages": palette.ages > 1,
            "grid": view.zoom >= self.style.grid_from,
            "shades": len(set(palette.of_state.tolist())) > 64,
        }
        chapters, subtitles = narration(self.simulation, plan.timeline)
        return Info(
            layout.cell_area,
            None if palette.scale.has_own_colours else palette.rgba,
            loops=plan.timeline.loop is not None,
            camera_moves=plan.camera.moves,
            block_size=self._block_size,
            chapters=chapters,
            subtitles=subtitles,
            reduction=plan.reduction,
            cell=view.zoom if view.zoom >= 1 and not plan.camera.zooms else None,
            features=frozenset(name for name in has if has[name]),
        )

    def frames(self, first: int = 0) -> Iterator[Frame]:
        return Filming(self.drawer, self.plan, self.style).frames(first)

    def pictures(self, numbers: Sequence[int]) -> list[Picture]:
        rising = sorted(set(numbers))
        found = dict(zip(rising, Filming(self.drawer, self.plan, self.style).pictures(rising), strict=True))
        return [found[number] for number in numbers]

    def with_options(self, options: Mapping[str, Any]) -> "Shot":
        given = revise(self.given, options)
        before, after = (merge(OPTIONS_THAT_KEEP_THE_PLAN, base=one) for one in (self.given, given))
        shot = self._with(given, self.stored if self.stored and before == after else None)
        is_resized = (
            self.options.keyframes and "camera" not in options and shot.options.size != self.options.size
        )
        return shot._framed_as(self) if is_resized else shot

    def with_defaults(self, options: Mapping[str, Any]) -> "Shot":
        return self.with_options(options_for_source(self.simulation.source, options))

    def with_simulation(self, **changes: Any) -> "Shot":
        """Return the shot with other fields of its simulation, which say what it shares with a composite."""
        return replace(self, simulation=replace(self.simulation, **changes))

    def fitted(self, size: Size) -> "Shot":
        """Return the shot at this size. A given `cell` stays, unless the board or the view would not fit."""
        if self.options.size == size:
            return self
        shot = self.with_options({"size": size})
        whole, cell = self.options.view or self.simulation.topology.board, self.options.cell
        if not cell:
            return shot
        room = shot.layout.cell_area
        fits = not whole or (whole.width * cell <= room.width and whole.height * cell <= room.height)
        return shot.with_options({"cell": cell}) if fits else shot

    def reduced(self, reduction: Reduction) -> "Shot":
        if reduction == UNREDUCED:
            return self
        planned_anew = self.simulation.under(self.options) if self.stored else self.simulation
        return replace(self, simulation=planned_anew, reduction=reduction)

    def still(self, beside_film: bool) -> Clip:
        options, still_frame = self.options, self.simulation.still_frame
        if still_frame is not None:
            return LastFrame(self) if still_frame else self
        if options.is_timed or options.seamless:
            return self
        film_is_planned = beside_film or (self.stored and not self.stored.is_still)
        if film_is_planned and self.plan.timeline.start == (options.start or 0):
            return self
        return self._with(self.given, self.stored, is_still=True)

    def _framed_as(self, original: "Shot") -> "Shot":
        """Return the shot with its keyframes' zooms scaled, so that it shows all that the original does."""
        scale = min(map(Fraction, self.layout.cell_area[2:], original.layout.cell_area[2:]))
        keys = [
            replace(key, zoom=min(key.zoom * scale, Fraction(MAX_CELL))) for key in self.options.keyframes
        ]
        return self.with_options({"camera": keys})

    def _with(self, given: Options, stored: StoredPlan | None, is_still: bool = False) -> "Shot":
        """Return the full-sized shot under other options."""
        if isinstance(aspect := given.size, Aspect):
            unshaped = self._with(replace(given, size=None), None, is_still)
            given = replace(given, size=aspect.around(with_margins(given, unshaped.size)))
        options = with_step(with_preset(merge({"frames": 1}, base=given) if is_still else given))
        timeline = stored.plan.timeline if stored and stored.is_still == is_still else None
        simulation = self.simulation.under(options, timeline)
        return replace(
            self, given=given, simulation=simulation, stored=stored, is_still=is_still, reduction=UNREDUCED
        )

    @property
    def _block_size(self) -> int:
        """The pixels a cell, if a frame is nothing but whole, plain squares, and else 1."""
        view, options, simulation = self.plan.camera.view_at(0), self.options, self.simulation
        has_marks = self.plan.labels or options.counts or simulation.scale.inks or simulation.has_margin
        if has_marks or options.smooth or self.plan.camera.moves or view.hexagonal:
            return 1
        is_plain = self.style.draws_plain_squares(view.zoom) and self.layout.cell_area[2:] == self.size
        starts_whole = view.zoom.denominator == view.left.denominator == view.top.denominator == 1
        ends_whole = view.width % view.zoom == view.height % view.zoom == 0
        return int(view.zoom) if is_plain and starts_whole and ends_whole else 1


def with_model_defaults(source: AnySource, given: Options) -> Options:
    """Return options on top of any that a model has. A length replaces the model's, and keeps its step."""
    if not (defaults := default_options(function_of(source))):
        return given
    no_length = dict.fromkeys(("frames", "duration", "until") if given.has_length else ())
    if given.states and isinstance(theme := defaults.get("theme"), Mapping):  # its colours outlast its names
        value_of = {name: value for value, name in (merge(defaults).states or {}).items()}
        defaults = {**defaults, "theme": {value_of.get(key, key): colour for key, colour in theme.items()}}
    return merge(defaults, no_length, preset_values(given.given()), given.given())


def options_for_source(source: AnySource, options: Mapping[str, Any]) -> dict[str, Any]:
    """Return those of a whole film's options that one source can use: a pattern has no seed or params."""
    unusable = {*sources.SOUP_OPTIONS, "params"}
    if sources.is_soup(source):
        unusable -= {*sources.SOUP_OPTIONS}
    elif callable(source) or names_model(source):
        unusable -= {"seed", "params"}
    return {name: value for name, value in options.items() if name not in unusable}
