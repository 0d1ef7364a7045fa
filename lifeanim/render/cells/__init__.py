"""Drawing cells as squares, discs or hexagons, from near or far, with their growth and their envelope."""
