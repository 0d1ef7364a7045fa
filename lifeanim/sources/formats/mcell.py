"""MCell (.mcl), the format of Mirek's Cellebration: keywords, and runs on #L lines."""

import re

from lifeanim.errors import ParseError, excerpt
from lifeanim.life.bounded import world_fault
from lifeanim.life.cells import Cells
from lifeanim.life.topology import Topology
from lifeanim.sources.parsing.comments import Comment, comment
from lifeanim.sources.parsing.parsed import ParsedSource
from lifeanim.sources.parsing.runs import MCELL, decode_runs

_ALL_BUT_RUNS = re.compile(r"^[^\S\n]*+#(?:L(?![a-z]{2})|.*)", re.MULTILINE)


def read(text: str) -> ParsedSource:
    """Read an MCell file. Its rule is that of the #GOLLY line, or else of #GAME and #RULE."""
    body = _ALL_BUT_RUNS.sub("", text)
    if not body.strip():
        raise ParseError("It has no #L lines of cells. The file may be cut short.")
    game, rule = comment(text, r"#GAME\b").value, comment(text, r"#RULE\b")
    if game.lower() not in ("", "life", "generations", "larger than life"):
        rule = Comment(f"{game} {rule.value}", rule.line)  # another family's digits could pass for Life's
    for_golly = comment(text, r"#GOLLY\b")
    world = _world(text)

    def decode() -> Cells:
        """Decode the runs, and centre them on the board."""
        cells = decode_runs(body, 1, MCELL)
        if game.lower() == "life":  # its states above 1 only colour live cells by age
            cells = Cells(cells.xs, cells.ys, cells.states.clip(max=1))
        if world and (box := cells.bounds):  # Golly rounds this centring up, unlike that of RLE
            dx, dy = (world.width - box.width + 1) // 2, (world.height - box.height + 1) // 2
            cells = cells.moved(dx - box.x, dy - box.y)
        return cells

    return ParsedSource(decode, rule=for_golly if for_golly.value else rule, world=world, origin="corner")


def _world(text: str) -> Topology | None:
    """Return the world that #BOARD and #WRAP give, if both are there."""
    (board, line), (wrap, wrap_line) = comment(text, r"#BOARD\b"), comment(text, r"#WRAP\b")
    if not board or not wrap:
        return None
    size = re.fullmatch(r"([0-9]{1,18})\s*x\s*([0-9]{1,18})", board.lower())
    if not size:
        raise ParseError(f"#BOARD should be a size such as 80x60, not {excerpt(board)}.", line)
    if wrap not in ("0", "1"):
        raise ParseError(f"#WRAP should be 0 or 1, not {excerpt(wrap)}.", wrap_line)
    world = Topology("T" if wrap == "1" else "P", int(size[1]), int(size[2]))
    if fault := world_fault(world):
        raise ParseError(f"Cannot use its board: {fault}.", line)
    return None if world.is_plane else world
