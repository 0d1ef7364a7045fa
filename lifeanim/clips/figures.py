"""Prepares a film for a page of a paper, where a model's figure is on white."""

from collections.abc import Callable
from dataclasses import replace

from lifeanim.clips.clip import Clip
from lifeanim.clips.composites.base import Composite
from lifeanim.clips.shot import Shot
from lifeanim.clips.wrapped import WrappedClip
from lifeanim.render.colours.theme import PAPER_THEME


def on_paper(clip: Clip) -> Clip:
    """Return a clip whose models, and whose patterns with a legend or curves, are on a white page."""

    def whitened(shot: Shot) -> Shot:
        if shot.simulation.pattern and not shot.simulation.has_margin:
            return shot
        shot = shot if shot.scene.theme else shot.with_options({"theme": PAPER_THEME})
        return shot.with_simulation(on_paper=True)

    return with_each_shot(clip, whitened)


def with_each_shot(clip: Clip, change: Callable[[Shot], Clip]) -> Clip:
    """Return a clip with each of its shots changed, or the very same clip if none is."""
    if isinstance(clip, Composite):
        parts = tuple(with_each_shot(part, change) for part in clip.parts)
        return clip if parts == clip.parts else replace(clip, parts=parts)
    if isinstance(clip, WrappedClip):
        inner = with_each_shot(clip.inner, change)
        return clip if inner is clip.inner else clip.wrapping(inner)
    return change(clip) if isinstance(clip, Shot) else clip
