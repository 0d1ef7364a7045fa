"""The window's pickers: what each offers, and what picking does."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from lifeanim import sources
from lifeanim.errors import LifeanimError
from lifeanim.life.limits import MAX_BOARD_CELLS, MAX_GENERATION
from lifeanim.life.notation import parse_rule
from lifeanim.life.rule import LIFE, Rule
from lifeanim.life.rule.built_in import BUILT_IN
from lifeanim.life.rule.names import NAMED_RULES, plain_name
from lifeanim.life.topology import PLANE, Topology
from lifeanim.models.files import built_in_models
from lifeanim.options import merge, parsers
from lifeanim.render.colours.theme import THEMES
from lifeanim.sources import catalogue
from lifeanim.viewer.window.editing.stamp import Stamp, entries_for
from lifeanim.viewer.window.parameters import as_typed, nudged
from lifeanim.viewer.window.picker import Choice, Picker
from lifeanim.viewer.window.playing.player import Position
from lifeanim.viewer.window.session import Session

BOARD_SIZES = ((40, 20), (80, 40), (160, 90), (320, 180))
EXPORT_SIZES = {
    "As on screen": None,
    "720p": "720p",
    "1080p": "1080p",
    "Square": "1080x1080",
    "Upright": "1080x1920",
}
_EDGES = {"T": "edges wrap round", "P": "dead edges"}


def pattern_picker(session: Session, typed: str = "") -> Picker:
    """Return the catalogue: the patterns of the world's rule first, and the built-in models last.

    A pattern is taken in hand where it can be stamped, and else it is opened, as a model is.
    """
    editor = session.document.editor
    rule, can_stamp = editor.player.world.rule if editor else LIFE, editor and editor.player.is_editable
    entries = dict.fromkeys([*entries_for(rule), *catalogue.entries()])
    searchable = []
    for entry in entries:
        stamp = Stamp.of_entry(entry)
        credit = " ".join(str(part) for part in (entry.discoverer, entry.year) if part)
        note = f"{entry.description} {credit}." if credit else entry.description
        kind = entry.kind if stamp.rule == rule else f"{entry.kind}, {entry.rule}"
        pick = partial(session.take_stamp, stamp) if can_stamp else partial(session.open, entry.name)
        choice = Choice(entry.name, kind, pick, entry, note=note)
        period = f"p{entry.period} period{entry.period}" if entry.period else ""
        searchable.append((choice, " ".join([*entry.aliases, note, period])))
    for name, note in built_in_models().items():
        searchable.append(
            (Choice(name, "model", partial(session.open, name), name, note=note), f"models {note}")
        )
    return Picker(
        "Patterns and models", "Search by name, kind or finder", partial(_matching, searchable), typed
    )


def model_picker(session: Session) -> Picker:
    """Return the catalogue, narrowed down to the built-in models."""
    return pattern_picker(session, "models")


def parameter_picker(session: Session) -> Picker:
    """Return a model's parameters, each of which leads to a field for its value."""
    if not session.parameters:
        raise LifeanimError("Only a model that is a function has parameters.")
    choices = [
        (Choice(name, as_typed(value), partial(change_parameter, session, name)), "")
        for name, value in session.parameters.items()
    ]
    return Picker("Parameters", "Search by name", partial(_matching, choices))


def change_parameter(session: Session, name: str, sign: int = 0) -> None:
    """Raise or lower a parameter. With no sign, switch it, or else ask for its value."""
    value = session.parameters[name]

    def find(text: str) -> list[Choice]:
        label, new = (f"Set it to {text}", text) if text else (f"Keep {as_typed(value)}", value)
        return [Choice(label, "and start again", partial(session.set_parameter, name, new))]

    if sign or isinstance(value, bool):
        session.set_parameter(name, nudged(name, value, sign > 0) if sign else not value)
    else:
        session.picker = Picker(f"{name}: {as_typed(value)}", "Type a value", find)


def export_picker(session: Session) -> Picker:
    """Return some sizes, under a field for a film's folder and name, which any other size may follow."""

    def find(text: str) -> list[Choice]:
        name, _, size = text.rpartition(" ")
        try:
            sizes: dict[str, str | None] = {size: size if merge({"size": size}) else None}
        except LifeanimError:
            name, sizes = text, EXPORT_SIZES
        path = session.saver.path_for(name := name.strip() or ".gif")
        return [Choice(label, str(path), partial(session.export, name, one)) for label, one in sizes.items()]

    return Picker("Export as", "Type a name and any size, such as clips/acorn.mp4 800x450", find)


def rule_picker(session: Session) -> Picker:
    """Return the named rules, and a field for any other."""
    now, folder = session.rule_editor.player.world.rule, session.editor.player.options.rules
    names: dict[str, list[str]] = {}
    for name, spelling in [*NAMED_RULES.items(), *((name, "Rule table") for name in BUILT_IN)]:
        names.setdefault(name if name in BUILT_IN else spelling, []).append(name)

    def choice(label: str, detail: str, text: str) -> Choice:
        return Choice(label, detail, lambda: session.change_rule(_rule(text, folder)))

    named = [
        (choice(first, NAMED_RULES.get(first, "Rule table"), first), " ".join(others))
        for first, *others in names.values()
    ]

    def find(text: str) -> list[Choice]:
        found, typed = _matching(named, text), choice(text, "as typed", text)
        with suppress(LifeanimError):
            if not any(plain_name(text) in map(plain_name, one[:2]) for one in found) and parse_rule(text):
                return [typed, *found]
        return found or [typed]

    return Picker(f"Rule: {now.name}", "Search, or type a rule such as B36/S23", find)


