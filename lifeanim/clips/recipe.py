"""The recipe that media carries, so that it can be made again. It holds no path, and opens no file.

Version 1 has the pattern and the options that were given. Version 2 adds what was chosen for them: the
theme, among the options, and the plan, under "resolved". It also has cards, panels and sequences: see
`remaking.py`. In version 3 text is literal, but for its fields and doubled braces.
"""

import base64
import json
import logging
import os
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from lifeanim.direction.plan import Plan
from lifeanim.direction.stored import plan_from_data, plan_to_data
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.fonts import font_name
from lifeanim.life.notation import parse_rule
from lifeanim.life.pattern import Pattern
from lifeanim.options import WORLD_OPTIONS, Scene, merge, with_preset
from lifeanim.options.text_migration import migrate_recipe_text
from lifeanim.render.colours.theme import DEFAULT_THEME
from lifeanim.sources import FileContent, is_soup, load, rle, rule_file_for
from lifeanim.sources.rule_files import HEADING, split_suffix

log = logging.getLogger("lifeanim")

VERSION = 3
OPENING = '{"lifeanim":'  # how a recipe's text begins
VERSION_1_THEME = "aurora"
MOST_PLAIN_BYTES = 2_000  # longer RLE is compressed,
MOST_PACKED_BYTES = 48_000  # and if it is still longer than this, left out
MOST_RLE_BYTES = 4_000_000
MOST_CELLS = 500_000
LONGEST_STORED_NAME = 200  # characters, of the name that stands in for what is left out
MOST_COMPOSITE_BYTES = 500_000  # of the recipes of all the parts of a composite: past this they are left out
# What a recipe says was chosen still holds when only these options are changed.
OPTIONS_THAT_KEEP_THE_PLAN = dict.fromkeys(("engine", "pause", "hold", "order", "plays", "quality", "recipe"))
# In place of a recipe, so that the film is not mistaken for a picture of cells when it is given as a source.
MADE_BY_USERS_CODE = {"omitted": {"reason": "code"}}
PART_KEYS = ("panels", "sequence", "sheet")  # under one of these, a composite lists its parts' recipes
_NAMES_A_FILE = "its rule is not built in, and a recipe may not open a file."
_IN_THE_CELLS = {*WORLD_OPTIONS} - {"font"}  # options that stored cells make needless


class StoredPlan(NamedTuple):
    """A plan, and whether it was made for a still alone."""

    plan: Plan
    is_still: bool


class Recipe(NamedTuple):
    """All that makes one shot."""

    source: str | Pattern  # a soup, or else the cells
    scene: Scene
    plan: StoredPlan | None
    image: Literal["whole", "cropped"] | None = None  # for the cells of an image: how much the film shows

    def to_data(self) -> dict[str, Any]:
        """Return JSON data. A soup is stored by its seed, and anything else by its cells, rule and board."""
        options = options_to_data(self.scene)
        data: dict[str, Any]
        if isinstance(self.source, str):
            data = {"soup": self.source}
        else:
            options = {name: value for name, value in options.items() if name not in _IN_THE_CELLS}
            data = _pattern_to_data(self.source)
        data["options"] = options
        if self.image:
            data["image"] = self.image
        if self.plan and "omitted" not in data:
            data["resolved"] = plan_to_data(self.plan.plan) | ({"still": True} if self.plan.is_still else {})
        return data

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Recipe":
        """Read what `to_data` gave, in any version. Call it within `reading`."""
        source, scene = _source(data), options_from_data(data["options"])
        image = data.get("image")
        if "resolved" not in data:
            return cls(source, scene, None, image)
        plan = plan_from_data(data["resolved"], scene)
        return cls(source, scene, StoredPlan(plan, data["resolved"].get("still") is True), image)


def options_to_data(scene: Scene) -> dict[str, Any]:
    """Return the options to store. A font's file is stored as its name, since a recipe holds no path."""
    options = _with_theme(scene, DEFAULT_THEME).options()
    options.pop("engine", None)
    return options | ({"font": font_name(scene.font)} if scene.font else {})


