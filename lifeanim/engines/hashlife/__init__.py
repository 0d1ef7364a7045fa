"""The HashLife engine, its memory, and its conversions to and from patterns."""
