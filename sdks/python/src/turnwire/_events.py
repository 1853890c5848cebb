"""Puts events in their envelopes and sends them. With `replay`, it also numbers them and keeps them."""

import os
import time
from collections import deque
from typing import Any

from ._channels import Writer
from ._json import dumps, utf8

REPLAY_BYTES = 32 * 1024 * 1024
# A handler that streams is made to wait while this much is still to be written.
_CONGESTED_BYTES = 256 * 1024


class Events:
    def __init__(self, agent_id: str, writer: Writer, *, replay: bool) -> None:
        # When an attached connection closes, its writer drops new events, and the next attach sends the kept copies.
        self._writer = writer
        self.replay = replay
        self._agent_id = dumps(agent_id)
        self._id_prefix = os.urandom(8).hex()
        self._ids = 0
        self._seq = 0
        self._kept: deque[tuple[int, bytes]] = deque()
        self._kept_bytes = 0
        self._held = b""
        self._second = 0
        self._timestamp = ""

    @property
    def is_congested(self) -> bool:
        return len(self._writer.backlog) > _CONGESTED_BYTES

    def new_id(self) -> str:
        """Returns an id that no other process uses, and that needs no escapes in JSON."""
        self._ids += 1
        return f"{self._id_prefix}-{self._ids}"

    def send(self, kind: str, payload: dict[str, Any], turn_id: str = "", *, message_id: str = "") -> None:
        self.send_json(kind, dumps(payload), turn_id, message_id=message_id)

    def send_json(
        self, kind: str, payload: str, turn_id: str = "", *, message_id: str = "", more: bool = False
    ) -> None:
        """With `more`, the caller sends another event at once, and both go out in one write."""
        optional = f'"turn_id":"{turn_id}",' if turn_id else ""
        if self.replay:
            self._seq += 1
            optional += f'"seq":{self._seq},'
        second = int(time.time())
        if second != self._second:
            self._second = second
            self._timestamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(second))
        quoted_id = dumps(message_id) if message_id else f'"{self.new_id()}"'
        line = utf8(
            f'{{"version":1,"type":"{kind}","message_id":{quoted_id},"agent_id":{self._agent_id},'
            f'"timestamp":"{self._timestamp}",{optional}"payload":{payload}}}\n'
        )
        if self.replay:
            self._keep(line)
        self._held += line
        if not more:
            data, self._held = self._held, b""
            self._writer.write(data)

    def acknowledge(self, seq: int) -> None:
        while self._kept and self._kept[0][0] <= seq:
            self._drop_oldest()

    def attach(self, writer: Writer, after: int) -> None:
        self._writer = writer
        writer.write(b"".join(line for seq, line in self._kept if seq > after))

    def _keep(self, line: bytes) -> None:
        self._kept.append((self._seq, line))
        self._kept_bytes += len(line)
        while self._kept_bytes > REPLAY_BYTES:
            self._drop_oldest()

    def _drop_oldest(self) -> None:
        self._kept_bytes -= len(self._kept.popleft()[1])
