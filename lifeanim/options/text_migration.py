"""Brings the text in earlier stored formats up to date, so that it is drawn as it was then."""

import re
from collections.abc import Callable
from typing import Any

_TEXT_KEYS = ("title", "caption", "card", "say", "text")  # "text" is a label's
_FIELD_OR_BRACE = re.compile(r"(\{(?:generation|population|rule|name)\})|([{}])")


def migrate_file_text(document: dict[str, Any]) -> Any:
    """Return a film file or a manifest of version 1, in which a backslash and an n started a line."""
    return _with_texts(document, _with_line_breaks)


def migrate_recipe_text(recipe: dict[str, Any]) -> Any:
    """Return a recipe of version 1 or 2. It had such line breaks too, and braces were never doubled."""
    return _with_texts(recipe, lambda text: _FIELD_OR_BRACE.sub(r"\1\2\2", _with_line_breaks(text)))


def _with_line_breaks(text: str) -> str:
    """Turn each backslash and n into a line break."""
    return text.replace("\\n", "\n")


def _with_texts(data: Any, change: Callable[[str], str], is_text: bool = False) -> Any:
    """Return JSON or TOML data with each title, caption and label changed."""
    if isinstance(data, dict):
        return {key: _with_texts(value, change, key in _TEXT_KEYS) for key, value in data.items()}
    if isinstance(data, list):
        return [_with_texts(value, change, is_text) for value in data]
    return change(data) if is_text and isinstance(data, str) else data
