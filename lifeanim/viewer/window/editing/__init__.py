"""Changing the world: drawing, stamps, the selection, the rule and the board."""
