"""A small turnwire host: it starts workers over stdio and keeps a queue of prompts for each agent.

All of it runs on one asyncio loop, and no handler awaits, so it needs no locks.
"""

from __future__ import annotations

import asyncio
import json
import logging
import os
import re
import signal
import uuid
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timezone
from typing import Any, cast

MAX_LINE = 16 * 1024 * 1024
MAX_DEPTH = 256
MAX_CRASHES = 3  # A prompt that kills every worker must not hold up the queue for ever.
BOM = b"\xef\xbb\xbf"
PLACEHOLDER = re.compile(r"\{(\w+)\}")
PROGRESS = {"message.delta", "tool.started", "tool.finished", "turn.progress"}

log = logging.getLogger(__name__)


class RefusedError(Exception):
    """The host said no, and changed nothing."""


@dataclass(frozen=True)
class Timeouts:
    ready_ms: int = 30_000
    ack_ms: int = 30_000
    silence_ms: int = 40_000
    stall_ms: int = 600_000
    idle_ms: int = 300_000
    deadline_ms: int = 3_600_000
    grace_ms: int = 10_000
    drain_ms: int = 1_000
    restart_ms: int = 100


@dataclass(eq=False)
class Turn:
    prompt: str
    new_run: bool
    id: str = field(default_factory=lambda: uuid.uuid4().hex)  # Also the command id, on every try.
    status: str = "pending"
    output: str | None = None
    error: str | None = None
    deltas: list[str] = field(default_factory=list)
    crashes: int = 0
    cancel_wanted: bool = False

    def end(self, status: str, error: str | None = None, output: str | None = None) -> None:
        self.status, self.error = status, error
        self.output = "".join(self.deltas) if output is None else output
        self.deltas.clear()


def nests_too_deep(message: dict[str, Any]) -> bool:
    level: list[Any] = [message]
    for _ in range(MAX_DEPTH):
        children = (child for item in level for child in (item.values() if isinstance(item, dict) else item))
        level = [child for child in children if isinstance(child, (dict, list))]
        if not level:
            return False
    return True


def is_message(value: object) -> bool:
    if not isinstance(value, dict) or not isinstance(value.get("type"), str):
        return False
    version = value.get("version")
    return version == 1 and version is not True and not nests_too_deep(value)


class Reader:
    """Turns bytes into messages. It decodes whole lines only, since a read may end inside a character."""

    def __init__(self) -> None:
        self.line = bytearray()
        self.first = True

    def feed(self, data: bytes) -> Iterator[tuple[str, dict[str, Any]]]:
        for index, piece in enumerate(data.split(b"\n")):
            if index:
                yield from self.flush()
            # Enough to tell that a line is too long, even after a BOM and a CR are taken off.
            self.line += piece[: MAX_LINE + len(BOM) + 2 - len(self.line)]

    def flush(self) -> Iterator[tuple[str, dict[str, Any]]]:
        line = self.line.removeprefix(BOM if self.first else b"").removesuffix(b"\r")
        self.line, self.first = bytearray(), False
        message = None
        if len(line) <= MAX_LINE:
            with suppress(ValueError, RecursionError):
                message = json.loads(line.decode())
        if message and is_message(message):
            payload = message.get("payload")
            # Progress names its turn only in the envelope.
            yield message["type"], {"turn_id": message.get("turn_id"), **(payload if isinstance(payload, dict) else {})}
        elif line.strip():
            log.warning("dropped a line that is no message: %r", bytes(line[:80]))


