"""One open file of any format."""

import pkgutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from imageio.v3 import imopen

from lifeanim.export.atomic import Staging, write_failure
from lifeanim.export.plugins.base import EncodeSettings, WriterPlugin, stored_form
from lifeanim.export.target import Target
from lifeanim.render.frame import Frame, Pixels
from lifeanim.render.picture import Picture
from lifeanim.render.view import Size


class Output:
    """Feeds frames to a target's imageio plugin. It opens the files, as imageio reads a name as a URI."""

    def __init__(self, target: Target, settings: EncodeSettings, staging: Staging) -> None:
        self.target, self._settings, self._staging = target, settings, staging
        self.frames = 0
        self.dropped = 0  # of those frames
        self.size: Size = (0, 0)  # of the frames written
        self._plugin: WriterPlugin | None = None
        self._partial: Path | None = None
        self._finished_bytes = 0

    @property
    def bytes(self) -> int:
        """The bytes on disk so far."""
        return self._finished_bytes + (self._partial.stat().st_size if self._partial else 0)

    def write(self, image: Frame | Pixels | Picture) -> None:
        """Add a frame, its pixels or a picture. A still keeps only its first."""
        if self.target.kind == "still" and self.frames:
            return
        with self._reporting():
            if self._plugin is None:
                plugin_class = pkgutil.resolve_name(f"lifeanim.export.plugins.{self.target.format.plugin}")
                file = self._staging.open(self.target.file(self.frames))
                self._partial = Path(file.name)
                self._plugin = imopen(file, "w", plugin=plugin_class, settings=self._settings)
            if isinstance(image, Frame):
                self._plugin.write_frame(image)
            else:
                self._plugin.write(image)
        self.frames += 1
        self.size = _size_of(image)
        if self.target.kind == "sequence":
            self.finish()

    def finish(self) -> None:
        """Complete the file that is open."""
        if plugin := self._plugin:
            with self._reporting():
                plugin.finish()
                plugin.file.close()
            self.dropped = plugin.dropped
            self._finished_bytes, self._partial = self.bytes, None
            self.close()

    def close(self) -> None:
        """Let go of the file, complete or not."""
        if self._plugin:
            self._plugin.close()
            self._plugin = None

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Turn an error of the disk or of an encoder into one that names the file."""
        try:
            yield
        except Exception as error:
            if not isinstance(error, OSError) and not type(error).__module__.startswith("av."):
                raise
            raise write_failure(self.target.path, error) from error


def _size_of(image: Frame | Pixels | Picture) -> Size:
    """Return a width and a height in pixels."""
    if isinstance(image, Picture):
        return image.size
    height, width = (stored_form(image)[0] if isinstance(image, Frame) else image).shape[:2]
    return width, height


@contextmanager
def single_output(target: Target, settings: EncodeSettings) -> Iterator[Output]:
    """Give an output that is published if the block ends well, and otherwise leaves nothing."""
    with Staging() as staging, closing(Output(target, settings, staging)) as output:
        yield output
        output.finish()
        staging.publish()
