"""A theme's colours as at most 255 palette entries, and what each index means."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifeanim.render.theme import MAX_SHADES, Colour, Theme, mix, ramp

Indices = NDArray[np.uint8]
BACKGROUND = 0
LEVELS = 8  # a pixel's coverage is counted in eighths
DENSITY_LEVELS = 24


class Palette:
    """In order: background, ages, trail or dying states, grid, text, densities, and background mixes.

    A pixel that two things share takes the entry nearest to the mix of their colours.
    """

    def __init__(self, theme: Theme, states: int = 2, transparent: bool = False, gaps: bool = False) -> None:
        """With `gaps`, grid lines are holes in a transparent picture."""
        self.theme = theme
        self.ages = len(theme.alive)
        self.trail = len(theme.trail) if states == 2 else 0
        dead = theme.trail if states == 2 else _dying_colours(theme, min(states - 2, MAX_SHADES))
        solids = [*theme.alive, *dead, theme.grid, theme.text]
        self.grid = BACKGROUND if gaps else len(solids) - 1
        self.text = len(solids)
        self.densest = len(solids) + DENSITY_LEVELS

        dying = 1 + self.ages + np.arange(states - 2) * len(dead) // max(states - 2, 1)
        self.of_state: Indices = np.array([BACKGROUND, self.ages, *dying], np.uint8)  # with no past known

        shares = [(solid, 1.0) for solid in solids]
        shares += _density_shares(theme)
        shares += [(solid, level / LEVELS) for solid in solids for level in range(1, LEVELS)]
        if transparent:
            entries = [(*theme.background, 0), *((*solid, round(255 * share)) for solid, share in shares)]
            for n in range(self.trail):
                # On an unknown background a trail can only fade by opacity, and stays under GIF's half.
                entries[1 + self.ages + n] = (*theme.alive[-1], round(90 * (1 - n / self.trail) ** 1.5))
        else:
            entries = [(*mix(theme.background, solid, share), 255) for solid, share in shares]
            entries.insert(0, (*theme.background, 255))
        self.rgba: NDArray[np.uint8] = np.array(entries, np.uint8)
        self.rgba.flags.writeable = False

    @property
    def history_length(self) -> int:
        """How many generations back a cell's colour depends on."""
        return max(self.ages - 1, self.trail)

    @cached_property
    def next_shade(self) -> Indices:
        """Indexed by `2 * shade + alive`: the shade one generation later."""
        table = np.zeros((128, 2), np.uint8)
        table[:, 1] = 1
        table[1 : self.ages + 1, 1] = np.minimum(np.arange(2, self.ages + 2), self.ages)
        if self.trail:
            table[1 : self.ages + 1, 0] = self.ages + 1
            table[self.ages + 1 : self.ages + self.trail, 0] = np.arange(2, self.trail + 1) + self.ages
        return table.ravel()

    def blend(self, base: Indices | int, other: Indices | int, level: NDArray[np.integer]) -> Indices:
        """`level` eighths of `other` over `base`."""
        pairs = np.left_shift(base, 8, dtype=np.uint16, casting="unsafe") | other
        return self._blends.take(pairs + (level.astype(np.intp) << 16))

    @cached_property
    def _blends(self) -> Indices:
        count = len(self.rgba)
        colours = self.rgba.astype(np.float32)
        colours[:, :3] *= colours[:, 3:] / 255
        # The squared distance from a mix to an entry is, but for a constant, linear in the mix's two parts.
        scores = (colours**2).sum(axis=1) - 2 * np.einsum("ac,bc->ab", colours, colours)
        table = np.zeros((LEVELS + 1, 256, 256), np.uint8)
        table[0] = np.arange(256)[:, None]
        table[LEVELS] = table[0].T
        for level in range(1, LEVELS // 2 + 1):
            nearest = (scores[:, None] * (LEVELS - level) + scores[None] * level).argmin(axis=2)
            np.fill_diagonal(nearest, np.arange(count))
            table[level, :count, :count], table[LEVELS - level, :count, :count] = nearest, nearest.T
        return table.ravel()


def _dying_colours(theme: Theme, count: int) -> tuple[Colour, ...]:
    """Embers that never look alive, nor dead."""
    tint = theme.trail[0] if theme.trail else theme.background
    return ramp(
        [mix(tint, theme.alive[-1], 0.5), mix(mix(theme.background, tint, 0.7), theme.alive[-1], 0.12)], count
    )


def _density_shares(theme: Theme) -> list[tuple[Colour, float]]:
    """From nothing up to the settled colour, and on through the younger ones where cells are thickest."""
    young = DENSITY_LEVELS // 3 if len(theme.alive) > 2 else 0
    rising = DENSITY_LEVELS - young
    shares = [(theme.alive[-1], level / rising) for level in range(1, rising + 1)]
    return shares + [(shade, 1.0) for shade in ramp(theme.alive[::-1], young + 1)[1:]]
