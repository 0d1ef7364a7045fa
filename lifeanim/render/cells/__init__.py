"""Drawing cells as squares, discs or hexagons, from near or far, with their motion and their envelope."""
