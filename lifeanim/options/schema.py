"""Declares each option once. Flags, TOML keys, recipes and help all derive from these declarations."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from dataclasses import field as dataclass_field
from fractions import Fraction
from typing import Any, Literal

from lifeanim.engines import ENGINES
from lifeanim.errors import UsageError
from lifeanim.life.box import Box
from lifeanim.life.limits import MAX_BOARD_CELLS, MAX_GENERATION
from lifeanim.life.rule.rule_file import MAX_RULE_FILE
from lifeanim.options import compound, models, parsers
from lifeanim.options import cues as cue_parsers
from lifeanim.options.compound import CAMERAS
from lifeanim.options.limits import MAX_CELL, MAX_FRAMES, MAX_SECONDS, MAX_TEXT
from lifeanim.options.parsers import number, offering, one_of, switch, whole, word_or
from lifeanim.render.camera import Keyframe
from lifeanim.render.colours.theme import THEMES, ThemeChoice, find_theme
from lifeanim.sources import MAX_SEED, SHADES, SYMMETRIES

PRESETS: dict[str, dict[str, Any]] = {
    "readme": {"max_size": "2MB"},
    "wiki": {"theme": "wiki"},
    "slides": {"size": "1280x720", "theme": "frost"},
    "1080p": {"size": "1920x1080", "fps": 30},
    "4k": {"size": "3840x2160", "fps": 30},
    "short": {"size": "1080x1920", "fps": 30},
}


@dataclass(frozen=True)
class Option:
    """One option's declaration."""

    group: str
    metavar: str | None  # None for a switch
    parser: parsers.Parser
    help: str
    displaces: tuple[str, ...] = ()  # options of lower precedence that giving this one drops


def _option(*declaration: Any, displaces: tuple[str, ...] = ()) -> Any:
    """Declare a field of `Options` as an option, with the fields of `Option`."""
    return dataclass_field(default=None, metadata={"option": Option(*declaration, displaces=displaces)})  # type: ignore[misc]


