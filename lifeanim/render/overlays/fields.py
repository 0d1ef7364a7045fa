"""The fields of a title, a caption or a label, such as {generation}."""

import re
from collections.abc import Mapping

from lifeanim.errors import UsageError, suggestion

FIELDS = ("generation", "population", "rule", "name")
_FIELD = re.compile(r"\{(\w+)([:!][^{}]*)?\}")


def check_fields(option: str, template: str) -> None:
    """Refuse a field that does not exist."""
    for match in _FIELD.finditer(template):
        if match[1] not in FIELDS or match[2]:
            known = ", ".join(f"{{{name}}}" for name in FIELDS)
            raise UsageError(f"{option}: {match[0]} is not one of {known}.{suggestion(match[1], FIELDS)}")


def has_fields(template: str) -> bool:
    """Return whether a text has a field, such as {rule}."""
    return bool(_FIELD.search(template))


def fill_fields(template: str, values: Mapping[str, str]) -> str:
    """Return a text with its fields filled in."""
    return _FIELD.sub(lambda match: values[match[1]], template)
