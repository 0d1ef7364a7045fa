"""The parameters of a model that is a function, and the options that it has as defaults."""

import ast
import inspect
import numbers
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from lifeanim.errors import UsageError, suggestion

RNG = "rng"  # the parameter that gets a seeded generator
DEFAULT_OPTIONS = "lifeanim_options"  # the attribute in which `lifeanim.model` keeps them
_TRUTHS = {"true": True, "false": False, "yes": True, "no": False, "1": True, "0": False}


def default_options(source: object) -> Mapping[str, Any]:
    """Return the options that `lifeanim.model` gave a function. Any other source has none."""
    return getattr(getattr(source, "func", source), DEFAULT_OPTIONS, {}) if callable(source) else {}


def takes_rng(source: object) -> bool:
    """Return whether a source is a function with a parameter for its random numbers."""
    return callable(source) and RNG in inspect.signature(source).parameters


def parameters_of(function: Callable[..., Any]) -> dict[str, Any]:
    """Return the default of each parameter but `rng`, which is `inspect.Parameter.empty` if it has none."""
    named = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
    parameters = inspect.signature(function).parameters.values()
    return {one.name: one.default for one in parameters if one.kind in named and one.name != RNG}


def bind(function: Callable[..., Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Return a value for every parameter. One that is given as text takes the type of its default."""
    params = parameters_of(function)
    for name, value in given.items():
        if name not in params:
            known = f"It has {', '.join(params)}.{suggestion(name, params)}" if params else "It has none."
            raise UsageError(f"params: {describe(function)} has no parameter {name!r}. {known}")
        try:
            params[name] = _like(params[name], value)
        except (ValueError, TypeError, LookupError, SyntaxError, RecursionError):
            raise UsageError(
                f"params: {name} must be of type {type(params[name]).__name__}, as its default "
                f"{params[name]!r:.40} in {describe(function)} is, not {value!r:.60}."
            ) from None
    if missing := [name for name, value in params.items() if value is inspect.Parameter.empty]:
        raise UsageError(
            f"{describe(function)} needs {' and '.join(missing)}: give params. "
            "If it is a step function, give it as rule, and the first board as the source."
        )
    return params


def describe(function: Callable[..., Any]) -> str:
    """Return a function's name, with its file and line."""
    function = inspect.unwrap(getattr(function, "func", function))
    name, code = getattr(function, "__name__", "The model"), getattr(function, "__code__", None)
    return f"{name} ({Path(code.co_filename).name}, line {code.co_firstlineno})" if code else name


def _like(default: object, value: Any) -> Any:
    """Return a value in the type of a default. What is not text changes type only if it loses nothing."""
    if isinstance(default, str):
        return value
    if isinstance(default, bool):
        return _TRUTHS[str(value).strip().lower()]
    if isinstance(default, numbers.Real):
        number = ast.literal_eval(value.strip()) if isinstance(value, str) else value
        if not isinstance(number, numbers.Real):
            return value if hasattr(value, "__array__") else float(number)
        if isinstance(default, numbers.Integral) and number % 1 == 0:
            return int(number)  # type: ignore[call-overload]
        if isinstance(default, numbers.Integral) and isinstance(value, str):
            raise ValueError
        return float(number)
    if not isinstance(value, str):
        return value
    try:
        return ast.literal_eval(value.strip())
    except (ValueError, SyntaxError):
        if default is None or default is inspect.Parameter.empty:
            return value
        raise
