"""Decides which option wins. Every layering of options goes through this module.

From weakest to strongest: a preset, a recipe or an earlier animation, a manifest's tables, and what is
given last.
"""

from collections.abc import Mapping
from typing import Any

from lifeanim import guesses
from lifeanim.errors import UsageError
from lifeanim.options.schema import OPTIONS, PRESETS, Scene
from lifeanim.options.sizes import Aspect, is_aspect


def merge(*layers: Mapping[str, Any], base: Scene | None = None) -> Scene:
    """Return the scene that layers of options make, each beating those before it, and all beating `base`.

    A value of None takes an option away. An option also drops the weaker ones that it would contradict.
    """
    scene = base or Scene()
    for layer in layers:
        scene = _overlaid(scene, layer)
    return scene


def revise(finished: Scene, options: Mapping[str, Any]) -> Scene:
    """Return a finished animation's scene with new options. Here a new preset beats the old options."""
    return merge(preset_values(options), options, base=finished)


def check_options(options: Mapping[str, Any]) -> None:
    """Refuse an unknown option, a wrong value, or two options that contradict each other."""
    merge(options)


def preset_values(options: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return what the preset among these options stands for, or nothing if they name none."""
    preset = Scene(preset=options.get("preset")).preset
    return PRESETS[preset] if preset else {}


def with_preset(scene: Scene) -> Scene:
    """Return the scene with its preset's values wherever nothing else was given."""
    return Scene(**(PRESETS[scene.preset] | scene.given())) if scene.preset else scene


def displaced_by(name: str, value: object) -> tuple[str, ...]:
    """Return the options of weaker layers that giving this one drops."""
    drops_nothing = value is None or value is False or (name == "size" and is_aspect(value))
    return () if drops_nothing else OPTIONS[name].displaces


def _overlaid(scene: Scene, options: Mapping[str, Any]) -> Scene:
    """Return the scene with one more layer on top."""
    merged = scene.given()
    for name, value in options.items():
        _check_known(name)
        for displaced in displaced_by(name, value):
            merged.pop(displaced, None)
    merged |= options
    if scene.params and options.get("params") is not None:  # each parameter is like an option of its own
        merged["params"] = scene.params | (Scene(params=options["params"]).params or {})
    if is_aspect(options.get("size")):
        aspect, weaker = Scene(size=options["size"]).size, scene.size or preset_values(merged).get("size")
        if isinstance(aspect, Aspect) and not is_aspect(weaker) and (chosen := Scene(size=weaker).size):
            merged["size"] = aspect.in_place_of(chosen)
    has_length = merged.get("frames") is not None or merged.get("duration") is not None
    if has_length and merged.get("until") is not None and (merged.get("step") or merged.get("speed")):
        # Any two of step, end and length fix the third, so one that this layer did not give goes.
        pace = {"step", "speed"}
        for name in {"frames", "duration"} - options.keys() if pace & options.keys() else pace:
            merged.pop(name, None)
    if "edges" in merged and "edges" not in options and Scene(board=merged.get("board")).board == "infinite":
        del merged["edges"]
    return Scene(**merged)


def _check_known(name: str) -> None:
    """Refuse an option that does not exist, and name the one that was probably meant."""
    if name not in OPTIONS:
        hint = guesses.hint(str(name), OPTIONS) or " A model's parameters go in params."
        raise UsageError(f"Unknown option {name!r}.{hint}")
