"""Makes index.html: one page of all a folder's batches, which needs nothing but the files beside it."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from lifeanim.batches.names import FRAME_NAME, SEQUENCE, TABLE, thumbnail_file
from lifeanim.batches.reading.request import DEFAULT_TITLE
from lifeanim.batches.running.records import Records
from lifeanim.batches.wording import counted, shown
from lifeanim.version import __version__

MOST_FAILURES = 1000
_PLAYERS = {
    **dict.fromkeys(("gif", "webp", "apng", "png", "svg", SEQUENCE), "img"),
    **dict.fromkeys(("mp4", "webm"), "video"),
    "html": "iframe",
}


def gallery_page(records: Records, out: Path) -> bytes:
    """Return the page: the mosaics, figures, cards and failures of each batch, the newest first."""
    templates, database = _templates(), records.database
    _draw_new_entries(records, templates.get_template("entries.html").module)
    present = set(os.listdir(out))  # noqa: PTH208
    entries = defaultdict[str, dict[int, list[str]]](lambda: defaultdict(list))  # by kind and batch
    for kind, number, files, html in database.execute(
        "SELECT kind, batch, files, html FROM entries ORDER BY batch DESC, rowid"
    ):
        if not files or not present.isdisjoint(files.split(";")):  # the user may have deleted a film
            entries[kind][number].append(html)
    stored = database.execute("SELECT number, data FROM batches ORDER BY number DESC")
    batches = {number: json.loads(data) for number, data in stored}
    titles = (batch.get(key) for key in ("title", "models") for batch in batches.values())
    page = templates.get_template("gallery.html").render(
        title=next(filter(None, titles), DEFAULT_TITLE),
        table=TABLE,
        batches=batches,
        cards=entries["film"],
        mosaics=entries["mosaic"],
        failures=entries["failure"],
        most_failures=MOST_FAILURES,
        surveyed=dict(database.execute("SELECT batch, sum(surveyed) FROM rows GROUP BY batch")),
    )
    return page.encode(errors="backslashreplace")


def _draw_new_entries(records: Records, macros: object) -> None:
    """Store the HTML of each entry that has none from this release, so that no batch draws all again."""
    database = records.database
    if records.note("drawn_by") != __version__:
        database.execute("UPDATE entries SET html = NULL")
        records.set_note("drawn_by", __version__)
    new = database.execute("SELECT rowid, kind, data FROM entries WHERE html IS NULL").fetchall()
    for place, kind, data in new:
        html = getattr(macros, kind)(json.loads(data)).encode(errors="backslashreplace").decode()
        database.execute("UPDATE entries SET html = ? WHERE rowid = ?", (html, place))


@cache
def _templates() -> Environment:
    """Return the templates, which escape every value that they are given."""
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "commas": "{:,}".format,
        "shown": shown,
        "counted": counted,
        "percent": lambda share: np.format_float_positional(100 * share, 2, fractional=False, trim="-") + "%",
        "thumbnail": thumbnail_file,
        "link": _link,
        "without_links": partial(re.sub, r"</?a\b[^>]*>\s*", ""),
        "fields": _fields,
    }
    return environment


def _fields(card: Mapping[str, Any]) -> dict[str, str]:
    """Return what the search box and the sort know of a card by name."""
    fields = {name: card["row"][name] for name in ("rule", "seed", "density")}
    fields |= {name: card["facts"][name] for name in ("kind", "period", "settles_at", "population")}
    fields |= card["swept"] | card.get("params", {}) | card.get("numbers", {})
    return {name: shown(value) for name, value in fields.items() if value is not None}


def _link(media: Mapping[str, Any]) -> dict[str, Any]:
    """Return a file with its address and the element that shows it. A sequence leads to its first picture."""
    suffix = media["file"].rpartition(".")[2]
    player = _PLAYERS.get(suffix, "")
    return {
        **media,
        "href": f"{media['file']}/{FRAME_NAME % 0}" if suffix == SEQUENCE else media["file"],
        "format": suffix,
        "player": player,
        "moves": player in ("img", "video") and suffix != SEQUENCE and media["seconds"] is not None,
    }
