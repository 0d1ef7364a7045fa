"""The tiles engine, the seams that join its edges, and its threads."""
