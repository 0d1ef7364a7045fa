"""A scale's colours as at most 255 palette entries, and what each index means."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lifeanim.render.colours.mixing import Colour, mix, ramp
from lifeanim.render.colours.scale import Scale
from lifeanim.render.colours.theme import MAX_SHADES, Theme

Indices = NDArray[np.uint8]
Overprint = tuple[Colour, Colour]  # an ink, and the colour that it is drawn on
BACKGROUND = 0
LEVELS = 8  # a pixel's coverage is counted in eighths
DENSITY_LEVELS = 24
NEWBORN = 1
MOST_ENTRIES = 255  # which leaves a GIF one index for transparency
MOST_SOLIDS = MOST_ENTRIES - DENSITY_LEVELS - LEVELS - 3  # less the background, envelope, grid and text
MOST_OVERPRINT_MIXES = 8 * (LEVELS - 1)
TRAIL_OPACITY, FAINT_TRAIL_OPACITY = 90, 36


class Palette:
    """The colours of a film, and which index stands for what.

    In order: background, ages, trail or dying states, other states, grid, text, other inks, densities, and
    mixes. A pixel that two things share takes the entry nearest to the mix of their colours.
    """

    def __init__(
        self,
        scale: Scale,
        transparent: bool = False,
        gaps: bool = False,
        with_envelope: bool = False,
        overprints: Sequence[Overprint] = (),
        inks: Sequence[Colour] = (),
        most_colours: int = MOST_ENTRIES,
    ) -> None:
        """Lay out the entries. With `gaps`, grid lines are holes. Of the scale's, it keeps `most_colours`."""
        self.scale, self.theme, self.colour_is_state = scale, scale.theme, 1 in scale.colours
        theme, dying = scale.theme, 0 if scale.colours else scale.state_count - 2
        dead = dying_colours(theme, min(dying, MAX_SHADES)) if dying else theme.trail
        self.ages, self.trail = len(theme.alive), 0 if dying else len(dead)
        solids = [*theme.alive, *dead]
        of_state = [BACKGROUND, self.ages, *(1 + self.ages + n * len(dead) // dying for n in range(dying))]
        self.of_state: Indices = np.zeros(max(scale.state_count, 2), np.uint8)  # of a cell with no past
        self.of_state[: len(of_state)] = of_state
        self._inks = inks = list(dict.fromkeys([*(one for pair in overprints for one in pair), *inks]))
        most_solids = MOST_SOLIDS if scale.is_sparse else MOST_ENTRIES - 1
        if scale.colours:
            kept_free = 3 + min(len(inks) * LEVELS, MOST_OVERPRINT_MIXES)
            taken, wanted = (theme.background, *solids), list(scale.colours.values())
            own = [one for one in dict.fromkeys(wanted) if one not in taken]
            solids += _thinned(own, min(most_solids - kept_free - len(solids), most_colours))
            distances = ((np.array(wanted)[:, None] - np.array([theme.background, *solids])) ** 2).sum(axis=2)
            self.of_state[list(scale.colours)] = distances.argmin(axis=1)
        if with_envelope:
            solids.append(theme.envelope)
        self.envelope = np.uint8(len(solids) if with_envelope else BACKGROUND)
        solids += [theme.grid, theme.text]
        self.grid = BACKGROUND if gaps else len(solids) - 1
        self.text = len(solids)
        solids += [ink for ink in inks if ink not in solids][: max(most_solids - len(solids), 0)]
        self._solids = solids
        self.densest = len(solids) + DENSITY_LEVELS
        self.rgba = self._entries(solids, transparent, overprints)
        self.rgba.flags.writeable = False

    @property
    def history_length(self) -> int:
        """How many generations back a cell's colour depends on. A loop with an envelope needs warming too."""
        return max(self.ages - 1, self.trail, bool(self.envelope))

    def next_shades(self, shades: Indices, states: Indices) -> Indices:
        """Return each cell's shade, from its shade one generation ago and its state now."""
        if self.colour_is_state:
            return self.of_state.take(states)
        if len(self.of_state) == 2:
            return self._next_shade.take(shades * 2 + states)
        aged = self._next_shade.take(shades * np.uint16(2) + (states & 1))
        return np.where(states < 2, aged, self.of_state.take(states))

    def has_just_changed(self, shades: Indices) -> NDArray[np.bool_]:
        """Return which cells were born in the last generation, or died in it and left a trail."""
        return (shades == NEWBORN) | (shades == self.ages + 1) if self.trail else shades == NEWBORN

    @cached_property
    def flattened(self) -> NDArray[np.uint8]:
        """The RGB of each entry, over the theme's background."""
        alpha = self.rgba[:, 3:] / 255
        return np.rint(self.rgba[:, :3] * alpha + self.rgba[0, :3] * (1 - alpha)).astype(np.uint8)

    def nearest(self, rgb: NDArray[np.uint8]) -> Indices:
        """Return the entry nearest to each colour, as it looks over the theme's background."""
        coarse = (rgb >> 3).astype(np.uint16)
        return self._nearest.take(coarse[..., 0] << 10 | coarse[..., 1] << 5 | coarse[..., 2])

    def entry_for(self, ink: Colour) -> int:
        """Return the opaque entry of a colour, or the nearest if the palette had no room for it."""
        solids = self.rgba[: len(self._solids) + 1].astype(int)
        return int((((solids[:, :3] - ink) ** 2).sum(axis=1) + (solids[:, 3] < 255) * 2**20).argmin())

    def blend(self, base: Indices | int, other: Indices | int, level: NDArray[np.integer]) -> Indices:
        """Return the entry for `level` eighths of `other` over `base`."""
        pairs = np.left_shift(base, 8, dtype=np.uint16, casting="unsafe") | other
        return self._blends.take(pairs + (level.astype(np.intp) << 16))

    def _entries(
        self, solids: list[Colour], transparent: bool, overprints: Sequence[Overprint]
    ) -> NDArray[np.uint8]:
        """Return the RGBA rows. Where not every mix has room, those of text go first."""
        theme = self.theme
        shares = [(solid, 1.0) for solid in solids] + (_density_shares(theme) if self.scale.is_sparse else [])
        shares += [
            (mix(ground, ink, level / LEVELS), 1.0)
            for ink, ground in dict.fromkeys(overprints)
            if transparent or theme.background not in (ink, ground)  # or they are among the mixes below
            for level in range(1, LEVELS)
        ][:MOST_OVERPRINT_MIXES]
        all_fit = len(shares) + len(solids) * (LEVELS - 1) < MOST_ENTRIES
        by_need = dict.fromkeys([theme.text, *solids[self.text :], *self._inks, *solids])
        mixed = solids if all_fit else list(by_need)
        shares += [(solid, level / LEVELS) for solid in mixed for level in range(1, LEVELS)]
        if transparent:
            entries = [(*theme.background, 0), *((*solid, round(255 * share)) for solid, share in shares)]
            for n in range(self.trail):
                # On an unknown background a trail can only fade by opacity, and stays under GIF's half.
                opacity = FAINT_TRAIL_OPACITY if theme.shows_motion else TRAIL_OPACITY
                entries[1 + self.ages + n] = (*theme.alive[-1], round(opacity * (1 - n / self.trail) ** 1.5))
            if self.envelope:
                entries[self.envelope] = (*theme.alive[-1], TRAIL_OPACITY)
        else:
            entries = [(*mix(theme.background, solid, share), 255) for solid, share in shares]
            entries.insert(0, (*theme.background, 255))
        return np.array(entries[:MOST_ENTRIES], np.uint8)

    @cached_property
    def _next_shade(self) -> Indices:
        """The shade one generation later, indexed by `2 * shade + alive`."""
        table = np.zeros((256, 2), np.uint8)
        table[:, 1] = NEWBORN
        table[1 : self.ages + 1, 1] = np.minimum(np.arange(2, self.ages + 2), self.ages)
        if self.trail:
            table[1 : self.ages + 1, 0] = self.ages + 1
            table[self.ages + 1 : self.ages + self.trail, 0] = np.arange(2, self.trail + 1) + self.ages
        return table.ravel()

    @cached_property
    def _nearest(self) -> Indices:
        """The nearest entry to each colour of five bits a channel."""
        colours = self.flattened.astype(np.float32)
        cube = (np.indices((32, 32, 32)).reshape(3, -1).T * 8 + 4).astype(np.float32)
        table = ((colours**2).sum(axis=1) - 2 * cube @ colours.T).argmin(axis=1).astype(np.uint8)
        table.reshape(32, 32, 32)[tuple(self.flattened[BACKGROUND] >> 3)] = BACKGROUND
        return table

    @cached_property
    def _blends(self) -> Indices:
        """The entry nearest to each mix of two, indexed by its level and then by the two."""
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


def _thinned(colours: list[Colour], room: int) -> list[Colour]:
    """Return as many colours as there is room for, without those that are most like their neighbours."""
    kept = np.array(colours)
    while len(kept) > max(room, 2):
        steps = np.linalg.norm(np.diff(kept, axis=0), axis=1)
        kept = np.delete(kept, 1 + (steps[:-1] + steps[1:]).argmin(), axis=0)
    return list(map(tuple, kept.tolist()))


def dying_colours(theme: Theme, count: int) -> tuple[Colour, ...]:
    """Return the colours of dying states, which look neither alive nor dead."""
    tint = theme.trail[0] if theme.trail else theme.background
    faintest = mix(mix(theme.background, tint, 0.7), theme.alive[-1], 0.12)
    return ramp([mix(tint, theme.alive[-1], 0.5), faintest], count)


def _density_shares(theme: Theme) -> list[tuple[Colour, float]]:
    """Return the colours for pooled cells: up to the settled one, and on through the younger ones."""
    young = DENSITY_LEVELS // 3 if len(theme.alive) > 2 else 0
    if theme.shows_motion:
        young = DENSITY_LEVELS * 2 // 3  # so that even a lone cell has the whole of the settled colour
    rising = DENSITY_LEVELS - young
    shares = [(theme.alive[-1], level / rising) for level in range(1, rising + 1)]
    return shares + [(shade, 1.0) for shade in ramp(theme.alive[::-1], young + 1)[1:]]
