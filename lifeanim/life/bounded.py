"""The suffix that gives a rule its world, such as `:T30,20`."""

import re
from typing import Literal, cast

from lifeanim.errors import LifeanimError
from lifeanim.life.limits import MAX_BOARD_CELLS
from lifeanim.life.topology import PLANE, Topology

_SIDE = r"([0-9]{1,18})(\*?)([+-][0-9]{1,18})?"
_SUFFIX = re.compile(rf"([PTKCS]){_SIDE}(?:,{_SIDE})?")


def parse_suffix(text: str) -> Topology:
    """Return the world that follows a rule's colon. An error is a clause, to put after the rule's name."""
    match = _SUFFIX.fullmatch("".join(text.upper().split()))
    if not match:
        raise LifeanimError("a board is written like :T30,20, with T, P, K, C or S for its edges")
    kind = cast(Literal["P", "T", "K", "C", "S"], match[1])
    width, height = int(match[2]), int(match[5] or match[2])
    twist_x, twist_y = bool(match[3]), bool(match[6])
    shift_x, shift_y = int(match[4] or 0), int(match[7] or 0)
    if kind == "K" and not twist_x:
        twist_y = True  # as Golly reads a Klein bottle with no star
    check_world(Topology(kind, width, height, shift_x, shift_y, twist_x, twist_y))
    if kind == "K":
        shift_x, shift_y = int(bool(shift_x)), int(bool(shift_y))
    elif shift_x or shift_y:
        shift_x, shift_y = _signed_remainder(shift_x, width), _signed_remainder(shift_y, height)
    return Topology(kind, width, height, shift_x, shift_y, twist_x, twist_y) if width or height else PLANE


def suffix_text(world: Topology) -> str:
    """Return a world's suffix with its colon, or nothing for the plane."""
    if world.is_plane:
        return ""
    if world.kind == "S":
        return f":S{world.width}"
    sides = (world.width, world.twist_x, world.shift_x), (world.height, world.twist_y, world.shift_y)
    return f":{world.kind}" + ",".join(
        f"{size}{'*' * twist}{f'{shift:+}' if shift else ''}" for size, twist, shift in sides
    )


def check_world(world: Topology) -> None:
    """Refuse, with a clause, a world that is too large or whose edges cannot be joined."""
    if fault := world_fault(world):
        raise LifeanimError(fault)


def world_fault(world: Topology) -> str | None:
    """Return a clause on what is wrong with a world, or None."""
    shifted = world.shift_x or world.shift_y
    if max(world.width, 1) * max(world.height, 1) > MAX_BOARD_CELLS:
        return f"a board of {world.width}x{world.height} is past the limit of {MAX_BOARD_CELLS:,} cells"
    if world.kind in "KCS" and not world.board:
        return "only :T and :P can have an infinite side"
    if world.kind == "S" and world.width != world.height:
        return "a sphere must be square"
    if world.twist_x + world.twist_y != (world.kind == "K"):
        return "only a Klein bottle takes a *, and on one side"
    if shifted and (world.kind not in "TK" or not world.board):
        return "only a finite torus or a Klein bottle can have a shift"
    if world.shift_x and world.shift_y:
        return "only one side can have a shift"
    if shifted and world.kind == "K":
        twisted, size = (world.twist_x, world.width) if world.shift_x else (world.twist_y, world.height)
        if not twisted or size % 2:
            return "a Klein bottle can have a shift only on its twisted side, which must be even"
    return None


def _signed_remainder(shift: int, size: int) -> int:
    """Return a shift less any whole turns, with its sign."""
    return shift % size if shift >= 0 else -(-shift % size)
