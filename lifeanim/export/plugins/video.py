"""MP4, WebM and ProRes, through the FFmpeg libraries that PyAV carries."""

import os
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from imageio.core.request import Request
from numpy.typing import NDArray

from lifeanim.errors import UsageError
from lifeanim.export.plugins.base import EncodeSettings, WriterPlugin, stored_form
from lifeanim.export.plugins.yuv import PalettePlanes, full_planes, padded_to_even, planes_of_rgba
from lifeanim.render.frame import Frame, Pixels

RGB, BT709, BT601 = 0, 1, 5  # FFmpeg's numbers for matrices. It is 1 for BT.709's primaries and transfer too.
LARGE_PICTURE = 1_500_000  # pixels: above this, standard quality spends bytes to keep up with the clock
SMALL_CELL = 4  # pixels
HUGE_PICTURE = 4096 * 2304  # pixels: above this, the frames that VP9 would look ahead at take gigabytes
HIGHEST_X264_CRF, HIGHEST_VP9_CRF = 51, 63
X264_SETTINGS = {  # CRF, preset and tuning
    "high": (14, "medium", ()),
    "standard": (23, "veryfast", ()),
    # Cells too small for a grid appear and vanish more than they move, so a fine search gains little.
    "small cells": (24, "veryfast", ("subme=1", "me=dia", "weightp=0", "aq-strength=0.9")),
    # The cheapest search, with the two tools that make it High profile.
    "large picture": (23, "ultrafast", ("cabac=1", "8x8dct=1")),
    "draft": (28, "ultrafast", ("cabac=1", "8x8dct=1")),
}
THREADS = 4  # fixed, because the encoders' output depends on it


class VideoPlugin(WriterPlugin):
    """The base of the video writers. It encodes on a thread of its own, while the next frames are drawn."""

    container_format: str
    container_options: dict[str, str]
    codec: str
    most_pixels: int | None = None
    pixel_formats = ("yuv420p", "yuva420p")  # opaque, and transparent

    def __init__(self, request: Request, settings: EncodeSettings) -> None:
        super().__init__(request, settings)
        self._container: av.container.OutputContainer | None = None
        self._thread = ThreadPoolExecutor(1)
        self._queue: deque[Future[None]] = deque()
        self._frames = 0
        self._last_image: Pixels | None = None
        self._palette_planes: PalettePlanes | None = None

    def codec_options(self, pixels: int) -> dict[str, str]:
        """Return the encoder's options for frames of this many pixels."""
        raise NotImplementedError

    def planes(self, pixels: Pixels, palette: Pixels | None) -> list[NDArray[Any]]:
        """Return a frame as the planes of the stream's pixel format."""
        if palette is None:
            return planes_of_rgba(pixels) + [pixels[..., 3]] * self.settings.transparent
        if not self._palette_planes or self._palette_planes.palette is not palette:
            self._palette_planes = PalettePlanes(palette)
        planes = self._palette_planes(pixels)
        return [*planes, palette[:, 3].take(pixels)] if self.settings.transparent else planes

    def write(self, ndimage: Any, palette: Pixels | None = None) -> None:
        """Add a frame. In a film with no one palette, it may be indices into a palette of its own."""
        if ndimage is not self._last_image:  # a card, a pause or slow motion gives one frame many times
            pixels = padded_to_even(ndimage)
            if self._container is None:
                self._begin(pixels)
            if palette is None and ndimage.ndim == 2:
                palette = self.settings.palette
            self._last_planes = self.planes(pixels, palette) if self._has_own_planes else [pixels]
            self._last_image = ndimage
        self._queue.append(self._thread.submit(self._encode, self._last_planes, self._frames))
        self._frames += 1
        if len(self._queue) > 2:
            self._queue.popleft().result()

    def write_frame(self, frame: Frame) -> None:
        self.write(*stored_form(frame))

    def finish(self) -> None:
        assert self._container
        for encoding in self._queue:
            encoding.result()
        self._container.mux(self._stream.encode())
        self._container.close()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        if self._container:
            with suppress(av.FFmpegError, OSError):  # only an abandoned file is still open
                self._container.close()
        super().close()

    def _begin(self, first: Pixels) -> None:
        """Open the container and its stream, for frames like the first."""
        settings, (height, width) = self.settings, first.shape[:2]
        if self.most_pixels and width * height > self.most_pixels:
            raise UsageError(
                f"A {self.container_format} frame holds at most {self.most_pixels:,} pixels, "
                f"not {width}x{height}. Lower cell or size, or save an MP4."
            )
        # By name, because faststart reads the file again. The prefix keeps a colon from naming a protocol.
        options = {"fflags": "+bitexact", **self.container_options}
        self._container = av.open(
            f"file:{os.fspath(self.file.name)}", "w", self.container_format, container_options=options
        )
        self._container.metadata.update(settings.tags)
        if settings.comment:
            self._container.metadata["comment"] = settings.comment
        stream = self._add_stream(width * height)
        context = stream.codec_context
        context.height, context.width = height, width
        self._has_own_planes = context.codec.id == av.Codec(self.codec, "w").id
        if self._has_own_planes:
            context.pix_fmt = self.pixel_formats[settings.transparent]
        else:
            context.pix_fmt = _usual_pixel_format(context.codec, settings.transparent)
        is_rgb, is_full = av.VideoFormat(context.pix_fmt).is_rgb, context.pix_fmt.startswith("yuvj")
        context.color_primaries = context.color_trc = BT709
        context.colorspace = RGB if is_rgb else BT601 if is_full else BT709  # JPEG knows only BT.601
        context.color_range = ColorRange.JPEG if is_rgb or is_full else ColorRange.MPEG
        context.thread_type, context.thread_count = "FRAME", THREADS
        self._stream = stream

    def _add_stream(self, pixels: int) -> av.VideoStream:
        """Add the video stream, in this format's codec and quality unless others were asked for."""
        assert self._container
        settings, rate = self.settings, self.settings.timing.fps.limit_denominator(10_000)
        try:
            codec = av.Codec(settings.codec or self.codec, "w")
            options = self.codec_options(pixels) if codec.id == av.Codec(self.codec, "w").id else {}
            options["chroma_sample_location"] = "center"  # each is the mean of four pixels
            if settings.bitrate:
                options = {name: value for name, value in options.items() if name != "crf"}
                options["b"] = str(settings.bitrate)
            stream = self._container.add_stream(codec.name, rate, options)
        except ValueError:
            stream = None
        if not isinstance(stream, av.VideoStream):
            raise UsageError(f"There is no video codec {settings.codec!r} for {self.container_format} files.")
        return stream

    def _encode(self, planes: list[NDArray[Any]], number: int) -> None:
        """Encode one frame."""
        assert self._container
        context = self._stream.codec_context
        if self._has_own_planes:
            frame = _frame_of(planes, context.pix_fmt or "")
        else:  # a codec that matplotlib's writer was given, whose frames are RGBA
            frame = VideoReformatter().reformat(
                av.VideoFrame.from_ndarray(planes[0], "rgba"),
                format=context.pix_fmt,
                dst_colorspace=Colorspace.ITU709 if context.colorspace == BT709 else Colorspace.ITU601,
                dst_color_range=context.color_range,
            )
        frame.pts = number
        frame.colorspace = context.colorspace  # ProRes takes its tags from each frame
        with suppress(AttributeError):  # PyAV 15, the last for macOS 13, cannot set these
            frame.color_primaries = frame.color_trc = BT709
        self._container.mux(self._stream.encode(frame))


