"""The FuncAnimation renderer: a plan's frames on matplotlib axes."""

from collections.abc import Callable, Iterator

from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox, TransformedBbox

from lifeanim.export.matplotlib_writer import FrameGrabber
from lifeanim.export.plugin import Pixels
from lifeanim.plan import Plan
from lifeanim.plan.director import AXES_MARGINS
from lifeanim.render.frame import Frame
from lifeanim.viewer.artist import FrameArtist

DPI = 128  # a power of two, so that pixels to inches and back is exact


class _Reel:
    """Frames by number, from a stream: matplotlib asks for the first several times, and starts over."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._frames: Iterator[Frame] = plan.frames()
        self._number = -1

    def at(self, number: int) -> Frame:
        if number < self._number:
            self._frames, self._number = self._plan.frames(), -1
        while self._number < number:
            self._frame = next(self._frames)
            self._number += 1
        return self._frame


def figure_settings(plan: Plan) -> dict[str, object]:
    """For a figure of exactly the plan's pixels."""
    background = plan.look.palette.rgba[0] / 255
    return {
        "figsize": (plan.size[0] / DPI, plan.size[1] / DPI),
        "dpi": DPI,
        "facecolor": tuple(background),
        "layout": "none",
    }


def animate_figure(plan: Plan, figure: Figure, count: int | None = None) -> FuncAnimation:
    """On a figure made with `figure_settings`, every frame lands pixel for pixel."""
    (width, height), view = plan.size, plan.view(0)
    left, top = AXES_MARGINS[:2] if plan.scene.axes else (0, 0)
    ax = figure.add_axes(
        (left / width, 1 - (top + view.height) / height, view.width / width, view.height / height)
    )
    if plan.scene.axes:
        _style(ax, plan)
    else:
        ax.set_axis_off()
    band_area = Bbox.from_bounds(
        left / width, 0, view.width / width, (plan.band.height if plan.band else 0) / height
    )
    return _animate(plan, ax, TransformedBbox(band_area, figure.transFigure), count)


def animate_axes(plan: Plan, ax: Axes) -> FuncAnimation:
    """On the user's axes, scaled to fit them. Data coordinates are cells, and any band is under the cells."""
    ax.set_aspect("equal")
    return _animate(plan, ax, None, None)


def _animate(plan: Plan, ax: Axes, band_area: TransformedBbox | None, count: int | None) -> FuncAnimation:
    reel = _Reel(plan)
    artists = [ax.add_artist(cells := FrameArtist(ax.bbox))]
    if band := FrameArtist(band_area) if plan.band and band_area else None:
        artists.append(ax.add_artist(band))

    def draw(number: int) -> list[Artist]:
        number = min(number, plan.timeline.frames - 1)
        frame, view = reel.at(number), plan.view(number)
        rows = view.height if band else len(frame.indices)
        cells.show(Frame(frame.generation, frame.indices[:rows], frame.palette))
        if band:
            band.show(Frame(frame.generation, frame.indices[rows:], frame.palette))
        # Whole coordinates are the centres of cells, as in imshow.
        left, top, right, bottom = (
            float(edge) - 0.5 for edge in (view.left, view.top, *view.cell_at(view.width, rows))
        )
        ax.set(xlim=(left, right), ylim=(bottom, top))
        return artists

    draw(0)
    timeline = plan.timeline
    return FuncAnimation(
        ax.figure,  # type: ignore[arg-type]
        draw,
        frames=count or timeline.frames + round((plan.scene.hold or 0) * timeline.fps),
        init_func=lambda: artists,
        interval=float(1000 / timeline.fps),
        repeat=plan.scene.plays != 1,
        cache_frame_data=False,
    )


def figure_route(plan: Plan, count: int, deliver: Callable[[Pixels], None]) -> None:
    """Exports through the FuncAnimation, with no window."""
    grabber = FrameGrabber()
    grabber.deliver = deliver
    animate_figure(plan, Figure(**figure_settings(plan)), count).save("", writer=grabber, dpi=DPI)  # type: ignore[arg-type]


def _style(ax: Axes, plan: Plan) -> None:
    ink = tuple(channel / 255 for channel in plan.look.palette.theme.text)
    ax.set_facecolor("none")
    ax.tick_params(colors=ink, labelsize=7.5, length=3, width=0.6)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    for spine in ax.spines.values():
        spine.set(color=ink, linewidth=0.6)
        spine.set_position(("outward", 1))  # clear of the outermost cells
