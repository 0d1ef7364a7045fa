"""The two kinds of `Simulation`: a pattern under a rule that lifeanim runs, and a user's own model."""

from lifeanim.simulations.opening import open_simulation, report_new_seed, uses_seed

__all__ = ["open_simulation", "report_new_seed", "uses_seed"]
