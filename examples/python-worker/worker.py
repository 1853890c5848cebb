"""A turnwire worker. Put your model call in `call_model`.

Only the main thread changes state or writes events. The others `post` their work to it, so nothing needs a lock.
"""

from __future__ import annotations

import json
import math
import os
import queue
import re
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timezone
from functools import partial
from typing import Any, BinaryIO
from uuid import uuid4


def call_model(prompt: str, canceled: threading.Event) -> Iterator[str]:
    """Your model call goes here. Yield text as it comes, and raise to fail the turn.

    It may block: a cancel ends the turn without waiting for it. Watch `canceled` to stop paying for unwanted text.
    `turnwire check worker` calls it too, and points the usual model clients at a local model that needs no key.
    """
    yield prompt


def run_script(prompt: str, canceled: threading.Event) -> Iterator[str]:
    """Stands in for the model, so that the kit can make a turn hang or fail."""
    for step in json.loads(prompt.removeprefix("turnwire:")):
        if "say" in step:
            yield from (step["say"] for _ in range(step.get("times", 1)))
        elif "fail" in step:
            raise RuntimeError(step["fail"])
        elif canceled.wait(None if "hold" in step else min(step["sleep"] / 1000, threading.TIMEOUT_MAX)):
            return


MAX_LINE = 16 * 1024 * 1024
MAX_DEPTH = 256
MAX_COUNTER = 2**53 - 1
MAX_SUMMARY = 4096
MARKER = b"...[output truncated]"
# White space as the schema has it, which is not quite what str.strip removes.
NOT_SPACE = re.compile(r"[^\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]")


def read_lines(stream: BinaryIO) -> Iterator[bytes]:
    """Of an over-long line, this yields only enough for `parse` to refuse it."""
    bom = b"\xef\xbb\xbf"
    while line := stream.readline(len(bom) + MAX_LINE + len(b"\r\n")):
        yield line.removeprefix(bom).removesuffix(b"\n").removesuffix(b"\r")
        bom = b""
        while line and not line.endswith(b"\n"):
            line = stream.readline(65536)


def parse(line: bytes) -> dict[str, Any]:
    if len(line) > MAX_LINE:
        raise ValueError("the line is over 16 MiB")
    # float takes any number of digits, and int refuses NaN and Infinity, which are not JSON.
    message = json.loads(line.decode(), parse_int=float, parse_constant=int)
    if not isinstance(message, dict) or not isinstance(message.get("type"), str):
        raise ValueError("expected an object with a string type")
    level: list[Any] = [message]
    for _ in range(MAX_DEPTH):
        children = (child for node in level for child in (node.values() if isinstance(node, dict) else node))
        level = [child for child in children if isinstance(child, (dict, list))]
    if level:
        raise ValueError("the JSON nests over 256 levels")
    if message.get("version") != 1 or message["version"] is True:  # In Python, True == 1.
        raise ValueError("expected version 1")
    return message


def cut(output: bytes, max_bytes: int, max_lines: int) -> str:
    lines = output.removesuffix(b"\n").split(b"\n", max_lines)
    if len(output) <= max_bytes and len(lines) <= max_lines:
        return output.decode()
    marker = MARKER if max_bytes >= len(MARKER) else b""
    head = b"\n".join(lines[:max_lines])[: max_bytes - len(marker)]
    return (head + marker).decode(errors="ignore")  # The cut may have left half a character.


def spawn(target: Callable[..., None], *args: object) -> threading.Thread:
    thread = threading.Thread(target=target, args=args, daemon=True)
    thread.start()
    return thread


@dataclass
class Turn:
    command_id: str
    id: str = field(default_factory=lambda: str(uuid4()))
    output: bytearray = field(default_factory=bytearray)
    canceled: threading.Event = field(default_factory=threading.Event)


