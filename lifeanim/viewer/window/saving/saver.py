"""Writes patterns and films under names that are not taken."""

import os
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from lifeanim.errors import LifeanimError
from lifeanim.export.atomic import write_failure
from lifeanim.export.saving import save
from lifeanim.options.flags import as_flags
from lifeanim.shell import command_line
from lifeanim.sources.files import expanded
from lifeanim.viewer.axes import with_axes
from lifeanim.viewer.window.background import Cancelled, Job
from lifeanim.viewer.window.document import Document
from lifeanim.viewer.window.playing.branch import Branch
from lifeanim.viewer.window.playing.pattern_player import PatternPlayer
from lifeanim.viewer.window.playing.player import Player
from lifeanim.viewer.window.playing.world_player import WorldPlayer
from lifeanim.viewer.window.saving.film_options import options_from_here
from lifeanim.viewer.window.saving.films import Maker, film_maker

SUFFIXES = (".rle", ".npy", ".npz", ".gif", ".mp4")


class Saver:
    """Exports run one after another in the background, and outlive the window."""

    def __init__(self, announce: Callable[[str], None]) -> None:
        """Start with no exports. `announce` is given each line for the terminal."""
        self._announce = announce
        self._exports: list[Job[str]] = []
        self._promised: set[Path] = set()  # names that exports are yet to write
        self._saved: Branch | None = None  # the drawing that needs no rescue

    @property
    def export(self) -> Job[str] | None:
        """The export that is under way."""
        return next((job for job in self._exports if not (job.wait(0) or job.cancelled)), None)

    def save(self, player: WorldPlayer[Any]) -> Path:
        """Write the present generation. For a pattern, print the command that makes a GIF from there."""
        suffix, data = player.as_file(player.generation)
        path = _write_new(self._free_name(Path(), suffix), data)
        if isinstance(player, PatternPlayer):
            flags = as_flags(options_from_here(player))
            self._announce(_command([str(path), *flags], path.with_suffix(".gif")))
        self._saved = player.branch
        return path

    def rescue(self, player: Player) -> str | None:
        """Write any drawing that is about to be lost, wherever that can be done. Return a sentence on it."""
        if not isinstance(player, WorldPlayer) or player.branch is self._saved:
            return None
        if not (player.branch.drawn and player.branch.series()["population"][0]):
            return None
        suffix, data = player.as_file(player.branch.generation)
        try:
            path = _write_new(self._free_name(Path(), suffix), data)
        except LifeanimError:
            path = _write_new(self._free_name(Path(gettempdir()), suffix), data)
        self._saved = player.branch
        self._announce(outcome := f"Your drawing was saved as {path}.")
        return outcome

    def path_for(self, name: str) -> Path:
        """Return the film that a typed name stands for. A folder or a suffix alone gets a numbered name."""
        path = expanded(name)
        if name.endswith(("/", os.sep)) or os.path.isdir(path):  # noqa: PTH112 (which never raises)
            return self._free_name(path, ".gif")
        if path.name.startswith(".") and not path.suffix:
            return self._free_name(path.parent, path.name)
        return path if path.suffix else path.with_name(f"{path.name}.gif")

    def start_export(self, document: Document, name: str, size: str | None = None) -> None:
        """Begin to write what is on screen as a film. The name may be a folder or a suffix alone."""
        (player, _, origin, values), path = document, self.path_for(name)
        if os.path.lexists(path) or path in self._promised:
            raise LifeanimError(f"{path} exists already. Give another name.")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except (OSError, ValueError) as error:
            raise LifeanimError(f"Cannot make the folder {path.parent}: {error}") from None
        beside = path.with_suffix(".rle")
        if beside == path or os.path.lexists(beside):
            beside = self._free_name(path.parent, ".rle", path.stem)
        is_as_opened = player.clip.contents.files and not values
        make = film_maker(player, size, origin if is_as_opened else None, partial(_write_new, beside))
        self._saved = player.branch if isinstance(player, PatternPlayer) else self._saved
        earlier, destination = self._exports[-1:], path.absolute()

        def work(job: Job[Any]) -> str:
            for other in earlier:
                other.wait(None)
            return self._write_film(make, path, destination, job)

        self._promised.add(path)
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

    def _free_name(self, folder: Path, suffix: str, stem: str = "lifeanim") -> Path:
        """Return the first numbered file that is free, along with the others of the same name."""

        def is_free(number: int) -> bool:
            paths = (folder / f"{stem}-{number}{one}" for one in (suffix, *SUFFIXES))
            return not any(path in self._promised or os.path.lexists(path) for path in paths)

        return folder / f"{stem}-{next(filter(is_free, count(1)))}{suffix}"

    def _write_film(self, make: Maker, name: Path, path: Path, job: Job[Any]) -> str:
        """Plan and write a film, and return a sentence on it. `path` is its `name` made absolute."""

        def progress(done: int, total: int) -> None:
            job.report(done, total)
            if os.path.lexists(path):
                raise LifeanimError("Something else has taken its name.")

        try:
            job.report(0, 0)
            clip, arguments = make()
            if arguments:
                self._announce(_command(arguments, name))
            (saved,) = save(with_axes(clip), [path], progress)
        except Cancelled:
            return f"The export of {name} was cancelled."
        except LifeanimError as error:
            self._announce(failure := f"{name} was not written: {error}")
            raise LifeanimError(failure) from None
        self._announce(outcome := f"Exported {name}.")
        if saved.size:
            return f"Exported {name}: {saved.size[0]}x{saved.size[1]}, {round(saved.seconds or 0, 1):g} s."
        return outcome


def _write_new(path: Path, data: bytes) -> Path:
    """Write a file that does not exist yet, and return its path."""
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


def _command(arguments: list[str], output: Path) -> str:
    """Return the command that writes a film, quoted for this system's shell."""
    return command_line(["lifeanim", "render", *arguments, "-o", str(output)])
