"""Joins a session to a matplotlib figure: events go in, and a FuncAnimation draws what comes out."""

import logging
import math
from collections import deque
from collections.abc import Callable
from functools import partial
from itertools import count
from time import perf_counter
from typing import Any

import numpy as np
from matplotlib.animation import FuncAnimation
from matplotlib.artist import Artist
from matplotlib.backend_bases import KeyEvent, MouseEvent, RendererBase, TimerBase
from matplotlib.backend_tools import Cursors
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure

from lifeanim.viewer.event_source import ManualEventSource
from lifeanim.viewer.window.commands import CLOSING_KEYS
from lifeanim.viewer.window.controls import Controls
from lifeanim.viewer.window.playing.clock import LONGEST_WAIT, Clock
from lifeanim.viewer.window.playing.viewport import Pixel
from lifeanim.viewer.window.saving.film_options import FASTEST_FILM
from lifeanim.viewer.window.screen.screen import Screen
from lifeanim.viewer.window.session import Session

PANEL_SECONDS = 1 / 25  # in faster play, the numbers and the timeline are not drawn for every frame,
FAST_PANEL_SECONDS = 1 / 12  # and in play as fast as a film can be, still less often
MOTION_SECONDS = 1 / 50  # between the frames of a camera that glides while play is paused
_CURSORS = {"draw": Cursors.SELECT_REGION, "erase": Cursors.SELECT_REGION, "pan": Cursors.MOVE}


