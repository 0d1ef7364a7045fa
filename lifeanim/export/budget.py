"""Meets a size budget by trying smaller and smaller clips."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from lifeanim.clips import Clip
from lifeanim.direction.reduction import LADDER
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.export.target import Target

WIKI_PIXELS = 12_500_000  # width x height x frames: above it, MediaWiki shows a still thumbnail


def candidates(clip: Clip, targets: Sequence[Target]) -> list[Clip]:
    """Return every distinct clip that might be written, best first. With no budget there is one."""
    weighed, for_wiki = bool(clip.scene.max_size), clip.scene.preset == "wiki"
    if not (weighed or for_wiki):
        return [clip]
    kinds = {target.kind for target in targets}
    plays = kinds != {"still"}
    found: dict[tuple[object, ...], Clip] = {}
    for smaller in _reductions(clip, weighed, plays, "video" in kinds):
        if not for_wiki or _pixels(smaller, plays) <= WIKI_PIXELS:
            found.setdefault((*smaller.changes_from(clip), smaller.reduction.extra_crf), smaller)
            if not weighed:
                break
    if not found:
        raise LifeanimError(
            f"The film cannot be brought within the wiki preset's {WIKI_PIXELS:,} pixels over all frames. "
            "Shorten it, or give a smaller size or view."
        )
    return list(found.values())


def first_that_fits(clips: list[Clip], fits: Callable[[Clip], bool]) -> Clip | None:
    """Return the best clip that fits: the first is tried, and then the rest are bisected.

    The last call of `fits` that was true is the one for the clip returned.
    """
    best, low, high = None, 0, len(clips)
    while low < high:
        middle = (low + high) // 2 if low else 0
        if fits(clips[middle]):
            best, high = clips[middle], middle
        else:
            low = middle + 1
    return best


def changes(smaller: Clip, full: Clip) -> list[str]:
    """Return, in words, what was given up."""
    harder = smaller.reduction.extra_crf > full.reduction.extra_crf
    return smaller.changes_from(full) + ["stronger compression"] * harder


def _reductions(clip: Clip, weighed: bool, plays: bool, video: bool) -> Iterator[Clip]:
    """Yield the clip under each step of the ladder, without the parts of a step that would gain nothing."""
    for step in LADDER:
        useful = replace(
            step,
            colour_reduction=step.colour_reduction if weighed else 0,
            frame_stride=step.frame_stride if plays else 1,
            extra_crf=step.extra_crf if weighed and video else 0,
        )
        smaller = clip.reduced(useful)
        try:
            smaller.size  # noqa: B018 (this plans it)
        except UsageError:
            if smaller is clip:
                raise
            continue  # too narrow for its caption
        yield smaller


def _pixels(clip: Clip, plays: bool) -> int:
    """Return the pixels of all the frames that are written."""
    frames = (clip.frame_count or sum(1 for _ in clip.frames())) if plays else 1
    return clip.size[0] * clip.size[1] * frames
