"""One worker process on the stdio transport: commands in, messages out."""

from __future__ import annotations

import asyncio
import contextlib
import json
import os
import signal
import uuid
from collections.abc import Callable
from datetime import datetime, timezone
from typing import Any, cast

MAX_LINE_BYTES = 16 * 1024 * 1024
Payload = dict[str, Any]


class WorkerProcess(asyncio.SubprocessProtocol):
    """Calls `on_event` for each message. `ended` is set after the exit, once the output has been read."""

    def __init__(self, agent_id: str, drain_ms: int, on_event: Callable[[str, Payload], None]) -> None:
        self.ended = asyncio.Event()
        self._agent_id = agent_id
        self._drain_ms = drain_ms
        self._on_event = on_event
        self._line = bytearray()
        self._dropping = False
        self._exited = False
        self._drained = False

    async def launch(self, command: list[str], launch: Payload) -> None:
        await asyncio.get_running_loop().subprocess_exec(
            lambda: self,
            *command,
            env={**os.environ, "TURNWIRE_LAUNCH": json.dumps(launch)},
            start_new_session=True,
        )

    def write(self, kind: str, payload: Payload, **envelope: str) -> None:
        message = {
            "version": 1,
            "type": kind,
            "message_id": str(uuid.uuid4()),
            "agent_id": self._agent_id,
            "timestamp": datetime.now(timezone.utc).isoformat(),
            "payload": payload,
            **envelope,
        }
        stdin = cast(asyncio.WriteTransport, self._transport.get_pipe_transport(0))
        if not stdin.is_closing():
            stdin.write(json.dumps(message).encode() + b"\n")

    def kill(self) -> None:
        """Ends the worker's whole process group."""
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._transport.get_pid(), signal.SIGKILL)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.SubprocessTransport, transport)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd != 1:
            return  # Standard error is read so that it can't fill up.
        *lines, rest = data.split(b"\n")
        for line in lines:
            self._hold(line)
            self._end_line()
        self._hold(rest)

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == 1:
            self._end_line()
            self._drained = True
            if self._exited:
                self._end()

    def process_exited(self) -> None:
        self._exited = True
        # A child of the worker may hold the pipe for ever.
        asyncio.get_running_loop().call_later(0 if self._drained else self._drain_ms / 1000, self._end)

    def _end(self) -> None:
        if not self.ended.is_set():
            if not self._drained:
                self.kill()
            self._transport.close()
            self.ended.set()

    def _hold(self, data: bytes) -> None:
        # Four more bytes leave room for a BOM and a CR.
        self._dropping = self._dropping or len(self._line) + len(data) > MAX_LINE_BYTES + 4
        if self._dropping:
            self._line.clear()
        else:
            self._line += data

    def _end_line(self) -> None:
        line, self._line, self._dropping = self._line, bytearray(), False
        try:
            message = json.loads(line.decode("utf-8-sig"))
        except (ValueError, RecursionError):
            return
        if not isinstance(message, dict) or message.get("version") != 1 or self.ended.is_set():
            return
        kind, payload = message.get("type"), message.get("payload")
        if isinstance(kind, str):
            self._on_event(kind, payload if isinstance(payload, dict) else {})
