"""The built-in patterns."""

from dataclasses import dataclass, replace
from functools import cache

from lifeanim.life.rule.names import plain_name
from lifeanim.sources.formats import rle
from lifeanim.sources.parsing.comments import Comment
from lifeanim.sources.parsing.parsed import ParsedSource


@dataclass(frozen=True)
class Entry:
    """A pattern and what is claimed of it.

    `period` and `displacement` are those of the object, of a gun's or a puffer's engine, or of an ant's
    highway. `lifespan` is the first generation from which the cells repeat or, if ships escape, the
    population does.
    """

    name: str
    kind: str
    description: str
    rle: str
    rule: str = "B3/S23"
    discoverer: str | None = None
    year: int | None = None
    period: int | None = None
    displacement: tuple[int, int] | None = None
    lifespan: int | None = None
    aliases: tuple[str, ...] = ()


@cache
def entries() -> tuple[Entry, ...]:
    """Return every entry, grouped by kind."""
    import tomllib
    from importlib.resources import files

    tables = tomllib.loads(files(__package__).joinpath("catalogue.toml").read_text("utf-8"))
    for table in tables.values():
        table.update({key: tuple(value) for key, value in table.items() if isinstance(value, list)})
    return tuple(Entry(name, **table) for name, table in tables.items())


def find(name: str) -> Entry | None:
    """Return the entry with a name or an alias. Case, spaces and punctuation do not matter."""
    if any(mark in name for mark in "./\\$!:"):  # a path or RLE, whatever letters it has
        return None
    return _by_name().get(plain_name(name))


def read(entry: Entry) -> ParsedSource:
    """Return an entry as a source."""
    return replace(rle.read(entry.rle), name=entry.name, rule=Comment(entry.rule))


@cache
def _by_name() -> dict[str, Entry]:
    """Return the entries by the plain forms of their names and aliases."""
    return {plain_name(name): entry for entry in entries() for name in (entry.name, *entry.aliases)}
