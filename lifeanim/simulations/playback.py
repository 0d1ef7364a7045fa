"""Shows a recording as a world."""

import copy
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifeanim.engines.universe import check_window
from lifeanim.life.box import Box
from lifeanim.models.board import Array, Field
from lifeanim.models.recording import Recording
from lifeanim.render.colours.run_scale import RunScale


class Playback:
    """Board k of a recording is generation k. Past the end of the run, the last board stays."""

    def __init__(
        self, recording: Recording, scale: RunScale, boxes: Mapping[str, Box], background: tuple[str, float]
    ) -> None:
        """`boxes` says where each field lies, and `background` is a field and its empty value."""
        self.generation = 0
        self._recording, self._scale, self._boxes, self._background = recording, scale, boxes, background
        self._read: dict[int, Mapping[str, Field]] = {}  # the boards in view, by generation
        self._states: dict[str, Array] | None = None

    @property
    def population(self) -> int:
        """The number of cells that are neither background nor wall."""
        (name, background), generation = self._background, self._recording.reach(self.generation)
        return int(self._recording.fields[name].populations(background, range(generation, generation + 1))[0])

    @property
    def bounds(self) -> Box | None:
        """The smallest box around the cells that are not background."""
        states = self.window(self._board)
        xs, ys = (np.flatnonzero(states.any(axis=axis)).tolist() for axis in (0, 1))
        return Box.between(xs[0], ys[0], xs[-1] + 1, ys[-1] + 1) if xs else None

    def advance(self, generations: int) -> None:
        """Move on to a later board, which is read only if it is looked at."""
        if generations:
            self.generation, self._states = self.generation + generations, None

    def copy(self) -> "Playback":
        """Return an independent world at the same generation."""
        return copy.copy(self)

    def window(self, box: Box) -> Array:
        """Return the states in a box."""
        if self._states is None:
            fields = {name: self._field(name) for name in self._boxes}
            self._states = {name: self._scale.states_of(name, *field[:2]) for name, field in fields.items()}
        return self._pasted(box, self._states)

    def pooled(self, blocks: Box, shift: int) -> NDArray[np.float32]:
        """Return the population of each block of side `2 ** shift`."""
        ys, xs = (places >> min(shift, 62) for places in np.nonzero(self.window(self._board)))
        if not (seen := blocks.overlap(self._board)):
            return np.zeros((blocks.height, blocks.width), np.float32)
        inside = (xs >= seen.x) & (xs < seen.right) & (ys >= seen.y) & (ys < seen.bottom)
        places = (ys[inside] - blocks.y) * blocks.width + xs[inside] - blocks.x
        return np.bincount(places, minlength=blocks.area).reshape(blocks.height, -1).astype(np.float32)

    def values(self, box: Box) -> Array | dict[str, Array]:
        """Return the user's own values in a box, with background around them, or else every field whole."""
        arrays = {name: self._field(name).as_given() for name in self._boxes}
        values, *others = arrays.values()
        if others:
            return arrays
        new = np.ma.zeros if isinstance(values, np.ma.MaskedArray) else np.zeros
        return self._pasted(box, arrays, new, self._background[1] if values.ndim == 2 else 0)

    def colours(self, box: Box) -> NDArray[np.uint8]:
        """Return the RGBA in a box of the fields whose values are colours, as `imshow` reads them."""
        colours = {}
        for name in self._boxes:
            cells = self._field(name).cells
            if cells.ndim == 3:
                channels = cells.clip(0, 1) * 255 if cells.dtype.kind in "fb" else cells.clip(0, 255)
                colours[name] = np.full((*cells.shape[:2], 4), 255, np.uint8)
                colours[name][..., : cells.shape[2]] = channels
        return self._pasted(box, colours)

    @property
    def _board(self) -> Box:
        """The box around all the fields."""
        boxes = self._boxes.values()
        return Box(0, 0, max(box.right for box in boxes), max(box.bottom for box in boxes))

    def _field(self, name: str) -> Field:
        """Return one field of the present board, or for a 1-D one, its rows up to the present."""
        last = self._recording.reach(self.generation)
        if len(self._recording.shapes[name]) > 1:
            return self._recording.board(last).fields[name]
        in_view = range(max(last + 1 - self._boxes[name].height, 0), last + 1)
        self._read = {one: self._read.get(one) or self._recording.board(one).fields for one in in_view}
        rows = [fields[name] for fields in self._read.values()]
        walls = None
        if any(row.walls is not None for row in rows):
            no_walls = np.zeros(len(rows[0].cells), bool)
            walls = np.array([no_walls if row.walls is None else row.walls for row in rows])
        dtype = np.result_type(*{row.dtype for row in rows}).char
        return Field(np.array([row.cells for row in rows]), walls, dtype, any(row.was_masked for row in rows))

    def _pasted(
        self, box: Box, arrays: Mapping[str, Array], new: Callable[..., Any] = np.zeros, empty: float = 0
    ) -> Array:
        """Return a new array of a box, with what lies in it of each field's array."""
        check_window(box)
        first = next(iter(arrays.values()))
        whole = new((box.height, box.width, *first.shape[2:]), first.dtype)
        if empty:
            whole[:] = empty
        for name, array in arrays.items():
            own = self._boxes[name]._replace(height=len(array))
            if shared := box.overlap(own):
                whole[shared.slices_in(box)] = array[shared.slices_in(own)]
        return whole
