"""Results to stdout; progress, warnings and errors to stderr."""

import io
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from lifeanim.errors import LifeanimError, printable, reason_of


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
    """Prints what the package logs."""

    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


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
def progress_bar(label: str, quiet: bool = False) -> Iterator[Callable[[int, int], None] | None]:
    """Give a function of (done, total) that moves a bar, or None if there is no terminal to show it.

    The bar pulses until the first call.
    """
    if quiet or not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = (label, progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def in_bytes(count: int) -> str:
    """Return a file's size as people read it."""
    if count < 1000:
        return f"{count} bytes"
    return f"{count / 1000:.1f} kB" if count < 999_950 else f"{count / 10**6:,.2f} MB"
