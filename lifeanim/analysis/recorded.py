"""Finds the ending of a user's own simulation, from its boards alone."""

from hashlib import blake2b

from lifeanim.analysis.ending import Ending, Kind
from lifeanim.life.rule.recorded import Recorded

CONFIRMING_GENERATIONS = 64  # a run that has not ended may be random, so a repeat must last this long


def recorded_ending(rule: Recorded, limit: int) -> Ending:
    """Return the cycle that the first `limit` generations keep to, until they end or for long enough."""
    recording = rule.recording
    digests: list[bytes] = []
    last_seen: dict[bytes, int] = {}
    since = period = 0  # of the cycle that the latest boards keep to
    while len(digests) <= limit and recording.has(rule.generation + len(digests)):
        now, board = len(digests), recording.board(rule.generation + len(digests))
        digests.append(
            digest := blake2b(board.dtype.char.encode() + board.tobytes(), digest_size=16).digest()
        )
        if not period or digests[now - period] != digest:
            period = now - last_seen.get(digest, now)
            since = now - period
        last_seen[digest] = now
        if period and recording.length is None and now - since >= 2 * period + CONFIRMING_GENERATIONS:
            break
    if not period:
        return Ending("unknown")
    kind: Kind = "oscillator" if period > 1 else "still life" if board.any() else "empty"
    return Ending(kind, period, (0, 0), since)
