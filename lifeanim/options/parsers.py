"""Parsers for option values. Each takes command-line text or a TOML or Python value.

A parser raises ValueError with the end of the sentence "`option` must be ...".
"""

import json
import numbers
import os
import re
import string
from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from lifeanim import fonts, guesses
from lifeanim.errors import UsageError, suggestion
from lifeanim.life.box import Box
from lifeanim.life.limits import MAX_COORDINATE
from lifeanim.options import sizes
from lifeanim.options.limits import MAX_PIXELS, MAX_SIDE

Parser = Callable[[Any], Any]
Units = Mapping[str, int | Fraction]  # what a number is multiplied by, for each suffix
_NUMBER = re.compile(
    r"[-+]?(\d{1,40}/0*[1-9]\d{0,39}|(\d{1,40}\.?\d{0,40}|\.\d{1,40})(e[-+]?\d{1,2})?)", re.I
)
_SHARES: Units = {"": 1, "%": Fraction(1, 100)}
_SECONDS: Units = {
    "ms": Fraction(1, 1000),
    **dict.fromkeys(("", "s", "sec", "second", "seconds"), 1),
    **dict.fromkeys(("m", "min", "minute", "minutes"), 60),
    "h": 3600,
}
_BYTES = {"": 1, "b": 1, "k": 10**3, "kb": 10**3, "m": 10**6, "mb": 10**6, "g": 10**9, "gb": 10**9}
_BYTES |= {"kib": 2**10, "mib": 2**20, "gib": 2**30}


def parse(name: str, parser: Parser, value: object) -> Any:
    """Return the parsed value of the option `name`, or raise a UsageError that says what it must be."""
    try:
        return parser(value)
    except (ValueError, UsageError) as error:
        typed = value if isinstance(value, str) else _shown(value)
        if answer := guesses.answer(f"{name}={typed}"):
            raise UsageError(f"{name} cannot be {_shown(value)}.{answer}") from None
        if isinstance(error, UsageError):
            raise
        wanted, *hint = error.args
        raise UsageError(f"{name} must be {wanted}, not {_shown(value)}.{''.join(hint)}") from None


def _shown(value: object) -> str:
    """Return a value as an error quotes it, cut short if it is long."""
    if isinstance(value, int) and value.bit_length() > 200:
        return "a number that long"
    shown = repr(value)
    return shown if len(shown) < 70 else shown[:66] + "..."


def _exact(value: object) -> Fraction | None:
    """Return a number as an exact fraction, or None if it is no number. 0.1 means a tenth."""
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, str | float | np.floating):
        text = str(value).strip().replace("_", "")
        if power := re.fullmatch(r"(\d{1,4})(?:\^|\*\*)(\d{1,3})", text):
            return Fraction(int(power[1]) ** int(power[2]))
        return Fraction(text) if _NUMBER.fullmatch(text) else None
    return None


def _amount(value: object, units: Units) -> Fraction | None:
    """Return a number times the unit that follows it, or None if it is no number or has an unknown unit."""
    if not isinstance(value, str):
        return _exact(value)
    text = value.strip().lower()
    digits = text.rstrip(string.ascii_lowercase + "%")
    amount, unit = _exact(digits), text[len(digits) :]
    return None if amount is None or unit not in units else amount * units[unit]


def number(low: float, high: float) -> Callable[[object], Fraction]:
    """Return a parser of numbers from `low` to `high`."""

    def parser(value: object) -> Fraction:
        exact = _amount(value, _SHARES) if high == 1 else _exact(value)
        if exact is None or not Fraction(str(low)) <= exact <= high:
            raise ValueError(f"a number from {low:,} to {high:,}")
        return exact

    return parser


