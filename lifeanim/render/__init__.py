"""From cells to pixels. `painter` shades a view of a world as a `Picture`, and `drawing` gives its pixels."""
