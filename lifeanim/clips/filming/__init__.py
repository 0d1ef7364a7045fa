"""Drawing a shot's frames, with the counts and labels that lie over its cells."""
