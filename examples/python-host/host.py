"""A small turnwire host: a queue of follow-ups for each agent, and a worker to run them. It keeps nothing on disk."""

from __future__ import annotations

import asyncio
import uuid
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from worker_process import Payload, WorkerProcess

MAX_CRASHES = 3
MAX_PARTIAL_OUTPUT = 500_000
PROGRESS = {"turn.started", "message.delta", "turn.progress", "tool.started", "tool.finished"}


class RefusedError(Exception):
    """The host says no, and has changed nothing."""


@dataclass
class Timeouts:
    ready_ms: int = 30_000
    ack_ms: int = 30_000
    silence_ms: int = 30_000
    stall_ms: int = 420_000
    grace_ms: int = 10_000
    drain_ms: int = 1_000


@dataclass
class Turn:
    prompt: str
    new_run: bool
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    status: str = "pending"
    output: str = ""
    worker_turn_id: str | None = None


class Agent:
    """A follow-up stays at the head of the queue until it is acknowledged. Then it is the running turn."""

    def __init__(self, command: list[str], session: str | None, max_turns: int, timeouts: Timeouts) -> None:
        self.id = str(uuid.uuid4())
        self.session = session
        self.turns: dict[str, Turn] = {}
        self._command = command
        self._max_turns = max_turns
        self._timeouts = timeouts
        self._counters = {"lifetime_turns": 0, "current_run_turns": 0}
        self._queue: deque[Turn] = deque()
        self._sent: Turn | None = None
        self._running: Turn | None = None
        self._worker: WorkerProcess | None = None
        self._life: asyncio.Task[None] | None = None
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._idle = False
        self._ready = False
        self._origin: str | None = None
        self._crashes = 0

    @property
    def alive(self) -> bool:
        return self._life is not None

    def send(self, prompt: str, new_run: bool = True) -> Turn:
        if not prompt.strip():
            raise RefusedError("The prompt is blank.")
        turn = Turn(prompt, new_run)
        self.turns[turn.id] = turn
        self._queue.append(turn)
        self._advance()
        return turn

    def cancel(self, turn_id: str) -> None:
        turn = self.turns[turn_id]
        if self._worker is not None and turn in (self._sent, self._running):
            fence = {"turn_id": turn.worker_turn_id} if turn.worker_turn_id else {}
            self._worker.write("turn.cancel", {"cause": "user"}, **fence)
        elif turn in self._queue:
            self._queue.remove(turn)
            turn.status = "canceled"

    async def stop(self, origin: str) -> None:
        self._end_queue("canceled")
        life = self._life
        if life is None:
            return
        if self._origin is None:
            self._origin = origin
            self._shut_down()
        await asyncio.shield(life)

    def _shut_down(self) -> None:
        if self._worker is not None:
            self._worker.write("agent.shutdown", {"origin": self._origin})
            self._set_timer("grace_ms", self._worker.kill)

    def _end_queue(self, status: str) -> None:
        while self._queue:
            self._queue.popleft().status = status
        self._sent = None

    def _advance(self) -> None:
        if not self._queue or self._origin is not None:
            return
        if self._life is None:
            self._life = asyncio.create_task(self._run_worker())
        elif self._worker is not None and self._idle:
            self._idle = False
            self._sent = turn = self._queue[0]
            self._worker.write("turn.start", {"prompt": turn.prompt, "new_run": turn.new_run}, message_id=turn.id)
            self._set_timer("ack_ms", self._give_up_on_start)

    def _give_up_on_start(self) -> None:
        """The worker may be running the prompt or not, so it can't be given another."""
        if self._sent is not None and self._worker is not None:
            self._take_sent().status = "failed"
            self._worker.kill()

    def _take_sent(self) -> Turn:
        self._sent = None
        self._clear_timer("ack_ms")
        return self._queue.popleft()

    async def _run_worker(self) -> None:
        worker = WorkerProcess(self.id, self._timeouts.drain_ms, self._on_event)
        heartbeat_ms = max(1, self._timeouts.silence_ms // 3)
        launch = {"agent_id": self.id, "max_turns": self._max_turns, "heartbeat_ms": heartbeat_ms, **self._counters}
        try:
            await worker.launch(self._command, launch)
        except OSError:
            worker.ended.set()
        else:
            self._worker = worker
            self._set_timer("ready_ms", worker.kill)
            if self._origin is not None:
                self._shut_down()
        await worker.ended.wait()

        for name in list(self._timers):
            self._clear_timer(name)
        if self._running is not None:
            self._running.status = "failed" if self._origin is None else "canceled"
        if self._origin is None:
            self._crashes += 1
            if not self._ready or self._crashes >= MAX_CRASHES:
                self._end_queue("failed")
                self._crashes = 0
        self._worker = self._life = self._sent = self._running = self._origin = None
        self._idle = self._ready = False
        self._advance()

    def _on_event(self, kind: str, payload: Payload) -> None:
        worker = self._worker
        if worker is None:
            return
        self._set_timer("silence_ms", worker.kill)
        command_id = payload.get("command_id")
        if kind in ("agent.ready", "agent.idle"):
            self._ready = True
            self._idle = self._sent is None and self._running is None
            self._clear_timer("ready_ms")
            self._count(payload)
        elif kind == "turn.started" and self._sent is not None:
            if payload.get("nested_turn") is not True and command_id in (self._sent.id, None, ""):
                self._running = self._take_sent()
                turn_id = payload.get("turn_id")
                self._running.worker_turn_id = turn_id if isinstance(turn_id, str) else None
                self._count(payload)
        elif kind == "error" and self._sent is not None:
            if payload.get("code") == "turn_rejected" and command_id == self._sent.id:
                self._on_refusal(payload.get("reason"))
        elif self._running is not None:
            self._on_turn_event(self._running, kind, payload)
        if kind in PROGRESS and self._running is not None:
            running = self._running
            self._set_timer("stall_ms", lambda: self.cancel(running.id))
        self._advance()

    def _on_refusal(self, reason: object) -> None:
        turn = self._take_sent()
        if reason == "busy":
            self._queue.appendleft(turn)
        else:
            turn.status = "failed"
            # No agent.idle follows a start that was invalid.
            self._idle = reason == "invalid_payload"

    def _on_turn_event(self, turn: Turn, kind: str, payload: Payload) -> None:
        delta, status, output = (payload.get(name) for name in ("delta", "status", "output"))
        if kind == "message.delta" and isinstance(delta, str):
            turn.output += delta[: MAX_PARTIAL_OUTPUT - len(turn.output)]
        elif kind == "turn.result":
            turn.status = status if status in ("succeeded", "canceled") else "failed"
            turn.output = output if isinstance(output, str) else turn.output
            self._running = None
            self._crashes = 0
            self._clear_timer("stall_ms")

    def _count(self, payload: Payload) -> None:
        for name in self._counters:
            value = payload.get(name)
            if (
                isinstance(value, (int, float))
                and not isinstance(value, bool)
                and 0 <= value < 2**53
                and value % 1 == 0
            ):
                self._counters[name] = int(value)

    def _set_timer(self, name: str, action: Callable[[], None]) -> None:
        self._clear_timer(name)
        self._timers[name] = asyncio.get_running_loop().call_later(getattr(self._timeouts, name) / 1000, action)

    def _clear_timer(self, name: str) -> None:
        if name in self._timers:
            self._timers.pop(name).cancel()


class Host:
    def __init__(self) -> None:
        self.timeouts = Timeouts()
        self.agents: dict[str, Agent] = {}

    def spawn(self, command: list[str], session: str | None = None, max_turns: int = 0) -> Agent:
        """The agent's first worker starts with its first prompt."""
        agent = Agent(command, session, max_turns, self.timeouts)
        self.agents[agent.id] = agent
        return agent

    async def stop_session(self, session: str) -> None:
        if not session.strip():
            raise RefusedError("The session id is blank.")
        await asyncio.gather(*(agent.stop("session") for agent in self.agents.values() if agent.session == session))

    async def close(self) -> None:
        await asyncio.gather(*(agent.stop("process") for agent in self.agents.values()))
