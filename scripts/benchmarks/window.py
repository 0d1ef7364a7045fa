"""Frames a second in a TkAgg window. It needs a display, such as `xvfb-run` gives."""

import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks import baselines
from benchmarks.harness import Row, measure

WARM_UP, SECONDS = 1, 4


def rows(folder: Path, repeats: int) -> Iterator[Row]:
    """Yield this group's rows."""

    def rate(kind: str) -> float:
        runs = [measure([sys.executable, "-m", __name__, kind], 1) for _ in range(repeats)]
        return sorted(float(run.output.split()[-1]) for run in runs)[repeats // 2]

    ours, job = rate("1000"), "Window, standard job"
    for kind, baseline, goal in (("tutorial", "The tutorial way", 8), ("blit", "Blitted imshow", 3)):
        theirs = rate(kind)
        yield Row(job, baseline, f"{ours:.0f} fps", f"{theirs:.0f} fps", ours / theirs, goal)
    held = rate("60")
    yield Row(f"{job} at 60 fps", "The clock", f"{held:.1f} fps", "60 fps", held / 60, 0.99)
    held, job = rate("forest"), "Window, 200x200 forest with legend and curves at 60 fps"
    yield Row(job, "The clock", f"{held:.1f} fps", "60 fps", held / 60, 0.99)


def _count_frames(kind: str) -> None:
    """Print how often a second new pixels are handed to Tk. `kind` is a baseline, `forest`, or an fps."""
    import matplotlib
    from matplotlib import pyplot
    from matplotlib.backends.backend_tkagg import FigureCanvasTkAgg

    matplotlib.use("TkAgg")
    times: list[float] = []
    blit = FigureCanvasTkAgg.blit

    def counted(canvas: FigureCanvasTkAgg, bbox: Any = None) -> None:
        blit(canvas, bbox)
        times.append(time.perf_counter())
        if len(times) > 5:  # not while the window is being set up
            canvas.get_tk_widget().update_idletasks()  # or Tk may skip painting a frame that was counted
        if times[-1] - times[0] > WARM_UP + SECONDS:
            canvas.get_tk_widget().quit()

    FigureCanvasTkAgg.blit = counted  # type: ignore[method-assign]
    import lifeanim as la

    if kind.isdigit():
        la.animate("soup:200x200", seed=1, cell=4, theme="mono", fps=kind, frames=100_000).show()
    elif kind == "forest":
        # Four seconds of play pass the end of the model's own film, so the graph grows on the way.
        la.animate("forest-fire", seed=1, params={"size": 200}, cell=3, fps=60).show()
    else:
        _animation = baselines.matplotlib_animation(kind == "blit", 100_000, interval=1)
        pyplot.show()
    steady = [moment for moment in times if moment > times[0] + WARM_UP]
    print((len(steady) - 1) / (steady[-1] - steady[0]), flush=True)
    os._exit(0)  # on the way out matplotlib waits for Tk to fall idle, which a running animation never does


if __name__ == "__main__":
    _count_frames(sys.argv[1])
