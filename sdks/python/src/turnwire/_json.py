"""Converts between JSON and Python values, including dataclasses and Pydantic models."""

import base64
import dataclasses
import enum
import functools
import json
import operator
import os
import sys
import types
from collections import abc
from typing import (
    Annotated,
    Any,
    Literal,
    NoReturn,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

T = TypeVar("T")

MAX_COUNT = 2**53 - 1
# A value is sent inside an envelope, and the host may wrap it again, so it must nest less deeply than a line may.
MAX_VALUE_DEPTH = 200
# JSON has these types as strings. They are listed by name, so that their modules need not be imported.
TEXT_TYPES = {
    "datetime.datetime": "date-time",
    "datetime.date": "date",
    "datetime.time": "time",
    "uuid.UUID": "uuid",
    "decimal.Decimal": None,
}
LIST_TYPES = (list, set, frozenset, tuple, abc.Sequence)
DICT_TYPES = (dict, abc.Mapping)
UNION_TYPES = (Union, types.UnionType)


class ShapeError(ValueError):
    """JSON doesn't fit the type that it should have."""


class Record:
    """The base of the SDK's own types for `from_json`. A field that has a value in the class is optional.

    Each dataclass would add about a millisecond to the start of every worker.
    """

    def __init__(self, **fields: Any) -> None:
        self.__dict__ = fields


class Check:
    """A further demand on an `Annotated` type."""

    def __init__(self, holds: abc.Callable[[Any], object], demand: str) -> None:
        self.holds = holds
        self.demand = demand


Id = Annotated[str, Check(len, "must not be empty")]
Text = Annotated[str, Check(str.strip, "must not be blank")]
Count = Annotated[int, Check(lambda number: 0 <= number <= MAX_COUNT, "must be from 0 to 2^53 - 1")]
Limit = Annotated[int, Check(lambda number: 1 <= number <= MAX_COUNT, "must be from 1 to 2^53 - 1")]


def full_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def _plain(value: Any) -> Any:
    if not isinstance(value, type):
        if hasattr(value, "model_dump"):
            return value.model_dump(mode="json", by_alias=True)
        if dataclasses.is_dataclass(value):
            return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, abc.Mapping):
        return dict(value)
    if isinstance(value, abc.Set):
        return list(value)
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if full_name(type(value)) in TEXT_TYPES:
        return value.isoformat() if hasattr(value, "isoformat") else str(value)
    raise TypeError(f"JSON has no form for the type {type(value).__name__}")


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


dumps = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_plain).encode
loads = json.JSONDecoder(parse_constant=_refuse_constant).decode


def utf8(text: str) -> bytes:
    """Encodes JSON text. Lone surrogates, U+2028 and U+2029 become escapes."""
    if not text.isascii():
        text = text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
    return text.encode(errors="backslashreplace")


def nests_deeper(value: Any, limit: int) -> bool:
    level = [value]
    for _ in range(limit):
        level = [
            inner
            for item in level
            if isinstance(item, (dict, list))
            for inner in (item.values() if isinstance(item, dict) else item)
        ]
        if not level:
            return False
    return any(isinstance(item, (dict, list)) for item in level)


def to_json(value: object, max_bytes: int) -> Any:
    """Returns a copy of the value as JSON has it. The message of its `ValueError` continues a sentence."""
    try:
        text = dumps(value)
        copy = loads(text)
    except RecursionError:
        raise ValueError(f"nests more than {MAX_VALUE_DEPTH} deep") from None
    except (TypeError, ValueError) as error:
        raise ValueError(f"is not JSON: {error}") from error
    if len(utf8(text)) > max_bytes:
        raise ValueError(f"has more than {max_bytes:,} bytes as JSON")
    if nests_deeper(copy, MAX_VALUE_DEPTH):
        raise ValueError(f"nests more than {MAX_VALUE_DEPTH} deep")
    return copy


