"""HashLife's step.

A square of side 4s holds all that its centre, of side 2s, depends on for s generations. Call the centre
after some number of generations up to s a result. Equal squares are one node, so a result that is noted in
the node serves every place and time where that square turns up.

To find a result, cut the square into a 4x4 grid. Its nine overlapping 2x2 blocks are squares of half the
size, whose results, up to s/2 generations on, form a 3x3 grid. That grid's four 2x2 blocks have results up
to s/2 generations further on, and together they are the answer. A square of four leaves is simply computed.

Any step is taken in one descent: the first half takes as much as it can, and the second the rest. Each
level therefore sees only full steps and one shorter length. A node notes its full result for good, and its
latest shorter one beside it, so changing the step loses nothing that was costly to learn.

The recursion runs on a stack of frames in an array. It can stop at any point, for Ctrl-C, for garbage
collection or to ask a rule about a new neighbourhood, and carry on later.
"""

import numpy as np

from lifeanim.engines.compiled import byte_steps
from lifeanim.engines.compiled.byte_steps import Outcomes
from lifeanim.engines.compiled.forest import (
    BYTE_LEAF_LEVEL,
    DEPTH,
    FULL,
    PARTIAL,
    PARTIAL_STEP,
    UNKNOWN,
    WORK,
    Forest,
    has_room,
    join,
    leaf,
    leaf_cells,
    node_hash,
)
from lifeanim.engines.compiled.jit import entry, inner
from lifeanim.engines.compiled.logic import IS_LIFE, Circuit, Line, add, apply, life
from lifeanim.engines.compiled.words import LANES, Rows, Words, prefetch, slide, widened

# A frame has the 9 + 4 blocks, each replaced in turn by its result, then its node, its step, and the next
# block to do. It is row `level` of the stack. Row `level + 1` of the root receives the answer in block 0.
NODE, STEP, STAGE = 13, 14, 15
QUADS = 16  # scratch: the children of blocks that are about to be joined
FRAME = QUADS + 4 * 5
HEADROOM = 16  # no turn of the loop adds more squares than this

_BETWEEN = np.array([1, 3, 4, 5, 7])
_LAST, _HALF, _LOW = LANES - 1, LANES // 2, 0xFFFFFFFF


@entry
def descend(forest: Forest, circuit: Circuit, outcomes: Outcomes, stack: Words, top: int, work: int) -> bool:
    """Carry on with the frames up to level `top`, and return whether they are finished.

    It stops early after about `work` more, if the forest is full, or if `outcomes` are missing. Leaves of
    bits are stepped by the `circuit`, and leaves of bytes by the `outcomes`.
    """
    nodes, state = forest.nodes, forest.state
    level, work = state[DEPTH], work + state[WORK]
    while level <= top and state[WORK] < work:
        if not has_room(forest, HEADROOM):
            break
        stage, half = stack[level, STAGE], 1 << level - 3
        step = min(stack[level, STEP], half) if stage < 9 else max(stack[level, STEP] - half, 0)
        if stage == 9 and not step:
            _take_centres(forest, outcomes, stack, level)
            stage = NODE
        elif stage == 9:
            _last_blocks(forest, stack, level)
        elif stage == 0:
            _first_blocks(forest, stack, level)
        end = 9 if stage < 9 else NODE
        while stage < end:
            block = stack[level, stage]
            result = _recall(forest, block, step, half)
            if result == UNKNOWN:
                if level - 2 > forest.leaf_level:
                    break
                nw, ne = widened(nodes[block, 0]), widened(nodes[block, 1])
                sw, se = widened(nodes[block, 2]), widened(nodes[block, 3])
                if forest.leaf_level == BYTE_LEAF_LEVEL:
                    cells = byte_steps.centre(forest, outcomes, nw, ne, sw, se, step)
                    if outcomes.missing[0, 0]:
                        stack[level, STAGE], state[DEPTH] = stage, level
                        return False
                    state[WORK] += 1 + step // 2
                else:
                    cells = _compute(forest, circuit, nw, ne, sw, se, step)
                    state[WORK] += 1 if circuit.kind == IS_LIFE else 2 + circuit.gates.shape[1] // 2
                result = leaf(forest, cells)
                _note(forest, block, step, half, result)
            stack[level, stage] = result
            stage += 1
        stack[level, STAGE] = stage
        if stage < end:
            level -= 1
            stack[level, NODE], stack[level, STEP], stack[level, STAGE] = stack[level + 1, stage], step, 0
        elif stage == NODE:
            result = join(forest, stack[level, 9], stack[level, 10], stack[level, 11], stack[level, 12])
            _note(forest, stack[level, NODE], stack[level, STEP], 2 * half, result)
            state[WORK] += 2
            level += 1
            stack[level, stack[level, STAGE]] = result
            stack[level, STAGE] += 1
    state[DEPTH] = level
    return level > top


