"""What becomes of a pattern: its kind, period, displacement and settling time."""

from lifeanim.analysis.ending import DEFAULT_LIMIT, Ending, find_ending
from lifeanim.analysis.ships import action_box

__all__ = ["DEFAULT_LIMIT", "Ending", "action_box", "find_ending"]
