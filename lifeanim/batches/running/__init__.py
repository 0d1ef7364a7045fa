"""Does the work of a batch on worker processes or a cluster, and keeps the records to resume from."""
