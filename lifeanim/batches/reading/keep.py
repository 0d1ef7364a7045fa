"""Reads `keep`, which says which surveyed jobs to render. Its conditions are data, never code."""

import math
import operator
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from lifeanim.analysis import examine, objects_in
from lifeanim.analysis.ending import Kind
from lifeanim.batches.tasks import Facts
from lifeanim.errors import UsageError, suggestion
from lifeanim.life.pattern import BasePattern
from lifeanim.options import parsers
from lifeanim.sources import catalogue, load

MOST_KEPT = 1_000_000
LONGEST_PERIOD = 2000  # generations for which a named object is run, to learn what a census calls it
RANKINGS = ("settles_at", "period", "population")
_NUMBERS = (*RANKINGS, "dx", "dy")
_CONDITIONS = ("kind", *_NUMBERS, "contains")
_SIGNS = {
    **{"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne},
    **dict.fromkeys(("", "=", "=="), operator.eq),
}
_BOUND = r"\s*(-?(?:[0-9]+(?:_[0-9]+)*(?:\.[0-9]+)?|\.[0-9]+)(?:e[-+]?[0-9]+)?)\s*"
_COMPARISON = re.compile(rf"\s*([<>=]?=?|!=){_BOUND}")
_RANGE = re.compile(rf"{_BOUND}\.\.{_BOUND}")
_APGCODE = re.compile(r"x[spq][0-9]+_[0-9a-z_]+")

Test = Callable[[Any], bool]


@dataclass(frozen=True)
class Keep:
    """Which jobs to render: of those that pass every test, the `top` few `by` some fact, or all."""

    top: int | None = None
    by: str | None = None  # by default, how long a job lives
    where: Mapping[str, Test] = field(default_factory=dict, hash=False)  # by the name of the fact

    def admits(self, facts: Facts) -> bool:
        """Return whether a surveyed job may be kept. Without conditions, it must have a rank."""
        if not self.where:
            return self.rank(facts) > -math.inf
        found = {name: facts.objects if name == "contains" else facts.named(name) for name in self.where}
        return all(fact is not None and self.where[name](fact) for name, fact in found.items())

    def rank(self, facts: Facts) -> float:
        """Return the number by which a job is ranked. One that lacks it comes last."""
        number = facts.named(self.by or ("generation" if facts.numbers else "settles_at"))
        return number if isinstance(number, int | float) else -math.inf

    def check_names(self, numbers: Collection[str] = (), has_patterns: bool = True) -> None:
        """Refuse a name that is neither among the numbers of the models nor a fact of the patterns."""
        if self.by is not None and self.by not in numbers:
            parsers.parse("by", parsers.one_of([*numbers, *RANKINGS * has_patterns]), self.by)
        known = [*numbers, *_CONDITIONS * has_patterns]
        for key in self.where:
            if key not in known:
                hint = suggestion(key, known) or f" It takes {', '.join(known)}."
                raise UsageError(f"keep.where: Unknown key {key!r}.{hint}")


parse_top = parsers.whole(0, MOST_KEPT)


def parse_ranking(value: object) -> str:
    """Parse what is best. A model's numbers are known only once it has run, so any name will do here."""
    name = parsers.text(200)(value).strip()
    return name.lower() if name.lower() in RANKINGS else name


def combined_keep(tables: Iterable[Mapping[str, Any]]) -> Keep | None:
    """Return the `keep` of layered settings. A later `keep` replaces it whole, and `top` or `by` in part."""
    keep = None
    for settings in tables:
        keep = settings.get("keep", keep)
        if parts := {key: settings[key] for key in ("top", "by") if key in settings}:
            keep = replace(keep or Keep(), **parts)
    if keep and keep.top is None and not keep.where:
        raise UsageError("by needs top, the number of jobs to render.")
    return keep


def parse_keep(value: object) -> Keep:
    """Return the Keep that a table describes."""
    table = parsers.structured(value)
    if not isinstance(table, Mapping):
        raise ValueError('a table, such as { top = 20, by = "settles_at" }')
    for key in table:
        if key not in ("top", "by", "where"):
            hint = "Put it in where." if key in _CONDITIONS else "It takes top, by and where."
            raise UsageError(f"keep: Unknown key {key!r}. {hint}")
    if table.get("top") is None and table.get("where") is None:
        raise UsageError("keep needs top, the number of jobs to render, or where, their conditions.")
    readers: dict[str, parsers.Parser] = {"where": _where, "top": parse_top, "by": parse_ranking}
    return Keep(**{k: parsers.parse(f"keep.{k}", readers[k], x) for k, x in table.items() if x is not None})


def _where(table: object) -> dict[str, Test]:
    """Return the test of each fact in a table of conditions."""
    if not isinstance(table, Mapping) or not table:
        raise ValueError('a table of conditions, such as { kind = "oscillator", period = ">2" }')
    readers: dict[str, parsers.Parser] = {"kind": _kind_test, "contains": _census_test}
    return {
        str(key): parsers.parse(f"keep.where.{key}", readers.get(key, _number_test), given)
        for key, given in table.items()
    }


def _one_or_more(given: object) -> list[object]:
    """Return a list's items, or a lone value as a list."""
    return list(given) if isinstance(given, list | tuple | set | range) and given else [given]


def _kind_test(given: object) -> Test:
    """Return a test of whether a kind is the given one, or any of a list."""
    return {parsers.one_of(get_args(Kind))(kind) for kind in _one_or_more(given)}.__contains__


def _number_test(given: object) -> Test:
    """Return a test of whether a number meets a comparison, or any of a list."""
    choices = [_comparisons(one) for one in _one_or_more(given)]
    return lambda number: any(all(holds(number, bound) for holds, bound in both) for both in choices)


def _comparisons(given: object) -> list[tuple[Callable[[float, float], bool], float]]:
    """Return the operators and bounds that a number, `>2` or `3..8` stands for."""
    if compared := _COMPARISON.fullmatch(str(given)):
        return [(_SIGNS[compared[1]], float(compared[2]))]
    if (ends := _RANGE.fullmatch(str(given))) and float(ends[1]) <= float(ends[2]):
        return [(operator.ge, float(ends[1])), (operator.le, float(ends[2]))]
    raise ValueError('a number, a comparison such as ">2", a range such as "3..8", or a list of these')


def _census_test(given: object) -> Test:
    """Return a test of the counts of some objects in a census. A name alone asks for at least one."""
    counts: list[tuple[Any, object]] = (
        list(given.items()) if isinstance(given, Mapping) else [(name, ">0") for name in _one_or_more(given)]
    )
    if not counts or not all(isinstance(name, str) for name, _ in counts):
        raise ValueError('an object such as "pulsar", a list of them, or counts such as { glider = ">2" }')
    tests = {
        _census_name(name): parsers.parse(f"keep.where.contains.{name}", _number_test, count)
        for name, count in counts
    }
    return lambda census: all(test(census.get(name, 0)) for name, test in tests.items())


def load_object(name: str) -> BasePattern:
    """Return the object of a catalogue name or an apgcode, even if there is a file called `block`."""
    entry = catalogue.find(name)
    return load(entry.rle, rule=entry.rule) if entry else load(name)


def _census_name(given: str) -> str:
    """Return what a census calls an object, so that no spelling can quietly match nothing."""
    entry = catalogue.find(given)
    if not entry and not _APGCODE.fullmatch(given):
        hint = suggestion(given.lower(), (entry.name for entry in catalogue.entries()))
        raise UsageError(f"keep.where.contains: {given!r} is no catalogue name and no apgcode.{hint}")
    findings = examine(load_object(given), LONGEST_PERIOD)
    parts = objects_in(findings) if findings.ending.settles_at == 0 else None
    if parts and parts.total() == 1:
        return next(iter(parts))
    if parts:
        counts = ", ".join(f"{name} = {count}" for name, count in parts.items())
        raise UsageError(f"keep.where.contains: A census counts {given} by its parts. Give {{ {counts} }}.")
    if entry:
        raise UsageError(
            f"keep.where.contains: {given} is a {entry.kind}, and a census counts only still lifes, "
            "oscillators and spaceships."
        )
    return given  # an object of another rule than Life
