"""Steps tiles.

A tile is 64x16 cells and holds two generations, so each new one overwrites the one before last. If they
are equal, nothing around the tile needs computing on its account: the answer from two generations ago is
already in place. Empty, still and period-2 regions therefore cost nothing. A generation has two passes:

- `_spread` takes the tiles that have just changed, and queues them and the neighbours that can see the
  change, making those that do not exist yet. A changed tile on a board's edge also copies its seams into
  the padding on the other side, and a change there spreads like any other.
- `_compute` steps the queued tiles, and notes where each one changed.

A new field pretends that the two generations before it were empty. That is a true history everywhere but
in the tiles that were given cells, so those are computed twice whether they change or not.
"""

import numpy as np

from lifeanim.engines.compiled.field import (
    ACTIVE,
    AGE,
    BITS,
    BOTTOM,
    COUNT,
    DOWN,
    END_SEAM,
    FIRST_SEAM,
    RIGHT,
    SELF,
    TILES_X,
    TILES_Y,
    TOP,
    WORK,
    TileField,
    X,
    Y,
    occupied,
    on_board,
    start_of,
    tile_at,
)
from lifeanim.engines.compiled.jit import entry, inner
from lifeanim.engines.compiled.logic import IS_LIFE, Circuit, Line, add, apply, life
from lifeanim.engines.compiled.words import (
    LANES,
    Rows,
    Words,
    load,
    lowest_bit,
    merged,
    prefetch,
    row,
    row_counts,
    slide,
    store,
    summed,
    widened,
)

_LAST = LANES - 1
_BUSY = 8  # a field is busy when more than one tile in this many is
_AHEAD = 4  # how many tiles early to ask memory for one


@entry
def run(field: TileField, circuit: Circuit, until: int, work: int, populations: Words) -> bool:
    """Step up to the age `until`, or until about `work` tiles are computed. False if the field is full.

    `populations`, unless empty, ends at `until`, and already holds the two generations before each to come.
    """
    state = field.state
    work += state[WORK]
    while state[AGE] < until and state[WORK] < work:
        age = state[AGE]
        if not state[ACTIVE] and not len(populations):
            state[AGE] = until
            break
        active = _spread(field, age & 1)
        if active < 0:
            return False
        growth = _compute(field, circuit, age, 0, active, len(populations) > 0)
        _finish(field, active, growth, until, populations)
    return True


@inner
def _finish(field: TileField, active: int, growth: int, until: int, populations: Words) -> None:
    """Note that a generation is done, and its population if that is wanted."""
    age = field.state[AGE]
    if len(populations):
        populations[age - until] = populations[age - until - 2] + growth
    field.state[AGE], field.state[ACTIVE] = age + 1, active
    field.state[WORK] += active + 1


