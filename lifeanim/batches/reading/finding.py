"""Finds the files and patterns that a source stands for, as a user wrote it."""

# os.path and glob, unlike pathlib, take text that is no valid path, and skip hidden files.
# ruff: noqa: PTH111, PTH112, PTH113, PTH207

import glob
import logging
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import cached_property
from itertools import combinations, takewhile
from pathlib import Path, PurePath
from typing import Any

from lifeanim.batches.reading.model_sources import ModelSource
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.export.formats import FORMATS
from lifeanim.models.files import built_in_model, names_python_file, split_name, untrusted
from lifeanim.options import OPTIONS
from lifeanim.sources import PATTERN_SUFFIXES, SOUP_OPTIONS, is_soup

log = logging.getLogger("lifeanim")

_WILDCARD = re.compile(r"[*?[]")

WrittenSource = str | Callable[..., Any]


@dataclass(frozen=True)
class Source:
    """One pattern or model that jobs are made of."""

    label: str  # as written, or as found from what was written
    stem: str  # what its jobs are named after
    public: str  # the label that the table and the gallery show: see `public_path`
    path: Path | None = None  # None for a soup, a catalogue name and other text
    model: ModelSource | None = None

    @cached_property
    def may_be_soup(self) -> bool:
        """Whether it is a soup, or media that may hold the recipe of one."""
        if self.path:
            return self.path.suffix.lower() in FORMATS.keys() - PATTERN_SUFFIXES
        return is_soup(self.label)

    @property
    def category(self) -> object:
        """What sources share if the same options mean the same to them."""
        return self.model or self.may_be_soup

    def takes(self, option: str) -> bool:
        """Return whether an option is for this sort of source. Among mixed ones, it passes over the rest."""
        if option in SOUP_OPTIONS:
            return self.may_be_soup or (option == "seed" and bool(self.model))
        return bool(self.model) if option == "params" else option in OPTIONS


@dataclass(frozen=True)
class SettingsOrigin:
    """Where some settings were written: in a manifest, in a spreadsheet, or as arguments."""

    folder: Path  # that its relative paths start from
    document: Path | None = None
    public_folder: PurePath = field(default_factory=PurePath)
    is_trusted: bool = False  # it may name Python, though it is a document
    # Of each file that an option names, by its real path. All the origins of a batch share this.
    public_paths: dict[str, Path] = field(default_factory=dict)
    models: dict[object, Source] = field(default_factory=dict)  # that it names, so that each is loaded once

    def public_path(self, written: str) -> PurePath:
        """Return a path fit to publish: a relative one as it is, and of any other only the last part."""
        path = Path(os.path.expanduser(written))
        if not path.anchor:
            return self.public_folder / path
        return PurePath("" if path == Path(os.path.expanduser("~")) else path.name)

    def of_document(self, path: Path, public_folder: PurePath) -> "SettingsOrigin":
        """Return the origin of a manifest or a spreadsheet that is named here."""
        return SettingsOrigin(path.parent.resolve(), path, public_folder, self.is_trusted, self.public_paths)


def located(written: str, base: Path) -> Path:
    """Return the path that a user wrote, which may start with ~ or be relative to `base`."""
    return base / os.path.expanduser(written)


def find_sources(
    written: WrittenSource, origin: SettingsOrigin, out: Path, exclude: Sequence[str]
) -> list[Source]:
    """Return what a source, a folder or a glob stands for. A missing file is left to fail its own job."""
    if not isinstance(written, str):
        return [_model(written, origin)]
    if written == "-" or not written.strip() or "\0" in written:
        raise UsageError(f"A batch cannot read {written!r}. Give a file, a folder or a name such as glider.")
    place = located(written, origin.folder)
    if is_soup(written):
        return [Source(written, written.strip().replace(":", "-"), written)]
    if _is_model(written, origin.folder):
        return [_model(written, origin)]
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
        names = _matches(located(str(folder), origin.folder), wildcards, out)
        if patterns := [name for name in names if not names_python_file(f"./{name}")]:
            return _included(folder, patterns, origin, exclude)
        if names:
            raise UsageError(f"A glob never runs Python, and {written} matches nothing else. Name each file.")
        raise LifeanimError(f"No file matches {written}.")
    if re.search(r"[./\\]", written):
        return [_file(written, origin.public_path(written), place)]
    return [Source(written, written, written)]


def _is_model(written: str, base: Path) -> bool:
    """Return whether text names one Python file or a built-in model, and is no glob or other file."""
    place = located(split_name(written)[0], base)
    if names_python_file(written) or (os.path.isfile(place) and names_python_file(place)):
        return os.path.isfile(place) or not (_WILDCARD.search(written) or os.path.isdir(place))
    return bool(built_in_model(written)) and not (os.path.isfile(place) or _patterns_in(place))


def _model(written: WrittenSource, origin: SettingsOrigin) -> Source:
    """Return a model as a source. That runs its file, which a document may ask for only if it is trusted."""
    key = written if isinstance(written, str) else id(written)
    if key in origin.models:
        return origin.models[key]
    if not isinstance(written, str):
        name = getattr(getattr(written, "func", written), "__name__", "model")
        source = Source(name, name, name, None, ModelSource.of_function(written, origin.folder))
    elif built_in := built_in_model(written):
        name = built_in.label
        source = Source(name, name, name, None, ModelSource.of_file(built_in, "", origin.folder))
    elif origin.document and not origin.is_trusted:
        raise untrusted(written)
    else:
        file, function = split_name(written)
        path, member = located(file, origin.folder), written.removeprefix(file)
        model = ModelSource.of_file(path, member, origin.folder)
        public = origin.public_path(file).as_posix() + member
        source = Source(written, function or path.stem, public, path, model)
    return origin.models.setdefault(key, source)


def _patterns_in(folder: Path) -> bool:
    """Return whether a folder has a pattern file. A study's own folder is often named after its model."""
    return any(
        name.lower().endswith(PATTERN_SUFFIXES)
        for name in glob.iglob("**/*", root_dir=folder, recursive=True)
    )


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
