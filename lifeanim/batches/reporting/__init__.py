"""Makes the table and the gallery of a batch. Nothing here runs a pattern or touches the folder."""
