"""Lets our own code decide when a FuncAnimation draws."""

from collections.abc import Callable
from typing import Any


class ManualEventSource:
    """A FuncAnimation's event source that fires when it is told to, and not on a timer."""

    interval = 0  # FuncAnimation sets it, and nothing reads it

    def __init__(self) -> None:
        self.started = False
        self._callbacks: list[Callable[[], Any]] = []

    def add_callback(self, callback: Callable[[], Any]) -> None:
        self._callbacks.append(callback)

    def remove_callback(self, callback: Callable[[], Any]) -> None:
        self._callbacks = [other for other in self._callbacks if other != callback]

    def start(self) -> None:
        self.started = True

    def stop(self) -> None:
        self.started = False

    def fire(self) -> None:
        """Make the animation draw its next frame."""
        for callback in self._callbacks:
            callback()
