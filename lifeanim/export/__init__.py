"""Frames to files, through imageio."""
