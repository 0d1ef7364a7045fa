"""Clips: all that export, the FuncAnimation, the notebook and batches know of a film."""

from lifeanim.clips.clip import Clip
from lifeanim.clips.shot import Shot

__all__ = ["Clip", "Shot"]
