"""The inner loops of the tiles engine and HashLife. Importing any of them imports numba."""
