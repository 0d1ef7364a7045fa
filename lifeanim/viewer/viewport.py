"""What the window looks at: whatever the film's camera does, until the user takes over."""

import math
from fractions import Fraction

from lifeanim.direction.zoom import zoom_to_fill
from lifeanim.life.box import Box
from lifeanim.life.limits import MAX_COORDINATE
from lifeanim.render.camera import Camera
from lifeanim.render.view import Size, View

SMALLEST, LARGEST = (800, 400), (1400, 860)  # of the picture as the window opens
_FAR = Fraction(MAX_COORDINATE)
_ZOOMS = [
    *(Fraction(1, 2**shift) for shift in range(52, 0, -1)),
    *map(Fraction, (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 96, 128)),
]


class Viewport:
    def __init__(self, camera: Camera, steady: bool) -> None:
        """A `steady` camera has one zoom, which is kept whole as the window changes size."""
        self._camera, self._steady = camera, steady
        first = camera.view_at(0)
        self._scale = min(Fraction(1), Fraction(LARGEST[0], first.width), Fraction(LARGEST[1], first.height))
        self.size: Size = (
            max(math.ceil(first.width * self._scale), SMALLEST[0]),
            max(math.ceil(first.height * self._scale), SMALLEST[1]),
        )
        self._opening = self.size
        self._own: View | None = None

    def view(self, source_frame: int) -> View:
        view = self._own or self._camera.view_at(source_frame)
        zoom = view.zoom
        if not self._own:
            # Scaling for the screen can round a pixel off the window, which is not worth a smaller cell.
            exact, generous = (
                zoom * self._scale * min(map(Fraction, (side + slack for side in self.size), self._opening))
                for slack in (0, 1)
            )
            zoom = Fraction(math.floor(generous)) if self._steady and generous >= 1 else exact
        if (view.zoom, view.width, view.height) == (zoom, *self.size):
            return view
        return self._pinned(view.cell_at(view.width // 2, view.height // 2), self._middle, zoom)

    def hold(self, source_frame: int) -> None:
        """Stop following the film's camera, if it moves."""
        if self._camera.moves:
            self._own = self.view(source_frame)

    def pan(self, source_frame: int, across: int, down: int) -> None:
        self._own = self.view(source_frame).panned(across, down)

    def zoom(self, source_frame: int, closer: bool, pixel: tuple[int, int] | None) -> None:
        """By one notch, keeping what is under `pixel` there."""
        view, pixel = self.view(source_frame), pixel or self._middle
        beyond = [zoom for zoom in _ZOOMS if (zoom > view.zoom if closer else zoom < view.zoom)]
        if beyond:
            self._own = self._pinned(view.cell_at(*pixel), pixel, beyond[0 if closer else -1])

    def fit(self, box: Box) -> None:
        self._own = View.holding(box, min(zoom_to_fill(box, self.size), _ZOOMS[-1]), self.size)

    @property
    def _middle(self) -> tuple[int, int]:
        return self.size[0] // 2, self.size[1] // 2

    def _pinned(self, place: tuple[Fraction, Fraction], pixel: tuple[int, int], zoom: Fraction) -> View:
        """With `place` at `pixel`, to the nearest that leaves the cells on whole pixels."""
        left, top = (
            (round(max(-_FAR, min(along, _FAR)) * zoom) - at) / zoom
            for along, at in zip(place, pixel, strict=True)
        )
        return View(left, top, zoom, *self.size)
