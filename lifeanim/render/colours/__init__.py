"""Themes, the palettes that are made from them, and the colours of states."""