def world_picker(session: Session) -> Picker:
    """Return the plane and some boards, and a field for a board of any size."""
    editor = session.rule_editor
    now = editor.player.world.topology

    def boards(sizes: Iterable[tuple[int, int]]) -> list[Choice]:
        worlds = (Topology(kind, *size) for size in dict.fromkeys(sizes) for kind in ("T", "P"))
        return [
            Choice(world_name(one), _EDGES[one.kind], partial(session.change_world, one)) for one in worlds
        ]

    def size_of(text: str) -> tuple[int, int]:
        return parsers.parse("A board", parsers.dimensions(MAX_BOARD_CELLS, MAX_BOARD_CELLS), text)

    own = now if now.board else editor.other_world()
    usual = [
        Choice("Plane", "no edges", partial(session.change_world, PLANE)),
        *boards([(own.width, own.height), *BOARD_SIZES] if own.board else BOARD_SIZES),
    ]

    def find(text: str) -> list[Choice]:
        with suppress(LifeanimError):
            return boards([size_of(text)])
        found = _matching([(choice, "infinite" * (choice is usual[0])) for choice in usual], text)
        return found or [Choice(text, "as typed", lambda: size_of(text))]

    return Picker(f"World: {world_name(now)}", "Type a board's size, such as 120x80", find)


def state_picker(session: Session) -> Picker:
    """Return the states that the pencil can draw."""
    editor = session.editor
    choices = []
    for state in range(1, editor.player.world.rule.states):
        name, meaning, colour = editor.player.pen(state)
        choices.append((Choice(name, meaning, partial(editor.take_state, state), colours=(colour,)), ""))
    return Picker("Draw with", "Type a state's number", partial(_matching, choices), index=editor.state - 1)


def theme_picker(session: Session) -> Picker:
    """Return the themes, and a field for a colormap or for colours."""
    player = session.editor.player

    def use(theme: str) -> Callable[[], None]:
        return lambda: player.restyle(theme=theme)

    themes = []
    for name, theme in THEMES.items():
        colours = (theme.background, *theme.trail[:1], *dict.fromkeys((theme.alive[-1], theme.alive[0])))
        themes.append((Choice(name, "", use(name), colours=colours, note=f"{theme.description}."), ""))
    return Picker(
        "Theme",
        "Search, or type a colormap such as viridis",
        lambda text: _matching(themes, text) or [Choice(text, "as typed", use(text))],
    )


def position_picker(session: Session, typed: str = "") -> Picker:
    """Return a field for a number to go to, with the ends of the timeline and the marks."""
    player = session.player
    places = {"Start": Position(0), "In": player.mark_in, "Out": player.mark_out, "End": Position(player.end)}
    landmarks = [
        Choice(name, f"{player.unit} {player.number_at(place):,}", partial(player.jump, place))
        for name, place in places.items()
        if place
    ]

    def go(text: str) -> None:
        number = parsers.parse(f"The {player.unit}", parsers.whole(0, MAX_GENERATION), text)
        player.jump(player.position_of(number))

    def find(text: str) -> list[Choice]:
        return [Choice(f"Go to {player.unit} {text}", "", partial(go, text))] if text else landmarks

    return Picker(f"Go to {player.unit}", "Type a number, such as 500 or 1e6", find, typed)


def world_name(world: Topology) -> str:
    """Return a short name for a world."""
    sides = "\u00d7".join(str(side or "\u221e") for side in (world.width, world.height))
    return "Plane" if world.is_plane else f"{sides} board"


def _rule(text: str, folder: str | None) -> Rule:
    """Return the rule that the `rule` option would give."""
    if ":" in text:
        raise LifeanimError("Give the rule without its suffix, and choose the board with its own button.")
    return sources.load("b!", rule=text, rules=folder).rule


def _matching(searchable: list[tuple[Choice, str]], text: str) -> list[Choice]:
    """Return the choices that hold every word: by their label first, then their detail, then the rest."""
    words, whole = [plain_name(word) for word in text.split()], plain_name(text)

    def rank(choice: Choice, more: str) -> int | None:
        label = plain_name(choice.label)
        if not whole or whole in (label, plain_name(choice.detail)):
            return 0 if whole in ("", label) else 1
        texts = (
            label,
            label + " " + plain_name(choice.detail),
            plain_name(f"{choice.label} {choice.detail} {more}"),
        )
        return next((2 + n for n, known in enumerate(texts) if all(word in known for word in words)), None)

    ranked = [(place, choice) for choice, more in searchable if (place := rank(choice, more)) is not None]
    return [choice for _, choice in sorted(ranked, key=lambda pair: pair[0])]
