"""Takes the screenshots of the window that the manual shows. It needs Xvfb, xdotool and tkinter."""

import os
import subprocess
import sys
import time
from pathlib import Path

from PIL import Image, ImageGrab

FOLDER = Path(__file__).parents[1] / "docs/pictures"
# The arguments of `preview`, and the keys to type. The first mark a clip, and go to a moment within it.
PICTURES = {
    "window.png": (
        "soup:128x52 --seed 4 --symmetry D4 --cell 10 --until 300",
        "5 0 Return i 1 5 0 Return o 9 0 Return",
    ),
    "window-model.png": ("forest-fire --seed 1 --size 1000x520", "1 0 5 Return"),
}
SETTLING_SECONDS = 2  # for which the window must stay the same


def main() -> None:
    """Open each window on a virtual screen, type the keys, and save what it then shows."""
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1200x24", "-dpi", "96", "-nolisten", "tcp"]
    with subprocess.Popen([*screen, "-noreset"], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        os.environ.update(DISPLAY=f":{server.stdout.readline().strip()}", MPLBACKEND="TkAgg")
        try:
            for name, (arguments, keys) in PICTURES.items():
                _picture_of(arguments, keys).save(FOLDER / name, optimize=True)
        finally:
            server.terminate()


def _picture_of(arguments: str, keys: str) -> Image.Image:
    """Return the pixels of a window after some keys."""
    with subprocess.Popen([sys.executable, "-m", "lifeanim", "preview", *arguments.split()]) as window:
        try:
            find = "search --sync --onlyvisible --name lifeanim"
            _xdotool(f"{find} windowmove 0 0 windowfocus mousemove 1500 1100 sleep 1")
            _xdotool(f"key {keys}")
            picture = _settled_picture()
            return picture.crop(picture.getbbox())  # the screen around it is black
        finally:
            window.terminate()


def _xdotool(line: str) -> None:
    """Work the pointer and the keyboard."""
    subprocess.run(["xdotool", *line.split()], check=True, timeout=60)


def _settled_picture() -> Image.Image:
    """Return the screen's pixels, once they have stopped changing."""
    before = None
    while (now := ImageGrab.grab(xdisplay=os.environ["DISPLAY"])) != before:
        before = now
        time.sleep(SETTLING_SECONDS)
    return now


if __name__ == "__main__":
    main()
