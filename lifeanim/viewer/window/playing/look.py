"""Keeps a `Drawer` for the window's size and options, and makes a new one only when it must."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from lifeanim.clips import Shot
from lifeanim.clips.filming.drawing import Drawer, Drawing
from lifeanim.clips.filming.labelling import Labels
from lifeanim.direction.bar_maker import BarMaker
from lifeanim.direction.curves import curve_colours
from lifeanim.direction.layout import Layout, lay_out
from lifeanim.direction.plan import Cue, Plan
from lifeanim.direction.simulation import Simulation
from lifeanim.direction.style import choose_style
from lifeanim.errors import UsageError
from lifeanim.options import Options
from lifeanim.render.cells.raster import RasterStyle
from lifeanim.render.colours.mixing import Colour
from lifeanim.render.painter import Painter
from lifeanim.render.view import Size
from lifeanim.viewer.window.playing.viewport import Viewport


class Look:
    """The style and the layout in which a player's world is drawn."""

    style: RasterStyle
    drawer: Drawer

    def __init__(self, shot: Shot, plan: Plan) -> None:
        self._shot, self._plan = shot, plan
        self._styled_for: object = None
        self._laid_out_for: object = None
        self._is_framed = True
        self._labels: tuple[RasterStyle, Labels] | None = None

    def update(
        self,
        options: Options,
        size: Size,
        viewport: Viewport,
        simulation_of: Callable[[Options], Simulation],
        scale_key: object,
        numbers_key: object,
    ) -> None:
        """Share a size between the bars and the viewport. The keys change with the scale and the numbers."""
        styled_for = options, scale_key, viewport.zooms
        if self._laid_out_for == (wanted := (styled_for, numbers_key, size, viewport, viewport.is_framed)):
            return
        simulation, plan = simulation_of(replace(options, size=size, view=None, axes=None)), self._plan
        if self._styled_for != styled_for:
            inks, reduction = curve_colours(simulation).values(), plan.reduction.colour_reduction
            self.style = choose_style(
                options, simulation.scale, reduction, viewport.zooms, inks, plan.grid_contrast
            )
        layout = Layout.stacked(size, True, [], [])
        # A window that is too small gives up the graph, and then every bar.
        for fitted in (simulation, replace(simulation, shared_bars=frozenset({"graph"}))):
            with suppress(UsageError):
                layout = lay_out(fitted, self.style.palette, size)
                viewport.size = layout.cell_area[2:]
                if viewport.is_framed and simulation.topology.board:
                    layout = lay_out(fitted, self.style.palette, size, viewport.view(0))
                break
        viewport.size = layout.cell_area[2:]
        self.drawer = Drawer(simulation, layout, outlines_any_board=True)
        self._styled_for, self._laid_out_for, self._is_framed = styled_for, wanted, viewport.is_framed

    def colour_of(self, state: int) -> Colour:
        """Return the colour of a state."""
        palette = self.style.palette
        return tuple(palette.rgba[palette.of_state[state], :3].tolist())

    def draw(self, painter: Painter, cue: Cue, ahead: Painter | None) -> Drawing:
        """Return a painter's world as a cue shows it. Placing labels runs the film, so this may be slow."""
        simulation, layout, style = self.drawer.simulation, self.drawer.layout, painter.style
        if cue.labels and not (self._labels and self._labels[0] is style):
            self._labels = style, Labels(simulation, self._plan, self._shot.layout, style)
        if simulation.field_boxes and layout.above and not self._is_framed:  # the names follow the fields
            maker = BarMaker(layout.size, style.palette, simulation.options.font, simulation, view=cue.view)
            layout = replace(layout, above=(*layout.above[:-1], maker.field_names()))
        labels = self._labels[1] if self._labels and cue.labels else None
        return replace(self.drawer, layout=layout, labels=labels).draw(painter, cue, ahead)
