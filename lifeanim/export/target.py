"""A place to save to, checked before any work is done."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lifeanim.errors import UsageError, suggestion
from lifeanim.export.atomic import check_writable
from lifeanim.export.formats import FORMATS, Format, Kind

_FRAME_NUMBER = re.compile(r"%(0\dd|d(?![^\W_]))")  # the %d of "100%done" begins a word


@dataclass(frozen=True)
class Target:
    """A file, or a numbered sequence of files, and its format."""

    path: Path
    format: Format

    @classmethod
    def checked(cls, name: str | os.PathLike[str], suffix: str | None = None) -> "Target":
        """Return the target for a name, and refuse an unknown suffix or a place that cannot be written."""
        if not isinstance(name, str | os.PathLike):
            raise UsageError(
                f"save takes file names, not {type(name).__name__}. For a film in memory, use to_bytes."
            )
        path = Path(os.path.expanduser(name))  # noqa: PTH111 (pathlib's raises on a name such as ~tmp.gif)
        suffix = suffix or path.suffix.lower()
        if suffix not in FORMATS:
            known = " ".join(FORMATS)
            raise UsageError(f"Cannot tell the format of {name}.{suggestion(suffix, FORMATS)} Use: {known}")
        numbered = suffix == ".png" and _FRAME_NUMBER.search(path.name)
        target = cls(path, FORMATS[suffix]._replace(kind="sequence") if numbered else FORMATS[suffix])
        check_writable(target.file(0))
        return target

    @property
    def kind(self) -> Kind:
        """What sort of thing is written."""
        return self.format.kind

    def file(self, frame: int) -> Path:
        """Return the file that a frame goes to."""
        if self.kind != "sequence":
            return self.path
        return self.path.with_name(_FRAME_NUMBER.sub(lambda match: match[0] % frame, self.path.name))

    def files(self, frames: int) -> list[Path]:
        """Return the files that a film of this many frames goes to."""
        return [self.file(number) for number in range(frames if self.kind == "sequence" else 1)]

    def existing_files(self) -> dict[int, Path]:
        """Return the files of this target that are already there, by frame number."""
        if self.kind != "sequence":
            return {0: self.path} if self.path.exists() else {}
        prefix = _FRAME_NUMBER.split(self.path.name)[0]
        beginning = re.compile(re.escape(prefix) + "([0-9]+)", re.IGNORECASE)
        found = (beginning.match(path.name) for path in self.path.parent.glob("*"))
        numbers = sorted({int(match[1]) for match in found if match})
        return {number: self.file(number) for number in numbers if self.file(number).exists()}

    def files_among(self, others: Iterable[Path]) -> list[Path]:
        """Return the files of this target that are one of `others`, under any of their names."""
        others = [other for other in others if other.exists()]
        files = self.existing_files().values() if others else ()
        return [file for file in files if any(map(file.samefile, others))]
