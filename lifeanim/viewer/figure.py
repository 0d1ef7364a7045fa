"""The FuncAnimation renderer: any clip's frames on matplotlib axes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox, TransformedBbox

from lifeanim.clips import Clip
from lifeanim.clips.clip import Cursor
from lifeanim.clips.timing import Timing
from lifeanim.direction.layout import with_margins
from lifeanim.life.box import Box
from lifeanim.render.frame import Frame, Pixels, rows_of, subject_of
from lifeanim.viewer.artist import FrameArtist
from lifeanim.viewer.event_source import ManualEventSource
from lifeanim.viewer.margins import page_theme, places_in_margins, rows_of_cells

DPI = 128  # a power of two, so that pixels to inches and back is exact


def animate_axes(clip: Clip, ax: Axes) -> FuncAnimation:
    """Play a clip on the user's axes, scaled to fit them, with any text beside the cells."""
    ax.set_aspect("equal")
    return _ClipArtist(clip, ax, Box(0, 0, *clip.size)).animate()


def animate_new_figure(clip: Clip) -> FuncAnimation:
    """Play a clip on a new pyplot figure, where every frame lands pixel for pixel."""
    from matplotlib import pyplot

    return _fill(pyplot.figure(**_figure_settings(clip)), clip).animate()


def drawn_figures(clip: Clip, with_cells: bool) -> Iterator[tuple[Frame, Pixels]]:
    """Yield each frame and the canvas as the FuncAnimation has drawn it, which is valid until the next.

    Without the cells there are only the axes to draw, so they are drawn once unless the camera moves.
    """
    canvas = FigureCanvasAgg(Figure(**_figure_settings(clip)))
    clip_artist, trigger = _fill(canvas.figure, clip), ManualEventSource()
    clip_artist.timing = Timing(clip.timing.fps, clip.timing.frame_count)  # a writer adds pause and hold
    for artist in canvas.figure.findobj(FrameArtist):
        artist.set_visible(with_cells)
    clip_artist.animate(event_source=trigger, blit=not (with_cells or clip.info.camera_moves))
    if not trigger.started:
        canvas.draw()  # an animation starts when its figure is first drawn
    for number in range(clip.timing.frame_count):
        trigger.fire()
        yield clip_artist.cursor.at(number), np.asarray(canvas.buffer_rgba())


class _ClipArtist(FrameArtist):
    """The artist that plays a clip. It holds its own FuncAnimation, so that lives as long as the figure."""

    def __init__(self, clip: Clip, ax: Axes, shown: Box) -> None:
        """Join the axes. `shown` is the part of each frame that fills the axes."""
        super().__init__(ax.bbox)
        self.clip, self.cursor, self._ax, self._shown = clip, Cursor(clip), ax, shown
        self.timing = clip.timing
        self._strips: list[tuple[slice, FrameArtist]] = []
        ax.add_artist(self)

    def add_strip(self, rows: slice, area: TransformedBbox) -> None:
        """Show these rows of each frame, which hold text, outside the axes."""
        self._strips.append((rows, strip := FrameArtist(area)))
        self._ax.add_artist(strip)

    def animate(self, **settings: Any) -> FuncAnimation:
        """Return the FuncAnimation that draws the clip."""
        options, fps = self.clip.options, self.timing.fps
        artists = self._show_number(0)
        self._animation = FuncAnimation(
            self._ax.figure,  # type: ignore[arg-type]
            self._step,
            frames=self.timing.length_at(fps),
            init_func=lambda: artists,
            interval=float(1000 / fps),
            repeat=options.plays != 1,
            cache_frame_data=False,
            **settings,
        )
        return self._animation

    def _step(self, number: int) -> list[Artist]:
        """Show a frame. While one animation is saved no timer runs, so it also moves the figure's others."""
        figure, time = self._ax.figure, number / self.timing.fps
        if figure.canvas.is_saving():
            for other in figure.canvas.figure.findobj(_ClipArtist):
                if other is not self and isinstance(other, _ClipArtist):
                    other._show_number(other.timing.frame_at(time, looping=other.clip.options.plays != 1))
        return self._show_number(self.timing.frame_at(time))

    def _show_number(self, number: int) -> list[Artist]:
        """Hand a frame to the artists, and make the data coordinates its cells, or else its pixels."""
        frame, shown, picture = self.cursor.at(number), self._shown, self.clip.info.cell_area
        self.show(rows_of(frame, slice(shown.y, shown.bottom)))
        for rows, strip in self._strips:
            strip.show(rows_of(frame, rows))
        corners: Any = (0, shown.y, shown.width, shown.bottom)
        view = subject.camera_view if (subject := subject_of(frame)) else None
        if view and picture[2:] == (view.width, view.height):
            at, middle = view.cell_at, picture.height / 2  # hexagons lean, so x is of that row
            corners = (
                *(at(0, middle)[0], at(0, shown.y - picture.y)[1]),
                *(at(shown.width, middle)[0], at(0, shown.bottom - picture.y)[1]),
            )
        left, top, right, bottom = (float(edge) - 0.5 for edge in corners)  # as in imshow, 0 is a centre
        self._ax.set(xlim=(left, right), ylim=(bottom, top))
        return [self, *(strip for _, strip in self._strips)]


def _figure_settings(clip: Clip) -> dict[str, Any]:
    """Return the arguments for a figure of exactly the clip's pixels, margins included."""
    width, height = with_margins(clip.options, clip.size)
    background = (*page_theme(clip).background, 0 if clip.options.transparent else 255)
    colour = tuple(channel / 255 for channel in background)
    return {"figsize": (width / DPI, height / DPI), "dpi": DPI, "facecolor": colour, "layout": "none"}


def _fill(figure: Figure, clip: Clip) -> _ClipArtist:
    """Lay a clip out on a figure made for it: the cells on axes, and text above and below their margins."""
    (width, height), picture = with_margins(clip.options, clip.size), rows_of_cells(clip)
    above, cells, below = places_in_margins(clip)

    def share(box: Box) -> tuple[float, float, float, float]:
        return box.x / width, 1 - box.bottom / height, box.width / width, box.height / height

    ax = figure.add_axes(share(cells))
    if clip.options.axes:
        _style(ax, clip)
    else:
        ax.set_axis_off()
    clip_artist = _ClipArtist(clip, ax, picture)
    for rows, box in ((slice(picture.y), above), (slice(picture.bottom, None), below)):
        if box.height:
            clip_artist.add_strip(rows, TransformedBbox(Bbox.from_bounds(*share(box)), figure.transFigure))
    return clip_artist


def _style(ax: Axes, clip: Clip) -> None:
    """Draw the ticks and the frame in the theme's colour for text."""
    ink = tuple(channel / 255 for channel in page_theme(clip).text)
    ax.set_facecolor("none")
    ax.tick_params(colors=ink, labelsize=7.5, length=3, width=0.6)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    for spine in ax.spines.values():
        spine.set(color=ink, linewidth=0.6)
        spine.set_position(("outward", 1))  # clear of the outermost cells
