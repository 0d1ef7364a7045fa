"""Sets of cells as a camera should see them, with none of lifeanim's analysis."""

import oracle
from media import cells_of, normalised

import lifeanim as la


def start_of(source):
    """The cells of generation 0, at their places."""
    pattern = la.load(source)
    return {(x + pattern.bounds.x, y + pattern.bounds.y) for x, y in cells_of(pattern.to_array())}


def inside(cells, box):
    left, top, width, height = box
    return {(x, y) for x, y in cells if left <= x < left + width and top <= y < top + height}


def without_gliders(cells):
    """The cells but for groups of five that come back elsewhere after four generations."""
    left, kept = set(cells), set()
    while left:
        group = [left.pop()]
        for x, y in group:
            touching = left & {(x + dx, y + dy) for dx, dy in oracle.AROUND}
            left -= touching
            group += touching
        later = oracle.run(set(group), 4) if len(group) == 5 else None
        if not later or later == set(group) or normalised(later) != normalised(group):
            kept.update(group)
    return kept
