"""Putting cells into a field of tiles, and reading them out."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.compiled.field import (
    ACTIVE,
    AGE,
    COUNT,
    TILE_HEIGHT,
    TILE_WIDTH,
    TileField,
    X,
    Y,
    occupied,
    slot_of,
    start_of,
    tile_at,
)
from lifeanim.engines.compiled.jit import entry, picture_entry
from lifeanim.engines.compiled.paint import BlockRegion, low_bits, paint
from lifeanim.engines.compiled.tile_steps import seen_from
from lifeanim.engines.compiled.words import (
    LANES,
    Words,
    bit_length,
    lowest_bit,
    merged,
    row,
    row_counts,
    summed,
    widened,
)

_FAR = 2**62


@entry
def add_cells(
    field: TileField, xs: Words, ys: Words, states: NDArray[np.uint8], tiles: Words, places: Words
) -> bool:
    """Fill an empty field with cells, and with whole `tiles` at `places`. Return whether they fit."""
    words, tile = field.words, 0
    for n in range(len(places)):
        tile = tile_at(field, places[n, X], places[n, Y])
        if not tile:
            return False
        for word in range(tiles.shape[1]):
            words[start_of(field.geometry, tile, 0) + word] = tiles[n, word]
    for n in range(len(xs)):
        x, y = xs[n] // TILE_WIDTH, ys[n] // TILE_HEIGHT
        if not tile or field.places[tile, X] != x or field.places[tile, Y] != y:
            tile = tile_at(field, x, y)
            if not tile:
                return False
        word = start_of(field.geometry, tile, 0) + ys[n] % TILE_HEIGHT
        planes = 1 if states[n] == 1 else 2 * (states[n] - 1) & (1 << field.geometry.planes) - 1
        while planes:
            words[word + lowest_bit(planes) * LANES] |= 1 << xs[n] % TILE_WIDTH
            planes &= planes - 1
    field.state[ACTIVE] = field.state[COUNT] - 1
    for tile in range(1, field.state[COUNT]):
        cells = occupied(field, tile, 0)
        field.queues[0, tile - 1] = tile
        field.changes[tile - 1] = seen_from(row(cells, 0), merged(cells), row(cells, LANES - 1))
    return True


@entry
def measure(field: TileField, parity: int, populations: Words) -> tuple[int, int, int, int, int]:
    """Return the population, left, top, right and bottom. Fill in each tile's population, if asked."""
    population, left, top, right, bottom = 0, _FAR, _FAR, -_FAR, -_FAR
    for tile in range(1, field.state[COUNT]):
        cells = occupied(field, tile, parity)
        columns = merged(cells)
        if not columns:
            continue
        count = summed(row_counts(cells))
        population += count
        if len(populations):
            populations[tile] = count
        x, y = field.places[tile, X] * TILE_WIDTH, field.places[tile, Y] * TILE_HEIGHT
        left, right = min(left, x + lowest_bit(columns)), max(right, x + bit_length(columns))
        if y < top or y + TILE_HEIGHT > bottom:
            for line in range(TILE_HEIGHT):
                if row(cells, line):
                    top, bottom = min(top, y + line), max(bottom, y + line + 1)
    return population, left, top, right, bottom


@picture_entry
def draw(field: TileField, region: BlockRegion, picture: NDArray[Any]) -> None:
    """Draw each cell's state on a picture of bytes, and each block's population on any other."""
    planes = field.geometry.planes if picture.itemsize == 1 else 1  # the further ones add to a cell's state
    parity = field.state[AGE] & 1
    first_x, first_y = region.left // TILE_WIDTH, region.top // TILE_HEIGHT
    across = (region.right - 1) // TILE_WIDTH - first_x + 1
    down = (region.bottom - 1) // TILE_HEIGHT - first_y + 1
    # Look up the places in the region or go through all the tiles, whichever is quicker.
    look_up = across < field.state[COUNT] // 4 // down
    for n in range(across * down if look_up else field.state[COUNT]):
        tile = n
        if look_up:
            tile = widened(field.slots[slot_of(field, first_x + n % across, first_y + n // across)])
        x, y = field.places[tile, X] * TILE_WIDTH, field.places[tile, Y] * TILE_HEIGHT
        columns = low_bits(region.right - x) & ~low_bits(region.left - x)
        if not tile or not columns or y >= region.bottom or y + TILE_HEIGHT <= region.top:
            continue
        cells, start = occupied(field, tile, parity) & columns, start_of(field.geometry, tile, parity)
        if not merged(cells):
            continue
        for line in range(max(region.top - y, 0), min(region.bottom - y, TILE_HEIGHT)):
            paint(picture, region, row(cells, line), x, y + line, 1)
            for plane in range(1, planes):
                word = field.words[start + plane * LANES + line] & columns
                paint(picture, region, word, x, y + line, 1 << plane - 1)


@entry
def list_cells(field: TileField, tiles: Words, xs: Words, ys: Words, states: NDArray[np.uint8]) -> None:
    """Write out the cells in reading order, given the tiles in reading order."""
    parity, count, first = field.state[AGE] & 1, 0, 0
    while first < len(tiles):
        y, end = field.places[tiles[first], Y], first
        while end < len(tiles) and field.places[tiles[end], Y] == y:
            end += 1
        for line in range(TILE_HEIGHT):
            for n in range(first, end):
                word = row(occupied(field, tiles[n], parity), line)
                start = start_of(field.geometry, tiles[n], parity) + line
                while word:
                    x, state = lowest_bit(word), 1
                    for plane in range(1, field.geometry.planes):
                        state += (field.words[start + plane * LANES] >> x & 1) << plane - 1
                    xs[count], ys[count] = field.places[tiles[n], X] * TILE_WIDTH + x, y * TILE_HEIGHT + line
                    states[count] = state
                    count += 1
                    word &= word - 1
        first = end
