"""Works the window's controls as a person would, with no screen."""

import shlex
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import lifeanim as la
from lifeanim.clips import Clip
from lifeanim.opening import open_clip
from lifeanim.viewer.window.controls import LEFT, Controls
from lifeanim.viewer.window.origin import Origin
from lifeanim.viewer.window.screen.screen import BARS_HEIGHT, Screen, side_width
from lifeanim.viewer.window.session import Session
from lifeanim.viewer.window.toolkits import Toolkit


class FakeToolkit(Toolkit):
    text, file, title, closed = "", None, "", False

    def clipboard(self):
        return self.text

    def set_clipboard(self, text):
        self.text = text

    def choose_file(self):
        return self.file

    def set_title(self, title):
        self.title = title

    def toggle_full_screen(self):
        self.is_full_screen = not self.is_full_screen

    def close(self):
        self.closed = True


class User:
    """Places in the picture are pixels from its own top left corner."""

    everyone = ()

    def __init__(self, source="b!", watch=False, **options):
        if isinstance(source, str) and source == "b!":
            options = {"board": "80x40", "cell": 10} | options
        source = source._clip if isinstance(source, la.Animation) else source
        clip = source if isinstance(source, Clip) else open_clip(source, options)
        self.said, self.toolkit = [], FakeToolkit(Figure())
        self.session = Session(
            clip, self.toolkit, self.said.append, Origin(source, options) if watch else None
        )
        self.screen = Screen(self.session)
        self.controls = Controls(self.session, self.screen)
        width, height = self.player.best_size((1280, 720))
        self.resize(width + side_width(self.session), height + BARS_HEIGHT)
        User.everyone += (self,)

    @property
    def player(self):
        return self.session.player

    @property
    def generation(self):
        return self.player.picture.frame.generation

    @property
    def notice(self):
        return self.session.notices.current.text if self.session.notices.current else ""

    def look(self):
        self.screen.lay_out()
        self.session.refresh()
        self.screen.draw_panels()

    def resize(self, width, height):
        self.screen.size = width, height
        self.look()

    def play(self, frames):
        self.player.play(frames)
        self.look()

    def keys(self, *names):
        for name in names:
            self.controls.key(name)
            self.look()

    def go_to(self, number):
        self.keys(*str(number), "enter")

    def mark(self, first, last):
        self.go_to(first)
        self.keys("i")
        self.go_to(last)
        self.keys("o")

    def paste(self, text):
        self.toolkit.text = text
        self.keys("ctrl+v")

    def drag(self, *places, button=LEFT):
        top = self.screen.picture_box.y
        self.drag_in_window(*(place and (place[0], place[1] + top) for place in places), button=button)

    def drag_in_window(self, first, *others, button=LEFT):
        self.controls.press(button, first)
        for pixel in others:
            self.controls.move(pixel)
        self.controls.release()
        self.look()

    def targets(self):
        """The middle of each thing that can be clicked."""
        return {
            target: (box.x + box.width // 2, box.y + box.height // 2)
            for panel in self.screen.panels
            for box, target in panel.targets
        }

    def click(self, kind, **fields):
        (pixel,) = (
            pixel
            for target, pixel in self.targets().items()
            if target.kind == kind and all(getattr(target, name) == value for name, value in fields.items())
        )
        self.drag_in_window(pixel)

    def states(self):
        held = self.player.pattern().cells.expanded()
        return dict(
            zip(zip(held.xs.tolist(), held.ys.tolist(), strict=True), held.states.tolist(), strict=True)
        )

    def cells(self):
        return set(self.states())

    def picture(self):
        """The RGB between the bars, without what floats over it."""
        return self.player.picture.frame.rgb()

    def screenshot(self):
        self.screen.draw(pixels := np.zeros((*self.screen.size[::-1], 4), np.uint8))
        return pixels

    def export(self, key="e"):
        self.keys(key)
        self.session.saver.finish()
        self.session.poll()


def check_command(user, cli, name="lifeanim-1.gif"):
    """The printed command makes the very same file."""
    command = next(line for line in user.said if line.startswith("lifeanim render") and line.endswith(name))
    assert cli([*shlex.split(command)[1:-1], f"again-{name}"])[0] == 0
    assert Path(f"again-{name}").read_bytes() == Path(name).read_bytes()


def save_and_wait(user, name, text):
    Path(name).write_text(text)
    for _ in range(2):
        user.session.poll()
    user.look()
