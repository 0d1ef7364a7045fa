"""SVG and PDF. `shapes.py` turns a picture into plain shapes, and each format writes those."""
