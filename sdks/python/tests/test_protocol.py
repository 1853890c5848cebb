"""The SDK's readers and the generated Pydantic models, against the protocol's test vectors."""

import base64
import importlib
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from support import PROTOCOL, Json

from turnwire import _payloads
from turnwire._framing import Framer
from turnwire._json import ShapeError, from_json
from turnwire._launch import Launch

SHAPES: dict[str, type[Any]] = {
    "launch": Launch,
    "turn.start": _payloads.Start,
    "turn.cancel": _payloads.Cancel,
    "turn.steer": _payloads.Steer,
    "agent.ack": _payloads.Ack,
    "agent.attach": _payloads.Attach,
    "agent.shutdown": _payloads.Shutdown,
    "request.reply": _payloads.Reply,
}


def vectors(name: str) -> list[Json]:
    cases: list[Json] = json.loads((PROTOCOL / f"vectors/v1/{name}.json").read_text("utf-8"))
    return cases


@pytest.mark.parametrize("vector", vectors("framing"), ids=lambda vector: vector["name"])
def test_framing(vector: Json) -> None:
    framer = Framer()
    reads = [base64.b64decode(read["base64"]) * read.get("times", 1) for read in vector["reads"]]
    frames = [frame for data in reads for frame in framer.push(data)] + framer.end()
    assert ["invalid" if isinstance(frame, str) else frame for frame in frames] == vector["yields"]


def test_every_valid_command_and_launch_is_read() -> None:
    cases = [vector for vector in vectors("messages") if vector["valid"] and vector["schema"] in SHAPES]
    assert {vector["schema"] for vector in cases} == set(SHAPES)
    for vector in cases:
        from_json(SHAPES[vector["schema"]], vector["value"], vector["name"])


def test_an_error_names_the_field() -> None:
    with pytest.raises(ShapeError, match=r"^payload\.delegates\.1\.name is missing$"):
        from_json(_payloads.Start, {"prompt": "a", "delegates": [{"name": "b"}, {}]}, "payload")


def test_models_generated_from_the_bundle_tell_the_events_apart(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    pytest.importorskip("datamodel_code_generator")
    source = ["--input", str(PROTOCOL / "schemas/v1.bundle.json"), "--input-file-type", "jsonschema"]
    target = ["--output-model-type", "pydantic_v2.BaseModel", "--output", str(tmp_path / "messages.py")]
    command = [sys.executable, "-m", "datamodel_code_generator", *source, *target, "--formatters", "builtin"]
    subprocess.run(command, check=True)
    monkeypatch.syspath_prepend(tmp_path)
    models = importlib.import_module("messages")
    envelope = {**vectors("messages")[0]["value"], "turn_id": "t1"}

    def read(kind: str, payload: Json) -> Any:
        model = models.AnyEvent.model_validate({**envelope, "type": kind, "payload": payload})
        while hasattr(model, "root"):
            model = model.root
        return model

    assert type(read("turn.result", {"turn_id": "t1", "status": "failed"}).payload) is models.TurnResult
    assert type(read("message.delta", {"delta": "a"})) is models.MessageDeltaEvent
    assert type(read("turn.results", {"status": 7})) is models.UnknownEvent
    with pytest.raises(ValueError, match="status"):
        read("turn.result", {"turn_id": "t1", "status": 7})
    for vector in vectors("messages"):
        if vector["valid"] and f"event_{vector['schema'].replace('.', '_')}" in models.Turnwire.model_fields:
            assert type(read(vector["schema"], vector["value"])) is not models.UnknownEvent