def whole(low: int, high: int) -> Callable[[object], int]:
    """Return a parser of whole numbers from `low` to `high`."""

    def parser(value: object) -> int:
        if type(value) is int and low <= value <= high:  # a survey has a million seeds
            return value
        is_grouped = isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", value.strip())
        exact = _exact(str(value).replace(",", "") if is_grouped else value)
        if exact is None or exact.denominator != 1 or not low <= exact <= high:
            raise ValueError(f"a whole number from {low:,} to {high:,}")
        return int(exact)

    return parser


def seconds(low: float, high: float) -> Callable[[object], Fraction]:
    """Return a parser of a time from `low` to `high` seconds, such as 3, 3s or 500ms."""

    def parser(value: object) -> Fraction:
        time = _amount(value, _SECONDS)
        if time is None or not Fraction(str(low)) <= time <= high:
            raise ValueError(f"a time from {low:,} to {high:,} seconds, such as 3s or 500ms")
        return time

    return parser


def offering(words: Collection[str], parser: Parser) -> Parser:
    """Mark a parser with the words that shell completion offers for it."""
    vars(parser)["words"] = words
    return parser


def one_of(choices: Collection[str]) -> Callable[[object], str]:
    """Return a parser of these words, in any case."""

    def parser(value: object) -> str:
        spelled = {choice.lower(): choice for choice in choices}
        if not isinstance(value, str) or value.strip().lower() not in spelled:
            raise ValueError(f"one of {', '.join(choices)}", suggestion(_shown(value).strip("'"), choices))
        return spelled[value.strip().lower()]

    return offering(choices, parser)


def word_or(word: str, other: Parser) -> Parser:
    """Return a parser of one word, or else of whatever `other` parses."""

    def parser(value: object) -> Any:
        if isinstance(value, str) and value.strip().lower() == word:
            return word
        try:
            return other(value)
        except ValueError as error:
            raise ValueError(f"`{word}` or {error.args[0]}") from None

    return offering((word,), parser)


def function_or(other: Parser) -> Parser:
    """Return a parser that takes a Python function as it is, or else whatever `other` parses."""
    return lambda value: value if callable(value) else other(value)


def interval(value: object) -> tuple[Fraction, Fraction]:
    """Parse LOW,HIGH."""
    ends = [_exact(end) for end in parts(value, ",")]
    if len(ends) != 2 or ends[0] is None or ends[1] is None or not -1e99 < ends[0] < ends[1] < 1e99:
        raise ValueError("LOW,HIGH: two numbers, with the lower first")
    return ends[0], ends[1]


