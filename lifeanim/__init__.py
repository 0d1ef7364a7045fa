"""Conway's Game of Life as animations."""
