"""The buttons' icons, as strokes and shapes on a grid of 16 by 16.

Each is a list of parts with a semicolon between them: `line x y ...`, `fill x y ...` for a polygon,
`dot x y radius`, or `arc x y radius from to`, in degrees clockwise from the right.
"""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

GRID = 16
STROKE = 1.4
SUPERSAMPLING = 6

_LENS = "arc 6.5 6.5 5 0 360; line 10.3 10.3 14.5 14.5"
ICONS = {
    "play": "fill 4 2 14 8 4 14",
    "pause": "fill 3.5 2.5 6.7 2.5 6.7 13.5 3.5 13.5; fill 9.3 2.5 12.5 2.5 12.5 13.5 9.3 13.5",
    "start": "line 3.5 3.5 3.5 12.5; fill 13 3 13 13 5 8",
    "back": "line 10 3.5 5.5 8 10 12.5",
    "forward": "line 6 3.5 10.5 8 6 12.5",
    "in": "line 6.5 2.5 3.5 2.5 3.5 13.5 6.5 13.5; fill 8 4.8 13 8 8 11.2",
    "out": "line 9.5 2.5 12.5 2.5 12.5 13.5 9.5 13.5; fill 8 4.8 3 8 8 11.2",
    "loop": "line 2 8 2 4.5 13.5 4.5; line 11 2 13.5 4.5 11 7; line 14 8.5 14 11.5 2.5 11.5; "
    "line 5 9 2.5 11.5 5 14",
    "open": "line 1.5 13 1.5 3 6 3 7.5 4.8 13 4.8 13 7; line 1.5 13 4 7.3 15 7.3 12.7 13 1.5 13",
    "save": "line 8 2 8 10; line 4.8 7 8 10.2 11.2 7; line 2.5 10.5 2.5 13.5 13.5 13.5 13.5 10.5",
    "undo": "line 5.5 2.5 2.3 5.7 5.5 8.9; line 2.5 5.7 10 5.7; arc 10 9.6 3.9 270 450; line 10 13.5 6 13.5",
    "redo": "line 10.5 2.5 13.7 5.7 10.5 8.9; line 13.5 5.7 6 5.7; arc 6 9.6 3.9 90 270; line 6 13.5 10 13.5",
    "draw": "line 2 14 2.8 10.4 11.2 2 14 4.8 5.6 13.2 2 14; line 9.4 3.8 12.2 6.6",
    "erase": "line 5 13.5 1.5 10 9 2.5 14.3 7.8 8.6 13.5; line 5 13.5 14.5 13.5; line 5 6.5 10.3 11.8",
    "select": "line 2.5 4.5 2.5 2.5 4.5 2.5; line 11.5 2.5 13.5 2.5 13.5 4.5; "
    "line 13.5 11.5 13.5 13.5 11.5 13.5; line 4.5 13.5 2.5 13.5 2.5 11.5; line 7.2 2.5 8.8 2.5; "
    "line 7.2 13.5 8.8 13.5; line 2.5 7.2 2.5 8.8; line 13.5 7.2 13.5 8.8",
    "pan": "line 8 1.5 8 14.5; line 1.5 8 14.5 8; line 6 3.3 8 1.3 10 3.3; line 6 12.7 8 14.7 10 12.7; "
    "line 3.3 6 1.3 8 3.3 10; line 12.7 6 14.7 8 12.7 10",
    "patterns": "dot 8 3.2 2; dot 12.8 8 2; dot 3.2 12.8 2; dot 8 12.8 2; dot 12.8 12.8 2",
    "clear": "line 2.5 4.5 13.5 4.5; line 6 4.5 6 2.2 10 2.2 10 4.5; line 3.8 4.5 4.5 14 11.5 14 12.2 4.5",
    "soup": "line 2.5 2.5 13.5 2.5 13.5 13.5 2.5 13.5 2.5 2.5; dot 5.4 5.4 1.1; dot 8 8 1.1; "
    "dot 10.6 10.6 1.1",
    "fit": "line 1.5 5 1.5 1.5 5 1.5; line 11 1.5 14.5 1.5 14.5 5; line 14.5 11 14.5 14.5 11 14.5; "
    "line 5 14.5 1.5 14.5 1.5 11; fill 6 6 10 6 10 10 6 10",
    "follow": "arc 8 8 5 0 360; dot 8 8 1.8; line 8 0.8 8 3; line 8 13 8 15.2; line 0.8 8 3 8; "
    "line 13 8 15.2 8",
    "grid": "line 5.5 2 5.5 14; line 10.5 2 10.5 14; line 2 5.5 14 5.5; line 2 10.5 14 10.5",
    "theme": "arc 8 8 6 0 360; fill 8 2 10.3 2.5 12.2 3.8 13.5 5.7 14 8 13.5 10.3 12.2 12.2 10.3 13.5 8 14",
    "full screen": "line 9.5 2.5 13.5 2.5 13.5 6.5; line 13.5 2.5 9.5 6.5; line 6.5 13.5 2.5 13.5 2.5 9.5; "
    "line 2.5 13.5 6.5 9.5",
    "help": "arc 8 5.3 3 180 400; line 10.3 7.2 8 9 8 10.3; dot 8 13.3 1.1",
    "search": _LENS,
    "zoom in": f"{_LENS}; line 4.3 6.5 8.7 6.5; line 6.5 4.3 6.5 8.7",
    "zoom out": f"{_LENS}; line 4.3 6.5 8.7 6.5",
    "plus": "line 4 8.5 12 8.5; line 8 4.5 8 12.5",
    "minus": "line 4 8.5 12 8.5",
    "close": "line 4 4 12 12; line 12 4 4 12",
    "more": "line 5 6.8 8 9.8 11 6.8",
    "turn": "arc 8 8.3 5.3 20 320; line 13 1.8 13 5.6 9.2 5.6",
    "mirror": "line 8 1.5 8 14.5; fill 6 4 6 12.5 1 12.5; line 10.5 5 10.5 12 14.5 12 10.5 5",
    "copy": "line 5.5 5.5 13.5 5.5 13.5 13.5 5.5 13.5 5.5 5.5; line 2.5 10.5 2.5 2.5 10.5 2.5",
    "paste": "line 5.5 3.5 3 3.5 3 14.5 13 14.5 13 3.5 10.5 3.5; line 5.5 2 10.5 2 10.5 5 5.5 5 5.5 2",
    "cut": "arc 4.3 12 2.2 0 360; arc 11.7 12 2.2 0 360; line 5.6 10.1 11.8 1.8; line 10.4 10.1 4.2 1.8",
}  # fmt: skip


@lru_cache(maxsize=256)
def icon_mask(name: str, side: int) -> Image.Image:
    """Return how much of each pixel an icon covers."""
    image = Image.new("L", (side * SUPERSAMPLING,) * 2)
    draw, scale = ImageDraw.Draw(image), side * SUPERSAMPLING / GRID
    for part in ICONS[name].split(";"):
        kind, *words = part.split()
        numbers = np.array(words, float)
        if kind == "dot":
            draw.circle(tuple(numbers[:2] * scale), numbers[2] * scale, 255)
            continue
        if kind == "arc":
            angles = np.radians(np.linspace(numbers[3], numbers[4], 40))
            numbers = numbers[:2] + numbers[2] * np.column_stack([np.cos(angles), np.sin(angles)])
        points = [(x, y) for x, y in (numbers.reshape(-1, 2) * scale).tolist()]
        if kind == "fill":
            draw.polygon(points, 255)
            continue
        draw.line(points, 255, round(STROKE * scale))
        for point in points:  # round ends and joints
            draw.circle(point, max(STROKE * scale / 2 - 0.5, 0), 255)
    return image.reduce(SUPERSAMPLING)
