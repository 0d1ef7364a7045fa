"""Makes the table and the gallery of a folder's batches. Nothing here runs a pattern or writes a file."""