_generation = whole(0, MAX_GENERATION)


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options that were given, parsed and checked. The rest are None, and are left to `direction`."""

    # fmt: off
    rule: str | Callable[..., Any] | None = _option(
        "World", "RULE", parsers.function_or(parsers.path_or_text(MAX_RULE_FILE)),
        "Such as B36/S23, HighLife, WireWorld or a .rule file. Default: the source's, else B3/S23.",
    )
    rules: str | None = _option(
        "World", "FOLDER", parsers.folder, "A folder of .rule files. Default: ./rules."
    )
    board: tuple[int | None, int | None] | Literal["infinite"] | None = _option(
        "World", "WxH", word_or("infinite", parsers.board(MAX_BOARD_CELLS)),
        "A board's size, `160x` or `x90` for an image or lettering, or `infinite`. Default: the source's.",
    )
    edges: Literal["wrap", "dead"] | None = _option(
        "World", "wrap|dead", one_of(("wrap", "dead")), "What lies past a board's edge. Default: wrap."
    )
    seed: int | None = _option(
        "World", "N", whole(0, MAX_SEED),
        "Picks a soup, or a model's random numbers. Default: one is drawn and reported.",
    )
    density: Fraction | None = _option(
        "World", "SHARE", number(0, 1), "The chance that a cell of a soup is alive. Default: 0.35."
    )
    symmetry: str | None = _option(
        "World", "NAME", one_of(SYMMETRIES), f"A soup's symmetry: {', '.join(SYMMETRIES)}."
    )
    alive: str | None = _option(
        "World", "WHICH", offering(SHADES, parsers.symbol),
        "What is alive: an image's `dark`, `light` or `opaque` pixels, or a grid's symbol. Default: chosen.",
    )
    dither: bool | None = _option("World", None, switch, "Turn an image's greys into densities of cells.")
    font: str | None = _option(
        "World", "FONT", parsers.font, "A font's file or family, for `text:` and for text in the picture."
    )
    params: dict[str, Any] | None = _option(
        "World", "NAME=VALUE,...", models.params, "A model's parameters, such as growth=0.02,size=100."
    )
    observe: Callable[[Any], Any] | None = _option(
        "World", "FUNCTION", models.function, "In Python: a function from a model's state to its board."
    )
    time_axis: int | None = _option(
        "World", "N", whole(-4, 3), "The axis of an array that is time: -1 for [y, x, t], or 0 for [t, x]."
    )
    engine: str | None = _option(
        "World", "NAME", one_of(ENGINES), f"{', '.join(ENGINES)}. It changes speed, never a pixel."
    )

    start: int | None = _option("Time", "N", _generation, "The first generation shown. Default: 0.")
    count_from: int | None = _option(
        "Time", "N", _generation, "The number that {generation} shows for generation 0. Default: 0."
    )
    step: Fraction | None = _option(
        "Time", "N", number(1e-6, MAX_GENERATION), "Generations per frame, such as 10 or 1/8. Default: 1.",
        displaces=("speed",),
    )
    speed: Fraction | None = _option(
        "Time", "N", cue_parsers.speed, "Generations a second, whatever `fps` is.", displaces=("step",)
    )
    cues: tuple[dict[str, Any], ...] | None = _option(
        "Time", "JSON", cue_parsers.cues,
        "A story in order: a list with `to`, `seconds` or `speed`, `view`, `say` and `labels` in each.",
        displaces=("frames", "duration", "until", "step", "seamless"),
    )
    frames: int | None = _option(
        "Time", "N", whole(1, MAX_FRAMES), "The length in frames.", displaces=("duration",)
    )
    duration: Fraction | None = _option(
        "Time", "SECONDS", parsers.seconds(0.001, MAX_SECONDS),
        "The length in seconds.", displaces=("frames",),
    )
    until: int | Literal["settled"] | None = _option(
        "Time", "N", word_or("settled", _generation),
        "The last generation shown, or `settled`. With a length, it sets the step.", displaces=("seamless",),
    )
    fps: Fraction | None = _option(
        "Time", "N", number(0.01, 1000), "Frames per second. Default: 20, and slower for a very short film."
    )
    seamless: bool | None = _option(
        "Time", None, switch,
        "One perfect loop, or an error that says why there is none.", displaces=("until",),
    )
    order: str | None = _option(
        "Time", "NAME", one_of(("forward", "reverse", "bounce")),
        "`forward`, `reverse`, or `bounce`: there and back. Default: forward.",
    )
    smooth: bool | None = _option(
        "Time", None, switch, "Cells grow and shrink between generations. The default step becomes 1/8."
    )
    pause: Fraction | None = _option(
        "Time", "SECONDS", parsers.seconds(0, 3600), "Seconds added to the first frame. Default: 0."
    )
    hold: Fraction | None = _option(
        "Time", "SECONDS", parsers.seconds(0, 3600), "Seconds added to the last frame. Default: 0."
    )
    plays: int | Literal["forever"] | None = _option(
        "Time", "N", word_or("forever", whole(1, 65535)), "Times to play. Default: forever; a video, once."
    )

    cell: int | None = _option("Picture", "PIXELS", whole(1, MAX_CELL), "Pixels per cell.")
    size: tuple[int, int] | None = _option(
        "Picture", "WxH", parsers.size,
        "The output's size: exactly, by a name such as 720p, or as an aspect such as 9:16.",
        displaces=("cell",),
    )
    view: Box | None = _option(
        "Picture", "X,Y,W,H", parsers.box, "A fixed window, in cells.", displaces=("camera",)
    )
    camera: str | tuple[Keyframe, ...] | None = _option(
        "Picture", "NAME", offering(CAMERAS, compound.camera),
        "`fixed` holds the whole run, `fit` follows the action, `track` a spaceship; or keyframes as JSON.",
        displaces=("view",),
    )
    theme: ThemeChoice | None = _option(
        "Picture", "NAME", offering(THEMES, compound.theme),
        "A theme, a matplotlib colormap, or colours: BACKGROUND,ALIVE,... or one a value. Default: mint.",
    )
    value_range: tuple[Fraction, Fraction] | None = _option(
        "Picture", "LOW,HIGH", parsers.interval,
        "For a model: the values at the ends of the colour ramp. Default: its lowest and highest.",
    )
    states: dict[float, str] | None = _option(
        "Picture", "NAMES", models.states,
        "Names for the values 0, 1, 2..., or by value, such as -1=down,1=up.",
    )
    legend: bool | None = _option(
        "Picture", None, switch, "Swatches with names, or a colour bar. Default: with states."
    )
    field: str | None = _option(
        "Picture", "NAME", models.field, "For a model with several fields: the one to show. Default: all."
    )
    shape: str | None = _option(
        "Picture", "square|round|hex", one_of(("square", "round", "hex")),
        "The shape of a cell. Default: hex under a hexagonal rule, else square.",
    )
    envelope: bool | None = _option("Picture", None, switch, "Tint every cell that has ever lived.")
    grid: bool | None = _option(
        "Picture", None, switch, "Grid lines. Default: as the theme has it, from 5 pixels a cell."
    )
    title: str | None = _option(
        "Picture", "TEXT", parsers.text(MAX_TEXT),
        "A heading over the cells, with the fields of caption.",
    )
    caption: str | None = _option(
        "Picture", "TEXT", parsers.text(MAX_TEXT),
        "Text under the cells, with {generation}, {population}, {rule}, {name}, and any count or value.",
    )
    labels: tuple[dict[str, Any], ...] | None = _option(
        "Picture", "JSON", cue_parsers.labels,
        "A list of labels, each with `at`, `box`, `cells` or `arrow`; also `text`, `fill` and `spotlight`.",
    )
    counts: bool | None = _option(
        "Picture", None, switch, "Each cell shows its number of live neighbours, coloured by its fate."
    )
    graph: bool | None = _option(
        "Picture", None, switch,
        "A plot under the cells: of a model's values or states, or else of the population.",
    )
    curves: tuple[str, ...] | None = _option(
        "Picture", "NAMES", models.curves, "The counts or values to plot, such as infected,recovered."
    )
    transparent: bool | None = _option("Picture", None, switch, "No background. MP4 cannot do this.")
    axes: bool | None = _option("Picture", None, switch, "Draw in a matplotlib figure, with axes and ticks.")

    sheet: tuple[int, int] | str | None = _option(
        "Output", "COLUMNSxROWS", compound.sheet,
        "For .png, .svg and .pdf: that many frames from `start`, `step` apart; or generations: 0,10,50.",
    )
    quality: str | None = _option(
        "Output", "NAME", one_of(("draft", "standard", "high")),
        "For video: draft, standard or high. Default: standard.",
    )
    max_size: int | None = _option(
        "Output", "BYTES", parsers.byte_count,
        "Such as 2MB or 500kB: trade cell size, colours and step to fit.",
    )
    preset: str | None = _option(
        "Output", "NAME", one_of(PRESETS), f"Settings for a destination: {', '.join(PRESETS)}."
    )
    recipe: bool | None = _option(
        "Output", None, switch, "Embed the pattern and options, so the file can be made again. Default: yes."
    )
    # fmt: on

    def __post_init__(self) -> None:
        """Parse each value, and refuse options that contradict each other."""
        for name, value in self.given().items():
            object.__setattr__(self, name, parsers.parse(name, OPTIONS[name].parser, value))
        if contradiction := self._contradiction():
            raise UsageError(contradiction)

    def given(self) -> dict[str, Any]:
        """Return the options that were given, with their parsed values."""
        return {name: value for name, value in vars(self).items() if value is not None}

    def as_data(self) -> dict[str, Any]:
        """Return what was given as JSON data, which `merge` reads back."""
        return {name: parsers.plain(value) for name, value in self.given().items()}

    def world(self) -> dict[str, Any]:
        """Return the keyword arguments for `sources.load`."""
        given = {name: getattr(self, name) for name in WORLD_OPTIONS if name not in MODEL_OPTIONS}
        theme = find_theme(self.theme)
        return given | {
            "density": None if self.density is None else float(self.density),
            "light_cells": sum(theme.alive[0]) > sum(theme.background),
        }

    @property
    def keyframes(self) -> tuple[Keyframe, ...]:
        """The camera's keyframes, if it has any."""
        return self.camera if isinstance(self.camera, tuple) else ()

    @property
    def has_speeds(self) -> bool:
        """Whether the camera's keyframes set the pace. If any has a speed, the first has."""
        return bool(self.keyframes) and self.keyframes[0].speed is not None

    @property
    def has_cued_views(self) -> bool:
        """Whether the cues move the camera."""
        return any("view" in cue for cue in self.cues or ())

    @property
    def all_labels(self) -> list[dict[str, Any]]:
        """The shot's own labels, and those of its cues."""
        return [*(self.labels or ()), *(label for cue in self.cues or () for label in cue.get("labels", ()))]

    @property
    def sayings(self) -> list[str]:
        """What the cues say."""
        return [cue["say"] for cue in self.cues or () if cue.get("say")]

    @property
    def has_length(self) -> bool:
        """Whether the film's length was given, in any way."""
        return bool(self.frames or self.duration or self.cues) or self.until is not None

    @property
    def is_timed(self) -> bool:
        """Whether the options fix the film's timeline, so that the source need not be looked at for one."""
        return self.has_length or bool(self.keyframes)

    @property
    def has_legend(self) -> bool:
        """Whether there is to be a legend."""
        return bool(self.states) if self.legend is None else self.legend

    @property
    def has_graph(self) -> bool:
        """Whether there is to be a graph."""
        return bool(self.curves) if self.graph is None else self.graph

    @property
    def zooms(self) -> bool:
        """Whether the camera asked for changes its zoom."""
        return self.camera == "fit" or bool(self.keyframes) or self.has_cued_views

    def _contradiction(self) -> str | None:
        """Return a message that names two options which cannot both hold, if there are any."""
        if fault := cue_parsers.fault_in_cues(self.given()):
            return fault
        if self.step and self.speed and self.step * (self.fps or 0) != self.speed:
            return "step and speed both set the pace. Give one."
        if self.speed and self.until is not None and (self.frames or self.duration):
            return "until and a length (frames or duration) already set speed. Leave one of the three out."
        if self.frames and self.duration:
            return "frames and duration both set the length. Give one."
        if self.until is not None and self.step and (self.frames or self.duration):
            return "until and a length (frames or duration) already set step. Leave one of the three out."
        if isinstance(self.until, int) and self.until < (self.start or 0):
            return f"until ({self.until}) is before start ({self.start})."
        if self.seamless and self.until is not None:
            return "A seamless loop sets its own end. Leave out until or seamless."
        if self.seamless and self.zooms:
            return "A seamless loop needs a fixed or tracking camera. Leave out camera or seamless."
        if self.view and self.camera not in (None, "fixed"):
            return "view is a fixed window, so the camera cannot move. Leave out view or camera."
        if self.cell and self.zooms:
            return "This camera chooses its own zoom. Give size instead of cell."
        if self.has_speeds and (self.step or self.speed or self.until is not None):
            return "The camera's keyframes set the speed. Leave out step, speed and until."
        return None


OPTIONS: dict[str, Option] = {declared.name: declared.metadata["option"] for declared in fields(Options)}
# The options that change which pattern a source is.
WORLD_OPTIONS = tuple(name for name in OPTIONS if OPTIONS[name].group == "World" and name != "engine")
MODEL_OPTIONS = ("params", "observe", "time_axis", "value_range", "field")  # a pattern has no use for these
OUTPUT_OPTIONS = tuple(name for name in OPTIONS if OPTIONS[name].group == "Output")