class Worker(asyncio.SubprocessProtocol):
    """One process. A protocol, because `Process.wait` may also wait for pipes that a grandchild holds."""

    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self.limits = agent.limits
        self.reader = Reader()
        self.stderr = b""
        self.transport: asyncio.SubprocessTransport | None = None
        self.timers: dict[str, asyncio.TimerHandle] = {}
        self.gone = asyncio.Event()
        self.offered: Turn | None = None  # Sent, and not yet acknowledged.
        self.running: Turn | None = None
        self.turn_id: object = None
        self.origin: str | None = None
        self.ready = self.idle = self.refused_busy = False
        self.leaving = self.dismissed = self.exited = self.drained = False
        self.launching = asyncio.create_task(self.launch())  # The loop holds tasks only weakly.

    async def launch(self) -> None:
        agent = self.agent
        launch = {
            "agent_id": agent.id,
            "max_turns": agent.max_turns,
            "heartbeat_ms": max(1, self.limits.silence_ms // 4),
            **agent.counters,
        }
        env = {**os.environ, "TURNWIRE_LAUNCH": json.dumps(launch)}
        command = [PLACEHOLDER.sub(lambda found: str(launch.get(found[1], found[0])), word) for word in agent.command]
        loop = asyncio.get_running_loop()
        try:
            # With a group of its own, one signal reaches the worker's children too.
            await loop.subprocess_exec(lambda: self, *command, env=env, start_new_session=True)
        except (OSError, ValueError) as error:
            self.stderr = str(error).encode()
            self.settle()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.SubprocessTransport, transport)
        if self.leaving:
            self.send_shutdown()
        else:
            self.arm("ready", self.limits.ready_ms, self.kill)

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        if fd == 2:
            self.stderr = (self.stderr + data)[-2048:]
            return
        for kind, payload in self.reader.feed(data):
            self.handle(kind, payload)
        if self.ready and b"\n" in data:
            self.arm("silence", self.limits.silence_ms, self.kill)

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == 1:
            self.drained = True
            if self.exited:
                self.settle()

    def process_exited(self) -> None:
        self.exited = True
        self.leave()
        if self.drained:
            self.settle()
        else:
            self.arm("end", self.limits.drain_ms, self.settle)

    def handle(self, kind: str, payload: dict[str, Any]) -> None:
        command_id = payload.get("command_id")
        if kind == "agent.ready" and not self.ready:
            self.ready = True
            self.disarm("ready")
            self.on_idle(payload)
        elif kind == "agent.idle" and self.ready and not self.running:
            self.on_idle(payload)
        elif kind in PROGRESS or (kind == "turn.started" and payload.get("nested_turn") is True):
            # A nested turn may have an id of its own.
            if self.running and (kind == "turn.started" or payload["turn_id"] in (None, self.turn_id)):
                self.expect_progress()
                if kind == "message.delta" and isinstance(payload.get("delta"), str):
                    self.running.deltas.append(payload["delta"])
        # An older worker acknowledges without an id, but a refusal must always have one.
        elif kind == "turn.started" and self.offered and command_id in (None, self.offered.id):
            self.on_started(self.offered, payload)
        elif kind == "error" and self.offered and command_id == self.offered.id:
            if payload.get("code") == "turn_rejected":
                self.on_refused(self.offered, payload.get("reason"))
        elif kind == "turn.result" and self.running:
            is_this_turn = command_id == self.running.id if command_id else payload["turn_id"] == self.turn_id
            if is_this_turn:
                self.on_result(self.running, payload)

    def on_idle(self, payload: dict[str, Any]) -> None:
        self.agent.note_counters(payload)
        if not self.offered:
            self.idle = True
            self.arm("turn", self.limits.idle_ms, self.shut_down)
            self.agent.advance()
        elif self.refused_busy and not self.leaving:
            self.send_start(self.offered)

    def on_started(self, turn: Turn, payload: dict[str, Any]) -> None:
        self.offered, self.running, self.turn_id = None, turn, payload.get("turn_id")
        self.agent.note_counters(payload)
        self.agent.start_deadline(turn.new_run)
        self.expect_progress()
        if turn.cancel_wanted:
            self.send_cancel()

    def on_refused(self, turn: Turn, reason: object) -> None:
        if reason == "busy":
            self.refused_busy = True
            return
        self.offered = None
        turn.end("failed", str(reason))
        if reason == "max_turns":
            self.expect_progress()  # Only this refusal is followed by an agent.idle.
        else:
            self.on_idle({})

    def on_result(self, turn: Turn, payload: dict[str, Any]) -> None:
        status, output, error = payload.get("status"), payload.get("output"), payload.get("error")
        turn.end(
            status if status in ("succeeded", "canceled") else "failed",
            str(error.get("message")) if isinstance(error, dict) else None,
            output if isinstance(output, str) else None,
        )
        self.running = None
        self.expect_progress()  # The queue would hang if agent.idle never came.

    def offer(self, turn: Turn) -> None:
        self.offered, self.idle = turn, False
        self.arm("turn", self.limits.ack_ms, lambda: self.give_up("delivery_unknown"))
        self.send_start(turn)

    def expect_progress(self) -> None:
        self.arm("turn", self.limits.stall_ms, lambda: self.give_up("stalled"))

    def give_up(self, error: str) -> None:
        if turn := self.offered or self.running:
            turn.end("failed", error)
        self.offered = self.running = None
        self.shut_down()  # It may never be idle again, so the next prompt needs another worker.

    def shut_down(self, origin: str | None = None) -> None:
        if not self.leaving:
            self.origin = origin
            self.leave()
            if self.transport:
                self.send_shutdown()

    def kill(self) -> None:
        self.leave()
        if self.transport:
            # macOS answers EPERM for a group that has only zombies.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.transport.get_pid(), signal.SIGKILL)

    def leave(self) -> None:
        self.leaving = True
        self.disarm(*self.timers)

    def settle(self) -> None:
        if self.gone.is_set():
            return
        for kind, payload in self.reader.flush():
            self.handle(kind, payload)
        self.kill()  # A crash can leave children behind.
        if self.transport:
            self.transport.close()
        self.gone.set()
        self.agent.on_gone(self)

    def send_start(self, turn: Turn) -> None:
        self.refused_busy = False
        self.send("turn.start", {"prompt": turn.prompt, "new_run": turn.new_run}, turn.id)

    def send_cancel(self) -> None:
        # No turn_id is needed: the pipe keeps this cancel ahead of the next start.
        self.send("turn.cancel", {"cause": "user"})

    def send_shutdown(self) -> None:
        self.send("agent.shutdown", {"origin": self.origin} if self.origin else {})
        self.arm("end", self.limits.grace_ms, self.kill)

    def send(self, kind: str, payload: dict[str, Any], message_id: str | None = None) -> None:
        message = {
            "version": 1,
            "type": kind,
            "message_id": message_id or uuid.uuid4().hex,
            "agent_id": self.agent.id,
            "timestamp": datetime.now(timezone.utc).isoformat(),
            "payload": payload,
        }
        if self.transport and not self.exited:
            stdin = cast(asyncio.WriteTransport, self.transport.get_pipe_transport(0))
            stdin.write(json.dumps(message).encode() + b"\n")

    def arm(self, name: str, ms: int, action: Callable[[], None]) -> None:
        # No other limit may cut the grace or the drain short.
        if name == "end" or not self.leaving:
            self.disarm(name)
            self.timers[name] = asyncio.get_running_loop().call_later(ms / 1000, action)

    def disarm(self, *names: str) -> None:
        for name in names:
            if timer := self.timers.pop(name, None):
                timer.cancel()


