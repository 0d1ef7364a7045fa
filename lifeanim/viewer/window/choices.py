"""The window's pickers: what each offers, and what picking does."""

from contextlib import suppress
from functools import partial

from lifeanim import sources
from lifeanim.errors import LifeanimError
from lifeanim.life.limits import MAX_BOARD_CELLS, MAX_GENERATION
from lifeanim.life.notation import parse_rule
from lifeanim.life.rule import LIFE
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
from lifeanim.viewer.window.playing.positions import Position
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
    editor, choices = session.document.editor, []
    rule = editor.player.world.rule if editor else LIFE
    for entry in dict.fromkeys([*entries_for(rule), *catalogue.entries()]):
        stamp = Stamp.of_entry(entry)
        credit = " ".join(str(part) for part in (entry.discoverer, entry.year) if part)
        note = f"{entry.description} {credit}." if credit else entry.description
        kind = entry.kind if stamp.rule == rule else f"{entry.kind}, {entry.rule}"
        can_stamp = editor and editor.player.is_editable
        pick = partial(session.editor.take_stamp, stamp) if can_stamp else partial(session.open, entry.name)
        period = f"p{entry.period} period{entry.period}" if entry.period else ""
        keywords = " ".join([*entry.aliases, note, period])
        choices.append(Choice(entry.name, kind, pick, entry, note=note, keywords=keywords))
    for name, note in built_in_models().items():
        pick = partial(session.open, name)
        choices.append(Choice(name, "model", pick, name, note=note, keywords=f"models {note}"))
    return Picker("Patterns and models", "Search by name, kind or finder", choices, text=typed)


def parameter_picker(session: Session) -> Picker:
    """Return a model's parameters, each of which leads to a field for its value."""
    if not session.parameters:
        raise LifeanimError("Only a model that is a function has parameters.")
    choices = [
        Choice(name, as_typed(value), partial(change_parameter, session, name))
        for name, value in session.parameters.items()
    ]
    return Picker("Parameters", "Search by name", choices)


def change_parameter(session: Session, name: str, sign: int = 0) -> None:
    """Raise or lower a parameter. With no sign, switch it, or else ask for its value."""
    value = session.parameters[name]

    def setting_to(text: str, _: object = None) -> list[Choice]:
        label, new = (f"Set it to {text}", text) if text else (f"Keep {as_typed(value)}", value)
        return [Choice(label, "and start again", partial(session.set_parameter, name, new))]

    if sign or isinstance(value, bool):
        session.set_parameter(name, nudged(name, value, sign > 0) if sign else not value)
    else:
        session.picker = Picker(f"{name}: {as_typed(value)}", "Type a value", setting_to(""), setting_to)


def export_picker(session: Session) -> Picker:
    """Return some sizes, under a field for a film's folder and name, which any other size may follow."""

    def find(text: str, _: object = None) -> list[Choice]:
        name, _, size = text.rpartition(" ")
        try:
            sizes: dict[str, str | None] = {size: size if merge({"size": size}) else None}
        except LifeanimError:
            name, sizes = text, EXPORT_SIZES
        path = session.saver.path_for(name := name.strip() or ".gif")
        export = partial(session.saver.start_export, session.document, name)
        return [Choice(label, str(path), partial(export, one)) for label, one in sizes.items()]

    return Picker("Export as", "Type a name and any size, such as clips/acorn.mp4 800x450", find(""), find)


def rule_picker(session: Session) -> Picker:
    """Return the named rules, and a field for any other."""
    now, names = session.editor.changeable_world().rule, dict[str, list[str]]()
    for name in (*NAMED_RULES, *BUILT_IN):
        names.setdefault(name if name in BUILT_IN else NAMED_RULES[name], []).append(name)

    def use(text: str) -> None:
        if ":" in text:
            raise LifeanimError("Give the rule without its suffix, and choose the board with its own button.")
        folder = session.editor.player.options.rules
        session.editor.change_rule(sources.load("b!", rule=text, rules=folder).rule)

    def with_typed(text: str, found: list[Choice]) -> list[Choice]:
        typed = Choice(text, "as typed", partial(use, text))
        with suppress(LifeanimError):
            if not any(plain_name(text) in map(plain_name, one[:2]) for one in found) and parse_rule(text):
                return [typed, *found]
        return found or [typed]

    named = [
        Choice(first, NAMED_RULES.get(first, "Rule table"), partial(use, first), keywords=" ".join(others))
        for first, *others in names.values()
    ]
    return Picker(f"Rule: {now.name}", "Search, or type a rule such as B36/S23", named, with_typed)


def world_picker(session: Session) -> Picker:
    """Return the plane and some boards, and a field for a board of any size."""
    editor, now = session.editor, session.editor.changeable_world().topology
    size_of = partial(parsers.parse, "A board", parsers.dimensions(MAX_BOARD_CELLS, MAX_BOARD_CELLS))

    def boards(*sizes: tuple[int, int]) -> list[Choice]:
        worlds = (Topology(kind, *size) for size in dict.fromkeys(sizes) for kind in ("T", "P"))
        return [
            Choice(world_name(one), _EDGES[one.kind], partial(editor.change_board, one)) for one in worlds
        ]

    def with_typed(text: str, found: list[Choice]) -> list[Choice]:
        with suppress(LifeanimError):
            return boards(size_of(text))
        return found or [Choice(text, "as typed", partial(size_of, text))]  # which says what is wrong

    own = (now if now.board else editor.other_world()).board
    plane = Choice("Plane", "no edges", partial(editor.change_board, PLANE), keywords="infinite")
    usual = [plane, *boards(*[own[2:]] if own else [], *BOARD_SIZES)]
    return Picker(f"World: {world_name(now)}", "Type a board's size, such as 120x80", usual, with_typed)


def state_picker(session: Session) -> Picker:
    """Return the states that the pencil can draw."""
    editor, choices = session.editor, []
    for state in range(1, editor.player.world.rule.states):
        name, meaning, colour = editor.player.pen(state)
        choices.append(Choice(name, meaning, partial(editor.take_state, state), colours=(colour,)))
    return Picker("Draw with", "Type a state's number", choices, index=editor.state - 1)


def theme_picker(session: Session) -> Picker:
    """Return the themes, and a field for a colormap or for colours."""
    restyle, themes = session.editor.player.restyle, []
    for name, theme in THEMES.items():
        colours = (theme.background, *theme.trail[:1], *dict.fromkeys((theme.alive[-1], theme.alive[0])))
        themes.append(Choice(name, "", partial(restyle, theme=name), None, colours, f"{theme.description}."))

    def with_typed(text: str, found: list[Choice]) -> list[Choice]:
        return found or [Choice(text, "as typed", partial(restyle, theme=text))]

    return Picker("Theme", "Search, or type a colormap such as viridis", themes, with_typed)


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

    def for_text(text: str, _: object) -> list[Choice]:
        return [Choice(f"Go to {player.unit} {text}", "", partial(go, text))]

    return Picker(f"Go to {player.unit}", "Type a number, such as 500 or 1e6", landmarks, for_text, typed)


def world_name(world: Topology) -> str:
    """Return a short name for a world."""
    sides = "\u00d7".join(str(side or "\u221e") for side in (world.width, world.height))
    return "Plane" if world.is_plane else f"{sides} board"
