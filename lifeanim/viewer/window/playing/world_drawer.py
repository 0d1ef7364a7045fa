"""Draws a branch at any generation and at the window's size, with the film's own `Drawer` and `lay_out`."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from lifeanim.clips import Shot
from lifeanim.clips.filming.drawing import Drawer
from lifeanim.clips.filming.labelling import Labels
from lifeanim.direction.bar_maker import BarMaker
from lifeanim.direction.curves import curve_colours
from lifeanim.direction.hexagons import has_hexagons
from lifeanim.direction.layout import Layout, lay_out
from lifeanim.direction.plan import Cue, Plan
from lifeanim.direction.simulation import Simulation
from lifeanim.direction.style import choose_style
from lifeanim.direction.taste import WIDEST_BESIDE_GRAPH
from lifeanim.engines import loading
from lifeanim.errors import UsageError
from lifeanim.options import Options
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.colours.mixing import Colour
from lifeanim.render.painter import Painter
from lifeanim.render.view import Size
from lifeanim.viewer.window.background import Job, Waiter
from lifeanim.viewer.window.playing.branch import Branch
from lifeanim.viewer.window.playing.player import Displayed
from lifeanim.viewer.window.playing.positions import Position
from lifeanim.viewer.window.playing.runner import Runner
from lifeanim.viewer.window.playing.viewport import Viewport, size_within

Result = TypeVar("Result")

LARGER_MARGINS = 1.06  # the margins around a board grow with the whole picture
UNNOTICED_WORK = 3_000_000  # for one picture, in units of roughly a nanosecond


class WorldDrawer:
    """Keeps a style, a layout and a running world between pictures, and makes them anew only when it must."""

    simulation: Simulation
    style: RasterStyle
    layout: Layout

    def __init__(self, shot: Shot, plan: Plan, viewport: Viewport, waiter: Waiter) -> None:
        self._shot, self._plan, self._viewport, self._waiter = shot, plan, viewport, waiter
        self._styled_for: object = None
        self._laid_out_for: object = None
        self._labels: tuple[RasterStyle, Labels] | None = None
        self.runners: list[Runner] = []

    def lay_out(
        self, options: Options, size: Size, watched: Callable[[Options], Simulation], keys: tuple[object, ...]
    ) -> None:
        """Share a size between the bars and the viewport. Of the `keys`, the first changes with the scale."""
        viewport, plan = self._viewport, self._plan
        styled_for = options, keys[0], viewport.zooms
        if self._laid_out_for == (wanted := (styled_for, keys, size, viewport.is_framed)):
            return
        simulation = watched(replace(options, size=size, view=None, axes=None))
        if self._styled_for != styled_for:
            inks, reduction = curve_colours(simulation).values(), plan.reduction.colour_reduction
            self.style = choose_style(
                options, simulation.scale, reduction, viewport.zooms, inks, plan.grid_contrast
            )
        viewport.board, viewport.hexagonal = simulation.topology.board, has_hexagons(simulation)
        layout = Layout.stacked(size, True, [], [])
        # A window that is too small gives up the graph, and then every bar.
        for fitted in (simulation, replace(simulation, shared_bars=frozenset({"graph"}))):
            with suppress(UsageError):
                layout = lay_out(fitted, self.style.palette, size)
                viewport.size = layout.cell_area[2:]
                if viewport.is_framed and viewport.board:
                    layout = lay_out(fitted, self.style.palette, size, viewport.view(0))
                break
        self.simulation, self.layout, viewport.size = simulation, layout, layout.cell_area[2:]
        self._styled_for, self._laid_out_for = styled_for, wanted

    def best_size(self, largest: Size, lay_out_at: Callable[[Size], None]) -> Size:
        """Return the size that holds the film's own cells and their text, if that fits."""
        viewport, film = self._viewport, self._viewport.camera_view(0)
        size = size_within(viewport.natural_size, largest)[0], largest[1]
        for _ in range(3):  # the size of the text follows the room, which includes the text
            lay_out_at(size)
            bars = size[1] - viewport.size[1]
            width, height = size_within(viewport.natural_size, (largest[0], max(largest[1] - bars, 1)))
            size = width, height + bars
        if height >= film.height:
            return size
        # In a wider window, any graph and legend lie beside the cells.
        width = min(round(film.width / WIDEST_BESIDE_GRAPH * LARGER_MARGINS), largest[0])
        height = min(round((film.height + self.layout.cell_area.y) * LARGER_MARGINS), largest[1])
        lay_out_at((width, height))
        return (width, height) if self.layout.beside else size

    def colour_of(self, state: int) -> Colour:
        """Return the colour of a state."""
        palette = self.style.palette
        return tuple(palette.rgba[palette.of_state[state], :3].tolist())

    def draw(self, branch: Branch, position: Position, cue: Cue, main_series: str) -> Displayed:
        """Return a branch as a cue shows it, with the value of the series that is called `main_series`."""
        simulation, layout, style = self.simulation, self.layout, self.style
        if simulation.field_boxes and layout.above and not self._viewport.is_framed:  # the names follow them
            maker = BarMaker(layout.size, style.palette, simulation.options.font, simulation, view=cue.view)
            layout = replace(layout, above=(*layout.above[:-1], maker.field_names()))

        def drawn(painter: Painter, ahead: Painter | None = None) -> Displayed:
            if cue.labels and not (self._labels and self._labels[0] is style):  # placing them runs the film
                self._labels = style, Labels(simulation, self._plan, self._shot.layout, style)
            labels, world = self._labels[1] if self._labels and cue.labels else None, painter.world
            drawing = Drawer(simulation, layout, labels, outlines_any_board=True).draw(painter, cue, ahead)
            is_population = main_series == "population"
            number = world.population if is_population else simulation.text_values(world, 0)[main_series]
            frame = drawing.frame(int(cue.generation))
            return Displayed(position, frame, number, cue.view, layout.cell_area[:2], painter.crop)

        is_between = simulation.options.smooth and cue.generation % 1
        picture = self.with_painters(branch, int(cue.generation), drawn, 2 if is_between else 1)
        loading.discount_numpy_work(UNNOTICED_WORK)  # or a light world would stop midway, to load numba
        return picture

    def with_painters(self, branch: Branch, first: int, use: Callable[..., Result], count: int = 1) -> Result:
        """Return what `use` makes of painters at `count` generations from the first, in the background."""
        simulation, style, view = self.simulation, self.style, self._viewport.view()
        runners = self.runners or [Runner(self._plan.timeline.step) for _ in range(2)]
        self.runners = []  # a job that fails or is cancelled keeps them, and they may be in any state

        def work(job: Job[Any]) -> Result:
            found = [runners[n].reach(branch, first + n, simulation, style, view, job) for n in range(count)]
            return use(*found)

        result = self._waiter.run(f"Going to generation {first:,}", work)
        self.runners = runners
        return result