class Agent:
    """What outlives a worker: the queue, the outcomes, the counters and the run's deadline."""

    def __init__(self, command: Sequence[str], max_turns: int, session: str | None, limits: Timeouts) -> None:
        self.id = uuid.uuid4().hex
        self.command, self.max_turns, self.session, self.limits = command, max_turns, session, limits
        self.counters = {"lifetime_turns": 0, "current_run_turns": 0}
        self.turns: dict[str, Turn] = {}
        self.queue: deque[Turn] = deque()
        self.worker: Worker | None = None
        self.deadline: asyncio.TimerHandle | None = None
        self.closed = False

    @property
    def alive(self) -> bool:
        return self.worker is not None and not self.worker.exited

    def send(self, prompt: str, new_run: bool = False) -> Turn:
        if self.closed:
            raise RefusedError("the host is closed")
        if not prompt.replace("\ufeff", "").strip():  # The protocol's white space includes U+FEFF.
            raise RefusedError("the prompt is blank")
        if len(json.dumps(prompt)) > MAX_LINE - 1024:  # The envelope needs room too.
            raise RefusedError("the prompt is too long")
        turn = Turn(prompt, new_run)
        self.turns[turn.id] = turn
        self.queue.append(turn)
        self.advance()
        return turn

    def cancel(self, turn: Turn) -> None:
        turn.cancel_wanted = True  # Its acknowledgement may still be on the way.
        if turn in self.queue:
            self.queue.remove(turn)
            turn.end("canceled")
        elif self.worker and self.worker.running is turn:
            self.worker.send_cancel()

    async def stop(self, origin: str = "targeted") -> None:
        while self.queue:
            self.queue.popleft().end("canceled")
        if worker := self.worker:
            worker.dismissed = True
            worker.shut_down(origin)
            await worker.gone.wait()

    def advance(self) -> None:
        if self.queue and not self.worker:
            self.worker = Worker(self)
        elif self.queue and self.worker and self.worker.idle and not self.worker.leaving:
            self.worker.offer(self.queue.popleft())

    def on_gone(self, worker: Worker) -> None:
        self.worker = None
        error = f"worker_lost {worker.stderr.decode(errors='replace')}".strip()
        if worker.running:  # It was acknowledged, so a second try could do its work twice.
            worker.running.end("canceled" if worker.dismissed else "failed", worker.origin or error)
        if worker.offered and (worker.dismissed or worker.offered.cancel_wanted):
            worker.offered.end("canceled")
        elif worker.offered or (self.queue and not worker.ready and not worker.dismissed):
            turn = worker.offered or self.queue.popleft()
            turn.crashes += 1
            if turn.crashes < MAX_CRASHES:
                self.queue.appendleft(turn)
            else:
                turn.end("failed", error)
        asyncio.get_running_loop().call_later(self.limits.restart_ms / 1000, self.advance)

    def note_counters(self, payload: dict[str, Any]) -> None:
        for name in self.counters:
            value = payload.get(name, -1)
            # Not isinstance, for which True is an int.
            if type(value) in (int, float) and 0 <= value < 2**53 and value == int(value):
                self.counters[name] = int(value)

    def start_deadline(self, new_run: bool) -> None:
        if self.deadline and new_run:
            self.deadline.cancel()
        if new_run or not self.deadline:
            self.deadline = asyncio.get_running_loop().call_later(self.limits.deadline_ms / 1000, self.on_deadline)

    def on_deadline(self) -> None:
        self.deadline = None
        if self.worker:
            self.worker.shut_down("deadline")


class Host:
    def __init__(self, limits: Timeouts | None = None) -> None:
        self.limits = limits or Timeouts()
        self.agents: dict[str, Agent] = {}
        self.closed = False

    def spawn(
        self, command: Sequence[str], prompt: str, max_turns: int = 0, session: str | None = None
    ) -> tuple[Agent, Turn]:
        if self.closed:
            raise RefusedError("the host is closed")
        agent = Agent(command, max_turns, session, self.limits)
        turn = agent.send(prompt)
        self.agents[agent.id] = agent
        return agent, turn

    async def stop_session(self, session: str) -> None:
        if not session.strip():
            raise RefusedError("the session is blank")
        await asyncio.gather(*(agent.stop("session") for agent in self.agents.values() if agent.session == session))

    async def close(self) -> None:
        self.closed = True
        for agent in self.agents.values():
            agent.closed = True
        await asyncio.gather(*(agent.stop("process") for agent in self.agents.values()))
