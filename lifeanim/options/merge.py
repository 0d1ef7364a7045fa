"""Decides which option wins. Every layering of options goes through this module.

From weakest to strongest: a preset, a recipe or an earlier animation, a manifest's tables, and what is
given last.
"""

from collections.abc import Mapping
from typing import Any

from lifeanim import guesses
from lifeanim.errors import UsageError
from lifeanim.options.schema import OPTIONS, PRESETS, Options
from lifeanim.options.sizes import Aspect, is_aspect


def merge(*layers: Mapping[str, Any], base: Options | None = None) -> Options:
    """Return the options that some layers make, each beating those before it, and all beating `base`.

    A value of None takes an option away. An option also drops the weaker ones that it would contradict.
    """
    options = base or Options()
    for layer in layers:
        options = _overlaid(options, layer)
    return options


def revise(finished: Options, options: Mapping[str, Any]) -> Options:
    """Return a finished animation's options with new ones. Here a new preset beats the old options."""
    return merge(preset_values(options), options, base=finished)


def check_options(options: Mapping[str, Any]) -> None:
    """Refuse an unknown option, a wrong value, or two options that contradict each other."""
    merge(options)


def preset_values(options: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return what the preset among these options stands for, or nothing if they name none."""
    preset = Options(preset=options.get("preset")).preset
    return PRESETS[preset] if preset else {}


def with_preset(options: Options) -> Options:
    """Return the options with their preset's values wherever nothing else was given."""
    return Options(**(PRESETS[options.preset] | options.given())) if options.preset else options


def displaced_by(name: str, value: object) -> tuple[str, ...]:
    """Return the options of weaker layers that giving this one drops."""
    drops_nothing = value is None or value is False or (name == "size" and is_aspect(value))
    return () if drops_nothing else OPTIONS[name].displaces


def _overlaid(options: Options, keywords: Mapping[str, Any]) -> Options:
    """Return the options with one more layer on top."""
    merged = options.given()
    for name, value in keywords.items():
        _check_known(name)
        for displaced in displaced_by(name, value):
            merged.pop(displaced, None)
    merged |= keywords
    if options.params and keywords.get("params") is not None:  # each parameter is like an option of its own
        merged["params"] = options.params | (Options(params=keywords["params"]).params or {})
    if is_aspect(keywords.get("size")):
        aspect = Options(size=keywords["size"]).size
        weaker = options.size or preset_values(merged).get("size")
        if isinstance(aspect, Aspect) and not is_aspect(weaker) and (chosen := Options(size=weaker).size):
            merged["size"] = aspect.in_place_of(chosen)
    has_length = merged.get("frames") is not None or merged.get("duration") is not None
    if has_length and merged.get("until") is not None and (merged.get("step") or merged.get("speed")):
        # Any two of step, end and length fix the third, so one that this layer did not give goes.
        pace = {"step", "speed"}
        for name in {"frames", "duration"} - keywords.keys() if pace & keywords.keys() else pace:
            merged.pop(name, None)
    if (
        "edges" in merged
        and "edges" not in keywords
        and Options(board=merged.get("board")).board == "infinite"
    ):
        del merged["edges"]
    return Options(**merged)


def _check_known(name: str) -> None:
    """Refuse an option that does not exist, and name the one that was probably meant."""
    if name not in OPTIONS:
        hint = guesses.hint(str(name), OPTIONS) or " A model's parameters go in params."
        raise UsageError(f"Unknown option {name!r}.{hint}")
