"""Clips that are made of other clips: panels, sequences and sheets."""
