"""Joins the editor to a matplotlib figure: events go in, and a FuncAnimation draws what comes out."""

import math
from collections.abc import Callable
from itertools import count
from time import perf_counter
from typing import Any

from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.backend_bases import KeyEvent, MouseEvent
from matplotlib.figure import Figure

from lifeanim.viewer.artist import FrameArtist
from lifeanim.viewer.clock import Clock
from lifeanim.viewer.controls import LEFT, Controls, Pixel
from lifeanim.viewer.event_source import ManualEventSource
from lifeanim.viewer.window_renderer import WindowRenderer


class Window:
    """One artist covers the figure, so a full redraw is as quick as a blit, and has none of its faults."""

    def __init__(self, figure: Figure, controls: Controls) -> None:
        self.figure, self.controls = figure, controls
        self._clock, self._trigger, self._stale = Clock(), ManualEventSource(), False
        self._artist = FrameArtist(figure.bbox)
        figure.add_artist(self._artist)
        figure.patch.set_visible(not controls.editor.painter.style.palette.rgba[0, 3])
        self._lay_out()
        self._animation = FuncAnimation(
            figure, self._draw, count(), self._draw, event_source=self._trigger, cache_frame_data=False
        )

        canvas = figure.canvas
        for default in ("key_press_handler_id", "button_press_handler_id"):
            canvas.mpl_disconnect(getattr(canvas.manager, default, -1))
        handlers: dict[str, Callable[[Any], object]] = {
            "key_press_event": self._key,
            "button_press_event": self._press,
            "button_release_event": lambda _: controls.release(),
            "motion_notify_event": lambda event: self._move(self._pixel(event)),
            "figure_leave_event": lambda _: self._move(None),
            "scroll_event": self._scroll,
            "resize_event": lambda _: self._lay_out(),
            "close_event": lambda _: self.stop(),
        }
        # matplotlib holds methods weakly but functions strongly, so the lambdas keep the window alive.
        for name, handler in handlers.items():
            canvas.mpl_connect(name, handler)  # type: ignore[call-overload,unused-ignore]
        self._timer = canvas.new_timer(1)
        self._timer.add_callback(self.tick)
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()

    def tick(self) -> None:
        controls, editor = self.controls, self.controls.editor
        began = perf_counter()
        # Play waits for the first frame to be on screen.
        if source_frames := self._clock.due(
            began, editor.fps if editor.running and self._trigger.started else None
        ):
            with controls.noticing():
                editor.play(source_frames)
            self._clock.played(source_frames, perf_counter() - began)
        if news := controls.saver.news():
            controls.notice = news
        if source_frames or news or self._stale:
            self._stale = False
            self._trigger.fire()
        wait = self._clock.wait(perf_counter()) if self._trigger.started else 0.01
        self._timer.interval = max(math.ceil(1000 * wait), 1)

    def _draw(self, _: int = 0) -> list[Artist]:
        with self.controls.noticing():
            self._artist.show(self._renderer.frame())
        return [self._artist]

    def _lay_out(self) -> None:
        width, height = (max(round(side), 1) for side in self.figure.bbox.size)
        self._renderer = WindowRenderer(self.controls, width, self.figure.canvas.device_pixel_ratio)
        self.controls.editor.viewport.size = (width, max(height - self._renderer.height, 1))
        self._draw()

    def _wake(self) -> None:
        """A burst of events is drawn once."""
        if not self._stale:
            self._stale, self._timer.interval = True, 1
            self._timer.start()

    def _pixel(self, event: MouseEvent) -> Pixel:
        return event.x, round(self.figure.bbox.height) - event.y

    def _key(self, event: KeyEvent) -> None:
        self.controls.key(event.key or "")
        self._wake()

    def _press(self, event: MouseEvent) -> None:
        pixel = self._pixel(event)
        if not isinstance(event.button, int) or self.figure.canvas.widgetlock.locked():
            return
        if pixel[1] < self.controls.editor.viewport.size[1]:
            self.controls.press(event.button, pixel, "shift" in event.modifiers)
        elif event.button == LEFT and (key := self._renderer.key_at(pixel)):
            self.controls.key(key)
        self._wake()

    def _move(self, pixel: Pixel | None) -> None:
        if self.controls.move(pixel):
            self._wake()

    def _scroll(self, event: MouseEvent) -> None:
        self.controls.scroll(event.step, self._pixel(event))
        self._wake()
