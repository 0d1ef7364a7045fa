"""What the window looks at: whatever the film's camera does, until the user takes over."""

import math
from collections.abc import Callable
from fractions import Fraction
from time import perf_counter

from lifeanim.direction.zoom import margin_for, zoom_to_fill
from lifeanim.life.box import Box
from lifeanim.life.limits import MAX_COORDINATE
from lifeanim.render.camera import Camera
from lifeanim.render.view import ROW_PITCH, HexView, Size, View

Pixel = tuple[int, int]

SMALLEST = (800, 400)  # pixels of picture as a window opens, which leave the bars room for their buttons
CLOSEST_FIT = Fraction(32)  # pixels a cell: a lone block need not fill the screen
GLIDE_SECONDS = 0.35  # in which a camera that keeps fitting covers two thirds of its way
ROOM_TO_GROW = 8  # such a camera leaves the action's side over this around it, so that it seldom moves
AIM_EVERY_SECONDS = 0.2  # finding the action is too slow to do for each frame
_FAR = Fraction(MAX_COORDINATE)
_ZOOMS = [
    *(Fraction(1, 2**shift) for shift in range(52, 0, -1)),
    *map(Fraction, (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 96, 128)),
]


class Viewport:
    """Gives the view of each frame, for a picture of any size."""

    def __init__(self, camera: Camera, crop: Box | None, lead: int, frame: Callable[[], int]) -> None:
        """Follow the camera, whose first frame is the window's number `lead`. `frame` gives the present."""
        self.camera, self._lead, self._frame = camera, lead, frame
        first = camera.view_at(0)
        self._needed = first.width, first.height  # in a small window, the page around a board is given up
        if crop and not (camera.moves or first.hexagonal):
            width, height = (math.ceil(side * first.zoom) for side in crop[2:])
            self._needed = min(first.width, width), min(first.height, height)
        self.hexagonal = first.hexagonal
        self.board: Box | None = None
        self.natural_size = max(first.width, SMALLEST[0]), max(first.height, SMALLEST[1])
        self.size: Size = self.natural_size
        self._own: View | Box | None = None  # the user's view, or the cells that they asked to see
        self.keeps_fitting = False
        self._target: Box | None = None  # of a camera that keeps fitting
        self._last: tuple[object, View] = None, first  # what the last view depended on, and that view
        self._aim_at = self._glided_at = 0.0

    @property
    def follows_camera(self) -> bool:
        """Whether the view is still the film's."""
        return self._own is None and not self.keeps_fitting

    @property
    def zooms(self) -> bool:
        """Whether the zoom may change from one frame to the next."""
        return self.keeps_fitting or (self.follows_camera and self.camera.zooms)

    @property
    def is_framed(self) -> bool:
        """Whether the view stays where the film's camera or Fit has put it."""
        return isinstance(self._own, Box) or (self.follows_camera and not self.camera.moves)

    @property
    def is_gliding(self) -> bool:
        """Whether a camera that keeps fitting has yet to arrive."""
        return self._target is not None and self._own != self._target

    def view(self, frame: int | None = None) -> View:
        """Return the view of the present frame, or of another."""
        frame = self._frame() if frame is None else frame
        wanted = frame if self.camera.moves else 0, self._own, self.size, self.hexagonal
        if self._last[0] != wanted:
            self._last = wanted, self._find_view(frame)
        return self._last[1]

    def camera_view(self, frame: int) -> View:
        """Return the film's own view of a frame, at the film's size."""
        return self.camera.view_at(frame - self._lead)

    def hold(self) -> None:
        """Stop following the film's camera, if it moves."""
        if self.follows_camera and self.camera.moves:
            self._own = self.view()

    def pan(self, across: int, down: int, unit: int = 1) -> None:
        """Move the view by steps of `unit` pixels."""
        self._take_over(self.view().panned(across * unit, down * unit))

    def zoom(self, closer: bool, pixel: Pixel | None = None) -> None:
        """Zoom by one notch, keeping what is under `pixel` there."""
        view, pixel = self.view(), pixel or self._middle
        if not closer and view.zoom <= 1 and self.board and max(self.board[2:]) * view.zoom < min(self.size):
            return  # the board would only shrink to a dot
        if beyond := [zoom for zoom in _ZOOMS if (zoom > view.zoom if closer else zoom < view.zoom)]:
            self._take_over(self._pinned(view.cell_at(*pixel), pixel, beyond[0 if closer else -1]))

    def fit(self, box: Box) -> None:
        """Show these cells, as large as they fit."""
        self._take_over(box)

    def toggle_fitting(self) -> None:
        """Begin to keep the action in view, or stay where the camera is."""
        was_fitting = self.keeps_fitting
        self._take_over(self.view())
        self.keeps_fitting = not was_fitting

    def keep_fitting(self, find_action: Callable[[], Box | None], has_changed: bool) -> None:
        """Move a camera that keeps fitting, and now and then aim it anew if the world may have changed."""
        now = perf_counter()
        if has_changed and now >= self._aim_at:
            if action := find_action():
                self._aim(action)
            self._aim_at = now + max(AIM_EVERY_SECONDS, 4 * (perf_counter() - now))
        self._glide(min(now - self._glided_at, 0.1))
        self._glided_at = now

    def take_view_of(self, other: "Viewport") -> None:
        """Show what the user has chosen in another viewport."""
        self._own, self._target, self.keeps_fitting = other._own, other._target, other.keeps_fitting

    def _aim(self, action: Box) -> None:
        """Give a camera that keeps fitting a new target, if the action has outgrown or left the last."""
        needed = action.grown(margin_for(action))
        roomy = needed.grown(max(action.width, action.height) // ROOM_TO_GROW)
        if board := self.board:
            needed, roomy = (board.overlap(box) or board for box in (needed, roomy))
        if self._target:
            now = self._holding(self._target)
            if now.cells.union(needed) == now.cells and self._holding(roomy).zoom < 2 * now.zoom:
                return
        self._target = roomy

    def _glide(self, seconds: float) -> None:
        """Move a camera that keeps fitting towards its target."""
        if not (self._target and self.is_gliding):
            return
        now, goal = self.view(), self._holding(self._target)
        share = Fraction(1 - math.exp(-seconds / GLIDE_SECONDS))
        here, there = ((*view.cell_at(*self._middle), self.size[0] / view.zoom) for view in (now, goal))
        if all(abs(b - a) * goal.zoom < 2 for a, b in zip(here, there, strict=True)):
            self._own = self._target  # where cells lie on whole pixels
            return
        x, y, width = (a + Fraction(float((b - a) * share)) for a, b in zip(here, there, strict=True))
        self._own = self._pinned((x, y), self._middle, Fraction(float(self.size[0] / width)))

    @property
    def _kind(self) -> type[View]:
        """The class of the views."""
        return HexView if self.hexagonal else View

    @property
    def _middle(self) -> Pixel:
        """The pixel in the middle of the picture."""
        return self.size[0] // 2, self.size[1] // 2

    def _find_view(self, frame: int) -> View:
        """Work out the view of a frame. The film's camera and a fitted box grow with the window."""
        if isinstance(self._own, Box):
            return self._holding(self._own)
        view = self._own or self.camera_view(frame)
        zoom = view.zoom if self._own else self._scaled(view.zoom)
        if (view.hexagonal, view.zoom, view.width, view.height) == (self.hexagonal, zoom, *self.size):
            return view
        return self._pinned(view.cell_at(view.width // 2, view.height // 2), self._middle, zoom)

    def _take_over(self, own: View | Box) -> None:
        """Leave the film's camera, or the one that keeps fitting, for a view that stays."""
        self._own, self._target, self.keeps_fitting = own, None, False

    def _holding(self, box: Box) -> View:
        """Return the closest view that holds a box."""
        closest = CLOSEST_FIT * max(min(self.size) // SMALLEST[1], 1)
        leaning = Box(0, 0, box.width + box.height // 2 + 1, math.ceil(box.height * ROW_PITCH) + 1)
        zoom = zoom_to_fill(leaning if self.hexagonal else box, self.size)
        return self._kind.holding(box, min(zoom, closest), self.size)

    def _scaled(self, zoom: Fraction) -> Fraction:
        """Return the camera's zoom for a window of this size. A camera of one zoom keeps whole pixels."""
        # Scaling for the screen can round a pixel off the window, which is not worth a smaller cell.
        scales = []
        for size in (self.size, (self.size[0] + 1, self.size[1] + 1)):
            grown, fitted = (min(map(Fraction, size, sides)) for sides in (self.natural_size, self._needed))
            scales.append(max(grown, min(fitted, Fraction(1))))
        exact, generous = (zoom * scale for scale in scales)
        is_whole = generous >= 1 and not self.camera.zooms and not (self.hexagonal and zoom.denominator > 1)
        return Fraction(math.floor(generous)) if is_whole else exact

    def _pinned(self, place: tuple[Fraction, Fraction], pixel: Pixel, zoom: Fraction) -> View:
        """Return the view that has `place` as near to `pixel` as leaves the cells on whole pixels."""
        from_origin = self._kind(Fraction(0), Fraction(0), zoom, *self.size)
        across, down = from_origin.pixel_at(*(max(-_FAR, min(along, _FAR)) for along in place))
        return from_origin.panned(round(across) - pixel[0], round(down) - pixel[1])


def size_within(size: Size, largest: Size) -> Size:
    """Return the room for a picture: its size, or else the largest of its shape that fits."""
    scale = min(Fraction(1), *map(Fraction, largest, size))
    width, height = (
        min(max(math.ceil(side * scale), least), most)
        for side, least, most in zip(size, SMALLEST, largest, strict=True)
    )
    return width, height


def whole_cells(view: View) -> Box:
    """Return the cells that a view shows whole, or if there are none, those that it shows at all."""
    right, bottom = map(math.floor, view.cell_at(view.width, view.height))
    box = Box.between(math.ceil(view.left), math.ceil(view.top), right, bottom)
    return box if min(box[2:]) > 0 else view.cells
