"""A reader for each format, and `detection`, which picks one by the content."""
