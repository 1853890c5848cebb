"""Makes JSON Schemas from Python types."""

import dataclasses
import enum
import inspect
import os
from collections.abc import Callable
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints, is_typeddict

from ._json import DICT_TYPES, LIST_TYPES, TEXT_TYPES, UNION_TYPES, fields_of, full_name

Schema = dict[str, Any]

_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null", None: "null"}


def input_schema(tool: Callable[..., Any]) -> Schema:
    """Returns the JSON Schema of a function's parameters, to offer it to a model as a tool."""
    hints = get_type_hints(tool, include_extras=True)
    fields = {
        name: (hints.get(name, Any), parameter.default is parameter.empty)
        for name, parameter in inspect.signature(tool).parameters.items()
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    }
    builder = _Builder()
    return builder.finish(builder.object(fields))


def schema_of(kind: Any) -> Schema:
    builder = _Builder()
    return builder.finish(builder.schema(kind))


class _Builder:
    def __init__(self) -> None:
        self._definitions: dict[str, Schema] = {}
        self._unfinished: set[type] = set()
        self._recursive: set[type] = set()

    def finish(self, schema: Schema) -> Schema:
        return {**schema, "$defs": self._definitions} if self._definitions else schema

    def object(self, fields: dict[str, tuple[Any, bool]]) -> Schema:
        return {
            "type": "object",
            "properties": {name: self.schema(kind) for name, (kind, _) in fields.items()},
            "required": [name for name, (_, is_required) in fields.items() if is_required],
            "additionalProperties": False,
        }

    def schema(self, kind: Any) -> Schema:
        origin, arguments = get_origin(kind) or kind, get_args(kind)
        if kind is Any or kind is object:
            return {}
        if origin is Annotated:
            notes = [note for note in arguments[1:] if isinstance(note, str)]
            return {**self.schema(arguments[0]), **({"description": notes[-1]} if notes else {})}
        if origin in UNION_TYPES:
            return {"anyOf": [self.schema(choice) for choice in arguments]}
        if origin is Literal:
            return _choices(list(arguments))
        if isinstance(kind, enum.EnumMeta):
            return _choices([member.value for member in kind._member_map_.values()])
        if origin is tuple and arguments and arguments[-1] is not ...:
            items = [self.schema(item) for item in arguments]
            return {"type": "array", "prefixItems": items, "minItems": len(items), "maxItems": len(items)}
        if origin in LIST_TYPES:
            return {"type": "array", "items": self.schema(arguments[0] if arguments else Any)}
        if origin in DICT_TYPES:
            return {"type": "object", "additionalProperties": self.schema(arguments[1] if arguments else Any)}
        if hasattr(origin, "model_json_schema"):
            schema: Schema = origin.model_json_schema()
            self._definitions.update(schema.pop("$defs", {}))
            return schema
        if dataclasses.is_dataclass(origin) or is_typeddict(origin):
            return self._record(origin)
        if kind is bytes:
            return {"type": "string", "contentEncoding": "base64"}
        if kind in _SCALARS:
            return {"type": _SCALARS[kind]}
        if isinstance(kind, type) and (full_name(kind) in TEXT_TYPES or issubclass(kind, os.PathLike)):
            form = TEXT_TYPES.get(full_name(kind))
            return {"type": "string", **({"format": form} if form else {})}
        raise TypeError(f"There is no JSON Schema for the type {kind!r}. Use a Pydantic model for it.")

    def _record(self, kind: Any) -> Schema:
        """A class is written in place, and gets a definition too if it contains itself."""
        if kind in self._unfinished:
            self._recursive.add(kind)
            return {"$ref": f"#/$defs/{kind.__name__}"}
        self._unfinished.add(kind)
        schema = self.object(fields_of(kind))
        self._unfinished.remove(kind)
        if kind in self._recursive:
            self._definitions[kind.__name__] = schema
        return schema


def _choices(values: list[Any]) -> Schema:
    # Some model providers refuse an enum that has no type.
    return {"type": "string", "enum": values} if all(isinstance(value, str) for value in values) else {"enum": values}
