"""The `lifeanim` command: the only part of the package that prints."""

import gc
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import click

from lifeanim.cli import console
from lifeanim.cli.batch import batch
from lifeanim.cli.films import render
from lifeanim.cli.listings import patterns, themes
from lifeanim.cli.new import new
from lifeanim.cli.preview import preview
from lifeanim.cli.reports import census, identify, info
from lifeanim.cli.usage import Commands
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.version import __version__

FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130


@click.group(
    cls=Commands,
    commands=[render, preview, info, identify, census, batch, new, patterns, themes],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="""\b
Examples:
  lifeanim gosper-gun
  lifeanim soup:160x90 --duration 10s --size 720p -o soup.mp4
  lifeanim preview r-pentomino
  lifeanim batch my-patterns --out gallery""",
)
@click.version_option(__version__, message="lifeanim %(version)s")
def lifeanim() -> None:
    """Conway's Game of Life and other automata as cell-exact GIFs, videos and a window to draw in.

    With no COMMAND it renders. `lifeanim render --help` lists the sources and the options.
    """


def main() -> NoReturn:
    """Run the command line, and exit."""
    # Importing numba makes many objects that live to the end. Searching them for garbage takes 0.1 s.
    gc.set_threshold(20_000)
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit status."""
    try:
        with _exiting_on_signals(), console.reporting():
            return int(lifeanim.main(arguments, "lifeanim", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return WRONG_USAGE
    except click.UsageError as error:
        console.complain(
            f"{error.format_message()} See `{error.ctx.command_path if error.ctx else 'lifeanim'} --help`."
        )
        return WRONG_USAGE
    except LifeanimError as error:
        console.complain(str(error))
        return WRONG_USAGE if isinstance(error, UsageError) else FAILED
    except MemoryError:
        console.complain("Out of memory. Try a smaller size, board or run.")
        return FAILED
    except (click.Abort, KeyboardInterrupt):
        console.complain("Interrupted. Nothing was left half-written.")
        return INTERRUPTED


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """Turn a request to end into an exception, which removes half-written files just as Ctrl-C does."""
    endings = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]
    previous = {
        number: signal.signal(number, lambda number, _: sys.exit(128 + number))
        for number in endings
        if signal.getsignal(number) != signal.SIG_IGN  # as under nohup
    }
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
