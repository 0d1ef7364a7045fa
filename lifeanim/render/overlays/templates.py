"""The placeholders of a title, a caption or a label, such as {flow:.2f}. The manual calls them fields.

As in Python, a doubled brace is one brace. Unlike there, braces around anything but a name are plain text,
so x^{2} and {1, 2} need no escapes, and a placeholder cannot reach an attribute or an item.
"""

import re
from collections.abc import Mapping
from numbers import Integral, Real

from lifeanim.errors import UsageError, suggestion

_BRACES = re.compile(r"(?P<doubled>\{\{|\}\})|\{(?P<name>[^\W\d]\w*)(?::(?P<spec>[^{}]*))?\}|\{[^{}]*\}")


def placeholders_in(template: str) -> list[str]:
    """Return the names that a text uses, each once and in order."""
    return list(dict.fromkeys(match["name"] for match in _BRACES.finditer(template) if match["name"]))


def has_placeholders(template: str) -> bool:
    """Return whether a text has a placeholder, such as {rule}."""
    return bool(placeholders_in(template))


def as_plain_text(template: str) -> str:
    """Return a text as it shows where placeholders have no values, as on a card: they stay as they are."""
    return _BRACES.sub(lambda match: match[0][0] if match["doubled"] else match[0], template)


def fill_template(template: str, values: Mapping[str, object]) -> str:
    """Fill in the placeholders of a text. Refuse a name that is not in `values`, and a bad format."""

    def replacement(match: re.Match[str]) -> str:
        typed, name = match[0], match["name"]
        if not name:
            return typed[0] if match["doubled"] else typed
        if name not in values:
            known = ", ".join(f"{{{known}}}" for known in values)
            hint = suggestion(name, values) or f" To show the braces, write {{{typed}}}."
            raise UsageError(f"The field {typed} is not one of {known}.{hint}")
        try:
            return format_value(values[name], match["spec"] or "")
        except (ValueError, TypeError, OverflowError) as error:
            raise UsageError(
                f"The field {typed} cannot show {format_value(values[name])!r:.40}: {error}. "
                "After the colon goes one of Python's format specs, such as 03d or .2f."
            ) from None

    return _BRACES.sub(replacement, template)


def format_value(value: object, spec: str = "") -> str:
    """Format a value. With no spec, a number has thousands separators, and a fraction about three digits."""
    if re.search(r"[1-9]\d\d", spec):
        raise ValueError("a width or a precision is at most 99")
    if isinstance(value, bool) or not isinstance(value, Real):
        return format(value, spec)
    if isinstance(value, Integral):
        return format(int(value), spec or ",")
    return format(float(value), spec or (",.0f" if 100 <= abs(float(value)) < 1e9 else ".3g"))
