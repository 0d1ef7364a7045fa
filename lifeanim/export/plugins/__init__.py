"""Our imageio plugins, which write one format each."""
