"""The requests that a turn has sent and the host has not answered yet."""

import asyncio
from collections import Counter
from typing import Any, NamedTuple

from ._errors import RefusedError
from ._events import Events
from ._framing import MAX_LINE_BYTES
from ._json import from_json, to_json
from ._payloads import APPROVALS, REQUESTS, Reply
from ._reactor import call_on

# The envelope and the turn's usage need room in the line too.
_MAX_PAYLOAD_BYTES = MAX_LINE_BYTES - 64 * 1024


def checked_payload(kind: str, fields: dict[str, Any]) -> dict[str, Any]:
    """Returns a request's payload as JSON, or refuses one that the host could not read."""
    try:
        payload: dict[str, Any] = to_json(fields, _MAX_PAYLOAD_BYTES)
    except ValueError as error:
        code = "request_too_large" if "bytes" in str(error) else "invalid_request"
        raise RefusedError(f"The request {error}.", code=code) from None
    shape = APPROVALS.get(payload.get("kind", "")) if kind == "approval.request" else None
    try:
        from_json(shape or REQUESTS[kind][1], payload, "request")
    except ValueError as error:
        raise RefusedError(f"In {kind}, {error}.", code="invalid_request") from None
    return payload


class Request(NamedTuple):
    id: str
    kind: str
    payload: dict[str, Any]
    reply: asyncio.Future[Reply] | None
    """None if nobody waits for the reply."""


class OpenRequests:
    """A request stays open when its caller stops waiting, because the reply may still change the turn's budget."""

    def __init__(self, events: Events, turn_id: str) -> None:
        self._events = events
        self._turn_id = turn_id
        self._open: dict[str, Request] = {}
        self._counts = Counter[str]()

    def has(self, *kinds: str) -> bool:
        return any(self._counts[kind] for kind in kinds)

    def long_waits(self) -> list[str]:
        """Returns the ids of the open requests, if each of them waits for a person or for tasks."""
        waits = self._counts["approval.request"] + self._counts["task.wait"]
        return list(self._open) if waits == len(self._open) else []

    def send(
        self, kind: str, payload: dict[str, Any], reply: asyncio.Future[Reply] | None = None, request_id: str = ""
    ) -> None:
        request = Request(request_id or self._events.new_id(), kind, payload, reply)
        self._open[request.id] = request
        self._counts[kind] += 1
        self._write(request)

    def send_again(self) -> None:
        for request in self._open.values():
            self._write(request)

    def answer(self, reply: Reply) -> Request | None:
        request = self._open.pop(reply.request_id, None)
        if request is not None:
            self._counts[request.kind] -= 1
            if request.reply is not None:
                call_on(request.reply.get_loop(), resolve, request.reply, reply)
        return request

    def close(self) -> None:
        for request in self._open.values():
            if request.reply is not None:
                call_on(request.reply.get_loop(), request.reply.cancel)
        self._open.clear()
        self._counts.clear()

    def _write(self, request: Request) -> None:
        self._events.send(request.kind, request.payload, self._turn_id, message_id=request.id)


def resolve(future: asyncio.Future[Any], value: object) -> None:
    if not future.done():
        future.set_result(value)
