"""Decides whether what a handler returned is the turn's value."""

from typing import Any

from ._errors import TurnError
from ._json import to_json

_MAX_VALUE_BYTES = 1024 * 1024


def success_of(returned: object, schema: Any) -> dict[str, Any]:
    """Returns the fields of the result of a turn whose handler returned this."""
    if not _is_value(returned, schema):
        return {"status": "succeeded"}
    try:
        return {"status": "succeeded", "value": to_json(returned, _MAX_VALUE_BYTES)}
    except ValueError as error:
        raise TurnError(f"The value that the handler returned {error}.", code="invalid_value") from None


def _is_value(returned: object, schema: Any) -> bool:
    """A string is only text, and None is no value, unless the schema asks for them."""
    if returned is not None and not isinstance(returned, str):
        return True
    if not isinstance(schema, dict):
        return False

    def listed(*keywords: str) -> list[Any]:
        values = [schema[keyword] for keyword in keywords if keyword in schema]
        return [item for value in values for item in (value if isinstance(value, list) else [value])]

    is_asked_for = ("null" if returned is None else "string") in listed("type") or returned in listed("enum", "const")
    return is_asked_for or any(_is_value(returned, choice) for choice in listed("anyOf", "oneOf"))
