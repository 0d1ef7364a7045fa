"""What the user asks for: each option's declaration, its parser, and how layers of options merge."""

from lifeanim.options.merge import merge, with_preset
from lifeanim.options.schema import OPTIONS, PRESETS, WORLD_OPTIONS, Scene

__all__ = ["OPTIONS", "PRESETS", "WORLD_OPTIONS", "Scene", "merge", "with_preset"]
