import struct
from pathlib import Path

import av
import numpy as np
import oracle
import pytest
from matplotlib import colormaps
from media import cells_of, frames, frames_at, live_cells, timed_frames
from PIL import Image

import lifeanim as la

pytestmark = pytest.mark.usefixtures("folder")
LOSSLESS = ["gif", "webp", "apng"]


def soup(**options):
    return la.animate("soup:30x20", **{"seed": 1, "frames": 12, "cell": 6, **options})


@pytest.mark.parametrize("suffix", [*LOSSLESS, "mp4", "webm"])
def test_every_cell_of_every_frame_is_the_oracles(suffix):
    soup(theme="mono", cell=4, frames=25).save(f"a.{suffix}")
    cells, decoded = cells_of(la.load("soup:30x20", seed=1).to_array()), frames(f"a.{suffix}")
    assert len(decoded) == 25
    for pixels in decoded:
        assert pixels.shape == (80, 120, 3)
        assert live_cells(pixels, 4) == cells
        cells = oracle.step(cells, board=(30, 20))


@pytest.mark.parametrize("suffix", LOSSLESS)
@pytest.mark.parametrize("source", ["gosper-gun", "glider", "diehard"])
def test_lossless_formats_hold_exactly_the_frames(suffix, source):
    film = la.animate(source, cell=5, fps=20, caption="{rule}")
    film.save(f"a.{suffix}")
    assert np.array_equal(frames_at(f"a.{suffix}", 20), [frame.rgb() for frame in film.frames()])


@pytest.mark.parametrize("suffix", LOSSLESS)
@pytest.mark.parametrize("fps", [0.5, 7, 24, 30, 60, 144, 1000])
def test_a_film_lasts_as_long_as_asked_and_ends_on_its_last_frame(suffix, fps):
    film = soup(frames=61, fps=fps, cell=1)
    (saved,) = film.save(f"a.{suffix}")
    pictures, delays = zip(*timed_frames(f"a.{suffix}"), strict=True)
    assert saved.frames == len(pictures)
    assert sum(delays) == pytest.approx(61_000 / fps, abs=5)
    assert min(delays) >= (20 if suffix == "gif" else 11)
    assert np.array_equal(pictures[-1], list(film.frames())[-1].rgb())


@pytest.mark.parametrize("suffix", [*LOSSLESS, "mp4"])
def test_hold_lengthens_the_last_frame(suffix):
    (saved,) = soup(fps=10, hold=2).save(f"a.{suffix}")
    assert sum(delay for _, delay in timed_frames(f"a.{suffix}")) == pytest.approx(3200)
    assert saved.seconds == pytest.approx(3.2)


@pytest.mark.parametrize("suffix", ["gif", "apng"])
def test_equal_frames_merge_and_a_delay_past_the_formats_limit_is_split(suffix):
    la.animate("block", frames=1000, fps=1).save(f"a.{suffix}")
    delays = [delay for _, delay in timed_frames(f"a.{suffix}")]
    assert sum(delays) == pytest.approx(1_000_000)
    assert len(delays) < 20


@pytest.mark.parametrize(("plays", "gif", "others"), [(None, 0, 0), (1, None, 1), (3, 2, 3)])
def test_loop_counts(plays, gif, others):
    soup(plays=plays).save("a.gif", "a.webp", "a.apng", "a.mp4")
    for name, expected in {"a.gif": gif, "a.webp": others, "a.apng": others}.items():
        with Image.open(name) as image:
            assert (image.info.get("loop"), image.n_frames) == (expected, 12)
    assert len(frames("a.mp4")) == 12 * (plays or 1)


def test_a_gif_stores_only_the_box_that_changed():
    la.animate("blinker", board="100x100", cell=2, theme="mono").save("a.gif")
    with Image.open("a.gif") as image:
        image.seek(1)
        left, top, right, bottom = image.dispose_extent
    assert (right - left, bottom - top) == (6, 6)


