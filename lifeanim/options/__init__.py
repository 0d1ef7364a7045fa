"""What the user asks for: each option's declaration, its parser, and how layers of options merge."""

from lifeanim.options.merge import check_options, merge, with_preset
from lifeanim.options.schema import MODEL_OPTIONS, OPTIONS, OUTPUT_OPTIONS, PRESETS, WORLD_OPTIONS, Options

__all__ = [
    "MODEL_OPTIONS",
    "OPTIONS",
    "OUTPUT_OPTIONS",
    "PRESETS",
    "WORLD_OPTIONS",
    "Options",
    "check_options",
    "merge",
    "with_preset",
]
