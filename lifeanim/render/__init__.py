"""From cells to pixels: themes, ages and trails, views, the raster and the caption band."""
