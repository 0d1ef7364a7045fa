"""Lets another thread see how far a long `advance` has got.

A jump is not cut into pieces to report on them, since HashLife and the skipping of periods need it whole.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from lifeanim.engines.world import World

Result = TypeVar("Result")


class Jump(NamedTuple):
    """One call of `advance`."""

    world: World
    first: int  # the generation that it began at
    generations: int

    @property
    def done(self) -> int:
        """The generations done so far. HashLife has done none until it has done them all."""
        return min(max(self.world.generation - self.first, 0), self.generations)


@dataclass
class JumpWatch:
    """Holds the jump that is under way, if there is one."""

    jump: Jump | None = None
    reached: int = 0  # the generation at which the latest jump ended

    @property
    def generation(self) -> int:
        """The generation of the world that is running, or else of the one that ran last."""
        return jump.first + jump.done if (jump := self.jump) else self.reached


_watch: ContextVar[JumpWatch | None] = ContextVar("watch", default=None)


@contextmanager
def watching_jumps() -> Iterator[JumpWatch]:
    """Give a watch that sees every jump that this thread makes inside the `with` block."""
    token = _watch.set(watch := JumpWatch())
    try:
        yield watch
    finally:
        _watch.reset(token)


def run_watched(world: World, generations: int, run: Callable[[int], Result]) -> Result:
    """Return `run(generations)`, and show any watch the jump meanwhile. A jump within a jump is not shown."""
    watch = _watch.get()
    if not watch or watch.jump:
        return run(generations)
    watch.jump = Jump(world, world.generation, generations)
    try:
        return run(generations)
    finally:
        watch.jump, watch.reached = None, world.generation