def _frame_of(planes: list[NDArray[Any]], pixel_format: str) -> av.VideoFrame:
    """Return a copy of some planes as a frame."""
    frame = av.VideoFrame(planes[0].shape[1], planes[0].shape[0], pixel_format)
    for target, plane in zip(frame.planes, planes, strict=True):
        rows = np.frombuffer(memoryview(target), plane.dtype).reshape(-1, target.line_size // plane.itemsize)
        rows[: len(plane), : plane.shape[1]] = plane
        rows[:, plane.shape[1] :] = 0  # or leftover memory would reach the encoder, and vary the file
    return frame


def _usual_pixel_format(codec: av.Codec, transparent: bool) -> str:
    """Return the first pixel format that a codec lists, or the first with alpha if that is wanted."""
    formats = list(codec.video_formats or [av.VideoFormat("yuv420p")])
    with_alpha = [one for one in formats if len(one.components) == 4]
    return (with_alpha if transparent and with_alpha else formats)[0].name


class Mp4Plugin(VideoPlugin):
    """Writes H.264 in an MP4."""

    container_format = "mp4"
    container_options = {"movflags": "+faststart"}  # noqa: RUF012
    codec = "libx264"

    def codec_options(self, pixels: int) -> dict[str, str]:
        name, extra_crf, cell = self.settings.quality, self.settings.extra_crf, self.settings.cell
        if name == "standard" and not extra_crf:  # else bytes matter more than time
            if pixels > LARGE_PICTURE:
                name = "large picture"
            elif cell and cell <= SMALL_CELL:
                name = "small cells"
        crf, preset, tuning = X264_SETTINGS[name]
        return {
            "crf": str(min(crf + extra_crf, HIGHEST_X264_CRF)),
            "preset": preset,
            "profile": "high",
            # Without cpu-independent, x264's AVX-512 code gives other bytes from one run to the next.
            "x264-params": ":".join(["cpu-independent=1", *tuning]),
        }


class WebmPlugin(VideoPlugin):
    """Writes VP9 in a WebM."""

    container_format = "webm"
    container_options = {}  # noqa: RUF012
    codec = "libvpx-vp9"
    most_pixels = 8192 * 4352  # of VP9's highest level, which takes 3 GB to encode

    def codec_options(self, pixels: int) -> dict[str, str]:
        speed, crf = {"draft": (8, 40), "standard": (7, 28), "high": (5, 16)}[self.settings.quality]
        crf = min(crf + self.settings.extra_crf * 3 // 2, HIGHEST_VP9_CRF)
        return {
            "deadline": "realtime",
            "cpu-used": str(speed),
            "crf": str(crf),
            "b": "0",
            "tune-content": "screen",
            "row-mt": "1",
        } | ({"lag-in-frames": "0"} if pixels > HUGE_PICTURE else {})


class MovPlugin(VideoPlugin):
    """Writes ProRes 4444 in a QuickTime file, for video editors. Every pixel keeps its own colour."""

    container_format = "mov"
    container_options = {"movflags": "+faststart+use_metadata_tags"}  # noqa: RUF012 (or a comment ends at 64 kB)
    codec = "prores_aw"  # several times quicker than prores_ks
    pixel_formats = ("yuv444p10le", "yuva444p10le")

    def codec_options(self, pixels: int) -> dict[str, str]:
        return {"profile": "4"}  # 4444

    def planes(self, pixels: Pixels, palette: Pixels | None) -> list[NDArray[Any]]:
        return full_planes(pixels, palette)[: 3 + self.settings.transparent]
