"""Results to stdout; progress, warnings and errors to stderr."""

import io
import logging
import os
import sys
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from lifeanim.engines.jumps import JumpWatch, watching_jumps
from lifeanim.errors import LifeanimError, printable, reason_of

if TYPE_CHECKING:
    from rich.progress import Progress

_LOOK_EVERY = 0.4  # seconds. A jump is shown once two looks have found it.


def say(text: str, *, err: bool = False) -> None:
    """Print a line. If there is no room for a result, that is an error; a lost notice is not."""
    stream = sys.stderr if err else sys.stdout
    try:
        click.echo(printable(text), file=stream)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or Python tries again as it exits
        if isinstance(error, BrokenPipeError) and not err:
            raise  # the reader has had enough, and click ends in silence
        if not err:
            raise LifeanimError(f"Cannot write to standard output: {reason_of(error)}.") from None


def complain(text: str) -> None:
    """Print a warning or an error."""
    say(f"lifeanim: {text}", err=True)


class _Notices(logging.Handler):
    """Prints what the package logs, but nothing twice in a row: panels and sheets plan a shot again."""

    _last = ""

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) != self._last:
            complain(message)
        self._last = message


@contextmanager
def reporting() -> Iterator[None]:
    """Show the package's warnings, and let any name be printed in any locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    log, notices = logging.getLogger("lifeanim"), _Notices()
    log.addHandler(notices)
    try:
        yield
    finally:
        log.removeHandler(notices)


@contextmanager
def progress_bar(
    label: str, quiet: bool = False, before: str | None = None
) -> Iterator[Callable[[int, int], None] | None]:
    """Give a function of (done, total) that moves a bar, or None if there is no terminal to show it.

    Until the first call the bar pulses, labelled `before`, and tells how far an engine has run ahead.
    """
    if quiet or not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        "{task.fields[note]}",
    )
    bar = progress.Progress(
        "{task.description}", *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    )
    with bar, watching_jumps() as watch:
        task, finished = bar.add_task(before or label, total=None, note=""), threading.Event()
        watcher = threading.Thread(target=_show_jumps, args=(bar, watch, finished), daemon=True)
        watcher.start()
        try:
            yield lambda done, total: bar.update(
                task, description=label, completed=done, total=total, note=""
            )
        finally:
            finished.set()
            watcher.join()


def is_typed_in(sources: Collection[str]) -> bool:
    """Return whether a source is to be typed at the terminal, where a bar would draw over it."""
    return "-" in sources and os.isatty(0)


def _show_jumps(bar: "Progress", watch: JumpWatch, finished: threading.Event) -> None:
    """Until the bar's own task begins to move, show the generation reached, or a long jump in its place."""
    own, seen, task = bar.tasks[0], None, bar.add_task("Generations", total=None, visible=False, note="")
    while not finished.wait(_LOOK_EVERY):
        jump = None if own.completed else watch.jump
        is_long = jump is not None and jump is seen
        if jump is not seen:  # a new task, so that the time left is estimated afresh
            bar.remove_task(task)
            seen, task = jump, bar.add_task("Generations", total=None, visible=False, note="")
        elif jump and jump.done:
            bar.update(task, completed=jump.done, total=jump.generations)
        reached = f"at generation {watch.generation:,}" if watch.generation and not own.completed else ""
        bar.update(own.id, visible=not is_long, note=reached)
        bar.update(task, visible=is_long)


def in_bytes(count: int) -> str:
    """Return a file's size as people read it."""
    if count < 1000:
        return f"{count} bytes"
    return f"{count / 1000:.1f} kB" if count < 999_950 else f"{count / 10**6:,.2f} MB"