class Window:
    """Runs a session in a matplotlib figure, one tick at a time.

    One artist covers the figure, so a full redraw is as quick as a blit, and has none of its faults.

    Input is queued, and acted on at the next tick. So none can arrive in the middle of an action, though
    the event loop turns while an action waits for a job.
    """

    def __init__(self, figure: Figure, session: Session) -> None:
        self.figure, self.session, self.screen = figure, session, Screen(session)
        self.controls = Controls(session, self.screen)
        self._clock, self._trigger = Clock(), ManualEventSource()
        self._input: deque[Callable[[], object]] = deque()
        self._timers: deque[TimerBase] = deque(maxlen=2)  # the last may be firing, and must stay alive
        self._is_ticking = self._is_awake = self._was_changing = False
        self._panels_at = self._poll_at = self._fired_at = 0.0
        self._cursor = Cursors.POINTER
        session.waiter.meanwhile = self._while_waiting

        self._artist = _ScreenArtist(self.screen)
        figure.add_artist(self._artist)
        figure.patch.set_visible(False)
        self._resize()
        self._animation = FuncAnimation(
            figure, lambda _: [self._artist], count(), event_source=self._trigger, cache_frame_data=False
        )
        self._connect()
        logging.getLogger("lifeanim").addHandler(self.session.notices)
        self._wake()

    def close(self) -> None:
        """Stop ticking, and end the session."""
        logging.getLogger("lifeanim").removeHandler(self.session.notices)
        for timer in self._timers:
            timer.stop()
        self.session.close()

    def tick(self) -> None:
        """Act on the input, play the frames that are due, and draw if anything has changed."""
        self._is_ticking, self._is_awake = True, False
        try:
            if not self._awaits_drawing:
                self._update()
        finally:
            self._is_ticking = False
            if not self.session.is_closed:
                self._tick_in(self._seconds_to_wait())

    def _update(self) -> None:
        """Do the work of one tick."""
        session, began = self.session, perf_counter()
        changed = bool(self._input) or not session.player.picture
        while self._input and not session.is_closed:
            self._input.popleft()()
            self.screen.lay_out()
        if began >= self._poll_at:
            self._poll_at = began + LONGEST_WAIT / 2
            changed |= session.poll()
        player = session.player
        # Play waits for the first frame to be on screen.
        is_playing = player.running and self._trigger.started and player.picture
        if frames := self._clock.due(perf_counter(), player.fps if is_playing else None):
            with session.notices.showing_errors():
                player.play(frames)
        was_changing, self._was_changing = self._was_changing, self._idle_interval is not None
        if session.is_closed or not (changed or frames or was_changing):
            return
        began = perf_counter()
        self.screen.lay_out()
        session.refresh()
        if frames:
            self._clock.played(frames, perf_counter() - began)
        self._redraw(with_panels=changed or not player.running or perf_counter() >= self._panels_at)

    @property
    def _awaits_drawing(self) -> bool:
        """Whether the last frame has yet to be drawn. Tk does that when idle, which timers could prevent."""
        return self._artist.drawn_at < self._fired_at > perf_counter() - LONGEST_WAIT

    @property
    def _idle_interval(self) -> float | None:
        """The seconds between pictures, if the window changes even with no input and no play."""
        session, editor = self.session, self.session.document.editor
        if editor and editor.player.viewport.is_gliding:
            return MOTION_SECONDS
        shows_progress = session.saver.export or (editor and editor.player.is_looking_ahead)
        return LONGEST_WAIT / 2 if shows_progress and not session.player.running else None

    def _seconds_to_wait(self) -> float:
        """Return the time until the next tick."""
        if self._input:
            return 0
        if not self._trigger.started:
            return MOTION_SECONDS
        return min(self._clock.wait(perf_counter()), self._idle_interval or LONGEST_WAIT)

    def _redraw(self, with_panels: bool) -> None:
        """Have the FuncAnimation draw the next frame."""
        if self.session.is_closed:
            return
        if with_panels:
            is_fast = self.session.player.fps >= FASTEST_FILM
            self._panels_at = perf_counter() + (FAST_PANEL_SECONDS if is_fast else PANEL_SECONDS)
            self.screen.draw_panels()
            self._show_cursor()
        self._fired_at = perf_counter() if self._trigger.started else 0.0
        self._trigger.fire()

    def _while_waiting(self) -> None:
        """Keep the window alive while an action waits for a job."""
        if self.session.waiter.slow_job:
            self.session.notices.poll()  # a warning may say why it is slow
            self._redraw(with_panels=True)
        if self._trigger.started and not self.session.is_closed:
            self.figure.canvas.flush_events()

    def _tick_in(self, seconds: float) -> None:
        """Replace the timer. On macosx one cannot be restarted or retimed, so each is new and fires once."""
        if self._timers:
            self._timers[-1].stop()
        timer = self.figure.canvas.new_timer(max(math.ceil(1000 * seconds), 1))
        timer.single_shot = True
        timer.add_callback(self.tick)
        self._timers.append(timer)
        timer.start()

    def _wake(self) -> None:
        """Tick at once. A burst of events is drawn once."""
        if not (self._is_awake or self._is_ticking or self.session.is_closed):
            self._is_awake = True
            self._tick_in(0)

    def _connect(self) -> None:
        """Take the figure's events from matplotlib's own keys and tools."""
        canvas, controls, toolkit = self.figure.canvas, self.controls, self.session.toolkit
        for default in ("key_press_handler_id", "button_press_handler_id"):
            canvas.mpl_disconnect(getattr(canvas.manager, default, -1))
        handlers: dict[str, Callable[[Any], object]] = {
            "key_press_event": lambda event: self._on_key(event),
            "button_press_event": lambda event: self._on_press(event),
            "button_release_event": lambda _: self._queue(controls.release),
            "motion_notify_event": lambda event: self._queue(controls.move, self._pixel(event)),
            "figure_leave_event": lambda _: self._queue(controls.move, None),
            "scroll_event": lambda one: self._queue(controls.scroll, toolkit.notches(one), self._pixel(one)),
            "resize_event": lambda _: self._resize(),
            "close_event": lambda _: self.close(),
        }
        # matplotlib holds methods weakly but functions strongly, so the lambdas keep the window alive.
        for name, handler in handlers.items():
            canvas.mpl_connect(name, handler)  # type: ignore[call-overload,unused-ignore]

    def _queue(self, action: Callable[..., object], *arguments: object) -> None:
        """Keep an input for the next tick."""
        self._input.append(partial(action, *arguments))
        self._wake()

    def _on_key(self, event: KeyEvent) -> None:
        """Queue a key, with Command as Ctrl. Esc cancels a slow job, as does a key that closes the window."""
        key = self.session.toolkit.key_name(event).replace("cmd+", "ctrl+")
        if key in CLOSING_KEYS.split():
            self._cancel_slow_job()
        if not (key == "escape" and self._cancel_slow_job()):
            self._queue(self.controls.key, key)

    def _on_press(self, event: MouseEvent) -> None:
        """Queue a click, unless it cancels a job."""
        target = self.screen.target_at(pixel := self._pixel(event))
        has_cancelled = target and target.kind == "cancel" and self._cancel_slow_job()
        if isinstance(event.button, int) and not has_cancelled:
            self._queue(self.controls.press, event.button, pixel, "shift" in event.modifiers)

    def _cancel_slow_job(self) -> bool:
        """Cancel any job that is being waited for, and the input since. Return whether there was one."""
        if job := self.session.waiter.slow_job:
            job.cancel()
            self._input.clear()
            self._queue(self.controls.release)
        return bool(job)

    def _resize(self) -> None:
        """Lay the window out for the figure's size. The picture follows at the next tick."""
        width, height = (max(int(side + 1e-6), 1) for side in self.figure.bbox.size)
        self.screen.size, self.screen.ratio = (width, height), self.figure.canvas.device_pixel_ratio
        self.screen.lay_out()
        self.screen.draw_panels()
        self._queue(self.screen.lay_out)

    def _show_cursor(self) -> None:
        """Give the pointer the shape of the tool, over the cells."""
        editor, target = self.session.document.editor, self.screen.target_at(self.screen.pointer)
        if editor and self.screen.points_at_cells and not editor.stamp:
            cursor = _CURSORS.get(editor.tool, Cursors.POINTER)
        else:
            cursor = Cursors.RESIZE_HORIZONTAL if target and target.kind == "mark" else Cursors.POINTER
        if cursor != self._cursor:
            self._cursor = cursor
            self.figure.canvas.set_cursor(cursor)

    def _pixel(self, event: MouseEvent) -> Pixel:
        """Return an event's place from the window's top left."""
        return event.x, self.screen.size[1] - event.y


class _ScreenArtist(Artist):
    """Draws a screen straight into the canvas."""

    def __init__(self, screen: Screen) -> None:
        super().__init__()
        self._screen, self.drawn_at = screen, 0.0

    def draw(self, renderer: RendererBase) -> None:
        """Fill the canvas. One that is not Agg's, such as Cairo's, is handed an image."""
        self.stale, self.drawn_at = False, perf_counter()
        width, height = self._screen.size
        if isinstance(renderer, RendererAgg) and renderer.get_canvas_width_height() == (width, height):
            self._screen.draw(np.asarray(renderer.buffer_rgba()))
            return
        self._screen.draw(pixels := np.empty((height, width, 4), np.uint8))
        context = renderer.new_gc()
        renderer.draw_image(context, 0, 0, pixels[::-1])
        context.restore()