@inner
def _first_blocks(forest: Forest, stack: Words, level: int) -> None:
    """Fill in the nine blocks: the node's children, and five between them that are joined from theirs."""
    nodes, node = forest.nodes, stack[level, NODE]
    for corner in range(4):
        stack[level, corner // 2 * 6 + corner % 2 * 2] = nodes[node, corner]
    for n in range(5):
        block = _BETWEEN[n]
        for corner in range(4):
            x, y = block % 3 + corner % 2, block // 3 + corner // 2
            stack[level, QUADS + 4 * n + corner] = nodes[nodes[node, y // 2 * 2 + x // 2], y % 2 * 2 + x % 2]
    _join_quads(forest, stack, level, 5)
    for n in range(5):
        stack[level, _BETWEEN[n]] = stack[level, QUADS + 4 * n]


@inner
def _last_blocks(forest: Forest, stack: Words, level: int) -> None:
    """Fill in the last four blocks, from the results of the first nine."""
    for n in range(4):
        for corner in range(4):
            stack[level, QUADS + 4 * n + corner] = stack[
                level, (n // 2 + corner // 2) * 3 + n % 2 + corner % 2
            ]
    _join_quads(forest, stack, level, 4)
    for n in range(4):
        stack[level, 9 + n] = stack[level, QUADS + 4 * n]


@inner
def _join_quads(forest: Forest, stack: Words, level: int, count: int) -> None:
    """Replace the first square of each quad by the node of all four.

    A look-up waits for memory twice, for a slot and then for a node. Asking early lets the waits overlap.
    """
    last = len(forest.slots) - 1
    for at in range(QUADS, QUADS + 4 * count, 4):
        slot = node_hash(stack[level, at], stack[level, at + 1], stack[level, at + 2], stack[level, at + 3])
        prefetch(forest.slots, slot & last)
        for corner in range(4):  # which the new node's own first blocks will need
            prefetch(forest.wide_nodes, stack[level, at + corner] * 4)
    for at in range(QUADS, QUADS + 4 * count, 4):
        slot = node_hash(stack[level, at], stack[level, at + 1], stack[level, at + 2], stack[level, at + 3])
        prefetch(forest.wide_nodes, (forest.slots[slot & last] << 32 >> 32) * 4)
    for at in range(QUADS, QUADS + 4 * count, 4):
        stack[level, at] = join(
            forest, stack[level, at], stack[level, at + 1], stack[level, at + 2], stack[level, at + 3]
        )


@inner
def _take_centres(forest: Forest, outcomes: Outcomes, stack: Words, level: int) -> None:
    """Fill in the results of the last four blocks, when no generations are left for them."""
    nodes = forest.nodes
    for block in range(4):
        at = block // 2 * 3 + block % 2
        nw, ne, sw, se = stack[level, at], stack[level, at + 1], stack[level, at + 3], stack[level, at + 4]
        if level - 2 > forest.leaf_level:
            nw, ne, sw, se = (
                widened(nodes[nw, 3]),
                widened(nodes[ne, 2]),
                widened(nodes[sw, 1]),
                widened(nodes[se, 0]),
            )
            stack[level, 9 + block] = join(forest, nw, ne, sw, se)
        elif forest.leaf_level == BYTE_LEAF_LEVEL:
            stack[level, 9 + block] = leaf(forest, byte_steps.centre(forest, outcomes, nw, ne, sw, se, 0))
        else:
            stack[level, 9 + block] = leaf(
                forest, _centre(_side_by_side(forest, nw, ne), _side_by_side(forest, sw, se))
            )


@inner
def _recall(forest: Forest, node: int, step: int, full: int) -> int:
    """Return a node's result after `step` generations, or UNKNOWN."""
    if step == full or not node:
        return widened(forest.nodes[node, FULL])
    noted = forest.wide_nodes[node, PARTIAL_STEP] == step
    return widened(forest.nodes[node, PARTIAL]) if noted else UNKNOWN


@inner
def _note(forest: Forest, node: int, step: int, full: int, result: int) -> None:
    """Keep a node's result after `step` generations."""
    if step == full:
        forest.nodes[node, FULL] = result
    else:
        forest.nodes[node, PARTIAL], forest.wide_nodes[node, PARTIAL_STEP] = result, step


@inner
def _compute(forest: Forest, circuit: Circuit, nw: int, ne: int, sw: int, se: int, generations: int) -> Rows:
    """Return the result of four leaves of bits. Nonsense creeps in from the edges, but not to the centre.

    The even and the odd rows are held apart, so that half of all neighbours are lined up already.
    """
    a, b = _side_by_side(forest, nw, ne)
    c, d = _side_by_side(forest, sw, se)
    if circuit.kind == IS_LIFE:
        for _ in range(generations):
            p, q, r, s = add(_line(a)), add(_line(b)), add(_line(c)), add(_line(d))
            a, b = life(slide(q, q, _LAST), p, q, a), life(p, q, slide(p, r, 1), b)
            c, d = life(slide(q, s, _LAST), r, s, c), life(r, s, slide(r, r, 1), d)
    else:
        for _ in range(generations):
            p, q, r, s = _line(a), _line(b), _line(c), _line(d)  # type: ignore[assignment]
            a, b = apply(circuit, 0, slide(q, q, _LAST), p, q), apply(circuit, 0, p, q, slide(p, r, 1))  # type: ignore[arg-type]
            c, d = apply(circuit, 0, slide(q, s, _LAST), r, s), apply(circuit, 0, r, s, slide(r, r, 1))  # type: ignore[arg-type]
    return _centre((a, b), (c, d))


@inner
def _side_by_side(forest: Forest, west: int, east: int) -> tuple[Rows, Rows]:
    """Return the even rows of two leaves, and the odd ones."""
    left, right = leaf_cells(forest, west), leaf_cells(forest, east)
    return left & _LOW | right << 32, left >> 32 | right & ~_LOW


@inner
def _centre(top: tuple[Rows, Rows], bottom: tuple[Rows, Rows]) -> Rows:
    """Return the leaf in the middle of two pairs of leaves, each from `_side_by_side`."""
    even, odd = slide(top, bottom, _HALF)
    return even >> 16 & _LOW | odd << 16 & ~_LOW


@inner
def _line(rows: Rows) -> Line:
    """Return some rows with their left and right neighbours."""
    return rows << 1, rows, rows >> 1
