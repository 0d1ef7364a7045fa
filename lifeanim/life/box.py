"""A rectangle of cells."""

from typing import NamedTuple


class Box(NamedTuple):
    """A rectangle of cells, in Python integers so that arithmetic on far coordinates stays exact."""

    x: int
    y: int
    width: int
    height: int

    @classmethod
    def between(cls, left: int, top: int, right: int, bottom: int) -> "Box":
        """Return the box with these sides. `right` and `bottom` are the first column and row outside."""
        return cls(left, top, right - left, bottom - top)

    @property
    def right(self) -> int:
        """The first column past the box."""
        return self.x + self.width

    @property
    def bottom(self) -> int:
        """The first row past the box."""
        return self.y + self.height

    @property
    def area(self) -> int:
        """The number of cells."""
        return self.width * self.height

    def moved(self, dx: int, dy: int) -> "Box":
        """Return the box shifted right by `dx` and down by `dy`."""
        return Box(self.x + dx, self.y + dy, self.width, self.height)

    def grown(self, margin: int) -> "Box":
        """Return the box with `margin` more cells on every side."""
        return Box(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def union(self, other: "Box | None") -> "Box":
        """Return the smallest box around both."""
        if other is None:
            return self
        left, top = min(self.x, other.x), min(self.y, other.y)
        return Box.between(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def overlap(self, other: "Box") -> "Box | None":
        """Return the cells that are in both, or None if there are none."""
        left, top = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box.between(left, top, right, bottom) if left < right and top < bottom else None

    def slices_in(self, outer: "Box") -> tuple[slice, slice]:
        """Return where this box lies in an array that covers `outer`."""
        return slice(self.y - outer.y, self.bottom - outer.y), slice(self.x - outer.x, self.right - outer.x)