@pytest.mark.parametrize("suffix", LOSSLESS)
def test_transparent_frames_do_not_pile_up(suffix):
    film = la.animate("glider", frames=12, transparent=True)
    film.save(f"a.{suffix}")
    for decoded, frame in zip(frames(f"a.{suffix}", "RGBA"), film.frames(), strict=True):
        solid = frame.rgba()[..., 3] > 127
        assert np.array_equal(decoded[..., 3] > 127, solid)
        assert np.array_equal(decoded[solid], frame.rgba()[solid])


def test_a_gif_of_more_than_256_colours_is_close_and_does_not_flicker():
    """Two ramps side by side, of which the second comes into view bit by bit, on a plain ground."""
    ramps = [colormaps[name](np.arange(256), bytes=True)[:, :3] for name in ("viridis", "inferno")]
    random, given = np.random.default_rng(1), []
    for number in range(20):
        values = random.integers(0, 256, (30, 60))
        values[:10] = np.arange(600).reshape(10, 60) % 256
        picture = np.hstack([ramps[0][values], ramps[1][values * min(number, 12) // 12]])
        given.append(np.vstack([picture, np.full((5, 120, 3), (9, 17, 33), np.uint8)]))
    soup(frames=20).map(lambda frame: given[frame.generation]).save("a.gif")
    given, shown = np.array(given), np.array(frames("a.gif"))
    assert np.abs(shown.astype(int) - given).max() <= 10
    assert (shown[:, -1] == (9, 17, 33)).all()
    still = (given[1:] == given[:-1]).all(axis=3)
    assert np.array_equal(shown[1:][still], shown[:-1][still])
    changing = ~still[-5:] & ~still[-6:-1]
    pairs = np.concatenate([given[-5:][changing], shown[-5:][changing]], axis=1)
    assert len(np.unique(pairs, axis=0)) == len(np.unique(pairs[:, :3], axis=0))


def test_webm_can_be_transparent_and_mp4_says_it_cannot():
    film = la.animate([[0, 1]], frames=1, cell=16, transparent=True)
    film.save("a.webm")
    with av.open("a.webm") as video:
        decoder = av.CodecContext.create("libvpx-vp9", "r")
        (frame,) = decoder.decode(next(video.demux(video=0)))
    alpha = frame.to_ndarray(format="rgba")[8, :, 3]
    assert alpha[8] < 10
    assert alpha[24] > 245
    with pytest.raises(la.LifeanimError, match="MP4 cannot be transparent"):
        film.save("a.mp4")


@pytest.mark.parametrize("options", [{}, {"quality": "draft"}, {"quality": "high"}, {"size": "1920x1080"}])
def test_mp4_is_what_players_expect(options):
    soup(frames=3, fps="30000/1001", **options).save("a.mp4")
    with av.open("a.mp4") as video:
        stream = video.streams.video[0]
        context = stream.codec_context
        assert (context.name, context.profile, context.pix_fmt) == ("h264", "High", "yuv420p")
        assert (context.colorspace, context.color_primaries, context.color_trc, context.color_range) == (
            1,
            1,
            1,
            1,
        )
        assert str(stream.average_rate) == "30000/1001"
        assert (stream.codec_context.width, stream.codec_context.height) == (
            (1920, 1080) if "size" in options else (180, 120)
        )
    data, boxes = Path("a.mp4").read_bytes(), []
    while data:
        length, name = struct.unpack_from(">I4s", data)
        boxes, data = [*boxes, name], data[length:]
    assert boxes.index(b"moov") < boxes.index(b"mdat")


@pytest.mark.parametrize("suffix", ["mp4", "webm"])
def test_video_colours_are_converted_as_they_are_tagged(suffix):
    la.animate([[0, 1]], frames=1, cell=32, theme="#20c040,#e02080", quality="high").save(f"a.{suffix}")
    (pixels,) = frames(f"a.{suffix}")
    assert np.abs(pixels[16, [16, 48]].astype(int) - [(0x20, 0xC0, 0x40), (0xE0, 0x20, 0x80)]).max() <= 3


def test_prores_frames_are_tagged_and_chroma_is_tagged_where_it_lies():
    soup(frames=1).save("a.mov", "a.mp4")
    data = Path("a.mov").read_bytes()
    header = data[data.index(b"icpf") + 4 :]
    tag = 2 if av.__version__.startswith("15.") else 1  # PyAV 15 can only leave the first two unspecified
    assert tuple(header[14:17]) == (tag, tag, 1)  # primaries, transfer and matrix, by SMPTE RDD 36
    with av.open("a.mp4") as video:
        graph, picture = av.filter.Graph(), next(video.decode(video=0))
        graph.link_nodes(
            graph.add_buffer(template=video.streams.video[0]), graph.add("showinfo"), graph.add("buffersink")
        )
        graph.configure()
        av.logging.set_level(av.logging.INFO)
        try:
            with av.logging.Capture() as logs:
                graph.push(picture)
                graph.pull()
        finally:
            av.logging.set_level(None)
    assert " cl:center " in "".join(message for *_, message in logs)


def test_an_odd_size_is_padded_for_video_and_never_rescaled():
    (saved,) = la.animate("soup:21x15", seed=1, frames=1, cell=3, theme="mono").save("a.mp4")
    (pixels,) = frames("a.mp4")
    assert pixels.shape[1::-1] == saved.size == (64, 46)
    assert live_cells(pixels, 3) == cells_of(la.load("soup:21x15", seed=1).to_array())


def test_stills_hold_the_start_and_a_sequence_holds_every_frame():
    film = soup(start=5, frames=3)
    film.save("a.png", "a.rle", "s-%03d.png")
    expected = [frame.rgb() for frame in film.frames()]
    assert np.array_equal(frames("a.png"), expected[:1])
    assert np.array_equal([frames(f"s-00{k}.png")[0] for k in range(3)], expected)
    fifth = oracle.run(cells_of(la.load("soup:30x20", seed=1).to_array()), 5, board=(30, 20))
    assert cells_of(la.load("a.rle").to_array()) == fifth


def test_a_still_beside_a_guns_loop_is_still_generation_0():
    la.animate("gosper-gun", theme="mono", cell=1).save("a.gif", "a.png")
    assert len(live_cells(frames("a.png")[0])) == 36


def test_several_outputs_share_one_run():
    calls = []
    saved = soup().save("a.gif", "a.mp4", "a.webp", progress=lambda *counts: calls.append(counts))
    assert calls == [(done, 12) for done in range(1, 13)]
    assert [one.bytes for one in saved] == [
        Path(name).stat().st_size for name in ("a.gif", "a.mp4", "a.webp")
    ]


@pytest.mark.parametrize("suffix", [*LOSSLESS, "mp4", "webm", "png"])
def test_the_same_options_gives_the_same_bytes(suffix):
    film = la.animate("soup:64x64", seed=1, frames=30, cell=3, quality="high")
    assert len({film.save(f"a.{suffix}")[0].path.read_bytes() for _ in range(5)}) == 1


@pytest.mark.parametrize(
    "name", ["z.zip/a.gif", "imageio:a.gif", "a:b.mp4", "100%d.mp4", "-é x.GIF", "50%.png", "100%done.png"]
)
def test_a_name_is_only_a_name(name):
    Path("z.zip").mkdir()
    soup().save(name)
    assert frames(Path(name))[0].shape == (120, 180, 3)


def test_subtitles_have_the_times_of_the_video_and_stay_text():
    cues = [
        {"seconds": 1, "say": "<b>Bold</b> & 1 < 2\n\né"},
        {"to": 4, "seconds": 0.5},
        {"seconds": 61, "say": "End"},
    ]
    shot = la.animate("glider", cues=cues, fps=10, size="320x240")
    la.sequence(la.card("A", duration=2), shot, pause=0.5, plays=2).save("a.srt")
    with av.open("a.srt") as subtitles:
        packets = [packet for packet in subtitles.demux() if packet.size]
        spans = [(packet.pts, packet.pts + packet.duration) for packet in packets]
        events = [packet.decode()[0].ass.decode() for packet in packets]  # eight fields, then the text
    texts = [event.split(",", 8)[8].replace("\\N", "\n").replace("\u2060", "") for event in events]
    assert spans == [(2500, 3500), (4000, 65000), (67500, 68500), (69000, 130000)]
    assert texts == ["<b>Bold</b> & 1 < 2\né", "End"] * 2
    with pytest.raises(la.LifeanimError, match="no subtitles"):
        soup().save("b.gif", "b.srt")
