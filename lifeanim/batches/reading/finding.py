"""From what a user wrote as a source to the files and patterns that it stands for."""

# os.path and glob, unlike pathlib, take text that is no valid path, and skip hidden files.
# ruff: noqa: PTH111, PTH112, PTH113, PTH207

import glob
import os
import re
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from lifeanim.errors import LifeanimError, UsageError
from lifeanim.export.formats import FORMATS
from lifeanim.sources import PATTERN_SUFFIXES, is_soup

_WILDCARD = re.compile(r"[*?[]")


@dataclass(frozen=True)
class Source:
    label: str  # as written, or as found from what was written
    stem: str  # what its jobs are named after
    path: Path | None = None  # None for a soup, a catalogue name and other text

    @property
    def takes_seed(self) -> bool:
        """Media may hold the recipe of a soup."""
        if self.path:
            return self.path.suffix.lower() in FORMATS.keys() - PATTERN_SUFFIXES
        return is_soup(self.label)


def find_sources(written: str, base: Path, out: Path) -> list[Source]:
    """Relative paths start from `base`. A file that is missing is left to fail its own job."""
    if written == "-" or not written.strip() or "\0" in written:
        raise UsageError(f"A batch cannot read {written!r}. Give a file, a folder or a name such as glider.")
    place = base / os.path.expanduser(written)
    if is_soup(written):
        return [Source(written, written.strip().replace(":", "-"))]
    if os.path.isfile(place):
        return [_file(written, place)]
    if os.path.isdir(place):
        found = _matches(Path(written), "**/*", base, out)
        if patterns := [source for source in found if source.label.lower().endswith(PATTERN_SUFFIXES)]:
            return patterns
        raise LifeanimError(f"The folder {written} has no pattern files, such as .rle, .cells or .lif.")
    if written.lower().startswith("text:"):
        return [Source(written, written.replace(":", "-"))]
    if re.search(r"[$!\n]", written) and not written.lower().endswith(PATTERN_SUFFIXES):
        return [Source(written, "pattern")]
    if _WILDCARD.search(written):
        parts = Path(written).parts
        folder = Path(*takewhile(lambda part: not _WILDCARD.search(part), parts))
        if found := _matches(folder, str(Path(*parts[len(folder.parts) :])), base, out):
            return found
        raise LifeanimError(f"No file matches {written}.")
    return [_file(written, place) if re.search(r"[./\\]", written) else Source(written, written)]


def _matches(folder: Path, wildcards: str, base: Path, out: Path) -> list[Source]:
    """A search from outside the output folder leaves it out, lest a batch feed on its own files."""
    root = base / os.path.expanduser(folder)
    names = sorted(Path(name).as_posix() for name in glob.iglob(wildcards, root_dir=root, recursive=True))
    names = [name for name in names if os.path.isfile(root / name)]
    if not root.resolve().is_relative_to(out := out.resolve()):
        names = [name for name in names if not (root / name).parent.resolve().is_relative_to(out)]
    return [_file((folder / name).as_posix(), root / name) for name in names]


def _file(label: str, path: Path) -> Source:
    return Source(label, Path(path.stem if path.suffix.lower() == ".gz" else path.name).stem, path)
