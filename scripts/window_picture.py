"""Takes the screenshot of the window that the manual shows. It needs Xvfb, xdotool and tkinter."""

import os
import subprocess
import sys
import time
from pathlib import Path

from PIL import Image, ImageGrab

PICTURE = Path(__file__).parents[1] / "docs/pictures/window.png"
ARGUMENTS = ["soup:128x52", "--seed", "4", "--symmetry", "D4", "--cell", "10", "--until", "300"]
WINDOW = (0, 0, 1280, 648)  # the picture and its bars
KEYS = "5 0 Return i 1 5 0 Return o 9 0 Return"  # mark a clip, and go to a moment within it
SETTLING_SECONDS = 2  # for which the window must stay the same


def main() -> None:
    """Open the window on a virtual screen, type the keys, and save what it then shows."""
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1200x24", "-dpi", "96", "-nolisten", "tcp"]
    with subprocess.Popen([*screen, "-noreset"], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        os.environ.update(DISPLAY=f":{server.stdout.readline().strip()}", MPLBACKEND="TkAgg")
        window = subprocess.Popen([sys.executable, "-m", "lifeanim", "preview", *ARGUMENTS])
        try:
            find = "search --sync --onlyvisible --name lifeanim"
            _xdotool(f"{find} windowmove 0 0 windowfocus mousemove 1500 1100 sleep 1")
            _xdotool(f"key {KEYS}")
            _settled_picture().save(PICTURE, optimize=True)
        finally:
            window.terminate()
            window.wait()
            server.terminate()


def _xdotool(line: str) -> None:
    """Work the pointer and the keyboard."""
    subprocess.run(["xdotool", *line.split()], check=True, timeout=60)


def _settled_picture() -> Image.Image:
    """Return the window's pixels, once they have stopped changing."""
    before = None
    while (now := ImageGrab.grab(WINDOW, xdisplay=os.environ["DISPLAY"])) != before:
        before = now
        time.sleep(SETTLING_SECONDS)
    return now


if __name__ == "__main__":
    main()
