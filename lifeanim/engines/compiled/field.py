"""The arrays of the tiles engine, and how a tile is found or made in them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.compiled.jit import inner
from lifeanim.engines.compiled.paint import low_bits
from lifeanim.engines.compiled.words import LANES, Rows, Words, load, widened

TILE_WIDTH, TILE_HEIGHT = 64, LANES

X, Y, COLUMNS, HEIGHT = range(4)  # `places`: the tile's position in tiles, and its part of the board
SELF, FIRST_SEAM, END_SEAM = 4, 9, 10  # `links`, after the 3x3 tiles around it in reading order
COUNT, AGE, ACTIVE, WORK = range(4)  # `state`
# `seams`: a tile's key, a rectangle of its cells, and how many tiles, rows and bits away they are copied
KEY, TOP, BOTTOM, BITS, TILES_X, TILES_Y, DOWN, RIGHT = range(8)

_STAIRS = np.repeat(np.array([-1, 0], np.int64), LANES)


class Geometry(NamedTuple):
    """What the rule and the topology fix. A side of 0 is infinite."""

    width: int
    height: int
    wraps: bool  # the board is a whole number of tiles, and those at its edges are simply neighbours
    states: int
    planes: int  # one for the live cells; under Generations, more for a dying cell's state - 1, in binary


class TileField(NamedTuple):
    """Every tile of a universe. Tile 0 is always empty, and stands for every tile that has not been made."""

    geometry: Geometry
    seams: Words  # [seam, column], in order of key
    words: Words  # [tile, parity of the generation, plane, row]
    places: Words  # [tile, column]
    links: NDArray[np.uint32]  # [tile, column]
    slots: NDArray[np.uint32]  # a hash table from places to tiles
    queues: NDArray[np.uint32]  # [parity, n]: the tiles computed for that generation
    queued: NDArray[np.uint8]  # [tile]: 1 while in the queue, and more if off the board
    changes: NDArray[np.uint16]  # [n]: which of the 3x3 tiles around it can see that it changed
    state: Words


@inner
def start_of(geometry: Geometry, tile: int, parity: int) -> int:
    """Return where a tile's rows for a generation start in `words`."""
    return (2 * tile + parity) * geometry.planes * LANES


@inner
def on_board(places: Words, tile: int) -> Rows:
    """Return the cells of a tile that lie on the board."""
    return load(_STAIRS, LANES - places[tile, HEIGHT]) & places[tile, COLUMNS]


@inner
def occupied(field: TileField, tile: int, parity: int) -> Rows:
    """Return the cells of a tile that are on the board and not dead."""
    start = start_of(field.geometry, tile, parity)
    cells = load(field.words, start)
    for plane in range(1, field.geometry.planes):
        cells = cells | load(field.words, start + plane * LANES)
    return cells & on_board(field.places, tile)


@inner
def slot_of(field: TileField, x: int, y: int) -> int:
    """Return the slot that holds the tile at (x, y), or the free one that would."""
    slot = (x * 0x2545F4914F6CDD1D + y) * 0x61C8864680B583EB >> 36
    while True:
        slot &= len(field.slots) - 1
        tile = field.slots[slot]
        if not tile or (field.places[tile, X] == x and field.places[tile, Y] == y):
            return slot
        slot += 1


@inner
def _wrapped(geometry: Geometry, x: int, y: int) -> tuple[int, int]:
    """Return a tile's position, brought back onto a torus of whole tiles."""
    if geometry.wraps and geometry.width:
        x %= geometry.width // TILE_WIDTH
    if geometry.wraps and geometry.height:
        y %= geometry.height // TILE_HEIGHT
    return x, y


@inner
def _extent(start: int, side: int, full: int) -> int:
    """Return how many of a tile's lines are on the board."""
    return full if not side else 0 if start < 0 else max(0, min(side - start, full))


@inner
def tile_at(field: TileField, x: int, y: int) -> int:
    """Return the tile at (x, y), made if need be; 0 if there is no room for it."""
    geometry, places, links = field.geometry, field.places, field.links
    x, y = _wrapped(geometry, x, y)
    slot, tile = slot_of(field, x, y), field.state[COUNT]
    if field.slots[slot] or tile == len(places):
        return widened(field.slots[slot])
    field.slots[slot] = tile
    field.state[COUNT] += 1
    places[tile, X], places[tile, Y] = x, y
    places[tile, COLUMNS] = low_bits(_extent(x * TILE_WIDTH, geometry.width, TILE_WIDTH))
    places[tile, HEIGHT] = _extent(y * TILE_HEIGHT, geometry.height, TILE_HEIGHT)
    # A tile off the board only holds padding. Marked as queued for good, it is never computed.
    field.queued[tile] = 0 if places[tile, COLUMNS] and places[tile, HEIGHT] else 2
    key = ((y if geometry.height else 0) << 32) + (x if geometry.width else 0)
    links[tile, FIRST_SEAM] = _first_seam(field.seams, key)
    links[tile, END_SEAM] = _first_seam(field.seams, key + 1)
    for side in range(9):
        near_x, near_y = _wrapped(geometry, x + side % 3 - 1, y + side // 3 - 1)
        near = links[tile, side] = field.slots[slot_of(field, near_x, near_y)]
        if near:
            links[near, 8 - side] = tile
    return tile


@inner
def _first_seam(seams: Words, key: int) -> int:
    """Return the first seam whose key is at least this one."""
    low, high = 0, len(seams)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if seams[middle, KEY] < key else (low, middle)
    return low
