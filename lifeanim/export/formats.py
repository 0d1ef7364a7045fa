"""The suffix table, and one open output of any format."""

import pkgutil
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from imageio.v3 import imopen

from lifeanim.errors import UsageError, suggestion
from lifeanim.export.atomic import Staging, check_writable, write_failure
from lifeanim.export.plugin import Film, FilmPlugin, Pixels

Kind = Literal["animation", "video", "still", "sequence", "pattern"]

# Plugins are named rather than imported, so that a GIF does not wait for PyAV to load.
FORMATS: dict[str, tuple[Kind, str]] = {
    ".gif": ("animation", "gif:GifPlugin"),
    ".mp4": ("video", "video:Mp4Plugin"),
    ".webm": ("video", "video:WebmPlugin"),
    ".webp": ("animation", "webp:WebpPlugin"),
    ".apng": ("animation", "png:ApngPlugin"),
    ".png": ("still", "png:PngPlugin"),
    ".rle": ("pattern", ""),
}
_FRAME_NUMBER = re.compile(r"%(0\d)?d")


@dataclass(frozen=True)
class Target:
    path: Path
    kind: Kind

    @classmethod
    def checked(cls, name: str | Path) -> "Target":
        """Refuses an unknown suffix or an unwritable place."""
        path = Path(name).expanduser()
        suffix = path.suffix.lower()
        if suffix not in FORMATS:
            known = " ".join(FORMATS)
            raise UsageError(f"Cannot tell the format of {name}.{suggestion(suffix, FORMATS)} Use: {known}")
        numbered = suffix == ".png" and _FRAME_NUMBER.search(path.name)
        target = cls(path, "sequence" if numbered else FORMATS[suffix][0])
        check_writable(target.file(0))
        return target

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def file(self, frame: int) -> Path:
        if self.kind != "sequence":
            return self.path
        return self.path.with_name(_FRAME_NUMBER.sub(lambda match: match[0] % frame, self.path.name))


class Output:
    """Feeds a target's imageio plugin. We open its files, since imageio reads a name as a URI."""

    def __init__(self, target: Target, film: Film, staging: Staging) -> None:
        self.target, self._film, self._staging = target, film, staging
        self.frames = 0
        self._plugin: FilmPlugin | None = None
        self._partial: Path | None = None
        self._finished_bytes = 0

    @property
    def size(self) -> int:
        """Bytes on disk so far."""
        return self._finished_bytes + (self._partial.stat().st_size if self._partial else 0)

    def write(self, pixels: Pixels) -> None:
        if self.target.kind == "still" and self.frames:
            return
        with self._reporting():
            if self._plugin is None:
                plugin_class = pkgutil.resolve_name(f"lifeanim.export.{FORMATS[self.target.suffix][1]}")
                file = self._staging.open(self.target.file(self.frames))
                self._partial = Path(file.name)
                self._plugin = imopen(file, "w", plugin=plugin_class, film=self._film)
            self._plugin.write(pixels)
        self.frames += 1
        if self.target.kind == "sequence":
            self.finish()

    def finish(self) -> None:
        if plugin := self._plugin:
            with self._reporting():
                plugin.finish()
                plugin.file.close()
            self._finished_bytes, self._partial = self.size, None
            self.close()

    def close(self) -> None:
        if self._plugin:
            self._plugin.close()
            self._plugin = None

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if not isinstance(error, OSError) and not type(error).__module__.startswith("av."):
                raise
            raise write_failure(self.target.path, error) from error


@contextmanager
def single_output(target: Target, film: Film) -> Iterator[Output]:
    """It is published if the block ends well, and otherwise leaves nothing."""
    with Staging() as staging, closing(Output(target, film, staging)) as output:
        yield output
        output.finish()
        staging.publish()
