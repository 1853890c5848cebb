"""Python types as JSON Schemas, and JSON as values of those types."""

import datetime
import enum
import uuid
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypedDict

import pytest
from support import Start

from turnwire._json import ShapeError, from_json, to_json
from turnwire._schemas import schema_of


class Level(enum.Enum):
    LOW = "low"


class Place(TypedDict):
    line: int


@dataclass
class Finding:
    text: Annotated[str, "What is wrong."]
    level: Level
    kind: Literal["bug", "style"]
    place: Place | None
    span: tuple[int, float]
    at: datetime.datetime
    id: uuid.UUID
    counts: dict[int, bool]
    causes: list["Finding"] = field(default_factory=list)


def finding(*causes: Finding) -> Finding:
    at = datetime.datetime(2026, 1, 2, tzinfo=datetime.timezone.utc)
    return Finding("a", Level.LOW, "bug", {"line": 1}, (1, 2.5), at, uuid.UUID(int=1), {1: True}, list(causes))


def test_a_dataclass_comes_back_from_json_and_fits_its_schema() -> None:
    jsonschema = pytest.importorskip("jsonschema")
    data = to_json(finding(finding()), 10_000)
    assert from_json(Finding, data, "value") == finding(finding())
    jsonschema.validate(data, schema_of(Finding))
    wrong: dict[str, Any] = {"text": 1, "level": "high", "kind": "x", "place": {}, "span": [1], "causes": [{}]}
    for name, value in wrong.items():
        with pytest.raises(ShapeError, match=rf"^value\.{name}"):
            from_json(Finding, {**data, name: value}, "value")
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate({**data, name: value}, schema_of(Finding))


def test_a_type_that_json_cannot_hold_is_named() -> None:
    with pytest.raises(TypeError, match="complex"):
        schema_of(list[complex])


def test_a_pydantic_model_is_the_type_of_a_task_and_of_a_result(start: Start) -> None:
    pytest.importorskip("pydantic")
    worker = start("""
        import pydantic
        class Note(pydantic.BaseModel):
            line_number: int = pydantic.Field(alias="line")
        class Review(pydantic.BaseModel):
            notes: list[Note]
        async def handle(turn):
            outcome = await (await turn.spawn("reviewer", "Review.", output_type=list[Review])).wait()
            turn.set_answer("Done.")
            await turn.say("Thinking. Done.")
            return outcome.value[0].notes[0]
    """)
    worker.begin()
    schema = worker.reply("task.spawn", result={"task_id": "t"})["output_schema"]
    assert (schema["items"]["required"], schema["$defs"]["Note"]["required"]) == (["notes"], ["line"])
    outcome = {"task_id": "t", "agent": "a", "status": "succeeded", "output": "", "value": [{"notes": [{"line": 3}]}]}
    worker.reply("task.wait", result={"outcomes": [outcome], "pending": [], "delivered": []})
    result = worker.read("turn.result")
    assert (result["value"], result["answer"], result["summary"]) == ({"line": 3}, "Done.", "Done.")


def test_a_string_is_the_value_only_if_the_schema_asks_for_one(start: Start) -> None:
    worker = start("async def handle(turn): return 'yes'")
    assert worker.turn(output_schema={"type": "string"})["value"] == "yes"
    assert worker.turn(output_schema={"enum": ["yes", "no"]})["value"] == "yes"
    assert "value" not in worker.turn(output_schema={"type": "object"})


def test_attachments_that_cannot_be_used_refuse_the_turn(start: Start) -> None:
    for attachments, data in (False, "AA=="), (True, "not base64"):
        worker = start(f"serve(print, attachments={attachments})")
        worker.begin(attachments=[{"name": "a", "media_type": "text/plain", "data": data}])
        assert worker.read("error")["reason"] == "invalid_payload"
