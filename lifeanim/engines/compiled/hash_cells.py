"""Reading a HashLife tree without expanding it."""

from typing import Any

from numpy.typing import NDArray

from lifeanim.engines.compiled.forest import BIT_LEAF_SIDE, BYTE_LEAF_LEVEL, BYTE_LEAF_SIDE, Forest
from lifeanim.engines.compiled.jit import entry, inner, picture_entry
from lifeanim.engines.compiled.paint import BlockRegion, low_bits, paint
from lifeanim.engines.compiled.words import Words, bit_count, bit_length, lowest_bit, widened

# `facts[square]`: the empty lines along each side, the population, and the level. Leaves count from the end.
# The first five see only the cells whose state has one of the `counted` bits, so not History's marks.
LEFT, TOP, RIGHT, BOTTOM, POPULATION, LEVEL = range(6)
TOO_MANY = 2**61 - 1  # a population stops here, so that four of them add up without overflow

_FAR = 2**63 - 1


@entry
def fill_facts(forest: Forest, facts: Words, root: int, counted: int, stack: Words) -> None:
    """Fill in the facts of the squares under a root that have none yet, children first."""
    stack[0], depth = root, 1
    while depth:
        square, waiting = stack[depth - 1], depth
        for corner in range(4 if square > 0 else 0):
            child = forest.nodes[square, corner]
            if child and not facts[child, LEVEL]:
                stack[depth] = child
                depth += 1
        if depth == waiting:
            depth -= 1
            if square < 0:
                _fill_leaf_facts(forest, facts, square, counted)
            else:
                _fill_node_facts(forest, facts, square)


@inner
def _fill_leaf_facts(forest: Forest, facts: Words, square: int, counted: int) -> None:
    """Fill in the facts of a leaf."""
    side, columns, rows, population = 1 << forest.leaf_level, 0, 0, 0
    for y in range(side):
        row = _leaf_row(forest, square, y, counted)
        columns, rows, population = columns | row, rows | (row != 0) << y, population + bit_count(row)
    facts[square, LEFT], facts[square, RIGHT] = lowest_bit(columns), side - bit_length(columns)
    facts[square, TOP], facts[square, BOTTOM] = lowest_bit(rows), side - bit_length(rows)
    facts[square, POPULATION], facts[square, LEVEL] = population, forest.leaf_level


@inner
def _fill_node_facts(forest: Forest, facts: Words, square: int) -> None:
    """Fill in the facts of a node from those of its children."""
    left, top, right, bottom, population, level = _FAR, _FAR, _FAR, _FAR, 0, 0
    for corner in range(4):
        child = forest.nodes[square, corner]
        level = max(level, facts[child, LEVEL])
        if facts[child, POPULATION]:
            half = 1 << level
            x, y = corner % 2 * half, corner // 2 * half
            left, right = min(left, facts[child, LEFT] + x), min(right, facts[child, RIGHT] + (half - x))
            top, bottom = min(top, facts[child, TOP] + y), min(bottom, facts[child, BOTTOM] + (half - y))
            population += facts[child, POPULATION]
    facts[square, LEFT], facts[square, RIGHT] = left, right
    facts[square, TOP], facts[square, BOTTOM] = top, bottom
    facts[square, POPULATION], facts[square, LEVEL] = min(population, TOO_MANY), level + 1


@inner
def _leaf_row(forest: Forest, square: int, y: int, counted: int) -> int:
    """Return a bit for each cell that counts in a row of a leaf."""
    if forest.leaf_level != BYTE_LEAF_LEVEL:
        return forest.leaves[-square, y >> 1] >> (y & 1) * BIT_LEAF_SIDE & 0xFFFFFFFF
    row = 0
    for x in range(BYTE_LEAF_SIDE):
        row |= (forest.leaves[-square, y] >> 8 * x & counted != 0) << x
    return row


@picture_entry
def draw(
    forest: Forest,
    facts: Words,
    root: int,
    counted: int,
    region: BlockRegion,
    picture: NDArray[Any],
    stack: Words,
) -> bool:
    """Draw each cell's state on a picture of bytes, and each block's population on any other.

    Return whether every count is exact. The root is centred on the origin.
    """
    stack[0, 0] = root
    stack[0, 1] = stack[0, 2] = -1 << facts[root, LEVEL] - 1
    depth, exact = 1, True
    while depth:
        depth -= 1
        square, x, y = stack[depth, 0], stack[depth, 1], stack[depth, 2]
        level = facts[square, LEVEL]
        if level <= region.shift and square != root:
            population = facts[square, POPULATION]
            picture[(y >> region.shift) - region.row, (x >> region.shift) - region.column] += population
            exact &= population < TOO_MANY
        elif square < 0:
            columns = low_bits(region.right - x) & ~low_bits(region.left - x)
            for line in range(max(region.top - y, 0), min(region.bottom - y, 1 << level)):
                if picture.itemsize == 1 and level == BYTE_LEAF_LEVEL:
                    for at in range(max(region.left - x, 0), min(region.right - x, BYTE_LEAF_SIDE)):
                        state = forest.leaves[-square, line] >> 8 * at & 0xFF
                        picture[y + line - region.row, x + at - region.column] = state
                else:
                    paint(picture, region, _leaf_row(forest, square, line, counted) & columns, x, y + line, 1)
        else:
            half = 1 << level - 1
            for corner in range(4):
                left, top = x + corner % 2 * half, y + corner // 2 * half
                seen = (
                    left < region.right
                    and top < region.bottom
                    and region.left - half < left
                    and region.top - half < top
                )
                if seen and forest.nodes[square, corner]:
                    stack[depth, 0], stack[depth, 1] = widened(forest.nodes[square, corner]), left
                    stack[depth, 2] = top
                    depth += 1
    return exact
