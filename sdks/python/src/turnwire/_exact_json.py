"""Protects a stored value from a host whose JSON is that of JavaScript.

Such a host rounds large integers, makes 1 of 1.0, and moves the keys that are numbers to the front of their object.
So those travel as strings that begin with a marker.
"""

from typing import Any

from ._json import MAX_COUNT, dumps, loads

_MARKER = "\0"


def protect(value: Any) -> Any:
    if isinstance(value, list):
        return [protect(item) for item in value]
    if isinstance(value, dict):
        return {_MARKER * 2 + key if key.isdigit() else protect(key): protect(item) for key, item in value.items()}
    if isinstance(value, str):
        return _MARKER * 2 + value if value.startswith(_MARKER) else value
    is_inexact = value.is_integer() if isinstance(value, float) else isinstance(value, int) and abs(value) > MAX_COUNT
    return _MARKER + dumps(value) if is_inexact else value


def unprotect(value: Any) -> Any:
    if isinstance(value, list):
        return [unprotect(item) for item in value]
    if isinstance(value, dict):
        return {unprotect(key): unprotect(item) for key, item in value.items()}
    if not isinstance(value, str) or not value.startswith(_MARKER):
        return value
    return value[2:] if value.startswith(_MARKER * 2) else loads(value[1:])
