"""Finds the files and patterns that a source stands for, as a user wrote it."""

# os.path and glob, unlike pathlib, take text that is no valid path, and skip hidden files.
# ruff: noqa: PTH111, PTH112, PTH113, PTH207

import glob
import logging
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from itertools import combinations, takewhile
from pathlib import Path, PurePath

from lifeanim.errors import LifeanimError, UsageError
from lifeanim.export.formats import FORMATS
from lifeanim.sources import PATTERN_SUFFIXES, is_soup

log = logging.getLogger("lifeanim")

_WILDCARD = re.compile(r"[*?[]")


@dataclass(frozen=True)
class Source:
    """One pattern that jobs are made of."""

    label: str  # as written, or as found from what was written
    stem: str  # what its jobs are named after
    public: str  # the label that the table and the gallery show: see `public_path`
    path: Path | None = None  # None for a soup, a catalogue name and other text

    @property
    def takes_seed(self) -> bool:
        """Whether it is a soup, or media that may hold the recipe of one."""
        if self.path:
            return self.path.suffix.lower() in FORMATS.keys() - PATTERN_SUFFIXES
        return is_soup(self.label)


@dataclass(frozen=True)
class SettingsOrigin:
    """Where some settings were written: in a manifest, in a spreadsheet, or as arguments."""

    folder: Path  # that its relative paths start from
    document: Path | None = None
    public_folder: PurePath = field(default_factory=PurePath)
    public_paths: dict[Path, str] = field(default_factory=dict)  # of the files that its options name

    def public_path(self, written: str) -> PurePath:
        """Return a path fit to publish: a relative one as it is, and of any other only the last part."""
        path = Path(os.path.expanduser(written))
        if not path.anchor:
            return self.public_folder / path
        return PurePath("" if path == Path(os.path.expanduser("~")) else path.name)

    def of_spreadsheet(self, written: str) -> "SettingsOrigin":
        """Return the origin of the rows of a spreadsheet that is named here."""
        path = located(written, self.folder)
        return SettingsOrigin(path.parent.resolve(), path, self.public_path(written).parent)


def located(written: str, base: Path) -> Path:
    """Return the path that a user wrote, which may start with ~ or be relative to `base`."""
    return base / os.path.expanduser(written)


def find_sources(written: str, origin: SettingsOrigin, out: Path, exclude: Sequence[str]) -> list[Source]:
    """Return what a source, a folder or a glob stands for. A missing file is left to fail its own job."""
    if written == "-" or not written.strip() or "\0" in written:
        raise UsageError(f"A batch cannot read {written!r}. Give a file, a folder or a name such as glider.")
    place = located(written, origin.folder)
    if is_soup(written):
        return [Source(written, written.strip().replace(":", "-"), written)]
    if os.path.isfile(place):
        if _is_excluded(Path(), place.name, exclude):
            log.warning("%s is not excluded, since it was named. Give its folder, or quote a glob.", written)
        return [_file(written, origin.public_path(written), place)]
    if os.path.isdir(place):
        names = _matches(place, "**/*", out)
        if patterns := [name for name in names if name.lower().endswith(PATTERN_SUFFIXES)]:
            return _included(Path(written), patterns, origin, exclude)
        raise LifeanimError(f"The folder {written} has no pattern files, such as .rle, .cells or .lif.")
    if written.lower().startswith("text:"):
        return [Source(written, written.replace(":", "-"), written)]
    if re.search(r"[$!\n]", written) and not written.lower().endswith(PATTERN_SUFFIXES):
        return [Source(written, "pattern", written)]
    if _WILDCARD.search(written):
        parts = Path(written).parts
        folder = Path(*takewhile(lambda part: not _WILDCARD.search(part), parts))
        wildcards = str(Path(*parts[len(folder.parts) :]))
        if names := _matches(located(str(folder), origin.folder), wildcards, out):
            return _included(folder, names, origin, exclude)
        raise LifeanimError(f"No file matches {written}.")
    if re.search(r"[./\\]", written):
        return [_file(written, origin.public_path(written), place)]
    return [Source(written, written, written)]


def _matches(root: Path, wildcards: str, out: Path) -> list[str]:
    """Return the files that match, by their paths from `root`.

    A search from outside the output folder leaves it out, lest a batch feed on its own files.
    """
    names = sorted(Path(name).as_posix() for name in glob.iglob(wildcards, root_dir=root, recursive=True))
    names = [name for name in names if os.path.isfile(root / name)]
    if not root.resolve().is_relative_to(out := out.resolve()):
        names = [name for name in names if not (root / name).parent.resolve().is_relative_to(out)]
    return names


def _included(folder: Path, names: list[str], origin: SettingsOrigin, exclude: Sequence[str]) -> list[Source]:
    """Return the files that were found in a folder, but for those that are excluded."""
    root, public = located(str(folder), origin.folder), origin.public_path(str(folder))
    if kept := [name for name in names if not _is_excluded(folder, name, exclude)]:
        return [_file((folder / name).as_posix(), public / name, root / name) for name in kept]
    raise UsageError(f"exclude leaves out every file that was found in {folder}. Exclude less.")


def _is_excluded(folder: Path, name: str, exclude: Sequence[str]) -> bool:
    """Return whether a glob matches the end of a file's path, or of a subfolder's on the way to it."""
    if not exclude:
        return False
    parts = (folder / name).parts
    spans = (span for span in combinations(range(len(parts) + 1), 2) if span[1] > len(folder.parts))
    paths = [Path(*parts[first:last]).as_posix() for first, last in spans]
    globs = [Path(glob).as_posix() for glob in exclude]
    # To fnmatch a star spans folders already, but `**/` may also stand for no folder at all.
    return any(fnmatch(p, g) or fnmatch(p, g.replace("**/", "")) for p in paths for g in globs)


def _file(label: str, public: PurePath, path: Path) -> Source:
    """Return a file as a source, whose stem is its name without `.rle` or `.rle.gz`."""
    stem = Path(path.stem if path.suffix.lower() == ".gz" else path.name).stem
    return Source(label, stem, public.as_posix(), path)