def switch(value: object) -> bool:
    """Parse true or false."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError("true or false")
    return bool(value)


def text(longest: int) -> Callable[[object], str]:
    """Return a parser of text, up to `longest` characters."""

    def parser(value: object) -> str:
        if not isinstance(value, str) or len(value) > longest:
            raise ValueError(f"text of at most {longest:,} characters")
        return value

    return parser


def path_or_text(longest: int) -> Callable[[object], str]:
    """Return a parser of text that may also be given as a path."""
    return lambda value: text(longest)(os.fspath(value) if isinstance(value, os.PathLike) else value)


def folder(value: object) -> str:
    """Parse the path of a folder that is there."""
    name = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not (isinstance(name, str) and os.path.isdir(os.path.expanduser(name))):  # noqa: PTH111, PTH112
        raise ValueError("a folder that exists")
    return name


def parts(value: object, separator: str) -> Sequence[object]:
    """Split text at a separator, or return the items of a list or an array."""
    if isinstance(value, str):
        return re.split(separator, value)
    return list(value) if isinstance(value, list | tuple) or np.ndim(value) == 1 else []  # type: ignore[call-overload,arg-type]


def dimensions(longest_side: int, largest_area: int) -> Callable[[object], tuple[int, int]]:
    """Return a parser of WIDTHxHEIGHT."""

    def parser(value: object) -> tuple[int, int]:
        try:
            width, height = map(whole(1, longest_side), parts(value, "[xX\u00d7]"))
        except ValueError:
            raise ValueError(f"WIDTHxHEIGHT, each from 1 to {longest_side:,}") from None
        if width * height > largest_area:
            raise ValueError(f"at most {largest_area:,} in area")
        return width, height

    return parser


def size(value: object) -> tuple[int, int]:
    """Parse WIDTHxHEIGHT, a name or an aspect."""
    if sizes.is_aspect(value):
        return _aspect(str(value))
    try:
        named = isinstance(value, str) and sizes.NAMED_SIZES.get(value.strip().lower())
        return named or dimensions(MAX_SIDE, MAX_PIXELS)(value)
    except ValueError as error:
        others = f" It may also be an aspect such as 9:16, or one of {', '.join(sizes.NAMED_SIZES)}."
        raise ValueError(*error.args, others) from None


def _aspect(text: str) -> sizes.Aspect:
    """Parse WIDTH:HEIGHT."""
    try:
        width, height = map(number(0.001, MAX_SIDE), text.split(":"))
        ratio = number(1, sizes.LONGEST_ASPECT)(max(width, height) / min(width, height))
    except ValueError:
        raise ValueError(f"an aspect from 1:{sizes.LONGEST_ASPECT} to {sizes.LONGEST_ASPECT}:1") from None
    long, short = ratio.limit_denominator(sizes.LARGEST_TERM).as_integer_ratio()
    return sizes.Aspect(long, short) if width > height else sizes.Aspect(short, long)


def board(largest_area: int) -> Callable[[object], tuple[int | None, ...]]:
    """Return a parser of WIDTHxHEIGHT, in which one side may be left out, as in `160x`."""

    def parser(value: object) -> tuple[int | None, ...]:
        sides = [None if side is None or side == "" else side for side in parts(value, "[xX\u00d7]")]
        if len(sides) != 2 or sides.count(None) != 1:
            return dimensions(largest_area, largest_area)(value)
        return tuple(None if side is None else whole(1, largest_area)(side) for side in sides)

    return parser


def symbol(value: object) -> str:
    """Parse a short word or a symbol. A number stands for its digits, and an emoji for its plain form."""
    if isinstance(value, bool) or not isinstance(value, str | int) or not 0 < len(str(value)) <= 40:
        raise ValueError("dark, light, opaque or a symbol")
    return str(value).replace("\ufe0f", "")


def font(value: object) -> str:
    """Parse the family or the path of a font that is there."""
    name = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(name, str) or not name:
        raise ValueError("a font's file or family")
    fonts.find_font(name)
    return name


def box(value: object) -> Box:
    """Parse X,Y,WIDTH,HEIGHT."""
    try:
        found = Box(*map(whole(-MAX_COORDINATE, MAX_COORDINATE), parts(value, ",")))
    except (ValueError, TypeError):
        found = None
    if found is None or found.width < 1 or found.height < 1:
        raise ValueError("X,Y,WIDTH,HEIGHT in whole cells within 2^60, with a width and height of 1 or more")
    return found


def byte_count(value: object) -> int:
    """Parse a number of bytes, such as 2MB."""
    count = _amount(value, _BYTES)
    if count is None or not 1 <= count <= 10**12:
        raise ValueError("a size such as 2MB or 500kB, from 1B to 1000GB")
    return int(count)


def structured(value: object) -> object:
    """Decode text that holds JSON, which is how the command line gives a list or a table."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            raise ValueError("valid JSON if it starts with a bracket") from None
    return value


def plain(value: Any) -> Any:
    """Return a parsed value as JSON data that parses to the same."""
    if callable(value):
        return value
    if isinstance(value, Fraction):
        if value.denominator == 1:
            return int(value)
        return float(value) if Fraction(str(float(value))) == value else str(value)
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items() if item is not None}
    if isinstance(value, sizes.Aspect):
        return str(value)
    if isinstance(value, tuple) and None in value:  # a board with one side; TOML has no None
        return "x".join(str(side or "") for side in value)
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return plain(vars(value)) if hasattr(value, "__dataclass_fields__") else value
