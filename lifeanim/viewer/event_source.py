"""Lets our own code decide when a FuncAnimation draws."""

from matplotlib.backend_bases import TimerBase


class ManualEventSource(TimerBase):
    """A FuncAnimation's event source that fires when it is told to, and not on a timer."""

    started = False

    def _timer_start(self) -> None:
        self.started = True

    def fire(self) -> None:
        """Make the animation draw its next frame."""
        self._on_timer()  # type: ignore[attr-defined]
