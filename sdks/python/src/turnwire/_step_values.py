"""Stores what a step returned or raised as JSON, and rebuilds it."""

import contextlib
import functools
import inspect
import sys
from collections.abc import Callable
from typing import Any, get_type_hints

from ._errors import TurnError, describe
from ._json import from_json, to_json

# The protocol allows 8 MiB for an entry, which has more in it than the value.
MAX_VALUE_BYTES = 8 * 1024 * 1024 - 4096
_MAX_DETAIL_BYTES = 16 * 1024


def rebuild_value(function: Callable[..., object], data: Any) -> Any:
    """Gives JSON the type that the function is annotated to return, if it has that type's shape."""
    while isinstance(function, functools.partial):
        function = function.func
    try:
        return from_json(get_type_hints(inspect.unwrap(function)).get("return", Any), data, "value")
    except (NameError, TypeError, ValueError):
        return data


def store_value(name: str, function: Callable[..., object], value: object) -> Any:
    """Refuses a value that a resumed turn would get back as something else."""
    try:
        data = to_json(value, MAX_VALUE_BYTES)
    except ValueError as error:
        raise TurnError(f"The value of the step {name!r} {error}.", code="invalid_step") from None
    if not _has_same_types(value, rebuild_value(function, data)):
        raise TurnError(
            f"The value of the step {name!r} can't be rebuilt from JSON. Annotate its function's return type.",
            code="invalid_step",
        )
    return data


def _has_same_types(value: Any, copy: Any) -> bool:
    if isinstance(value, dict) and isinstance(copy, dict):
        return value.keys() == copy.keys() and all(_has_same_types(item, copy[key]) for key, item in value.items())
    if isinstance(value, list) and isinstance(copy, list):
        return all(map(_has_same_types, value, copy))
    return type(value) is type(copy)


def store_error(error: Exception) -> dict[str, Any]:
    def json_or(value: object, default: object) -> object:
        try:
            return to_json(value, _MAX_DETAIL_BYTES)
        except ValueError:
            return default

    fields = {name: json_or(value, None) for name, value in list(vars(error).items())[:32]}
    return {
        "classes": [[kind.__module__, kind.__qualname__] for kind in type(error).__mro__],
        "args": json_or(error.args, [describe(error)]),
        "fields": fields,
    }


def rebuild_error(stored: dict[str, Any]) -> Exception:
    """Returns an exception of the same class, so that the same `except` clause catches it.

    Nothing is imported, and no `__init__` runs. A class that can't be found is replaced by its nearest base.
    """
    for module, name in stored["classes"]:
        with contextlib.suppress(Exception):
            kind: Any = functools.reduce(getattr, name.split("."), sys.modules[module])
            if issubclass(kind, Exception):
                error: Exception = kind.__new__(kind, *stored["args"])
                vars(error).update(stored["fields"])
                return error
    return Exception(*stored["args"])
