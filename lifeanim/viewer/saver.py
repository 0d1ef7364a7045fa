"""Saves the window's world as RLE, or exports it as a GIF, into the current folder under a new name."""

import os
import shlex
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from pathlib import Path

from lifeanim.clips import Shot
from lifeanim.errors import LifeanimError
from lifeanim.export.atomic import write_failure
from lifeanim.export.saving import save
from lifeanim.options import Scene
from lifeanim.sources import rle
from lifeanim.viewer.axes import as_saved
from lifeanim.viewer.editor import Editor

_CARRIED_OVER = (
    *("frames", "duration", "hold", "plays"),
    *("theme", "shape", "grid", "caption", "graph", "transparent", "axes"),
)


class Saver:
    """Exports run one after another on a thread, which outlives the window."""

    def __init__(self, announce: Callable[[str], None]) -> None:
        self._announce = announce
        self._thread = ThreadPoolExecutor(1)
        self._exports: list[Future[str]] = []
        self._abandoned = False

    def save(self, editor: Editor) -> str:
        path = _save_pattern(editor)
        self._announce(_command(path, _scene_of(editor)))
        return f"Saved {path}."

    def export(self, editor: Editor) -> str:
        """The GIF is made from the saved pattern, just as the printed command makes it."""
        scene, path = _scene_of(editor), _save_pattern(editor)
        self._announce(_command(path, scene))
        self._exports.append(self._thread.submit(self._record, path.absolute(), scene))
        return f"Exporting {path.with_suffix('.gif')}..."

    def news(self) -> str | None:
        """Of an export that has ended since the last call."""
        return self._exports.pop(0).result() if self._exports and self._exports[0].done() else None

    def finish(self) -> None:
        """Waits for the exports. Ctrl-C gives them up."""
        try:
            self._thread.shutdown()
        finally:
            self.abandon()

    def abandon(self) -> None:
        self._abandoned = True

    def _record(self, path: Path, scene: Scene) -> str:
        gif = path.with_suffix(".gif")

        def carry_on(done: int, total: int) -> None:
            if self._abandoned:
                raise LifeanimError("Interrupted.")
            if os.path.lexists(gif):
                raise LifeanimError("Something else has taken its name.")

        try:
            save(as_saved(Shot.of(path, scene)), [gif], carry_on)
            outcome = f"Exported {gif.name}."
        except LifeanimError as error:
            outcome = f"{gif.name} was not written: {error}"
        self._announce(outcome)
        return outcome


def _save_pattern(editor: Editor) -> Path:
    data = rle.dumps(editor.pattern()).encode()
    paths = (Path(f"lifeanim-{number}.rle") for number in count(1))
    path = next(p for p in paths if not os.path.lexists(p) and not os.path.lexists(p.with_suffix(".gif")))
    try:
        file = path.open("xb")
        try:
            with file:
                file.write(data)
        except OSError:
            path.unlink()
            raise
    except OSError as error:
        raise write_failure(path, error) from None
    return path


def _scene_of(editor: Editor) -> Scene:
    """A film of what the window shows, from this generation on."""
    view, board = editor.view, editor.painter.crop
    cells = (board and board.overlap(view.cells)) or view.cells
    options = {name: getattr(editor.scene, name) for name in _CARRIED_OVER}
    options |= {
        "view": cells,
        "fps": min(editor.fps, 1000),
        "step": editor.step if editor.step != 1 else None,
    }
    if view.zoom >= 1:
        return Scene(**options, cell=round(view.zoom))
    return Scene(**options, size=(view.width, view.height))


def _command(path: Path, scene: Scene) -> str:
    return shlex.join(["lifeanim", "render", str(path), *scene.flags(), "-o", str(path.with_suffix(".gif"))])
