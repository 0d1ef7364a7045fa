"""From the boxes that callers ask for, which may be anywhere, to views that fit in machine words."""

from lifeanim.engines.compiled.paint import View
from lifeanim.life.box import Box

_FAR = 2**61
_WIDEST_SHIFT = 62  # such a block covers a whole quadrant, as any larger one does


def view_of(blocks: Box, shift: int) -> View | None:
    """Return the view of some blocks of side `2 ** shift`, or None if they can hold no cell."""
    x, y, width, height = map(int, blocks)
    shift = min(int(shift), _WIDEST_SHIFT)
    left, right = max(x << shift, -_FAR), min(x + width << shift, _FAR)
    top, bottom = max(y << shift, -_FAR), min(y + height << shift, _FAR)
    return View(left, top, right, bottom, shift, x, y) if left < right and top < bottom else None
