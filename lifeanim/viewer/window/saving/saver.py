"""Writes patterns and films into the current folder, under names that are not taken."""

import math
import os
from collections.abc import Callable
from itertools import count
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from lifeanim.clips import Clip
from lifeanim.errors import LifeanimError
from lifeanim.export.atomic import write_failure
from lifeanim.export.saving import save
from lifeanim.life.pattern import Pattern
from lifeanim.options import Scene
from lifeanim.shell import command_line
from lifeanim.sources import rle
from lifeanim.viewer.axes import as_saved
from lifeanim.viewer.window.background import Cancelled, Job
from lifeanim.viewer.window.playing.player import Player, Position
from lifeanim.viewer.window.playing.world_player import WorldPlayer
from lifeanim.viewer.window.saving.excerpt import Excerpt
from lifeanim.viewer.window.saving.film_options import FASTEST_FILM, exported_range, film_options

SUFFIXES = (".rle", ".npy", ".gif", ".mp4")
MOST_SAVED_CELLS = 5_000_000  # a larger pattern is exported from the file that it came in

Command = tuple[str, Scene]  # a source and its options
Maker = Callable[[], tuple[Clip, Command | None]]  # gives a film, and what makes it again


class Saver:
    """Exports run one after another in the background, and outlive the window."""

    def __init__(self, announce: Callable[[str], None]) -> None:
        """Start with no exports. `announce` is given each line for the terminal."""
        self._announce = announce
        self._exports: list[Job[str]] = []
        self._promised: set[str] = set()  # names that exports are yet to write

    @property
    def export(self) -> Job[str] | None:
        """The export that is under way."""
        return next((job for job in self._exports if not (job.wait(0) or job.cancelled)), None)

    def save(self, pattern: Pattern, scene: Scene | None = None) -> Path:
        """Write a pattern, and print the command that makes a GIF of it with these options."""
        path = _write_pattern(pattern, self._free_name(Path()))
        if scene:
            self._announce(_command_line((str(path), scene), path.with_suffix(".gif")))
        return path

    def rescue(self, pattern: Pattern) -> str:
        """Write a drawing that is about to be lost, wherever that can be done. Return a sentence on it."""
        try:
            path = self.save(pattern)
        except LifeanimError:
            path = _write_pattern(pattern, self._free_name(Path(gettempdir())))
        self._announce(outcome := f"Your drawing was saved as {path}.")
        return outcome

    def start_export(self, player: Player, suffix: str, command: Command | None) -> None:
        """Begin to write what a player shows. `command` is what it was opened with, if that was a file."""
        path = self._free_name(Path()).with_suffix(suffix)
        if isinstance(player, WorldPlayer):
            make = _world_film(player, path.with_suffix(".rle"), command)
        else:
            make = _clip_film(player, command)
        earlier = self._exports[-1:]
        destination = path.absolute()

        def work(job: Job[Any]) -> str:
            for other in earlier:
                other.wait(None)
            return self._write_film(make, destination, job)

        self._promised.add(path.stem)
        self._exports.append(Job(f"Exporting {path}", work, daemon=False))

    def take_outcome(self) -> str | None:
        """Return the outcome of an export that has ended since the last call, or raise its error."""
        return self._exports.pop(0).result() if self._exports and self._exports[0].wait(0) else None

    def finish(self) -> None:
        """Wait for the exports. Ctrl-C gives them up."""
        try:
            for job in self._exports:
                while not job.wait(0.1):  # Windows cannot interrupt a wait that has no limit
                    pass
        finally:
            self.cancel()

    def cancel(self) -> None:
        """Stop every export. None leaves a film behind."""
        for job in self._exports:
            job.cancel()

    def _free_name(self, folder: Path) -> Path:
        """Return the first numbered RLE file that is free, along with the films of the same name."""
        paths = (folder / f"lifeanim-{number}.rle" for number in count(1))
        return next(
            path
            for path in paths
            if path.stem not in self._promised
            and not any(os.path.lexists(path.with_suffix(suffix)) for suffix in SUFFIXES)
        )

    def _write_film(self, make: Maker, path: Path, job: Job[Any]) -> str:
        """Plan and write a film, and return a sentence on it."""

        def progress(done: int, total: int) -> None:
            job.report(done, total)
            if os.path.lexists(path):
                raise LifeanimError("Something else has taken its name.")

        try:
            job.report(0, 0)
            clip, command = make()
            if command:
                self._announce(_command_line(command, Path(path.name)))
            (saved,) = save(as_saved(clip), [path], progress)
        except Cancelled:
            return f"The export of {path.name} was cancelled."
        except LifeanimError as error:
            self._announce(failure := f"{path.name} was not written: {error}")
            raise LifeanimError(failure) from None
        assert saved.size
        self._announce(f"Exported {path.name}.")
        return f"Exported {path.name}: {saved.size[0]}x{saved.size[1]}, {round(saved.seconds or 0, 1):g} s."


def _world_film(player: WorldPlayer, path: Path, opened_with: Command | None) -> Maker:
    """Save the run's pattern, and return what makes the film from that file just as the command will."""
    options, pattern = film_options(player), player.world
    if opened_with and pattern.population > MOST_SAVED_CELLS and not player.run.edited:
        path = Path(opened_with[0])
        options = options.in_world_of(opened_with[1])
    else:
        _write_pattern(pattern, path)
    source = path.absolute()

    def make() -> tuple[Clip, Command]:
        shot = options.shot(source)
        return shot, (str(path), shot.given)

    return make


def _clip_film(player: Player, opened_with: Command | None) -> Maker:
    """Return what makes the marked part of a film. Only a whole film at its own speed has a command."""
    clip, (first, last) = player.clip, exported_range(player)
    is_whole = first == Position(0) and (last.frame == player.final or not player.marked)
    if is_whole and player.fps == clip.timing.fps:
        return lambda: (clip, opened_with)
    stride = math.ceil(player.fps / FASTEST_FILM)
    excerpt = Excerpt(clip, range(first.frame, last.frame + 1, stride), player.fps / stride)
    return lambda: (excerpt, None)


def _write_pattern(pattern: Pattern, path: Path) -> Path:
    """Write a file that does not exist yet, and return its path: RLE, or the user's own values as .npy."""
    data = rle.dumps(pattern).encode()
    try:
        file = path.open("xb")
        try:
            with file:
                file.write(data)
        except OSError:
            path.unlink()
            raise
    except OSError as error:
        raise write_failure(path, error) from None
    return path


def _command_line(command: Command, output: Path) -> str:
    """Return the command that writes a film, quoted for this system's shell."""
    return command_line(["lifeanim", "render", command[0], *command[1].flags(), "-o", str(output)])
