"""A rectangle of cells."""

from typing import NamedTuple


class Box(NamedTuple):
    """Python integers throughout, so that arithmetic on far coordinates stays exact."""

    x: int
    y: int
    width: int
    height: int

    @classmethod
    def between(cls, left: int, top: int, right: int, bottom: int) -> "Box":
        """`right` and `bottom` are the first column and row outside."""
        return cls(left, top, right - left, bottom - top)

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    def moved(self, dx: int, dy: int) -> "Box":
        return Box(self.x + dx, self.y + dy, self.width, self.height)

    def grown(self, margin: int) -> "Box":
        return Box(self.x - margin, self.y - margin, self.width + 2 * margin, self.height + 2 * margin)

    def union(self, other: "Box | None") -> "Box":
        if other is None:
            return self
        left, top = min(self.x, other.x), min(self.y, other.y)
        return Box.between(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def overlap(self, other: "Box") -> "Box | None":
        left, top = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.right, other.right), min(self.bottom, other.bottom)
        return Box.between(left, top, right, bottom) if left < right and top < bottom else None

    def slices_in(self, outer: "Box") -> tuple[slice, slice]:
        """Where this box lies in an array that covers `outer`."""
        return slice(self.y - outer.y, self.bottom - outer.y), slice(self.x - outer.x, self.right - outer.x)
