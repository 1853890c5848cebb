"""Decides whether what a handler returned is the turn's value."""

import sys
from typing import Any

from ._errors import TurnError
from ._json import MAX_COUNT, to_json

_MAX_VALUE_BYTES = 1024 * 1024


def success_of(returned: object, schema: Any) -> dict[str, Any]:
    """Returns the fields of the result of a turn whose handler returned this."""
    if not _is_value(returned, schema):
        return {"status": "succeeded"}
    try:
        value = to_json(returned, _MAX_VALUE_BYTES)
        _require_exact(value)
        return {"status": "succeeded", "value": value}
    except ValueError as error:
        raise TurnError(f"The value that the handler returned {error}.", code="invalid_value") from None


def _require_exact(value: Any) -> None:
    """A host reads each number as a double, and writes it with as few digits as identify that."""
    if isinstance(value, (dict, list)):
        for item in value.values() if isinstance(value, dict) else value:
            _require_exact(item)
    elif isinstance(value, int) and abs(value) > MAX_COUNT and not _is_kept(abs(value)):
        raise ValueError(f"has the number {value}, which is too large to be kept exactly. Make it a string")


def _is_kept(size: int) -> bool:
    if size > sys.float_info.max or float(size) != size:
        return False
    written = repr(float(size)).partition("e")[0].replace(".", "")
    return written.rstrip("0") == str(size).rstrip("0")


def _is_value(returned: object, schema: Any) -> bool:
    """A string is only text, and None is no value, unless the schema asks for them."""
    if returned is not None and not isinstance(returned, str):
        return True
    choices = [schema]
    for choice in choices:
        if not isinstance(choice, dict):
            continue
        if ("null" if returned is None else "string") in _listed(choice, "type"):
            return True
        if returned in _listed(choice, "enum", "const"):
            return True
        defined = schema.get("$defs", {}).get(str(choice.get("$ref")).removeprefix("#/$defs/"))
        choices += [inner for inner in (*_listed(choice, "anyOf", "oneOf", "allOf"), defined) if inner not in choices]
    return False


def _listed(schema: dict[str, Any], *keywords: str) -> list[Any]:
    values = [schema[keyword] for keyword in keywords if keyword in schema]
    return [item for value in values for item in (value if isinstance(value, list) else [value])]
