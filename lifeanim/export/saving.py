"""Saves a scene to several files at once: all of them, or none."""

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from lifeanim.engines import launch
from lifeanim.errors import LifeanimError, UsageError
from lifeanim.export.atomic import Staging, write_failure
from lifeanim.export.budget import Rung, first_that_fits, rungs
from lifeanim.export.formats import Output, Target
from lifeanim.export.plugin import Film, Pixels
from lifeanim.plan import Director, Plan
from lifeanim.sources import rle

log = logging.getLogger("lifeanim")

Route = Callable[[Plan, int, Callable[[Pixels], None]], None]  # hands over the first so many frames
Progress = Callable[[int, int], None]  # frames done, and frames in all


@dataclass(frozen=True)
class Saved:
    """What was written. `size` is in pixels, and None for RLE; `seconds` is None for what does not play."""

    path: Path
    size: tuple[int, int] | None
    frames: int
    seconds: float | None
    bytes: int


def direct_route(plan: Plan, count: int, deliver: Callable[[Pixels], None]) -> None:
    for frame in plan.frames(count):
        deliver(frame.indices)


class _OverBudget(Exception):
    pass


class Recording:
    """One call of `save`. Every file stays staged until the last is complete."""

    def __init__(
        self, director: Director, route: Route, recipe: str | None, progress: Progress | None
    ) -> None:
        self._director, self._route, self._recipe, self._progress = director, route, recipe, progress
        self._scene = director.scene
        self._stagings: list[Staging] = []
        self._cleanup = ExitStack()

    def save(self, paths: Sequence[str | Path]) -> list[Saved]:
        targets = list(dict.fromkeys(map(Target.checked, paths)))
        self._check(targets)
        saved: list[Saved] = []
        with self._cleanup:
            for director, group in self._shared_runs(
                [target for target in targets if target.kind != "pattern"]
            ):
                saved += self._within_limits(director, group)
            saved += [self._pattern(target) for target in targets if target.kind == "pattern"]
            try:
                for staging in self._stagings:
                    staging.publish()
            except OSError as error:
                raise LifeanimError(
                    f"Cannot replace {error.filename2 or error.filename}: {error.strerror}."
                ) from error
        order = [target.path for target in targets]
        return sorted(saved, key=lambda one: order.index(one.path))

    def _check(self, targets: list[Target]) -> None:
        if not targets:
            raise UsageError("Give at least one file to save to.")
        if self._scene.transparent and any(target.suffix == ".mp4" for target in targets):
            raise UsageError(
                "MP4 cannot be transparent. Use .webm, .webp, .apng or .gif, or leave out transparent."
            )

    def _shared_runs(self, targets: list[Target]) -> list[tuple[Director, list[Target]]]:
        """Targets share one run, but for a still that the film does not begin with, and byte budgets."""
        director, scene = self._director, self._scene
        stills = [target for target in targets if target.kind == "still"]
        timed = scene.has_length or scene.seamless or scene.keyframes
        runs = [(director, targets)]
        if stills and not timed and (stills == targets or director.timeline.start != (scene.start or 0)):
            still = Director(scene.overlaid({"frames": 1}), director.pattern)
            runs = [(director, [target for target in targets if target not in stills]), (still, stills)]
        if scene.max_size:
            return [(director, [target]) for director, group in runs for target in group]
        return [run for run in runs if run[1]]

    def _within_limits(self, director: Director, targets: list[Target]) -> list[Saved]:
        limit, kinds = self._scene.max_size, {target.kind for target in targets}
        if not limit and self._scene.preset != "wiki":
            staging = self._staged()
            self._stagings.append(staging)
            return self._record(Rung(director.plan(), 0), targets, staging)

        results: list[tuple[Staging, list[Saved]]] = []

        def fits(rung: Rung) -> bool:
            staging = self._staged()
            with suppress(_OverBudget):
                results.append((staging, self._record(rung, targets, staging)))
                return True
            return False

        candidates, full = rungs(director, "video" in kinds, kinds != {"still"}), director.plan()
        rung = first_that_fits(candidates, fits)
        if rung is None:
            tried = ", ".join(candidates[-1].changes_from(full))
            raise LifeanimError(
                f"{targets[0].path} cannot be brought within max_size, {limit:,} bytes"
                f"{', even with ' + tried if tried else ''}. Allow more, or give a shorter run or a view."
            )
        if changes := rung.changes_from(full):
            log.warning("To make %s fit: %s.", targets[0].path, ", ".join(changes))
        self._stagings.append(results[-1][0])
        return results[-1][1]

    def _record(self, rung: Rung, targets: list[Target], staging: Staging) -> list[Saved]:
        plan, scene = rung.plan, self._scene
        plays = scene.plays if isinstance(scene.plays, int) else None
        film = Film(
            plan.timeline.fps,
            None if scene.axes else plan.look.palette.rgba,
            bool(scene.transparent),
            scene.hold or Fraction(0),
            plays,
            scene.quality or "standard",
            rung.coarsening,
            self._recipe,
        )
        count = 1 if all(target.kind == "still" for target in targets) else plan.timeline.frames
        with ExitStack() as stack:
            outputs = [stack.enter_context(closing(Output(target, film, staging))) for target in targets]
            self._play(plan, count, outputs, film)
            for output in outputs:
                output.finish()
                self._weigh(output)
        return [_saved(output, plan, film) for output in outputs]

    def _play(self, plan: Plan, count: int, outputs: list[Output], film: Film) -> None:
        """A video has no loop flag, so it is written once for each play."""
        videos = [output for output in outputs if output.target.kind == "video"]
        plays = (film.plays or 1) if videos else 1
        held = round(film.hold * film.fps) if videos else 0  # players expect one frame rate throughout
        done = 0

        def deliver(pixels: Pixels) -> None:
            nonlocal done
            for output in outputs if done < count else videos:
                output.write(pixels)
                self._weigh(output)
            done += 1
            for output in videos * held if done % count == 0 else ():
                output.write(pixels)
            if self._progress:
                self._progress(done, count * plays)

        for _ in range(plays):
            self._route(plan, count, deliver)

    def _weigh(self, output: Output) -> None:
        if self._scene.max_size and output.size > self._scene.max_size:
            raise _OverBudget

    def _pattern(self, target: Target) -> Saved:
        universe = launch(self._director.pattern, self._scene.engine)
        universe.advance(self._scene.start or 0)
        data = rle.dumps(universe.snapshot()).encode()
        if self._scene.max_size and len(data) > self._scene.max_size:
            raise LifeanimError(
                f"{target.path} needs {len(data):,} bytes, more than max_size, and cannot shrink."
            )
        self._stagings.append(self._staged())
        try:
            with self._stagings[-1].open(target.path) as file:
                file.write(data)
        except OSError as error:
            raise write_failure(target.path, error) from error
        return Saved(target.path, None, 1, None, len(data))

    def _staged(self) -> Staging:
        return self._cleanup.enter_context(Staging())


def _saved(output: Output, plan: Plan, film: Film) -> Saved:
    (width, height), kind = plan.size, output.target.kind
    size = (width + width % 2, height + height % 2) if kind == "video" else plan.size
    seconds = {"video": output.frames / film.fps, "animation": output.frames / film.fps + film.hold}.get(kind)
    return Saved(
        output.target.path, size, output.frames, None if seconds is None else float(seconds), output.size
    )
