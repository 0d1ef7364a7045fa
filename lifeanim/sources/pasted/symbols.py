"""Deciding which of two symbols stands for a live cell."""

from collections.abc import Mapping

from lifeanim.errors import UsageError, excerpt

# From the faintest. Of two symbols in different groups, the fainter is plainly the dead one.
_FAINT_SYMBOLS = (
    " ",
    ".,-_\xb7\u2219\u22c5\u30fb",
    "0\u2591\u25a1\u25ab\u25cb\u25e6\u25fb\u25fd\u2610\u26aa\u26ab\u2b1b\u2b1c",  # hollow shapes, plain emoji
)


def choose_alive(counts: Mapping[str, int], alive: str | None) -> tuple[str | None, list[str]]:
    """Return the live symbol, or None if every cell is dead, and a warning if it was a guess."""
    if alive is not None:
        if alive not in counts:
            found = " and ".join(map(_shown, counts))
            raise UsageError(f"alive is {alive!r}, but the grid is drawn with {found}. Give one of those.")
        return alive, []
    if len(counts) == 1:
        (only,) = counts
        return only if _weight(only) == len(_FAINT_SYMBOLS) else None, []
    faint, bold = sorted(counts, key=_weight)
    if _weight(faint) < _weight(bold):
        return bold, []
    rare, common = sorted(counts, key=lambda symbol: (counts[symbol], symbol))
    reason = ", since it is the rarer" if counts[rare] < counts[common] else ""
    return rare, [f"{_shown(rare)} is taken as alive{reason}. For the other, give --alive {_shown(common)}."]


def _weight(symbol: str) -> int:
    """Rank a symbol by how much ink it has."""
    return next((n for n, group in enumerate(_FAINT_SYMBOLS) if symbol in set(group)), len(_FAINT_SYMBOLS))


def _shown(symbol: str) -> str:
    """Return a symbol in quotation marks."""
    return excerpt(symbol) if symbol.strip() else "' '"
