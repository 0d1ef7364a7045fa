"""Reads what a batch is to do, from a manifest, a spreadsheet or arguments, and checks all of it."""
