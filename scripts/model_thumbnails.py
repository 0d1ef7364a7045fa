"""Makes the small pictures of the built-in models that the window's catalogue shows."""

from pathlib import Path

from PIL import Image, ImageOps

import lifeanim as la
from lifeanim.models.files import built_in_models

FOLDER = Path(__file__).parents[1] / "lifeanim/viewer/window/screen/thumbnails"
SIZE, COLOURS = (156, 99), 32
MOMENTS = {"evacuation": 0.25, "sir": 0.4, "traffic": 1}  # as shares of their films


def main() -> None:
    """Save the middle of one frame of each model, with no text."""
    FOLDER.mkdir(exist_ok=True)
    for name in built_in_models():
        film = la.animate(name, seed=1).replace(
            legend=False, curves=None, graph=False, title=None, caption=None
        )
        frames = list(film.frames())
        image = Image.fromarray(frames[round((len(frames) - 1) * MOMENTS.get(name, 0.7))].rgb())
        ImageOps.fit(image, SIZE, Image.Resampling.BOX).quantize(COLOURS).save(
            FOLDER / f"{name}.png", optimize=True
        )


if __name__ == "__main__":
    main()
