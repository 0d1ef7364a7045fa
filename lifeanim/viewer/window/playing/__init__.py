"""Moving through time: the players, the clock, the camera, and what is remembered of a run."""
