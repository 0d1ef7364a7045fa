"""Results to stdout; progress, warnings and errors to stderr."""

import io
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from lifeanim.errors import printable


def say(text: str, *, err: bool = False) -> None:
    click.echo(printable(text), file=sys.stderr if err else sys.stdout)


def complain(text: str) -> None:
    say(f"lifeanim: {text}", err=True)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.getMessage())


@contextmanager
def reporting() -> Iterator[None]:
    """Shows the package's warnings, and lets any name be printed in any locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    log, notices = logging.getLogger("lifeanim"), _Notices()
    log.addHandler(notices)
    try:
        yield
    finally:
        log.removeHandler(notices)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """A function of (done, total), on a terminal only. The bar pulses until its first call."""
    if not sys.stderr.isatty():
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
    if count < 1000:
        return f"{count} bytes"
    return f"{count / 1000:.1f} kB" if count < 999_950 else f"{count / 10**6:,.2f} MB"
