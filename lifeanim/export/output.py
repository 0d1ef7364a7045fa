"""One open file of any format."""

import pkgutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from imageio.v3 import imopen

from lifeanim.export.atomic import Staging, write_failure
from lifeanim.export.formats import FORMATS
from lifeanim.export.plugins.base import EncodeSettings, WriterPlugin
from lifeanim.export.target import Target
from lifeanim.render.frame import Frame, Pixels, RgbaFrame, rgba_of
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

    def write_frame(self, frame: Frame) -> None:
        """Add a frame in the form that the file takes. A video is made quickest from any frame's indices."""
        is_page = self.target.format is FORMATS[".html"]
        details = {"generation": frame.generation + self._settings.count_from} if is_page else {}
        if self._settings.palette is not None:
            self.write(frame.indices, **details)
        elif self.target.kind == "video" and not isinstance(frame, RgbaFrame):
            self.write(frame.indices, palette=frame.palette)
        else:
            self.write(rgba_of(frame), **details)

    def write(self, image: Pixels | Picture, **details: Any) -> None:
        """Add pixels or a picture, with any details for the plugin. A still keeps only its first."""
        if self.target.kind == "still" and self.frames:
            return
        with self._reporting():
            if self._plugin is None:
                plugin_class = pkgutil.resolve_name(f"lifeanim.export.plugins.{self.target.format.plugin}")
                file = self._staging.open(self.target.file(self.frames))
                self._partial = Path(file.name)
                self._plugin = imopen(file, "w", plugin=plugin_class, settings=self._settings)
            self._plugin.write(image, **details)
        self.frames += 1
        self.size = image.size if isinstance(image, Picture) else (image.shape[1], image.shape[0])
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


@contextmanager
def single_output(target: Target, settings: EncodeSettings) -> Iterator[Output]:
    """Give an output that is published if the block ends well, and otherwise leaves nothing."""
    with Staging() as staging, closing(Output(target, settings, staging)) as output:
        yield output
        output.finish()
        staging.publish()
