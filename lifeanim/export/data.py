"""The files that hold no picture: a film's cells as RLE, its series as CSV and its subtitles as SRT."""

import csv
import io
import re
from fractions import Fraction
from itertools import product

from lifeanim.clips import Clip
from lifeanim.clips.order import in_order
from lifeanim.direction.simulation import Series
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.export.atomic import Staging, write_failure
from lifeanim.export.encoding import Saved
from lifeanim.export.target import Target
from lifeanim.sources import rle

_FORMULA_STARTS = tuple("=+-@\t\r")  # a spreadsheet would run a heading that begins with one
# SRT has no escapes. A word joiner, which is not drawn, keeps players from taking these as markup.
_SRT_MARKUP = re.compile(r"<(?=/?[a-z][^<>]*>)|\{(?=\\|[a-z]:)|--(?=>)", re.IGNORECASE)


def write_data(clip: Clip, target: Target, staging: Staging) -> Saved:
    """Write what a target's suffix asks for."""
    match target.path.suffix.lower():
        case ".csv":
            text = _csv(clip.contents.only_simulation("series to save").series())
        case ".srt":
            text = _srt(in_order(clip))
        case _:
            text = rle.dumps(clip.contents.only_simulation("cells to save").first_pattern())
    data, limit = text.encode(errors="replace"), clip.options.max_size
    if limit and len(data) > limit:
        raise LifeanimError(
            f"{target.path.name} needs {len(data):,} bytes, more than max_size, and cannot shrink."
        )
    try:
        with staging.open(target.path) as file:
            file.write(data)
    except OSError as error:
        raise write_failure(target.path, error) from error
    return Saved(target.path, None, 1, None, len(data))


def _csv(series: Series) -> str:
    """Return a column for each series and a row for each generation. A missing value is an empty cell."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow("'" * name.startswith(_FORMULA_STARTS) + name for name in series)
    rows = zip(*(column.tolist() for column in series.values()), strict=True)
    writer.writerows(["" if number != number else number for number in row] for row in rows)
    return text.getvalue()


def _srt(clip: Clip) -> str:
    """Return what a film's cues say, at their times in its video, which repeats for each play."""
    timing, subtitles = clip.timing, clip.info.subtitles
    if not subtitles:
        raise UsageError("No cue of this film has a say, so there are no subtitles to save.")
    plays = clip.options.plays if isinstance(clip.options.plays, int) else 1
    blocks = []
    for number, (play, (first, last, text)) in enumerate(product(range(plays), subtitles), 1):
        earlier = play * timing.length_at(timing.fps) / timing.fps
        times = (
            f"{_srt_time(earlier + timing.start_of(first))} --> {_srt_time(earlier + timing.end_of(last))}"
        )
        plain = _SRT_MARKUP.sub("\\g<0>\u2060", text)
        lines = filter(str.strip, plain.splitlines())  # a blank one would end the block
        blocks.append("\n".join([str(number), times, *lines, "", ""]))
    return "".join(blocks)


def _srt_time(time: Fraction) -> str:
    """Return seconds as SRT writes them, such as 00:01:02,500."""
    seconds, milliseconds = divmod(round(time * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},{milliseconds:03}"