def without_none(fields: abc.Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """The wire leaves an optional field out, and never sends it as null."""
    return {name: value for name, value in fields if value is not None}


def _resolved(hint: Any, names: dict[str, Any]) -> Any:
    """Python 3.10 leaves the name in `list["Node"]` as a string."""
    if isinstance(hint, str):
        return names.get(hint, hint)
    if type(hint) not in (types.GenericAlias, types.UnionType):
        return hint
    arguments = tuple(_resolved(argument, names) for argument in get_args(hint))
    return functools.reduce(operator.or_, arguments) if type(hint) is types.UnionType else hint.__origin__[arguments]


@functools.cache
def fields_of(kind: Any) -> dict[str, tuple[Any, bool]]:
    """Returns the type of each field of a dataclass, a TypedDict or a `Record`, and whether the field is required."""
    # The extras of a TypedDict's fields would include `Required` and `NotRequired`.
    hints = get_type_hints(kind, include_extras=not is_typeddict(kind))
    hints = {name: _resolved(hint, vars(sys.modules[kind.__module__])) for name, hint in hints.items()}
    if is_typeddict(kind):
        return {name: (hint, name in kind.__required_keys__) for name, hint in hints.items()}
    if issubclass(kind, Record):
        return {name: (hint, not hasattr(kind, name)) for name, hint in hints.items()}
    return {
        field.name: (hints[field.name], field.default is field.default_factory is dataclasses.MISSING)
        for field in dataclasses.fields(kind)
        if field.init
    }


def from_json(kind: type[T], data: Any, name: str) -> T:
    """Builds a value of this type, or raises a `ShapeError` that names the place. Unknown fields are ignored."""
    return cast(T, _build(kind, data, name))


def _build(kind: Any, data: Any, path: str) -> Any:
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if kind is Any or kind is object or isinstance(kind, TypeVar):
        return data
    if origin is Annotated:
        value = _build(arguments[0], data, path)
        for check in arguments[1:]:
            if isinstance(check, Check) and not check.holds(value):
                raise ShapeError(f"{path} {check.demand}")
        return value
    if origin in UNION_TYPES:
        return _build_union(arguments, data, path)
    if origin is Literal:
        if any(data == choice and type(data) is type(choice) for choice in arguments):
            return data
        raise ShapeError(f"{path} must be one of {', '.join(map(dumps, arguments))}")
    if origin in LIST_TYPES:
        return _build_list(origin, arguments, _expect(data, list, path), path)
    if origin in DICT_TYPES:
        key_kind, item_kind = arguments or (str, Any)
        return {
            int(key) if key_kind is int else _build(key_kind, key, path): _build(item_kind, item, f"{path}.{key}")
            for key, item in _expect(data, dict, path).items()
        }
    if hasattr(origin, "model_validate_json"):
        return _convert(origin.model_validate_json, utf8(dumps(data)), path)
    if isinstance(origin, type) and (
        issubclass(origin, Record) or dataclasses.is_dataclass(origin) or is_typeddict(origin)
    ):
        return _build_object(origin, _expect(data, dict, path), path)
    return _build_scalar(type(None) if kind is None else kind, data, path)


def _build_union(choices: tuple[Any, ...], data: Any, path: str) -> Any:
    if data is None and type(None) in choices:
        return None
    errors = []
    for choice in choices:
        try:
            return _build(choice, data, path)
        except ShapeError as error:
            errors.append(error)
    raise errors[0]


def _build_list(origin: Any, arguments: tuple[Any, ...], items: list[Any], path: str) -> Any:
    is_fixed = origin is tuple and arguments and arguments[-1] is not ...
    if is_fixed and len(items) != len(arguments):
        raise ShapeError(f"{path} must have {len(arguments)} items")
    kinds = arguments if is_fixed else (arguments[:1] or (Any,)) * len(items)
    built = (_build(kinds[index], item, f"{path}.{index}") for index, item in enumerate(items))
    return (list if origin is abc.Sequence else origin)(built)


def _build_object(kind: Any, data: dict[str, Any], path: str) -> Any:
    values = {}
    for name, (field_kind, is_required) in fields_of(kind).items():
        if name not in data:
            if is_required:
                raise ShapeError(f"{path}.{name} is missing")
            continue
        try:
            values[name] = _build(field_kind, data[name], f"{path}.{name}")
        except ShapeError:
            # A null stands for an absent field, unless the field's type allows None.
            if is_required or data[name] is not None:
                raise
    return kind(**values)


def _build_scalar(kind: Any, data: Any, path: str) -> Any:
    if kind is int and type(data) is float and data.is_integer():
        return int(data)
    if kind is float and type(data) is int:
        return data
    if kind in _JSON_NAMES:
        return _expect(data, kind, path)
    if kind is bytes:
        return _convert(lambda text: base64.b64decode(text, validate=True), _expect(data, str, path), path)
    if isinstance(kind, enum.EnumMeta):
        return _convert(kind, data, path)
    if isinstance(kind, type) and (full_name(kind) in TEXT_TYPES or issubclass(kind, os.PathLike)):
        text = _expect(data, str, path)
        if hasattr(kind, "fromisoformat"):
            # Python 3.10 doesn't read the Z.
            return _convert(kind.fromisoformat, text.replace("Z", "+00:00"), path)
        return _convert(kind, text, path)
    raise TypeError(f"{path} has the type {kind!r}, which can't be read from JSON. Use a Pydantic model for it.")


_JSON_NAMES = {
    str: "a string",
    int: "an integer",
    float: "a number",
    bool: "true or false",
    list: "an array",
    dict: "an object",
    type(None): "null",
}


def _expect(data: Any, kind: type[T], path: str) -> T:
    if type(data) is not kind:
        raise ShapeError(f"{path} must be {_JSON_NAMES[kind]}")
    return data


def _convert(convert: abc.Callable[[Any], Any], data: Any, path: str) -> Any:
    try:
        return convert(data)
    except (ValueError, ArithmeticError) as error:
        raise ShapeError(f"{path} is not valid: {error}") from error