@inner
def _spread(field: TileField, parity: int) -> int:
    """Fill the next generation's queue and return its length, or -1 if the field is full."""
    links, places, seams = field.links, field.places, field.seams
    length = 0
    for n in range(field.state[ACTIVE]):
        source, changes = widened(field.queues[parity, n]), widened(field.changes[n])
        tile, seam = source, widened(links[source, FIRST_SEAM])
        end = widened(links[source, END_SEAM]) if changes else 0
        while True:
            while changes:
                side = lowest_bit(changes)
                changes &= changes - 1
                near = widened(links[tile, side])
                if not near:
                    near = tile_at(field, places[tile, X] + side % 3 - 1, places[tile, Y] + side // 3 - 1)
                    if not near:
                        return -1
                # No branch here: whether a tile is queued already cannot be predicted.
                field.queues[1 - parity, np.uint32(length)] = near
                length += not field.queued[np.uint32(near)]
                field.queued[np.uint32(near)] |= 1
            if seam >= end:
                break
            x, y = places[source, X] + seams[seam, TILES_X], places[source, Y] + seams[seam, TILES_Y]
            tile = tile_at(field, x, y)
            if not tile:
                return -1
            changes = _sew(
                field, seam, start_of(field.geometry, source, parity), start_of(field.geometry, tile, parity)
            )
            seam += 1
    if length * _BUSY > field.state[COUNT]:
        # The order of waking soon becomes random. Memory is far quicker to read in its own order.
        length = 0
        for tile in range(field.state[COUNT]):
            field.queues[1 - parity, np.uint32(length)] = tile
            length += field.queued[tile] == 1
    return length


@inner
def _sew(field: TileField, seam: int, source: int, target: int) -> int:
    """Copy a seam's live cells into the padding, and return the changes."""
    words, seams = field.words, field.seams
    right, left = max(seams[seam, RIGHT], 0), max(-seams[seam, RIGHT], 0)
    changes = 0
    for y in range(seams[seam, TOP], seams[seam, BOTTOM]):
        to = y + seams[seam, DOWN]
        changed = ((words[source + y] << right >> left) ^ words[target + to]) & seams[seam, BITS]
        words[target + to] ^= changed
        changes |= seen_from(changed if to == 0 else 0, changed, changed if to == _LAST else 0)
    return changes


@inner
def seen_from(top: int, anywhere: int, bottom: int) -> int:
    """Return a bit for each of the 3x3 tiles that touches a changed cell."""
    return _sides(top) | _sides(anywhere) << 3 | _sides(bottom) << 6


@inner
def _sides(word: int) -> int:
    """Return three bits: whether a row changed at its left end, anywhere, and at its right end."""
    return (word & 1) | (word != 0) << 1 | (word >> 61 & 4)


@inner
def _compute(field: TileField, circuit: Circuit, age: int, first: int, end: int, counting: bool) -> int:
    """Step part of the queue on from `age`. If `counting`, return the growth over two generations."""
    geometry, words = field.geometry, field.words
    parity, growth = age & 1, load(words, 0)  # tile 0 is all zeros
    has_rim = bool(geometry.width or geometry.height) and not geometry.wraps
    regardless = (age == 0) << SELF
    for n in range(first, end):
        tile = widened(field.queues[1 - parity, n])
        field.queued[tile] = 0
        soon = start_of(geometry, field.queues[1 - parity, min(n + _AHEAD, end - 1)], 0)
        for line in range(4):
            prefetch(words, soon + 8 * line)
        north, middle, south = (
            _line(field, tile, 0, parity),
            _line(field, tile, 3, parity),
            _line(field, tile, 6, parity),
        )
        if circuit.kind == IS_LIFE:
            across = add(middle)
            alive = life(slide(add(north), across, _LAST), across, slide(across, add(south), 1), middle[1])
        else:
            alive = apply(circuit, parity, slide(north, middle, _LAST), middle, slide(middle, south, 1))
        if counting:
            growth = growth - row_counts(occupied(field, tile, 1 - parity))
        target = start_of(geometry, tile, 1 - parity)
        before = load(words, target)
        changed = alive ^ before
        if geometry.planes > 1:
            alive, aged = _age(field, tile, parity, alive)
            changed = (alive ^ before) | aged
        if has_rim:
            inside = on_board(field.places, tile)
            alive, changed = (alive & inside) | (before & ~inside), changed & inside
        store(words, target, alive)
        if counting:
            growth = growth + row_counts(occupied(field, tile, 1 - parity))
        field.changes[n] = seen_from(row(changed, 0), merged(changed), row(changed, _LAST)) | regardless
    return summed(growth)


@inner
def _line(field: TileField, tile: int, first: int, parity: int) -> Line:
    """Return the middle one of three tiles side by side, which are the links of `tile` from `first` on."""
    west = load(field.words, start_of(field.geometry, field.links[tile, first], parity))
    centre = load(field.words, start_of(field.geometry, field.links[tile, first + 1], parity))
    east = load(field.words, start_of(field.geometry, field.links[tile, first + 2], parity))
    return centre << 1 | west >> 63, centre, centre >> 1 | east << 63


@inner
def _age(field: TileField, tile: int, parity: int, wanted: Rows) -> tuple[Rows, Rows]:
    """Count the dying cells on by one. Return the live cells, and where the counts changed."""
    geometry, words = field.geometry, field.words
    source, target = start_of(geometry, tile, parity), start_of(geometry, tile, 1 - parity)
    dying = changed = wanted & 0
    spent = ~dying
    for plane in range(1, geometry.planes):
        bit = load(words, source + plane * LANES)
        dying = dying | bit
        spent = spent & (bit ^ ((geometry.states - 2 >> plane - 1 & 1) - 1))
    alive = wanted & ~dying
    carry = (dying | load(words, source)) & ~alive & on_board(field.places, tile)
    for plane in range(1, geometry.planes):
        bit = load(words, source + plane * LANES)
        counted = (bit ^ carry) & ~spent
        carry = carry & bit
        changed = changed | (counted ^ load(words, target + plane * LANES))
        store(words, target + plane * LANES, counted)
    return alive, changed


# The parts of `run`, for threads to share out.
spread, compute, finish = (entry(part.py_func) for part in (_spread, _compute, _finish))  # type: ignore[union-attr]
