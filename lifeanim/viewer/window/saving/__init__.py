"""Keeping what is on screen: as a pattern, or as a film and the command that makes it."""
