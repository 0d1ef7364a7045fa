"""Finds the ending of a model's run, from its boards alone."""

from lifeanim.analysis.ending import Ending, Kind
from lifeanim.models.recording import Recording

# A random model may stand still for a long time and then go on, so a repeat has to prove itself: for this
# many generations, and for this many times as long as any earlier repeat that did not last.
CONFIRMING_GENERATIONS, CONFIRMING_FACTOR = 2000, 20


def recorded_ending(recording: Recording, limit: int, first: int = 0) -> Ending:
    """Return the cycle that the generations from `first` to `limit` keep to, to their end or long enough."""
    digests: list[bytes] = []
    last_seen: dict[bytes, int] = {}
    since = period = 0  # of the cycle that the latest boards keep to
    needed = CONFIRMING_GENERATIONS
    while first + (now := len(digests)) <= limit and recording.reach(first + now) == first + now:
        digests.append(digest := recording.digest(first + now))
        if not period or digests[now - period] != digest:
            needed = max(needed, CONFIRMING_FACTOR * (now - since - period) if period else 0)
            period = now - last_seen.get(digest, now)
            since = now - period
        last_seen[digest] = now
        if period and not recording.has_ended and now - since >= 2 * period + needed:
            break
    if not period:
        return Ending("unknown")
    board = recording.board(first + since)
    is_empty = not (len(board.agents) or any(field.cells.any() for field in board.fields.values()))
    kind: Kind = "oscillator" if period > 1 else "empty" if is_empty else "still life"
    return Ending(kind, period, (0, 0), first + since)
