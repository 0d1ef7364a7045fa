"""A shot's chapters and subtitles."""

from lifeanim.clips.clip import Chapter, Subtitle
from lifeanim.direction.cues import with_frames
from lifeanim.direction.simulation import Simulation
from lifeanim.direction.timeline import Timeline
from lifeanim.engines.world import World
from lifeanim.render.overlays.templates import fill_template, has_placeholders


def narration(simulation: Simulation, timeline: Timeline) -> tuple[tuple[Chapter, ...], tuple[Subtitle, ...]]:
    """Return a chapter for each cue, or else one for the shot, and a subtitle for each cue that speaks."""
    options, count_from = simulation.options, simulation.options.count_from or 0
    world: World | None = None

    def filled(template: str, generation: int) -> str:
        nonlocal world
        if not has_placeholders(template):
            return fill_template(template, {})
        world = world or simulation.launcher()()
        world.advance(generation - world.generation)
        return fill_template(template, simulation.text_values(world, generation))

    title = filled(options.title, timeline.start) if options.title else simulation.about.name or ""
    chapters, subtitles = [], []
    for cue, source_frames in with_frames(options, timeline):
        if frames := timeline.frames_among(source_frames):
            generation = timeline.generation(source_frames[-1])
            if text := filled(cue.get("say", ""), generation):
                subtitles.append(Subtitle(frames[0], frames[-1], text))
            unspoken = f"{'To generation' if 'to' in cue else 'Generation'} {generation + count_from:,}"
            chapters.append(Chapter(frames[0], text or (unspoken if frames[0] else title), count_from))
    return tuple(chapters) or (Chapter(0, title, count_from),), tuple(subtitles)
