"""Makes a clip again from its recipe."""

import json
import logging
import os
import re
import zlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lifeanim.clips.card import Card
from lifeanim.clips.composites.base import Composite
from lifeanim.clips.composites.panels import Panels, read_columns
from lifeanim.clips.composites.sequence import Sequence, read_fade
from lifeanim.clips.composites.sheet import Sheet
from lifeanim.clips.shot import Shot, StoredPlan
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.life.notation import is_built_in
from lifeanim.life.pattern import BasePattern
from lifeanim.life.rule.rule_file import HEADING
from lifeanim.models.files import ModelFile, built_in_model
from lifeanim.options import Options, merge, parsers
from lifeanim.options.limits import MAX_FRAMES, MAX_PARTS, MAX_PIXELS, MAX_SIDE
from lifeanim.recipes.format import MADE_BY_USERS_CODE, MOST_RLE_BYTES, VERSION, Data, unpacked
from lifeanim.recipes.migrations import migrated
from lifeanim.recipes.plans import plan_from_data
from lifeanim.recipes.workload import check_workload
from lifeanim.sources import FileContent, is_soup, load, rule_file_for
from lifeanim.sources.depictions import KINDS, Depiction
from lifeanim.sources.rule_files import split_suffix

log = logging.getLogger("lifeanim")

_NAMES_A_FILE = "its rule is not built in, and a recipe may not open a file."
_SEQUENCE_CHOICES: dict[str, parsers.Parser] = {
    "fps": parsers.number(1e-6, 1000),
    "extra_crf": parsers.whole(0, 63),
    "tile": parsers.dimensions(MAX_SIDE, MAX_PIXELS),
}
_PANELS_CHOICES = _SEQUENCE_CHOICES | {
    "columns": parsers.whole(1, MAX_PARTS),
    "gap": parsers.whole(0, MAX_SIDE),
    "frames": parsers.whole(1, MAX_FRAMES),
}


def read_recipe(text: str, file_name: str, file_bytes: int | None) -> Shot | Card | Composite:
    """Return the clip of a recipe of any version. Given its file's size, it may not ask for far more work."""
    try:
        data = json.loads(text)
        if data["lifeanim"] not in range(1, VERSION + 1):
            raise LifeanimError(f"it has version {data['lifeanim']!r:.20}. Upgrade lifeanim to read it.")
        data = migrated(data)
        if file_bytes and "omitted" not in data:
            check_workload(data, file_bytes)
        return _clip(data)
    except LifeanimError as error:
        raise LifeanimError(f"Cannot use the recipe in {file_name}: {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, zlib.error):
        raise LifeanimError(
            f"The recipe in {file_name} is damaged. Render from the pattern instead."
        ) from None


def _clip(data: Data) -> Shot | Card | Composite:
    """Return the clip of a recipe, or of one of its parts."""
    if data.get("omitted") == MADE_BY_USERS_CODE["omitted"]:
        raise LifeanimError("it came from Python code or boards, which are not stored. Run that code again.")
    if "omitted" in data:
        raise LifeanimError("its pattern was too large to embed. Render from the pattern's own file.")
    options = _options(data["options"])
    if "card" in data:
        return Card.of(data["card"], options.given())
    if "sequence" in data:
        parts, choices = tuple(map(_clip, data["sequence"])), _choices(data, _SEQUENCE_CHOICES)
        return Sequence(parts, options, choices, fade=read_fade(data["fade"]))
    if "panels" in data:
        parts, choices = tuple(map(_clip, data["panels"])), _choices(data, _PANELS_CHOICES)
        return Panels(parts, options, choices, columns=read_columns(data.get("columns")))
    if "sheet" in data:
        (film,) = data["sheet"]
        if not options.sheet:
            raise ValueError
        return Sheet((_clip(film),), options, _choices(data, _PANELS_CHOICES))
    stored = None
    if "resolved" in data:
        stored = StoredPlan(plan_from_data(data["resolved"], options), data["resolved"].get("still") is True)
    return replace(Shot.of(_source(data), options, stored), is_of_image="image" in data)


def _choices(data: Data, wanted: Mapping[str, parsers.Parser]) -> dict[str, Any]:
    """Read what a composite chose."""
    return {key: parser(data["resolved"][key]) for key, parser in wanted.items()}


def _options(stored: Data) -> Options:
    """Read stored options. A font that is not installed here gives way to the default."""
    options = dict(stored)
    if "rules" in options or not _needs_no_file(options.get("rule")):
        raise LifeanimError(_NAMES_A_FILE)
    if "font" in options and not _is_installed_family(options["font"]):
        log.warning("The recipe's font, %.80r, is not installed. Give font its file.", options.pop("font"))
    return merge(options)


def _needs_no_file(rule: str | None) -> bool:
    """Return whether a stored rule is built in, or is the whole text of a rule file."""
    return rule is None or bool(HEADING.search(rule)) or is_built_in(split_suffix(rule)[0])


def _is_installed_family(font: str) -> bool:
    """Return whether a stored font is found here by its family, and not as a file."""
    if re.search(r"[/\\:~]", font) or os.path.lexists(font):
        return False
    try:
        return bool(Options(font=font))
    except UsageError:
        return False


def _source(data: Data) -> str | BasePattern | Depiction | ModelFile:
    """Return the soup, the pattern or the built-in model that a recipe holds."""
    if "model" in data:
        if not (model := built_in_model(data["model"])):
            raise LifeanimError(
                f"its model, {data['model']!r:.40}, is not built in, and a recipe runs no other."
            )
        return model
    if "soup" in data:
        if not re.fullmatch(r"[\w: \u00d7]+", data["soup"]) or not is_soup(data["soup"]):
            raise ValueError
        return str(data["soup"])
    text = data["rle"].encode() if "rle" in data else unpacked(data["rle_zlib"], 4 * MOST_RLE_BYTES)
    content = FileContent("its pattern", text)
    if rule_file_for(content):
        raise LifeanimError(_NAMES_A_FILE)
    return Depiction(load(content), data["depicts"]) if data.get("depicts") in KINDS else load(content)