def options_from_data(stored: Mapping[str, Any]) -> Scene:
    """Read stored options. A font that is not installed here gives way to the default."""
    options = dict(stored)
    if "rules" in options or not _needs_no_file(options.get("rule")):
        raise LifeanimError(_NAMES_A_FILE)
    if "font" in options and not _is_installed_family(options["font"]):
        log.warning("The recipe's font, %.80r, is not installed. Give font its file.", options.pop("font"))
    return _with_theme(merge(options), VERSION_1_THEME)


def shots_and_cards(data: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    """Yield the recipe of each part, however deeply nested, or else this recipe itself."""
    parts = [part for key in PART_KEYS for part in data.get(key, ())]
    for part in parts:
        yield from shots_and_cards(part)
    if not parts:
        yield data


def to_text(data: Mapping[str, Any]) -> str:
    """Return a clip's recipe as the ASCII text that a file carries."""
    return json.dumps({"lifeanim": VERSION, **data}, separators=(",", ":"))


@contextmanager
def reading(text: str, file_name: str) -> Iterator[dict[str, Any]]:
    """Give the data in a recipe's text, and turn any fault in it into an error that names the file."""
    try:
        data = json.loads(text)
        if data["lifeanim"] not in range(1, VERSION + 1):
            raise LifeanimError(f"it has version {data['lifeanim']!r:.20}. Upgrade lifeanim to read it.")
        yield migrate_recipe_text(data) if data["lifeanim"] < 3 else data
    except LifeanimError as error:
        raise LifeanimError(f"Cannot use the recipe in {file_name}: {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, zlib.error):
        raise LifeanimError(
            f"The recipe in {file_name} is damaged. Render from the pattern instead."
        ) from None


def _needs_no_file(rule: str | None) -> bool:
    """Return whether a stored rule is built in, or is the whole text of a rule file."""
    try:
        return rule is None or bool(HEADING.search(rule) or parse_rule(split_suffix(rule)[0]))
    except LifeanimError:
        return False


def _is_installed_family(font: str) -> bool:
    """Return whether a stored font is found here by its family, and not as a file."""
    if re.search(r"[/\\:~]", font) or os.path.lexists(font):
        return False
    try:
        return bool(Scene(font=font))
    except UsageError:
        return False


def _with_theme(scene: Scene, default: str) -> Scene:
    """Return the scene with its theme named: its own, its preset's, or else `default`."""
    return merge({"theme": with_preset(scene).theme or default}, base=scene)


def _pattern_to_data(pattern: Pattern) -> dict[str, Any]:
    """Return a pattern as RLE, compressed if it is long, or only its name if it is too long even then."""
    if pattern.population <= MOST_CELLS and len(text := rle.dumps(pattern)) <= MOST_RLE_BYTES:
        if len(text) <= MOST_PLAIN_BYTES:
            return {"rle": text}
        packed = base64.b64encode(zlib.compress(text.encode())).decode()
        if len(packed) <= MOST_PACKED_BYTES:
            return {"rle_zlib": packed}
    return {"omitted": {"name": (pattern.name or "")[:LONGEST_STORED_NAME], "population": pattern.population}}


def _source(data: Mapping[str, Any]) -> str | Pattern:
    """Return the soup or the pattern that a recipe holds."""
    if "omitted" in data and data["omitted"] == MADE_BY_USERS_CODE["omitted"]:
        raise LifeanimError("it came from Python code or boards, which are not stored. Run that code again.")
    if "omitted" in data:
        raise LifeanimError("its pattern was too large to embed. Render from the pattern's own file.")
    if "soup" in data:
        if not re.fullmatch(r"[\w: \u00d7]+", data["soup"]) or not is_soup(data["soup"]):
            raise ValueError
        return str(data["soup"])
    if "rle" in data:
        text = data["rle"].encode()
    else:
        unpacker = zlib.decompressobj()
        text = unpacker.decompress(base64.b64decode(data["rle_zlib"]), 4 * MOST_RLE_BYTES)
        if not unpacker.eof:
            raise ValueError
    content = FileContent("its pattern", text)
    if rule_file_for(content):
        raise LifeanimError(_NAMES_A_FILE)
    return load(content)
