"""What becomes of a pattern: its kind, period, displacement and settling time, and the objects it leaves."""

from lifeanim.analysis.census import count_objects, objects_in
from lifeanim.analysis.ending import DEFAULT_LIMIT, GROWING_KINDS, Ending, Findings, Progress, examine

__all__ = [
    "DEFAULT_LIMIT",
    "GROWING_KINDS",
    "Ending",
    "Findings",
    "Progress",
    "count_objects",
    "examine",
    "objects_in",
]
