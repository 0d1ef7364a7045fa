"""Drawing a session as pixels, and telling what lies under the pointer."""