class Worker:
    def __init__(self, launch: dict[str, Any]) -> None:
        def number(name: str, default: int) -> int:
            value: Any = launch.get(name)
            whole = type(value) in (int, float) and value % 1 == 0  # Not isinstance, to which a bool is an int.
            return int(value) if whole and 0 <= value <= MAX_COUNTER else default

        self.agent_id = launch.get("agent_id") or str(uuid4())
        self.inbox = launch["inbox"] if launch.get("transport") == "inbox" else None
        self.counters = {name: number(name, 0) for name in ("lifetime_turns", "current_run_turns")}
        self.max_turns = number("max_turns", 0)
        self.heartbeat_s = number("heartbeat_ms", 10_000) / 1000
        self.orphan_s = number("orphan_ms", MAX_COUNTER) / 1000
        # JSON can escape one byte into six, and the result must still fit in a line.
        self.max_bytes = min(number("max_output_bytes", 500_000), MAX_LINE // 7)
        self.max_lines = number("max_output_lines", 5_000)
        self.jobs: queue.Queue[Callable[[], None]] = queue.Queue(8)  # Bounded, so a slow host slows the producers.
        self.used_ids: set[str] = set()
        self.turn: Turn | None = None
        self.connections = 0
        self.orphan_at = math.inf
        self.exit: dict[str, str] | None = None

    def run(self) -> None:
        # A handler can interrupt anything, so this one neither writes nor takes a lock.
        signal.signal(signal.SIGTERM, lambda *_: self.stop(reason="cancelled"))
        if self.inbox:
            with suppress(FileNotFoundError):
                os.unlink(self.inbox)  # An earlier launch leaves its socket behind.
            server = socket.socket(socket.AF_UNIX)
            server.bind(self.inbox)
            server.listen()
            spawn(self.accept, server)
        else:
            spawn(self.read, 0, partial(self.stop, reason="inbox-closed"))
        self.send("agent.ready", max_turns=self.max_turns, **self.counters)
        beat_at = time.monotonic() + self.heartbeat_s
        while not self.exit:
            with suppress(queue.Empty):  # A signal doesn't end the wait, so keep it short.
                self.jobs.get(timeout=max(0, min(0.1, beat_at - time.monotonic())))()
            if time.monotonic() >= beat_at:
                self.send("agent.heartbeat")
                beat_at = time.monotonic() + self.heartbeat_s
            if time.monotonic() >= self.orphan_at:
                self.stop(reason="inbox-closed")
        if self.turn:
            self.finish(self.turn, "canceled")
        self.send("agent.exited", **self.exit)

    def stop(self, **payload: str) -> None:
        self.exit = self.exit or payload

    def send(self, kind: str, /, **payload: object) -> None:
        message = {"version": 1, "type": kind, "message_id": str(uuid4()), "agent_id": self.agent_id}
        message |= {"timestamp": datetime.now(timezone.utc).isoformat(), "payload": payload}
        if "turn_id" in payload:
            message["turn_id"] = payload["turn_id"]
        data = memoryview(json.dumps(message).encode() + b"\n")  # All ASCII, so U+2028 is escaped.
        try:
            while data:  # Unbuffered, so that nothing is left to flush at the exit.
                data = data[os.write(1, data) :]
        except OSError:
            self.stop(reason="inbox-closed")

    def receive(self, line: bytes) -> None:
        try:
            message = parse(line)
        except (ValueError, RecursionError) as error:
            return self.send("error", message=f"not a command: {error}")
        kind, raw = message["type"], message.get("payload")
        payload = raw if isinstance(raw, dict) else {}
        if kind == "turn.start":
            self.admit(message.get("message_id"), payload.get("prompt"), payload.get("new_run", False))
        elif kind == "turn.cancel":
            if self.turn and message.get("turn_id") in (None, self.turn.id):
                known = payload.get("cause") in ("user", "parent", "budget", "hook")
                self.finish(self.turn, "canceled", **({"cause": payload["cause"]} if known else {}))
        elif kind == "agent.ping":
            self.send("agent.heartbeat")
        elif kind != "agent.shutdown":
            self.send("error", message=f"unknown command {kind[:100]!r}")
        elif not (raw is None or isinstance(raw, dict)) or not isinstance(payload.get("origin", ""), str):
            self.send("error", message="a shutdown's payload must be an object, and its origin a string")
        else:
            known = payload.get("origin") in ("targeted", "session", "deadline", "process")
            self.stop(reason="shutdown", **({"origin": payload["origin"]} if known else {}))

    def admit(self, message_id: object, prompt: object, new_run: object) -> None:
        turn = Turn(message_id if isinstance(message_id, str) else "")  # A reader may not insist on an id.
        refuse = partial(self.send, "error", code="turn_rejected", command_id=turn.command_id)
        if len(turn.command_id) > 65536:  # Every answer repeats it, and must fit in a line.
            return self.send("error", message="the message_id is too long")
        if turn.command_id and turn.command_id in self.used_ids:
            return
        if not isinstance(prompt, str) or not NOT_SPACE.search(prompt) or not isinstance(new_run, bool):
            return refuse(reason="invalid_payload", message="prompt must be text, and new_run a boolean")
        if self.turn:
            return refuse(reason="busy", message="a turn is running")
        self.used_ids.add(turn.command_id)
        self.turn = turn
        if new_run:
            self.counters["current_run_turns"] = 0
        if 0 < self.max_turns <= self.counters["current_run_turns"]:
            refuse(reason="max_turns", message="the run has no turns left")
            return self.finish(turn, "failed", error={"code": "max_turns", "message": "the run has no turns left"})
        self.counters = {name: min(count + 1, MAX_COUNTER) for name, count in self.counters.items()}
        step = self.counters["lifetime_turns"]
        self.send("turn.started", turn_id=turn.id, command_id=turn.command_id, step=step, **self.counters)
        spawn(self.work, turn, prompt)

    def say(self, turn: Turn, text: str) -> None:
        if turn is self.turn:
            if len(turn.output) <= max(self.max_bytes, MAX_SUMMARY):  # The rest would be cut anyway.
                turn.output += text.encode()
            self.send("message.delta", delta=text)

    def finish(self, turn: Turn, status: str, **more: object) -> None:
        if turn is not self.turn:  # A cancel got there first.
            return
        self.turn = None
        turn.canceled.set()
        more["output"] = cut(bytes(turn.output), self.max_bytes, self.max_lines)
        more["summary"] = turn.output[:MAX_SUMMARY].partition(b"\n")[0].decode(errors="ignore")
        self.send("turn.result", turn_id=turn.id, command_id=turn.command_id, status=status, **more)
        if not self.exit:
            self.send("agent.idle", turn_id=turn.id, **self.counters)

    def count_connections(self, change: int) -> None:
        self.connections += change
        self.orphan_at = math.inf if self.connections else time.monotonic() + self.orphan_s

    # The methods below run in other threads, and reach the ones above only through `post`.

    def post(self, job: Callable[..., None], *args: object, **kwargs: object) -> None:
        self.jobs.put(partial(job, *args, **kwargs))

    def work(self, turn: Turn, prompt: str) -> None:
        scripted = os.environ.get("TURNWIRE_TEST") == "1" and prompt.startswith("turnwire:")
        try:
            for text in (run_script if scripted else call_model)(prompt, turn.canceled):
                if turn.canceled.is_set():
                    return
                text = re.sub(r"[\ud800-\udfff]", "\ufffd", text)  # JSON allows a lone surrogate; UTF-8 doesn't.
                for start in range(0, len(text), 65536):  # In pieces, so that each fits in a line.
                    self.post(self.say, turn, text[start : start + 65536])
            self.post(self.finish, turn, "succeeded")
        except BaseException as error:  # Even sys.exit, which would end only this thread and leave the turn open.
            self.post(self.finish, turn, "failed", error={"message": str(error)[:4096] or type(error).__name__})

    def read(self, fd: int, at_end: Callable[[], None]) -> None:
        with suppress(OSError), open(fd, "rb", closefd=False) as stream:
            for line in filter(None, read_lines(stream)):
                self.post(self.receive, line)
        self.post(at_end)

    def accept(self, server: socket.socket) -> None:
        previous: tuple[socket.socket, threading.Thread] | None = None
        while True:
            connection, _ = server.accept()
            self.post(self.count_connections, +1)
            if previous:
                old, reader = previous
                with suppress(OSError):
                    old.shutdown(socket.SHUT_RDWR)
                reader.join()  # Commands that had already arrived keep their place in the order.
                old.close()
            previous = connection, spawn(self.read, connection.fileno(), partial(self.count_connections, -1))


if __name__ == "__main__":
    sys.stdout = sys.stderr  # A stray print must not land among the messages.
    Worker(json.loads(os.environ.pop("TURNWIRE_LAUNCH", "{}"))).run()  # pop, or a child could take it for its own.
    # If your model call starts processes, end them here.
    os._exit(0)  # A normal exit would wait for a library's threads, and fail on a closed standard error.
