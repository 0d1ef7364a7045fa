"""Answers to what people try first. None is an alias: each is refused, with what to write instead."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

# A key is regular expressions, apart by spaces: for a wrong option, source or command, or for OPTION=VALUE.
# An answer has options in braces, so that each can be spelled as its reader would type it.
ANSWERS = {
    # Time
    "(n_?|num_|max_)?(generations?|gens?|steps|iterations|iters) ticks turns rounds n end stop limit to":
        "Use {until} for the last generation, or {frames} for a length.",
    r"length time seconds secs t (frames|until)=[\d.]+(m?s|sec|min)": "Use {duration} for a length in time.",
    "(n_?|num_|max_)frames save_count": "Use {frames}.",
    "begin from first offset": "Use {start} for the first generation shown.",
    "skip every stride": "Use {step} for the generations a frame, or {start} to skip the first ones.",
    "interval delay rate frame_?rate": "Use {fps} for the frames a second.",
    "(no_)?(loops?|repeat) once": "Use {plays} for how often it plays, or {seamless} for a perfect loop.",
    r"speed=(fast|slow|[\d.]+x|[\d.]+/s)": "Give the generations a second, such as 5 or 100.",
    "plays=(0|inf|infinite|loop|always)": "Did you mean forever?",
    "until=(end|stable|done|dead|auto)": "Did you mean settled?",
    "reversed? backwards? bounce boomerang ping_?pong": "Use {order}, which takes reverse or bounce.",
    # Picture
    "colou?rbar cbar key": "Use {legend}.",
    r"(\w+_)?colou?rs? cmap colou?rmap palette style background bg foreground fg dark light invert":
        "Use {theme}: a name, a colormap, or colours such as black,gold.",
    r"theme=(black|white|red|green|blue|yellow|orange|purple|gold|cyan|#\w+)":
        "Give the background too, as in black,gold.",
    "theme=(dark|default)": "The default, mint, is dark. `lifeanim themes` lists the others.",
    "theme=(light|classic|bw)": "paper is dark on light, and mono white on black.",
    "trails? fade age": "Use {theme}: most have trails and ages, and `lifeanim themes` describes them.",
    "zoom scale (cell|pixel)_?size pixels magnify": "Use {cell} for the pixels a cell.",
    "resolution res figsize dpi dimensions aspect ratio square vertical portrait":
        "Use {size}, such as 1280x720, 720p or 9:16.",
    "width height w s": "Use {size} for the picture in pixels, or {board} for the world in cells: WxH.",
    "vmin vmax clim norm range": "Use {value_range} for the colours' ends, or {params} for a parameter.",
    "crop viewport window region extent [xy]lim padding margin": "Use {view} for a window: X,Y,W,H in cells.",
    "follow track fit pan cent(er|re)": "Use {camera}, which takes fit or track.",
    "camera=(follow|auto|zoom)": "fit follows the action, and track a spaceship.",
    "shape=(circle|dot|disc)s?": "Did you mean round?",
    "(grid_?)?lines show_grid": "Use {grid}.",
    "text words message": "Lettering is a source, as in text:HELLO. {title} and {caption} add text.",
    "counter stats hud population": "Use {caption}, with fields such as {{generation}} and {{population}}.",
    "plot chart": "Use {graph}, or {curves} for the names to plot.",
    "alpha": "Use {transparent}.",
    r"(cell|fps)=[\d.]+(px|fps)": "Leave out the unit.",
    # World
    r"(random|rand|noise)(:.*)? soup \d+x\d+": "Random cells are a source, as in soup:64x48.",
    "rows cols (grid|board)_?size world": "Use {board} for the world in cells: WxH.",
    "wrap torus toroidal periodic boundary": "Use {board} for a finite world, and {edges} for its rim.",
    "edges=(torus|toroidal|periodic)": "Did you mean wrap?",
    "infinite": "Use {board}, which takes infinite.",
    "p prob probability fill": "Use {density} for the share of a soup that is alive.",
    "rng random_state": "Use {seed}.",
    "r rulestring birth survive": "Use {rule}, such as B36/S23.",
    "pattern source input i file image": "The source comes first and has no name, as in `lifeanim glider`.",
    "https?://.*": "lifeanim downloads nothing. Save the file, and give its path.",
    # Models
    "parameters? args kwargs set": "Use {params}, such as growth=0.02,size=100.",
    "(state_)?names n_?states": "Use {states} to name them, such as empty,tree,fire.",
    "update evolve step_?(fn|func|function)": "In Python, give the step function as rule.",
    "axis": "Use {time_axis} for the axis that is time, or {axes} to draw axes.",
    # Output
    "o out(put|file)? filename save format gif mp4 video png webp":
        "A file's name sets its format: `lifeanim glider -o a.mp4`, or .save('a.mp4') in Python.",
    "bitrate crf optimi[sz]e compress file_?size": "Use {max_size}, such as 2MB, or {quality} for a video.",
    "preset=(tiktok|reels?|story|instagram|phone|vertical)": "Did you mean short?",
    "preset=(youtube|hd|video)": "Did you mean 1080p?",
    "preset=github": "Did you mean readme?",
    "q silent": "On the command line, {quiet} prints only warnings and errors.",
    # Commands
    "list ls catalog(ue)? examples search models? (gun|ship|spaceship|oscillator|puffer|methuselah)s?":
        "`lifeanim patterns` lists the built-in patterns, and `lifeanim patterns gun` those with that word.",
    "show play view open gui interactive live edit":
        "`lifeanim preview`, or .show() in Python, opens a window.",
    "run animate export make create convert simulate": "To write a film: `lifeanim glider -o a.gif`.",
    "analy[sz]e period classify": "`lifeanim identify` says what a pattern ends as.",
    "help": "`lifeanim --help` lists the commands, and `lifeanim render --help` the options.",
    "version v": "`lifeanim --version` gives the version.",
}  # fmt: skip


def answer(guess: str, as_flags: bool = False) -> str:
    """Return a sentence to append to an error, if this is a usual guess."""
    for guesses, sentence in ANSWERS.items():
        if re.fullmatch(guesses.replace(" ", "|"), _plain(guess)):
            names = re.findall(r"{(\w+)}", sentence)
            return " " + sentence.format_map({name: flag(name) if as_flags else name for name in names})
    return ""


def hint(name: str, known: Iterable[str], as_flags: bool = False) -> str:
    """Return a sentence to append to the error for an unknown name: by its meaning, or else its spelling."""
    spellings = {_plain(one): one for one in known}
    if not spellings.keys() & {_plain(name), f"{_plain(name)}s"} and (sentence := answer(name, as_flags)):
        return sentence
    close = get_close_matches(_plain(name), spellings, n=1, cutoff=0.7)
    return f" Did you mean {spellings[close[0]]}?" if close else ""


def flag(option: str) -> str:
    """Return an option's name as it is typed on the command line."""
    return "--" + option.replace("_", "-")


def _plain(guess: str) -> str:
    """Return a guess as the table spells it."""
    return guess[:200].strip().lstrip("-").lower().replace("-", "_")
