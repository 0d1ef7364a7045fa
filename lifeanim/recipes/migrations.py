"""Brings a recipe of any version up to the current one, so that it gives the frames that it gave."""

import re
from fractions import Fraction
from itertools import accumulate
from typing import Any

import numpy as np

from lifeanim.direction.track import Track
from lifeanim.life.notation import is_built_in
from lifeanim.life.rule.isotropic import isotropic_conditions, isotropic_table
from lifeanim.options.limits import MAX_FRAMES
from lifeanim.options.schema import PRESETS
from lifeanim.options.text_migration import migrate_recipe_text
from lifeanim.recipes.format import parts_of, unpacked
from lifeanim.recipes.plans import track_to_data

Table = dict[str, Any]


def migrated(recipe: Table) -> Table:
    """Return a recipe in the current version."""
    if recipe["lifeanim"] < 2:
        _name_the_theme(recipe)
    if recipe["lifeanim"] < 3:
        recipe = migrate_recipe_text(recipe)
        _from_version_2(recipe)
    return recipe


def _name_the_theme(recipe: Table) -> None:
    """Version 1 had only shots, with no plan, and stored a theme only if one was given."""
    options = recipe.get("options", {})
    options.setdefault("theme", PRESETS.get(options.get("preset"), {}).get("theme", "aurora"))


def _from_version_2(recipe: Table) -> None:
    """Version 2 stored parts of a plan by position, and drew a reversed colormap as the plain one."""
    for part in parts_of(recipe):
        _from_version_2(part)
    options, plan = recipe.get("options", {}), recipe.get("resolved", {})
    if isinstance(options.get("theme"), str):
        options["theme"] = options["theme"].removesuffix("_r")
    if isinstance(options.get("rule"), str):
        options["rule"] = _with_each_count_once(options["rule"])
    if "camera" not in plan:
        return
    # Outlines stood off, and counts had no grid of their own.
    plan |= {"outline_margin": 0.4, "grid_contrast": 0}
    if "kept" in plan:
        plan["frames_kept"] = plan.pop("kept")
    if "steps" in plan:
        plan["pace"] = track_to_data(_pace_of(plan.pop("steps")))
    if "loop" in plan:
        period, dx, dy, lead = plan["loop"]
        plan["loop"] = {"period": period, "displacement": [dx, dy], "lead": lead}
    if "reduction" in plan:
        names = ("shrink", "smallest_cell", "colour_reduction", "frame_stride", "extra_crf")
        plan["reduction"] = dict(zip(names, plan["reduction"], strict=True))
    camera = plan["camera"]
    if "view" in camera:
        left, top, zoom, *size = camera.pop("view")
        camera |= {"left": left, "top": top, "zoom": zoom, "size": size}


def _with_each_count_once(rule: str) -> str:
    """A soup's rule was stored as typed, where a count could come twice: `B2-a2-e` meant either of them."""

    def merged(conditions: re.Match[str]) -> str:
        tables = [isotropic_table(part, "") for part in re.findall("[0-9][^0-9]*", conditions[0])]
        return isotropic_conditions(bytes(map(any, zip(*tables, strict=True))), 0)

    spelling, colon, board = rule.partition(":")
    if is_built_in(spelling) or not re.fullmatch(r"[\w /-]{1,2000}", spelling):
        return rule
    with_letters = "[0-9]+[-aceijknqrtwyz][-0-9aceijknqrtwyz]*"
    return re.sub(with_letters, merged, spelling.lower().replace(" ", "")) + colon + board


def _pace_of(steps: str) -> Track:
    """Return the pace that was stored as whole generations from each frame to the next."""
    offsets = accumulate(np.frombuffer(unpacked(steps, 8 * MAX_FRAMES), "<u8").tolist(), initial=0)
    # It never stood still within a generation, so each frame is put a little after the one before.
    return Track.counting((frame, whole + Fraction(frame, MAX_FRAMES)) for frame, whole in enumerate(offsets))
